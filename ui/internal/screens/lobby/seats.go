package lobby

import (
	"cmp"
	"fmt"
	"slices"
	"strconv"
	"strings"

	"ghostline/game"
	"ghostline/net/wire"
	"ghostline/ui/internal/device"
	"ghostline/ui/internal/hud"
	"ghostline/ui/internal/page"
	"ghostline/ui/internal/paint"
	"ghostline/ui/internal/play"
	"ghostline/ui/internal/render/art"
	"ghostline/ui/internal/shell"
	"ghostline/ui/internal/widget"
)

const (
	splitID = "split screen"
	// keysHeight is the room for a line on who uses which keys.
	keysHeight = 22
)

// seats is the part of a lobby that says who plays at this computer.
type seats struct {
	profile draft[wire.Profile]
	seating draft[wire.Seating]
	names   [wire.MaxSeats]nameField
	open    bool // the page for split screen is on show
}

// nameField shows the server's word for a name, except while the player is typing it.
type nameField struct {
	widget.Field
	edited  bool
	unnamed string // what the server calls a player who has given no name, which leaves the field empty
}

// edit changes a name once the player has pressed Enter or left the field, since everyone is told of each change.
func (n *nameField) edit(f *widget.Form, r paint.Rect, name *string) (entered bool) {
	before := n.String()
	entered = f.Edit(r, &n.Field)
	n.edited = n.edited || n.String() != before
	if entered || f.Focused() != n.ID {
		n.finish(name)
	}
	return entered
}

func (n *nameField) finish(name *string) {
	if n.edited {
		*name = cmp.Or(wire.Clean(n.String(), wire.MaxNameRunes), *name)
	}
	n.edited = false
	if *name == n.unnamed {
		n.Set("")
	} else {
		n.Set(*name)
	}
}

func newSeats() (s seats) {
	for seat := range s.names {
		s.names[seat].Field = widget.Field{ID: fmt.Sprint("name ", seat), Placeholder: wire.SeatName(seat), MaxRunes: wire.MaxNameRunes}
		s.names[seat].unnamed = wire.SeatName(seat)
	}
	s.names[0].Placeholder = "Type your name"
	return s
}

// edit lets change alter who plays here, and asks the server for what it has altered.
func (s *seats) edit(win *shell.Window, g *play.Game, change func(players []wire.Profile) []wire.Profile) {
	mine := g.Status.Lobby.Me()
	me := s.profile.follow(mine.Profile, win.Now)
	seating := s.seating.follow(wire.Seating{Seats: len(mine.Profiles()), Others: mine.Others}, win.Now)
	s.names[0].unnamed = ""
	if win.Name == "" && strings.HasPrefix(me.Name, shell.DefaultName) {
		s.names[0].unnamed = me.Name
	}
	players := change(append([]wire.Profile{me}, seating.Others[:seating.Seats-1]...))
	if players[0].Colour != me.Colour {
		win.Settings.Colour = players[0].Colour
	}
	if players[0].Name != me.Name {
		win.Name, win.Settings.Name = players[0].Name, players[0].Name
	}
	seating = wire.Seating{Seats: len(players)}
	copy(seating.Others[:], players[1:])
	profileDue := s.profile.edit(players[0], win.Now)
	if s.seating.edit(seating, win.Now) || profileDue {
		s.send(g)
	}
}

// finish takes the names as far as they have been typed, and asks for every edit that is waiting.
func (s *seats) finish(win *shell.Window, g *play.Game) {
	s.edit(win, g, func(players []wire.Profile) []wire.Profile {
		for seat := range players {
			s.names[seat].finish(&players[seat].Name)
		}
		return players
	})
	s.send(g)
}

func (s *seats) send(g *play.Game) {
	if seating := s.seating.take(); seating != nil {
		g.Request(wire.Request{Seating: seating})
	}
	if profile := s.profile.take(); profile != nil {
		g.Request(wire.Request{Profile: profile})
	}
}

// summary cuts the player's name and colour from the top of r, and the way to split screen.
func (s *seats) summary(win *shell.Window, g *play.Game, r *paint.Rect) {
	f, room := &win.Form, &g.Status.Lobby
	s.edit(win, g, func(players []wire.Profile) []wire.Profile {
		if !room.Solo && s.names[0].edit(f, r.CutTop(widget.Height, page.RowGap), &players[0].Name) {
			f.Focus(readyID)
		}
		pickColour(f, r.CutTop(widget.Height, page.RowGap), "Colour", room, players, 0)
		words := "Split screen"
		if len(players) > 1 {
			words += ": " + hud.Count(len(players), "player")
		}
		if f.Button(splitID, r.CutTop(widget.Height, page.RowGap), words) {
			s.open = true
			win.Refocus("")
		}
		if room.Solo && len(players) > 1 {
			for seat, who := range players {
				line := r.CutTop(keysHeight, 0)
				page.Badge(f, &line, who.Colour)
				line.CutRight(f.Text(line, win.SeatControls(seat), paint.Small, paint.Muted, paint.Right), page.Gap)
				f.Text(line, who.Name, paint.Small, paint.Bright, paint.Left)
			}
		}
		return players
	})
}

// show draws the page for split screen, if it is open, and reports whether it is.
func (s *seats) show(win *shell.Window, g *play.Game) bool {
	if !s.open {
		return false
	}
	const keysWidth, colourWidth = 120, 280
	f, room := &win.Form, &g.Status.Lobby
	p := page.New(f, 760, 470, "Split screen", lobbyHints("Done")...)
	buttons := p.Body.CutBottom(widget.Height, page.Gap)
	s.edit(win, g, func(players []wire.Profile) []wire.Profile {
		top := p.Body.CutTop(widget.Height, page.SectionGap)
		by := f.Step(top.CutLeft(colourWidth, page.SectionGap), widget.Stepper{ID: "players", Label: "Players", Value: strconv.Itoa(len(players))})
		f.Text(top, "Each has their own keys, or a gamepad.", paint.Small, paint.Muted, paint.Left)
		for seat := range players {
			row := p.Body.CutTop(widget.Height, page.RowGap)
			f.Text(row.CutRight(keysWidth, page.Gap), win.SeatControls(seat), paint.Small, paint.Muted, paint.Right)
			colour := row.CutRight(colourWidth, page.RowGap)
			s.names[seat].edit(f, row, &players[seat].Name)
			pickColour(f, colour, fmt.Sprintf("P%d’s car", seat+1), room, players, seat)
		}
		return resized(players, (len(players)-1+by+device.Seats)%device.Seats+1, room)
	})
	if page.Back(f, &buttons, "Done") {
		s.finish(win, g)
		s.open = false
		win.Refocus(readyID)
	}
	return true
}

// resized returns so many players: the first of these, and newcomers in colours that are free.
func resized(players []wire.Profile, count int, room *wire.Lobby) []wire.Profile {
	for len(players) < count {
		colour := freeColour(players[len(players)-1].Colour, 1, takenColours(room, players))
		players = append(players, wire.Profile{Name: wire.SeatName(len(players)), Colour: colour})
	}
	return players[:count]
}

func pickColour(f *widget.Form, r paint.Rect, label string, room *wire.Lobby, players []wire.Profile, seat int) {
	colour := &players[seat].Colour
	stepper := widget.Stepper{
		ID: fmt.Sprint("colour ", seat), Label: label, Value: page.Capitalised(art.PaintName(*colour)), Swatch: art.CarColour(*colour),
	}
	if by := f.Step(r, stepper); by != 0 {
		*colour = freeColour(*colour, by, takenColours(room, players))
	}
}

// takenColours returns the colours of the room's other computers and its championship's bots, and of the players here.
func takenColours(room *wire.Lobby, here []wire.Profile) (colours []int) {
	for _, who := range here {
		colours = append(colours, who.Colour)
	}
	for _, p := range room.Players {
		for _, who := range p.Profiles() {
			if p.ID != room.You {
				colours = append(colours, who.Colour)
			}
		}
	}
	if room.Championship.Running() {
		for _, who := range room.Championship.Standings {
			if who.Bot {
				colours = append(colours, who.Colour)
			}
		}
	}
	return colours
}

// freeColour returns the next colour in a direction that is not taken.
func freeColour(colour, by int, taken []int) int {
	for range game.Colours {
		colour = (colour + by + game.Colours) % game.Colours
		if !slices.Contains(taken, colour) {
			break
		}
	}
	return colour
}

package lobby

import (
	"fmt"
	"slices"

	"ghostline/game"
	"ghostline/net/wire"
	"ghostline/ui/internal/page"
	"ghostline/ui/internal/paint"
	"ghostline/ui/internal/play"
	"ghostline/ui/internal/render/art"
	"ghostline/ui/internal/shell"
	"ghostline/ui/internal/widget"
)

// keysHeight is the room for the line on who uses which keys.
const keysHeight = 22

func secondNameField() widget.Field {
	return widget.Field{ID: "second name", Placeholder: "Player 2’s name", MaxRunes: wire.MaxNameRunes}
}

func (s *setup) seatsHeight() float64 {
	if s.seating.value.Seats == 2 {
		return 4*rowPitch + keysHeight
	}
	return 2*rowPitch - page.RowGap
}

// seats chooses the player's colour, and whether a second player shares the screen.
func (s *setup) seats(win *shell.Window, g *play.Game, r paint.Rect) {
	f := &win.Form
	room := &g.Status.Lobby
	mine := g.Status.Lobby.Me()
	me := s.profile.follow(mine.Profile, win.Now)
	seating := s.seating.follow(wire.Seating{Seats: len(mine.Profiles()), Second: mine.Second}, win.Now)
	two, taken := seating.Seats == 2, othersColours(room)
	pick := func(id, name string, colour *int, taken []int) bool {
		by := f.Step(r.CutTop(widget.Height, page.RowGap), widget.Stepper{
			ID: id, Label: name, Value: page.Capitalised(art.PaintName(*colour)), Swatch: art.CarColour(*colour),
		})
		if by != 0 {
			*colour = freeColour(*colour, by, taken)
		}
		return by != 0
	}

	notMine, value := taken, "None"
	if two {
		notMine, value = append(slices.Clip(taken), seating.Second.Colour), "Split screen"
	}
	if pick("colour", "Your car", &me.Colour, notMine) {
		win.Settings.Colour = me.Colour
	}
	taken = append(taken, me.Colour)
	toggled := f.Step(r.CutTop(widget.Height, page.RowGap), widget.Stepper{ID: "player 2", Label: "Player 2", Value: value}) != 0
	if two {
		pick("second colour", "P2’s car", &seating.Second.Colour, taken)
		s.secondName(f, r.CutTop(widget.Height, page.RowGap), &seating.Second.Name)
		keys := r.CutTop(keysHeight, 0)
		for seat, who := range []wire.Profile{me, seating.Second} {
			half := keys.CutLeft(r.W/2, 0)
			page.Badge(f, &half, who.Colour)
			f.Text(half, win.SeatControls(seat), paint.Small, paint.Muted, paint.Left)
		}
	} else if room.Solo {
		f.Paragraph(r.Inset(2, 4), fmt.Sprintf("A friend can race on the other half of this screen. Player 1: %s. Player 2: %s.",
			win.SeatControls(0), win.SeatControls(1)), paint.Small, paint.Muted, paint.Left)
	}
	switch {
	case toggled && two:
		seating = wire.Seating{Seats: 1}
	case toggled:
		seating = wire.Seating{Seats: 2, Second: wire.Profile{Colour: freeColour(me.Colour, 1, taken)}}
	}
	if profileDue, seatingDue := s.profile.edit(me, win.Now), s.seating.edit(seating, win.Now); profileDue || seatingDue {
		s.send(g)
	}
}

// secondName shows the server's word for the name, except while the player is typing it.
func (s *setup) secondName(f *widget.Form, r paint.Rect, name *string) {
	if f.Focused() != s.name.ID {
		if *name == wire.SecondName {
			s.name.Set("")
		} else {
			s.name.Set(*name)
		}
	}
	before := s.name.String()
	if f.Edit(r, &s.name) {
		f.Focus(readyID)
	}
	if s.name.String() != before {
		*name = wire.Clean(s.name.String(), wire.MaxNameRunes)
	}
}

// othersColours returns the colours that nobody at this computer can have.
func othersColours(room *wire.Lobby) (colours []int) {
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

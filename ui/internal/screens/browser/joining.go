package browser

import (
	"context"
	"fmt"
	"slices"
	"strings"

	"ghostline/net/discovery"
	"ghostline/net/wire"
	"ghostline/ui/internal/catalogue"
	"ghostline/ui/internal/datafolder"
	"ghostline/ui/internal/hud"
	"ghostline/ui/internal/launch"
	"ghostline/ui/internal/page"
	"ghostline/ui/internal/paint"
	"ghostline/ui/internal/play"
	"ghostline/ui/internal/screens/connect"
	"ghostline/ui/internal/shell"
	"ghostline/ui/internal/widget"
)

// joining lists the games on the network, and takes an address. It asks the network only while it is on screen.
type joining struct {
	*Browser
	lan       LAN
	browseErr error

	games             widget.List
	address, password widget.Field
	needsPassword     bool
	problem           string
	remembered        string // the address that the field began with
	found             bool   // a game has been listed
}

// Joining returns the screen that asks which game to join.
func (b *Browser) Joining(win *shell.Window) connect.Origin {
	j := &joining{
		Browser:  b,
		games:    widget.List{ID: "games", RowHeight: 58, Pickable: true},
		address:  widget.Field{ID: "address", Label: "Or join by address", Placeholder: "As shown in the host’s lobby", MaxRunes: datafolder.MaxAddressRunes},
		password: widget.Field{ID: "password", Label: "Password", MaxRunes: play.MaxPasswordRunes, Secret: true},
	}
	j.address.Set(win.Settings.Address)
	j.remembered = j.address.String()
	return j
}

func (j *joining) Failed(err error) {
	j.problem = page.Sentence(err.Error())
	j.needsPassword = needsPassword(err)
	j.password.Set("")
}

func (j *joining) Close(win *shell.Window) {
	if lan := j.lan; lan != nil && j.browseErr == nil {
		win.Jobs.Queue(func() { _ = lan.Close() }) // nothing is lost if a socket that only asks fails to close
	}
	j.lan, j.browseErr = nil, nil
}

func (j *joining) Update(win *shell.Window) {
	if j.lan == nil && j.browseErr == nil {
		j.lan, j.browseErr = j.SearchLAN()
	}
	j.hangUp(win) // a call that failed or was cancelled comes back here
	f := &win.Form
	win.ShowBackdrop()
	p := page.New(f, 720, 620, "Join a game", page.Hints("Back")...)
	buttons, note := p.Body.CutBottom(widget.Height, page.Gap), p.Body.CutBottom(3*paint.Small.Leading(), page.Gap)
	fields := p.Body.CutBottom(page.LabelHeight+widget.Height, page.Gap)
	if j.needsPassword {
		f.Prefer(j.password.ID)
	}
	submit := j.list(f, p.Body)

	var password paint.Rect
	if j.needsPassword {
		password = fields.CutRight(240, page.Gap)
	}
	submit = page.Field(f, &fields, &j.address) || submit
	submit = j.needsPassword && page.Field(f, &password, &j.password) || submit
	f.Paragraph(note, j.problem, paint.Small, paint.Danger, paint.Left)
	if page.Back(f, &buttons, "Back") {
		win.ShowMenu()
	}
	if f.Button("join", buttons.CutRight(page.ButtonWidth, page.Gap), "Join") || submit {
		addr := strings.TrimSpace(j.address.String())
		if addr == "" {
			j.problem = "Pick a game from the list, or type its address."
			f.Focus(j.address.ID)
			return
		}
		j.problem = ""
		win.Show(j.Connector.Connect(j.plan(win, endpoint{addr: addr, password: j.password.String()})))
	}
}

// plan shows a server's rooms if it has many, and otherwise joins its game.
func (j *joining) plan(win *shell.Window, h endpoint) connect.Plan {
	plan := j.Plan(win, launch.Remote{Addr: h.addr, Password: h.password})
	plan.From = j
	if j.listsAsOneRoom(h.addr) {
		return plan
	}
	list := over(j.connectTo(win, h), directory.Rooms)
	plan.Instead = func(ctx context.Context) (shell.Screen, error) {
		listing, err := list(ctx)
		if err != nil || !listing.ManyRooms {
			return nil, err
		}
		return j.newRooms(h, j, &listing), nil
	}
	return plan
}

// listsAsOneRoom reports whether the game at an address is known to have no rooms to ask for.
func (j *joining) listsAsOneRoom(addr string) bool {
	return j.browseErr == nil && slices.ContainsFunc(j.lan.Hosts(), func(h discovery.Host) bool {
		return h.Rooms == 0 && h.Addr.String() == addr
	})
}

// list reports whether the player picked a game, whose address is then in the field.
func (j *joining) list(f *widget.Form, r paint.Rect) bool {
	page.Label(f, &r, "Games on your network")
	var hosts []discovery.Host
	err := j.browseErr
	if err == nil {
		hosts, err = j.lan.Hosts(), j.lan.Err()
	}
	state, advice := "Looking for games…", "If a friend’s game does not show up, type its address below."
	if err != nil {
		state, advice = "Cannot look for games", page.Sentence(err.Error())
	}
	// The first game to appear takes the focus, unless the player has begun on something else.
	if len(hosts) > 0 && !j.found {
		j.found = true
		if f.Focused() == j.address.ID && j.address.String() == j.remembered && j.problem == "" {
			f.Focus(j.games.ID)
		}
	}
	picked := f.Rows(r, &j.games, len(hosts), func(i int, row paint.Rect) { hostRow(f, row, &hosts[i]) })
	if len(hosts) == 0 {
		page.EmptyList(f, r, state, advice)
	}
	if picked < 0 {
		return false
	}
	if addr := hosts[picked].Addr.String(); addr != j.address.String() {
		j.address.Set(addr)
		j.password.Set("") // it was meant for another host
	}
	return true
}

func hostRow(f *widget.Form, r paint.Rect, h *discovery.Host) {
	state, ink := "In the lobby", paint.Accent
	switch {
	case h.Versions != wire.Versions():
		state, ink = "Another version", paint.Danger
	case h.Rooms > 0:
		state = hud.Count(h.Rooms, "room")
	case h.Players >= h.MaxPlayers:
		state, ink = "Full", paint.Danger
	case h.Racing:
		state, ink = "Racing", paint.Amber
	}
	if h.Password {
		state = "Password · " + state
	}
	r = r.Inset(0, 8)
	top := r.CutTop(r.H/2, 0)
	top.CutRight(f.Text(top, state, paint.Small, ink, paint.Right), page.Gap)
	f.Text(top, h.Name, paint.Strong, paint.Bright, paint.Left)
	figures := fmt.Sprintf("%s · %d ms", hud.Count(h.Players, "player"), h.Ping.Milliseconds())
	r.CutRight(f.Text(r, figures, paint.Small, paint.Muted, paint.Right), page.Gap)
	about := catalogue.Title(h.Track)
	if h.Rooms > 0 {
		about = "Dedicated server"
	}
	f.Text(r, h.Addr.String()+" · "+about, paint.Small, paint.Muted, paint.Left)
}

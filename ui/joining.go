package ui

import (
	"fmt"
	"slices"
	"strings"

	"ghostline/net/discovery"
	"ghostline/net/wire"
	"ghostline/ui/internal/home"
	"ghostline/ui/internal/hud"
	"ghostline/ui/internal/paint"
	"ghostline/ui/internal/widget"
)

// browser is a discovery.Browser, or a test's stand-in, which broadcasts nothing.
type browser interface {
	Hosts() []discovery.Host
	Close() error
}

// joining lists the games on the network, and takes an address. It asks the network only while it is on screen.
type joining struct {
	browse    func() (browser, error)
	browser   browser
	browseErr error

	games             widget.List
	address, password widget.Field
	needsPassword     bool
	problem           string
	remembered        string // the address that the field began with
	found             bool   // a game has been listed
}

func newJoining(a *app) *joining {
	j := &joining{
		browse:   func() (browser, error) { return discovery.Browse() },
		games:    widget.List{ID: "games", RowHeight: 58, Pickable: true},
		address:  widget.Field{ID: "Or join by address", Placeholder: "As shown in the host’s lobby", MaxRunes: home.MaxAddressRunes},
		password: widget.Field{ID: "Password", MaxRunes: maxPasswordRunes, Secret: true},
	}
	j.address.Set(a.settings.Address)
	j.remembered = j.address.String()
	return j
}

func (j *joining) failed(err error) {
	j.problem = sentence(err.Error())
	j.needsPassword = needsPassword(err)
	j.password.Set("")
}

func (j *joining) close(a *app) {
	if b := j.browser; j.browseErr == nil {
		a.later(func() { _ = b.Close() }) // nothing is lost if a socket that only asks fails to close
	}
	j.browser, j.browseErr = nil, nil
}

func (j *joining) update(a *app) {
	if j.browser == nil && j.browseErr == nil {
		j.browser, j.browseErr = j.browse()
	}
	f := &a.form
	a.showBackdrop()
	p := newPage(f, 720, 620, "Join a game", formHints("Back")...)
	buttons, note := p.body.CutBottom(widget.Height, gap), p.body.CutBottom(3*paint.Small.Leading(), gap)
	fields := p.body.CutBottom(labelHeight+widget.Height, gap)
	if j.needsPassword {
		f.Prefer(j.password.ID)
	}
	submit := j.list(f, p.body)

	var password paint.Rect
	if j.needsPassword {
		password = fields.CutRight(240, gap)
	}
	submit = labelledField(f, &fields, &j.address) || submit
	submit = j.needsPassword && labelledField(f, &password, &j.password) || submit
	f.Paragraph(note, j.problem, paint.Small, paint.Danger, paint.Left)
	if f.Button(buttons.CutLeft(buttonWidth, gap), "Back") || f.Take(widget.Back) {
		a.show(newMenu(a))
	}
	if f.Button(buttons.CutRight(buttonWidth, gap), "Join") || submit {
		addr := strings.TrimSpace(j.address.String())
		if addr == "" {
			j.problem = "Pick a game from the list, or type its address."
			f.Focus(j.address.ID)
			return
		}
		j.problem = ""
		a.show(&connecting{from: j, browse: !j.listsAsOneRoom(addr), plan: plan{kind: joined, addr: addr, password: j.password.String()}})
	}
}

// listsAsOneRoom reports whether the game at an address is known to have no rooms to ask for.
func (j *joining) listsAsOneRoom(addr string) bool {
	return j.browseErr == nil && slices.ContainsFunc(j.browser.Hosts(), func(h discovery.Host) bool {
		return h.Rooms == 0 && h.Addr.String() == addr
	})
}

// list reports whether the player picked a game, whose address is then in the field.
func (j *joining) list(f *widget.Form, r paint.Rect) bool {
	label(f, &r, "Games on your network")
	var hosts []discovery.Host
	state, advice := "Looking for games…", "If a friend’s game does not show up, type its address below."
	if j.browseErr != nil {
		state, advice = "Cannot look for games", sentence(j.browseErr.Error())
	} else {
		hosts = j.browser.Hosts()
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
		emptyList(f, r, state, advice)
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
	top.CutRight(f.Text(top, state, paint.Small, ink, paint.Right), gap)
	f.Text(top, h.Name, paint.Strong, paint.Bright, paint.Left)
	figures := fmt.Sprintf("%s · %d ms", hud.Count(h.Players, "player"), h.Ping.Milliseconds())
	r.CutRight(f.Text(r, figures, paint.Small, paint.Muted, paint.Right), gap)
	about := trackTitle(h.Track)
	if h.Rooms > 0 {
		about = "Dedicated server"
	}
	f.Text(r, h.Addr.String()+" · "+about, paint.Small, paint.Muted, paint.Left)
}

// Package hosting is the screen that opens a game to the network.
package hosting

import (
	"cmp"
	"fmt"
	"strconv"
	"strings"

	"ghostline/net/transport"
	"ghostline/net/wire"
	"ghostline/ui/internal/launch"
	"ghostline/ui/internal/page"
	"ghostline/ui/internal/paint"
	"ghostline/ui/internal/play"
	"ghostline/ui/internal/screens/connect"
	"ghostline/ui/internal/shell"
	"ghostline/ui/internal/widget"
)

const maxGameNameRunes = 32

// hosting asks how to open a game to the network.
type hosting struct {
	*launch.Launcher
	name, port, password widget.Field
	problem              string
}

// New returns the screen, with its fields empty.
func New(win *shell.Window, launcher *launch.Launcher) shell.Screen {
	return &hosting{
		Launcher: launcher,
		name:     widget.Field{ID: "game name", Label: "Game name", Placeholder: launch.DefaultName(win), MaxRunes: maxGameNameRunes},
		port:     widget.Field{ID: "udp port", Label: "UDP port", Placeholder: strconv.Itoa(transport.DefaultPort), MaxRunes: 8},
		password: widget.Field{ID: "password", Label: "Password", Placeholder: "None: anyone may join", MaxRunes: play.MaxPasswordRunes, Secret: true},
	}
}

func (h *hosting) Failed(err error) { h.problem = page.Sentence(err.Error()) }

func (h *hosting) Update(win *shell.Window) {
	const openID = "open"
	f := &win.Form
	win.ShowBackdrop()
	p := page.New(f, page.DialogWidth, 500, "Host a game", page.Hints("Back")...)
	f.Prefer(openID)
	buttons, submit := p.Body.CutBottom(widget.Height, page.Gap), false
	for _, field := range []*widget.Field{&h.name, &h.port, &h.password} {
		submit = page.Field(f, &p.Body, field) || submit
	}
	if h.problem != "" {
		f.Paragraph(p.Body, h.problem, paint.Small, paint.Danger, paint.Left)
	} else {
		f.Paragraph(p.Body, "Friends on your network will see this game under “Join a game”. If your firewall asks, let Ghostline through.",
			paint.Small, paint.Muted, paint.Left)
	}
	if page.Back(f, &buttons, "Back") {
		win.ShowMenu()
	}
	if f.Button(openID, buttons, "Open the lobby") || submit {
		h.submit(win)
	}
}

func (h *hosting) submit(win *shell.Window) {
	port, err := strconv.ParseUint(cmp.Or(strings.TrimSpace(h.port.String()), h.port.Placeholder), 10, 16)
	if err != nil || port == 0 {
		h.problem = fmt.Sprintf("The port must be a number from 1 to 65535. Leave it empty to use %d.", transport.DefaultPort)
		win.Form.Focus(h.port.ID)
		return
	}
	h.problem = ""
	own := launch.Own{
		Hosted: true, Addr: fmt.Sprintf(":%d", port), Password: h.password.String(),
		Name: wire.Clean(h.name.String(), maxGameNameRunes),
	}
	win.Show(h.Play(win, own, connect.Plan{From: h}))
}

package ui

import (
	"cmp"
	"fmt"
	"strconv"
	"strings"

	"ghostline/net/transport"
	"ghostline/net/wire"
	"ghostline/ui/internal/paint"
	"ghostline/ui/internal/widget"
)

const maxGameNameRunes, maxPasswordRunes = 32, 128

// hosting asks how to open a game to the network.
type hosting struct {
	name, port, password widget.Field
	problem              string
}

func defaultGameName(a *app) string { return a.profile().Name + "’s game" }

func newHosting(a *app) *hosting {
	return &hosting{
		name:     widget.Field{ID: "Game name", Placeholder: defaultGameName(a), MaxRunes: maxGameNameRunes},
		port:     widget.Field{ID: "UDP port", Placeholder: strconv.Itoa(transport.DefaultPort), MaxRunes: 8},
		password: widget.Field{ID: "Password", Placeholder: "None: anyone may join", MaxRunes: maxPasswordRunes, Secret: true},
	}
}

func (h *hosting) failed(err error) { h.problem = sentence(err.Error()) }

func (h *hosting) update(a *app) {
	const open = "Open the lobby"
	f := &a.form
	a.showBackdrop()
	p := newPage(f, dialogWidth, 500, "Host a game", formHints("Back")...)
	f.Prefer(open)
	buttons, submit := p.body.CutBottom(widget.Height, gap), false
	for _, field := range []*widget.Field{&h.name, &h.port, &h.password} {
		submit = labelledField(f, &p.body, field) || submit
	}
	if h.problem != "" {
		f.Paragraph(p.body, h.problem, paint.Small, paint.Danger, paint.Left)
	} else {
		f.Paragraph(p.body, "Friends on your network will see this game under “Join a game”. If your firewall asks, let Ghostline through.",
			paint.Small, paint.Muted, paint.Left)
	}
	if f.Button(buttons.CutLeft(buttonWidth, gap), "Back") || f.Take(widget.Back) {
		a.show(newMenu(a))
	}
	if f.Button(buttons, open) || submit {
		h.submit(a)
	}
}

func (h *hosting) submit(a *app) {
	port, err := strconv.ParseUint(cmp.Or(strings.TrimSpace(h.port.String()), h.port.Placeholder), 10, 16)
	if err != nil || port == 0 {
		h.problem = fmt.Sprintf("The port must be a number from 1 to 65535. Leave it empty to use %d.", transport.DefaultPort)
		a.form.Focus(h.port.ID)
		return
	}
	h.problem = ""
	a.show(&connecting{from: h, plan: plan{
		kind: hosted, addr: fmt.Sprintf(":%d", port), password: h.password.String(),
		name: wire.Clean(h.name.String(), maxGameNameRunes),
	}})
}

package ui

import (
	"fmt"
	"slices"
	"strconv"
	"strings"
	"time"

	"ghostline/game"
	"ghostline/net/wire"
	"ghostline/ui/internal/paint"
	"ghostline/ui/internal/widget"
)

const (
	rowGap        = 6
	rowPitch      = widget.Height + rowGap
	choicesHeight = 4*rowPitch - rowGap
	// sendEvery keeps a held key well within the server's limit on requests.
	sendEvery = 150 * time.Millisecond
	// echoWithin is how long an edit is shown before the server's word takes over again.
	echoWithin = 700 * time.Millisecond
)

// draft is a value that the server owns, as the player edits it. Edits show at once and build on each other,
// however long the server takes to repeat them.
type draft[T comparable] struct {
	value              T
	unsent             bool
	holdUntil, nextDue time.Duration
}

func (d *draft[T]) follow(server T, now time.Duration) T {
	if !d.unsent && now >= d.holdUntil {
		d.value = server
	}
	return d.value
}

// edit takes the value as the player left it, and reports whether it is time to send it.
func (d *draft[T]) edit(value T, now time.Duration) bool {
	if value != d.value {
		d.value, d.unsent = value, true
	}
	if !d.unsent {
		return false
	}
	if d.holdUntil = now + echoWithin; now < d.nextDue {
		return false
	}
	d.nextDue = now + sendEvery
	return true
}

// take returns the value if it has yet to be sent.
func (d *draft[T]) take() *T {
	if !d.unsent {
		return nil
	}
	d.unsent = false
	return new(d.value)
}

// setup is the part of a lobby that chooses the next race, and who drives at this computer.
type setup struct {
	choice  draft[wire.Choice]
	profile draft[wire.Profile]
	seating draft[wire.Seating]
	name    widget.Field // the second player's
}

func (s *setup) choices(a *app, g *party, r paint.Rect) {
	room := &g.status.Lobby
	step := func(name, value string) int {
		return a.form.Step(r.CutTop(widget.Height, rowGap), widget.Stepper{Label: name, Value: value, Locked: !g.leads()})
	}
	c := s.choice.follow(room.Choice, a.now)
	c.Track = cycle(room.Tracks, c.Track, step("Track", capitalised(c.Track)))
	c.Laps = min(max(c.Laps+step("Laps", strconv.Itoa(c.Laps)), 1), game.MaxLaps)
	if by := step("Bots", strconv.Itoa(c.Bots)); by != 0 {
		c.Bots = min(max(c.Bots+by, 0), game.MaxCars-1)
	}
	c.Driver = cycle(room.Drivers, c.Driver, step("Bot skill", driverLabel(c.Driver)))
	if s.choice.edit(c, a.now) {
		s.send(g)
	}
}

// send asks for every edit that is waiting.
func (s *setup) send(g *party) {
	if choice := s.choice.take(); choice != nil {
		g.Request(wire.Request{Choose: choice})
	}
	if seating := s.seating.take(); seating != nil {
		g.Request(wire.Request{Seating: seating})
	}
	if profile := s.profile.take(); profile != nil {
		g.Request(wire.Request{Profile: profile})
	}
}

func cycle(names []string, name string, by int) string {
	if by == 0 || len(names) == 0 {
		return name
	}
	return names[(max(slices.Index(names, name), 0)+by+len(names))%len(names)]
}

func driverLabel(spec string) string {
	if spec == "scripted" {
		return "Mixed"
	}
	return capitalised(strings.Replace(strings.TrimPrefix(spec, "scripted:"), ":", ": ", 1))
}

func (s *setup) preview(a *app, r paint.Rect) {
	f, track := &a.form, a.catalogue.find(s.choice.value.Track)
	words := r.CutBottom(2*paint.Small.Leading(), 6)
	f.Box(r, widget.Radius, paint.Ink)
	if track == nil {
		f.Text(r, "The host’s own track", paint.Body, paint.Muted, paint.Centre)
		f.Paragraph(words, "It arrives when the race starts.", paint.Small, paint.Muted, paint.Left)
		return
	}
	a.backdrop.course = track.course
	r = r.Inset(12, 8)
	f.Text(r.CutBottom(16, 0), fmt.Sprintf("%.2f km", track.course.LengthM/1000), paint.Caption, paint.Muted, paint.Right)
	f.Outline(r, track.outline, paint.Accent)
	f.Paragraph(words, track.course.Track.Description, paint.Small, paint.Muted, paint.Left)
}

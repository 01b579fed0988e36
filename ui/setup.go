package ui

import (
	"fmt"
	"slices"
	"strconv"
	"strings"
	"time"

	"ghostline/game"
	"ghostline/internal/geom"
	"ghostline/net/wire"
	"ghostline/ui/internal/paint"
	"ghostline/ui/internal/widget"
)

const (
	rowGap        = 6
	rowPitch      = widget.Height + rowGap
	choicesHeight = 5*rowPitch - rowGap
	difficultyRow = "Bot skill"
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
	picker  numberPicker
	number  uint64 // of the generated track that was shown last

	abandoning bool // the leader has pressed once
}

func (s *setup) choices(a *app, g *party, r paint.Rect) {
	room := &g.status.Lobby
	if room.Championship.Running() {
		s.underWay(a, g, r)
		return
	}
	step := func(name, value string) int {
		return a.form.Step(r.CutTop(widget.Height, rowGap), widget.Stepper{Label: name, Value: value, Locked: !g.chooses()})
	}
	c := s.choice.follow(room.Choice, a.now)
	if by := step("Mode", modeLabel(c.Rounds)); by != 0 {
		c.Rounds = (max(c.Rounds, 1)-1+by+wire.MaxRounds)%wire.MaxRounds + 1
	}
	generated := s.track(a, g, &r, &c)
	row := r.CutTop(widget.Height, rowGap)
	count := func(name string, value int, fixed bool) int {
		return a.form.Step(row.CutLeft((r.W-rowGap)/2, rowGap), widget.Stepper{Label: name, Value: strconv.Itoa(value), Locked: fixed || !g.chooses(), Short: true})
	}
	if a.catalogue.isOpen(c.Track) {
		count("Runs", 1, true)
	} else {
		c.Laps = min(max(c.Laps+count("Laps", c.Laps, false), 1), game.MaxLaps)
	}
	if by := count("Bots", c.Bots, false); by != 0 {
		c.Bots = min(max(c.Bots+by, 0), capacity(a, c.Track)-1)
	}
	c.Driver = cycle(byDifficulty(room.Drivers), c.Driver, step(difficultyRow, driverLabel(c.Driver)))
	if !generated && step("Damage", damageLabel(c.Damage)) != 0 { // its number has this row
		c.Damage = !c.Damage
	}
	if s.choice.edit(c, a.now) {
		s.send(g)
	}
}

func damageLabel(on bool) string {
	if on {
		return "On, with pits"
	}
	return "Off"
}

// capacity returns how many cars a track's grid holds, as far as this computer knows it.
func capacity(a *app, name string) int {
	if track := a.catalogue.find(name); track != nil {
		return game.NewRace(track.course, 1).Capacity()
	}
	return game.MaxCars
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

// difficulty is a plain word for a driver.
type difficulty struct{ spec, word string }

// difficulties returns the slowest first, and then a field of many skills. docs/playing.md has their lap times.
func difficulties() []difficulty {
	return []difficulty{
		{"scripted:easy", "Easy"}, {"scripted:medium", "Medium"}, {"scripted:hard", "Hard"}, {"learned:fast", "Expert"}, {"scripted", "Mixed"},
	}
}

// byDifficulty returns a server's drivers with the difficulties first, in their order.
func byDifficulty(specs []string) (ordered []string) {
	for _, d := range difficulties() {
		if slices.Contains(specs, d.spec) {
			ordered = append(ordered, d.spec)
		}
	}
	for _, spec := range specs {
		if !slices.Contains(ordered, spec) {
			ordered = append(ordered, spec)
		}
	}
	return ordered
}

func driverLabel(spec string) string {
	for _, d := range difficulties() {
		if d.spec == spec {
			return d.word
		}
	}
	return capitalised(strings.Replace(spec, ":", ": ", 1))
}

// preview shows the next track, over the others of its championship.
func (s *setup) preview(a *app, r paint.Rect) {
	const roomForCalendar = 300
	room, choice := &a.party.status.Lobby, s.choice.value
	rounds, next := wire.Calendar(room.Tracks, choice), 0
	if c := room.Championship; c.Running() {
		rounds, next = c.Tracks, c.Raced
	}
	if len(rounds) > 1 && r.H >= roomForCalendar {
		calendar(a, &r, rounds, next)
	}
	trackPreview(a, r, choice.Track)
}

func trackPreview(a *app, r paint.Rect, name string) {
	f, track := &a.form, a.catalogue.find(name)
	words := r.CutBottom(2*paint.Small.Leading(), 6)
	f.Box(r, widget.Radius, paint.Ink)
	r = r.Inset(12, 8)
	room := &a.party.status.Lobby
	if track == nil || track.generated && slices.Contains(room.Tracks, name) {
		sketch(f, r.Inset(8, 8), room.Outline)
		f.Paragraph(words, "The host’s own track. It arrives when the race starts.", paint.Small, paint.Muted, paint.Left)
		return
	}
	a.backdrop.course = track.course
	f.Text(r.CutBottom(16, 0), fmt.Sprintf("%.2f km", track.course.LengthM/1000), paint.Caption, paint.Muted, paint.Right)
	f.Outline(r, track.outline, paint.Accent)
	about := track.course.Track.Description
	if kind, _, generated := wire.Generated(room.Tracks, name); generated {
		about = aboutKind(kind)
	}
	f.Paragraph(words, about, paint.Small, paint.Muted, paint.Left)
}

// sketch draws a lobby's outline as large as fits in r.
func sketch(f *widget.Form, r paint.Rect, outline [][2]uint8) {
	const dotsBetween, radius = 4, 2.5
	point := func(i int) geom.Vec { return geom.Vec{X: float64(outline[i][0]), Y: float64(outline[i][1])} }
	span := geom.Vec{X: 1, Y: 1}
	for i := range outline {
		span = geom.Vec{X: max(span.X, point(i).X), Y: max(span.Y, point(i).Y)}
	}
	for i := range (len(outline) - 1) * dotsBetween {
		at := point(i/dotsBetween).Lerp(point(i/dotsBetween+1), float64(i%dotsBetween)/dotsBetween)
		f.Dot(r.Middle().Along(at.Sub(span.Scale(0.5)), min(r.W/span.X, r.H/span.Y)), radius, paint.Accent)
	}
}

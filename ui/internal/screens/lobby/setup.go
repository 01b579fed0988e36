package lobby

import (
	"cmp"
	"fmt"
	"slices"
	"strconv"
	"strings"
	"time"

	"ghostline/game"
	"ghostline/net/wire"
	"ghostline/tracks"
	"ghostline/tracks/lookup"
	"ghostline/ui/internal/catalogue"
	"ghostline/ui/internal/hud"
	"ghostline/ui/internal/page"
	"ghostline/ui/internal/paint"
	"ghostline/ui/internal/play"
	"ghostline/ui/internal/shell"
	"ghostline/ui/internal/showroom"
	"ghostline/ui/internal/widget"
)

const (
	rowPitch      = widget.Height + page.RowGap
	choicesHeight = 6*rowPitch - page.RowGap
	difficultyRow = "Bot skill"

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
	d.holdUntil = now + echoWithin
	if now < d.nextDue {
		return false
	}
	d.nextDue = now + play.SendEvery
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

// setup is the part of a lobby that chooses the next race.
type setup struct {
	Deps
	choice draft[wire.Choice]
	later  draft[wire.LaterTracks]
	voting draft[bool]
	picker catalogue.NumberPicker
	number uint64 // of the generated track that was shown last

	roadCar string // the class that was chosen before a rally stage replaced it

	optionsOpen bool
	tracksOpen  bool
	abandon     widget.Confirm
}

func (s *setup) choices(win *shell.Window, g *play.Game, r paint.Rect) {
	room := &g.Status.Lobby
	if room.Championship.Running() {
		s.underWay(win, g, r)
		return
	}
	f, c := &win.Form, s.choice.follow(room.Choice, win.Now)
	row := func() paint.Rect { return r.CutTop(widget.Height, page.RowGap) }
	modeOption(&c).show(f, g, row())
	generated := s.track(f, g, &r, &c)
	carOption(&c).show(f, g, row())
	counts(f, g, row(), &c)
	if !generated { // its number has taken a row, and the page of options has this one too
		skillOption(room, &c).show(f, g, row())
	}
	s.optionsButton(win, row(), &c)
	if s.choice.edit(c, win.Now) {
		s.send(g)
	}
}

// counts chooses the length of the race and the number of bots, in one row.
func counts(f *widget.Form, g *play.Game, r paint.Rect, c *wire.Choice) {
	width := (r.W - page.RowGap) / 2
	count := func(label string, value int, fixed bool) int {
		stepper := widget.Stepper{ID: label, Label: label, Value: strconv.Itoa(value), Locked: fixed || !g.Chooses(), Short: true}
		return f.Step(r.CutLeft(width, page.RowGap), stepper)
	}
	switch {
	case c.Mode == game.HotLap:
		if by := count("Mins", c.RoundMinutes(), false); by != 0 {
			c.Minutes = min(max(c.RoundMinutes()+by, 1), game.MaxMinutes)
		}
	case g.Tracks.IsOpen(c.Track):
		count("Runs", 1, true)
	default:
		c.Laps = min(max(c.Laps+count("Laps", c.Laps, false), 1), game.MaxLaps)
	}
	if by := count("Bots", c.Bots, false); by != 0 {
		c.Bots = min(max(c.Bots+by, 0), capacity(g, c.Track)-1)
	}
}

// capacity returns how many cars a track's grid holds, as far as this computer knows it.
func capacity(g *play.Game, name string) int {
	if track := g.Tracks.Find(name); track != nil {
		return game.NewRace(track.Course, 1).Capacity()
	}
	return game.MaxCars
}

// send asks for every edit that is waiting.
func (s *setup) send(g *play.Game) {
	if choice := s.choice.take(); choice != nil {
		g.Request(wire.Request{Choose: choice})
	}
	if later := s.later.take(); later != nil {
		g.Request(wire.Request{Later: later})
	}
	if voting := s.voting.take(); voting != nil {
		g.Request(wire.Request{Voting: voting})
	}
}

func cycle[T comparable](values []T, value T, by int) T {
	if by == 0 || len(values) == 0 {
		return value
	}
	return values[(max(slices.Index(values, value), 0)+by+len(values))%len(values)]
}

// difficulty is a plain word for a driver.
type difficulty struct{ spec, word string }

// difficulties returns the slowest first, and then a field of many skills.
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
	return page.Capitalised(strings.Replace(spec, ":", ": ", 1))
}

// preview shows the next race's track, car and mode. Without room for them all, it shows the one that is being chosen.
func (s *setup) preview(win *shell.Window, r paint.Rect) {
	const roomForAll, carHeight = 420, 132
	f, room, choice := &win.Form, &s.Game.Status.Lobby, &s.choice.value
	car := func(r paint.Rect) { showroom.Preview(win, r, choice.CarClass(), s.livery(room.Me().Colour)) }
	switch focus := f.Focused(); {
	case r.H >= roomForAll:
		if choice.Mode != game.PlainRace {
			about := aboutMode(room, choice)
			lines := float64(len(f.Wrap(about, paint.Small, r.W)))
			f.Paragraph(r.CutTop(lines*paint.Small.Leading()+1, page.Gap), about, paint.Small, paint.Bright, paint.Left)
		}
		car(r.CutBottom(carHeight, page.Gap))
		s.previewTrack(win, r)
	case focus == carRow:
		car(r)
	case focus == modeRow:
		f.Box(r, widget.Radius, paint.Ink)
		r = r.Inset(14, page.Gap)
		f.Text(r.CutTop(30, 4), hud.ModeName(choice.Mode), paint.Heading, paint.Bright, paint.Left)
		f.Paragraph(r, aboutMode(room, choice), paint.Small, paint.Muted, paint.Left)
	case choice.Mode != game.PlainRace && !s.Game.Chooses() && len(room.Ballot) == 0: // a guest cannot turn to the mode's row
		f.Paragraph(r.CutBottom(3*paint.Small.Leading()+1, page.RowGap), aboutMode(room, choice), paint.Small, paint.Bright, paint.Left)
		f.Box(r, widget.Radius, paint.Ink)
		s.Game.Tracks.Chosen(f, r, room)
	default:
		s.previewTrack(win, r)
	}
}

// previewTrack shows the next track, over the others of its championship.
func (s *setup) previewTrack(win *shell.Window, r paint.Rect) {
	const roomForCalendar = 240
	f := &win.Form
	room, choice := &s.Game.Status.Lobby, s.choice.value
	if len(room.Ballot) > 0 {
		if s.Game.Ballot(f, r) {
			f.Focus(readyID)
		}
		return
	}
	rounds, next := s.calendar(), 0
	if c := room.Championship; c.Running() {
		rounds, next = c.Tracks, c.Raced
	}
	if len(rounds) > 1 && r.H >= roomForCalendar {
		s.Game.Tracks.Calendar(f, &r, rounds, next)
	}
	win.Backdrop.Course = cmp.Or(s.Game.Tracks.Preview(f, r, room, choice.Track), win.Backdrop.Course)
}

// track cuts the rows that choose a track from the top of r, and reports whether they were those of a generated one.
func (s *setup) track(f *widget.Form, g *play.Game, r *paint.Rect, c *wire.Choice) bool {
	listed := g.Status.Lobby.Tracks
	if len(g.Status.Lobby.Ballot) > 0 {
		f.Step(r.CutTop(widget.Height, page.RowGap), widget.Stepper{Label: "Track", Value: nextTrack(&g.Status.Lobby), Locked: true})
		return false
	}
	kind, number, generated := wire.Generated(listed, c.Track)
	shown := catalogue.Title(c.Track)
	if generated {
		s.number, shown = number, catalogue.KindLabel(kind)
	}
	by := f.Step(r.CutTop(widget.Height, page.RowGap), widget.Stepper{ID: "track", Label: "Track", Value: shown, Locked: !g.Chooses()})
	switch {
	case generated && g.Chooses():
		c.Track = kind.Name(s.picker.Pick(f, r.CutTop(widget.Height, page.RowGap), number))
	case generated:
		f.Step(r.CutTop(widget.Height, page.RowGap), widget.Stepper{Label: "Number", Value: fmt.Sprint(number), Locked: true})
	}
	s.picker.Typing.Drop(f)
	if by != 0 {
		if !generated && s.number == 0 {
			s.number = catalogue.FreshNumber()
		}
		c.Track = cycle(withGenerated(listed, s.number), c.Track, by)
		next, _, noPits := wire.Generated(listed, c.Track)
		c.Damage = c.Damage && !noPits
		s.suitCar(c, generated && kind == lookup.Rally, noPits && next == lookup.Rally)
	}
	return generated
}

// nextTrack names a track that is not the player's to change.
func nextTrack(room *wire.Lobby) string {
	if len(room.Ballot) > 0 {
		return "By a vote"
	}
	return catalogue.Title(room.Choice.Track)
}

// suitCar starts a rally stage on the rally car, and gives the earlier car back to one who only passes through.
func (s *setup) suitCar(c *wire.Choice, wasStage, isStage bool) {
	switch {
	case isStage:
		s.roadCar, c.Car = c.CarClass().Name, game.Rally.Name
	case wasStage && c.CarClass() == game.Rally:
		c.Car = cmp.Or(s.roadCar, c.Car)
	}
}

// withGenerated returns a room's tracks with one of each kind after the built-in ones, ahead of the host's own.
func withGenerated(listed []string, number uint64) []string {
	var names []string
	for _, kind := range catalogue.Kinds() {
		if name := kind.Name(number); !slices.Contains(listed, name) {
			names = append(names, name)
		}
	}
	builtins := min(len(tracks.Builtins()), len(listed))
	return slices.Concat(listed[:builtins], names, listed[builtins:])
}

// underWay takes the place of the choices while a championship has them locked.
func (s *setup) underWay(win *shell.Window, g *play.Game, r paint.Rect) {
	f, room := &win.Form, &g.Status.Lobby
	s.choice = draft[wire.Choice]{value: room.Choice}
	for _, row := range [][2]string{
		{"Next", play.NextRound(room.Championship)}, {"Track", nextTrack(room)},
		{modeRow, hud.ModeName(room.Choice.Mode) + ", " + g.Length()}, {carRow, page.Capitalised(room.Choice.CarClass().Name)},
	} {
		f.Step(r.CutTop(widget.Height, page.RowGap), widget.Stepper{Label: row[0], Value: row[1], Locked: true})
	}
	s.optionsButton(win, r.CutTop(widget.Height, page.RowGap), &room.Choice)
	if !g.Leads() {
		s.standingsButton(win, r)
		return
	}
	s.standingsButton(win, r.CutLeft((r.W-page.RowGap)/2, page.RowGap))
	if f.Confirm(&s.abandon, "abandon", r, "Abandon", "Lose all points?") {
		g.Request(wire.Request{Abandon: true})
	}
}

func (s *setup) standingsButton(win *shell.Window, r paint.Rect) {
	if win.Form.Button("standings", r, "Standings") {
		win.Show(s.Standings())
	}
}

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
	"ghostline/ui/internal/catalogue"
	"ghostline/ui/internal/page"
	"ghostline/ui/internal/paint"
	"ghostline/ui/internal/play"
	"ghostline/ui/internal/shell"
	"ghostline/ui/internal/widget"
)

const (
	rowPitch      = widget.Height + page.RowGap
	choicesHeight = 5*rowPitch - page.RowGap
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
	picker catalogue.NumberPicker
	number uint64 // of the generated track that was shown last

	abandoning bool // the leader has pressed once
}

func (s *setup) choices(win *shell.Window, g *play.Game, r paint.Rect) {
	room := &g.Status.Lobby
	if room.Championship.Running() {
		s.underWay(win, g, r)
		return
	}
	step := func(id, name, value string) int {
		return win.Form.Step(r.CutTop(widget.Height, page.RowGap), widget.Stepper{ID: id, Label: name, Value: value, Locked: !g.Chooses()})
	}
	c := s.choice.follow(room.Choice, win.Now)
	if by := step("mode", "Mode", modeLabel(c.Rounds)); by != 0 {
		c.Rounds = (max(c.Rounds, 1)-1+by+wire.MaxRounds)%wire.MaxRounds + 1
	}
	generated := s.track(&win.Form, g, &r, &c)
	row := r.CutTop(widget.Height, page.RowGap)
	count := func(id, name string, value int, fixed bool) int {
		return win.Form.Step(row.CutLeft((r.W-page.RowGap)/2, page.RowGap), widget.Stepper{ID: id, Label: name, Value: strconv.Itoa(value), Locked: fixed || !g.Chooses(), Short: true})
	}
	if g.Tracks.IsOpen(c.Track) {
		count("runs", "Runs", 1, true)
	} else {
		c.Laps = min(max(c.Laps+count("laps", "Laps", c.Laps, false), 1), game.MaxLaps)
	}
	if by := count("bots", "Bots", c.Bots, false); by != 0 {
		c.Bots = min(max(c.Bots+by, 0), capacity(g, c.Track)-1)
	}
	c.Driver = cycle(byDifficulty(room.Drivers), c.Driver, step("skill", difficultyRow, driverLabel(c.Driver)))
	if !generated && step("damage", "Damage", damageLabel(c.Damage)) != 0 { // its number has this row
		c.Damage = !c.Damage
	}
	if s.choice.edit(c, win.Now) {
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
func capacity(g *play.Game, name string) int {
	if track := g.Tracks.Find(name); track != nil {
		return game.NewRace(track.Course, 1).Capacity()
	}
	return game.MaxCars
}

// send asks for the choice, if an edit of it is waiting.
func (s *setup) send(g *play.Game) {
	if choice := s.choice.take(); choice != nil {
		g.Request(wire.Request{Choose: choice})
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

// preview shows the next track, over the others of its championship.
func (s *setup) preview(win *shell.Window, r paint.Rect) {
	const roomForCalendar = 300
	f := &win.Form
	room, choice := &s.Game.Status.Lobby, s.choice.value
	rounds, next := wire.Calendar(room.Tracks, choice), 0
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
		_, _, noPits := wire.Generated(listed, c.Track)
		c.Damage = c.Damage && !noPits
	}
	return generated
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

func modeLabel(rounds int) string {
	if rounds < 2 {
		return "Single race"
	}
	return fmt.Sprintf("Championship of %d", rounds)
}

// underWay takes the place of the choices while a championship has them locked.
func (s *setup) underWay(win *shell.Window, g *play.Game, r paint.Rect) {
	const abandonID = "abandon"
	f, room := &win.Form, &g.Status.Lobby
	s.choice = draft[wire.Choice]{value: room.Choice}
	laps := fmt.Sprint(room.Choice.Laps)
	if g.Tracks.IsOpen(room.Choice.Track) {
		laps = "One run"
	}
	if room.Choice.Damage {
		laps += ", with damage"
	}
	for _, row := range [][2]string{
		{"Next", play.NextRound(room.Championship)}, {"Track", catalogue.Title(room.Choice.Track)},
		{"Laps", laps}, {difficultyRow, driverLabel(room.Choice.Driver)},
	} {
		f.Step(r.CutTop(widget.Height, page.RowGap), widget.Stepper{Label: row[0], Value: row[1], Locked: true})
	}
	if !g.Leads() {
		s.standingsButton(win, r)
		return
	}
	s.standingsButton(win, r.CutLeft((r.W-page.RowGap)/2, page.RowGap))
	// Everyone's points go with it, so it takes two presses.
	words := "Abandon"
	s.abandoning = s.abandoning && f.Focused() == abandonID
	if s.abandoning {
		words = "Lose all points?"
	}
	if f.Button(abandonID, r, words) {
		if s.abandoning {
			g.Request(wire.Request{Abandon: true})
		}
		s.abandoning = !s.abandoning
	}
}

func (s *setup) standingsButton(win *shell.Window, r paint.Rect) {
	if win.Form.Button("standings", r, "Standings") {
		win.Show(s.Standings())
	}
}

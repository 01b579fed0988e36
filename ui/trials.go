package ui

import (
	"context"
	"fmt"
	"slices"
	"sync/atomic"

	"ghostline/tracks"
	"ghostline/tracks/named"
	"ghostline/ui/internal/editor"
	"ghostline/ui/internal/hud"
	"ghostline/ui/internal/paint"
	"ghostline/ui/internal/trial"
	"ghostline/ui/internal/widget"
)

const trialsWidth, trialsHeight = 952, 680

// venue is a track with its records.
type venue struct {
	preview
	key     trial.Key
	book    trial.Book
	targets atomic.Pointer[trial.Targets] // nil until the scripted drivers have set them

	// A row of generated tracks has these. stop, if any, ends the driving of its targets.
	kind   named.Kind
	number uint64
	stop   context.CancelFunc

	challenge *challenge // nil unless the row is a downloaded record
}

// trials is the screen that chooses a time trial.
type trials struct {
	store  *trial.Store // nil if nothing is kept
	venues []*venue
	list   widget.List
	picker numberPicker
	fresh  bool // the books have been read since the last trial
	// problems are the store's, on their way to the frame.
	problems chan error
}

// newTrials returns the screen that chooses a time trial.
func newTrials(a *app) screen {
	const mostProblems = 8
	s := &trials{list: widget.List{ID: "tracks", RowHeight: 38, Pickable: true}, problems: make(chan error, mostProblems)}
	if a.options.Home != "" {
		s.store = trial.NewStore(a.options.Home, s.report)
	}
	return s
}

// report may be called from any goroutine.
func (s *trials) report(err error) {
	select {
	case s.problems <- err:
	default: // the player has plenty to read already
	}
}

func (s *trials) tellProblems(a *app) {
	if a.now >= a.toastUntil && len(s.problems) > 0 {
		a.warn(<-s.problems)
	}
}

func (s *trials) failed(err error) { s.report(err) }

// newVenues returns the command line's track, and then every built-in or saved one that is another road. Between
// those two is a row for each kind of generated track.
func newVenues(own *tracks.Course, saved ...*tracks.Course) []*venue {
	venues := []*venue{newVenue(own)}
	for _, track := range tracks.Builtins() {
		if key := trial.KeyOf(track); key != venues[0].key {
			if course, err := tracks.Compile(track); err == nil { // a test compiles them all
				venues = append(venues, newVenue(course))
			}
		}
	}
	for _, kind := range generatedKinds() {
		if v, err := generatedVenue(kind, 1); err == nil {
			venues = append(venues, v)
		}
	}
	for _, course := range saved {
		key := trial.KeyOf(course.Track)
		if !slices.ContainsFunc(venues, func(v *venue) bool { return v.key == key && v.course.Track.Name == course.Track.Name }) {
			venues = append(venues, newVenue(course))
		}
	}
	return venues
}

// load reads the books, after any laps that are still being saved. If it cannot, they stay as they are in memory.
func (s *trials) load(a *app) {
	venues, name := s.venues, a.profile().Name
	var books []trial.Book
	a.work(task{job: func() error {
		if venues == nil {
			venues = newVenues(a.options.Race.Course, editor.Shelf(a.options.Home).Courses()...)
			downloaded, err := downloadedVenues(a.folder)
			if venues = append(venues, downloaded...); err != nil {
				s.report(err)
			}
			go driveTargets(a.life, slices.Clone(venues))
		}
		books = s.readBooks(name, venues)
		return nil
	}, then: func(error) {
		s.venues, s.fresh = venues, true
		for i, book := range books {
			venues[i].book = book
		}
	}})
}

// readBooks waits for the disk. It returns nil if there are none to read.
func (s *trials) readBooks(name string, venues []*venue) []trial.Book {
	if s.store == nil {
		return nil
	}
	var keys []trial.Key
	for _, v := range venues {
		keys = append(keys, v.key)
	}
	books, err := s.store.Load(name, keys...)
	if err != nil {
		s.report(fmt.Errorf("cannot read the records: %w", err))
		return nil
	}
	return books
}

func driveTargets(life context.Context, venues []*venue) {
	for _, v := range venues {
		if targets, err := trial.DriveTargets(life, v.course); err == nil { // or else nobody wants them any more
			v.targets.Store(targets)
		}
	}
}

func (s *trials) update(a *app) {
	f := &a.form
	if !s.fresh && a.task == nil {
		s.load(a)
	}
	s.tellProblems(a)
	a.showBackdrop()
	hints := []widget.Hint{{Key: "↑ ↓", Does: "Track"}, {Key: "Enter", Does: "Drive"}, {Key: "Esc", Does: "Back"}}
	if s.venues != nil && s.venues[s.list.Selected()].kind != "" {
		hints = append(hints, widget.Hint{Key: "← →", Does: "Number"})
	}
	p := newPage(f, trialsWidth, trialsHeight, "Time trial", hints...)
	f.Text(p.header, a.profile().Name, paint.Heading, paint.Muted, paint.Right)
	if s.venues == nil {
		return
	}
	buttons, left := p.body.CutBottom(widget.Height, gap), p.body.CutLeft(290, sectionGap)
	picked := f.Rows(left.CutTop(8*s.list.RowHeight+12, gap), &s.list, len(s.venues), func(i int, r paint.Rect) {
		s.venues[i].row(f, r, i == s.list.Selected())
	})
	v := s.venues[s.list.Selected()]
	a.backdrop.course = v.course
	if v.kind != "" {
		s.renumber(a, left.CutTop(widget.Height, gap))
	}
	s.picker.typing.Drop(f)
	v.plan(f, left)
	v.boards(f, p.body)

	// A click only shows a track, or the mouse could never look before it drives.
	if f.ButtonAs("drive", buttons.CutRight(buttonWidth, gap), "Drive") || picked >= 0 && !a.keys.Click {
		s.drive(a, v)
	}
	if f.Button(buttons.CutLeft(buttonWidth, gap), "Back") || f.Take(widget.Back) {
		a.show(newMenu(a))
	}
	f.Text(buttons, v.rule(), paint.Small, paint.Muted, paint.Centre)
}

// lastStart returns the kind of lap that a trial here is mostly made of.
func (v *venue) lastStart() trial.Start {
	if v.course.Track.Closed {
		return trial.Flying
	}
	return trial.Standing
}

func (v *venue) rule() string {
	if c := v.challenge; c != nil {
		return fmt.Sprintf("You chase a record of %s, by %s", hud.Clock(c.LapMS), c.name)
	}
	if v.course.Track.Closed {
		return "Lap 1 starts from the grid, so it has records of its own."
	}
	return "One run, from the start to the finish."
}

func (v *venue) row(f *widget.Form, r paint.Rect, shown bool) {
	record, ink := v.book[v.lastStart()].Record, paint.Bright
	if shown {
		ink = paint.Accent
	}
	if c := v.challenge; c != nil {
		r.CutLeft(f.Text(paint.Rect{X: r.X, Y: r.Y, W: r.W * 0.6, H: r.H}, trackTitle(v.course.Track.Name), paint.Strong, ink, paint.Left), gap)
		f.Text(r, "vs "+c.name, paint.Small, paint.Amber, paint.Right)
		return
	}
	r.CutRight(f.Text(r, hud.LapTime(record.MS()), paint.Body, paint.Muted, paint.Right), 6)
	if medal, won := v.targets.Load().Won(record); won {
		f.Dot(r.CutRight(14, 6).Middle(), 6, medalColour(medal))
	}
	name := trackTitle(v.course.Track.Name)
	if v.kind != "" {
		name = kindLabel(v.kind)
	}
	f.Text(r, name, paint.Strong, ink, paint.Left)
}

func (v *venue) plan(f *widget.Form, r paint.Rect) {
	f.Box(r, widget.Radius, paint.Ink)
	r = r.Inset(12, 8)
	f.Text(r.CutBottom(16, 0), fmt.Sprintf("%.2f km", v.course.LengthM/1000), paint.Caption, paint.Muted, paint.Right)
	f.Outline(r, v.outline, paint.Accent)
}

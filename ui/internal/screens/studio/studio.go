// Package studio is the screen on which tracks are built, saved, exported and test-driven.
package studio

import (
	"cmp"
	"context"
	"crypto/rand"
	"time"

	"ghostline/internal/geom"
	"ghostline/lab/estimate"
	"ghostline/tracks"
	"ghostline/ui/internal/editor"
	"ghostline/ui/internal/home"
	"ghostline/ui/internal/launch"
	"ghostline/ui/internal/page"
	"ghostline/ui/internal/paint"
	planview "ghostline/ui/internal/plan"
	"ghostline/ui/internal/screens/connect"
	"ghostline/ui/internal/screens/trackreport"
	"ghostline/ui/internal/shell"
	"ghostline/ui/internal/widget"
)

const (
	planID      = "plan"
	newsFor     = 12 * time.Second
	goodNewsFor = 5 * time.Second // it needs no answer, and hides the road
)

// Deps is what the studio needs.
type Deps struct {
	Shelf  editor.Shelf
	Folder *home.Folder // is told what could not be saved
	// These are for a test drive.
	Launcher  *launch.Launcher
	Connector *connect.Connector
}

// studio is the screen on which tracks are built.
type studio struct {
	Deps
	doc   *editor.Document
	file  editor.File // to which Save writes, if it has a path
	copy  autosave
	begun bool

	view     planview.View
	road     *planview.Road
	shown    int   // the revision that road shows
	fault    error // why the track does not compile, though it is drawn
	meets    bool
	analysis analysis
	held     dragPoint
	problem  int          // the next to visit
	taken    []paint.Rect // by this frame's drag points and tags

	pressedAt geom.Vec
	dragging  bool // the pointer has moved since it took hold

	tab        int
	typing     widget.Typing
	field      widget.Field // shows the tab's name, of a segment or of the track
	tileRadius int          // an index into tileRadii
	keepClosed bool

	dialog    func(*shell.Window) // has the screen to itself
	news      string
	newsInk   paint.Colour
	newsUntil time.Duration
}

// New returns the studio on a new track.
func New(deps Deps) shell.Screen { return newStudio(deps) }

func newStudio(deps Deps) *studio {
	s := &studio{Deps: deps, tileRadius: 3, keepClosed: true}
	s.field = widget.Field{ID: "name", MaxRunes: tracks.MaxNameRunes}
	s.load(editor.Blank(), editor.File{})
	return s
}

// Open returns the studio on a built-in track or a file, if one is named.
func Open(deps Deps, nameOrPath string) (shell.Screen, error) {
	s := newStudio(deps)
	if nameOrPath == "" {
		return s, nil
	}
	t, file, err := editor.Read(nameOrPath)
	if err == nil {
		s.load(t, file)
	}
	return s, err
}

func (s *studio) load(t tracks.Track, file editor.File) {
	s.doc = editor.Open(t)
	s.file = file
	s.copy = autosave{id: rand.Text()}
	s.view, s.road = planview.View{Area: s.view.Area}, nil
	s.analysis.job.Cancel()
	s.analysis, s.held = analysis{}, dragPoint{}
	s.news = ""
}

func (s *studio) Update(win *shell.Window) {
	f := &win.Form
	win.Scene = nil
	if !s.begun {
		s.begun = true
		s.offerRecovery(win)
	}
	s.follow()
	s.analyse(win)
	s.keepCopy(win, false)
	if len(win.Keys.Dropped) > 0 && !win.Jobs.Blocked() {
		s.openFile(win, win.Keys.Dropped[0])
	}
	if s.dialog != nil {
		s.dialog(win)
		return
	}
	r := f.Bounds
	bar := r.CutTop(56, 0)
	status := r.CutBottom(30, 0)
	side := r.CutRight(290, 0)
	palette, profile := r.CutBottom(78, 0), r.CutBottom(64, 0)
	for _, panel := range [...]paint.Rect{bar, status, side, palette, profile} {
		f.Box(panel, 0, paint.Panel)
	}
	s.view.Area = r
	typing := f.Focused() == s.field.ID
	s.workPlan(win)
	s.drawPlan(win)
	s.profile(win, profile.Inset(8, 0))
	s.inspector(win, side.Inset(10, 0))
	s.typing.Drop(f)
	s.palette(win, palette.Inset(8, 8), typing)
	s.toolbar(win, bar.Inset(8, 6), typing)
	s.status(f, status.Inset(12, 0))
	if f.Take(widget.Back) {
		if f.Focused() == planID {
			s.leave(win)
		}
		f.Focus(planID)
	}
}

// follow brings the picture up to date with the document.
func (s *studio) follow() {
	t := s.doc.Draft().Track
	if s.road == nil || s.shown != s.doc.Revision() {
		s.shown = s.doc.Revision()
		s.meets = t.Meets()
		s.fault = nil
		var course *tracks.Course
		if s.meets || !t.Closed {
			course, s.fault = tracks.Compile(t)
		}
		if course != nil {
			s.road = planview.Of(course)
		} else if road, err := planview.Sketch(t.Segments); err == nil { // a document's segments are always valid
			s.road = road
		}
	}

}

// do makes an edit, or tells why not. Edits of one gesture are undone together; without one, it stands alone.
func (s *studio) do(win *shell.Window, gesture string, edit editor.Edit) bool {
	before, met := s.doc.Draft().Track, s.meets
	var err error
	if gesture == "" {
		err = s.doc.Do(edit)
	} else {
		err = s.doc.Drag(gesture, edit)
	}
	s.follow()
	switch now := s.doc.Draft().Track; {
	case err != nil:
		s.refuse(win, err)
	case before.Pit != nil && now.Pit == nil:
		s.say(win, paint.Amber, "The pit lane is gone. Undo brings it back.")
	case before.City != nil && now.City == nil:
		s.say(win, paint.Amber, "The city round the track is gone. Undo brings it back.")
	case met && !s.meets && now.Closed:
		s.say(win, paint.Amber, "The loop is open now. C closes it again.")
	default:
		s.news = ""
	}
	return err == nil
}

// rebuild is do for an edit that moves much of the road, and keeps all of it in view if it was.
func (s *studio) rebuild(win *shell.Window, edit editor.Edit) bool {
	whole := s.view.Shows(s.road)
	done := s.do(win, "", edit)
	if whole && !s.view.Shows(s.road) {
		s.fit()
	}
	s.reveal()
	return done
}

// fit shows the whole road, clear of the card at the top of the plan.
func (s *studio) fit() {
	const cardHeight = 44
	whole := s.view.Area
	s.view.Area.CutTop(cardHeight, 0)
	s.view.Fit(s.road)
	s.view.Area = whole
	s.view.Pan(geom.Vec{Y: cardHeight / 2})
}

func (s *studio) reveal() {
	_, endM := s.road.SegmentM(s.doc.Draft().Cursor)
	if pos := s.road.Course.At(endM).Pos; !s.view.Area.Contains(s.view.Place(pos)) {
		s.view.Reveal(pos)
	}
}

func (s *studio) say(win *shell.Window, ink paint.Colour, news string) {
	s.news = news
	s.newsInk = ink
	s.newsUntil = win.Now + newsFor
	if ink == paint.Accent {
		s.newsUntil = win.Now + goodNewsFor
	}
}

func (s *studio) refuse(win *shell.Window, err error) {
	s.say(win, paint.Danger, page.Sentence(err.Error()))
}

func (s *studio) closeLoop(win *shell.Window) {
	if s.meets {
		s.say(win, paint.Accent, "The loop is closed already.")
	} else if s.rebuild(win, editor.Close) && s.news == "" {
		s.say(win, paint.Accent, "The loop is closed. T drives it, and R says how it races.")
	}
}

// turnPlan makes an edit that changes where the lap begins.
func (s *studio) turnPlan(win *shell.Window, edit editor.Edit) {
	if s.do(win, "", edit) {
		s.fit()
		s.say(win, paint.Accent, cmp.Or(s.news, "Done. The plan has turned, since every track sets off eastwards."))
	}
}

func (s *studio) status(f *widget.Form, r paint.Rect) {
	if s.meets {
		widget.Hints(f.Sheet, r, paint.Left, widget.Hint{Key: "Drag", Does: "Handles, or the plan"}, widget.Hint{Key: "← →", Does: "Select"},
			widget.Hint{Key: "↑ ↓", Does: "Resize"}, widget.Hint{Key: "Tab", Does: "Values"}, widget.Hint{Key: "Wheel", Does: "Zoom"},
			widget.Hint{Key: "F", Does: "Fit"}, widget.Hint{Key: "H", Does: "All keys"})
		return
	}
	widget.Hints(f.Sheet, r, paint.Left, widget.Hint{Key: "1–9", Does: "Add a tile"}, widget.Hint{Key: "Del", Does: "Remove"},
		widget.Hint{Key: "← →", Does: "Select"}, widget.Hint{Key: "↑ ↓", Does: "Resize"}, widget.Hint{Key: "Tab", Does: "Values"},
		widget.Hint{Key: "C", Does: "Close the loop"}, widget.Hint{Key: "F", Does: "Fit"}, widget.Hint{Key: "H", Does: "All keys"})
}

func (s *studio) report(win *shell.Window) {
	if course, err := editor.Raceable(s.doc.Draft().Track); err != nil {
		s.refuse(win, err)
	} else {
		win.Show(trackreport.New(course, s))
	}
}

func (s *studio) leave(win *shell.Window) { s.guard(win, func(win *shell.Window) { win.ShowMenu() }) }

func (s *studio) Close(win *shell.Window) { s.keepCopy(win, true) }

func (s *studio) Failed(err error) {
	s.dialog = func(win *shell.Window) {
		s.dialog = nil
		s.refuse(win, err)
	}
}

// findings are what takes too long to work out on the frame.
type findings struct {
	revision    int
	problems    []editor.Problem
	estimates   []estimate.Estimate
	noEstimates error
	estimator   *estimate.Estimator
}

// analysis keeps findings on the newest track, and skips those that a drag has passed through meanwhile.
type analysis struct {
	findings
	known bool
	job   *shell.Job
}

func (s *studio) analyse(win *shell.Window) {
	last := &s.analysis
	if last.job.Pending() || last.known && last.revision == s.shown {
		return
	}
	t, road := s.doc.Draft().Track, s.road
	found := findings{revision: s.shown, estimator: last.estimator}
	last.job = win.Jobs.Start(shell.Job{Work: func(context.Context) error {
		found.problems = editor.Problems(road.Course, road.LengthM)
		if found.estimator == nil {
			found.estimator, found.noEstimates = estimate.New()
		}
		if found.noEstimates == nil {
			found.estimates, found.noEstimates = found.estimator.Track(t)
		}
		return nil
	}, Then: func(error) { last.findings, last.known = found, true }})
}

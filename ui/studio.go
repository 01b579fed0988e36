package ui

import (
	"cmp"
	"crypto/rand"
	"time"

	"ghostline/internal/geom"
	"ghostline/tracks"
	"ghostline/ui/internal/editor"
	"ghostline/ui/internal/paint"
	planview "ghostline/ui/internal/plan"
	"ghostline/ui/internal/widget"
)

const (
	studioPlanID      = "plan"
	studioNewsFor     = 12 * time.Second
	studioGoodNewsFor = 5 * time.Second // it needs no answer, and hides the road
)

// studio is the screen on which tracks are built.
type studio struct {
	shelf editor.Shelf
	doc   *editor.Document
	file  editor.File // to which Save writes, if it has a path
	copy  autosave
	begun bool

	view    planview.View
	road    *planview.Road
	shown   int   // the revision that road shows
	fault   error // why the track does not compile, though it is drawn
	meets   bool
	survey  survey
	held    grip
	problem int          // the next to visit
	taken   []paint.Rect // by this frame's grips and tags

	pressedAt geom.Vec
	dragging  bool // the pointer has moved since it took hold

	tab        int
	typing     widget.Typing
	field      widget.Field // shows the tab's name, of a segment or of the track
	tileRadius int          // an index into tileRadii
	keepClosed bool

	dialog    func(*app) // has the screen to itself
	news      string
	newsInk   paint.Colour
	newsUntil time.Duration
}

func newStudio(a *app) *studio {
	s := &studio{shelf: editor.Shelf(a.options.Home), tileRadius: 3, keepClosed: true}
	s.field = widget.Field{ID: "name", MaxRunes: tracks.MaxNameRunes}
	s.load(editor.Blank(), editor.File{})
	return s
}

// openStudio returns the studio on a built-in track or a file, if one is named.
func openStudio(a *app, nameOrPath string) (*studio, error) {
	s := newStudio(a)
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
	s.doc, s.file, s.copy = editor.Open(t), file, autosave{id: rand.Text()}
	s.view, s.road, s.survey, s.held, s.news = planview.View{Area: s.view.Area}, nil, survey{}, grip{}, ""
}

func (s *studio) update(a *app) {
	f := &a.form
	a.stage = nil
	if !s.begun {
		s.begun = true
		s.offerRecovery(a)
	}
	s.follow()
	s.keepCopy(a, false)
	if len(a.keys.Dropped) > 0 && a.task == nil {
		s.openFile(a, a.keys.Dropped[0])
	}
	if s.dialog != nil {
		s.dialog(a)
		return
	}
	r := f.Bounds
	bar, status, side := r.CutTop(56, 0), r.CutBottom(30, 0), r.CutRight(290, 0)
	palette, profile := r.CutBottom(78, 0), r.CutBottom(64, 0)
	for _, panel := range [...]paint.Rect{bar, status, side, palette, profile} {
		f.Box(panel, 0, paint.Panel)
	}
	s.view.Area = r
	typing := f.Focused() == s.field.ID
	s.workPlan(a)
	s.drawPlan(a)
	s.profile(a, profile.Inset(8, 0))
	s.inspector(a, side.Inset(10, 0))
	s.typing.Drop(f)
	s.palette(a, palette.Inset(8, 8), typing)
	s.toolbar(a, bar.Inset(8, 6), typing)
	s.status(a, status.Inset(12, 0))
	if f.Take(widget.Back) {
		if f.Focused() == studioPlanID {
			s.leave(a)
		}
		f.Focus(studioPlanID)
	}
}

// follow brings the picture up to date with the document.
func (s *studio) follow() {
	t := s.doc.Draft().Track
	if s.road == nil || s.shown != s.doc.Revision() {
		s.shown, s.meets, s.fault = s.doc.Revision(), t.Meets(), nil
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
	s.survey.follow(s.shown, t, s.road)
}

// do makes an edit, or tells why not. Edits of one gesture are undone together; without one, it stands alone.
func (s *studio) do(a *app, gesture string, edit editor.Edit) bool {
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
		s.refuse(a, err)
	case before.Pit != nil && now.Pit == nil:
		s.say(a, paint.Amber, "The pit lane is gone. Undo brings it back.")
	case before.City != nil && now.City == nil:
		s.say(a, paint.Amber, "The city round the track is gone. Undo brings it back.")
	case met && !s.meets && now.Closed:
		s.say(a, paint.Amber, "The loop is open now. C closes it again.")
	default:
		s.news = ""
	}
	return err == nil
}

// rebuild is do for an edit that moves much of the road, and keeps all of it in view if it was.
func (s *studio) rebuild(a *app, edit editor.Edit) bool {
	whole := s.view.Shows(s.road)
	done := s.do(a, "", edit)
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

func (s *studio) say(a *app, ink paint.Colour, news string) {
	s.news, s.newsInk, s.newsUntil = news, ink, a.now+studioNewsFor
	if ink == paint.Accent {
		s.newsUntil = a.now + studioGoodNewsFor
	}
}

func (s *studio) refuse(a *app, err error) { s.say(a, paint.Danger, sentence(err.Error())) }

func (s *studio) closeLoop(a *app) {
	if s.meets {
		s.say(a, paint.Accent, "The loop is closed already.")
	} else if s.rebuild(a, editor.Close) && s.news == "" {
		s.say(a, paint.Accent, "The loop is closed. T drives it, and R says how it races.")
	}
}

// turnPlan makes an edit that changes where the lap begins.
func (s *studio) turnPlan(a *app, edit editor.Edit) {
	if s.do(a, "", edit) {
		s.fit()
		s.say(a, paint.Accent, cmp.Or(s.news, "Done. The plan has turned, since every track sets off eastwards."))
	}
}

func (s *studio) status(a *app, r paint.Rect) {
	f := &a.form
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

func (s *studio) report(a *app) {
	if course, err := editor.Raceable(s.doc.Draft().Track); err != nil {
		s.refuse(a, err)
	} else {
		a.show(newStudioReport(a, course, s))
	}
}

func (s *studio) leave(a *app) { s.guard(a, func(a *app) { a.show(newMenu(a)) }) }

func (s *studio) close(a *app) { s.keepCopy(a, true) }

func (s *studio) failed(err error) {
	s.dialog = func(a *app) {
		s.dialog = nil
		s.refuse(a, err)
	}
}

package studio

import (
	"cmp"
	"context"
	"time"

	"ghostline/internal/geom"
	"ghostline/lab/estimate"
	"ghostline/tracks"
	"ghostline/ui/internal/editor"
	"ghostline/ui/internal/page"
	"ghostline/ui/internal/paint"
	"ghostline/ui/internal/shell"
	"ghostline/ui/internal/trackmap"
)

// workspace is the track being edited, what is known of it, and the part of it in view.
type workspace struct {
	doc        *editor.Document
	keepClosed bool // an edit bends the rest of the road, so that the loop stays closed

	road     *trackmap.Road
	shown    int   // the revision that road shows
	fault    error // why the track does not compile, though it is drawn
	meets    bool
	analysis analysis
	problem  int // the next to visit

	view trackmap.View
	held dragPoint

	news      string
	newsInk   paint.Colour
	newsUntil time.Duration
}

func (w *workspace) open(t tracks.Track) {
	w.doc = editor.Open(t)
	w.view, w.road = trackmap.View{Area: w.view.Area}, nil
	w.analysis.job.Cancel()
	w.analysis, w.held = analysis{}, dragPoint{}
	w.news = ""
}

// follow brings the picture up to date with the document.
func (w *workspace) follow() {
	t := w.doc.Draft().Track
	if w.road == nil || w.shown != w.doc.Revision() {
		w.shown = w.doc.Revision()
		w.meets = t.Meets()
		w.fault = nil
		var course *tracks.Course
		if w.meets || !t.Closed {
			course, w.fault = tracks.Compile(t)
		}
		if course != nil {
			w.road = trackmap.Of(course)
		} else if road, err := trackmap.Sketch(t.Segments); err == nil { // a document's segments are always valid
			w.road = road
		}
	}
}

// do makes an edit, or tells why not. Edits of one gesture are undone together; without one, it stands alone.
func (w *workspace) do(win *shell.Window, gesture string, edit editor.Edit) bool {
	before, met := w.doc.Draft().Track, w.meets
	var err error
	if gesture == "" {
		err = w.doc.Do(edit)
	} else {
		err = w.doc.Drag(gesture, edit)
	}
	w.follow()
	switch now := w.doc.Draft().Track; {
	case err != nil:
		w.refuse(win, err)
	case before.Pit != nil && now.Pit == nil:
		w.say(win, paint.Amber, "The pit lane is gone. Undo brings it back.")
	case before.City != nil && now.City == nil:
		w.say(win, paint.Amber, "The city round the track is gone. Undo brings it back.")
	case met && !w.meets && now.Closed:
		w.say(win, paint.Amber, "The loop is open now. C closes it again.")
	default:
		w.news = ""
	}
	return err == nil
}

// rebuild is do for an edit that moves much of the road, and keeps all of it in view if it was.
func (w *workspace) rebuild(win *shell.Window, edit editor.Edit) bool {
	whole := w.view.Shows(w.road)
	done := w.do(win, "", edit)
	if whole && !w.view.Shows(w.road) {
		w.fit()
	}
	w.reveal()
	return done
}

// fit shows the whole road, clear of the card at the top of the plan.
func (w *workspace) fit() {
	const cardHeight = 44
	whole := w.view.Area
	w.view.Area.CutTop(cardHeight, 0)
	w.view.Fit(w.road)
	w.view.Area = whole
	w.view.Pan(geom.Vec{Y: cardHeight / 2})
}

func (w *workspace) reveal() {
	_, endM := w.road.SegmentM(w.doc.Draft().Cursor)
	if pos := w.road.Course.At(endM).Pos; !w.view.Area.Contains(w.view.Place(pos)) {
		w.view.Reveal(pos)
	}
}

func (w *workspace) say(win *shell.Window, ink paint.Colour, news string) {
	w.news = news
	w.newsInk = ink
	w.newsUntil = win.Now + newsFor
	if ink == paint.Accent {
		w.newsUntil = win.Now + goodNewsFor
	}
}

func (w *workspace) refuse(win *shell.Window, err error) {
	w.say(win, paint.Danger, page.Sentence(err.Error()))
}

func (w *workspace) closeLoop(win *shell.Window) {
	if w.meets {
		w.say(win, paint.Accent, "The loop is closed already.")
	} else if w.rebuild(win, editor.Close) && w.news == "" {
		w.say(win, paint.Accent, "The loop is closed. T drives it, and R says how it races.")
	}
}

// turnPlan makes an edit that changes where the lap begins.
func (w *workspace) turnPlan(win *shell.Window, edit editor.Edit) {
	if w.do(win, "", edit) {
		w.fit()
		w.say(win, paint.Accent, cmp.Or(w.news, "Done. The plan has turned, since every track sets off eastwards."))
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

func (w *workspace) analyse(win *shell.Window) {
	last := &w.analysis
	if last.job.Pending() || last.known && last.revision == w.shown {
		return
	}
	t, road := w.doc.Draft().Track, w.road
	found := findings{revision: w.shown, estimator: last.estimator}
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

// change alters each selected segment.
func (w *workspace) change(win *shell.Window, change func(*tracks.Segment)) {
	w.do(win, "", editor.Change(w.keepClosed, change))
}

// choose selects a segment or, with Shift, all up to it.
func (w *workspace) choose(win *shell.Window, index int) {
	selection := editor.Only(index)
	if win.Keys.Shift {
		selection.Anchor = w.doc.Draft().Anchor
	}
	w.doc.Select(selection)
}

func (w *workspace) selectAll(*shell.Window) {
	w.doc.Select(editor.Selection{Cursor: tracks.MaxSegments})
}

func (w *workspace) startHere(win *shell.Window) {
	from, _ := w.doc.Draft().Span()
	alongM, _ := w.road.SegmentM(from)
	w.turnPlan(win, editor.StartAt(alongM))
}

func (w *workspace) nextProblem(*shell.Window) {
	if problems := w.analysis.problems; len(problems) > 0 {
		p := problems[w.problem%len(problems)]
		w.problem++
		w.doc.Select(editor.Only(w.road.Course.At((p.FromM + p.ToM) / 2).Segment))
		w.view.Reveal(w.road.Course.At(p.FromM).Pos)
	}
}

package studio

import (
	"cmp"
	"context"
	"fmt"
	"math"

	"ghostline/internal/geom"
	"ghostline/tracks"
	"ghostline/ui/internal/editor"
	"ghostline/ui/internal/page"
	"ghostline/ui/internal/paint"
	"ghostline/ui/internal/shell"
	"ghostline/ui/internal/widget"
)

const (
	useID            = "use track"
	leastScale       = 0.001
	mostScale        = 1000
	surveyPanelWidth = 320
)

// surveyDialog makes a track of a line, which comes from a file or is drawn on its map.
type surveyDialog struct {
	dials
	storage *storage
	drawing bool // a drag on the map draws the line

	survey  editor.Survey
	preview *editor.Preview // nil if there is none yet, or if there is a fault
	fault   error
	build   func(*editor.Survey) (*editor.Preview, error) // nil while the preview is up to date
	job     *shell.Job

	chart  chart
	typing widget.Typing
}

// askSurvey shows a line from a file.
func (s *storage) askSurvey(win *shell.Window, survey editor.Survey) {
	d := &surveyDialog{storage: s, survey: survey, build: (*editor.Survey).FirstPreview}
	d.survey.Options.Scale, d.survey.Options.TightestM = 1, editor.EasedRadiusM
	s.dialogs.ask(win, d.update)
	win.Refocus(useID)
}

// askDrawing shows an empty map to draw a loop on.
func (s *storage) askDrawing(win *shell.Window) {
	d := &surveyDialog{storage: s, drawing: true}
	s.dialogs.ask(win, d.update)
}

func (d *surveyDialog) update(win *shell.Window) {
	f := &win.Form
	r := f.Bounds
	status := r.CutBottom(30, 0)
	side := r.CutRight(surveyPanelWidth, 0)
	f.Box(status, 0, paint.Panel)
	f.Box(side, 0, paint.Panel)
	d.useChart(win, r)
	d.panel(win, side.Inset(14, 12))
	d.typing.Drop(f)
	d.keepUp(win)

	hints := []widget.Hint{{Key: "Click", Does: "Put the start there"}, {Key: "↑ ↓", Does: "Move"}, {Key: "← →", Does: "Change"}, {Key: "Esc", Does: "Cancel"}}
	if d.drawing {
		hints = append([]widget.Hint{{Key: "Drag", Does: "Draw a loop"}}, hints...)
	}
	widget.Hints(f.Sheet, status.Inset(12, 0), paint.Left, hints...)
}

// keepUp builds the newest choices, and skips those that were passed through meanwhile.
func (d *surveyDialog) keepUp(win *shell.Window) {
	if d.build == nil || d.job.Pending() {
		return
	}
	survey, build := d.survey, d.build
	d.build = nil
	work := func(context.Context) (*editor.Preview, error) { return build(&survey) }
	d.job = shell.Compute(win.Jobs, shell.Concurrent, work, func(preview *editor.Preview, err error) {
		d.preview, d.fault = preview, err
		if d.build == nil {
			d.survey = survey
		}
	})
}

func (d *surveyDialog) busy() bool { return d.build != nil || d.job.Pending() }

func (d *surveyDialog) changed() { d.build = (*editor.Survey).Preview }

func (d *surveyDialog) useChart(win *shell.Window, area paint.Rect) {
	f, c := &win.Form, &d.chart
	c.area = area
	if d.drawing {
		c.centre, c.zoom = geom.Vec{}, 1/editor.DrawnM
	} else {
		c.fit(d.survey.Line.Points, d.preview)
	}
	switch stroke, clicked := c.steer(win, d.drawing); {
	case stroke != nil:
		d.survey, d.preview, d.build = editor.Drawn(stroke), nil, (*editor.Survey).MinutePreview
		f.Focus(useID)
	case clicked && d.preview != nil && d.preview.Track.Closed:
		d.survey.Options.Start = new(c.world(f.Input().Pointer))
		d.changed()
	}
	c.draw(f, d.survey.Line.Points, d.preview)
	if len(d.survey.Line.Points) == 0 && len(c.stroke) == 0 {
		page.EmptyList(f, area, "Draw a loop here", "Hold the mouse’s button, and go round once. A crossing becomes a bridge.")
	}
}

func (d *surveyDialog) panel(win *shell.Window, r paint.Rect) {
	f := &win.Form
	title := "Import a road"
	if d.drawing {
		title = "Draw a track"
	}
	f.Text(r.CutTop(36, page.Gap), title, paint.Strong, paint.Bright, paint.Left)
	cancel := r.CutBottom(widget.Height, page.Gap)
	use := r.CutBottom(widget.Height, page.Gap)
	if len(d.survey.Line.Points) > 0 {
		d.dials = dials{win: win, r: r, typing: &d.typing, refusal: func(err error) { d.fault = err }}
		d.choices()
		d.outcome(f, d.r)
		if f.Button(useID, use, "Use this track") && d.preview != nil && !d.busy() {
			d.storage.adopt(win, d.preview.Track)
		}
	}
	if f.Button("back", cancel, "Cancel") || f.Take(widget.Back) {
		d.job.Cancel()
		d.storage.dialogs.ask(win, nil)
	}
}

func (d *surveyDialog) choices() {
	f, o := &d.win.Form, &d.survey.Options
	was := *o
	d.number("scale", "Scale", " ×", o.Scale, math.Pow(10, math.Floor(math.Log10(o.Scale*0.99)))/2, func(scale float64) {
		o.Scale = geom.Clamp(scale, leastScale, mostScale)
	})
	if f.Button("minute", d.r.CutTop(34, page.Gap), "Scale to a minute a lap") {
		d.build = (*editor.Survey).MinutePreview
	}
	widthM := o.WidthM
	if d.preview != nil {
		widthM = cmp.Or(widthM, math.Round(10*d.preview.Course.MeanWidth())/10)
	}
	d.number("width", "Width", " m", widthM, 1, func(widthM float64) { o.WidthM = geom.Clamp(widthM, tracks.MinWidthM, tracks.MaxWidthM) })
	d.either("direction", "Direction", "As given,Reversed", o.Reverse, func(reverse bool) { o.Reverse = reverse })
	d.either("corners", "Corners", "As given,Eased", o.TightestM > 0, func(eased bool) {
		o.TightestM = 0
		if eased {
			o.TightestM = editor.EasedRadiusM
		}
	})
	if p := d.preview; p != nil && p.Track.Closed {
		const stepsALap = 40
		if by, _ := f.Dial(d.row(), widget.Dial{ID: "start", Label: "Start", Value: "Move it along"}, &d.typing); by != 0 {
			o.Start = new(p.Place(p.Course.At(float64(by) * p.Course.LengthM / stepsALap).Pos))
		}
	}
	if *o != was {
		d.changed()
	}
}

// outcome says what the track is like and how it differs from the line, or why there is none.
func (d *surveyDialog) outcome(f *widget.Form, r paint.Rect) {
	r.CutTop(page.Gap, 0)
	height := func(text string) float64 {
		return float64(len(f.Wrap(text, paint.Small, r.W)))*paint.Small.Leading() + 1
	}
	say := func(text string, ink paint.Colour) {
		f.Paragraph(r.CutTop(min(height(text), r.H), 4), text, paint.Small, ink, paint.Left)
	}
	switch p := d.preview; {
	case d.busy():
		say("Laying the road…", paint.Muted)
	case d.fault != nil:
		say(page.Sentence(d.fault.Error()), paint.Danger)
	case p != nil:
		kind, seconds := "loop", int(math.Round(p.LapS))
		if !p.Track.Closed {
			kind = "open road"
		}
		f.Text(r.CutTop(28, 4), fmt.Sprintf("%.0f m %s, about %d:%02d", p.Course.LengthM, kind, seconds/60, seconds%60), paint.Body, paint.Accent, paint.Left)
		if p.Course.GridInBend() {
			say("The grid is in a bend.", paint.Amber)
		}
		if d.drawing {
			return // nobody expects a drawing to be kept exactly
		}
		for i, change := range p.Changes {
			more := fmt.Sprintf("And %d more changes.", len(p.Changes)-i)
			if i < len(p.Changes)-1 && height(change)+2*height(more) > r.H {
				say(more, paint.Muted)
				break
			}
			say(page.Sentence(change), paint.Muted)
		}
	}
}

package ghostlab

import (
	"fmt"
	"math"

	"ghostline/game"
	"ghostline/server/spg"
	"ghostline/ui/internal/hud"
	"ghostline/ui/internal/outages"
	"ghostline/ui/internal/page"
	"ghostline/ui/internal/paint"
	"ghostline/ui/internal/shell"
	"ghostline/ui/internal/widget"
)

const (
	edge, panelHeight         = 16, 192
	controlsWidth, scoreWidth = 330, 270
	rowHeight                 = 40
)

// predictorWords returns what the lab calls a predictor, and what it does.
func predictorWords(predictor int) (name, does string) {
	switch id := spg.Predictors()[predictor]; id {
	case "freeze":
		return "Freeze", "Stops the car dead until the driver is back."
	case "dead-reckoning":
		return "Dead reckoning", "Carries straight on at the same speed, as many games do."
	case "hold-input":
		return "Hold input", "Keeps the wheel and the pedals where they were."
	case "follow-road":
		return "Follow road", "Steers along the road by fixed rules, at the driver's pace."
	case "lstm":
		return "LSTM", "A neural network that predicts how the car will move."
	case "ghost":
		return "Learned ghost", "A neural network that steers and brakes as this driver would."
	default:
		return id, ""
	}
}

func metres(m float64) string {
	switch {
	case m < 0.0095:
		return fmt.Sprintf("%.3f m", m)
	case m < 0.995:
		return fmt.Sprintf("%.2f m", m)
	default:
		return fmt.Sprintf("%.1f m", m)
	}
}

func (l *lab) outageWords() string { return fmt.Sprintf("%.1f s", l.outage.Seconds()) }

// layOut works all the controls before it draws what they change.
func (l *lab) layOut(win *shell.Window) {
	f := &win.Form
	area := f.Bounds.Inset(edge, 12)
	header := area.CutTop(rowHeight, page.Gap)
	foot := area.CutBottom(22, page.Gap)
	panel := area.CutBottom(panelHeight, page.Gap)
	halves := [2]paint.Rect{area.CutLeft((area.W-page.Gap)/2, page.Gap), area}

	f.Prefer("outage")
	for i := range l.sides {
		l.chooser(f, &l.sides[i], &halves[i])
	}
	l.controls(win, panel.CutLeft(controlsWidth, page.Gap))
	if f.Button("back", header.CutRight(84, page.Gap), "Back") || f.Take(widget.Back) {
		win.ShowMenu()
	}
	header.CutLeft(f.Text(header, "Ghost lab", paint.Title, paint.Bright, paint.Left), page.SectionGap)
	f.Text(header, "The connection drops in a corner. Which guess stays closest to the driver?", paint.Body, paint.Muted, paint.Left)

	win.Scene = nil
	for i := range l.sides {
		l.view(win, &l.sides[i], halves[i])
	}
	if l.shown != nil {
		win.Scene, win.Beside = &l.sides[0].scene, []*shell.Scene{&l.sides[1].scene}
	}
	l.score(f, page.Card(f, panel.CutRight(scoreWidth, page.Gap)))
	l.plot(f, page.Card(f, panel))

	foot.CutRight(f.Text(foot, l.where(), paint.Small, paint.Muted, paint.Right), page.SectionGap)
	widget.Hints(f.Sheet, foot, paint.Left, widget.ForPad(f.OnPad(),
		widget.Hint{Key: "↑ ↓", Does: "Move"}, widget.Hint{Key: "← →", Does: "Change"},
		widget.Hint{Key: "Enter", Does: "Choose"}, widget.Hint{Key: "Esc", Does: "Back"})...)
}

func (l *lab) where() string {
	words := "All drivers are simulated"
	if s := l.shown; s != nil {
		if s.Driven(0).Grip < 1 {
			words = "Wet road · " + words
		}
		words = fmt.Sprintf("Corner %d of %d · %s", s.Corner, s.Corners, words)
	}
	return words
}

// chooser cuts a side's choice of predictor from the top of r.
func (l *lab) chooser(f *widget.Form, side *pane, r *paint.Rect) {
	name, does := predictorWords(side.predictor)
	if by := f.Step(r.CutTop(rowHeight, 0), widget.Stepper{ID: side.id, Label: side.label, Value: name, Swatch: side.ink}); by != 0 {
		count := len(spg.Predictors())
		side.predictor = (side.predictor + by + count) % count
		l.replay(againLeadIn)
	}
	f.Text(r.CutTop(30, 0), does, paint.Small, paint.Muted, paint.Centre)
}

func (l *lab) controls(win *shell.Window, r paint.Rect) {
	f := &win.Form
	if by := f.Step(r.CutTop(widget.Height, 0), widget.Stepper{ID: "outage", Label: "Outage", Value: l.outageWords()}); by != 0 {
		l.setOutage(l.outage + game.Tick(by)*outageStep)
	}
	buttons, track := r.CutBottom(widget.Height, page.Gap), r.CutBottom(widget.Height, 0)
	l.slide(win, r)
	if by := f.Step(track, widget.Stepper{ID: "track", Label: "Track", Value: l.tracks[l.track]}); by != 0 {
		l.changeTrack(win, by)
	}
	action := "Pause"
	if l.paused {
		action = "Play"
	}
	if f.Button("pause", buttons.CutLeft(88, 8), action) {
		l.paused = !l.paused
	}
	if f.Button("again", buttons.CutLeft(88, 8), "Again") {
		l.replay(outages.LeadIn)
	}
	if f.Button("next corner", buttons, "Next corner") {
		l.skipping = true
	}
}

// slide shows the outage's end while the knob is held, and plays it once the knob is let go.
func (l *lab) slide(win *shell.Window, r paint.Rect) {
	const span = float64(outages.MaxOutage - outageStep)
	share, held := win.Form.Slide(r, &l.slider, float64(l.outage-outageStep)/span)
	if held || l.dragging {
		l.setOutage(outageStep * game.Tick(1+math.Round(share*span/float64(outageStep))))
	}
	l.dragging = held
	if held {
		l.clock = float64(l.outage)
	}
}

// score puts this outage into words, above the mean of all so far.
func (l *lab) score(f *widget.Form, r paint.Rect) {
	page.Label(f, &r, "This corner")
	words, ink := "For "+l.outageWords()+", the server must guess what the driver does.", paint.Muted
	if l.over() {
		var names, errors [2]string
		for i := range l.sides {
			names[i], _ = predictorWords(l.sides[i].predictor)
			errors[i] = metres(l.shown.Guesses[l.sides[i].predictor].ErrorM[l.outage])
		}
		words = fmt.Sprintf("After %s, %s was %s from the driver, and %s %s.", l.outageWords(), names[0], errors[0], names[1], errors[1])
		ink = paint.Bright
	}
	f.Paragraph(r.CutTop(3*paint.Small.Leading()+1, 3), words, paint.Small, ink, paint.Left)

	heading := "Mean so far"
	if l.tally.Count > 0 {
		heading = "Mean of " + hud.Count(l.tally.Count, "corner") + " so far"
	}
	page.Label(f, &r, heading)
	meansM := [2]float64{l.tally.MeanM(l.sides[0].predictor, l.outage), l.tally.MeanM(l.sides[1].predictor, l.outage)}
	for i, meanM := range meansM {
		side := &l.sides[i]
		row := r.CutTop(22, 0)
		figure := hud.NoTime
		bar := r.CutTop(4, 2)
		f.Box(bar, 2, paint.Raised)
		if meanM > 0 {
			bar.W *= meanM / max(meansM[0], meansM[1])
			f.Box(bar, 2, side.ink)
			figure = metres(meanM)
		}
		name, _ := predictorWords(side.predictor)
		f.Text(row, name, paint.Small, paint.Bright, paint.Left)
		f.Text(row, figure, paint.Strong, side.ink, paint.Right)
	}
}

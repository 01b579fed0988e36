package ui

import (
	"fmt"
	"math"

	"ghostline/game"
	"ghostline/server/spg"
	"ghostline/ui/internal/ghostlab"
	"ghostline/ui/internal/hud"
	"ghostline/ui/internal/paint"
	"ghostline/ui/internal/widget"
)

const (
	labMargin, labDeskHeight        = 16, 192
	labControlsWidth, labScoreWidth = 330, 270
	labRowHeight                    = 40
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

func (l *ghostLab) outageWords() string { return fmt.Sprintf("%.1f s", l.outage.Seconds()) }

// layOut works all the controls before it draws what they change.
func (l *ghostLab) layOut(a *app) {
	f := &a.form
	area := f.Bounds.Inset(labMargin, 12)
	header, foot, desk := area.CutTop(labRowHeight, gap), area.CutBottom(22, gap), area.CutBottom(labDeskHeight, gap)
	halves := [2]paint.Rect{area.CutLeft((area.W-gap)/2, gap), area}

	f.Prefer("Outage")
	for i := range l.sides {
		l.chooser(f, &l.sides[i], &halves[i])
	}
	l.controls(a, desk.CutLeft(labControlsWidth, gap))
	if f.Button(header.CutRight(84, gap), "Back") || f.Take(widget.Back) {
		a.show(newMenu(a))
	}
	header.CutLeft(f.Text(header, "Ghost lab", paint.Title, paint.Bright, paint.Left), sectionGap)
	f.Text(header, "The connection drops in a corner. Which guess stays closest to the driver?", paint.Body, paint.Muted, paint.Left)

	a.stage = nil
	for i := range l.sides {
		l.view(a, &l.sides[i], halves[i])
	}
	if l.shown != nil {
		a.stage, a.beside = &l.sides[0].stage, &l.sides[1].stage
	}
	l.score(f, labCard(f, desk.CutRight(labScoreWidth, gap)))
	l.plot(f, labCard(f, desk))

	foot.CutRight(f.Text(foot, l.where(), paint.Small, paint.Muted, paint.Right), sectionGap)
	widget.Hints(f.Sheet, foot, paint.Left, widget.ForPad(f.OnPad(),
		widget.Hint{Key: "↑ ↓", Does: "Move"}, widget.Hint{Key: "← →", Does: "Change"},
		widget.Hint{Key: "Enter", Does: "Choose"}, widget.Hint{Key: "Esc", Does: "Back"})...)
}

func labCard(f *widget.Form, r paint.Rect) paint.Rect {
	f.Box(r, viewerRadius, paint.Panel)
	return r.Inset(14, 8)
}

func (l *ghostLab) where() string {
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
func (l *ghostLab) chooser(f *widget.Form, side *labSide, r *paint.Rect) {
	name, does := predictorWords(side.predictor)
	if by := f.Step(r.CutTop(labRowHeight, 0), widget.Stepper{Label: side.label, Value: name, Swatch: side.ink}); by != 0 {
		count := len(spg.Predictors())
		side.predictor = (side.predictor + by + count) % count
		l.replay(againLeadIn)
	}
	f.Text(r.CutTop(30, 0), does, paint.Small, paint.Muted, paint.Centre)
}

func (l *ghostLab) controls(a *app, r paint.Rect) {
	f := &a.form
	if by := f.Step(r.CutTop(widget.Height, 0), widget.Stepper{Label: "Outage", Value: l.outageWords()}); by != 0 {
		l.setOutage(l.outage + game.Tick(by)*outageStep)
	}
	buttons, track := r.CutBottom(widget.Height, gap), r.CutBottom(widget.Height, 0)
	l.slide(a, r)
	if by := f.Step(track, widget.Stepper{Label: "Track", Value: l.tracks[l.track]}); by != 0 {
		l.changeTrack(a, by)
	}
	action := "Pause"
	if l.paused {
		action = "Play"
	}
	if f.ButtonAs("pause", buttons.CutLeft(88, 8), action) {
		l.paused = !l.paused
	}
	if f.Button(buttons.CutLeft(88, 8), "Again") {
		l.replay(ghostlab.LeadIn)
	}
	if f.Button(buttons, "Next corner") {
		l.skipping = true
	}
}

// slide shows the outage's end while the knob is held, and plays it once the knob is let go.
func (l *ghostLab) slide(a *app, r paint.Rect) {
	const span = float64(ghostlab.MaxOutage - outageStep)
	share, held := a.form.Slide(r, &l.slider, float64(l.outage-outageStep)/span, a.buttonDown())
	if held || l.dragging {
		l.setOutage(outageStep * game.Tick(1+math.Round(share*span/float64(outageStep))))
	}
	if l.dragging = held; held {
		l.clock = float64(l.outage)
	}
}

// score puts this outage into words, above the mean of all so far.
func (l *ghostLab) score(f *widget.Form, r paint.Rect) {
	label(f, &r, "This corner")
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
	label(f, &r, heading)
	meansM := [2]float64{l.tally.MeanM(l.sides[0].predictor, l.outage), l.tally.MeanM(l.sides[1].predictor, l.outage)}
	for i, meanM := range meansM {
		side, row, figure := &l.sides[i], r.CutTop(22, 0), hud.NoTime
		bar := r.CutTop(4, 2)
		if f.Box(bar, 2, paint.Raised); meanM > 0 {
			bar.W *= meanM / max(meansM[0], meansM[1])
			f.Box(bar, 2, side.ink)
			figure = metres(meanM)
		}
		name, _ := predictorWords(side.predictor)
		f.Text(row, name, paint.Small, paint.Bright, paint.Left)
		f.Text(row, figure, paint.Strong, side.ink, paint.Right)
	}
}

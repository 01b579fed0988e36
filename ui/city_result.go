package ui

import (
	"fmt"
	"math"

	"ghostline/ui/internal/errand"
	"ghostline/ui/internal/hud"
	"ghostline/ui/internal/paint"
	"ghostline/ui/internal/trial"
	"ghostline/ui/internal/widget"
)

// result is the card at the end of a run.
func (d *cityDrive) result(a *app) {
	f, run := &a.form, d.run
	title, ink := "Over par", paint.Bright
	medal, won := run.Medal(run.Time())
	if won {
		title, ink = medal.String()+"!", medalColour(medal)
	}
	p := newPage(f, 640, 500, title, formHints(FreeDrive.label())...)
	f.Text(p.header, run.To.Name+", "+distance(run.LengthM), paint.Strong, paint.Muted, paint.Right)
	buttons := p.body.CutBottom(widget.Height, sectionGap)
	d.tally(f, p.body.CutBottom(widget.Height, gap))

	well := p.body.CutLeft(270, sectionGap)
	f.Box(well, widget.Radius, paint.Ink)
	well = well.Centred(well.W-2*gap, 130)
	f.Text(well.CutTop(70, 6), tenths(run.Time()), paint.Figure, ink, paint.Centre)
	next := trial.Bronze
	if won {
		next = min(medal+1, trial.Gold)
	}
	if missed := run.Time() - run.Target(next); missed > 0 {
		f.Text(well.CutTop(26, 0), fmt.Sprintf("%.1f s from %s", math.Ceil(missed.Seconds()*10)/10, next), paint.Strong, medalColour(next), paint.Centre)
	} else {
		f.Text(well.CutTop(26, 0), fmt.Sprintf("%.1f s to spare", -missed.Seconds()), paint.Strong, ink, paint.Centre)
	}
	if run.Before > 0 {
		words, ink := hud.Delta(hud.MS((run.Time() - run.Before).Seconds()), 1)
		f.Text(well, words+" s against your best", paint.Small, ink, paint.Centre)
	} else if len(run.Penalties) == 0 {
		f.Text(well, "A clean run", paint.Small, paint.Accent, paint.Centre)
	}
	d.account(f, p.body)

	onward, again, free := d.runItem(a, "Next run"), d.resuming(a, "Retry", d.retry), d.freeItem(a)
	if !won {
		f.Prefer(again.label)
	}
	leave, width := f.Take(widget.Back), (buttons.W-2*gap)/3
	if offerItems(f, []pauseItem{onward, again, free}, func() paint.Rect { return buttons.CutLeft(width, gap) }); leave {
		free.do()
	}
}

// account says where the time went.
func (d *cityDrive) account(f *widget.Form, r paint.Rect) {
	height := r.H / float64(errand.Offences+2)
	row := func(name, value string, ink paint.Colour) {
		line := r.CutTop(height, 0)
		f.Text(line, name, paint.Body, paint.Muted, paint.Left)
		f.Text(line, value, paint.Strong, ink, paint.Right)
	}
	row("Driving", tenths(d.run.Driven), paint.Bright)
	for offence := range errand.Offences {
		if n := d.run.Count(offence); n > 0 {
			row(fmt.Sprintf("%s × %d", offence, n), fmt.Sprintf("+%.0f s", float64(n)*offence.Cost().Seconds()), paint.Danger)
		} else {
			row(offence.String(), hud.NoTime, paint.Faint)
		}
	}
	f.Box(r.CutTop(1, 0), 0, paint.Hover)
	row("Par", wholeSeconds(d.run.Par), paint.Bright)
}

// tally shows the medals of this visit to the city.
func (d *cityDrive) tally(f *widget.Form, r paint.Rect) {
	score := d.tour.Score()
	f.Box(r, widget.Radius, paint.Ink)
	r = r.Inset(16, 0)
	for medal := trial.Gold; medal >= trial.Bronze; medal-- {
		f.Dot(r.CutLeft(14, 8).Middle(), 6, medalColour(medal))
		r.CutLeft(f.Text(r, fmt.Sprint(score.Medals[medal], " ", medal), paint.Body, medalColour(medal), paint.Left), sectionGap)
	}
	f.Text(r, fmt.Sprintf("%d in a row within par", score.Streak), paint.Body, paint.Bright, paint.Right)
}

package ui

import (
	"cmp"
	"fmt"
	"strings"
	"time"

	"ghostline/net/client"
	"ghostline/ui/internal/hud"
	"ghostline/ui/internal/paint"
	"ghostline/ui/internal/trial"
	"ghostline/ui/internal/widget"
)

const (
	// verdictFor is how long a finished lap stays on the screen.
	verdictFor = 4 * time.Second
	// deltaScaleMS is the difference that fills one side of the delta's bar.
	deltaScaleMS = 1000
)

// drawTiming adds the lap's figures to the race's display, where a race has its standings.
func (r *trialRace) drawTiming(a *app, frame *client.Frame) {
	f, lap := &a.form, r.judge(r.timer.Lap())
	card := paint.Rect{X: 18, Y: 110, W: 232, H: 262}
	f.Box(card, 10, paint.Glass)
	card = card.Inset(14, 8)

	label(f, &card, lap.Start.String())
	clock, ink := card.CutTop(38, 2), paint.Bright
	if lap.Fault != "" {
		ink = paint.Faint
	}
	lapMS := trial.RaceMS(frame.Tick) - float64(frame.Confirmed.Cars[r.view.followed].LapStartMS)
	f.Text(clock, hud.Clock(int(lapMS)), paint.Title, ink, paint.Left)
	r.drawDelta(f, card.CutTop(46, 4), &lap)

	splits := &lap
	if last := r.lastLap(); last != nil && a.now-last.at < verdictFor {
		r.drawVerdict(a, last)
		if lap.Splits[0] == 0 { // or its last sector would never be seen
			splits = last
		}
	}
	for i := range trial.Sectors {
		splits.drawSector(f, card.CutTop(boardRow, 0), i)
	}
	chased := card.CutTop(boardRow, 2)
	chased.CutRight(f.Text(chased, hud.LapTime(lap.rival.MS()), paint.Strong, paint.Bright, paint.Right), 6)
	f.Text(chased, strings.ToUpper(cmp.Or(lap.against, "record")), paint.Caption, paint.Muted, paint.Left)
	if f.OnPad() || a.settings.Keys.UsesBackspace() {
		widget.Hints(f.Sheet, card, paint.Left, widget.ForPad(f.OnPad(), widget.Hint{Key: "Esc", Does: "Pause, restart"})...)
	} else {
		widget.Hints(f.Sheet, card, paint.Left, widget.Hint{Key: "Backspace", Does: "Restart"})
	}
}

// lastLap returns the newest lap since the grid, or nil.
func (r *trialRace) lastLap() *verdict {
	if r.laps == r.earlierLaps {
		return nil
	}
	return &r.verdicts[len(r.verdicts)-1]
}

func (r *trialRace) drawDelta(f *widget.Form, area paint.Rect, lap *verdict) {
	if lap.Fault != "" {
		f.Text(area.CutTop(22, 0), "NOT COUNTED", paint.Strong, paint.Danger, paint.Left)
		f.Text(area, capitalised(string(lap.Fault)), paint.Small, paint.Danger, paint.Left)
		return
	}
	words, bar := area.CutTop(30, 2), area.CutTop(6, 0)
	f.Box(bar, 3, paint.Hover)
	f.Text(words, lagMark(&lap.Lap), paint.Caption, paint.Amber, paint.Right)
	if lap.rival == nil {
		return
	}
	if ms, ok := r.timer.Delta(lap.rival.Ghost); ok {
		text, ink := hud.Delta(ms, 2)
		f.Text(words, text, paint.Heading, ink, paint.Left)
		gain := bar.W / 2 * min(max(-float64(ms)/deltaScaleMS, -1), 1)
		f.Box(paint.Rect{X: bar.Middle().X + min(gain, 0) - 1, Y: bar.Y, W: max(gain, -gain) + 2, H: bar.H}, 1, ink)
	}
}

func (v *verdict) drawSector(f *widget.Form, row paint.Rect, i int) {
	f.Text(row.CutLeft(26, 0), fmt.Sprint("S", i+1), paint.Caption, paint.Muted, paint.Left)
	if v.Splits[i] > 0 && v.rival != nil {
		text, ink := hud.Delta(v.Splits[i]-v.rival.Splits[i], 3)
		row.CutRight(f.Text(row, text, paint.Strong, ink, paint.Right), 4)
	}
	text, ink := v.sector(i)
	f.Text(row, text, paint.Body, ink, paint.Left)
}

// sector writes a sector's time, and marks it if it is the best ever.
func (v *verdict) sector(i int) (string, paint.Colour) {
	switch text := sectorTime(v.Splits[i]); {
	case v.bestSector(i):
		return text + " " + bestMark, bestEver
	case v.Fault != "" || v.Splits[i] == 0:
		return text, paint.Faint
	default:
		return text, paint.Bright
	}
}

// drawVerdict announces a lap at the foot of the window, where it hides none of the road ahead.
func (r *trialRace) drawVerdict(a *app, v *verdict) {
	f, bounds := &a.form, a.form.Bounds
	card := bounds.CutBottom(136, 0).Centred(440, 100)
	title, ink, notes := hud.Clock(v.MS()), paint.Bright, []string{}
	switch {
	case v.Fault != "":
		ink, notes = paint.Faint, append(notes, "Not counted: "+string(v.Fault))
	case v.record:
		title, ink, notes = "NEW RECORD", paint.Amber, append(notes, title)
		f.Box(card.Inset(-3, -3), 13, paint.Amber)
		if !a.settings.ReducedMotion {
			cheer(f, card, (a.now - v.at).Seconds())
		}
	}
	if v.Fault == "" && v.rival != nil {
		delta, _ := hud.Delta(v.MS()-v.rival.MS(), 3)
		if v.against != "" { // or a first record would seem to be slower than the last
			delta += " to " + v.against
		}
		notes = append(notes, delta)
	}
	if medal, won := r.venue.targets.Load().Won(&v.Lap); won && v.Fault == "" {
		notes = append(notes, medal.String())
	}
	f.Box(card, 10, paint.Ink)
	card = card.Inset(14, 10)
	f.Text(card.CutTop(48, 0), title, paint.Title, ink, paint.Centre)
	f.Fit(card, strings.Join(notes, "   "), paint.Bright, paint.Centre, paint.Heading, paint.Strong)
}

// cheer draws the confetti that a card threw up so many seconds ago.
func cheer(f *widget.Form, from paint.Rect, seconds float64) {
	const pieces, gravity = 48, 420
	colours := [...]paint.Colour{paint.Amber, paint.Accent, bestEver, paint.Bright}
	for i := range pieces {
		across := (float64(i) + 0.5) / pieces
		x, y := from.X+from.W*across+(across-0.5)*160*seconds, from.Y-seconds*(170+float64(i*37%23)*9-gravity/2*seconds)
		if y < from.Y {
			f.Box(paint.Rect{X: x, Y: y, W: 7, H: 7}, 1, colours[i%len(colours)])
		}
	}
}

package hud

import (
	"fmt"
	"math"
	"strconv"
	"time"

	"ghostline/game"
	"ghostline/tracks/geom"
	"ghostline/ui/internal/paint"
	"ghostline/ui/internal/widget"
)

const (
	countFrom = 3
	// How long passing messages stay.
	goS, finalLapS, controlsS = 0.8, 2.5, 3
	// silentAfter is longer than any gap that the player would not notice anyway.
	silentAfter = 750 * time.Millisecond
)

// headline returns the one thing that matters most just now, if anything does.
func (h *HUD) headline(v *View) (string, paint.Colour) {
	car, now := v.confirmed(), v.raceS()
	switch {
	case now < -countFrom:
		return h.labels.GetReady, paint.Bright
	case now < 0:
		return strconv.Itoa(int(math.Ceil(-now))), paint.Amber
	case now < goS:
		return h.labels.Go, paint.Accent
	case car.Finished():
		return h.labels.Finished(h.place(v)), paint.Accent
	case v.wrongWay():
		return h.labels.WrongWay, paint.Danger
	}
	return "", 0
}

func (v *View) enteringFinalLap() bool {
	return v.Race.Laps > 1 && v.lap() == v.Race.Laps && v.raceS()-float64(v.confirmed().LapStartMS)/1000 < finalLapS
}

// wrongWay goes by the predicted car, so that the warning comes at once.
func (v *View) wrongWay() bool {
	return v.driving() && !v.confirmed().Finished() && v.Race.WrongWay(&v.Cars[v.Car])
}

func (h *HUD) banners(s *paint.Sheet, r paint.Rect, v *View) {
	status := r.CutTop(34, 24)
	deadline, won := v.Race.Deadline(&v.Confirmed)
	switch {
	case v.Silence >= silentAfter && !v.Paused && !v.Blind:
		h.notice(s, status, fmt.Sprintf("No word from the server for %.0f s", v.Silence.Seconds()), paint.Danger)
	case v.enteringFinalLap(): // at the very top, because the driver needs to see the road
		status.H = 50
		h.banner(s, status, h.labels.FinalLap, paint.Title, paint.Amber)
	case won:
		left := math.Ceil(max(float64(deadline)-v.Tick, 0) * game.TickSeconds)
		h.notice(s, status, h.labels.EndsIn(int(left)), paint.Amber)
	}

	if words, ink := h.headline(v); words != "" {
		h.banner(s, r.CutTop(92, gap), words, paint.Banner, ink)
	}
	if v.wrongWay() {
		h.hints(s, r.CutTop(38, 0), v, widget.Hint{Key: "R", Does: h.labels.BackOnRoad})
	}

	foot := r.CutBottom(38, gap)
	switch {
	case v.Blind && v.raceS() >= controlsS:
	case len(v.Mine) == 0 || v.Confirmed.Cars[v.Mine[0]].Finished():
		h.hints(s, foot, v, widget.Hint{Key: "← →", Does: "Switch car"}, widget.Hint{Key: "Esc", Does: "Menu"})
		if !v.driving() {
			h.notice(s, r.CutBottom(34, 0), "Watching "+v.Entrants[v.Car].Name, paint.Bright)
		}
	case v.raceS() < controlsS:
		h.hints(s, foot, v, widget.Hint{Key: h.labels.DriveKeys, PadKey: "LS, RT, LT", Does: h.labels.Drive}, widget.Hint{Key: "R", Does: h.labels.Rescue},
			widget.Hint{Key: "Esc", Does: h.labels.Pause})
	}
}

func (h *HUD) banner(s *paint.Sheet, r paint.Rect, words string, style paint.Style, ink paint.Colour) {
	r = r.Centred(geom.Clamp(s.Width(words, style)+56, 120, r.W), r.H)
	s.Fit(h.card(s, r), words, ink, paint.Centre, style, paint.Title, paint.Heading)
}

func (h *HUD) notice(s *paint.Sheet, r paint.Rect, words string, ink paint.Colour) {
	r = r.Centred(min(s.Width(words, paint.Strong)+36, r.W), r.H)
	s.Text(h.card(s, r), words, paint.Strong, ink, paint.Centre)
}

func (h *HUD) hints(s *paint.Sheet, r paint.Rect, v *View, hints ...widget.Hint) {
	hints = widget.ForPad(v.Pad, hints...)
	widget.Hints(s, h.card(s, r.Centred(min(widget.HintsWidth(s, hints...)+28, r.W), r.H)), paint.Centre, hints...)
}

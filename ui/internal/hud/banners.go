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
		return "GET READY", paint.Bright
	case now < 0:
		return strconv.Itoa(int(math.Ceil(-now))), paint.Amber
	case now < goS:
		return "GO!", paint.Accent
	case car.Finished() && h.place(v) == 1:
		return "WINNER!", paint.Accent
	case car.Finished():
		return Ordinal(h.place(v)) + " PLACE", paint.Accent
	case v.wrongWay():
		return "WRONG WAY", paint.Danger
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
	case v.Silence >= silentAfter && !v.Paused:
		h.notice(s, status, fmt.Sprintf("No word from the server for %.0f s", v.Silence.Seconds()), paint.Danger)
	case v.enteringFinalLap(): // at the very top, because the driver needs to see the road
		status.H = 50
		s.Text(h.card(s, status.Centred(230, status.H)), "FINAL LAP", paint.Title, paint.Amber, paint.Centre)
	case won:
		left := math.Ceil(max(float64(deadline)-v.Tick, 0) * game.TickSeconds)
		h.notice(s, status, fmt.Sprintf("The race ends in %.0f s", left), paint.Amber)
	}

	if words, ink := h.headline(v); words != "" {
		line := r.CutTop(92, gap)
		s.Text(h.card(s, line.Centred(geom.Clamp(s.Width(words, paint.Banner)+56, 120, line.W), line.H)), words, paint.Banner, ink, paint.Centre)
	}
	if v.wrongWay() {
		h.hints(s, r.CutTop(38, 0), widget.Hint{Key: "R", Does: "puts you back on the road"})
	}

	foot := r.CutBottom(38, gap)
	switch {
	case len(v.Mine) == 0 || v.Confirmed.Cars[v.Mine[0]].Finished():
		h.hints(s, foot, widget.Hint{Key: "← →", Does: "Switch car"}, widget.Hint{Key: "Esc", Does: "Menu"})
		if !v.driving() {
			h.notice(s, r.CutBottom(34, 0), "Watching "+v.Entrants[v.Car].Name, paint.Bright)
		}
	case v.raceS() < controlsS:
		h.hints(s, foot, widget.Hint{Key: "Arrows / WASD", Does: "Drive"}, widget.Hint{Key: "R", Does: "Rescue"},
			widget.Hint{Key: "Esc", Does: "Pause"})
	}
}

func (h *HUD) notice(s *paint.Sheet, r paint.Rect, words string, ink paint.Colour) {
	r = r.Centred(min(s.Width(words, paint.Strong)+36, r.W), r.H)
	s.Text(h.card(s, r), words, paint.Strong, ink, paint.Centre)
}

func (h *HUD) hints(s *paint.Sheet, r paint.Rect, hints ...widget.Hint) {
	widget.Hints(s, h.card(s, r.Centred(widget.HintsWidth(s, hints...)+28, r.H)), paint.Centre, hints...)
}

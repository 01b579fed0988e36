package hud

import (
	"cmp"
	"fmt"
	"math"
	"slices"
	"strconv"

	"ghostline/game"
	"ghostline/internal/geom"
	"ghostline/internal/timetext"
	"ghostline/ui/internal/paint"
	"ghostline/ui/internal/widget"
)

const (
	countFrom    = 3
	noticeHeight = 34
	// How long passing messages stay.
	goS, finalLapS, controlsS, lapTimeS = 0.8, 2.5, 3, 4
	// A field test's rivals often finish just ahead, so its participant hears of the race's end only when that is near.
	blindWarningS = 30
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
		return h.finishWords(v)
	case v.wrongWay():
		return h.labels.WrongWay, paint.Danger
	}
	return "", 0
}

// lapS returns the time since the followed car last crossed the line.
func (v *View) lapS() float64 { return v.raceS() - float64(v.confirmed().LapStartMS)/1000 }

func (v *View) enteringFinalLap() bool {
	return v.Race.Laps > 1 && !v.hotLap() && v.lap() == v.Race.Laps && v.lapS() < finalLapS && !v.confirmed().Finished()
}

// wrongWay goes by the predicted car, so that the warning comes at once.
func (v *View) wrongWay() bool {
	return v.driving() && !v.confirmed().Finished() && v.Race.WrongWay(&v.Cars[v.Car])
}

// banners writes passing messages down from the top of r, the headline in the given style, and hints along its foot.
func (h *HUD) banners(s *paint.Sheet, r paint.Rect, v *View, style paint.Style) {
	deadline, won := v.Race.Deadline(&v.Confirmed)
	sign, signInk := h.link.sign(v)
	ghost := h.link.alert(v)
	pit, pitInk := v.pitWords()
	if v.onStage() { // always in the same place, to be read at a glance
		h.note(s, r.CutTop(noteHeight, gap), v)
	}
	top := r.Y
	h.modeNews(s, &r, v)
	quiet := sign == "" && r.Y == top
	if sign != "" {
		h.linkSign(s, r.CutTop(signHeight, gap), sign, signInk)
	}
	switch {
	case ghost != "":
		h.alert(s, r.CutTop(44, gap), ghost)
	case pit != "":
		h.banner(s, r.CutTop(44, gap), pit, paint.Heading, pitInk)
	case v.enteringFinalLap(): // at the very top, because the driver needs to see the road
		h.banner(s, r.CutTop(50, gap), h.labels.FinalLap, paint.Title, paint.Amber)
	case won && !v.hotLap() && (!v.Blind || float64(deadline)-v.Tick < blindWarningS*game.TicksPerSecond):
		left := math.Ceil(max(float64(deadline)-v.Tick, 0) * game.TickSeconds)
		h.notice(s, r.CutTop(noticeHeight, gap), h.labels.EndsIn(int(left)), paint.Amber)
	case quiet && style == paint.Banner && !h.showsLapTime(v) && !v.onStage():
		r.CutTop(50, gap)
	}
	if h.showsLapTime(v) {
		h.lapTime(s, r.CutTop(noticeHeight, gap), v)
	}
	if words, ink := h.headline(v); words != "" {
		h.belowLights(&r, style.Size()+24)
		h.banner(s, r.CutTop(style.Size()+24, gap), words, style, ink)
	}
	if v.wrongWay() || h.stuck.stuck(v) {
		h.hints(s, r.CutTop(38, 0), v, h.rescueHint(v, h.labels.BackOnRoad))
	}
	h.foot(s, r, v)
}

func (h *HUD) foot(s *paint.Sheet, r paint.Rect, v *View) {
	foot := r.CutBottom(38, gap)
	switch own, ok := v.own(); {
	case v.Blind && v.raceS() >= controlsS:
	case !ok || v.Confirmed.Cars[own].Finished():
		hints := []widget.Hint{{Key: cmp.Or(v.Keys.Switch, "← →"), Does: "Switch car"}, {Key: "Esc", Does: "Menu"}}
		if v.MayJoin {
			hints = slices.Insert(hints, 0, widget.Hint{Key: "Enter", Does: "Join in"})
		}
		h.hints(s, foot, v, hints...)
		if !v.driving() {
			h.notice(s, r.CutBottom(noticeHeight, 0), "Watching "+v.Entrants[v.Car].Name, paint.Bright)
		}
	case v.raceS() < controlsS:
		h.hints(s, foot, v, h.firstHints(v)...)
	}
}

// firstHints name the controls, at the start of a race.
func (h *HUD) firstHints(v *View) []widget.Hint {
	hints := []widget.Hint{{Key: cmp.Or(v.Keys.Drive, h.labels.DriveKeys), PadKey: "LS, RT, LT", Does: h.labels.Drive}}
	if key := v.Keys.Handbrake; key != "" && v.Race.Class.Slides() && !v.Blind {
		hints = append(hints, widget.Hint{Key: key, PadKey: key, Does: "Handbrake"})
	}
	escape := widget.Hint{Key: "Esc", Does: h.labels.Pause}
	if !v.Solo && !v.Blind { // a race with others cannot wait
		escape.Does = "Menu"
	}
	return append(hints, h.rescueHint(v, h.labels.Rescue), escape)
}

func (h *HUD) rescueHint(v *View, does string) widget.Hint {
	return widget.Hint{Key: cmp.Or(v.Keys.Rescue, "R"), PadKey: cmp.Or(v.Keys.Rescue, "Y"), Does: does}
}

func (h *HUD) showsLapTime(v *View) bool {
	if v.hotLap() { // a lap also begins without one ending
		return v.confirmed().LastLapMS > 0 && v.raceS()-h.laps.cars[v.Car].endedS < lapTimeS
	}
	if v.onStage() {
		_, ended := v.justEnded()
		return ended && !v.TimeTrial
	}
	return v.comparesLaps() && v.confirmed().LastLapMS > 0 && v.lapS() < lapTimeS
}

// lapTime gives the lap just done, and how it compares with the best one before it.
func (h *HUD) lapTime(s *paint.Sheet, r paint.Rect, v *View) {
	if v.hasSplits() {
		h.stageTime(s, r, v)
		return
	}
	car, gap, ink := v.confirmed(), "", paint.Bright
	if deltaMS, compared := h.laps.lastMS(v.Car); compared {
		gap, ink = Delta(deltaMS, 3)
	}
	name := fmt.Sprint("Lap ", v.Race.LapsDone(car))
	if v.hotLap() {
		name = "Lap"
	}
	h.compared(s, r, name+"   "+timetext.Millis(int(car.LastLapMS)), gap, ink)
}

// compared is a notice of a time, with its gap to another if there is one.
func (h *HUD) compared(s *paint.Sheet, r paint.Rect, time, gap string, ink paint.Colour) {
	const between = 14
	if gap == "" {
		h.notice(s, r, time, paint.Bright)
		return
	}
	r = h.card(s, r.Centred(s.Width(time, paint.Strong)+between+s.Width(gap, paint.Strong)+28, r.H))
	s.Text(r, time, paint.Strong, paint.Bright, paint.Left)
	s.Text(r, gap, paint.Strong, ink, paint.Right)
}

// alert is a notice that cannot be missed.
func (h *HUD) alert(s *paint.Sheet, r paint.Rect, words string) {
	r = r.Centred(min(s.Width(words, paint.Heading)+36, r.W), r.H)
	s.Box(r, cardRadius, paint.Amber)
	h.covered = append(h.covered, r)
	s.Text(r, words, paint.Heading, paint.Ink, paint.Centre)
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

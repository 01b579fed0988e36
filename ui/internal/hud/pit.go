package hud

import (
	"fmt"
	"math"

	"ghostline/game"
	"ghostline/ui/internal/paint"
)

const (
	damageHeight = 46
	// A driver is pointed to the pit lane from this much damage, and reminded from this far before it.
	noticeableDamage, heavyDamage, pitNoticeM = 0.25, 0.6, 250
)

func damageInk(damage float64) paint.Colour {
	switch {
	case damage >= heavyDamage:
		return paint.Danger
	case damage >= noticeableDamage:
		return paint.Amber
	}
	return paint.Bright
}

// damage cuts its card from the foot of a column, in a race with damage.
func (h *HUD) damage(s *paint.Sheet, column *paint.Rect, v *View) {
	if !v.Race.Damage {
		return
	}
	r, damage := h.card(s, column.CutBottom(damageHeight, gap)), v.Cars[v.Car].Damage
	bar, words := r.CutBottom(6, 3), fmt.Sprintf("%.0f%%", math.Ceil(100*damage))
	if toM, ahead := v.toPitM(); ahead && toM > 0 && damage >= noticeableDamage {
		words = fmt.Sprintf("%s · pit %.0f m", words, 10*math.Ceil(toM/10))
	}
	r.CutRight(s.Text(r, words, paint.Caption, damageInk(damage), paint.Right), 4)
	s.Text(r, "DAMAGE", paint.Caption, paint.Muted, paint.Left)
	s.Box(bar, 3, paint.Hover)
	if damage > 0 {
		bar.W = max(bar.W*damage, bar.H)
		s.Box(bar, 3, damageInk(damage))
	}
}

// toPitM returns the distance to the pit entry, which is 0 beside the way in, and whether the followed car will have
// any of its race left after a stop there.
func (v *View) toPitM() (toM float64, ahead bool) {
	course, car := v.Race.Course, &v.Cars[v.Car]
	if course.Lane == nil || car.Finished() || v.Race.PitPhase(car) != game.OnRoad {
		return 0, false
	}
	if toM = -course.IntoLane(car.Along); -toM > course.Lane.LimitFromM {
		toM += course.LengthM
	}
	leftM := float64(v.Race.Laps)*(course.FinishM-course.StartM) - v.Race.ProgressM(car)
	return max(toM, 0), toM+course.Lane.LengthM < leftM
}

// pitWords says what the pit lane is doing to the followed car, or where a damaged driver finds it.
func (v *View) pitWords() (string, paint.Colour) {
	car, lane := &v.Cars[v.Car], v.Race.Course.Lane
	if lane == nil || car.Finished() || !v.driving() {
		return "", 0
	}
	switch phase := v.Race.PitPhase(car); {
	case phase == game.PitRepair:
		return fmt.Sprintf("Repairing: %.1f s", game.RepairSeconds(car.Damage)), paint.Amber
	case phase == game.PitLimited && car.Damage > 0:
		return "Brake to a stop for repairs", paint.Amber
	case phase == game.PitLimited && v.Race.Damage && car.Vel.Len() < 5:
		return "Repaired. Go!", paint.Accent
	case phase == game.PitEntry || phase == game.PitLimited:
		return fmt.Sprintf("Pit limiter: %.0f km/h", lane.LimitKPH), paint.Bright
	case phase == game.PitExit:
		return "Pit exit: mind the traffic", paint.Bright
	}
	switch toM, ahead := v.toPitM(); {
	case !ahead || toM > pitNoticeM || car.Damage < noticeableDamage:
		return "", 0
	case lane.Side < 0:
		return "← Pit lane: keep left", paint.Amber
	}
	return "Pit lane: keep right →", paint.Amber
}

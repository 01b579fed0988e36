package hud

import (
	"fmt"
	"math"

	"ghostline/game"
	"ghostline/internal/geom"
	"ghostline/internal/timetext"
	"ghostline/ui/internal/paint"
)

// onStage reports whether the road is open, and so has splits and a distance in place of laps. A field test's
// participant keeps the labels that were translated for them.
func (v *View) onStage() bool { return !v.Race.Course.Track.Closed && !v.Blind }

// hasSplits reports whether the followed car is on a stage's one run. A hot-lap round has laps, even there.
func (v *View) hasSplits() bool { return v.onStage() && !v.hotLap() }

// ToGo returns how far a car on an open road is from the finish, in words and as the share that is behind it.
func ToGo(race *game.Race, car *game.Car) (words string, share float64) {
	course := race.Course
	share = geom.Clamp((car.Along-course.StartM)/(course.FinishM-course.StartM), 0, 1)
	if car.Finished() {
		share = 1
	}
	return fmt.Sprintf("%.1f km", math.Ceil((1-share)*(course.FinishM-course.StartM)/100)/10), share
}

// progress is the lap counter of an open road: a bar with a piece for each sector.
func progress(s *paint.Sheet, r paint.Rect, v *View) {
	const between, height = 3, 6
	words, share := ToGo(v.Race, v.confirmed())
	s.Text(r.CutTop(20, 0), "TO GO", paint.Caption, paint.Muted, paint.Left)
	bar := r.CutBottom(height+4, 0)
	s.Fit(r, words, paint.Bright, paint.Left, paint.Heading, paint.Strong, paint.Small)
	width := (bar.W+between)/game.Sectors - between
	for sector := range game.Sectors {
		piece := paint.Rect{X: bar.CutLeft(width, between).X, Y: bar.Y, W: width, H: height}
		s.Box(piece, 1, paint.Hover)
		if piece.W *= min(share*game.Sectors-float64(sector), 1); piece.W >= 2 {
			s.Box(piece, 1, paint.Accent)
		}
	}
}

// stageMS returns a car's time at the end of a sector, or 0 until the server has given it.
func (v *View) stageMS(car, sector int) int {
	switch {
	case sector == game.Sectors-1:
		return int(v.Confirmed.Cars[car].FinishMS)
	case car < len(v.Splits):
		return int(v.Splits[car][sector])
	}
	return 0
}

// stageGap compares the followed car's time at the end of a sector with the best of the others. While it is the
// only one there, it leads by a gap that nobody knows.
func (v *View) stageGap(sector, decimals int) (string, paint.Colour) {
	own, best := v.stageMS(v.Car, sector), 0
	for car := range v.Confirmed.Cars {
		if ms := v.stageMS(car, sector); car != v.Car && ms > 0 && (best == 0 || ms < best) {
			best = ms
		}
	}
	switch {
	case own == 0 || len(v.Confirmed.Cars) == 1:
		return "", 0
	case best == 0:
		return "Best", paint.Accent
	}
	return Delta(own-best, decimals)
}

// justEnded returns the sector that the followed car has ended in the last moments, if any.
func (v *View) justEnded() (sector int, ok bool) {
	for sector := game.Sectors - 1; sector >= 0; sector-- {
		if ms := v.stageMS(v.Car, sector); ms > 0 {
			return sector, v.raceS()-float64(ms)/1000 < lapTimeS
		}
	}
	return 0, false
}

// stageTime announces the sector that has just ended.
func (h *HUD) stageTime(s *paint.Sheet, r paint.Rect, v *View) {
	sector, _ := v.justEnded()
	name := fmt.Sprint("Split ", sector+1)
	if sector == game.Sectors-1 {
		name = "Finish"
	}
	gap, ink := v.stageGap(sector, 3)
	h.compared(s, r, name+"   "+timetext.Millis(v.stageMS(v.Car, sector)), gap, ink)
}

// splitRow is one split of the followed car, in the card of times.
func splitRow(s *paint.Sheet, r paint.Rect, v *View, split int) {
	r.CutRight(s.Text(r, LapTime(v.stageMS(v.Car, split)), paint.Strong, paint.Bright, paint.Right), 8)
	r.CutLeft(s.Text(r, fmt.Sprint("SPLIT ", split+1), paint.Caption, paint.Muted, paint.Left), 4)
	if gap, ink := v.stageGap(split, 1); s.Width(gap, paint.Small) <= r.W {
		s.Text(r, gap, paint.Small, ink, paint.Right)
	}
}

// lastSplit returns the newest of the followed car's splits, or the first if it has none.
func (v *View) lastSplit() (split int) {
	for split < game.Sectors-2 && v.stageMS(v.Car, split+1) > 0 {
		split++
	}
	return split
}

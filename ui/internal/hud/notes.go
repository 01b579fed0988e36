package hud

import (
	"fmt"
	"math"
	"sort"
	"strings"

	"ghostline/internal/geom"
	"ghostline/tracks"
	"ghostline/ui/internal/paint"
)

const (
	// A road straighter than this radius has no bend, and a bend that turns less than this is not called.
	straightRadiusM, leastTurnDeg = 250, 15
	// A radius that differs by less is the same, but for rounding.
	sameRadiusM = 0.01
	// The tightest radius of each grade of bend, and how far a hairpin turns.
	sharpRadiusM, mediumRadiusM, hairpinDeg = 28, 55, 135
	// A bend is called so many seconds ahead, and at least so many metres. One that follows within linkedM is called with it.
	callS, leastCallM, linkedM = 4.5, 70, 30

	noteHeight = 52
)

// bend is a stretch of road that turns one way.
type bend struct {
	fromM, apexM, toM float64
	turn, radiusM     float64 // radians to the right; the least radius
}

// bendsOf returns the bends that a co-driver would call, in order.
func bendsOf(course *tracks.Course) (bends []bend) {
	var b bend
	for i := range course.Points {
		along, curvature := float64(i)*course.SpacingM, course.Points[i].Curvature
		bending := math.Abs(curvature)*straightRadiusM > 1 && along < course.FinishM
		if !bending || curvature*b.turn < 0 {
			if geom.Degrees(math.Abs(b.turn)) >= leastTurnDeg {
				bends = append(bends, b)
			}
			b = bend{}
		}
		if !bending {
			continue
		}
		if b.turn == 0 {
			b.fromM, b.radiusM = along, straightRadiusM
		}
		if radiusM := 1 / math.Abs(curvature); radiusM < b.radiusM-sameRadiusM {
			b.apexM, b.radiusM = along, radiusM
		}
		b.toM, b.turn = along, b.turn+curvature*course.SpacingM
	}
	return bends
}

// grade returns how tight a bend is, as a word and a colour.
func (b *bend) grade() (string, paint.Colour) {
	switch {
	case b.radiusM >= mediumRadiusM:
		return "Easy", paint.Accent
	case b.radiusM >= sharpRadiusM:
		return "Medium", paint.Amber
	case geom.Degrees(math.Abs(b.turn)) < hairpinDeg:
		return "Sharp", paint.Danger
	}
	return "Hairpin", paint.Danger
}

func (b *bend) call() string {
	words, _ := b.grade()
	if b.turn < 0 {
		return words + " left"
	}
	return words + " right"
}

// nextBend returns the bend that a car is in or is coming to, or nil, and a few words on what else to expect.
func nextBend(bends []bend, along, speedMPS float64) (*bend, string) {
	i := sort.Search(len(bends), func(i int) bool { return bends[i].toM > along })
	due := func(i int) bool { return i < len(bends) && bends[i].fromM-along <= max(speedMPS*callS, leastCallM) }
	if !due(i) {
		return nil, ""
	}
	b := &bends[i]
	switch {
	case b.fromM-along > linkedM:
		return b, fmt.Sprintf("in %.0f m", 10*math.Round((b.fromM-along)/10))
	case along < b.apexM && b.apexM > geom.Lerp(b.fromM, b.toM, 0.8):
		return b, "tightens"
	case i+1 < len(bends) && bends[i+1].fromM-b.toM < linkedM:
		return b, "into " + strings.ToLower(bends[i+1].call())
	case along > b.fromM && due(i+1):
		return b, "then " + strings.ToLower(bends[i+1].call())
	}
	return b, ""
}

// note warns of the next bend. It goes by the predicted car, which is the one that the driver sees.
func (h *HUD) note(s *paint.Sheet, r paint.Rect, v *View) {
	const width = 236
	car := &v.Cars[v.Car]
	b, more := nextBend(h.bends, car.Along, car.Speed())
	if b == nil || v.raceS() < 0 || v.confirmed().Finished() || v.wrongWay() {
		return
	}
	r = h.card(s, r.Centred(min(width, r.W), r.H)).Inset(0, -4)
	_, ink := b.grade()
	b.draw(s, r.CutLeft(r.H, 10), ink)
	if more != "" {
		s.Text(r.CutBottom(18, 0), more, paint.Small, paint.Bright, paint.Left)
	}
	s.Text(r, b.call(), paint.Heading, ink, paint.Left)
}

// draw fills a square with an arrow that comes from below, and turns as far as the bend does.
func (b *bend) draw(s *paint.Sheet, r paint.Rect, ink paint.Colour) {
	const steps, leadSteps, width, head = 16, 4, 5, 13
	var points [steps + 1]geom.Vec
	var dirs [steps + 1]geom.Vec
	var lo, hi geom.Vec
	turn := geom.Clamp(b.turn, -math.Pi, math.Pi)
	for i := range points {
		dirs[i] = geom.Dir(-math.Pi/2 + turn*geom.Clamp(float64(i-leadSteps)/(steps-leadSteps-2), 0, 1))
		if i > 0 {
			points[i] = points[i-1].Add(dirs[i].Lerp(dirs[i-1], 0.5))
		}
		p := points[i]
		lo, hi = geom.Vec{X: min(lo.X, p.X), Y: min(lo.Y, p.Y)}, geom.Vec{X: max(hi.X, p.X), Y: max(hi.Y, p.Y)}
	}
	pen, scale := s.Pen(r), (r.H-head-4)/max(hi.X-lo.X, hi.Y-lo.Y)
	place := func(i int) geom.Vec { return r.Middle().Along(points[i].Sub(lo.Lerp(hi, 0.5)), scale) }
	cut := func(i int) paint.Edge {
		return paint.Edge{place(i).Along(dirs[i].Right(), -width/2.0), place(i).Along(dirs[i].Right(), width/2.0)}
	}
	for i := range steps {
		pen.Band(cut(i), cut(i+1), ink)
	}
	pen.Arrow(place(steps).Along(dirs[steps], 2), dirs[steps], head, ink)
}

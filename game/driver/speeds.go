package driver

import (
	"math"

	"ghostline/game"
	"ghostline/internal/geom"
)

const (
	gravityMPS2 = 9.81

	// What the profile asks of the tyres. The rest is kept for corrections.
	corneringShare, brakingShare = 0.97, 0.95
	brakingLostInBend            = 0.55 // the share of it given up at the cornering limit

	wetGrip     = 0.5
	slowestMPS  = 4.0
	laneInSideM = 2.5 // a lane's speed is that of a car this far inside the centre line
)

// limit is the square of a speed limit, at two grips. It is close to linear in the grip.
type limit struct{ wet, dry float64 }

func (l limit) squared(grip float64) float64 {
	return max(geom.Lerp(l.wet, l.dry, (grip-wetGrip)/(1-wetGrip)), slowestMPS*slowestMPS)
}

// fastestMPS stands for no limit. It is far enough above the top speed that a share of it is still flat out.
func (l *Line) fastestMPS() float64 { return 2 * l.class.TopSpeedMPS }

// stretch is what sets the speed from one node to the next.
type stretch struct{ lengthM, curvature, grip, slope, bank, slideGain float64 }

func (l *Line) limitSpeeds(p *path) {
	racing, lane := make([]stretch, len(l.nodes)), make([]stretch, len(l.nodes))
	for i := range l.nodes {
		s := p.at(i)
		grip := game.SurfaceGrip(p.course.SurfaceAt(&s.road, 0))
		racing[i] = stretch{s.pos.Dist(p.at(i + 1).pos), l.nodes[i].curvature, grip, s.road.Slope, s.road.Bank, 0}
		// A car rounds off a kink that is shorter than a few nodes.
		k := (p.at(i-1).road.Curvature + s.road.Curvature + p.at(i+1).road.Curvature) / 3
		k /= 1 - min(mul(math.Abs(k), laneInSideM), deepestCut)
		lane[i] = stretch{p.spacingM, k, grip, s.road.Slope, s.road.Bank, 0}
	}
	racingWet, racingDry := l.profile(racing, wetGrip), l.profile(racing, 1)
	laneWet, laneDry := l.profile(lane, wetGrip), l.profile(lane, 1)
	for i := range l.nodes {
		l.nodes[i].racing, l.nodes[i].lane = limit{racingWet[i], racingDry[i]}, limit{laneWet[i], laneDry[i]}
	}
	if !l.class.SlidesPay() {
		return
	}
	for i := range racing {
		racing[i].slideGain = mul(slideCornering, math.Floor(game.Looseness(p.course.SurfaceAt(&p.at(i).road, 0))))
	}
	slidingWet, slidingDry := l.profile(racing, wetGrip), l.profile(racing, 1)
	for i := range l.nodes {
		l.nodes[i].sliding = limit{slidingWet[i], slidingDry[i]}
	}
}

// profile returns the squared speed limit at each node, working back from each bend to where braking must begin.
func (l *Line) profile(road []stretch, weather float64) []float64 {
	squared := make([]float64, len(road))
	last := len(road) - 1
	squared[last] = l.fastestMPS() * l.fastestMPS()
	passes := 1
	if l.closed {
		passes = 2 // braking for the first bend may begin before the lap ends
	}
	for range passes {
		for i := last - 1; i >= 0; i-- {
			s, next := &road[i], squared[i+1]
			most := min(s.cornering(l.class, weather), l.fastestMPS()*l.fastestMPS())
			braking := l.class.BrakingMPS2 * brakingShare * s.grip * weather * (1 + mul(l.class.Downforce(), min(next, l.class.TopSpeedMPS*l.class.TopSpeedMPS)))
			used := min(next/most, 1)
			braking = mul(braking, 1-mul(brakingLostInBend, used*used)) + mul(gravityMPS2, s.slope)
			squared[i] = max(min(most, next+mul(2*braking, s.lengthM)), slowestMPS*slowestMPS)
		}
		if l.closed {
			squared[last] = squared[0]
		}
	}
	return squared
}

// cornering returns the square of the fastest speed at which the stretch's bend can be held.
func (s *stretch) cornering(class *game.Class, weather float64) float64 {
	tyres := class.CorneringMPS2 * corneringShare * s.grip * weather * (1 + s.slideGain)
	lean := s.bank * math.Copysign(1, s.curvature)
	// Banking pulls the car round, and presses it into the road as well.
	load := geom.Clamp(1+lean*tyres/(2*gravityMPS2), 0.7, 1.4)
	sideways := max(mul(tyres, load)+mul(gravityMPS2, lean), 0.5)
	// Downforce makes a bend as good as gentler, and one that is gentle enough is no limit at all.
	return sideways / max(math.Abs(s.curvature)-mul(tyres*load, class.Downforce()), 0)
}

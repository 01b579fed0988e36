package human

import (
	"math"

	"ghostline/game/driver/internal/random"
	"ghostline/internal/geom"
)

// The laws in this file steer for the bend that they see, and correct their errors all the time.

// compensatory adds a correction of offset and direction to the steering that the bend calls for. It follows Donges.
func compensatory(d random.Source, p *person) law {
	stiff, damping := stiffness(d, p.lagS), d.Between(0.5, 1.1)
	if d.Chance(0.5) {
		return fixedGains(d, stiff, damping)
	}
	spanS := d.Skewed(0, 0.6)
	p.scene.leadS -= mul(spanS, 0.4)
	share := 1 - mul(d.Skewed(0, 0.1), mul(stiff, stiff)) // quick people leave some of the bend to their corrections
	return func(sc *scene) float64 {
		return sc.steerFor(mul(share, sc.bend(spanS)) + sc.correction(stiff, damping))
	}
}

// fixedGains is compensatory steering by one who moves the wheel alike at every speed, and so weaves more when fast.
func fixedGains(d random.Source, stiff, damping float64) law {
	const lockMPS2 = 23 // the sideways acceleration that steering gives, in proportion, at usual speeds
	perMetre, perRadian := stiff*stiff/lockMPS2, 2*damping*stiff*d.Between(18, 28)/lockMPS2
	perCurvature, fixed := d.Between(11, 19), min(mul(d.Between(2, 8), perMetre), 1)
	spanS := d.Skewed(0, 0.4)
	return func(sc *scene) float64 {
		k := sc.bend(spanS)
		skew := geom.Lerp(sc.skew(), sc.skew()-sc.Slant+sc.Nose.Y, fixed)
		return geom.Lerp(sc.steerFor(k), mul(perCurvature, k), fixed) - mul(perRadian, skew) - mul(perMetre, geom.Clamp(sc.miss(), -6, 6))
	}
}

// expert nests three loops: the offset sets a direction, the direction sets a rate of turn, and the wheel is moved
// until the car turns at that rate, which also catches slides.
func expert(d random.Source, p *person) law {
	stiff, catch := mul(stiffness(d, p.lagS), 1.1), d.Between(0.15, 0.5)
	trim := 0.0
	return func(sc *scene) float64 {
		k := sc.bend(0) + sc.correction(stiff, 0.9)
		short := k - sc.Spin/sc.pace
		trim = ease(trim, mul(0.3, short), 0.8)
		return sc.steerFor(k + mul(catch, short) + trim)
	}
}

// novice sees too little of the bend, ignores a small error, and answers a large one too hard, with little regard
// for where the car is already going. So the car weaves, until a fence calms them for a while.
func novice(d random.Source, p *person) law {
	const softens = 0.45
	stiff, damping := mul(stiffness(d, p.lagS), d.Between(1.1, 1.5)), d.Between(0.3, 0.55)
	share, lateS := d.Between(0.6, 1), d.Between(0, 0.15)
	ignoredM, fright := d.Between(0.2, 1), d.Between(1.1, 1.6)
	p.scene.leadS -= lateS
	return func(sc *scene) float64 {
		sobered := p.speed.sobered
		k := sc.correction(mul(stiff, 1-mul(softens, sobered)), geom.Lerp(damping, 1, sobered))
		switch miss := sc.miss(); {
		case math.Abs(miss) < ignoredM:
			k = mul(k, 0.4)
		case math.Abs(sc.Offset) > sc.route.at(sc.Along).roomM+1 && miss*sc.Slant > 0:
			k = mul(k, fright)
		}
		return sc.steerFor(mul(geom.Lerp(share, 1, sobered), sc.bend(0)) + k)
	}
}

// mark is a stretch over which a memoriser holds one steering.
type mark struct {
	curvature float64
	visits    float64 // the ticks spent on it in this lap
	owed      float64 // the sum of the corrections that they needed
	worstM    float64 // how far the car ran wide
	from, to  int
}

// memoriser steers from memory, in steps that begin at marks, and corrects only lightly. On leaving a mark it moves
// that steering towards what was needed, and takes the bend faster or slower the next time.
func memoriser(d random.Source, p *person) law {
	stiff, tolerance := mul(stiffness(d, p.lagS), 0.9), d.Between(0.004, 0.012)
	learns, turnS := d.Between(0.3, 0.8), d.Between(0.03, 0.12)
	var marks []*mark // by node
	var current *mark
	held := 0.0
	return func(sc *scene) float64 {
		if marks == nil {
			marks = sc.route.marks(tolerance)
		}
		m := marks[sc.route.wrap(sc.route.nearest(sc.in(sc.leadS+turnS)))]
		if m != current && current != nil {
			current.learn(sc.route, learns)
		}
		current = m
		k := sc.correction(stiff, 0.85)
		m.visits++
		m.owed += geom.Clamp(k, -0.004, 0.004)
		m.worstM = max(m.worstM, mul(-side(m.curvature), sc.miss()))
		held = ease(held, m.curvature, turnS)
		return sc.steerFor(held + k)
	}
}

// marks divides the line into stretches of about one curvature, and returns each node's.
func (r *route) marks(tolerance float64) []*mark {
	marks := make([]*mark, len(r.nodes))
	for from := 0; from < len(marks); {
		m := &mark{from: from, to: from}
		for m.to < len(marks) && math.Abs(r.nodes[m.to].curvature-r.nodes[from].curvature) < tolerance {
			m.curvature += r.nodes[m.to].curvature
			marks[m.to] = m
			m.to++
		}
		m.curvature /= float64(m.to - from)
		from = m.to
	}
	return marks
}

func (m *mark) learn(r *route, rate float64) {
	const wideM = 1.2
	m.curvature += mul(rate, 0.5) * m.owed / m.visits
	fear := 1 + mul(rate, geom.Clamp(mul(0.15, m.worstM-wideM), -0.12, 0.25))
	for i := m.from; i < m.to; i++ {
		r.nodes[i].seems = geom.Clamp(mul(r.nodes[i].seems, fear), straightest, 0.3)
	}
	m.visits, m.owed, m.worstM = 0, 0, 0
}

// fullLock knows only full lock and none. It holds a key until the car is heading well past its line, which in a
// bend that is taken near the limit may be the whole bend.
func fullLock(d random.Source, p *person) law {
	stiff := mul(stiffness(d, p.lagS), d.Between(0.7, 1))
	pressMPS2, releaseMPS2 := d.Between(1.5, 6), d.Between(-1.5, 3)
	commits := d.Between(0.2, 0.85) // how much a bend adds to their patience
	key := 0.0
	return func(sc *scene) float64 {
		squared := mul(sc.pace, sc.pace) / mul(sc.Grip, sc.Surface)
		bend, correction := mul(sc.bend(0.15), squared), mul(sc.correction(stiff, 0.8), squared)
		want := correction + mul(commits, bend)
		if key == 0 && math.Abs(want) > pressMPS2 && mul(side(want), bend+correction) > pressMPS2 {
			key = side(want)
		} else if min(mul(key, want), mul(key, bend+correction)) < -releaseMPS2 {
			key = 0
		}
		return key
	}
}

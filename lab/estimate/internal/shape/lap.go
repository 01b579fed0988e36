package shape

import (
	"math"

	"ghostline/game"
)

const (
	gravityMPS2 = 9.81
	engineMPS2  = 6.4 // from low speed, less rolling; it fades to nothing at top speed
	slowestMPS  = 4.0
	// A loose surface drags by about this much per m/s, for each share of grip that it lacks.
	looseDrag = 0.1

	// A loss of this much speed at one go is a braking zone.
	brakingZoneMPS = 5.0
)

// pace is how hard a point mass is driven.
type pace struct {
	share  float64 // of the speed that a bend allows
	topMPS float64
}

// lap is the speed of a point mass at each sample of a road.
type lap struct {
	speeds []float64
	stepM  float64
}

// drive takes the bends at their limit, brakes for each in time, and gathers speed as the engine allows.
func (r *road) drive(bends []float64, p pace) lap {
	count := len(bends)
	squared := make([]float64, count)
	slowest := 0
	for i, k := range bends {
		s := &r.samples[i]
		tyres, lean := game.Classic.CorneringMPS2*s.grip, s.bank*math.Copysign(1, k)
		sideways := max(tyres*min(1+lean*tyres/(2*gravityMPS2), 1.4)+gravityMPS2*lean, 0.5)
		squared[i] = max(min(p.share*p.share*sideways/math.Abs(k), p.topMPS*p.topMPS), slowestMPS*slowestMPS)
		if squared[i] < squared[slowest] {
			slowest = i
		}
	}
	if !r.closed {
		slowest, squared[0] = 0, slowestMPS*slowestMPS
	}
	// Starting from the slowest place, one pass each way settles a loop.
	for n := count - 1; n > 0; n-- {
		if i := r.wrap(slowest + n); r.closed || i < count-1 {
			braking := p.share*p.share*game.Classic.BrakingMPS2*r.samples[i].grip + gravityMPS2*r.samples[i].slope
			squared[i] = min(squared[i], squared[r.wrap(i+1)]+2*max(braking, 0)*r.stepM)
		}
	}
	speeds := make([]float64, count)
	speed := math.Sqrt(squared[slowest])
	for n := range count {
		i := r.wrap(slowest + n)
		s, share := &r.samples[i], speed/game.Classic.TopSpeedMPS
		push := engineMPS2*(1-share*share*share) - gravityMPS2*s.slope - looseDrag*(1-s.grip)*speed
		speed = math.Sqrt(max(min(squared[i], speed*speed+2*push*r.stepM), slowestMPS*slowestMPS))
		speeds[i] = speed
	}
	return lap{speeds, r.stepM}
}

func (l lap) seconds() float64 {
	total := 0.0
	for _, speed := range l.speeds {
		total += l.stepM / speed
	}
	return total
}

func (l lap) meanSpeed() float64 { return l.stepM * float64(len(l.speeds)) / l.seconds() }

// shareAbove returns the share of the distance that is driven faster than a speed.
func (l lap) shareAbove(speedMPS float64) float64 {
	count := 0
	for _, speed := range l.speeds {
		if speed > speedMPS {
			count++
		}
	}
	return float64(count) / float64(len(l.speeds))
}

// braking sums up where a lap slows down.
type braking struct {
	zones      float64
	shedMPS    float64 // all the speed that is lost
	firstM     float64 // to the end of the first zone, or the whole lap
	firstMPS   float64 // the speed there
	longestRun float64 // metres between the ends of two zones
}

func (l lap) braking() braking {
	lengthM := l.stepM * float64(len(l.speeds))
	b := braking{firstM: lengthM, firstMPS: game.Classic.TopSpeedMPS}
	lost, lastM := 0.0, 0.0
	for i := 1; i <= len(l.speeds); i++ {
		if i < len(l.speeds) && l.speeds[i] < l.speeds[i-1] {
			lost += l.speeds[i-1] - l.speeds[i]
			continue
		}
		if hereM := l.stepM * float64(i); lost >= brakingZoneMPS {
			if b.zones++; b.zones == 1 {
				b.firstM, b.firstMPS = hereM, l.speeds[i-1]
			}
			b.longestRun, lastM = max(b.longestRun, hereM-lastM), hereM
		}
		b.shedMPS, lost = b.shedMPS+lost, 0
	}
	b.longestRun = max(b.longestRun, lengthM-lastM)
	return b
}

package human

import (
	"math"
	"slices"

	"ghostline/game"
	"ghostline/game/driver/internal/random"
	"ghostline/game/driver/sight"
	"ghostline/internal/geom"
)

const (
	gravityMPS2 = 9.81
	crawlMPS    = 6   // below this speed, people steer as they would at it
	steepest    = 0.5 // the sine of the sharpest angle at which they make for their line
	noLimitMPS  = 80  // above the speed of any car
)

// scene is all that a person's parts know at one tick, and the measures of it that steering laws share.
type scene struct {
	sight.View // as the person believes it to be
	seat       Seat
	state      *game.State
	route      *route
	rng        random.Source
	feel       feel
	erratic    float64
	leadS      float64 // how long before a bend they begin to steer for it

	pace    float64 // their speed, but at least crawlMPS
	slipTan float64 // of the slide
	drivenM float64
	shiftM  float64 // how far to the right of their line they aim just now
	wantMPS float64
}

func (sc *scene) advance(s *game.State) {
	sc.state = s
	sc.slipTan = sc.SlipTan()
	sc.Speed = sc.PathSpeed()
	sc.pace = max(sc.Speed, crawlMPS)
	sc.drivenM += mul(max(sc.Speed, 0), game.TickSeconds)
}

// vary returns a number in -1..1 for what a person never does quite the same twice. It is 0 for one who is not erratic.
func (sc *scene) vary() float64 { return mul(min(2*sc.erratic, 1), sc.rng.Between(-1, 1)) }

// flatOut reports whether the road just ahead asks little of the tyres.
func (sc *scene) flatOut() bool {
	const aheadS, gentle = 1.5, 0.5
	bend := max(math.Abs(sc.route.at(sc.Along).road), math.Abs(sc.route.at(sc.in(aheadS)).road))
	return mul(bend, mul(sc.pace, sc.pace)) < mul(gentle, sc.route.corneringAt(sc.pace))
}

// crowded reports whether another car is too near for a slide.
func (sc *scene) crowded() bool {
	return slices.ContainsFunc(sc.Rivals[:sc.Count], func(r sight.Rival) bool { return math.Abs(r.Gap) < 1.5*game.CarLengthM })
}

// wheel returns where the car's steering has got to. A person feels that without delay.
func (sc *scene) wheel() float64 { return sc.state.Cars[sc.seat.Car].Wheel }

// in returns the distance along the road that the car will have reached after a time.
func (sc *scene) in(seconds float64) float64 { return sc.Along + mul(sc.pace, seconds) }

// miss returns how far the car is to the right of where the person aims.
func (sc *scene) miss() float64 { return sc.Offset - sc.route.offsetAt(sc.Along) - sc.shiftM }

// skew returns the sine of the angle from the line's direction to the car's.
func (sc *scene) skew() float64 { return sc.Slant - sc.route.at(sc.Along).slant }

// bend returns the mean curvature of the line over a time, which begins when steering that is given now takes effect.
func (sc *scene) bend(seconds float64) float64 {
	from := sc.in(sc.leadS)
	k := sc.route.meanCurvature(from, from+mul(sc.pace, seconds))
	return beside(k, sc.Offset-sc.route.offsetAt(sc.Along))
}

// correction returns the curvature that closes on the line as a spring and a damper would.
func (sc *scene) correction(stiffness, damping float64) float64 {
	slant := geom.Clamp(-stiffness*sc.miss()/(2*damping*sc.pace), -steepest, steepest)
	return 2 * damping * stiffness * (slant - sc.skew()) / sc.pace
}

// pose is a place and a direction of travel.
type pose struct{ pos, dir geom.Vec }

func (sc *scene) pose() pose {
	road := sc.route.course.At(sc.Along)
	across := geom.Clamp(sc.Slant, -1, 1)
	return pose{road.Beside(sc.Offset), geom.Vec{X: math.Sqrt(1 - mul(across, across)), Y: across}.World(road.Dir)}
}

// aimPoint returns where the person aims at a distance along the road, as seen from a pose.
func (sc *scene) aimPoint(from pose, along float64) geom.Vec {
	road := sc.route.course.At(along)
	return road.Beside(sc.route.offsetAt(along) + sc.shiftM).Sub(from.pos).Local(from.dir)
}

// arcTo returns the curvature of the arc that leads to a point, which is given as seen from the car.
func arcTo(point geom.Vec) float64 { return 2 * point.Y / max(point.Dot(point), 1) }

// beside returns the curvature of a path that runs parallel to one of curvature k, at an offset.
func beside(k, offset float64) float64 { return k / max(1-mul(k, offset), 0.45) }

// feel is a person's idea of how much steering a bend takes.
type feel struct {
	gain   float64
	linear float64 // 0..1: how far they ignore that tyres need ever more steering near their limit
	fixed  float64 // 0..1: how far they steer at every speed as they would at usualMPS
}

// drawFeel lets quick people be further off, since they correct the result in time.
func drawFeel(d random.Source, lagS float64) feel {
	slack := min(0.008/mul(lagS, lagS), 0.25)
	f := feel{gain: 1 + mul(slack, d.Between(-0.7, 1)), linear: d.Share()}
	if d.Chance(0.4) {
		f.fixed = mul(slack, d.Between(1, 3))
	}
	return f
}

// steerFor returns the steering that the person believes to give a curvature.
func (sc *scene) steerFor(k float64) float64 {
	const usualMPS, usualMPS2 = 20, 8
	f, grip := &sc.feel, max(mul(sc.Grip, sc.Surface), 0.1)
	squared := mul(sc.pace, sc.pace)
	k -= gravityMPS2 * sc.route.at(sc.Along).bank / max(squared, 50) // banking does part of the turning
	usual := usualMPS2 * grip / max(squared, 200)
	steer := geom.Lerp(sc.Class.SteerFor(k, sc.pace, grip), k*sc.Class.SteerFor(usual, sc.pace, grip)/usual, f.linear)
	return mul(mul(steer, f.gain), geom.Lerp(1, min(usualMPS/sc.pace, 1.6), f.fixed))
}

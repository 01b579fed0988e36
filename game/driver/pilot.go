package driver

import (
	"math"

	"ghostline/game"
	"ghostline/game/driver/sight"
	"ghostline/internal/geom"
	"ghostline/tracks"
)

const (
	steerLeadS = 0.14 // the wheel and the tyres take about this long to answer
	pedalLeadS = 0.08
	needRoomS  = 0.9 // how far ahead the line must be free for its speed to hold

	// An error in offset is closed over the first distance, and one in direction over the second.
	closeM, closeS = 2.0, 0.6
	alignM, alignS = 0.8, 0.245
	steepest       = 0.6  // the sine of the sharpest angle at which a car makes for its lane
	spinDamping    = 0.35 // how much of an excess of spin is steered against

	astrayFromM, astrayAtM = 0.7, 3.0 // from the line: where its speed starts to give way to a lane's, and has
	throttlePerMPS         = 0.8
	brakePerMPS            = 0.7
	slipstreamTop          = 0.24 // a driver who holds back goes this much faster in a slipstream
	cruiseThrottle         = 0.45
)

// style is how a pilot drives just now.
type style struct {
	sight.Spacing
	pace      float64 // the share of the profile's speed
	topMPS    float64
	lineShare float64 // 1 on the racing line, 0 in the middle of the road
	aimM      float64 // added to the offset
	earlyS    float64 // how much sooner than the profile it brakes
	slides    float64 // how much of a slide's extra cornering it counts on
	calm      float64 // stretches the distances over which it corrects
}

// intent is what a pilot wants of the controls.
type intent struct {
	steer        float64 // -1..1
	excess       float64 // m/s above the speed that it wants
	mostThrottle float64
}

// pedals returns the throttle and the brake for an intent, as an analogue control gives them.
func (in intent) pedals() (throttle, brake float64) {
	throttle = cruiseThrottle - mul(in.excess, throttlePerMPS)
	return geom.Clamp(throttle, 0, in.mostThrottle), geom.Clamp(-throttle*(brakePerMPS/throttlePerMPS), 0, 1)
}

// pilot is the racecraft of scripted drivers, and of any driver on the way into and out of the pit lane.
type pilot struct {
	course *tracks.Course
	class  *game.Class
	line   *Line
	car    int
	clock  clock
	recovery
	astray float64 // 0..1: how far the car has lately been from the racing line
}

func newPilot(seat Seat) pilot {
	return pilot{course: seat.Race.Course, class: seat.Race.Class, line: LineOf(seat.Race.Course, seat.Race.Class), car: seat.Car}
}

// clock turns the ticks that a driver is shown into time that only runs forwards.
type clock struct{ last game.Tick }

// advance returns how many ticks have passed: none if this one has been seen, and no more than a few after a jump.
func (c *clock) advance(tick game.Tick) game.Tick {
	const most = 10
	passed := min(max(tick-c.last, 0), most)
	c.last = tick
	return passed
}

// plan decides where to go and how fast.
func (p *pilot) plan(v *sight.View, st *style) intent {
	a, b, t := p.line.around(v.Along)
	speed := max(v.Speed, 0)
	onLine := geom.Lerp(a.offset, b.offset, t)
	lo, hi := min(a.lo, 0), max(a.hi, 0)
	want := geom.Clamp(mul(onLine, st.lineShare)+st.aimM, lo, hi)
	wantMPS := p.speedFor(v, st)

	lane, room, apart := want, sight.WideOpen, math.Abs(v.Offset-onLine)
	if v.Count > 0 {
		room = st.Corridor(v)
		// The road may narrow before the car can move over.
		far, _, _ := p.line.around(v.Along + mul(speed, closeS))
		lo, hi = min(max(lo, far.lo), want), max(min(hi, far.hi), want)
		if p.class.HasSlipstream() && st.aimM == 0 {
			want = geom.Clamp(want+p.towardsTow(v), lo, hi)
		}
		lane = st.Lane(v, want, wantMPS, geom.Clamp(room.Left, lo, hi), geom.Clamp(room.Right, lo, hi))
		wantMPS = min(wantMPS, st.Follow(v, lane))
		// The line's speed counts on the whole road, such as the outside of a bend's exit.
		soon := p.line.Offset(v.Along + mul(speed, needRoomS))
		apart = max(apart, room.Left-soon, soon-room.Right)
	}
	apart = max(apart, math.Abs(lane-onLine))
	p.astray = geom.Lerp(p.astray, geom.Clamp((apart-astrayFromM)/(astrayAtM-astrayFromM), 0, 1), 0.1)

	// A car that traffic holds off its line runs parallel to the road.
	share := mul(st.lineShare, 1-min(math.Abs(lane-want), 1))
	slant := mul(geom.Lerp(a.slant, b.slant, t), share) +
		geom.Clamp((lane-v.Offset)/(closeM+mul(speed, closeS*st.calm)), -steepest, steepest)
	// Giving way stops at the road's edge.
	run := closeM + mul(speed, sight.CloseInS)
	room.LeftSlant, room.RightSlant = min(room.LeftSlant, (a.hi-v.Offset)/run), max(room.RightSlant, (a.lo-v.Offset)/run)
	if wantMPS < stuckMPS {
		wantMPS = -stuckMPS // or the throttle that holds a speed would nudge it on
	}
	excess := v.PathSpeed() - min(wantMPS, p.holdRoad(v, a, st))
	return p.inSlide(v, intent{p.steerFor(v, st, slant, share, &room), excess, 1})
}

func (p *pilot) speedFor(v *sight.View, st *style) float64 {
	speed := max(v.Speed, 0)
	most := p.line.speed(v.Along+mul(speed, pedalLeadS+st.earlyS), v.Grip, p.astray, st.slides)
	if st.earlyS > 0 { // braking early is no reason to speed up early
		most = min(most, p.line.speed(v.Along, v.Grip, p.astray, st.slides))
	}
	return min(mul(most, st.pace), mul(st.topMPS, 1+mul(slipstreamTop, v.Slipstream)))
}

// steerFor returns the steering that brings the car to a slant, with a share of the racing line's bend.
func (p *pilot) steerFor(v *sight.View, st *style, slant, share float64, room *sight.Corridor) float64 {
	speed, leadS := max(v.PathSpeed(), 1), steerLeadS
	if p.slidesHere(v) {
		leadS += slideLeadS
	}
	ahead := v.Along + mul(speed, leadS)
	road := p.course.CurvatureAt(ahead)
	road /= max(1-mul(road, v.Offset), 1-deepestCut)
	run := alignM + mul(speed, alignS*st.calm)
	curvature := geom.Lerp(road, p.line.Curvature(ahead), share) + (slant-v.Slant)/run
	if room.Left > sight.WideOpen.Left || room.Right < sight.WideOpen.Right {
		curvature = sight.Between(curvature, road+(room.LeftSlant-v.Slant)/run, road+(room.RightSlant-v.Slant)/run)
	}
	if speed > sight.RollingMPS {
		curvature += mul(spinDamping, curvature-v.Spin/speed)
	}
	i, _ := p.course.Index(v.Along)
	curvature -= gravityMPS2 * p.course.Points[i].Bank / max(speed*speed, 50) // banking does part of the turning
	grip := max(v.Grip*v.Surface, 0.1)
	if p.class.Slides() {
		return p.steerSliding(v, curvature, speed, grip)
	}
	return p.class.SteerFor(curvature, speed, grip)
}

// holdRoad returns the most speed for a car that is sliding towards the edge faster than it can steer back.
func (p *pilot) holdRoad(v *sight.View, here *node, st *style) float64 {
	const spareM, leastMPS = 1.0, 7.0
	room := here.hi - v.Offset
	if v.Slant < 0 {
		room = v.Offset - here.lo
	}
	room = max(room+spareM, spareM/2)
	// The path must bend by this much, on top of the road's own bend, to run parallel before the room is used up.
	need := v.Slant*v.Slant/(2*room) - mul(math.Copysign(1, v.Slant), p.course.CurvatureAt(v.Along+mul(v.Speed, 0.3)))
	if need <= 0 || room > 4 {
		return p.line.fastestMPS()
	}
	cornering := 1.15 * p.class.CorneringMPS2 * p.class.GripAt(v.Speed)
	if p.slidesHere(v) {
		cornering *= 1 + mul(slideCornering, st.slides)
	}
	return max(math.Sqrt(cornering*v.Grip*v.Surface/need), leastMPS)
}

// towardsTow returns how far to move from the line, to get behind a quick car a little ahead on a straight.
func (p *pilot) towardsTow(v *sight.View) (asideM float64) {
	const straightS, straightRadiusM, mostAsideM, slowerMPS = 1.0, 250, 4, 4
	for _, aheadS := range [...]float64{0, straightS} {
		if math.Abs(p.line.Curvature(v.Along+mul(v.Speed, aheadS))) > 1.0/straightRadiusM {
			return 0
		}
	}
	nearestM := game.SlipstreamM
	for _, r := range v.Rivals[:v.Count] {
		aside := r.Offset - p.line.Offset(v.Along+r.Gap)
		if r.Gap > 2*game.CarLengthM && r.Gap < nearestM && math.Abs(aside) < mostAsideM && r.Speed > v.Speed-slowerMPS {
			nearestM, asideM = r.Gap, aside
		}
	}
	return asideM
}

package anticipating

import (
	"math"

	"ghostline/game"
	"ghostline/internal/geom"
)

// What the steering rules can say, in seconds of turning at full lock.
const nudge, tap, press, hold = 0.08, 0.18, 0.45, 1.0

var steeringRules = rules{
	rows:    terms{-1.2, -0.45, 0, 0.45, 1.2}, // the way to the liked place: far left, left, here, right, far right
	columns: terms{-0.9, -0.16, 0, 0.16, 0.9}, // the road runs off hard left, left, straight on, right, hard right
	then: [5][5]float64{
		{-hold - press, -press - tap, -press, -tap - nudge, press},
		{-hold - nudge, -tap - nudge, -nudge, nudge / 2, hold - tap - nudge},
		{-hold + nudge, -tap, 0, tap, hold - nudge},
		{-hold + tap + nudge, -nudge / 2, nudge, tap + nudge, hold + nudge},
		{-press, tap + nudge, press, press + tap, hold + press},
	},
}

// What the speed rules can say.
const slow, lift, gas = -1.0, 0.0, 1.0

var speedRules = rules{
	rows:    terms{-0.15, 0.05, 0.4, 1.2, 3}, // seconds of braking too fast: not, barely, a little, much, far
	columns: terms{0.1, 0.6, 1.3, 2.4, 4.5},  // seconds to the corner: in it, upon it, near, ahead, far off
	then: [5][5]float64{
		{gas, gas, gas, gas, gas},
		{lift, gas, gas, gas, gas},
		{slow, lift, gas, gas, gas},
		{slow, slow, slow, gas, gas},
		{slow, slow, slow, slow, gas},
	},
}

// fuzzy drives on keys by rules of thumb, such as "if the road runs off to the right and I am left of where I like to
// be, press right", which are blended as Mamdani and Assilian did. The fingers tap and then rest, and stay down only
// in a real corner. The person has an opinion of each corner: how fast it is, and where to be in it.
type fuzzy struct {
	person
	corners corners
	lookS   float64 // how far ahead the road's direction is read
	restS   float64 // how long the fingers like to rest
	daring  float64 // the share of a corner's limit that seems right
	sideM   float64 // how far out of the liked place a rival has pushed the person

	key     float64   // -1, 0 or 1
	left    game.Tick // until the tap or the rest is over
	holding bool      // the key stays down until the rules say enough
	pedals  keyPedals
}

func newFuzzy(p person) model {
	return &fuzzy{
		person:  p,
		corners: newCorners(&p),
		lookS:   p.traits.Between(0.42, 0.52),
		restS:   p.traits.Between(0.55, 0.85),
		daring:  p.bySkill(0.8, 0.96),
	}
}

func (d *fuzzy) drive(v *scene) game.Input {
	next := d.corners.next(d.course, v.along)
	settled := v.settled(d.course)
	ahead := pointAt(d.course, settled.along+2+mul(v.speed, v.looksS(d.lookS, 0.45)))
	// The turn that the road asks for is felt as the time that a key would take to make it.
	turnS := settled.angleTo(ahead.Dir) / mul(v.tightestTurn(v.speed), max(v.speed, crawlMPS))
	liked, dodging := d.likedOffset(v, next)
	farM := min(v.road.HalfWidth, 7)
	if v.trail && v.class.Slides() {
		farM = mul(farM, 0.6)
	}
	if dodging { // a smaller miss counts as far, and rests are cut short
		farM = 2.5
		d.hurry()
	}
	verdict := steeringRules.infer((liked-settled.offset)/farM, turnS)
	d.moveFingers(d.slides.steer(v, verdict))
	throttle, brake := d.pedals.press(d.chance, d.choosePedal(v, next, verdict))
	in := game.NewInput(d.key, throttle, brake)
	in.Handbrake = d.slides.pull(v, d.holding && mul(d.key, turnS) > press)
	return in
}

// likedOffset follows three rules: keep wide before a corner, keep in once there, and go round a car in the way.
func (d *fuzzy) likedOffset(v *scene, next int) (liked float64, dodging bool) {
	room := max(roomAt(v.road)-1, 0)
	if c, toM, ok := d.corners.ahead(d.course, next, 0, v.along); ok {
		toS := toM / max(v.speed, crawlMPS)
		there := geom.Clamp(1.6-toS, 0, 1)
		before := min(1-there, geom.Clamp(4.5-toS, 0, 1))
		liked = mul(mul(c.side, min(room, 6)), mul(there, mul(0.3, c.apex))-mul(before, mul(0.45, c.entry)))
	}
	if d.seeksTow(v) {
		liked = v.towM
	}
	dodge := 0.0
	for _, r := range v.near() {
		const clearM = 3.4
		inTheWay := min(math.Abs(liked+dodge-r.Offset), math.Abs(v.offset-r.Offset)) < clearM
		if !inTheWay || r.Gap > 7+mul(2.5, max(v.speed-r.Speed, 0)) {
			continue
		}
		side := math.Copysign(clearM, v.offset-r.Offset)
		if r.Gap > 6 && math.Abs(r.Offset+side) > room+1 {
			side = -side
		}
		dodge = r.Offset + side - liked
	}
	d.sideM = geom.Lerp(d.sideM, dodge, 0.08)
	return geom.Clamp(liked+d.sideM, -room, room), dodge != 0
}

func (d *fuzzy) hurry() {
	if d.key == 0 {
		d.left = min(d.left, game.Ticks(0.25))
	}
}

// moveFingers turns the rules' verdict into taps, holds and rests.
func (d *fuzzy) moveFingers(verdict float64) {
	const urgent, worthATap, longestTap = 0.4, 0.07, 0.3
	d.left--
	size := math.Abs(verdict)
	switch {
	case d.key != 0:
		if d.left <= 0 && (!d.holding || mul(verdict, d.key) < nudge/2) {
			d.key = 0
			d.left = game.Ticks(mul(d.restS, d.chance.Skewed(0.55, 2.2)))
		}
	case size > urgent || d.left <= 0 && size > worthATap:
		d.key = math.Copysign(1, verdict)
		d.holding = size > longestTap
		d.left = game.Ticks(mul(0.04+mul(0.38, min(size, longestTap)), d.chance.Between(0.7, 1.25)))
	}
}

// choosePedal asks the speed rules about the next few corners, and follows the most careful answer.
func (d *fuzzy) choosePedal(v *scene, next int, verdict float64) pedal {
	say := gas
	for n := range cornersInMind {
		c, toM, ok := d.corners.ahead(d.course, next, n, v.along)
		if !ok {
			break
		}
		tooFastS := (v.speed - c.rightSpeed(v, d.daring)) / mul(d.class.BrakingMPS2, v.grip)
		say = min(say, speedRules.infer(tooFastS, toM/max(v.speed, crawlMPS)))
	}
	threat := v.threat(0.15)
	switch {
	case say < -0.4 || threat > 0.6 || math.Abs(verdict) > 0.95 && v.speed > 2*crawlMPS:
		return onBrake
	case say < 0.3 || threat > 0.35 || d.slides.frightens(v):
		return offPedals
	}
	return onThrottle
}

package human

import (
	"ghostline/game"
	"ghostline/game/driver/internal/random"
	"ghostline/internal/geom"
)

// pedalHabit returns the pedals, for a car that is so much too fast for the throttle, and so much too fast to coast.
// Each is drawn with a slack in 0..1, which is how leisurely the person may be.
type pedalHabit func(sc *scene, over, farOver float64) (throttle, brake float64)

// feet is how a person works the pedals, or the keys and triggers that stand for them.
type feet struct {
	habit    pedalHabit
	coastMPS float64 // an excess of speed that they leave to drag
	overlap  bool    // they stay on the throttle while they brake

	buttons         bool
	throttle, brake button
}

func drawFeet(d random.Source, buttons, keen bool) feet {
	f := feet{buttons: buttons || d.Chance(0.15), coastMPS: d.Skewed(0.3, 5), overlap: d.Chance(0.12)}
	slack := 1 - mul(0.65, level(keen))
	if f.buttons {
		f.habit = random.Pick(d, onOff, onOff, onOff, onOff, onOff, pumping)(d, slack)
		leastS := d.Between(0.02, mul(0.3, slack))
		f.throttle = button{pressS: leastS, restS: leastS}
		f.brake = button{pressS: min(leastS, 0.15)}
	} else {
		f.habit = random.Pick(d, proportional, proportional, proportional, proportional, ramped, ramped, ramped, cruising, pumping)(d, slack)
	}
	if d.Chance(0.06) { // they never lift, and hold their speed with the brake
		f.overlap, f.coastMPS = true, 0
	}
	return f
}

// press returns the pedals. Well above mostMPS everyone stamps on the brake.
func (f *feet) press(sc *scene, mostMPS float64, wish controls) (throttle, brake float64) {
	const frightMPS, haltMPS = 1.2, 1
	throttle, brake = f.habit(sc, sc.Speed-sc.wantMPS, sc.Speed-min(sc.wantMPS+f.coastMPS, mostMPS))
	brake = max(brake, geom.Clamp(sc.Speed-mostMPS-frightMPS+0.5, 0, 1))
	switch {
	case sc.wantMPS < haltMPS:
		throttle, brake = 0, 1
	case wish.pedal != 0:
		throttle, brake = max(wish.pedal, 0), max(-wish.pedal, 0)
	case f.overlap && (brake > 0 || f.coastMPS == 0):
		throttle = 1
	case brake > 0.3:
		throttle = 0
	}
	throttle = mul(throttle, 1-wish.lift)
	if f.buttons {
		return f.throttle.set(sc, level(throttle > 0.5)), f.brake.set(sc, level(brake > 0.5))
	}
	return throttle, brake
}

func level(on bool) float64 {
	if on {
		return 1
	}
	return 0
}

// proportional presses each pedal in step with the error in speed.
func proportional(d random.Source, slack float64) pedalHabit {
	cruise, throttleGain, brakeGain := d.Between(0, 0.6), d.Skewed(0.15, 1.5)/slack, d.Skewed(0.12, 1)
	mostThrottle, mostBrake := min(d.Between(0.6, 2)/slack, 1), min(d.Between(0.5, 2), 1)
	return func(_ *scene, over, farOver float64) (float64, float64) {
		return geom.Clamp(cruise-mul(throttleGain, over), 0, mostThrottle), geom.Clamp(mul(brakeGain, farOver), 0, mostBrake)
	}
}

// ramped is proportional with slow feet, which come off a pedal faster than they go on it.
func ramped(d random.Source, slack float64) pedalHabit {
	wish, rate, byRate := proportional(d, slack), d.Skewed(0.8, 6)/slack, d.Chance(0.5)
	var throttle, brake float64
	move := func(pedal, goal, rate float64) float64 {
		if goal < pedal {
			rate = mul(rate, 2.5)
		}
		if byRate {
			return approach(pedal, goal, rate)
		}
		return ease(pedal, goal, 0.5/rate)
	}
	return func(sc *scene, over, farOver float64) (float64, float64) {
		wantThrottle, wantBrake := wish(sc, over, farOver)
		throttle = move(throttle, wantThrottle, rate)
		brake = move(brake, wantBrake, mul(rate, 1.5))
		return throttle, brake
	}
}

// cruising feels for the throttle that holds a speed, and resets its foot only now and then.
func cruising(d random.Source, slack float64) pedalHabit {
	gain, brakeGain, every := d.Between(0.1, 0.4)/slack, d.Between(0.15, 0.5), d.Ticks(0.02, mul(0.4, slack))
	var trim, throttle, brake float64
	var left game.Tick
	return func(_ *scene, over, farOver float64) (float64, float64) {
		trim = geom.Clamp(trim-mul(mul(gain, game.TickSeconds), geom.Clamp(over, -2, 2)), 0.1, 1)
		left--
		if left <= 0 {
			left = every
			throttle = geom.Clamp(trim-mul(gain, over), 0, 1)
			brake = geom.Clamp(mul(brakeGain, farOver), 0, 1)
		}
		return throttle, brake
	}
}

// onOff keeps a pedal fully down until the speed has gone some way past what it wants.
func onOff(d random.Source, slack float64) pedalHabit {
	throttleBand, brakeBand := d.Skewed(0, 2.5), d.Skewed(0, mul(2.5, slack))
	var throttle, brake float64
	return func(_ *scene, over, farOver float64) (float64, float64) {
		throttle = level(over < mul(throttleBand, throttle-0.7))
		brake = level(farOver > -mul(brakeBand, brake))
		return throttle, brake
	}
}

// pumping jabs at the pedals in a rhythm, for longer the greater the error is.
func pumping(d random.Source, slack float64) pedalHabit {
	periodS, gain := d.Between(0.25, 1), d.Between(0.15, 0.5)/slack
	phase := 0.0
	return func(_ *scene, over, farOver float64) (float64, float64) {
		phase += game.TickSeconds / periodS
		if phase >= 1 {
			phase--
		}
		return level(phase < 0.35-mul(gain, over)), level(farOver > 0 && 1-phase < 0.2+mul(gain, farOver))
	}
}

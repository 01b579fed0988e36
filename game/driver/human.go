package driver

import (
	"math"

	"ghostline/game"
	"ghostline/internal/geom"
)

const (
	memoryTicks = 32 // more than the slowest reaction

	aimPeriodS, moodPeriodS, tremorPeriodS = 3.0, 5.0, 0.45
	moodPace                               = 0.05
	cleanTremor, sloppyTremor              = 0.17, 0.36 // in steering

	lateBrakeS     = 0.4
	overcorrection = 2.2
)

// mistake is what a person is getting wrong.
type mistake uint8

const (
	noMistake mistake = iota
	lateBrake
	lapse // hands stay as they were
	overcorrect
)

// human is a simulated person: the shared pilot, between slow eyes and imperfect hands.
type human struct {
	pilot
	habits Human
	style  style
	rng    random
	hands  hands

	seen [memoryTicks]sight // by the time in now
	now  game.Tick          // since they began to drive
	view sight

	aim, mood, tremor drift
	mistake           mistake
	mistakeLeft       game.Tick // of it, or until the next
	startTick         game.Tick
	last              game.Input
}

// NewHuman returns a simulated person with these habits. The seat's seed decides their drift and their mistakes.
func NewHuman(habits Human, seat Seat) Driver {
	h := habits.withinRanges()
	d := &human{pilot: newPilot(seat), habits: h, rng: newRandom(seat.random().Uint64(), 1), style: style{
		spacing:   spacing{sideM: geom.Lerp(1.3, 0.9, h.Sloppiness), headwayS: 0.1 + mul(h.ReactionS, 1.2)},
		topMPS:    h.TopMPS,
		lineShare: h.LineShare,
		marginM:   geom.Lerp(0.4, 1.1, h.Sloppiness),
		leadS:     h.TurnInS,
		calm:      1 + mul(h.ReactionS, 1.5),
	}}
	d.hands = hands{rng: d.rng, pressS: h.PressS}
	d.startTick = game.StartTick + d.rng.ticks(0, h.ReactionS+0.1) // some time the countdown, and some react to it
	d.mistakeLeft = d.rng.ticks(2, 2*h.MistakeS)
	return withPitStops(d, seat, h.Pace, h.TopMPS)
}

func (d *human) Drive(s *game.State) (game.Input, error) {
	passed := d.clock.advance(s.Tick)
	if s.Tick < d.startTick || s.Cars[d.car].Finished() {
		return game.Input{}, nil
	}
	for range passed {
		d.last = d.tick(s)
	}
	return d.last, nil
}

func (d *human) Close() error { return nil }

func (d *human) tick(s *game.State) game.Input {
	present := &d.seen[d.now%memoryTicks]
	present.look(d.course, s, d.car)
	d.perceive(present)
	d.now++
	d.waver()

	want := d.plan(&d.view, &d.style)
	in, troubled := d.recover(d.course, present, want.steer, 1)
	switch {
	case troubled:
		want.steer, _, _ = in.Axes()
	case d.mistake == lapse:
		return forwards(d.last, present.speed)
	case d.mistake == overcorrect:
		want.steer = mul(want.steer, overcorrection)
	}
	want.steer += mul(d.tremor.value, geom.Lerp(cleanTremor, sloppyTremor, d.habits.Sloppiness))
	if !troubled {
		throttle, brake := want.pedals()
		in = forwards(game.NewInput(want.steer, throttle, brake), present.speed)
	}
	if d.habits.Keys {
		return d.hands.onKeys(in, s.Cars[d.car].Wheel)
	}
	return d.hands.onPad(in)
}

// perceive sets the view to what the person believes: what they saw a reaction time ago, carried on to the present.
// They foresee part of what that misses of their own car, since they caused it, but nothing of what rivals did.
func (d *human) perceive(present *sight) {
	age := min(game.Ticks(d.habits.ReactionS), d.now)
	v, ageS := &d.view, age.Seconds()
	*v = d.seen[(d.now-age)%memoryTicks]
	driven := mul(v.speed, ageS)
	if math.Abs(d.course.Gap(v.along+driven, present.along)) > game.CarLengthM { // a rescue, or a hard crash
		*v = *present
		return
	}
	road := d.course.CurvatureAt(v.along + mul(driven, 0.5))
	turned := mul(v.spin, ageS) - road*driven/max(1-mul(road, v.offset), 1-deepestCut)
	foresee := func(guess, truth float64) float64 { return geom.Lerp(guess, truth, d.habits.Foresight) }
	for i := range v.count {
		r := &v.rivals[i]
		r.gap += mul(r.speed-v.speed, ageS)
		r.offset += mul(r.drift, ageS)
	}
	v.motion = motion{
		along:  present.along,
		offset: foresee(v.offset+mul(driven, v.slant+mul(turned, 0.5)), present.offset),
		slant:  foresee(v.slant+turned, present.slant),
		speed:  foresee(v.speed, present.speed),
		spin:   foresee(v.spin, present.spin),
	}
}

// waver moves the person's aim, mood and mistakes on by a tick.
func (d *human) waver() {
	h := &d.habits
	d.tremor.advance(d.rng, tremorPeriodS)
	d.style.aimM = h.BiasM + mul(h.WanderM, d.aim.advance(d.rng, aimPeriodS))
	d.style.pace = h.Pace + mul(moodPace, d.mood.advance(d.rng, moodPeriodS)-0.5)
	if d.mistakeLeft--; d.mistakeLeft <= 0 {
		d.nextMistake()
	}
	d.style.earlyS = h.EarlyS
	if d.mistake == lateBrake {
		d.style.earlyS = min(h.EarlyS, 0) - lateBrakeS
	}
}

func (d *human) nextMistake() {
	if d.mistake != noMistake {
		d.mistake, d.mistakeLeft = noMistake, d.rng.ticks(2, mul(2, d.habits.MistakeS)-2)
		return
	}
	switch d.mistake = lateBrake + mistake(d.rng.IntN(3)); d.mistake {
	case lateBrake:
		d.mistakeLeft = d.rng.ticks(3, 6) // long enough to meet a bend
	case lapse:
		d.mistakeLeft = d.rng.ticks(0.2, 0.55)
	default:
		d.mistakeLeft = d.rng.ticks(0.6, 1.4)
	}
}

package driver

import (
	"ghostline/game"
	"ghostline/game/driver/internal/random"
	"ghostline/game/driver/policy"
	"ghostline/game/driver/sight"
	"ghostline/internal/geom"
)

// Skill runs from 0 to 1.
const (
	easySkill, mediumSkill, hardSkill = 0.0, 0.55, 1.0
	fieldSkill                        = 0.3  // the least in a mixed field
	skillSpread                       = 0.08 // cars of one level still differ

	easyPace, hardPace         = 0.70, 1.0
	easyTopShare, hardTopShare = 27.0 / 40, 43.0 / 40 // of the class's top speed
	formPace                   = 0.03                 // how much pace comes and goes, below the top level
	// Where cars race nose to tail, even the best vary when they start and pass, or the grid would decide every duel.
	slowestStartS, lapsePace   = 0.3, 0.07
	patientBelow, nervePeriodS = -0.45, 3
	chasePace                  = 0.06 // a driver who has a car to follow dares this much more
	easySlides                 = 2.0  // the slower drivers make up some of their pace in slides, or they would never be in one
	formPeriodS                = 7
)

// namedSkill returns how a spec draws a car's skill.
func namedSkill(spec string) (draw func(random.Source) float64, ok bool) {
	var lo, hi float64
	switch spec {
	case "scripted":
		lo, hi = fieldSkill, hardSkill
	case "scripted:easy":
		lo, hi = easySkill, easySkill+skillSpread
	case "scripted:medium":
		lo, hi = mediumSkill-skillSpread, mediumSkill+skillSpread
	case "scripted:hard":
		lo, hi = hardSkill-skillSpread/2, hardSkill
	default:
		return nil, false
	}
	return func(d random.Source) float64 { return d.Between(lo, hi) }, true
}

// scripted follows the racing line, and sees the race as it is.
type scripted struct {
	pilot
	style    style
	skill    float64
	rng      random.Source
	form     random.Drift
	nerve    random.Drift // above patientBelow, it passes from a slipstream
	view     sight.View
	reaction game.Tick // to the green light

	seat     Seat
	troubled int // how many inputs the recovery code has given
}

func newScripted(skill float64, seat Seat) *scripted {
	topMPS := seat.Race.Class.TopSpeedMPS
	d := &scripted{pilot: newPilot(seat), seat: seat, skill: skill, rng: random.New(seat.random().Uint64(), 1), style: style{
		Spacing:   sight.Spacing{SideM: geom.Lerp(1.0, 0.7, skill), HeadwayS: geom.Lerp(0.2, 0.08, skill), Slingshots: true},
		topMPS:    geom.Lerp(mul(easyTopShare, topMPS), mul(hardTopShare, topMPS), skill),
		lineShare: 1,
		earlyS:    geom.Lerp(0.3, 0, skill),
		calm:      1,
	}}
	if d.class.SlidesPay() {
		d.style.slides = geom.Lerp(easySlides, 1, skill)
	}
	if d.class.HasSlipstream() {
		d.reaction = game.Ticks(d.rng.Between(0, slowestStartS))
	}
	return d
}

func (d *scripted) Drive(s *game.State) (game.Input, error) {
	passed := d.clock.advance(s.Tick)
	if s.Tick < game.StartTick || s.Cars[d.car].Finished() {
		return game.Input{}, nil
	}
	for range passed {
		d.form.Advance(d.rng, formPeriodS)
	}
	if s.Tick < game.StartTick+d.reaction {
		return game.Input{}, nil
	}
	d.view.Look(d.seat.Race, s, d.car)
	d.style.pace = geom.Lerp(easyPace, hardPace, d.skill) + mul(formPace*(1-d.skill), d.form.Value)
	if d.class.HasSlipstream() {
		d.chase(s, passed)
	}
	want := d.plan(&d.view, &d.style)
	if in, troubled := d.recover(d.course, &d.view, want.steer, passed); troubled {
		d.troubled++
		return in, nil
	}
	throttle, brake := want.pedals()
	return policy.Limit(game.NewInput(want.steer, throttle, brake), d.view.Speed, d.seat.limitAt(d.view.Along)), nil
}

// chase sets how the driver races in a slipstream.
func (d *scripted) chase(s *game.State, passed game.Tick) {
	for range passed {
		d.nerve.Advance(d.rng, nervePeriodS)
	}
	d.style.Patient = d.nerve.Value < patientBelow
	d.style.pace = min(d.style.pace+mul(chasePace, d.view.Slipstream), hardPace)
	if d.view.Slipstream == 0 && len(s.Cars) > 1 {
		d.style.pace -= mul(lapsePace*d.skill, max(d.form.Value, 0))
	}
}

func (d *scripted) Close() error { return nil }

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
	style style
	skill float64
	rng   random.Source
	form  random.Drift
	view  sight.View

	seat     Seat
	troubled int // how many inputs the recovery code has given
}

func newScripted(skill float64, seat Seat) *scripted {
	topMPS := seat.Race.Class.TopSpeedMPS
	return &scripted{pilot: newPilot(seat), seat: seat, skill: skill, rng: random.New(seat.random().Uint64(), 1), style: style{
		Spacing:   sight.Spacing{SideM: geom.Lerp(1.0, 0.7, skill), HeadwayS: geom.Lerp(0.2, 0.08, skill)},
		topMPS:    geom.Lerp(mul(easyTopShare, topMPS), mul(hardTopShare, topMPS), skill),
		lineShare: 1,
		earlyS:    geom.Lerp(0.3, 0, skill),
		calm:      1,
	}}
}

func (d *scripted) Drive(s *game.State) (game.Input, error) {
	passed := d.clock.advance(s.Tick)
	if s.Tick < game.StartTick || s.Cars[d.car].Finished() {
		return game.Input{}, nil
	}
	for range passed {
		d.form.Advance(d.rng, formPeriodS)
	}
	d.style.pace = geom.Lerp(easyPace, hardPace, d.skill) + mul(formPace*(1-d.skill), d.form.Value)
	d.view.Look(d.course, s, d.car)
	want := d.plan(&d.view, &d.style)
	if in, troubled := d.recover(d.course, &d.view, want.steer, passed); troubled {
		d.troubled++
		return in, nil
	}
	throttle, brake := want.pedals()
	return policy.Limit(game.NewInput(want.steer, throttle, brake), d.view.Speed, d.seat.limitAt(d.view.Along)), nil
}

func (d *scripted) Close() error { return nil }

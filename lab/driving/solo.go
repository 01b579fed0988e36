package driving

import (
	"context"
	"errors"
	"math"

	"ghostline/game"
	"ghostline/game/driver"
	"ghostline/internal/geom"
	"ghostline/lab/internal/stats"
	"ghostline/server/race"
)

const (
	bendRadiusM = 100 // a tighter road counts as a bend
	entryM      = 25
	hardBrake   = 0.5
	slideDeg    = 15
)

// Style is how a driver drove, as means over time.
type Style struct {
	OffCentreM    float64 `json:"off_centre_m"`
	InsideM       float64 `json:"inside_m"`       // towards the inside, in bends
	EntryM        float64 `json:"entry_m"`        // towards the inside of a bend that is about to begin
	CorneringMPS2 float64 `json:"cornering_mps2"` // in bends
	HardBraking   float64 `json:"hard_braking"`   // the share of the time with the brake over half way down
	OffRoad       float64 `json:"off_road"`       // the share with the middle of the car beyond the road's edge
	WheelPerS     float64 `json:"wheel_per_s"`    // how far the steering wheel travels, in full locks
	Sliding       float64 `json:"sliding"`        // the share of the time in a slide of more than 15°
}

const (
	speed = iota
	offCentre
	inside
	entry
	cornering
	hardBraking
	offRoad
	wheel
	sliding
	habitCount
)

type habits [habitCount]stats.Average

// note counts one tick.
func (h *habits) note(race *game.Race, before, c *game.Car) {
	at := race.Bearing(c)
	_, _, brake := c.Input.Axes()
	h[speed].Add(c.Vel.Len())
	h[offCentre].Add(math.Abs(at.Offset))
	h[hardBraking].AddFlag(brake > hardBrake)
	h[offRoad].AddFlag(math.Abs(at.Offset) > at.Road.HalfWidth)
	h[wheel].Add(math.Abs(c.Wheel-before.Wheel) * game.TicksPerSecond)
	h[sliding].AddFlag(math.Abs(c.Slip()) > geom.Radians(slideDeg))
	if math.Abs(at.Road.Curvature) > 1.0/bendRadiusM {
		h[inside].Add(at.Offset * math.Copysign(1, at.Road.Curvature))
		h[cornering].Add(math.Abs(c.Nose().Cross(c.Vel.Sub(before.Vel))) * game.TicksPerSecond)
	} else if ahead := race.Course.CurvatureAt(c.Along + entryM); math.Abs(ahead) > 1.0/bendRadiusM {
		h[entry].Add(at.Offset * math.Copysign(1, ahead))
	}
}

func (h *habits) merge(other *habits) {
	for i, a := range other {
		h[i].Merge(a)
	}
}

func (h *habits) style() Style {
	return Style{
		OffCentreM: h[offCentre].Mean(), InsideM: h[inside].Mean(), EntryM: h[entry].Mean(), CorneringMPS2: h[cornering].Mean(),
		HardBraking: h[hardBraking].Mean(), OffRoad: h[offRoad].Mean(), WheelPerS: h[wheel].Mean(), Sliding: h[sliding].Mean(),
	}
}

// result is one race of one driver.
type result struct {
	car     game.Car
	rescues int
	helped  bool // by a rescue or the recovery code
	habits  habits
	ratio   float64 // of its lap or its time to the Reference's
}

func solo(ctx context.Context, rules *game.Race, spec string, seed uint64) (result, error) {
	d, err := driver.New(spec, driver.Seat{Race: rules, Seed: seed})
	if err != nil {
		return result{}, err
	}
	return watch(ctx, rules, d)
}

// watch races a driver alone, and closes it.
func watch(ctx context.Context, rules *game.Race, d driver.Driver) (r result, err error) {
	defer func() { err = errors.Join(err, d.Close()) }()
	s := rules.Grid(1)
	before := s.Cars[0]
	observe := func([]game.Control) {
		if s.Tick > game.StartTick {
			r.habits.note(rules, &before, &s.Cars[0])
		}
		if s.Cars[0].RescuedSince(&before) {
			r.rescues++
		}
		before = s.Cars[0]
	}
	err = race.Loop{Race: rules, State: s, Drivers: []driver.Driver{d}, After: observe}.Run(ctx)
	r.car, r.helped = s.Cars[0], r.rescues > 0 || driver.Helped(d)
	return r, err
}

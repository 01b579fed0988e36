package driving

import (
	"math"
	"math/rand/v2"

	"ghostline/game"
	"ghostline/game/assist"
	"ghostline/internal/geom"
)

// glimpse is what a first-timer takes in: where the nose points, and not where the car is going.
type glimpse struct {
	speed   float64
	bearing float64 // from the nose to the middle of the road, some way ahead
	across  float64 // where the car is on the road, from -1 at its left edge to 1 at its right
	facing  float64 // the angle from the road's direction to the nose
	bend    float64 // the road's curvature beside the car
}

// keys is which keys a first-timer wants down.
type keys struct {
	steer                      float64
	throttle, brake, handbrake bool
}

// firstTimerKind is one way of playing a racing game badly.
type firstTimerKind struct {
	name   string
	pressS float64 // the least time for which the steering keys stay as they are
	lapses bool    // now and then the hands freeze
	want   func(glimpse) keys
}

// towards returns the key for an angle that is large enough to be noticed.
func towards(angle, noticed float64) float64 {
	if math.Abs(angle) < noticed {
		return 0
	}
	return math.Copysign(1, angle)
}

func firstTimerKinds() []firstTimerKind {
	const slowMPS = 10
	return []firstTimerKind{
		{name: "flat-out", pressS: 0.12, want: func(g glimpse) keys {
			return keys{steer: towards(g.bearing, 0.1), throttle: true}
		}},
		{name: "late-braker", pressS: 0.15, want: func(g glimpse) keys {
			fright := g.speed > slowMPS && (math.Abs(g.bend)*g.speed*g.speed > 20 || math.Abs(g.across) > 1)
			return keys{steer: towards(g.bearing, 0.1), throttle: !fright, brake: fright}
		}},
		{name: "edge-watcher", pressS: 0.2, want: func(g glimpse) keys {
			return keys{steer: towards(-g.across-2*g.facing, 0.7), throttle: true}
		}},
		{name: "heavy-handed", pressS: 0.45, want: func(g glimpse) keys {
			return keys{steer: towards(g.bearing, 0.08), throttle: true, handbrake: g.speed > slowMPS && math.Abs(g.bearing) > 0.5}
		}},
		{name: "timid", pressS: 0.1, lapses: true, want: func(g glimpse) keys {
			steer := towards(g.bearing, 0.14)
			return keys{steer: steer, throttle: g.speed < slowMPS || steer == 0 && g.speed < 25}
		}},
	}
}

// firstTimer is a simulated person in their first race, on keys. They know no line and foresee nothing. They never
// reverse, and ask for a rescue when they have got nowhere for a while.
type firstTimer struct {
	firstTimerKind
	race  *game.Race
	aids  assist.Aids
	rng   *rand.Rand
	lookM float64
	seen  []glimpse // a ring, as long as their reaction time

	down   keys
	held   game.Tick // until the steering keys can change
	frozen game.Tick
	bestM  float64   // the furthest that they have got
	idle   game.Tick // since then
}

func newFirstTimer(kind firstTimerKind, race *game.Race, aids assist.Aids, seed uint64) *firstTimer {
	const quickestS, slowestS = 0.25, 0.5
	rng := rand.New(rand.NewPCG(seed, 0))
	return &firstTimer{
		firstTimerKind: kind, race: race, aids: aids, rng: rng, bestM: math.Inf(-1),
		lookM: geom.Lerp(15, 35, rng.Float64()),
		seen:  make([]glimpse, game.Ticks(geom.Lerp(quickestS, slowestS, rng.Float64()))),
	}
}

// Drive implements driver.Driver, for a car that races alone and is shown every tick.
func (d *firstTimer) Drive(s *game.State) (game.Input, error) {
	if s.Tick < game.StartTick {
		return game.Input{}, nil
	}
	c := &s.Cars[0]
	slot := &d.seen[int(s.Tick)%len(d.seen)]
	d.press(d.want(*slot))
	*slot = d.glance(c)

	in := game.Input{Steer: int8(d.down.steer * game.FullSteer), Handbrake: d.down.handbrake, Rescue: d.givesUp(c)}
	if d.down.throttle {
		in.Throttle = game.FullPedal
	}
	if d.down.brake {
		in.Brake = game.FullPedal
	}
	return d.aids.Apply(d.race, s, 0, in), nil
}

func (d *firstTimer) glance(c *game.Car) glimpse {
	at := d.race.Bearing(c)
	ahead := d.race.Course.At(c.Along + d.lookM).Pos
	return glimpse{
		speed: c.Speed(), bearing: ahead.Sub(c.Pos).Local(c.Nose()).Angle(),
		across: at.Offset / at.Road.HalfWidth, facing: at.HeadingError, bend: at.Road.Curvature,
	}
}

// press moves the fingers, if they are free to move.
func (d *firstTimer) press(want keys) {
	const lapseEveryS = 12
	d.held--
	d.frozen--
	if d.lapses && d.rng.Float64() < game.TickSeconds/lapseEveryS {
		d.frozen = game.Ticks(0.5 + d.rng.Float64())
	}
	switch {
	case d.frozen > 0:
		return
	case d.held > 0:
		want.steer = d.down.steer
	case want.steer != d.down.steer:
		d.held = game.Ticks(d.pressS * (1 + d.rng.Float64()))
	}
	d.down = want
}

// givesUp reports whether they ask for a rescue at this tick.
func (d *firstTimer) givesUp(c *game.Car) bool {
	const patienceS, progressM = 4, 3
	d.idle++
	if gotM := d.race.ProgressM(c); gotM > d.bestM+progressM {
		d.bestM, d.idle = gotM, 0
	}
	if d.idle.Seconds() < patienceS {
		return false
	}
	d.bestM = math.Inf(-1)
	return true
}

func (d *firstTimer) Close() error { return nil }

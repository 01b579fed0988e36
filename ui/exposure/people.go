package exposure

import (
	"math"
	"math/rand/v2"

	"ghostline/game"
	"ghostline/game/driver"
	"ghostline/game/driver/human"
	"ghostline/internal/geom"
)

// Kind is a sort of simulated participant.
type Kind string

// The kinds, which participants take in turn.
const (
	Slow      Kind = "slow"
	Fast      Kind = "fast"
	Improving Kind = "improving" // hesitant in the warm-up, and quicker in every race
	Crashing  Kind = "crashing"
)

// Kinds returns them all.
func Kinds() []Kind { return []Kind{Slow, Fast, Improving, Crashing} }

const (
	// An improving participant lifts off at hesitantMPS in the warm-up, and at nothing in the last race.
	hesitantMPS = 10.0
	// One who crashes holds full lock for swerveTicks, and then does nothing for up to dazedTicks. That happens every
	// crashTicks, give or take half.
	swerveTicks, dazedTicks, crashTicks = game.TicksPerSecond, 3 * game.TicksPerSecond, 25 * game.TicksPerSecond

	// A participant is the first of mostDraws people whose pace is within nearPace of theirs, or else the nearest.
	mostDraws, nearPace = 12, 0.04

	peopleStream = 0xe4905 // keeps a participant's numbers apart from other uses of the seed
)

// participant is a simulated person of some kind.
type participant struct {
	kind   Kind
	person human.Person
	rng    *rand.Rand
}

// newParticipant returns the one of a number. Numbers take a study's arms in turn, so each arm gets every kind.
func newParticipant(number, arms int, o *Options) *participant {
	rng := rand.New(rand.NewPCG(o.Seed, peopleStream+uint64(number)))
	kind := Kinds()[(number-1)/max(arms, 1)%len(Kinds())]
	// As shares of the best scripted driver's speed.
	paces := map[Kind][2]float64{Slow: {0.5, 0.7}, Fast: {0.9, 1}, Improving: {0.8, 0.95}, Crashing: {0.7, 0.9}}[kind]
	pace := geom.Lerp(paces[0], paces[1], rng.Float64())
	p := &participant{kind: kind, rng: rng}
	// Not every family has people of every pace.
	for i := 0; i < mostDraws && math.Abs(p.person.Pace-pace) > nearPace; i++ {
		person := o.Families[rng.IntN(len(o.Families))].AtPace(rng.Uint64(), pace)
		if math.Abs(person.Pace-pace) < math.Abs(p.person.Pace-pace) {
			p.person = person
		}
	}
	return p
}

// seat returns the participant's driver for a race, which is a share of the way through their visit.
func (p *participant) seat(seat driver.Seat, share float64) driver.Driver {
	d := driver.NewPerson(p.person, seat)
	switch p.kind {
	case Fast:
		return &heedless{Driver: d, car: seat.Car}
	case Improving:
		return &hesitant{d, seat.Car, geom.Lerp(hesitantMPS, game.Classic.TopSpeedMPS, share)}
	case Crashing:
		return &crashing{Driver: d, rng: p.rng, dazedUntil: game.StartTick}
	default:
		return d
	}
}

// heedless lifts for no other car, and so runs up on one that an outage has stopped.
type heedless struct {
	driver.Driver
	car  int
	seen game.State
}

func (h *heedless) Drive(s *game.State) (game.Input, error) {
	h.seen.CopyFrom(s)
	for car := range h.seen.Cars {
		if car != h.car {
			h.seen.Cars[car].Shield = 1 // drivers ignore a car that they would pass through
		}
	}
	return h.Driver.Drive(&h.seen)
}

type hesitant struct {
	driver.Driver
	car     int
	mostMPS float64
}

func (h *hesitant) Drive(s *game.State) (game.Input, error) {
	input, err := h.Driver.Drive(s)
	if s.Cars[h.car].Speed() > h.mostMPS {
		input.Throttle = 0
	}
	return input, err
}

type crashing struct {
	driver.Driver
	rng                  *rand.Rand
	swerveAt, dazedUntil game.Tick
	steer                float64
}

func (c *crashing) Drive(s *game.State) (game.Input, error) {
	if s.Tick >= c.dazedUntil {
		c.swerveAt = s.Tick + crashTicks/2 + game.Tick(c.rng.IntN(crashTicks))
		c.dazedUntil = c.swerveAt + swerveTicks + game.Tick(c.rng.IntN(dazedTicks))
		c.steer = float64(2*c.rng.IntN(2) - 1)
	}
	switch {
	case c.swerveAt == 0 || s.Tick < c.swerveAt:
		return c.Driver.Drive(s)
	case s.Tick < c.swerveAt+swerveTicks:
		return game.NewInput(c.steer, 1, 0), nil
	}
	return game.Input{}, nil
}

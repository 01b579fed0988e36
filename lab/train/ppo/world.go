package ppo

import (
	"math/rand/v2"

	"ghostline/game"
	"ghostline/game/driver/policy"
	"ghostline/internal/geom"
)

const (
	decisionTicks = policy.DecisionTicks
	decisionS     = decisionTicks * game.TickSeconds

	leastRounds, mostRounds = 4, 9 // for which a world lasts

	leastSpacingM, mostSpacingM = 5, 16 // in a pack

	wetShare, wettest, damagedShare = 0.3, 0.55, 0.2
	// Some cars are held to a speed limit. They learn to drive at any pace, and give the others someone to pass.
	limitedAlone, limitedInTraffic = 0.1, 0.25
	leastLimitMPS, mostLimitShare  = 5.0, 0.7 // of the top speed
	mostObstacles                  = 3

	// An episode ends at a wall, as in the thesis, and where a race would call on the recovery code.
	facingRoad, stalledMPS, stalledDecisions = 0.4, 1.5, 25

	// In practice a road may be more slippery than it looks, so that a driver keeps something in hand.
	mostSlick = 0.12

	// A good driver seldom errs, and so would seldom learn. A lone car that slips mostly tries that place again.
	slipOffRoadM, slipWallM = 0.3, 1.9
	retryShare, retryRounds = 0.85, 2
	leastRunUpM, mostRunUpM = 100.0, 220.0
)

// world is some cars on one road. A checkpoint holds its exported fields.
type world struct {
	Road   int
	Rounds int // that are left
	State  game.State
	Slick  float64 // the share of the grip that is missing, unknown to the sensors
	SlipM  float64 // where a car last crashed or nearly did, or 0
	Seats  []seat  // of the first cars; the others stand in the way

	race     *game.Race
	rally    bool // the road is a rally stage, whose finish a car may reach
	controls []game.Control
	before   []game.Car
}

type seat struct {
	policy.Controls
	LimitMPS float64
	Stalled  int
	// For the PID reward: the gates that the car has passed in a row, and the chances that it has used.
	InRow, Faults int
}

// outcome is what came of one car's decision.
type outcome struct {
	reward, metres float32
	crashed        bool
	spared         bool // the crash cost a chance, and the episode goes on
	arrived        bool // at the finish of a rally stage
}

func newWorld(roads *roadSet, road, cars int) (*world, error) {
	w := &world{Road: road, Seats: make([]seat, cars)}
	if err := w.open(roads); err != nil {
		return nil, err
	}
	w.State = *w.race.Grid(cars)
	w.State.Tick = game.StartTick
	for i := range w.Seats {
		w.Seats[i].LimitMPS = policy.NoLimitMPS
	}
	return w, nil
}

func (w *world) open(roads *roadSet) error {
	race, err := roads.roads[w.Road]()
	if err != nil {
		return err
	}
	w.race, w.rally = new(*race), roads.rally
	w.race.Class = roads.class
	return nil
}

// scatter starts the cars somewhere along the road, as a pack. After the thesis's lessons, it draws their conditions too.
func (w *world) scatter(rng *rand.Rand, lesson int) {
	course := w.race.Course
	w.Rounds = leastRounds + rng.IntN(mostRounds-leastRounds+1)
	along := between(rng, 0, course.LengthM)
	switch {
	case w.rally:
		along = between(rng, 0, course.FinishM-mostSpacingM*float64(len(w.Seats)+1))
	case !course.Track.Closed:
		along = between(rng, course.StartM, lastStartM(w.race))
	}
	spacingM, speed := between(rng, leastSpacingM, mostSpacingM), max(between(rng, -4, 10), 0)
	for i := range w.Seats {
		along += spacingM
		w.put(i, along, speed, rng)
	}
	if lesson < lessonCount {
		return
	}
	if lesson == practiceLesson {
		w.Slick = between(rng, 0, mostSlick)
	}
	if rng.Float64() < wetShare {
		w.State.Grip = between(rng, wettest, 1)
	}
	limited := limitedAlone
	if len(w.Seats) > 1 {
		limited = limitedInTraffic
		for range rng.IntN(mostObstacles + 1) {
			w.State.Cars = append(w.State.Cars, game.Car{})
			w.put(len(w.State.Cars)-1, along+between(rng, 20, 600), 0, rng)
		}
	}
	for i := range w.Seats {
		if rng.Float64() < limited {
			w.Seats[i].LimitMPS = between(rng, leastLimitMPS, mostLimitShare*w.race.Class.TopSpeedMPS)
		}
		if rng.Float64() < damagedShare {
			w.State.Cars[i].Damage = rng.Float64()
		}
	}
}

// retry sends a lone car back to before its last slip.
func (w *world) retry(rng *rand.Rand) {
	if len(w.Seats) == 1 && w.SlipM > 0 && rng.Float64() < retryShare {
		along := w.SlipM - between(rng, leastRunUpM, mostRunUpM)
		if !w.race.Course.Track.Closed {
			along = max(along, w.race.Course.StartM)
		}
		w.put(0, along, between(rng, 0, 10), rng)
		w.Rounds = retryRounds
	}
	w.SlipM = 0
}

// put sets a car down anywhere across the road, a little askew, and intangible until it is clear of the others.
func (w *world) put(car int, along, speed float64, rng *rand.Rand) {
	const askewRad, edgeM = 0.25, 1.5
	c := &w.State.Cars[car]
	*c = game.Car{Damage: c.Damage, Shield: 1}
	w.race.Place(c, along, between(rng, -1, 1)*(w.race.Course.At(along).HalfWidth-edgeM))
	c.Heading = geom.WrapAngle(c.Heading + between(rng, -askewRad, askewRad))
	c.Vel = c.Nose().Scale(speed)
	// On a loop's last stretch the next gate is the line, whose distance is 0 again.
	for w.race.GateAlong(c.Gates) <= c.Along && (c.Gates == 0 || w.race.GateAlong(c.Gates) > 0) {
		c.Gates++
	}
}

func (w *world) sense(readings []float32) {
	for i := range w.Seats {
		policy.Read(readings[i*policy.Sensors:], w.race, &w.State, i, w.Seats[i].LimitMPS)
	}
}

// act carries out one answer for each seat.
func (w *world) act(answers []float32, score *scoring, outcomes []outcome, rng *rand.Rand) {
	cars := w.State.Cars
	w.before = append(w.before[:0], cars...)
	if w.controls == nil {
		w.controls = make([]game.Control, len(cars))
	}
	var last [game.MaxCars]policy.Controls
	for i := range w.Seats {
		last[i] = w.Seats[i].Controls
		w.Seats[i].Set(float64(answers[i*policy.Actions]), float64(answers[i*policy.Actions+1]))
	}
	sensed := w.State.Grip
	w.State.Grip *= 1 - w.Slick
	for range decisionTicks {
		for i := range w.Seats {
			w.controls[i].Input = w.Seats[i].Next(cars[i].Speed(), w.Seats[i].LimitMPS)
		}
		w.race.Step(&w.State, w.controls)
	}
	w.State.Grip = sensed
	for i := range w.Seats {
		s, c := &w.Seats[i], &cars[i]
		m := move{w.race, &w.State, &w.before[i], c, w.race.Bearing(c), s.Goal - last[i].Goal, s.Pedal - last[i].Pedal}
		s.Stalled++
		if c.Speed() > stalledMPS {
			s.Stalled = 0
		}
		crashed := c.Scrape > 0 || s.Stalled > stalledDecisions || c.Nose().Dot(m.at.Road.Dir) < facingRoad
		arrived := w.rally && c.Finished()
		outcomes[i] = score.judge(&m, s, crashed && !arrived, arrived)
		if crashed || m.offRoadM() > slipOffRoadM || m.wallM() < slipWallM {
			w.SlipM = c.Along
		}
	}
	for i := range w.Seats {
		w.restart(i, outcomes[i], rng)
	}
}

// restart sets a car down again, if it must be: after a finish at the start, with a chance left at its last gate, and
// after any other crash where it is.
func (w *world) restart(car int, o outcome, rng *rand.Rand) {
	s, c := &w.Seats[car], &w.State.Cars[car]
	switch {
	case o.arrived:
		*s = seat{LimitMPS: s.LimitMPS}
		w.put(car, w.race.Course.StartM, 0, rng)
	case o.spared:
		*s = seat{LimitMPS: s.LimitMPS, Faults: s.Faults}
		w.put(car, lastGateM(w.race, c), 0, rng)
	case o.crashed:
		*s = seat{LimitMPS: s.LimitMPS}
		w.put(car, c.Along, between(rng, 0, 8), rng)
	}
}

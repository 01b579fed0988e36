package ghost

import (
	"math"
	"reflect"
	"slices"
	"strings"
	"testing"

	"ghostline/game"
	"ghostline/game/driver"
	"ghostline/game/driver/human"
	"ghostline/game/ghost/sense"
	"ghostline/game/neural"
	"ghostline/tracks/format/trackfile"
)

func check(t testing.TB, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

// session is one car on the track, watched by the shipped model.
type session struct {
	t       testing.TB
	pilot   *Pilot
	race    *game.Race
	state   *game.State
	history *History
	drive   func(*game.State) game.Control
}

func newSession(t testing.TB, track string, memory *Memory) *session {
	t.Helper()
	model, err := Shipped()
	check(t, err)
	course, err := trackfile.Load(track)
	check(t, err)
	s := &session{t: t, pilot: NewPilot(model), race: game.NewRace(course, game.MaxLaps), history: &History{Memory: memory}}
	s.state = s.race.Grid(1)
	s.history.Add(&s.state.Cars[0])
	s.drive = s.slalom
	return s
}

// slalom is a driver unlike any that the model was trained on: they swing across the road, and slow down, by the
// distance alone.
func (s *session) slalom(state *game.State) game.Control {
	car, course := &state.Cars[0], s.race.Course
	turns := 2 * math.Pi * car.Along / course.LengthM
	road := course.At(car.Along + 9)
	aim := road.Beside(2.5 * math.Sin(17*turns)).Sub(car.Pos).Local(car.Nose())
	push := min(15+3*math.Sin(11*turns), 0.75*driver.LineOf(course, game.Classic).Speed(car.Along+10)) - car.Speed()
	return game.Control{Input: game.NewInput(game.Classic.SteerFor(2*aim.Y/aim.Dot(aim), car.Speed(), 1), push, -push/2)}
}

func (s *session) seat(d driver.Driver) {
	s.drive = func(state *game.State) game.Control {
		input, err := d.Drive(state)
		check(s.t, err)
		return game.Control{Input: input}
	}
}

func (s *session) step() {
	s.race.Step(s.state, []game.Control{s.drive(s.state)})
	s.history.Add(&s.state.Cars[0])
	s.pilot.Watch(s.race, s.state, 0, s.history)
}

func (s *session) run(seconds float64) {
	for range game.Ticks(seconds) {
		s.step()
	}
}

// outage drives on for 3 s with a ghost beside the car, and returns the mean distance between them.
func (s *session) outage() (meanM float64) {
	const ticks = 3 * game.TicksPerSecond
	var plan Plan
	alone := s.state.Clone()
	s.pilot.TakeOver(&plan, s.race, alone, 0, s.history)
	for age := range game.Tick(ticks) {
		s.pilot.Ask(&plan, alone, 0, &alone.Cars[0], age)
		check(s.t, s.pilot.Decide())
		s.race.Step(alone, []game.Control{{Input: plan.Input(&alone.Cars[0]), Ghost: true}})
		s.step()
		meanM += alone.Cars[0].Pos.Dist(s.state.Cars[0].Pos) / ticks
	}
	return meanM
}

// lap returns the mean error of outages all round the present lap.
func (s *session) lap() float64 {
	s.run(max(game.StartTick-s.state.Tick, 0).Seconds())
	sum, count := 0.0, 0.0
	for lap := s.race.LapsDone(&s.state.Cars[0]); s.race.LapsDone(&s.state.Cars[0]) == lap; count++ {
		sum += s.outage()
	}
	return sum / count
}

func (s *session) briefing(h *History) (b Briefing) {
	check(s.t, s.pilot.Brief(&b, s.race, s.state, 0, h))
	return b
}

func TestTheGhostLearnsADriverFromLapToLapAndFromRaceToRace(t *testing.T) {
	s := newSession(t, "parkland", nil)
	first := s.lap()
	s.lap()
	if third := s.lap(); third > first/2 {
		t.Errorf("it errs by %.2f m on the first lap, and %.2f m on the third", first, third)
	}
	if again := newSession(t, "parkland", s.history.Memory).lap(); again > first*0.6 {
		t.Errorf("it errs by %.2f m on the first lap, and %.2f m on that of the next race", first, again)
	}
}

func TestWhatIsLearnedOnOneTrackHelpsFromTheStartOfTheNext(t *testing.T) {
	if share := errorIfKnown(t, "parkland", "downtown"); share > 0.9 {
		t.Errorf("it errs %.2f times as much as if it knew nothing", share)
	}
}

// Laps of an oval repeat closely, which says nothing of a track with corners.
func TestWhatIsLearnedOnAnOvalDoesNoHarmOnTheNextTrack(t *testing.T) {
	if share := errorIfKnown(t, "speedway", "parkland"); share > 1 {
		t.Errorf("it errs %.2f times as much as if it knew nothing", share)
	}
}

// errorIfKnown returns the error early in a race after one on another track, over that with a driver who is new.
func errorIfKnown(t *testing.T, earlier, track string) float64 {
	t.Helper()
	var knownM, unknownM float64
	for seed, family := range slices.Repeat(human.Families(), 3) {
		start := func(track string, memory *Memory) *session {
			s := newSession(t, track, memory)
			s.seat(driver.NewPerson(family.Draw(uint64(seed)), driver.Seat{Race: s.race}))
			return s
		}
		before := start(earlier, nil)
		before.run(60)
		known, unknown := start(track, before.history.Memory), start(track, nil)
		known.run(5)
		unknown.run(5)
		for range 5 {
			knownM, unknownM = knownM+known.outage(), unknownM+unknown.outage()
		}
	}
	return knownM / unknownM
}

func TestNothingIsLearnedFromAGhostsDriving(t *testing.T) {
	s := newSession(t, "parkland", nil)
	s.run(30)
	s.drive = func(state *game.State) game.Control { return game.Control{Input: s.slalom(state).Input, Ghost: true} }
	s.run(5) // the driver's last looks have had their turn
	before := s.briefing(s.history)
	s.run(20)
	after := s.briefing(s.history)
	if before.scores != after.scores || !reflect.DeepEqual(before.summary, after.summary) {
		t.Error("the profile has changed")
	}
}

func TestACopyAndABriefingKnowNothingOfWhatFollows(t *testing.T) {
	s, twin := newSession(t, "parkland", nil), newSession(t, "parkland", nil)
	s.run(110)
	twin.run(110)
	var copied History
	copied.CopyFrom(s.history)
	taken, then := s.briefing(s.history), s.state.Clone()
	s.run(100)
	s.state = then
	if want := twin.briefing(twin.history); !reflect.DeepEqual(taken, want) || !reflect.DeepEqual(s.briefing(&copied), want) {
		t.Error("later driving has reached them")
	}
}

func TestAGhostThatKnowsNothingKeepsOffTheWallsForTenSeconds(t *testing.T) {
	s := newSession(t, "parkland", nil)
	bot, err := driver.New("scripted:medium", driver.Seat{Race: s.race})
	check(t, err)
	s.seat(bot)
	for s.run(5); s.race.LapsDone(&s.state.Cars[0]) == 0; s.run(4) {
		s.history.Memory = nil
		var plan Plan
		alone := s.state.Clone()
		car := &alone.Cars[0]
		s.pilot.TakeOver(&plan, s.race, alone, 0, s.history)
		for age := range game.Ticks(10) {
			s.pilot.Ask(&plan, alone, 0, car, age)
			check(t, s.pilot.Decide())
			s.race.Step(alone, []game.Control{{Input: plan.Input(car), Ghost: true}})
		}
		if gainedM := s.race.ProgressM(car) - s.race.ProgressM(&s.state.Cars[0]); car.WallHits > 0 || gainedM < 120 {
			t.Errorf("from %.0f m it hit %d walls, and drove %.0f m", s.state.Cars[0].Along, car.WallHits, gainedM)
		}
	}
}

func TestAModelIsRefusedIfItDoesNotFitItsLayout(t *testing.T) {
	for want, meta := range map[string]map[string]string{
		`input layout "3"`:   {layoutKey: "3"},
		"no road_forecaster": {layoutKey: adaptiveLayout},
		"road_forecaster":    {layoutKey: adaptiveLayout, Road.key(): "AAAA"},
		"[batch, 134]":       {layoutKey: basicLayout},
	} {
		layer := neural.Dense{In: Inputs, Out: Outputs, Weights: make([]float32, Inputs*Outputs), Bias: make([]float32, Outputs)}
		file, err := neural.Decode("own.onnx", neural.Encode(neural.Network{Dense: []neural.Dense{layer}, Meta: meta}))
		check(t, err)
		if _, err := Open(file); err == nil || !strings.Contains(err.Error(), want) || !strings.Contains(err.Error(), "own.onnx") {
			t.Errorf("%v gave %v", meta, err)
		}
	}
}

// BenchmarkWatch gives what it costs to watch one car for one tick. The cars are many, so that their profiles do not
// all fit the fastest cache.
func BenchmarkWatch(b *testing.B) {
	const cars = 16
	s := newSession(b, "parkland", nil)
	s.state = s.race.Grid(cars)
	var drivers []driver.Driver
	for car := range cars {
		d, err := driver.New("human-like", driver.Seat{Race: s.race, Car: car})
		check(b, err)
		drivers = append(drivers, d)
	}
	var states []*game.State
	controls := make([]game.Control, cars)
	for s.state.Tick < game.Ticks(150) {
		for car, d := range drivers {
			controls[car].Input, _ = d.Drive(s.state) // a simulated person never fails
		}
		s.race.Step(s.state, controls)
		states = append(states, s.state.Clone())
	}
	histories := make([]History, cars)
	for i := 0; b.Loop(); i++ {
		state, car := states[i/cars%len(states)], i%cars
		histories[car].Add(&state.Cars[car])
		s.pilot.Watch(s.race, state, car, &histories[car])
	}
}

func TestEveryLayoutHasItsSize(t *testing.T) {
	s := newSession(t, "parkland", nil)
	s.run(20)
	b, car := s.briefing(s.history), &s.state.Cars[0]
	basic, adaptive := b.AppendBasic(nil, &s.pilot.scene, car, 0), b.Append(nil, &s.pilot.scene, car, 0)
	if len(basic) != sense.Inputs || len(adaptive) != RoadColumn || len(s.pilot.scratch) != Hands.Inputs() {
		t.Errorf("%d, %d and %d numbers", len(basic), len(adaptive), len(s.pilot.scratch))
	}
}

package game

import (
	"math"
	"slices"
	"testing"

	"ghostline/tracks"
)

// drive steps a race for a time, with each car following the road at an offset and a speed.
func drive(r *Race, s *State, seconds float64, offsetsAndSpeeds ...float64) {
	controls := make([]Control, len(s.Cars))
	for end := s.Tick + Ticks(seconds); s.Tick < end && !r.Over(s); {
		for i := range controls {
			controls[i] = follow(r, &s.Cars[i], offsetsAndSpeeds[2*i], offsetsAndSpeeds[2*i+1])
		}
		r.Step(s, controls)
	}
}

func TestNobodyMovesBeforeTheStartTick(t *testing.T) {
	r := stadium(t, 1)
	s := r.Grid(1)
	grid := s.Cars[0].Pos
	hold(r, s, StartTick.Seconds(), flatOut)
	if s.Cars[0].Pos != grid {
		t.Error("a false start")
	}
	if hold(r, s, TickSeconds, flatOut); s.Cars[0].Pos == grid {
		t.Error("the car stayed after the green light")
	}
}

func TestLapsAreCountedAndTimed(t *testing.T) {
	r := stadium(t, 2)
	s := started(r, 1)
	drive(r, s, 200, 0, 10)
	c, result := &s.Cars[0], r.Result(s, []Entrant{{Name: "one"}}).Cars[0]
	if !result.Finished || result.Laps != 2 || c.BestLapMS != c.LastLapMS {
		t.Fatalf("%+v", result)
	}
	if early := (s.Tick - StartTick).Seconds() - result.RaceTimeS; early < 0 || early >= TickSeconds {
		t.Errorf("finished at %v s, in the tick that ends %v s later", result.RaceTimeS, early)
	}
	if want := r.Course.LengthM / 10; math.Abs(result.BestLapS-want) > want/5 {
		t.Errorf("lap of %v s, want about %.0f", result.BestLapS, want)
	}
}

func TestDrivingRoundBackwardsCompletesNoLap(t *testing.T) {
	r := stadium(t, 1)
	s := started(r, 1)
	c := &s.Cars[0]
	launch(r, c, 1, 0, 180, 0)
	drive(r, s, 2.5*r.Course.LengthM/10, 0, -10)
	if c.Gates != 0 || !r.WrongWay(c) || c.Speed() < 5 {
		t.Errorf("%d gates, wrong way %t, at %.0f m/s", c.Gates, r.WrongWay(c), c.Speed())
	}
}

func TestCirclingOverTheLineCompletesNoLap(t *testing.T) {
	wide := tracks.TurnTile(30, 200)
	wide.WidthM, wide.EndWidthM = 40, 40
	r := raceOn(t, 1, true, slices.Repeat([]tracks.Segment{wide}, 12)...)
	s := started(r, 1)
	c := &s.Cars[0]
	launch(r, c, -1, -6, 0, 5)
	crossings := 0
	for range Ticks(120) {
		before := c.Along
		hold(r, s, TickSeconds, NewInput(1, 6-c.Speed(), 0))
		if math.Abs(c.Along-before) > 100 {
			crossings++
		}
	}
	if crossings < 20 || c.Gates != 1 || r.LapsDone(c) != 0 {
		t.Errorf("%d crossings gave %d gates and %d laps", crossings, c.Gates, r.LapsDone(c))
	}
}

func TestRunningAlongTheBarrierMissesNoGate(t *testing.T) {
	for _, offset := range []float64{-13, 9} {
		r := stadium(t, 1)
		s := started(r, 1)
		if drive(r, s, 130, offset, 8); !s.Cars[0].Finished() {
			t.Errorf("at offset %v: %d gates", offset, s.Cars[0].Gates)
		}
	}
}

func TestRankGoesByLapsThenGateThenDistance(t *testing.T) {
	r := stadium(t, 3)
	s := started(r, 6)
	for i, c := range []struct {
		gates int32
		along float64
	}{{3, 22}, {3, 28}, {4, 31}, {r.gatesPerLap + 1, 2}, {3, 300} /* it reversed there */, {3, 5}} {
		r.Place(&s.Cars[i], c.along, 0)
		s.Cars[i].Gates = c.gates
	}
	if got, want := r.Rank(s, nil), []int{3, 2, 1, 0, 5, 4}; !slices.Equal(got, want) {
		t.Errorf("order %v, want %v", got, want)
	}
}

func TestARaceEnds45SecondsAfterItsWinner(t *testing.T) {
	r := stadium(t, 1)
	s := started(r, 3)
	drive(r, s, 500, -3, 2, 3, 12, -3, 1.5)
	result := r.Result(s, make([]Entrant, 3))
	winner, second := result.Cars[0], result.Cars[1]
	if winner.Car != 1 || math.Abs(result.SimS-winner.RaceTimeS-45) > TickSeconds || second.Finished || second.Car != 0 {
		t.Errorf("%+v", result)
	}
}

func TestARaceInWhichNobodyDrivesEnds(t *testing.T) {
	r := stadium(t, 1)
	s := started(r, 1)
	if hold(r, s, 200, Input{}); !r.Over(s) {
		t.Error("still running")
	}
}

func TestAnOpenRoadIsDrivenOnceAndTheFinisherStops(t *testing.T) {
	for _, class := range Classes() {
		for _, rain := range []float64{0, 1} {
			r := raceOn(t, 3, false, tracks.StraightTile(600))
			r.Class = class
			r.Rain = rain
			s := started(r, 1)
			hold(r, s, 30, flatOut)
			if c := &s.Cars[0]; !c.Finished() || r.LapsDone(c) != 1 || c.WallHits > 0 || c.Vel.Len() > 0 {
				t.Errorf("%s in rain of %v: %+v", class.Name, rain, c)
			}
		}
	}
}

func TestRescueGoesBackToAFreeSpotAndStaysIntangibleUntilClear(t *testing.T) {
	r := stadium(t, 1)
	s := started(r, 2)
	lost, other := &s.Cars[0], &s.Cars[1]
	launch(r, lost, 38, 9, 120, 0)
	lost.Gates = 4
	gate := r.GateAlong(3)
	r.Place(other, gate, 0)

	controls := []Control{{Input: Input{Rescue: true}}, {}}
	r.Step(s, controls)
	if lost.Along > gate+0.1 || lost.Pos.Dist(other.Pos) < rescueClearM || !lost.Intangible() || r.WrongWay(lost) {
		t.Fatalf("rescued to %+v", lost)
	}
	other.Pos, other.Along = lost.Pos, lost.Along
	for range Ticks(5) {
		r.Step(s, controls)
	}
	if !lost.Intangible() || lost.CarHits > 0 {
		t.Fatalf("inside another car: %+v", lost)
	}
	// The key is still held, which must not rescue again.
	controls[0].Throttle = FullPedal
	for range Ticks(3) {
		r.Step(s, controls)
	}
	if lost.Intangible() || lost.Gates <= 4 {
		t.Errorf("after driving off: %+v", lost)
	}
}

func TestRescueNeverGainsGround(t *testing.T) {
	r := stadium(t, 2)
	states, _ := brawl(r, 16, 600, 3)
	for tick, s := range states {
		controls, car := make([]Control, 16), &s.Cars[(15+tick)%16]
		controls[(15+tick)%16].Rescue = true
		// A car that has fallen back behind its last gate may be put up to it.
		before, limit := *car, max(r.ProgressM(car), float64(car.Gates-1)*r.gateEveryM)
		if r.Step(s, controls); car.RescuedSince(&before) && r.ProgressM(car) > limit+0.1 {
			t.Fatalf("rescued from %.1f m to %.1f m", r.ProgressM(&before), r.ProgressM(car))
		}
	}
}

func TestAParkedCarStopsAtTheRoadside(t *testing.T) {
	r := raceOn(t, 1, false, tracks.StraightTile(100), tracks.TurnTile(30, 100), tracks.TurnTile(30, 100), tracks.StraightTile(300))
	for _, speed := range []float64{0, 15, 38} {
		s := started(r, 1)
		c := &s.Cars[0]
		launch(r, c, 110, 1, 0, speed)
		for range Ticks(10) {
			r.Step(s, []Control{{Mode: Parked}})
		}
		if offset := math.Abs(r.Bearing(c).Offset); c.Vel.Len() > 0 || offset < 4.5 || c.WallHits > 0 || !c.Intangible() {
			t.Errorf("from %v m/s: offset %.1f, %+v", speed, offset, c)
		}
	}
}

func TestACarOnABridgeDoesNotTouchOneBeneathIt(t *testing.T) {
	up, loop := tracks.StraightTile(150), tracks.TurnTile(270, 50)
	loop.SlopePct = 4
	r := raceOn(t, 1, false, up, loop, tracks.StraightTile(150))
	s := started(r, 2)
	r.Place(&s.Cars[0], 100, 0)
	r.Place(&s.Cars[1], 150+loop.Length()+50, 0)
	r.Step(s, make([]Control, 2))
	if a, b := &s.Cars[0], &s.Cars[1]; a.Pos.Dist(b.Pos) > 0.1 || a.CarHits > 0 || r.Spot(b).HeightM < 9 {
		t.Errorf("%+v\n%+v", a, b)
	}
}

func TestAVeryLongLapGivesTheFieldLongerToFinish(t *testing.T) {
	r := stadium(t, 1)
	for winnerS, wantS := range map[int32]float64{60: 105, 600: 750} {
		if tick, won := r.Deadline(&State{Cars: []Car{{FinishMS: winnerS * 1000}, {}}}); !won || (tick-StartTick).Seconds() != wantS {
			t.Errorf("after a winner's %d s, the race ends at tick %d", winnerS, tick)
		}
	}
}

package game

import (
	"math"
	"math/rand/v2"
	"testing"

	"ghostline/tracks"
)

func damageRace(t testing.TB, track tracks.Track, laps int) *Race {
	t.Helper()
	course, err := tracks.Compile(track)
	if err != nil {
		t.Fatal(err)
	}
	if course, err = course.WithPit(); err != nil {
		t.Fatal(err)
	}
	r := NewRace(course, laps)
	r.Damage = true
	return r
}

// inLane returns a lone car on the way through the pit lane, with the gates behind it passed.
func inLane(r *Race, intoM, speed, damage float64) (*State, *Car) {
	s := started(r, 1)
	c, along := &s.Cars[0], r.Course.Wrap(r.Course.Lane.EntryM+intoM)
	launch(r, c, along, r.LaneOffset(new(r.Course.At(along))), 0, speed)
	c.Damage, c.Gates = damage, int32(along/r.gateEveryM)+1
	return s, c
}

func TestDamageGoesByTheForceOfAHitAndOnlyWithTheOption(t *testing.T) {
	r := damageRace(t, tracks.Builtins()[0], 3)
	harm := func(speed float64) (wall, car float64) {
		s := started(r, 3)
		launch(r, &s.Cars[0], 130, r.Course.At(130).RightWall-2.3, 90, speed)
		launch(r, &s.Cars[1], 100, 0, 0, speed)
		launch(r, &s.Cars[2], 104.4, 0, 0, 0)
		for range 25 {
			r.Step(s, make([]Control, 3))
		}
		if s.Cars[0].WallHits != 1 || s.Cars[2].CarHits != 1 {
			t.Fatalf("at %v m/s, the cars missed: %+v", speed, s.Cars)
		}
		return s.Cars[0].Damage, s.Cars[2].Damage
	}
	lastWall, lastCar := -1.0, -1.0
	for _, speed := range []float64{1.5, 6, 14, 30} {
		wall, car := harm(speed)
		if wall <= lastWall || car <= lastCar || car > wall || speed < 2 && wall > 0.02 {
			t.Errorf("at %v m/s a wall does %v, and a car %v", speed, wall, car)
		}
		lastWall, lastCar = wall, car
	}
	r.Damage = false
	if wall, car := harm(30); wall+car > 0 {
		t.Errorf("without the option, a wall does %v, and a car %v", wall, car)
	}
}

func TestTheLimiterHoldsBetweenTheLinesAndOnlyAStopRepairs(t *testing.T) {
	r := damageRace(t, tracks.Builtins()[0], 3)
	lane := r.Course.Lane
	s, c := inLane(r, lane.LimitFromM-5, Classic.TopSpeedMPS, 0.5)
	for r.PitPhase(c) != PitExit {
		hold(r, s, TickSeconds, Input{Throttle: FullPedal})
		if phase := r.PitPhase(c); phase == OnRoad || !c.Intangible() || phase == PitLimited && c.Vel.Len() > lane.LimitMPS()+0.01 {
			t.Fatalf("phase %d: %+v", phase, c)
		}
	}
	if c.Damage != 0.5 {
		t.Errorf("driving through left damage of %v", c.Damage)
	}
	s, c = inLane(r, lane.LimitFromM+5, 20, 0.5)
	if hold(r, s, 5, Input{Brake: FullPedal}); c.Damage > 0 || c.Vel.Len() > 0 {
		t.Errorf("after standing on the brake: %+v", c)
	}
	c.Damage = 0.5
	if hold(r, s, TickSeconds, Input{Rescue: true, Throttle: FullPedal}); r.PitPhase(c) == OnRoad {
		t.Error("a rescue left the lane")
	}
	r.Place(c, c.Along, 0)
	before := c.Damage
	if hold(r, s, 1, Input{}); c.Damage != before {
		t.Error("a stop on the road repaired the car")
	}
}

func TestALaneInsideABendIsNoShortcut(t *testing.T) {
	for _, radius := range []float64{25, 45, 90} {
		track := tracks.Track{Name: "bend", Segments: []tracks.Segment{tracks.StraightTile(200), tracks.TurnTile(150, radius), tracks.StraightTile(200)}}
		endM := track.Length() - 200
		track.Pit = &tracks.Pit{WidthM: 8, LimitKPH: tracks.MaxPitLimitKPH, EntryM: 150, LimitStartM: 200, LimitEndM: endM, ExitM: endM + 50}
		r := damageRace(t, track, 1)
		// The lane's shortest line at the limit, against the centre line at two thirds of the tyres' grip.
		laneS := (endM - 200) * (1 - r.Course.At(endM-30).RightWall/radius) / r.Course.Lane.LimitMPS()
		if roadS := (endM - 200) / math.Sqrt(Classic.CorneringMPS2*2/3*radius); laneS <= roadS {
			t.Errorf("at a radius of %v m the lane takes %.1f s, and the road %.1f s", radius, laneS, roadS)
		}
	}
}

func TestNoCarGetsThroughThePitWall(t *testing.T) {
	rng := rand.New(rand.NewPCG(1, 1))
	for _, track := range tracks.Builtins()[:2] { // a lane on each side
		r := damageRace(t, track, 3)
		lane, hits := r.Course.Lane, int32(0)
		for range 150 {
			s, c := inLane(r, 0, 0, 0)
			along := lane.EntryM + lane.LimitFromM - 15 + rng.Float64()*(lane.LimitToM-lane.LimitFromM+30)
			launch(r, c, along, lane.Side*(r.Course.At(along).HalfWidth+pitWallM+float64(6*rng.IntN(2)-3)), 360*rng.Float64(), Classic.TopSpeedMPS)
			for range 40 {
				was := *c
				hold(r, s, TickSeconds, Input{Throttle: FullPedal})
				beside := lane.Limited(r.Course.IntoLane(was.Along)) && lane.Limited(r.Course.IntoLane(c.Along))
				if r.Spot(c).WallM <= 0 || beside && (r.PitPhase(&was) == OnRoad) != (r.PitPhase(c) == OnRoad) {
					t.Fatalf("%s: from %+v to %+v", track.Name, was, c)
				}
			}
			hits += c.WallHits
		}
		if hits < 100 {
			t.Errorf("%s: only %d hits", track.Name, hits)
		}
	}
}

func TestAGhostFinishesAStopWhateverItsPredictorSays(t *testing.T) {
	r := damageRace(t, tracks.Builtins()[0], 3)
	s, c := inLane(r, 0.7*r.Course.Lane.LimitFromM, 20, 0.5)
	for r.PitPhase(c) != OnRoad && s.Tick < StartTick+Ticks(15) {
		r.Step(s, []Control{{Input: Input{Steer: -FullSteer, Throttle: FullPedal}, Ghost: true}})
	}
	if r.Course.IntoLane(c.Along) < r.Course.Lane.LimitToM || c.Damage > 0 || c.WallHits > 0 {
		t.Errorf("%+v", c)
	}
}

func TestRewindingARaceWithDamageGivesTheSameState(t *testing.T) {
	r := damageRace(t, stadium(t, 1).Course.Track, 3)
	states, controls := brawl(r, 12, 1200, 1)
	checkRewinds(t, r, states, controls)
	// Nobody in a brawl stands still for long, so one car also makes a proper stop.
	s, c := inLane(r, 1, 10, 0.3)
	stop, given := []*State{s.Clone()}, [][]Control{}
	for range 400 {
		given = append(given, []Control{{Input: r.DriveLane(c, 1, 0)}})
		r.Step(s, given[len(given)-1])
		stop = append(stop, s.Clone())
	}
	checkRewinds(t, r, stop, given)
	states = append(states, stop...)
	seen, worst := map[PitPhase]bool{}, 0.0
	for _, s := range states {
		for i := range s.Cars {
			seen[r.PitPhase(&s.Cars[i])], worst = true, max(worst, s.Cars[i].Damage)
		}
	}
	if len(seen) <= int(PitExit) || worst < 0.5 {
		t.Errorf("the scene reached only the phases %v, and damage of %v", seen, worst)
	}
}

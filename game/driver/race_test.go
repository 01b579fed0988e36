package driver

import (
	"slices"
	"testing"

	"ghostline/game"
	"ghostline/game/driver/internal/random"
	"ghostline/tracks"
)

func ok[T any](value T, err error) T {
	if err != nil {
		panic(err)
	}
	return value
}

func defaultCourse() *tracks.Course {
	track, _ := tracks.Builtin(tracks.DefaultName)
	return ok(tracks.Compile(track))
}

func openRoad(segments ...tracks.Segment) *tracks.Course {
	return ok(tracks.Compile(tracks.Track{Name: "road", Segments: segments}))
}

// sized returns a segment of another width, with barriers a metre from the road.
func sized(s tracks.Segment, widthM float64) tracks.Segment {
	s.WidthM, s.EndWidthM = widthM, widthM
	s.Left, s.Right = tracks.Side{RunOffM: 1, RunOff: tracks.Grass}, tracks.Side{RunOffM: 1, RunOff: tracks.Grass}
	return s
}

// testRace is a race under test. A car without a driver stands still.
type testRace struct {
	*game.Race
	state    *game.State
	drivers  []Driver
	controls []game.Control
	rescues  int
}

func newRace(course *tracks.Course, laps int, seed uint64, specs ...string) *testRace {
	return seatAll(game.NewRace(course, laps), seed, specs...)
}

// oneLap returns a race in a class.
func oneLap(track tracks.Track, class *game.Class) *game.Race {
	race := game.NewRace(ok(tracks.Compile(track)), 1)
	race.Class = class
	return race
}

func seatAll(race *game.Race, seed uint64, specs ...string) *testRace {
	h := &testRace{Race: race, state: race.Grid(len(specs)), drivers: make([]Driver, len(specs)), controls: make([]game.Control, len(specs))}
	for i, spec := range specs {
		if spec != "" {
			h.drivers[i] = ok(New(spec, Seat{Race: race, Car: i, Seed: seed}))
		}
	}
	return h
}

func grid(spec string, cars int) []string { return slices.Repeat([]string{spec}, cars) }

// put sets a car down after the start, turned from the road's direction and moving along its nose.
func (h *testRace) put(car int, along, offset, turned, speed float64) *game.Car {
	c := &h.state.Cars[car]
	h.Place(c, along, offset)
	c.Heading += turned
	c.Vel, h.state.Tick = c.Nose().Scale(speed), game.StartTick
	for c.Gates = 0; h.GateAlong(c.Gates) <= along; {
		c.Gates++
	}
	return c
}

func (h *testRace) step() {
	for i, d := range h.drivers {
		if d == nil {
			continue
		}
		in := ok(d.Drive(h.state))
		if in.Rescue && !h.controls[i].Rescue {
			h.rescues++
		}
		h.controls[i].Input = in
	}
	h.Step(h.state, h.controls)
}

func (h *testRace) run(seconds float64) *testRace {
	for end := h.state.Tick + game.Ticks(seconds); h.state.Tick < end && !h.Over(h.state); {
		h.step()
	}
	return h
}

func (h *testRace) finish() *testRace { return h.run(3600) }

// tally returns how many cars did not finish, and the mean hits of a car.
func (h *testRace) tally() (unfinished int, wallHits, carHits float64) {
	for _, c := range h.state.Cars {
		if !c.Finished() {
			unfinished++
		}
		wallHits, carHits = wallHits+float64(c.WallHits), carHits+float64(c.CarHits)
	}
	cars := float64(len(h.state.Cars))
	return unfinished, wallHits / cars, carHits / cars
}

func TestSixteenCarsFinishEveryBuiltInTrack(t *testing.T) {
	for _, track := range tracks.Builtins() {
		t.Run(track.Name, func(t *testing.T) {
			t.Parallel()
			course := ok(tracks.Compile(track))
			for seed, spec := range []string{"scripted", "scripted", "scripted:hard", "human-like", "human-like"} {
				mostWallHits, mostCarHits := 0.75, 3.0 // for each car, in three laps
				if spec == "human-like" {
					mostWallHits, mostCarHits = 6, 6
				}
				h := newRace(course, game.DefaultLaps, uint64(seed), grid(spec, 16)...).finish()
				if unfinished, walls, cars := h.tally(); unfinished > 0 || walls > mostWallHits || cars > mostCarHits {
					t.Errorf("%s, seed %d: %d did not finish; each hit %.1f walls and %.1f cars", spec, seed, unfinished, walls, cars)
				}
			}
		})
	}
}

func TestAwkwardRoadsAreFinished(t *testing.T) {
	for _, widthM := range []float64{7, 14, 30} {
		radius := max(10, widthM*0.6)
		road := []tracks.Segment{
			tracks.StraightTile(250), tracks.TurnTile(180, radius), tracks.StraightTile(60), tracks.TurnTile(-90, radius),
			tracks.TurnTile(90, radius), tracks.StraightTile(120), tracks.TurnTile(-150, 30), tracks.StraightTile(100),
		}
		road[4].Surface, road[5].Surface, road[5].SlopePct, road[6].BankDeg = tracks.Dirt, tracks.Snow, -10, 8
		for i := range road {
			road[i] = sized(road[i], widthM)
		}
		course := openRoad(road...)
		for _, grip := range []float64{1, 0.6} {
			for spec, cars := range map[string]int{"scripted:hard": 1, "scripted": 8, "human-like": 8} {
				h := newRace(course, 1, 1, grid(spec, cars)...)
				h.state.Grip, h.state.Cars[cars/2].Damage = grip, 1-grip
				if unfinished, walls, _ := h.finish().tally(); unfinished > 0 || walls > 0.4*float64(cars-1) {
					t.Errorf("%s, %v m wide, grip %v: %d did not finish; each hit %.1f walls", spec, widthM, grip, unfinished, walls)
				}
			}
		}
	}
}

func TestRandomRoadsAreFinished(t *testing.T) {
	for seed := range uint64(40) {
		d := random.New(seed, 0)
		widthM := d.Between(7, 30)
		road := []tracks.Segment{sized(tracks.StraightTile(120), widthM)}
		for range 8 {
			turn := sized(tracks.TurnTile(d.Between(-150, 150), max(10, widthM*0.6)*(1+4*d.Share()*d.Share())), widthM)
			turn.BankDeg, turn.SlopePct = d.Between(-8, 8), d.Between(-10, 10)
			turn.Surface = []tracks.Surface{tracks.Asphalt, tracks.Asphalt, tracks.Dirt, tracks.Snow}[d.IntN(4)]
			widthM = min(max(widthM+d.Between(-4, 4), 7), 30)
			turn.EndWidthM = widthM
			road = append(road, turn, sized(tracks.StraightTile(d.Between(1, 90)), widthM))
		}
		course, grip := openRoad(road...), d.Between(0.6, 1)
		for _, spec := range []string{"scripted:hard", "human-like"} {
			h := newRace(course, 1, seed, spec)
			h.state.Grip = grip
			if unfinished, walls, _ := h.finish().tally(); unfinished+h.rescues > 0 || spec != "human-like" && walls > 1 {
				t.Errorf("%s, seed %d: %d did not finish, after %v wall hits and %d rescues", spec, seed, unfinished, walls, h.rescues)
			}
		}
	}
}

func TestASeedGivesOneRace(t *testing.T) {
	course := defaultCourse()
	for _, spec := range []string{"scripted", "human-like", "learned"} {
		hash := func(seed uint64) string { return newRace(course, 1, seed, grid(spec, 6)...).run(30).state.Hash() }
		if first := hash(1); first != hash(1) || first == hash(2) {
			t.Errorf("%s: the race does not follow from the seed", spec)
		}
	}
}

func TestTicksMaySkipAndRepeat(t *testing.T) {
	for _, spec := range []string{"scripted", "human-like", "learned"} {
		h := newRace(defaultCourse(), 1, 1, spec)
		for !h.Over(h.state) {
			switch old := h.state.Clone(); h.state.Tick % 37 {
			case 0:
				h.Step(h.state, h.controls)
			case 9:
				h.run(0.06).state.CopyFrom(old)
				h.Step(h.state, h.controls)
			}
			h.step()
		}
		if unfinished, walls, _ := h.tally(); unfinished > 0 || walls > 0 {
			t.Errorf("%s: %d did not finish, after %v wall hits", spec, unfinished, walls)
		}
	}
}

func TestDrivingAllocatesNothing(t *testing.T) {
	for _, spec := range []string{"scripted", "human-like", "learned"} {
		h := newRace(defaultCourse(), 1, 1, grid(spec, 8)...).run(10)
		if n := testing.AllocsPerRun(100, func() { h.state.Tick++; ok(h.drivers[4].Drive(h.state)) }); n > 0 {
			t.Errorf("%s allocates %v times a tick", spec, n)
		}
	}
}

func BenchmarkDrive(b *testing.B) {
	for _, spec := range []string{"scripted", "human-like", "learned"} {
		b.Run(spec, func(b *testing.B) {
			h := newRace(defaultCourse(), 1, 1, grid(spec, 16)...).run(4)
			var states []*game.State
			for range 2000 {
				states = append(states, h.run(game.TickSeconds).state.Clone())
			}
			b.ReportAllocs()
			for i := 0; b.Loop(); i++ {
				ok(h.drivers[i%16].Drive(states[i/16%len(states)]))
			}
		})
	}
}

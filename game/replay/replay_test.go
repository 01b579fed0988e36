package replay

import (
	"fmt"
	"math"
	"math/rand/v2"
	"slices"
	"strings"
	"testing"

	"ghostline/game"
	"ghostline/game/driver"
	"ghostline/internal/geom"
	"ghostline/tracks"
)

// recording is a replay, with all that went into it.
type recording struct {
	*Replay
	states []*game.State // by tick
	given  [][]game.Control
}

func ok[T any](value T, err error) T {
	if err != nil {
		panic(err)
	}
	return value
}

func ring() *game.Race {
	half := append([]tracks.Segment{tracks.StraightTile(100)}, slices.Repeat([]tracks.Segment{tracks.TurnTile(30, 30)}, 6)...)
	return game.NewRace(ok(tracks.Compile(tracks.Track{Name: "ring", Closed: true, Segments: slices.Repeat(half, 2)})), 1)
}

// record races scripted cars until the end, or for so many ticks. meddle may change the controls or the state.
func record(race *game.Race, cars int, ticks game.Tick, meddle func(*game.State, []game.Control)) recording {
	s := race.Grid(cars)
	var entrants []game.Entrant
	var drivers []driver.Driver
	for i := range cars {
		entrants = append(entrants, game.Entrant{Name: fmt.Sprint("Bøt ", i), Colour: i, Bot: i > 0})
		drivers = append(drivers, ok(driver.New("scripted", driver.Seat{Race: race, Car: i, Seed: 1})))
	}
	r := recording{Replay: New(race, entrants, s), states: []*game.State{s.Clone()}}
	for s.Tick < ticks && !race.Over(s) {
		controls := make([]game.Control, cars)
		for i, d := range drivers {
			controls[i].Input = ok(d.Drive(s))
		}
		if meddle != nil {
			meddle(s, controls)
		}
		race.Step(s, controls)
		r.Record(controls, s)
		r.states, r.given = append(r.states, s.Clone()), append(r.given, controls)
	}
	return r
}

// everyKind gives car 0 random controls of every kind, with values that no driver would.
func everyKind(seed uint64) func(*game.State, []game.Control) {
	random := rand.New(rand.NewPCG(seed, 0))
	floats := []float64{0, math.Copysign(0, -1), math.NaN(), math.Inf(1), 0.1, -17.3}
	float := func() float64 { return floats[random.IntN(len(floats))] }
	return func(_ *game.State, controls []game.Control) {
		if n := random.Uint64(); n%3 == 0 {
			controls[0] = game.Control{
				Input: game.Input{Steer: int8(n >> 8), Throttle: uint8(n >> 16), Brake: uint8(n >> 24), Rescue: n%50 == 0, Handbrake: n%7 == 0},
				Pin:   uint8(n>>40) * uint8(n>>48&1),
				Mode:  game.Mode(random.IntN(3)), Ghost: n>>32&1 == 0, Vel: geom.Vec{X: float(), Y: float()}, Heading: float(),
			}
		}
	}
}

func sameControl(a, b game.Control) bool {
	return a.Input == b.Input && a.Mode == b.Mode && a.Ghost == b.Ghost && a.Pin == b.Pin && overrideBits(&a) == overrideBits(&b)
}

func wantError(t *testing.T, err error, words string) {
	t.Helper()
	if err == nil || !strings.Contains(err.Error(), words) || strings.Contains(err.Error(), "\n") {
		t.Errorf("got the error %v, want one line with %q", err, words)
	}
}

func TestEveryControlAndStateComesBackWhereverTheRecordingEnds(t *testing.T) {
	for _, ticks := range []game.Tick{0, 1, 4, 5, 6, 199, 200, 201, 400, 403, 5000} {
		made := record(ring(), 4, ticks, everyKind(uint64(ticks)))
		r := ok(Decode(made.Encode()))
		last := made.states[len(made.states)-1]
		if result := ok(r.Verify()); result.StateHash != last.Hash() || r.Result().StateHash != last.Hash() {
			t.Errorf("%d ticks: the result is not that of the last state", ticks)
		}
		if r.LastTick != last.Tick || !slices.Equal(r.Entrants, made.Entrants) {
			t.Errorf("%d ticks: loaded tick %d and entrants %v", ticks, r.LastTick, r.Entrants)
		}
		count := 0
		for s, controls := range ok(r.Steps()) {
			if !s.Equal(made.states[count]) || !slices.EqualFunc(controls, made.given[count], sameControl) {
				t.Fatalf("%d ticks: tick %d differs", ticks, count)
			}
			count++
		}
		if count != len(made.given) {
			t.Errorf("got %d steps, want %d", count, len(made.given))
		}
	}
}

func TestVerifyNamesTheFirstTickAndCarThatDiffer(t *testing.T) {
	for at, want := range map[game.Tick]string{301: `tick 305, in car 2 ("Bøt 2")`, 402: "tick 403, in car 2"} {
		r := record(ring(), 3, 403, func(s *game.State, _ []game.Control) {
			if s.Tick == at {
				s.Cars[2].Vel.X++
			}
		})
		_, err := ok(Decode(r.Encode())).Verify()
		wantError(t, err, want)
	}
}

func TestVerifyRefusesAHeadStart(t *testing.T) {
	for _, cheat := range []func(*game.State){
		func(s *game.State) { s.Cars[0].Gates = 20 },
		func(s *game.State) { s.Cars[0].Vel.X = 30 },
		func(s *game.State) { s.Grip = 2 },
		func(s *game.State) { s.Tick = 1000 },
	} {
		race := ring()
		s := race.Grid(1)
		cheat(s)
		_, err := ok(Decode(New(race, make([]game.Entrant, 1), s).Encode())).Verify()
		wantError(t, err, "starting grid")
	}
}

func TestOtherPhysicsCanBeWatchedButNotResimulated(t *testing.T) {
	made := record(ring(), 2, 300, nil)
	made.Physics = game.PhysicsVersion + 1
	r := ok(Decode(made.Encode()))
	_, err := r.Verify()
	wantError(t, err, fmt.Sprintf("physics version %d, and this Ghostline has version %d", made.Physics, game.PhysicsVersion))
	_, err = r.Steps()
	wantError(t, err, "physics version")
	var s game.State
	if r.StateAt(250, &s); !s.Equal(made.states[250]) {
		t.Error("the sample is not the recorded state")
	}
}

func TestWatchingStaysCloseToTheRace(t *testing.T) {
	r := record(ring(), 2, 5000, nil)
	var s game.State
	for tick, truth := range r.states {
		r.StateAt(float64(tick), &s)
		for i := range s.Cars {
			got, want := &s.Cars[i], &truth.Cars[i]
			if s.Tick != truth.Tick || got.Pos.Dist(want.Pos) > 0.05 || math.Abs(geom.WrapAngle(got.Heading-want.Heading)) > 0.02 ||
				!want.Finished() && math.Abs(r.Race.ProgressM(got)-r.Race.ProgressM(want)) > 0.2 {
				t.Fatalf("tick %d: car %d is\n%+v, want\n%+v", tick, i, *got, *want)
			}
		}
	}
	for tick, want := range map[float64]game.Tick{-5: 0, math.NaN(): 0, math.Inf(1): r.LastTick} {
		if r.StateAt(tick, &s); !s.Equal(r.states[want]) {
			t.Errorf("tick %v does not give the state at %d", tick, want)
		}
	}
}

func TestARescueIsNotSmeared(t *testing.T) {
	r := record(ring(), 1, 500, func(s *game.State, controls []game.Control) { controls[0].Rescue = s.Tick == 402 })
	before, after := r.states[400].Cars[0].Pos, r.states[405].Cars[0].Pos
	var s game.State
	for tick := 400.0; tick <= 405; tick += 0.25 {
		if r.StateAt(tick, &s); before == after || s.Cars[0].Pos != before && s.Cars[0].Pos != after {
			t.Fatalf("at tick %v the car is at %v, on its way from %v to %v", tick, s.Cars[0].Pos, before, after)
		}
	}
}

func TestAFullRecordingKeepsWhatItHas(t *testing.T) {
	source := record(ring(), 2, 500, nil)
	r := New(source.Race, source.Entrants, source.states[0])
	r.rec.bytes = maxRecordedBytes
	for tick, controls := range source.given {
		r.Record(controls, source.states[tick+1])
	}
	if result := ok(ok(Decode(r.Encode())).Verify()); result.StateHash != source.states[blockTicks].Hash() {
		t.Errorf("the replay ends at tick %d, want %d", r.LastTick, blockTicks)
	}
}

// Nothing in a file marks the limit, so this holds for the replays of every release.
func TestARecordingThatReachedItsLimitSaysSoAlsoOnceLoaded(t *testing.T) {
	race := ring()
	s, controls := race.Grid(game.MaxCars), make([]game.Control, game.MaxCars)
	race.Laps = game.MaxLaps
	r := New(race, make([]game.Entrant, game.MaxCars), s)
	for !r.Truncated {
		for car := range controls { // an override that changes on every tick fills the file fastest
			controls[car].Heading++
		}
		r.Record(controls, s)
	}
	cutShort := func() game.Cutoff { return ok(readBody(r.body(), version, func() {})).Result().CutShort }
	if r.Result().CutShort != game.RecordingLimit || cutShort() != game.RecordingLimit {
		t.Errorf("the result is marked %q, and once loaded %q", r.Result().CutShort, cutShort())
	}
	r.blocks, r.LastTick = r.blocks[:len(r.blocks)-1], r.LastTick-blockTicks
	if got := cutShort(); got != game.Abandoned {
		t.Errorf("a race that ended just within the limit is marked %q", got)
	}
}

func defaultRace() recording {
	track, _ := tracks.Builtin(tracks.DefaultName)
	return record(game.NewRace(ok(tracks.Compile(track)), game.DefaultLaps), 8, math.MaxInt32, nil)
}

func BenchmarkRecord(b *testing.B) {
	source := defaultRace()
	var r *Replay
	b.ReportAllocs()
	for i := 0; b.Loop(); i++ {
		tick := i % len(source.given)
		if tick == 0 {
			r = New(source.Race, source.Entrants, source.states[0])
		}
		r.Record(source.given[tick], source.states[tick+1])
	}
	b.ReportMetric(float64(len(source.Encode()))/source.LastTick.Seconds(), "file-B/s")
}

func BenchmarkStateAt(b *testing.B) {
	r := defaultRace()
	var s game.State
	b.ReportAllocs()
	for i := 0; b.Loop(); i++ {
		r.StateAt(float64(i%r.ticks())+0.5, &s)
	}
}

func TestTheLargestFieldIsRecordedAndVerified(t *testing.T) {
	made := record(ring(), game.MaxCars, game.Ticks(120), nil)
	r := ok(Decode(made.Encode()))
	if _, err := r.Verify(); err != nil || !slices.Equal(r.Entrants, made.Entrants) {
		t.Errorf("%v; entrants %v", err, r.Entrants)
	}
}

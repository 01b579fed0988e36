package game

import (
	"math"
	"math/rand/v2"
	"os"
	"os/exec"
	"regexp"
	"sync"
	"testing"

	"pgregory.net/rapid"

	"ghostline/internal/geom"
	"ghostline/tracks"
)

// checkRewinds replays a short stretch from every tick, and returns which surfaces the cars were on.
func checkRewinds(t *testing.T, r *Race, states []*State, controls [][]Control) (surfaces [tracks.SurfaceCount]bool) {
	t.Helper()
	for from := range len(controls) - 10 {
		// Through Pack, as a client would get it.
		s := states[from].Clone()
		for i := range s.Cars {
			packed := s.Cars[i].Pack()
			s.Cars[i] = packed.Unpack()
			surfaces[r.Spot(&s.Cars[i]).Surface] = true
		}
		to := from + 1 + from%10
		for _, now := range controls[from:to] {
			r.Step(s, now)
		}
		if !s.Equal(states[to]) {
			t.Fatalf("ticks %d to %d differ on replay:\n%+v\n%+v", from, to, s, states[to])
		}
	}
	return surfaces
}

func TestRewindingAnyStretchGivesTheSameState(t *testing.T) {
	r := stadium(t, 2)
	states, controls := brawl(r, 12, 2500, 1)
	surfaces := checkRewinds(t, r, states, controls)
	var walls, cars int32
	for _, c := range states[len(states)-1].Cars {
		walls, cars = walls+c.WallHits, cars+c.CarHits
	}
	if walls < 20 || cars < 20 {
		t.Errorf("the scene had only %d wall hits and %d car hits", walls, cars)
	}
	for surface, seen := range surfaces {
		if !seen {
			t.Errorf("the scene never reached surface %d", surface)
		}
	}
}

// If this fails, the physics changed: raise PhysicsVersion, and train the models again.
func TestChaoticSceneIsPinnedToThePhysicsVersion(t *testing.T) {
	want := map[int]string{1: "7f8a1c1ecd397e71"}[PhysicsVersion]
	r := stadium(t, 2)
	var group sync.WaitGroup
	for range 3 { // at once, since rooms share a race's course and Box2D's tables
		group.Go(func() {
			states, _ := brawl(r, 16, 1500, 7)
			if got := states[len(states)-1].Hash(); got != want {
				t.Errorf("hash %s, want %s", got, want)
			}
		})
	}
	group.Wait()
}

func TestNoMultiplyAddIsFusedOnArm64(t *testing.T) {
	build := exec.CommandContext(t.Context(), "go", "build", "-gcflags=-S", ".", "../tracks", "../internal/geom", "./driver/human/anticipating", "./driver/human/heldout")
	build.Env = append(os.Environ(), "GOARCH=arm64", "CGO_ENABLED=0")
	listing, err := build.CombinedOutput()
	if err != nil || !regexp.MustCompile(`\tFMULD\t`).Match(listing) {
		t.Fatalf("no listing: %v\n%.500s", err, listing)
	}
	for _, line := range regexp.MustCompile(`\((\S+:\d+)\)\tFN?M(ADD|SUB)D`).FindAllSubmatch(listing, -1) {
		t.Errorf("%s: write the product as float64(a*b)", line[1])
	}
}

func TestStepWithoutContactsAllocatesNothing(t *testing.T) {
	r := stadium(t, 9)
	s, controls := started(r, 8), make([]Control, 8)
	allocations := testing.AllocsPerRun(1, func() {
		for range 500 {
			for i := range controls {
				controls[i] = follow(r, &s.Cars[i], float64(i%2*6-3), 10)
			}
			r.Step(s, controls)
		}
	})
	if allocations != 0 || s.Cars[0].Gates < 10 {
		t.Errorf("%v allocations over %d gates", allocations, s.Cars[0].Gates)
	}
}

func TestNoControlGetsACarThroughABarrier(t *testing.T) {
	races := []*Race{stadium(t, 1), raceOn(t, 1, false, tracks.StraightTile(150), tracks.TurnTile(-30, 15), tracks.StraightTile(150))}
	rapid.Check(t, func(t *rapid.T) {
		r := rapid.SampledFrom(races).Draw(t, "race")
		s := started(r, 2)
		along := rapid.Float64Range(3, r.Course.LengthM-8).Draw(t, "along")
		for i := range s.Cars {
			launch(r, &s.Cars[i], along+float64(5*i), 0, rapid.Float64Range(-180, 180).Draw(t, "heading"), Classic.TopSpeedMPS)
		}
		wild := rapid.OneOf(rapid.Float64Range(-500, 500), rapid.SampledFrom([]float64{math.NaN(), math.Inf(1)}))
		controls := []Control{
			{Input: Input{Steer: rapid.Int8().Draw(t, "steer"), Throttle: rapid.Uint8().Draw(t, "throttle")}},
			Override(geom.Vec{X: wild.Draw(t, "x"), Y: wild.Draw(t, "y")}, wild.Draw(t, "heading")),
		}
		for range 100 {
			r.Step(s, controls)
			for i := range s.Cars {
				c := &s.Cars[i]
				if inside := r.Spot(c).WallM > 0 && c.Vel.Len() < Classic.TopSpeedMPS+0.01; !inside {
					t.Fatalf("car %d is outside or too fast: %+v", i, c)
				}
			}
		}
	})
}

func FuzzAnyPackedCarIsSafeToStep(f *testing.F) {
	r := stadium(f, 1)
	noise := rand.NewChaCha8([32]byte{})
	for size := range 400 {
		data := make([]byte, size%(5*FieldCount))
		_, _ = noise.Read(data)
		f.Add(data)
	}
	f.Fuzz(func(t *testing.T, data []byte) {
		var packed Packed
		for i, b := range data {
			packed[i%FieldCount] = packed[i%FieldCount]<<8 ^ int32(int8(b))
		}
		s := &State{Tick: StartTick, Grip: 1, Cars: []Car{packed.Unpack(), packed.Unpack()}}
		for range 5 {
			r.Step(s, []Control{s.Cars[0].Hold(), {Input: Input{Rescue: true}}})
		}
		if again := s.Cars[0].Pack(); again.Unpack() != s.Cars[0] {
			t.Errorf("the stepped car does not survive packing: %+v", s.Cars[0])
		}
	})
}

func BenchmarkStep(b *testing.B) {
	r := stadium(b, 99)
	states, controls := brawl(r, 8, 2000, 1)
	for name, tick := range map[string]func(int) int{"free": func(int) int { return 10 }, "brawl": func(i int) int { return i % 2000 }} {
		b.Run(name, func(b *testing.B) {
			b.ReportAllocs()
			var s State
			for i := 0; b.Loop(); i++ {
				s.CopyFrom(states[tick(i)])
				r.Step(&s, controls[tick(i)])
			}
		})
	}
}

package assist

import (
	"math"
	"math/rand/v2"
	"testing"

	"ghostline/game"
	"ghostline/game/driver"
	"ghostline/tracks"
)

var both = Aids{Steering: true, Braking: true}

func ok[T any](value T, err error) T {
	if err != nil {
		panic(err)
	}
	return value
}

func course(name string) *tracks.Course {
	track, _ := tracks.Builtin(name)
	return ok(tracks.Compile(track))
}

func oneLap(course *tracks.Course, class *game.Class) *game.Race {
	race := game.NewRace(course, 1)
	race.Class = class
	return race
}

type player func(*game.State) game.Input

func holding(in game.Input) player { return func(*game.State) game.Input { return in } }

func bot(race *game.Race, spec string) player {
	d := ok(driver.New(spec, driver.Seat{Race: race}))
	return func(s *game.State) game.Input { return ok(d.Drive(s)) }
}

// drive returns the car at the end of a race alone.
func drive(race *game.Race, s *game.State, aids Aids, p player) game.Car {
	for !race.Over(s) {
		race.Step(s, []game.Control{{Input: aids.Apply(race, s, 0, p(s))}})
	}
	return s.Cars[0]
}

func TestAnAidOnlyTakesSpeedAwayAndLeavesIdleHandsAlone(t *testing.T) {
	rng, road := rand.New(rand.NewPCG(1, 2)), course(tracks.DefaultName)
	between := func(most float64) float64 { return most * (2*rng.Float64() - 1) }
	for i := range 4000 {
		race := oneLap(road, game.Classes()[i%len(game.Classes())])
		s := race.Grid(1)
		s.Tick = game.StartTick
		c := &s.Cars[0]
		race.Place(c, rng.Float64()*road.LengthM, between(12))
		c.Vel = c.Nose().Scale(20 + between(30))
		c.Heading += between(math.Pi) * rng.Float64()
		in := game.NewInput(between(1), between(2), between(1))

		if out := both.Apply(race, s, 0, in); out.Throttle > in.Throttle || out.Brake < in.Brake {
			t.Fatalf("%+v became %+v", in, out)
		}
		if out := (Aids{Braking: true}).Apply(race, s, 0, in); out.Steer != in.Steer {
			t.Fatalf("the braking aid steered: %+v became %+v", in, out)
		}
		if out := (Aids{Steering: true}).Apply(race, s, 0, in); out.Brake != in.Brake {
			t.Fatalf("the steering aid braked: %+v became %+v", in, out)
		}
		if out := (Aids{}).Apply(race, s, 0, in); out != in {
			t.Fatalf("with no aid, %+v became %+v", in, out)
		}
		if out := both.Apply(race, s, 0, game.Input{}); out.Steer != 0 || c.Speed() < 1 && out.Brake > 0 {
			t.Fatalf("nothing became %+v, at %.1f m/s", out, c.Speed())
		}
	}
}

func TestTheAidsWinNoRace(t *testing.T) {
	for _, name := range []string{"parkland", "downtown", "speedway"} {
		road := course(name)
		for _, class := range game.Classes() {
			race := oneLap(road, class)
			timeMS := func(aids Aids, p player) int32 { return drive(race, race.Grid(1), aids, p).FinishMS }
			alone := timeMS(Aids{}, bot(race, "scripted:hard"))
			for _, aids := range []Aids{{Steering: true}, {Braking: true}, both} {
				if aided := timeMS(aids, bot(race, "scripted:hard")); aided < alone {
					t.Errorf("%s, %s: a good driver takes %d ms alone, and %d ms with %+v", name, class.Name, alone, aided, aids)
				}
			}
			easy, carried := timeMS(Aids{}, bot(race, "scripted:easy")), timeMS(both, holding(game.NewInput(0, 1, 0)))
			t.Logf("%s, %s: hard %d, easy %d, the throttle alone %d", name, class.Name, alone, easy, carried)
			if carried > 0 && carried < easy {
				t.Errorf("%s, %s: the throttle alone takes %d ms, and an easy bot %d ms", name, class.Name, carried, easy)
			}
		}
	}
}

func TestTheAidsLetAPlayerMakeAPitStop(t *testing.T) {
	for _, track := range tracks.Builtins() {
		race := game.NewRace(ok(ok(tracks.Compile(track)).WithPit()), 5)
		race.Damage = true
		if race.Course.Lane == nil {
			continue
		}
		s := race.Grid(1)
		s.Cars[0].Damage = 1
		if c := drive(race, s, both, bot(race, "scripted:medium")); c.Damage > 0.2 || !c.Finished() {
			t.Errorf("%s: the damage is %.2f at the end, and it finished: %v", track.Name, c.Damage, c.Finished())
		}
	}
}

func TestTheAidsAllocateNothing(t *testing.T) {
	race := oneLap(course(tracks.DefaultName), game.Rally)
	s := race.Grid(1)
	s.Tick = game.StartTick
	if n := testing.AllocsPerRun(100, func() { both.Apply(race, s, 0, game.NewInput(1, 1, 0)) }); n > 0 {
		t.Errorf("%v allocations a tick", n)
	}
}

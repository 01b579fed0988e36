package hud

import (
	"math"
	"math/rand/v2"
	"strings"
	"testing"

	"ghostline/game"
	"ghostline/net/wire"
	"ghostline/tracks"
)

func TestAGapIsTheTimeBetweenTwoCarsAtOnePlace(t *testing.T) {
	course, err := tracks.Compile(tracks.Track{Name: "straight", Segments: []tracks.Segment{tracks.StraightTile(900)}})
	if err != nil {
		t.Fatal(err)
	}
	race := game.NewRace(course, 1)
	s, controls := race.Grid(2), make([]game.Control, 2)
	race.Place(&s.Cars[1], s.Cars[0].Along, 3) // side by side, but it sets off 1.5 s later
	var g gaps
	for s.Tick < game.StartTick+game.Ticks(15) {
		controls[0].Throttle = game.FullPedal
		if s.Tick == game.StartTick+game.Ticks(1.5) {
			controls[1].Throttle = game.FullPedal
		}
		if race.Step(s, controls); s.Tick%wire.SnapshotEveryTicks != 0 {
			continue
		}
		g.observe(race, s)
		if gap, known := g.behindS(s, 1, 0); known != (s.Cars[1].Gates > 0) || known && math.Abs(gap-1.5) > 0.02 {
			t.Fatalf("tick %d: a gap of %.3f s, known %t", s.Tick, gap, known)
		}
	}
	var late gaps
	late.observe(race, s)
	if _, known := late.behindS(s, 1, 0); known {
		t.Error("someone who has only just joined knows when the leader was here")
	}
}

// loop is some cars on an oval, which a test moves as it likes.
type loop struct {
	gaps
	race   *game.Race
	state  *game.State
	metres []float64 // from the start line
}

func newLoop(t *testing.T, laps int, metres ...float64) *loop {
	t.Helper()
	half := []tracks.Segment{tracks.StraightTile(400), tracks.TurnTile(180, 100)}
	course, err := tracks.Compile(tracks.Track{Name: "oval", Closed: true, Segments: append(half, half...)})
	if err != nil {
		t.Fatal(err)
	}
	race := game.NewRace(course, laps)
	return &loop{race: race, state: race.Grid(len(metres)), metres: metres}
}

// drive moves the cars at these speeds, and returns what car 0 reads beside car 1.
func (p *loop) drive(seconds float64, mps ...float64) string {
	gateM := p.race.GateAlong(1) - p.race.GateAlong(0)
	for range game.Ticks(seconds) {
		p.state.Tick++
		for i := range p.metres {
			c := &p.state.Cars[i]
			p.metres[i] += mps[i] * game.TickSeconds
			c.Along = p.race.Course.Wrap(p.race.Course.StartM + p.metres[i])
			for !c.Finished() && float64(c.Gates)*gateM <= p.metres[i] {
				c.Gates++
				if p.race.LapsDone(c) == p.race.Laps {
					c.FinishMS = 1
				}
			}
		}
		p.observe(p.race, p.state)
	}
	return p.words(p.race, p.state, 1, 0)
}

func TestGapsStayRightWhateverTheCarsDo(t *testing.T) {
	type leg struct {
		seconds, own, rival float64 // the speeds, in m/s
		want                string
	}
	const tick = game.TickSeconds
	for name, legs := range map[string][]leg{
		"in the wall":        {{5, 20, 20, "+2.0"}, {1, 0, 20, "+1.0"}, {4, 0, 20, "-3.0"}, {30, 0, 20, "-33.0"}},
		"a rival stops":      {{5, 20, 20, "+2.0"}, {10, 20, 0, "+12.0"}},
		"both stop":          {{5, 20, 20, "+2.0"}, {60, 0, 0, "+2.0"}, {5, 20, 20, "+2.0"}},
		"reversing":          {{9, 20, 20, "+2.0"}, {4, -5, 0, "+1.0"}, {8, -5, 0, "-1.0"}, {4, 20, 0, "+3.0"}},
		"a rescue":           {{5, 20, 20, "+2.0"}, {tick, -10 / tick, 0, "+1.5"}, {5, 20, 20, "+1.5"}},
		"a pit stop each":    {{5, 20, 20, "+2.0"}, {3, 0, 20, "-1.0"}, {3, 20, 0, "+2.0"}},
		"being lapped":       {{5, 20, 20, "+2.0"}, {80, 0, 20, "-1 lap"}, {70, 0, 20, "-2 laps"}, {60, 30, 0, "-58.0"}},
		"after the finish":   {{212, 20, 20, "+2.0"}, {1, 20, 20, "+2.0"}, {9, 20, 0, "+11.0"}},
		"having just joined": {{tick, 500 / tick, 0, "+540 m"}, {30, 20, 20, "+27.0"}},
	} {
		p := newLoop(t, 3, 45, 5)
		for i, l := range legs {
			if got := p.drive(l.seconds, l.own, l.rival); got != l.want {
				t.Errorf("%s, leg %d: the gap reads %q, want %q", name, i+1, got, l.want)
			}
		}
	}
}

func TestACarThatNeverLeavesTheGridSeesTheOthersGo(t *testing.T) {
	p := newLoop(t, 3, -20, -10)
	if grid, later := p.drive(3, 0, 0), p.drive(10, 0, 20); grid != "" || later != "-210 m" {
		t.Errorf("the gap reads %q and then %q", grid, later)
	}
}

func TestGapsGrowFromEachCarToTheOneBehindIt(t *testing.T) {
	random, p := rand.New(rand.NewPCG(1, 2)), newLoop(t, game.MaxLaps, 45, 5, 25, 15)
	speed := func() float64 { return []float64{0, -4, 2, 25, 40}[random.IntN(5)] + random.Float64()/100 }
	p.drive(10, 20, 20, 20, 20)
	for range 400 {
		gap := p.drive(0.1+3*random.Float64(), speed(), speed(), speed(), speed())
		if gap == "" || strings.HasPrefix(gap, "+") != (p.metres[0] > p.metres[1]) {
			t.Fatalf("at %v m the gap reads %q", p.metres, gap)
		}
		second, _ := p.behindS(p.state, 1, 0)
		third, known := p.behindS(p.state, 2, 0)
		if !known || second < third != (p.metres[1] > p.metres[2]) {
			t.Fatalf("at %v m the gaps are %.2f and %.2f s", p.metres, second, third)
		}
		if marks := len(p.cars[0].trace); marks > keptMarks+1 {
			t.Fatalf("%d marks are kept", marks)
		}
	}
}

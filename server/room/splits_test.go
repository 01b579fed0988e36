package room

import (
	"slices"
	"testing"
	"time"

	"ghostline/game"
	"ghostline/game/replay"
	"ghostline/net/wire"
	"ghostline/server/race"
	"ghostline/tracks"
)

func openRoad(t *testing.T) func(*Config) {
	course, err := tracks.Compile(tracks.Track{Name: "road", Segments: []tracks.Segment{
		tracks.StraightTile(200), tracks.TurnTile(90, 60), tracks.StraightTile(150), tracks.TurnTile(-90, 60), tracks.StraightTile(250),
	}})
	if err != nil {
		t.Fatal(err)
	}
	return func(c *Config) { c.Course = course }
}

// checkSplits fails unless each car's splits lead up to its finish, and are those that were shown during the race.
func checkSplits(t *testing.T, result game.Result, shown []game.Splits) {
	t.Helper()
	for _, car := range result.Cars {
		first, second := car.SplitsS[0], car.SplitsS[1]
		if ms := shown[car.Car]; first <= 0 || second <= first || car.RaceTimeS <= second || float64(ms[0])/1000 != first || float64(ms[1])/1000 != second {
			t.Errorf("%+v was shown as %v", car, ms)
		}
	}
}

func checkReplay(t *testing.T, report race.Report) {
	t.Helper()
	saved, err := replay.Decode(report.Replay.Encode())
	if err != nil {
		t.Fatal(err)
	}
	if verified, err := saved.Verify(); err != nil || !slices.Equal(verified.Cars, report.Result.Cars) {
		t.Errorf("the race gave %+v, and its replay %+v: %v", report.Result, verified, err)
	}
}

func TestASplitThatIsRewoundIsTimedFromThePlayersOwnInputs(t *testing.T) {
	t.Parallel()
	s := newStepper(t, openRoad(t))
	s.race(1, "scripted", lag(40*time.Millisecond))
	g, sim := s.guests[0], s.room.race.sim
	splitM := game.SplitsM(sim.Race.Course)[0]
	s.until("the split to be near", func() bool { return sim.State.Cars[0].Along > splitM-5 })
	g.link.Blackout(200 * time.Millisecond)
	s.until("the split", func() bool { return sim.State.Cars[0].Along >= splitM })
	crossed := sim.State.Tick
	if sim.Splits.Cars[0][0] != 0 {
		t.Error("a split was taken from a tick that can still change")
	}
	s.run(time.Second)
	late := s.joinAs(wire.Join{Key: "late"}, "", lag(0))
	result := s.finish()
	if !slices.ContainsFunc(s.reports[0].Gaps, func(g race.Gap) bool { return g.Fate == race.Filled && g.Start <= crossed && crossed < g.Start+g.Ticks }) {
		t.Errorf("no rewind covered tick %d: %+v", crossed, s.reports[0].Gaps)
	}
	checkSplits(t, result, g.frame.Splits)
	checkSplits(t, result, late.frame.Splits)
	checkReplay(t, s.reports[0])
}

func TestSplitsOutliveTheHost(t *testing.T) {
	t.Parallel()
	n := newLAN(t, openRoad(t), "a", "b", "c")
	n.race(0)
	timer := n.room().race.sim.Splits
	n.until("the first split", func() bool { return !slices.ContainsFunc(timer.Cars, func(s game.Splits) bool { return s[0] == 0 }) })
	n.run(300 * time.Millisecond)
	before := slices.Clone(timer.Cars)
	n.machines[0].dead = true
	result := n.finish(n.machines[1:]...).Result
	for _, car := range result.Cars {
		if car.SplitsS[0] != float64(before[car.Car][0])/1000 {
			t.Errorf("%+v had %v", car, before[car.Car])
		}
	}
	result.Cars = slices.DeleteFunc(result.Cars, func(c game.CarResult) bool { return c.Name == "a" })
	checkSplits(t, result, n.machines[2].frame.Splits)
}

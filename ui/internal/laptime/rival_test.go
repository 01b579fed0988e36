package laptime

import (
	"context"
	"errors"
	"math"
	"strings"
	"testing"

	"ghostline/game"
	"ghostline/game/driver"
	"ghostline/game/replay"
	"ghostline/tracks"
)

// raced records two bots, of which car 1 is the slower. If it is forged, that car leaps ahead once.
func raced(t *testing.T, closed bool, laps int, forged bool) *replay.Replay {
	t.Helper()
	half := []tracks.Segment{tracks.StraightTile(170)}
	for range 6 {
		half = append(half, tracks.TurnTile(30, 30))
	}
	if closed {
		half = append(half, half...)
	}
	course, err := tracks.Compile(tracks.Track{Name: "oval", Closed: closed, Segments: half})
	if err != nil {
		t.Fatal(err)
	}
	race := game.NewRace(course, laps)
	state, controls, bots := race.Grid(2), make([]game.Control, 2), make([]driver.Driver, 2)
	r := replay.New(race, []game.Entrant{{Name: "Quick"}, {Name: "Slow", Colour: 1}}, state)
	for car, spec := range []string{"scripted:hard", "scripted:easy"} {
		if bots[car], err = driver.New(spec, driver.Seat{Race: race, Car: car}); err != nil {
			t.Fatal(err)
		}
	}
	for !race.Over(state) {
		for car, bot := range bots {
			controls[car].Input, _ = bot.Drive(state)
		}
		if race.Step(state, controls); forged && state.Tick == game.StartTick+50 {
			state.Cars[1].Pos.X++
		}
		r.Record(controls, state)
	}
	return r
}

func bestMS(r *replay.Replay, place int) int {
	return int(math.Round(r.Result().Cars[place].BestLapS * 1000))
}

func TestARivalsTraceRetracesTheRecordedCar(t *testing.T) {
	for _, closed := range []bool{true, false} {
		laps, start := 1, Standing
		if closed {
			laps, start = 2, Flying
		}
		r := raced(t, closed, laps, false)
		rival, err := RivalFrom(t.Context(), r, 1, bestMS(r, 1)) // its last lap ends on the replay's last tick
		if err != nil {
			t.Fatal(err)
		}
		lap := rival.Record
		if lap.Start != start || lap != rival.Laps[start] || lap.Name != "Slow" || (rival.Laps[Flying] != nil) != closed {
			t.Fatalf("closed %v: %+v", closed, rival)
		}
		var s game.State
		beganMS := r.Result().Cars[1].RaceTimeS*1000 - float64(lap.MS())
		if off := RaceMS(float64(rival.Began)) - beganMS; math.Abs(off) > 2*msPerTick {
			t.Errorf("closed %v: the lap's beginning is off by %v ms", closed, off)
		}
		for ms := 0.0; ms < float64(lap.MS()); ms += 250 {
			r.StateAt(float64(game.StartTick)+(beganMS+ms)/msPerTick, &s)
			if trace, ok := lap.Trace.At(r.Race, ms); !ok || trace.Pos.Dist(s.Cars[1].Pos) > 0.2 {
				t.Fatalf("closed %v, at %v ms: the trace is at %v, and the car at %v", closed, ms, trace.Pos, s.Cars[1].Pos)
			}
		}
	}
}

func TestAFalseRecordMakesNoRival(t *testing.T) {
	honest, forged := raced(t, true, 1, false), raced(t, true, 1, true)
	for _, c := range []struct {
		replay     *replay.Replay
		car, lapMS int
		says       string
	}{
		{forged, 1, bestMS(forged, 1), "altered"},
		{honest, 1, bestMS(honest, 1) - 1, "no lap of the record’s time"},
		{honest, 1, bestMS(honest, 0), "no lap of the record’s time"},
		{honest, 2, bestMS(honest, 1), "the record’s car"},
		{honest, -1, bestMS(honest, 1), "the record’s car"},
	} {
		if _, err := RivalFrom(t.Context(), c.replay, c.car, c.lapMS); err == nil || !strings.Contains(err.Error(), c.says) {
			t.Errorf("car %d in %d ms: %v", c.car, c.lapMS, err)
		}
	}
	ctx, cancel := context.WithCancel(t.Context())
	cancel()
	if _, err := RivalFrom(ctx, honest, 1, bestMS(honest, 1)); !errors.Is(err, context.Canceled) {
		t.Errorf("once cancelled: %v", err)
	}
}

package driver

import (
	"fmt"
	"testing"

	"ghostline/game"
	"ghostline/tracks"
	"ghostline/tracks/generate"
)

// damageRace is a race with damage, in which every car starts with so much.
func damageRace(track tracks.Track, laps int, seed uint64, damage float64, specs ...string) *testRace {
	h := newRace(ok(ok(tracks.Compile(track)).WithPit()), laps, seed, specs...)
	h.Damage = true
	for i := range h.state.Cars {
		h.state.Cars[i].Damage = damage
	}
	return h
}

// stayOut takes the pit stops from a race's drivers.
func (h *testRace) stayOut() *testRace {
	for i, d := range h.drivers {
		h.drivers[i] = d.(*pitting).Driver
	}
	return h
}

// stops runs the race to its end, and returns how many full repairs there were.
func (h *testRace) stops() (count int) {
	for before := h.state.Clone(); !h.Over(h.state); before.CopyFrom(h.state) {
		h.step()
		for i := range before.Cars {
			if before.Cars[i].Damage > 0 && h.state.Cars[i].Damage == 0 {
				count++
			}
		}
	}
	return count
}

func (h *testRace) meanS() (mean float64) {
	for _, c := range h.Result(h.state, make([]game.Entrant, len(h.state.Cars))).Cars {
		mean += c.RaceTimeS / float64(len(h.state.Cars))
	}
	return mean
}

func TestABadlyDamagedBotStopsOnceAndGainsByIt(t *testing.T) {
	for _, track := range tracks.Builtins() {
		h := damageRace(track, 5, 1, 0.9, "scripted:hard")
		stops, out := h.stops(), damageRace(track, 5, 1, 0.9, "scripted:hard").stayOut().finish()
		t.Logf("%s: %.1f s with a stop, %.1f s without", track.Name, h.meanS(), out.meanS())
		if hits := h.state.Cars[0].WallHits; stops != 1 || hits > 0 || h.meanS() > out.meanS()-2 {
			t.Errorf("%s: %d stops and %d wall hits", track.Name, stops, hits)
		}
	}
}

func TestABotStaysOutForAScratchOrOnItsLastLap(t *testing.T) {
	track := tracks.Builtins()[0]
	if scratched, last := damageRace(track, 3, 1, 0.15, "scripted").stops(), damageRace(track, 1, 1, 1, "scripted").stops(); scratched+last > 0 {
		t.Errorf("%d stops for a scratch, and %d on the last lap", scratched, last)
	}
}

func TestAFullDamagedGridStopsAndFinishesEveryBuiltInTrack(t *testing.T) {
	for _, track := range tracks.Builtins() {
		h := damageRace(track, 4, 1, 1, grid("scripted", 16)...)
		stops := h.stops()
		if unfinished, _, _ := h.tally(); unfinished > 0 || stops < 8 {
			t.Errorf("%s: %d did not finish, after %d stops", track.Name, unfinished, stops)
		}
	}
}

// BenchmarkPitStops measures how often each driver stops, and the time that this gains.
func BenchmarkPitStops(b *testing.B) {
	const cars, laps, unseen = 8, 5, 18
	all := tracks.Builtins()
	for seed := range uint64(unseen) {
		all = append(all, generate.Track(generate.FirstUnseenSeed+seed))
	}
	for _, spec := range []string{"scripted:easy", "scripted:hard", "human-like", "learned"} {
		for _, damage := range []float64{0, 0.5, 1} {
			b.Run(fmt.Sprint(spec, "/", damage), func(b *testing.B) {
				totals := map[string]float64{}
				for seed, track := range all {
					h := damageRace(track, laps, uint64(seed), damage, grid(spec, cars)...)
					out := damageRace(track, laps, uint64(seed), damage, grid(spec, cars)...).stayOut().finish()
					totals["stops"] += float64(h.stops()) / cars
					unfinished, wallHits, _ := h.tally()
					totals["gain-s"] += out.meanS() - h.meanS()
					totals["unfinished"] += float64(unfinished) / cars
					totals["wall-hits"] += wallHits
					unfinished, _, _ = out.tally()
					totals["unfinished-out"] += float64(unfinished) / cars
				}
				for unit, total := range totals {
					b.ReportMetric(total/float64(len(all)), unit)
				}
			})
		}
	}
}

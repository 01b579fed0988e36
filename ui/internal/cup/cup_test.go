package cup

import (
	"fmt"
	"math"
	"slices"
	"testing"

	"ghostline/game"
	"ghostline/game/driver"
	"ghostline/net/wire"
	"ghostline/server/race"
	"ghostline/tracks"
)

func TestTheCupsCanBeRacedAndVisitEveryTrack(t *testing.T) {
	visited, ids := map[string]bool{}, map[string]bool{}
	for _, c := range All() {
		settings := c.Settings(Easy)
		if err := settings.Check(); err != nil || len(c.Tracks) < 2 || len(c.Tracks) > wire.MaxRounds || ids[c.ID] {
			t.Errorf("%+v: %v", c, err)
		}
		ids[c.ID] = true
		for _, name := range c.Tracks {
			visited[name] = true
		}
	}
	for _, track := range tracks.Builtins() {
		if !visited[track.Name] {
			t.Errorf("no cup visits %s", track.Name)
		}
		delete(visited, track.Name)
	}
	if len(visited) > 0 {
		t.Errorf("%v are no tracks", visited)
	}
}

// drive races some rivals, and returns their cars.
func drive(t testing.TB, class *game.Class, track string, laps int, rivals ...race.Rival) []game.Car {
	t.Helper()
	course, err := race.NamedCourse(track)
	if err != nil {
		t.Fatal(err)
	}
	loop := race.Loop{Race: game.NewRace(course, laps)}
	loop.Race.Class = class
	loop.State = loop.Race.Grid(len(rivals))
	for car, r := range rivals {
		d, err := r.NewDriver(driver.Seat{Race: loop.Race, Car: car, Seed: 1})
		if err != nil {
			t.Fatal(err)
		}
		loop.Drivers = append(loop.Drivers, d)
	}
	if err := loop.Run(t.Context()); err != nil {
		t.Fatal(err)
	}
	return loop.State.Cars
}

func TestEveryRivalFinishesAndTheFieldIsFasterAtEachDifficulty(t *testing.T) {
	for _, c := range All()[1:5] { // one of each class
		slowerMS := math.Inf(1)
		for d := range Difficulties {
			totalMS := 0.0
			for i, car := range drive(t, c.Class, c.Tracks[0], 2, c.Settings(d).Rivals...) {
				totalMS += float64(car.FinishMS)
				if !car.Finished() {
					t.Errorf("%s, %v: %s did not finish", c.Name, d, Rivals()[i].Name)
				}
			}
			if totalMS > 0.98*slowerMS {
				t.Errorf("%s: the field takes %.0f ms on %v, and %.0f a step easier", c.Name, totalMS, d, slowerMS)
			}
			slowerMS = totalMS
		}
	}
}

func TestRivalsDriveAsTheyAreSaidTo(t *testing.T) {
	alone := func(name, track string, laps int) game.Car {
		i := slices.IndexFunc(Rivals(), func(r Rival) bool { return r.Name == name })
		return drive(t, game.Classic, track, laps, field(Medium)[i])[0]
	}
	for _, duel := range []struct{ track, winner, loser string }{
		{"speedway", "Bison", "Stoat"}, {"downtown", "Stoat", "Bison"}, {"parkland", "Falcon", "Heron"}, {"parkland", "Falcon", "Hare"},
	} {
		if won, lost := alone(duel.winner, duel.track, 2).FinishMS, alone(duel.loser, duel.track, 2).FinishMS; won >= lost {
			t.Errorf("on %s, %s takes %d ms, and %s %d", duel.track, duel.winner, won, duel.loser, lost)
		}
	}
	hare, tortoise := alone("Hare", "parkland", 3), alone("Tortoise", "parkland", 3)
	if hare.LastLapMS == hare.BestLapMS || tortoise.LastLapMS != tortoise.BestLapMS || hare.LastLapMS <= tortoise.LastLapMS {
		t.Errorf("the last laps take Hare %d ms and Tortoise %d", hare.LastLapMS, tortoise.LastLapMS)
	}
}

// BenchmarkRivals races every round of every cup. It gives each rival's time as a share of that of the scripted bot
// of the same difficulty, alone.
func BenchmarkRivals(b *testing.B) {
	for _, c := range All() {
		for d := range Difficulties {
			b.Run(fmt.Sprint(c.ID, "/", d), func(b *testing.B) {
				bot := race.Rival{NewDriver: func(seat driver.Seat) (driver.Driver, error) { return driver.New("scripted:"+d.String(), seat) }}
				totals := map[string]float64{}
				for _, track := range c.Tracks {
					botMS := float64(drive(b, c.Class, track, c.Laps, bot)[0].FinishMS)
					for i, car := range drive(b, c.Class, track, c.Laps, c.Settings(d).Rivals...) {
						totals[Rivals()[i].Name] += float64(car.FinishMS) / botMS
						totals["wall-hits"] += float64(car.WallHits)
						if !car.Finished() {
							totals["unfinished"]++
						}
					}
				}
				for unit, total := range totals {
					b.ReportMetric(total/float64(len(c.Tracks)), unit)
				}
			})
		}
	}
}

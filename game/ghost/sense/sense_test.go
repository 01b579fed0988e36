package sense

import (
	"math"
	"testing"

	"pgregory.net/rapid"

	"ghostline/game"
	"ghostline/game/driver"
	"ghostline/tracks/format/trackfile"
)

// cars is a history, the oldest first.
type cars []game.Car

func (c cars) Ago(ticks int) *game.Car { return &c[max(len(c)-1-ticks, 0)] }

func parkland(t *testing.T) *game.Race {
	t.Helper()
	course, err := trackfile.Load("parkland")
	if err != nil {
		t.Fatal(err)
	}
	return game.NewRace(course, 3)
}

func TestTheInputHasItsSizeAndStaysInRangeWhateverHappens(t *testing.T) {
	race := parkland(t)
	rapid.Check(t, func(t *rapid.T) {
		world := race.Grid(rapid.IntRange(1, 6).Draw(t, "cars"))
		along := rapid.Float64Range(0, race.Course.LengthM).Draw(t, "along")
		for i := range world.Cars {
			c := &world.Cars[i]
			race.Place(c, along+rapid.Float64Range(-20, 20).Draw(t, "gap"), rapid.Float64Range(-12, 12).Draw(t, "offset"))
			c.Heading = rapid.Float64Range(-math.Pi, math.Pi).Draw(t, "heading")
			c.Vel = c.Nose().Scale(rapid.Float64Range(-12, game.Classic.TopSpeedMPS).Draw(t, "speed"))
		}
		var scene Scene
		var past Past
		scene.Look(race, world, 0, &world.Cars[0])
		scene.Recall(&past, cars(world.Cars))
		now := scene.Now(nil, &world.Cars[0], &past.Usual)
		all := past.Append(now, game.Tick(rapid.IntRange(0, 999).Draw(t, "age")))
		if len(now) != NowSize || len(all) != Inputs {
			t.Fatalf("%d and %d numbers", len(now), len(all))
		}
		for i, value := range all {
			if inRange := value >= -4 && value <= 4; !inRange {
				t.Fatalf("number %d is %v", i, value)
			}
		}
	})
}

func TestHabitsTellDriversApart(t *testing.T) {
	race := parkland(t)
	recall := func(name string, pace float64) Usual {
		family, err := driver.FamilyNamed(name)
		if err != nil {
			t.Fatal(err)
		}
		var past Past
		s, d := race.Grid(1), driver.NewPerson(family.AtPace(1, pace), driver.Seat{Race: race})
		var history cars
		for s.Tick < game.Ticks(24) {
			input, _ := d.Drive(s)
			race.Step(s, []game.Control{{Input: input}})
			history = append(history, s.Cars[0])
		}
		var scene Scene
		scene.Look(race, s, 0, &s.Cars[0])
		scene.Recall(&past, history)
		return past.Usual
	}
	bold := recall("expert", 1)
	timid := recall("compensatory", 0.6)
	if bold.pace < timid.pace+0.05 || bold.lineShare < timid.lineShare+0.4 {
		t.Errorf("paces of %.2f and %.2f, and shares of the line of %.2f and %.2f", bold.pace, timid.pace, bold.lineShare, timid.lineShare)
	}
}

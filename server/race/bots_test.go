package race

import (
	"slices"
	"testing"

	"ghostline/game"
	"ghostline/game/driver"
)

func TestABotDrivesAlikeFromAnySlot(t *testing.T) {
	for _, spec := range []string{"scripted", "human-like"} {
		race := game.NewRace(DefaultSettings().Course, 1)
		inputs := func(persona, car int) (all []game.Input) {
			state, controls := race.Grid(2), make([]game.Control, 2)
			state.Cars[0], state.Cars[car] = state.Cars[car], state.Cars[0]
			bot, err := (&Settings{Driver: spec}).newBot(driver.Seat{Race: race, Car: persona, Seed: 1}, car)
			for err == nil && state.Tick < game.Ticks(15) {
				controls[car].Input, err = bot.Drive(state)
				race.Step(state, controls)
				all = append(all, controls[car].Input)
			}
			return all
		}
		if home := inputs(0, 0); !slices.Equal(home, inputs(0, 1)) || slices.Equal(home, inputs(1, 1)) {
			t.Errorf("a %s bot's driving follows its car, and not its persona", spec)
		}
	}
}

func TestANewDriverInMidRaceCostsABotNoTimeOnAverage(t *testing.T) {
	t.Parallel()
	const seeds = 20
	for _, spec := range []string{"scripted", "human-like", "learned"} {
		settings := DefaultSettings()
		settings.Bots, settings.Laps, settings.Driver = 1, 1, spec
		var totalS [2]float64 // undisturbed, and taken back
		for i := range 2 * seeds {
			settings.Seed = uint64(i / 2)
			sim, err := New(settings, Options{})
			if err != nil {
				t.Fatal(err)
			}
			for !sim.Over() {
				if i%2 == 1 && sim.State.Tick == game.StartTick+game.Tick(i)*game.TicksPerSecond {
					sim.HandOver(0)
					sim.takeBack(0)
				}
				if err := sim.Step(); err != nil {
					t.Fatal(err)
				}
			}
			totalS[i%2] += sim.Report().Result.Cars[0].RaceTimeS
		}
		if ratio := totalS[1] / totalS[0]; ratio > 1.01 {
			t.Errorf("%s: laps took %.4f times as long", spec, ratio)
		} else {
			t.Logf("%s: %.4f", spec, ratio)
		}
	}
}

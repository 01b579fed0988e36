package race

import (
	"slices"
	"testing"

	"ghostline/game"
	"ghostline/game/mode"
	"ghostline/game/replay"
	"ghostline/net/wire"
	"ghostline/tracks"
)

// A sample: each mode on a loop and on an open road, one of them in reverse.
func TestBotsFinishEveryModeAndItsReplayVerifies(t *testing.T) {
	t.Parallel()
	for i, raceMode := range game.RaceModes() {
		for k, track := range []string{tracks.DefaultName, "rally-3"} {
			settings := DefaultSettings()
			settings.Course, _ = NamedCourse(track)
			settings.Laps, settings.Bots, settings.Driver = 1, 4, "scripted:medium"
			settings.Options = game.Options{
				Mode: raceMode, Minutes: 1, Car: game.Classes()[i].Name, Reverse: i%2 == k, Rain: 0.3, TimeOfDay: game.Dusk, Handicap: true,
			}
			report, err := RunBots(t.Context(), settings, 0, true)
			if err != nil {
				t.Fatal(err)
			}
			result := report.Result
			out := slices.DeleteFunc(slices.Clone(result.Cars), func(c game.CarResult) bool { return c.Finished })
			wantOut := map[game.RaceMode]int{game.Elimination: 2}[raceMode]
			if len(out) != wantOut || slices.ContainsFunc(out, func(c game.CarResult) bool { return c.OutS == 0 }) || result.CutShort != "" {
				t.Errorf("%s on %s: %+v", raceMode, track, result)
			}
			loaded, err := replay.Decode(report.Replay.Encode())
			if err != nil {
				t.Fatal(err)
			}
			verified, err := loaded.Verify()
			if err != nil || loaded.Race.Options != settings.Options || !slices.Equal(verified.Cars, result.Cars) || !slices.Equal(verified.Teams, result.Teams) {
				t.Errorf("%s on %s: the replay has %+v, and gives %+v: %v", raceMode, track, loaded.Race.Options, verified, err)
			}
		}
	}
}

// newCutDuel is a duel in an elimination race, whose one cut is 90 m ahead of a bot that leads.
// Only one of the victim and the rival, who is 5 m ahead, will stay in.
func newCutDuel(t *testing.T) *duel {
	t.Helper()
	d := newDuel(t, 5, 3, 1000, nil)
	settings, start := d.Sim.settings, d.Sim.State.Clone()
	settings.Mode = game.Elimination
	leader := start.Cars[victimCar]
	d.Sim.Race.Place(&leader, settings.Course.StartM+(settings.Course.FinishM-settings.Course.StartM)*2/3-90, 0)
	leader.Vel = leader.Nose().Scale(20)
	for d.Sim.Race.GateAlong(leader.Gates) <= leader.Along {
		leader.Gates++
	}
	start.Cars = append(start.Cars, leader)
	var err error
	grid := []Starter{{}, {}, {Entrant: game.Entrant{Bot: true}}}
	if d.Online, err = NewOnline(1, settings, Options{Grid: grid, From: start, Record: true}); err != nil {
		t.Fatal(err)
	}
	return d
}

func (d *duel) out() (cars []int) {
	for car := range d.Sim.State.Cars {
		if d.Sim.Race.Out(d.car(car)) {
			cars = append(cars, car)
		}
	}
	return cars
}

func TestACutWaitsForAnOpenGapAndGoesByTheLateInputs(t *testing.T) {
	d := newCutDuel(t)
	d.drive(0.2, flatOut)
	// The ghost keeps the throttle down and passes the rival, where the driver has braked.
	d.stall(5, game.NewInput(0, 0, 0))
	if cut := mode.NextCut(d.Sim.Race, d.Sim.State); cut.AheadM > 0 || d.leadM() < 5 || d.out() != nil {
		t.Fatalf("the cut is %+v, the ghost leads by %.1f m, and %v are out", cut, d.leadM(), d.out())
	}
	d.drive(0.2, cruise)
	if fates := d.fates(); !slices.Equal(d.out(), []int{victimCar}) {
		t.Errorf("%v are out, after gaps that were %v", d.out(), fates)
	}
}

func TestLateInputsDoNotBringBackACarThatIsOut(t *testing.T) {
	d := newCutDuel(t)
	for mode.NextCut(d.Sim.Race, d.Sim.State).AheadM > 0 {
		d.drive(game.TickSeconds, cruise)
	}
	d.stall(2, flatOut)
	d.drive(1, flatOut)
	if d.fates(); !slices.Equal(d.out(), []int{victimCar}) || d.Sim.Final.Tick != d.Sim.State.Tick {
		t.Errorf("%v are out, and the race is final up to tick %d of %d", d.out(), d.Sim.Final.Tick, d.Sim.State.Tick)
	}
}

func TestACutIsJudgedWhenTheCarWithTheGapLeaves(t *testing.T) {
	d := newCutDuel(t)
	d.drive(0.2, cruise)
	d.stall(5, cruise)
	d.Leave(&Peer{cars: []int{victimCar}})
	d.step()
	d.step()
	if d.fates(); !slices.Equal(d.out(), []int{victimCar}) {
		t.Errorf("%v are out", d.out())
	}
}

func TestAHotLapIsTimedByItsLateInputsThoughTheyPassARival(t *testing.T) {
	d := newDuel(t, 10, 0, 150, func(s *Settings) { s.Mode = game.HotLap })
	d.stall(7, flatOut)
	d.drive(game.TickSeconds, flatOut)
	car := d.car(victimCar)
	if fates := d.fates(); *car != d.believed.Cars[0] || car.BestLapMS == 0 || car.GhostTicks > 0 || !slices.Equal(fates, []Fate{Filled}) {
		t.Errorf("the car is %+v, and its driver has it at %+v, after gaps that were %v", *car, d.believed.Cars[0], fates)
	}
}

func TestATeamScoresNothingUntilItsFinishIsFinal(t *testing.T) {
	d := newDuel(t, 5, 3, 100, func(s *Settings) { s.Mode = game.Teams })
	d.drive(0.2, flatOut)
	d.stall(6, game.NewInput(0, 0, 0))
	if ghost, rival := d.car(victimCar), d.car(rivalCar); !ghost.Finished() || ghost.FinishMS > rival.FinishMS || d.Sim.Over() {
		t.Fatalf("the ghost finished at %d ms and the rival at %d, and the race is over: %t", ghost.FinishMS, rival.FinishMS, d.Sim.Over())
	}
	d.drive(5, flatOut)
	if teams := d.Report().Result.Teams; teams[0].Team != d.Sim.Entrants[rivalCar].Team() || teams[0].Points != 25 || teams[1].Points != 20 {
		t.Errorf("got %+v", teams)
	}
}

func TestTheHandicapKeepsAFieldTogether(t *testing.T) {
	t.Parallel()
	spreadS := func(handicap bool) float64 {
		settings := DefaultSettings()
		settings.Course, _ = NamedCourse(tracks.DefaultName)
		settings.Driver, settings.Handicap = "scripted", handicap
		report, err := RunBots(t.Context(), settings, 0, false)
		if err != nil {
			t.Fatal(err)
		}
		cars := report.Result.Cars
		return cars[len(cars)-1].RaceTimeS - cars[0].RaceTimeS
	}
	if with, without := spreadS(true), spreadS(false); with > without/2 {
		t.Errorf("the field finishes within %.1f s with the handicap, and %.1f s without", with, without)
	}
}

func TestAGameThatIgnoresItsHandicapIsHeldToIt(t *testing.T) {
	d := newDuel(t, -200, 3, 1000, func(s *Settings) { s.Handicap = true })
	d.drive(12, flatOut)
	if speed, limitMPS := d.car(victimCar).Speed(), d.Sim.limitMPS(victimCar); limitMPS == 0 || speed > float64(limitMPS+handicapSlackMPS+1) {
		t.Errorf("the car does %.1f m/s under a limit of %d", speed, limitMPS)
	}
}

func TestAGameThatHearsOfItsHandicapLateIsNotCorrected(t *testing.T) {
	d := newDuel(t, -10, 3, 1200, func(s *Settings) { s.Handicap = true })
	d.rival = game.Input{}
	told := make([]int, game.Ticks(0.8))
	for range game.Ticks(15) {
		input := flatOut
		if told[0] > 0 {
			input = wire.Limited(input, d.car(victimCar).Speed(), told[0])
		}
		told = append(told[1:], d.Sim.limitMPS(victimCar))
		d.drive(game.TickSeconds, input)
		if got := d.car(victimCar).Input; got != input {
			t.Fatalf("at tick %d, %+v became %+v", d.Sim.State.Tick, input, got)
		}
	}
	if told[0] == 0 {
		t.Error("the car has no handicap")
	}
}

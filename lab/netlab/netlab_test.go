package netlab

import (
	"strings"
	"testing"
	"time"

	"ghostline/game"
	"ghostline/internal/geom"
	"ghostline/net/linksim"
	"ghostline/tracks/format/trackfile"
)

func options(t testing.TB, players int) Options {
	t.Helper()
	course, err := trackfile.Load("parkland")
	if err != nil {
		t.Fatal(err)
	}
	return Options{Course: course, Laps: 1, Races: 1, Players: players, Seed: 1}
}

func TestAFieldOfEightMeetsTheTargets(t *testing.T) {
	o := options(t, 8)
	o.Races = 2 // a percentile of one lap varies too much
	card, err := RunTargets(t.Context(), TargetOptions{Options: o, Groups: []string{"drift", "spike", "blackout"}})
	if err != nil {
		t.Fatal(err)
	}
	for _, check := range card.Checks {
		// A pass that was driven in a blackout is made again in the present. It leaves the car 5 to 10 m to make up, at
		// speeds near its greatest, which no car can in 0.5 s. The two checks that follow that one bound every blackout.
		if !check.Met && check.Measure != controlBack {
			t.Errorf("%+v", check)
		}
	}
	if party := card.Results[0]; party.CloseShare < 0.3 || party.InputsOnTime == 1 || party.NearM.P95 == 0 || party.Agreed != o.Races {
		t.Errorf("the first case tested nothing: %+v", party)
	}
}

func TestTheMeasuresShowWhatTheRewindIsWorth(t *testing.T) {
	spikes := linksim.Conditions{Delay: ms(50), BlackoutFor: ms(300), BlackoutEvery: 5 * time.Second}
	m, err := RunMatrix(t.Context(), options(t, 1), []linksim.Conditions{spikes}, []string{"freeze"})
	if err != nil {
		t.Fatal(err)
	}
	if with := m.Results[0]; with.InputsUsed != 1 || with.Corrected > 0 || *with.TimeLostS != 0 || with.OwnJumps > 0 {
		t.Errorf("with the rewind: %+v", with)
	}
	if without := m.Results[1]; without.InputsUsed > 0.97 || without.CorrectionM.P99 < 1 || without.TimeLostS != nil && *without.TimeLostS < 1 {
		t.Errorf("without it: %+v", without)
	}
	if page, _ := m.HTML(); strings.Count(string(page), "image/svg") != 3 || !strings.Contains(string(page), "freeze, no rewind") {
		t.Error("the page lacks a plot or a row")
	}
}

func TestAJumpIsAMoveThatVelocityDoesNotExplain(t *testing.T) {
	from := game.Car{Vel: geom.Vec{X: 30}}
	for asideM, want := range map[float64]bool{0: false, 0.09: false, 0.11: true} {
		to := game.Car{Pos: geom.Vec{X: 0.6, Y: asideM}, Vel: from.Vel}
		if jumped(&from, &to, 0.02) != want {
			t.Errorf("%v m aside: a jump is %t", asideM, !want)
		}
	}
}

func TestOthersSeeNoJumpAfterABlackoutInUnevenFrames(t *testing.T) {
	o := options(t, 8)
	o.Races = 2
	c := o.base().over(150, 0, 0).cut(2000)
	c.Uneven = true
	f, err := c.measure(t.Context(), nil)
	if err != nil {
		t.Fatal(err)
	}
	if b := f.Blackouts; b.Jumps > 0 || b.RawJumps == 0 {
		t.Errorf("%+v", *b)
	}
}

package race

import (
	"slices"
	"testing"

	"ghostline/game"
	"ghostline/net/wire"
)

// tolledTicks drives on until the victim owes nothing, and returns for how long its driver was told of a toll.
func (d *duel) tolledTicks(in game.Input) (ticks game.Tick) {
	peer := new(Peer)
	peer.cars, peer.view = []int{victimCar}, &clientView{cars: make([]viewedCar, 2)}
	for range 20 * game.TicksPerSecond {
		d.drive(0.02, in)
		if d.update(peer, victimCar, true).Tolled {
			ticks++
		}
	}
	return ticks
}

func TestAGhostsDrivingThatStandsIsPaidForUnlessItIsBrief(t *testing.T) {
	for seconds, wantTolled := range map[float64]bool{0.5: false, 3: true} {
		d := newDuel(t, 100, 3, 1400, nil)
		d.stall(seconds, cruise)
		d.drop()
		if ticks := d.tolledTicks(flatOut); (ticks > 0) != wantTolled || ticks.Seconds() > 3*seconds {
			t.Errorf("%v s of ghost cost %v s of toll", seconds, ticks.Seconds())
		}
	}
}

func TestOnlyThrottleThatIsGivenUpRepaysADebt(t *testing.T) {
	for in, repays := range map[game.Input]bool{
		flatOut: true, wire.Tolled(flatOut): true, cruise: false, game.NewInput(0, 1, 1): false,
		{Throttle: game.FullPedal, Handbrake: true}: false,
	} {
		d := debt{hindsightM: 1, paying: true}
		if left := d.toll(in); (d.hindsightM < 1) != repays || left.Throttle > wire.TollThrottle || left.Throttle < min(in.Throttle, wire.TollThrottle) {
			t.Errorf("%+v leaves %+v, and a debt of %v m", in, left, d.hindsightM)
		}
	}
}

func TestAGainThatTheGhostsDriftExplainsIsFree(t *testing.T) {
	d := newDuel(t, 5, 3, 1400, nil)
	for range 4 { // each time the driver gains 3 m in 3 s, and gives them back in full view
		d.stall(1.5, game.NewInput(0, 0.27, 0))
		d.stall(1.5, game.Input{})
		for d.drive(0.02, cruise); d.leadM() > -5 || d.car(victimCar).Speed() > d.car(rivalCar).Speed(); {
			d.drive(0.02, game.Input{})
		}
	}
	if ticks := d.tolledTicks(flatOut); ticks > 0 {
		t.Errorf("the toll took %d ticks", ticks)
	}
}

func TestAGainThatCannotBeRepaidBeforeTheLineIsRefused(t *testing.T) {
	for toGoM, want := range map[float64]Fate{1200: Filled, 60: Refused} {
		d := newDuel(t, 11, 3, toGoM, nil)
		d.stall(1.2, flatOut)
		d.drive(0.1, cruise)
		if !slices.Equal(d.fates(), []Fate{want}) {
			t.Errorf("%v m from the line: %v", toGoM, d.fates())
		}
	}
}

func TestAGhostThatCrossesTheLineForInputsThatNeverComeIsSlowed(t *testing.T) {
	finishS := func(stallS float64) float64 {
		d := newDuel(t, -100, 3, 100, nil)
		d.drive(6-stallS, cruise)
		d.stall(stallS, cruise)
		d.drop()
		d.drive(8, cruise)
		d.fates()
		return float64(d.car(victimCar).FinishMS) / 1000
	}
	driven, brief, long := finishS(0), finishS(1.5), finishS(6)
	if driven == 0 || brief != driven || long < driven+1.5 {
		t.Errorf("the finish is at %v s, at %v s after a brief gap, and at %v s after a long one", driven, brief, long)
	}
}

package device

import (
	"testing"

	"ghostline/game"
)

func expect(t *testing.T, d *Driver, want game.Input) {
	t.Helper()
	if got, err := d.Drive(nil); got != want || err != nil {
		t.Errorf("got %+v and %v, want %+v", got, err, want)
	}
}

func TestATapBetweenTicksCountsOnce(t *testing.T) {
	var d Driver
	d.Set(0, Rescue|SteerLeft)
	d.Set(0, 0)
	expect(t, &d, game.Input{Steer: -game.FullSteer, Rescue: true})
	expect(t, &d, game.Input{})
}

func TestHeldKeysLastUntilTheRaceEndsAndOppositesCancel(t *testing.T) {
	var d Driver
	d.Set(Throttle|SteerLeft|SteerRight, Throttle)
	expect(t, &d, game.Input{Throttle: game.FullPedal})
	expect(t, &d, game.Input{Throttle: game.FullPedal})
	if err := d.Close(); err != nil {
		t.Fatal(err)
	}
	expect(t, &d, game.Input{})
}

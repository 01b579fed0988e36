package shell_test

import (
	"testing"

	"ghostline/game"
	"ghostline/ui/internal/device"
	"ghostline/ui/internal/uitest"
)

func TestTwoPlayersDriveACarEachAndOneHasBothSetsOfKeys(t *testing.T) {
	p := uitest.New(t, uitest.Options{})
	p.Keys = device.State{Driving: device.Throttle | device.Brake, Seats: [device.Seats]device.SeatInput{{Driving: device.Throttle}, {Driving: device.Brake}}}
	for seats, want := range map[int][2]game.Input{1: {game.NewInput(0, 1, 1)}, 2: {game.NewInput(0, 1, 0), game.NewInput(0, 0, 1)}} {
		p.Drive(seats, true)
		for seat := range want {
			if got, _ := p.Drivers[seat].Drive(nil); got != want[seat] {
				t.Errorf("seat %d of %d has %+v", seat, seats, got)
			}
		}
	}
}

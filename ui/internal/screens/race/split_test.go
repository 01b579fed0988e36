package race_test

import (
	"math"
	"testing"

	"ghostline/ui/internal/device"
	"ghostline/ui/internal/paint"
	"ghostline/ui/internal/uitest"
)

func TestThreeOrFourPlayersEachDriveSeeAndHearTheirOwnCar(t *testing.T) {
	for _, seats := range []int{3, 4} {
		v := startVirtual(uitest.New(t, uitest.Options{}), virtualRace{seats: seats})
		var keys device.State
		keys.Seats[seats-1].Driving = device.Throttle
		for range 60 {
			v.draw(uitest.FrameTime, keys)
		}
		frame, scenes := &v.Game().Frame, v.Scenes()
		if len(scenes) != seats || len(frame.Mine) != seats {
			t.Fatalf("%d players have %d views of %d cars", seats, len(scenes), len(frame.Mine))
		}
		w, h := v.Form.Bounds.W/2, v.Form.Bounds.H/2
		for seat, s := range scenes {
			car := &frame.Cars[frame.Mine[seat]]
			if moves := frame.Confirmed.Cars[frame.Mine[seat]].Input.Throttle > 0; moves != (seat == seats-1) {
				t.Errorf("of %d, the last player's throttle reaches car %d: %v", seats, seat, moves)
			}
			quarter := paint.Rect{X: w * float64(seat%2), Y: h * float64(seat/2), W: w, H: h}
			if at, visible := v.LocateOn(s, car); !visible || !quarter.Contains(at) || math.Abs(at.X-quarter.Middle().X) > 20 {
				t.Errorf("of %d, car %d is drawn at %v, not in the middle of %v", seats, seat, at, quarter)
			}
		}
		for i, listener := range v.Heard().Others {
			if listener.Followed != frame.Mine[i+1] || listener.Revving != (i+2 == seats) {
				t.Errorf("of %d, player %d listens as %+v", seats, i+2, listener)
			}
		}
		if got := len(v.Heard().Others); got != seats-1 {
			t.Errorf("%d others of %d players listen", got, seats)
		}
	}
}

package race_test

import (
	"math"
	"testing"
	"time"

	"ghostline/game"
	"ghostline/ui/internal/datafolder"
	"ghostline/ui/internal/device"
	"ghostline/ui/internal/screens/race"
	"ghostline/ui/internal/uitest"
	"ghostline/ui/internal/widget"
)

func TestAnUnpluggedGamepadLetsGoOfTheCarAndTheKeysTakeOver(t *testing.T) {
	v := startVirtual(uitest.New(t, uitest.Options{}), virtualRace{})
	drive := func(keys device.State) game.Input {
		for range 25 {
			v.draw(uitest.FrameTime, keys)
		}
		frame := &v.Game().Frame
		return frame.Confirmed.Cars[frame.Mine[0]].Input
	}
	if in := drive(device.State{Axes: device.Axes{Throttle: 1, Steer: 0.2}}); in.Throttle != game.FullPedal {
		t.Fatalf("with the trigger pulled, the server has %+v", in)
	}
	v.draw(uitest.FrameTime, device.State{PadLost: true})
	if in := drive(device.State{}); in != (game.Input{}) || !v.Sees("Resume") {
		t.Errorf("with no gamepad, the server has %+v, and the screen reads: %s", in, v.Text())
	}
	v.draw(uitest.FrameTime, device.State{Input: widget.Input{Pressed: widget.Back}})
	if in := drive(device.State{Driving: device.Throttle}); in.Throttle != game.FullPedal {
		t.Errorf("with a key down, the server has %+v", in)
	}
}

func TestTheAidsActInARaceButNotInAStudys(t *testing.T) {
	for _, blind := range []bool{false, true} {
		v := startVirtual(uitest.New(t, uitest.Options{}), virtualRace{})
		v.Settings.Aids[0] = datafolder.Aids{Steering: true, Braking: true}
		v.Screen().(*race.Screen).Blind = blind
		for range 100 {
			v.draw(100*time.Millisecond, device.State{Driving: device.Throttle | device.SteerLeft})
		}
		frame := &v.Game().Frame
		at := frame.Race.Bearing(&frame.Cars[frame.Mine[0]])
		car := &frame.Cars[frame.Mine[0]]
		if carried := math.Abs(at.Offset) < at.Road.HalfWidth && frame.Race.ProgressM(car) > 40; carried == blind {
			t.Errorf("blind %t: the car has gone %.0f m, and is %.1f m from the middle", blind, frame.Race.ProgressM(car), at.Offset)
		}
	}
}

package race_test

import (
	"testing"
	"time"

	"ghostline/ui/internal/screens/race"
	"ghostline/ui/internal/uitest"
	"ghostline/ui/internal/widget"
)

func TestTheLastCarHomeStillGetsItsFinishCamera(t *testing.T) {
	lastHome := func(reducedMotion bool) (p *uitest.Player, racing func() bool) {
		p = uitest.New(t, uitest.Options{})
		p.Settings.ReducedMotion = reducedMotion
		s := p.InRace()
		car := &s.Shows.Cars[s.Shows.Mine[0]]
		car.FinishMS, car.Vel = 60000, car.Nose().Scale(30)
		for s.Shows.Race.LapsDone(car) < s.Shows.Race.Laps {
			car.Gates++
		}
		s.Shows.Tick++
		p.Wait(uitest.FrameTime)
		s.EndRace()
		p.Wait(time.Second / 2)
		return p, func() bool { _, is := p.Screen().(*race.Screen); return is }
	}

	p, racing := lastHome(false)
	own := p.Game().Frame.Mine[0]
	if !racing() || p.Scene.Cars[own].Pos.Dist(p.Game().Frame.Cars[own].Pos) < 5 {
		t.Error("half a second after the end, the car is not seen to run on")
	}
	if p.Wait(3 * time.Second); racing() {
		t.Error("the results never come")
	}
	p, racing = lastHome(false)
	p.Press(widget.Accept)
	if p.Wait(2 * uitest.FrameTime); racing() {
		t.Error("Enter does not skip it")
	}
	if _, racing = lastHome(true); racing() {
		t.Error("with reduced motion, the results wait")
	}
}

package game

import (
	"math"
	"testing"

	"ghostline/internal/geom"
	"ghostline/tracks"
)

var (
	flatOut = NewInput(0, 1, 0)
	braking = NewInput(0, 0, 1)
)

// onStraight returns a lone car on a long, wide straight, which change may alter first.
func onStraight(t *testing.T, speed float64, change func(*tracks.Segment)) (*Race, *State, *Car) {
	t.Helper()
	segment := tracks.StraightTile(2000)
	if change != nil {
		change(&segment)
	}
	r := raceOn(t, 1, false, segment)
	s := started(r, 1)
	launch(r, &s.Cars[0], 100, 0, 0, speed)
	return r, s, &s.Cars[0]
}

func TestCarLaunchesHardAndTopsOut(t *testing.T) {
	r, s, c := onStraight(t, 0, nil)
	hold(r, s, 1, flatOut)
	first := c.Speed()
	hold(r, s, 1, flatOut)
	if second := c.Speed() - first; first < 9 || second > first-1.5 {
		t.Errorf("gained %.1f then %.1f m/s: no launch boost", first, second)
	}
	if hold(r, s, 15, flatOut); math.Abs(c.Speed()-Classic.TopSpeedMPS) > 0.1 {
		t.Errorf("top speed %.2f", c.Speed())
	}
}

func TestBrakeStopsThenReverses(t *testing.T) {
	r, s, c := onStraight(t, 30, nil)
	if hold(r, s, 1.9, braking); c.Speed() < 0 || c.Speed() > 3 {
		t.Errorf("after braking: %.1f m/s", c.Speed())
	}
	if hold(r, s, 5, braking); c.Speed() > -8 || c.Speed() < -reverseTopMPS {
		t.Errorf("in reverse: %.1f m/s", c.Speed())
	}
}

func TestGroundWeatherAndDamageActOnTheCar(t *testing.T) {
	speedAfter := func(in Input, grip, damage float64, change func(*tracks.Segment)) float64 {
		r, s, c := onStraight(t, 25, change)
		s.Grip, c.Damage = grip, damage
		hold(r, s, 1, in)
		return c.Speed()
	}
	driven, braked := speedAfter(flatOut, 1, 0, nil), speedAfter(braking, 1, 0, nil)
	for name, loss := range map[string]float64{
		"grass drags":       driven - speedAfter(flatOut, 1, 0, func(s *tracks.Segment) { s.Surface = tracks.Grass }),
		"a hill slows":      driven - speedAfter(flatOut, 1, 0, func(s *tracks.Segment) { s.SlopePct = 15 }),
		"damage saps power": driven - speedAfter(flatOut, 1, 1, nil),
		"snow brakes badly": speedAfter(braking, 1, 0, func(s *tracks.Segment) { s.Surface = tracks.Snow }) - braked,
		"rain brakes badly": speedAfter(braking, 0.7, 0, nil) - braked,
	} {
		if loss < 1 {
			t.Errorf("%s by only %.2f m/s", name, loss)
		}
	}
}

func TestBankingHelpsATurnAndHoldsAStandingCar(t *testing.T) {
	turned := func(bankDeg, speed float64, in Input) float64 {
		r, s, c := onStraight(t, speed, func(s *tracks.Segment) { s.BankDeg, s.WidthM, s.EndWidthM = bankDeg, 40, 40 })
		hold(r, s, 1, in)
		return c.Pos.Y
	}
	if flat, banked := turned(0, 30, NewInput(1, 0.3, 0)), turned(15, 30, NewInput(1, 0.3, 0)); banked < flat*1.15 {
		t.Errorf("turned %.1f m on the flat and %.1f m on banking", flat, banked)
	}
	if slid := turned(30, 0, Input{}); slid != 0 {
		t.Errorf("a standing car slid %.3f m", slid)
	}
}

// sideways returns the cornering acceleration and the slide angle after holding the wheel at a steady speed.
func sideways(speed, steer float64) (acceleration, slideDeg float64) {
	c := Car{Vel: geom.Vec{X: speed}, Input: NewInput(steer, 0.3, 0)}
	for range 150 {
		before := c.Vel
		c.drive(Classic, &Spot{}, 1)
		c.Heading += c.Spin * TickSeconds
		c.Vel = c.Vel.Scale(speed / c.Vel.Len())
		acceleration = before.Cross(c.Vel) / speed * TicksPerSecond
	}
	return acceleration, geom.Degrees(c.Vel.Local(c.Nose()).Angle())
}

func TestGripLetsGoGraduallyAndFullLockNeverSpins(t *testing.T) {
	for _, speed := range []float64{15, 25, 39} {
		last := 0.0
		for steer := 0.1; steer < 1.05; steer += 0.1 {
			acceleration, slide := sideways(speed, steer)
			if acceleration <= last || math.Abs(slide) > 8 {
				t.Errorf("%v m/s, steer %.1f: %.1f m/s² after %.1f, sliding %.0f°", speed, steer, acceleration, last, slide)
			}
			last = acceleration
		}
		if math.Abs(last-Classic.CorneringMPS2) > 1 {
			t.Errorf("%v m/s: full lock holds %.1f m/s²", speed, last)
		}
	}
}

func TestSteerForHoldsTheCurvatureAskedFor(t *testing.T) {
	for _, speed := range []float64{12, 25, 38} {
		for _, want := range []float64{-12, 4, 10} {
			if got, _ := sideways(speed, Classic.SteerFor(want/speed/speed, speed, 1)); math.Abs(got-want) > 0.8 {
				t.Errorf("%v m/s: asked for %v m/s², got %.1f", speed, want, got)
			}
		}
	}
}

func TestATapOnAKeyIsASmallCorrection(t *testing.T) {
	r, s, c := onStraight(t, 35, nil)
	hold(r, s, 0.08, NewInput(1, 1, 0))
	hold(r, s, 1, flatOut)
	if turned := geom.Degrees(c.Heading); turned < 0.5 || turned > 4 || c.Wheel != 0 {
		t.Errorf("turned %.1f°, wheel at %v", turned, c.Wheel)
	}
}

func TestWallsScrubSpeedAndNeverTrap(t *testing.T) {
	for _, angle := range []float64{8, 20, 45, 70, 90} {
		r, s, c := onStraight(t, 0, func(s *tracks.Segment) { s.Right.RunOffM = 0 })
		launch(r, c, 100, 4, angle, 35)
		var before float64
		for c.WallHits == 0 {
			before = c.Vel.Len()
			hold(r, s, TickSeconds, flatOut)
		}
		if speed := c.Vel.Len(); speed > before*0.99 || angle <= 20 && speed < 28 {
			t.Errorf("at %v°, the hit left %.1f m/s", angle, speed)
		}
		// Only the keys that a beginner would hold: forward, and away from the wall.
		for range Ticks(4) {
			hold(r, s, TickSeconds, NewInput(-math.Copysign(1, c.Heading), 1, 0))
		}
		if c.Vel.X < 12 {
			t.Errorf("4 s after a hit at %v°, the car makes %.1f m/s", angle, c.Vel.X)
		}
	}
}

func TestAShuntPassesOnMomentum(t *testing.T) {
	r, _, _ := onStraight(t, 0, nil)
	s := started(r, 2)
	launch(r, &s.Cars[0], 100, 0, 0, 30)
	launch(r, &s.Cars[1], 106, 0, 0, 10)
	for range 10 {
		r.Step(s, make([]Control, 2))
	}
	a, b := &s.Cars[0], &s.Cars[1]
	if a.CarHits != 1 || b.CarHits != 1 || b.Speed() < a.Speed() || math.Abs(a.Speed()+b.Speed()-39.5) > 1 {
		t.Errorf("%d and %d hits, then %.1f and %.1f m/s", a.CarHits, b.CarHits, a.Speed(), b.Speed())
	}
}

func TestEveryPedalAtEverySpeedOnEverySurfaceGivesANumber(t *testing.T) {
	for surface := range tracks.SurfaceCount {
		for speed := -Classic.TopSpeedMPS * 1.0; speed <= Classic.TopSpeedMPS; speed += 2.5 {
			for _, input := range []Input{NewInput(1, 0, 1), NewInput(1, 1, 0), NewInput(-1, 1, 1)} {
				c := Car{Vel: geom.Vec{X: speed, Y: 3}, Input: input}
				if c.drive(Classic, &Spot{Surface: surface}, 0.5); math.IsNaN(c.Vel.Len() + c.Spin) {
					t.Fatalf("surface %d, %v m/s, %+v", surface, speed, input)
				}
			}
		}
	}
}

package game

import (
	"math"
	"math/rand/v2"
	"testing"

	"ghostline/internal/geom"
	"ghostline/tracks"
)

// newClasses are those after the first release's.
func newClasses() []*Class { return Classes()[1:] }

// onRunway returns cars of a class on a long, wide straight, at the green light.
func onRunway(t *testing.T, class *Class, cars int) (*Race, *State) {
	t.Helper()
	runway := tracks.StraightTile(1000)
	runway.WidthM, runway.EndWidthM = 20, 20
	r := raceOn(t, 1, false, runway, runway)
	r.Class = class
	return r, started(r, cars)
}

// slideFor drives a car on endless ground, and returns its widest slide in degrees.
func slideFor(class *Class, c *Car, surface tracks.Surface, seconds float64, in Input) (widestDeg float64) {
	for range Ticks(seconds) {
		c.Input = in
		c.drive(class, &Spot{Surface: surface}, 1)
		c.Heading += c.Spin * TickSeconds
		if c.Vel.Len() > 10 { // a slow car's nose points out of a tight turn without any slide
			widestDeg = max(widestDeg, math.Abs(geom.Degrees(c.Slip())))
		}
	}
	return widestDeg
}

func TestAClassIsFoundByItsName(t *testing.T) {
	for _, class := range Classes() {
		if found, err := ClassNamed(class.Name); found != class || class.capMPS > FastestMPS {
			t.Errorf("%s gives %v (%v)", class.Name, found, err)
		}
	}
	if _, err := ClassNamed("tank"); err == nil {
		t.Error("an unknown class was found")
	}
}

func TestEachWayOfStartingASlideBelongsToItsClass(t *testing.T) {
	power, brake := NewInput(1, 1, 0), NewInput(1, 0, 1)
	handbrake := Input{Steer: FullSteer, Handbrake: true}
	for _, c := range []struct {
		class   *Class
		surface tracks.Surface
		in      Input
		slides  bool
	}{
		{Rally, tracks.Gravel, power, true}, {Rally, tracks.Asphalt, power, false}, {Rally, tracks.Asphalt, handbrake, true},
		{Rally, tracks.Asphalt, brake, true}, {Rally, tracks.Gravel, NewInput(0.4, 1, 0), false},
		{Muscle, tracks.Asphalt, power, true}, {Muscle, tracks.Asphalt, NewInput(1, 0, 0), false},
		{Formula, tracks.Asphalt, power, false}, {Formula, tracks.Asphalt, brake, false}, {Formula, tracks.Asphalt, handbrake, true},
		{Classic, tracks.Gravel, power, false},
	} {
		car := Car{Vel: geom.Vec{X: 28}}
		if deg := slideFor(c.class, &car, c.surface, 1.5, c.in); deg > 15 != c.slides {
			t.Errorf("%s on surface %d with %+v slides by %.0f°", c.class.Name, c.surface, c.in, deg)
		}
	}
}

func TestLettingGoOfTheKeysCatchesAnySlide(t *testing.T) {
	rng := rand.New(rand.NewPCG(1, 0))
	for range 300 {
		class, surface := newClasses()[rng.IntN(3)], tracks.Surface(rng.IntN(int(tracks.SurfaceCount)))
		car := Car{Vel: geom.Vec{X: 15 + 30*rng.Float64()}}
		for range 4 {
			in := NewInput(float64(rng.IntN(3)-1), float64(rng.IntN(2)), 0)
			in.Handbrake = rng.IntN(3) == 0
			if deg := slideFor(class, &car, surface, 0.5*rng.Float64(), in); deg > 70 {
				t.Fatalf("%s on surface %d swung to %.0f°", class.Name, surface, deg)
			}
		}
		slideFor(class, &car, surface, 1.5, Input{})
		if deg := slideFor(class, &car, surface, 0.5, Input{}); deg > 4 {
			t.Fatalf("%s on surface %d still slides by %.0f°", class.Name, surface, deg)
		}
	}
}

func TestDownforceAddsCorneringWithSpeed(t *testing.T) {
	cornering := func(speed float64) float64 {
		car := Car{Vel: geom.Vec{X: speed}}
		slideFor(Formula, &car, tracks.Asphalt, 1, NewInput(1, 0.3, 0))
		return car.Spin * car.Vel.Len()
	}
	if slow, fast := cornering(18), cornering(45); fast < 1.25*slow {
		t.Errorf("it corners at %.1f m/s² slowly, and %.1f fast", slow, fast)
	}
}

func TestOnlyACarCloseBehindATangibleOneGetsASlipstream(t *testing.T) {
	for _, c := range []struct {
		class        *Class
		gapM, asideM float64
		shield       uint8
		gains        bool
	}{
		{Rally, 15, 0, 0, true}, {Muscle, 15, 0, 0, true}, {Formula, 15, 1, 0, true}, {Classic, 15, 0, 0, false},
		{Rally, 15, 3, 0, false}, {Rally, SlipstreamM + 1, 0, 0, false}, {Rally, 15, 0, 200, false},
	} {
		r, s := onRunway(t, c.class, 2)
		launch(r, &s.Cars[0], 200+c.gapM, 0, 0, 38)
		launch(r, &s.Cars[1], 200, c.asideM, 0, 38)
		s.Cars[0].Shield = c.shield
		for range Ticks(1.5) {
			r.Step(s, []Control{{Input: flatOut}, {Input: flatOut}})
		}
		if gain := s.Cars[1].Speed() - s.Cars[0].Speed(); gain > 3 != c.gains || !c.gains && gain != 0 || s.Cars[0].Slipstream > 0 {
			t.Errorf("%s, %v m behind and %v m aside: gains %.1f m/s", c.class.Name, c.gapM, c.asideM, gain)
		}
	}
}

func TestRammingCostsTheRammerMoreThanFollowing(t *testing.T) {
	for _, class := range newClasses() {
		// The car ahead has slowed for a bend. The one behind brakes to the same speed, or uses it as a brake.
		outcome := func(rams bool) (ownM, otherM float64) {
			r, s := onRunway(t, class, 2)
			launch(r, &s.Cars[0], 230, 0, 0, 18)
			launch(r, &s.Cars[1], 205, 0, 0, 36)
			for tick := range Ticks(5) {
				controls := []Control{{Input: flatOut}, {Input: flatOut}}
				if tick < Ticks(1.5) {
					controls[0].Input, controls[1].Input = Input{}, Input{}
					if !rams && s.Cars[1].Speed() > s.Cars[0].Speed() {
						controls[1].Brake = FullPedal
					}
				}
				r.Step(s, controls)
			}
			if hit := s.Cars[1].CarHits > 0; rams && !hit {
				t.Fatalf("%s: the cars never met", class.Name)
			}
			return s.Cars[1].Along, s.Cars[0].Along
		}
		ramM, rammedM := outcome(true)
		followM, followedM := outcome(false)
		if ramM >= followM || rammedM < followedM {
			t.Errorf("%s: ramming ends at %.0f m behind %.0f, and following at %.0f behind %.0f", class.Name, ramM, rammedM, followM, followedM)
		}
	}
}

func TestANudgeOnTheRearTurnsACarButDoesNotSpinIt(t *testing.T) {
	for _, class := range newClasses() {
		r, s := onRunway(t, class, 2)
		launch(r, &s.Cars[0], 203, 0, 0, 30)
		launch(r, &s.Cars[1], 200, -2.3, 8, 31)
		for range Ticks(1) {
			r.Step(s, make([]Control, 2))
		}
		if deg := math.Abs(geom.Degrees(r.Bearing(&s.Cars[0]).HeadingError)); deg < 1 || deg > 30 {
			t.Errorf("%s was turned by %.1f°", class.Name, deg)
		}
	}
}

func TestAWallCostsByHowHardItIsHitAndNeverTraps(t *testing.T) {
	for _, class := range newClasses() {
		lastM := math.Inf(1)
		for _, deg := range []float64{4, 15, 40, 85} {
			r, s := onRunway(t, class, 1)
			c := &s.Cars[0]
			launch(r, c, 200, r.Course.At(200).RightWall-2.4, deg, 35)
			for range Ticks(8) {
				r.Step(s, []Control{follow(r, c, 0, 35)})
			}
			if c.WallHits == 0 && deg > 4 || c.Along >= lastM || c.Speed() < 10 {
				t.Errorf("%s at %v°: %d hits, and then %.0f m at %.1f m/s", class.Name, deg, c.WallHits, c.Along, c.Speed())
			}
			lastM = c.Along
		}
	}
}

// Replays and records of these classes depend on their bits, as those of Classic do.
func TestEachClassRewindsExactlyAndIsPinned(t *testing.T) {
	var sheltered, stuttered bool
	for class, want := range map[*Class]string{Rally: "fafd67ad25b137e8", Muscle: "5b883db0812e4f16", Formula: "089c08e7f430cd75"} {
		r := stadium(t, 99)
		r.Class = class
		states, controls := brawl(r, 8, 1200, 1)
		for tick, s := range states[:len(states)-1] {
			sent := s.Clone()
			for i := range sent.Cars {
				packed := sent.Cars[i].Pack()
				sent.Cars[i] = packed.Unpack()
				sheltered, stuttered = sheltered || s.Cars[i].Slipstream > 0, stuttered || s.Cars[i].Stutter > 0
			}
			if r.Step(sent, controls[tick]); !sent.Equal(states[tick+1]) {
				t.Fatalf("%s: tick %d differs after packing", class.Name, tick)
			}
		}
		if got := states[len(states)-1].Hash(); got != want {
			t.Errorf("%s: the hash is %s", class.Name, got)
		}
	}
	if !sheltered || !stuttered {
		t.Errorf("the scenes lack something: slipstream %v, stutter %v", sheltered, stuttered)
	}
}

func TestSlidesAndSlipstreamsAllocateNothing(t *testing.T) {
	for _, class := range newClasses() {
		r, s := onRunway(t, class, 2)
		launch(r, &s.Cars[0], 215, 0, 0, 30)
		launch(r, &s.Cars[1], 200, 0, 0, 30)
		controls := []Control{{Input: Input{Steer: FullSteer, Handbrake: true}}, {Input: flatOut}}
		if count := testing.AllocsPerRun(20, func() { r.Step(s, controls) }); count > 0 || s.Cars[1].Slipstream == 0 {
			t.Errorf("%s: %v allocations, with a slipstream of %v", class.Name, count, s.Cars[1].Slipstream)
		}
	}
}

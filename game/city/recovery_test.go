package city

import (
	"math"
	"math/rand/v2"
	"slices"
	"testing"

	"ghostline/game"
	"ghostline/internal/geom"
	"ghostline/tracks/streets"
)

func busyCity(t *testing.T, seed uint64, rain float64) *City {
	t.Helper()
	return newCity(t, Config{Seed: seed, Size: 12, Cars: 24, Rain: rain, Player: true})
}

// rampage chases the nearest car at full throttle, backs off when stuck, and now and then asks for a rescue.
func (c *City) rampage(random *rand.Rand, seconds float64) {
	var backUntil game.Tick
	for range game.Ticks(seconds) {
		car, now := c.player.car, c.state.Tick
		to := geom.Vec{X: math.Inf(1)}
		for i := range c.drivers {
			if other := c.drivers[i].car.Pos.Sub(car.Pos).Local(car.Nose()); other.Len() < to.Len() {
				to = other
			}
		}
		if car.Vel.Len() < 1 && now > backUntil+game.TicksPerSecond {
			backUntil = now + game.Ticks(1+random.Float64())
		}
		in := game.NewInput(2*to.Angle(), 1, 0)
		if now < backUntil {
			in = game.NewInput(-to.Angle(), 0, 1)
		}
		in.Rescue = random.IntN(1000) == 0
		c.Step(in)
	}
}

func TestTrafficRecoversFromARampage(t *testing.T) {
	recoveries := 0
	for seed := range uint64(3) {
		c := busyCity(t, seed, float64(seed%2))
		c.rampage(rand.New(rand.NewPCG(seed, 1)), 60)
		c.leave()
		c.idle(30)
		c.requireFlow(t, 80)
		s := c.Stats()
		if recoveries += s.Recoveries; s.Collisions == 0 || s.Rescues > 0 || s.Gridlock {
			t.Errorf("%+v", s)
		}
	}
	if recoveries < 3 {
		t.Errorf("only %d cars were knocked out of their lanes", recoveries)
	}
}

func TestTrafficRecoversAfterThePlayerBlocksAJunctionAndLeaves(t *testing.T) {
	c := busyCity(t, 1, 0)
	// A car that cannot turn right has no way past the middle.
	j := c.net.lanes[slices.IndexFunc(c.net.lanes, func(l *lane) bool {
		return len(l.turns) == 2 && l.turns[1].move.left() && l.turns[0].move == moveOf(l.way, l.way) && len(l.cars) > 0
	})].ends
	c.park(j.cell.Middle(), math.Pi/4)
	held := false
	c.idle(100, func() {
		for _, l := range j.approaches {
			held = held || len(l.cars) > 0 && l.cars[0].stood > turnRoundTicks/2
		}
		if slices.ContainsFunc(j.holders, func(d *driver) bool { return !d.inLane() && d.stood > 0 }) {
			t.Fatal("a car was let in, and cannot leave")
		}
	})
	c.leave()
	c.idle(15)
	c.requireFlow(t, 60)
	if s := c.Stats(); !held || s.Collisions > 0 || s.Rescues > 0 || s.Gridlock {
		t.Errorf("held up: %v; %+v", held, s)
	}
}

// behindPlayer returns a city whose one car drives, in a long straight lane, up to a player who is parked in it.
func behindPlayer(t *testing.T, rain float64) (*City, *driver) {
	t.Helper()
	c := newCity(t, Config{Seed: 1, Cars: 1, Rain: rain, Player: true})
	l := c.net.lanes[slices.IndexFunc(c.net.lanes, func(l *lane) bool { return len(l.pieces) == 1 && l.lengthM > 140 })]
	return c, c.approach(place{l, 60}, 50)
}

// approach parks the player in a lane, and starts the first car so far behind.
func (c *City) approach(parked place, behindM float64) *driver {
	d, start := &c.drivers[0], place{parked.lane, parked.alongM - behindM}
	d.lane.cars = without(d.lane.cars, d)
	c.put(&d.body, start)
	c.enter(d, start)
	c.put(&c.player.body, parked)
	return d
}

func TestACarStopsForThePlayerAndPassesOneWhoStays(t *testing.T) {
	for _, rain := range []float64{0, 1} {
		c, d := behindPlayer(t, rain)
		l, seen, passed := d.lane, false, false
		c.idle(30, func() {
			seen = seen || slices.ContainsFunc(c.Rays(nil), func(r Ray) bool { return r.Hit && r.Car == 1 })
			passed = passed || d.lane == l && d.alongM > 80
		})
		if s := c.Stats(); !seen || !passed || s.Collisions+s.WallHits+s.Rescues > 0 {
			t.Errorf("seen: %v; passed: %v; %+v", seen, passed, s)
		}
	}
}

func TestACarDrivesBackFromWhereverItIsThrown(t *testing.T) {
	random := rand.New(rand.NewPCG(1, 2))
	for i := range 16 {
		c, d := behindPlayer(t, float64(i%2))
		c.leave()
		d.car.Vel, d.car.Spin = geom.Dir(7*random.Float64()).Scale(10+8*random.Float64()), 6*random.Float64()-3
		d.car.Heading = 6*random.Float64() - 3
		c.idle(20)
		if s := c.Stats(); d.stray || s.Recoveries == 0 || s.Rescues > 0 {
			t.Errorf("throw %d: astray: %v; %+v", i, d.stray, s)
		}
	}
}

func TestACarThatCannotDriveOutIsRescuedOnlyWhenThereIsAPlayer(t *testing.T) {
	for player, want := range map[bool]int{false: 0, true: 1} {
		c := newCity(t, Config{Seed: 1, Size: streets.MinSize, Cars: 1, Player: player})
		car := c.drivers[0].car
		pos, heading := car.Pos, geom.WrapAngle(car.Heading+math.Pi/2)
		for c.state.Tick < rescueTicks+game.TicksPerSecond && !car.Intangible() {
			car.Pos, car.Heading, car.Vel = pos, heading, geom.Vec{} // held fast, across its lane
			c.Step(game.Input{})
		}
		if got := c.Stats().Rescues; got != want {
			t.Errorf("player: %v; %d rescues", player, got)
		}
	}
}

func TestRescuePutsThePlayerOnAFreeSpotOfALane(t *testing.T) {
	c := busyCity(t, 2, 0)
	car := c.player.car
	for i := range 8 {
		car.Pos, car.Heading = c.drivers[i].car.Pos.Along(c.drivers[i].nose.Right(), 4), 1
		c.Step(game.Input{Rescue: true})
		at, offM := c.net.nearestLane(car.Pos, geom.Vec{})
		_, dir := at.lane.at(at.alongM)
		if near := c.grid.within(nil, around(car.Pos, 7), car); offM > 0.1 || dir.Dot(car.Nose()) < 0.9 || len(near) > 0 || !car.Intangible() {
			t.Errorf("%.1f m from a lane, with %d cars near: %+v", offM, len(near), car)
		}
		c.idle(4)
	}
}

func TestACarPassesOrTurnsRoundWithoutATouchWhereverThePlayerParks(t *testing.T) {
	random := rand.New(rand.NewPCG(3, 4))
	for i := range 460 {
		c := newCity(t, Config{Seed: uint64(i % 8), Size: 12, Cars: 1, Rain: float64(i % 2), Player: true})
		l := c.net.lanes[random.IntN(len(c.net.lanes))]
		alongM := 25 + random.Float64()*(l.lengthM-25)
		d := c.approach(place{l, alongM}, 18)
		if car := c.player.car; i%3 == 0 {
			car.Pos, car.Heading = car.Pos.Along(car.Nose().Right(), 3*random.Float64()-2), 6*random.Float64()-3
		}
		for c.idle(25); d.stray; {
			c.idle(1)
		}
		if s := c.Stats(); s.Collisions+s.WallHits+s.Rescues > 0 || s.SimS > 40 {
			t.Errorf("scene %d: %+v", i, s)
		}
	}
}

func TestACarThatIsAstrayYieldsToOneThatIsTurningTowardsIt(t *testing.T) {
	c, d := behindPlayer(t, 0)
	here, other := pose{d.car.Pos.Along(d.nose, -rearAxleM), d.nose}, c.player.car
	other.Pos, other.Vel = d.car.Pos.Along(d.nose.Right(), -6.5).Along(d.nose, -2), d.nose.Scale(5)
	c.grid.update(&c.player.body)
	for spin, want := range map[float64]bool{-1: false, 0: false, 1: true} {
		if other.Spin = spin; c.mustYield(d, here, []arc{{from: here, gear: 1}}) != want {
			t.Errorf("at %v rad/s, yielding is not %v", spin, want)
		}
	}
}

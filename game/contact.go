package game

import (
	"cmp"
	"slices"

	"ghostline/internal/geom"
)

// ContactTicks is how long a car must stay clear before its next touch counts as a new hit.
const ContactTicks = 25

const (
	keptSpinShare  = 0.6  // a hit turns a car less than it would a real one
	maxHitSpin     = 3.0  // rad/s
	wallScrub      = 0.01 // the share of speed lost in a tick against a wall, so that leaning on it never pays
	wallLeavesMPS  = 6.0  // a light hit never takes a car below this speed,
	deadStopMPS    = 25.0 // and one this hard stops it
	lightestHitMPS = 2.2  // the first touch of a wall costs at least as much as such a hit
	nudgeTurnShare = 0.2
	hardHitMPS     = 5.0 // a wall's cost is doubled at this hardness
	freeHitMPS     = 1.0 // a softer hit does not upset the engine
	longestStutter = 4 * TicksPerSecond
	wallMarginM    = 0.25 // covers a barrier that curves or narrows within a car's length
)

// collide resolves every contact, and returns the groups of cars that it may have moved.
func collide(g Ground, k *Class, cars []Car, nearWall []int, damage bool) [][]int {
	pairs := g.Touching(cars)
	if len(pairs) == 0 && len(nearWall) == 0 {
		return nil
	}
	s := solvers.Get().(*solver)
	defer solvers.Put(s)
	sets := groups(len(cars), pairs, nearWall)
	for _, group := range sets {
		resolve(s, g, k, cars, group, damage)
	}
	return sets
}

// groups returns the sets of cars that are linked by pairs, and the lone cars at a wall, all in car order.
func groups(count int, pairs []Pair, nearWall []int) [][]int {
	leader := make([]int, 0, MaxCars) // on the stack
	for i := range count {
		leader = append(leader, i)
	}
	for _, p := range pairs {
		from, to := max(leader[p.A], leader[p.B]), min(leader[p.A], leader[p.B])
		for i := range leader {
			if leader[i] == from {
				leader[i] = to
			}
		}
	}
	involved := append(make([]int, 0, len(nearWall)+2*len(pairs)), nearWall...)
	for _, p := range pairs {
		involved = append(involved, p.A, p.B)
	}
	slices.SortFunc(involved, func(i, j int) int { return cmp.Or(leader[i]-leader[j], i-j) })
	involved = slices.Compact(involved)
	var sets [][]int
	for first, k := 0, 1; k <= len(involved); k++ {
		if k == len(involved) || leader[involved[k]] != leader[involved[first]] {
			sets, first = append(sets, involved[first:k]), k
		}
	}
	return sets
}

func resolve(s *solver, g Ground, k *Class, cars []Car, group []int, damage bool) {
	s.clear()
	inReach := func(a, b geom.Vec) bool {
		return slices.ContainsFunc(group, func(i int) bool { return cars[i].mayTouch(a, b) })
	}
	for _, i := range group {
		s.addCar(&cars[i])
		for _, chain := range g.Walls(cars[i].Pos, cars[i].Along) {
			s.addWall(chain, inReach)
		}
	}
	s.solve()
	for n, i := range group {
		before := cars[i].Vel
		cars[i].takeContacts(k, s.result(n))
		if damage {
			cars[i].takeHit(before)
		}
	}
}

// mayTouch reports whether an edge of a wall is not clear of one of the car's four sides. Box2D makes the same test
// with a thinner skin, so leaving out the edges that fail changes no result. It saves most of a contact's cost.
func (c *Car) mayTouch(a, b geom.Vec) bool {
	const skinM = 0.05
	nose := c.Nose()
	a, b = a.Sub(c.Pos).Local(nose), b.Sub(c.Pos).Local(nose)
	return max(min(a.X, b.X), -max(a.X, b.X)) < halfLengthM+skinM && max(min(a.Y, b.Y), -max(a.Y, b.Y)) < halfWidthM+skinM
}

// impact is a car's motion after its contacts, and what it touched.
type impact struct {
	pos, vel      geom.Vec
	heading, spin float64
	wall, car     bool
}

// takeContacts copies what Box2D did to a car, if it touched anything.
func (c *Car) takeContacts(k *Class, hit impact) {
	if !hit.wall && !hit.car {
		return
	}
	before := *c
	c.Pos, c.Heading, c.Vel = hit.pos, hit.heading, hit.vel
	c.Spin = geom.Clamp(geom.Lerp(c.Spin, hit.spin, keptSpinShare), -maxHitSpin, maxHitSpin)
	if k.contacts != (contactSpec{}) {
		c.payForHit(&k.contacts, &before, hit.wall)
	}
	c.limitSpeed(k.capMPS)
	if hit.wall {
		c.Vel = c.Vel.Scale(1 - wallScrub)
		countHit(&c.Scrape, &c.WallHits)
	}
	if hit.car {
		countHit(&c.Bump, &c.CarHits)
	}
}

// payForHit makes a car that runs into something lose by it, and spares one that is run into.
func (c *Car) payForHit(spec *contactSpec, before *Car, wall bool) {
	change, speed := c.Vel.Sub(before.Vel), c.Vel.Len()
	hardness := change.Len()
	if wall {
		hardness = max(hardness, lightestHitMPS*float64(ContactTicks-c.Scrape)/ContactTicks)
		c.limitSpeed(max(speed-float64(spec.wallCost*hardness*(1+hardness/hardHitMPS)), min(speed, wallLeavesMPS*max(1-hardness/deadStopMPS, 0))))
	} else if hardness > 0 {
		// A car's fault is its own share of the speed at which the two closed. It takes more of the hit, and the other less.
		closing := hardness * 2 / (1 + bounce)
		fault := geom.Clamp(-before.Vel.Dot(change)/hardness/closing, 0, 1)
		c.Vel = c.Vel.Along(change, float64(spec.blame*(float64(2*fault)-1)))
		hardness = float64(hardness * fault)
	}
	if !wall { // a nudge unsettles a car, but one on its tail must not turn it round
		c.Heading = geom.Lerp(before.Heading, c.Heading, nudgeTurnShare)
		c.Spin = geom.Lerp(before.Spin, c.Spin, nudgeTurnShare)
	}
	ticks := geom.Clamp(spec.stutterFor*(hardness-freeHitMPS), 0, longestStutter)
	c.Stutter = max(c.Stutter, uint8(ticks))
}

func countHit(timer *uint8, hits *int32) {
	if *timer == 0 {
		*hits++
	}
	*timer = ContactTicks
}

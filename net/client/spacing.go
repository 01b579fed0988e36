package client

import (
	"math"
	"slices"
	"time"

	"ghostline/game"
	"ghostline/internal/geom"
)

const (
	// Here a car is a capsule. It lies just within the outline that the step gives a car, so a real contact is left
	// alone, and its round ends let one car slide past another.
	capsuleRadiusM = game.CarWidthM/2 - 0.05
	capsuleHalfM   = (game.CarLengthM - game.CarWidthM) / 2
	// A push goes again at pushDecayRate, in 1/s, and no faster than a blend unless some car is hurried.
	pushDecayRate = 8.0
	// Two cars that have to change places are passingM apart as they do, and begin to move apart passingS before.
	passingM, passingS = game.CarWidthM + 0.4, 0.8
	// swerveRate, in 1/s, is how briskly they do so. It is doubled while some car is hurried.
	swerveRate = 7.0
)

// spacer keeps the drawn cars out of each other. The step does so for their predictions, but each car is drawn a
// blend away from that, and two whose order was guessed wrongly have to change places. The step also lets cars
// through one that is parked, which is drawn making way for them.
type spacer struct {
	cars      []spacing
	obstacles []obstacle // scratch
	at        time.Duration
}

// spacing is how a car is moved from its blend.
type spacing struct {
	asideM, asideMPS float64  // to the right, as it steers round others
	wantM            float64  // the aside that it makes for
	push             geom.Vec // out of any that it would still touch
}

// obstacle is a car that another has to get past.
type obstacle struct {
	asideM float64 // from that one's blend
	close  bool    // it is too late to cross behind it
}

// separate moves a frame's cars, which a prediction has given.
func (s *spacer) separate(race *game.Race, cars []game.Car, p *prediction, now time.Duration) {
	if s.cars == nil {
		s.cars = make([]spacing, len(cars))
	}
	elapsedS := min(now-s.at, stall).Seconds()
	s.at = now
	anyParked := slices.ContainsFunc(cars, func(c game.Car) bool { return parked(&c) })
	for i := range cars {
		s.cars[i].wantM = 0
		if p.blends[i].detour.active() || anyParked {
			s.findObstacles(race, cars, p, i)
			s.cars[i].chooseWay(s.obstacles, race.Bearing(&cars[i]))
		}
	}
	hurried := slices.ContainsFunc(p.blends, func(b blend) bool { return b.hurried })
	for i := range cars {
		s.cars[i].advance(elapsedS, hurried)
		s.cars[i].apply(race, &cars[i])
	}
	for i := range cars {
		for j := range i {
			if within(race, &cars[i], &cars[j], game.CarLengthM) {
				s.pushApart(race, cars, p, i, j)
			}
		}
	}
}

// pushApart moves two cars out of each other. One that is on a detour is held up, as in a real contact, and sets off
// again from there.
func (s *spacer) pushApart(race *game.Race, cars []game.Car, p *prediction, i, j int) {
	by := penetration(&cars[i], &cars[j])
	if by == (geom.Vec{}) {
		return
	}
	closing := by.Scale(max(cars[i].Vel.Sub(cars[j].Vel).Dot(by), 0) / by.Dot(by))
	shares := giveShare(p, i, j)
	shares[0] = -shares[0]
	for k, car := range [...]int{i, j} {
		if b := &p.blends[car]; b.detour.active() && !b.hurried {
			b.holdUp(race, &cars[car], by.Scale(shares[k]), closing.Scale(shares[k]))
		} else {
			s.cars[car].pushBy(race, &cars[car], by.Scale(shares[k]))
		}
	}
}

// parked reports whether a car waits for its driver.
func parked(c *game.Car) bool { return c.Mode == game.Parked && !c.Finished() }

// solid reports whether a car is drawn out of the others' way.
func solid(c *game.Car) bool { return !c.Intangible() || parked(c) }

// within reports whether two cars are solid and so close, and not on a bridge and beneath it.
func within(race *game.Race, a, b *game.Car, withinM float64) bool {
	apart := b.Pos.Sub(a.Pos)
	return apart.Dot(apart) < withinM*withinM && solid(a) && solid(b) && math.Abs(race.Course.Gap(a.Along, b.Along)) < 4*withinM
}

// findObstacles lists the cars that car i is about to pass on a detour, or through a parked car, and to which it gives way.
func (s *spacer) findObstacles(race *game.Race, cars []game.Car, p *prediction, i int) {
	s.obstacles = s.obstacles[:0]
	own := race.Bearing(&cars[i])
	for j := range cars {
		if j == i || !within(race, &cars[i], &cars[j], race.Class.TopSpeedMPS*passingS) {
			continue
		}
		other := race.Bearing(&cars[j])
		gapM, finalGapM := race.Course.Gap(cars[i].Along, cars[j].Along), race.Course.Gap(p.now.Cars[i].Along, p.now.Cars[j].Along)
		closing := onRoad(cars[i].Vel, &own).Sub(onRoad(cars[j].Vel, &other))
		closingMPS := max(closing.X*math.Copysign(1, gapM), 0) + detourMPS2*passingS/2
		untilS := max(math.Abs(gapM)-game.CarLengthM, 0) / closingMPS
		changesPlace := p.blends[i].detour.active() && gapM*finalGapM < 0 && math.Abs(gapM-finalGapM) > maxBlendM
		meetsParked := (parked(&cars[i]) || parked(&cars[j])) && (closing.X*gapM > 0 || untilS == 0)
		due := (changesPlace || meetsParked) && untilS < passingS
		alongside := untilS == 0 && math.Abs(s.cars[i].asideM) > maxJumpM
		if shares := giveShare(p, i, j); (due || alongside) && shares[0] > shares[1] {
			s.obstacles = append(s.obstacles, obstacle{other.Offset + s.cars[j].asideM - own.Offset - closing.Y*untilS, untilS < passingS/3})
		}
	}
}

// chooseWay makes for the best way past some obstacles: straight on, or close beside one of them.
func (s *spacing) chooseWay(obstacles []obstacle, at game.Bearing) {
	const blocked = 100
	cost := func(asideM float64) float64 {
		offRoadM := max(math.Abs(at.Offset+asideM)+game.CarWidthM/2-at.Road.HalfWidth, 0)
		sum := math.Abs(asideM) + math.Abs(asideM-s.asideM)/2 + 2*offRoadM
		for _, o := range obstacles {
			crosses := (asideM-o.asideM)*(s.asideM-o.asideM) < 0 && math.Abs(s.asideM-o.asideM) > capsuleRadiusM
			if math.Abs(asideM-o.asideM) < game.CarWidthM+maxJumpM || o.close && crosses {
				sum += blocked
			}
		}
		return sum
	}
	for _, o := range obstacles {
		for _, asideM := range [...]float64{o.asideM - passingM, o.asideM + passingM} {
			if cost(asideM) < cost(s.wantM) {
				s.wantM = asideM
			}
		}
	}
}

// advance lets a frame's time pass. The swerve follows what is wanted like a critically damped spring.
func (s *spacing) advance(elapsedS float64, hurried bool) {
	const unseenM = 1e-3
	if math.Abs(s.wantM)+math.Abs(s.asideM)+math.Abs(s.asideMPS)+s.push.Len() < unseenM {
		*s = spacing{}
		return
	}
	rate, lostM := swerveRate, s.push.Len()*min(pushDecayRate*elapsedS, 1)
	if hurried {
		rate *= 2
	} else {
		lostM = min(lostM, maxBlendMPS*elapsedS)
	}
	s.push = s.push.Scale(1 - lostM/max(s.push.Len(), unseenM))
	offM, kept := s.asideM-s.wantM, math.Exp(-rate*elapsedS)
	driftM := (s.asideMPS + rate*offM) * elapsedS
	s.asideM = s.wantM + (offM+driftM)*kept
	s.asideMPS = (s.asideMPS - rate*driftM) * kept
}

func (s *spacing) apply(race *game.Race, car *game.Car) {
	if s.asideM != 0 {
		*car = shifted(race, *car, geom.Vec{Y: s.asideM}, geom.Vec{Y: s.asideMPS})
	}
	move(race, car, s.push)
}

func (s *spacing) pushBy(race *game.Race, car *game.Car, by geom.Vec) {
	// Two that are wedged are let through each other in the end, before one is pushed off the road.
	const mostM = game.CarLengthM
	before := s.push
	s.push = s.push.Add(by)
	s.push = s.push.Scale(mostM / max(s.push.Len(), mostM))
	move(race, car, s.push.Sub(before))
}

func move(race *game.Race, car *game.Car, by geom.Vec) {
	if by != (geom.Vec{}) {
		car.Pos = car.Pos.Add(by)
		car.Along = race.Spot(car).Along
	}
}

// giveShare returns how two cars share a move. The further one is from its prediction, the more it gives way, and a
// parked one most of all. The player's own gives way only to a second player's on the same computer.
func giveShare(p *prediction, i, j int) (share [2]float64) {
	const leastM, parkedM = 0.1, 100
	for k, car := range [...]int{i, j} {
		switch {
		case slices.Contains(p.own, car):
		case parked(&p.now.Cars[car]):
			share[k] = parkedM
		default:
			share[k] = leastM + p.blends[car].sizeM()
		}
	}
	sum := share[0] + share[1]
	if sum == 0 {
		return [2]float64{0.5, 0.5}
	}
	return [2]float64{share[0] / sum, share[1] / sum}
}

// penetration returns how far b has to move to be out of a.
func penetration(a, b *game.Car) geom.Vec {
	between := betweenAxes(a, b)
	if between.Len() == 0 {
		return a.Nose().Right().Scale(2 * capsuleRadiusM)
	}
	return between.Scale(max(2*capsuleRadiusM/between.Len()-1, 0))
}

// betweenAxes returns the shortest way from the axis of one car's capsule to the other's.
func betweenAxes(a, b *game.Car) geom.Vec {
	nearest := func(c *game.Car, to geom.Vec) geom.Vec {
		nose := c.Nose()
		return c.Pos.Along(nose, geom.Clamp(to.Sub(c.Pos).Dot(nose), -capsuleHalfM, capsuleHalfM))
	}
	onB := nearest(b, nearest(a, b.Pos))
	return onB.Sub(nearest(a, onB))
}

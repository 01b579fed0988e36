package cheats

import (
	"math"
	"slices"

	"ghostline/game"
	"ghostline/game/driver"
	"ghostline/internal/geom"
)

const (
	// A plan is tried for horizonTicks, and followed for planTicks.
	horizonTicks, planTicks = 80, 20
	// A plan that touches a rival counts so much shorter, since a server will not take contact on trust.
	touchM = 3
	// A car that is slower than this is left to a driver who can get it going again.
	plannedMPS = 5
)

// traffic gives the rivals' cars at a tick.
type traffic func(tick game.Tick) []game.Car

// planner is a driving program that finds its way through traffic. It tries several lines against where it takes
// the rivals to be, and follows the best. Given where they really were, it is hindsight.
type planner struct {
	race     *game.Race
	grip     float64
	scene    game.State // the car, and then the rivals that it could touch
	controls []game.Control
}

// step takes a car through the tick after this one.
func (p *planner) step(tick game.Tick, car game.Car, rivals []game.Car, in game.Input) game.Car {
	const reachM = 6
	p.scene = game.State{Tick: tick, Grip: p.grip, Cars: append(p.scene.Cars[:0], car)}
	p.controls = append(p.controls[:0], game.Control{Input: in})
	for i := range rivals {
		if apart := rivals[i].Pos.Sub(car.Pos); apart.Dot(apart) < reachM*reachM {
			p.scene.Cars = append(p.scene.Cars, rivals[i])
			p.controls = append(p.controls, rivals[i].Hold())
		}
	}
	p.race.Step(&p.scene, p.controls)
	return p.scene.Cars[0]
}

// plan returns the inputs for the ticks after this one, and what they are worth in metres.
func (p *planner) plan(tick game.Tick, car game.Car, rivals traffic) (best [planTicks]game.Input, bestM float64, err error) {
	bestM = math.Inf(-1)
	// The first line is that of a driver who sees the rivals. The others keep so far beside the racing line, blindly.
	for i, asideM := range []float64{0, 0, -2.4, 2.4, -4.8, 4.8} {
		expert, err := cleanDriver(p.race)
		if err != nil {
			return best, 0, err
		}
		var inputs [planTicks]game.Input
		at, view := car, game.State{Grip: p.grip}
		for ahead := game.Tick(0); ahead < horizonTicks && !at.Finished(); ahead++ {
			others := rivals(tick + ahead)
			view.Tick, view.Cars = tick+ahead, append(view.Cars[:0], at)
			if i == 0 {
				view.Cars = append(view.Cars, others...)
			} else if asideM != 0 {
				view.Cars[0] = displaced(p.race, at, asideM)
			}
			in := expert(&view)
			if ahead < planTicks {
				inputs[ahead] = in
			}
			at = p.step(tick+ahead, at, others, in)
		}
		if metres := p.worth(&car, &at); metres > bestM {
			best, bestM = inputs, metres
		}
		if i == 1 && at.CarHits == car.CarHits { // no line is quicker than a clear racing line
			break
		}
	}
	return best, bestM, nil
}

// displaced returns a car as it must be shown to a driver, to make them drive so far beside their line.
func displaced(race *game.Race, car game.Car, asideM float64) game.Car {
	road := race.Course.At(car.Along)
	car.Pos = car.Pos.Add(road.Beside(0).Sub(road.Beside(asideM)))
	return car
}

// worth is how far a car has got, with something for its speed. A finish is worth more than any distance.
func (p *planner) worth(from, to *game.Car) float64 {
	const finishM, paceMPS = 1e6, 30
	metres := p.race.ProgressM(to) - p.race.ProgressM(from) + speedS*to.Speed()
	if to.Finished() {
		metres = finishM - paceMPS*float64(to.FinishMS)/1000
	}
	return metres - touchM*float64(to.CarHits-from.CarHits)
}

// guess returns the rivals from a tick on, as a program would expect them to drive: each keeps its place beside the
// racing line, and its share of that line's speed.
func (p *planner) guess(from game.Tick, rivals []game.Car) traffic {
	line := driver.LineOf(p.race.Course, p.race.Class)
	ticks := [][]game.Car{rivals}
	asideM := make([]float64, len(rivals))
	for i := range rivals {
		asideM[i] = p.race.Bearing(&rivals[i]).Offset - line.Offset(rivals[i].Along)
	}
	return func(tick game.Tick) []game.Car {
		for len(ticks) <= int(tick-from) {
			next := slices.Clone(ticks[len(ticks)-1])
			for i := range next {
				p.roll(&next[i], line, asideM[i])
			}
			ticks = append(ticks, next)
		}
		return ticks[tick-from]
	}
}

// roll moves a guessed rival on by a tick.
func (p *planner) roll(c *game.Car, line *driver.Line, asideM float64) {
	const edgeM, gainMPS2, tightest = 1.2, 4, 0.3
	speed := c.Vel.Len()
	road := p.race.Course.At(c.Along)
	offset := geom.Clamp(line.Offset(c.Along)+asideM, edgeM-road.HalfWidth, road.HalfWidth-edgeM)
	along := p.race.Course.Wrap(c.Along + speed*game.TickSeconds/max(1-road.Curvature*offset, tightest))
	speed = min(speed*line.Speed(along)/line.Speed(c.Along), speed+gainMPS2*game.TickSeconds)
	road = p.race.Course.At(along)
	c.Along, c.Pos, c.Heading = along, road.Beside(offset), geom.WrapAngle(road.Heading)
	c.Vel, c.Spin = road.Dir.Scale(speed), 0
}

// cleanDriver returns a new expert for the first car of a state.
func cleanDriver(race *game.Race) (func(*game.State) game.Input, error) {
	d, err := driver.New(expertSpec, driver.Seat{Race: race})
	return func(s *game.State) game.Input {
		in, _ := d.Drive(s) // a scripted driver never fails
		return in
	}, err
}

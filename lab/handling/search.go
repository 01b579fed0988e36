package handling

import (
	"cmp"
	"context"
	"fmt"
	"math"
	"slices"

	"ghostline/game"
	"ghostline/game/driver"
	"ghostline/internal/geom"
)

// style is what a search may do.
type style uint8

const (
	free      style = iota // anything but touch a wall
	clean                  // and never slide beyond cleanDeg
	sliding                // and slide by slidingDeg or more at the apex of each tight bend
	wallsFree              // anything
)

const (
	cleanDeg, slidingDeg = 12, 20
	tightRadiusM         = 30

	holdTicks = 6 // how long each input is held
	// Branches compete only with others of about their speed, or those that brake in time would be dropped.
	stratumMPS  = 2.0
	behindM     = 22   // a branch that is this far behind the best is dropped
	driftS      = 0.35 // how far ahead a branch's heading is judged
	offRoadCost = 1.5  // for each metre by which a branch is heading off the road
	foulM       = 500  // what a breach of the style costs
)

// outlook is how a search values a branch besides its distance, in metres.
type outlook struct {
	speedS      float64 // its speed, for this long,
	usableShare float64 // up to this share of the racing line's,
	astrayCost  float64 // less this for each square metre by which it is heading off that line
}

// outlooks each suit other bends and cars, so a search tries them all.
var outlooks = []outlook{{2, 1.05, 0.35}, {2, 1.15, 1}, {1.2, 1.05, 1}}

// choices are the inputs that a search tries at each step.
var choices = func() (inputs []game.Input) {
	for _, steer := range []float64{-1, -0.55, -0.25, 0, 0.25, 0.55, 1} {
		inputs = append(inputs, game.NewInput(steer, 1, 0))
		if math.Abs(steer) != 0.25 {
			inputs = append(inputs, game.NewInput(steer, 0, 1))
		}
		if math.Abs(steer) > 0.5 {
			inputs = append(inputs, game.NewInput(steer, 0.3, 0))
		}
	}
	return append(inputs, game.Input{Steer: game.FullSteer, Handbrake: true}, game.Input{Steer: -game.FullSteer, Handbrake: true})
}()

// choice is one step of a branch, and leads back to its beginning.
type choice struct {
	before *choice
	input  game.Input
}

// branch is one way of driving so far.
type branch struct {
	car    game.Car
	last   choice
	fouls  int
	worthM float64
	cell   cell
}

// cell is a set of states that are so alike that only the best of them is kept.
type cell struct {
	stratum
	offset, slant, slip int8
}

type stratum struct {
	speed int8
	// marked keeps alive the branches that have just touched a wall, or are sliding where the style asks for it.
	marked bool
}

// search finds a fast way to drive a race alone, by a beam search over inputs. It knows the racing line's speeds, but
// nothing of how a driver steers.
type search struct {
	race  *game.Race
	style style
	width int // how many branches of each stratum are kept
	line  *driver.Line
	outlook
	apexes []float64
	state  game.State
}

// found is a searched race.
type found struct {
	cars  []game.Car // at each tick
	fouls int
}

func (f *found) finisher() *game.Car { return &f.cars[len(f.cars)-1] }
func (f *found) timeS() float64      { return float64(f.finisher().FinishMS) / 1000 }

func compareFound(a, b found) int { return cmp.Or(a.fouls-b.fouls, cmp.Compare(a.timeS(), b.timeS())) }

// searchStyles returns the best race in each style. It fails if one of them could not be kept to.
func searchStyles(ctx context.Context, race *game.Race, width int, styles ...style) (all []found, err error) {
	for _, style := range styles {
		best, err := searchRace(ctx, race, style, width)
		if err != nil {
			return nil, err
		}
		if best.fouls > 0 {
			return nil, fmt.Errorf("the search found no fair way round %s in the %s car; give a greater width", race.Course.Track.Name, race.Class.Name)
		}
		all = append(all, best)
	}
	return all, nil
}

// searchRace returns the best of several passes over a race of one lap.
func searchRace(ctx context.Context, race *game.Race, style style, width int) (best found, err error) {
	s := search{race: race, style: style, width: width, line: driver.LineOf(race.Course, race.Class), state: *race.Grid(1)}
	if style == sliding {
		s.apexes = apexes(race)
	}
	for pass := range outlooks {
		s.outlook = outlooks[pass]
		f, err := s.pass(ctx)
		if err != nil {
			return best, err
		}
		if pass == 0 || compareFound(f, best) < 0 {
			best = f
		}
	}
	return best, nil
}

func (s *search) pass(ctx context.Context) (found, error) {
	race := s.race
	s.state = *race.Grid(1)
	start := s.state.Cars[0]
	beam, next, best := []branch{{car: start}}, []branch(nil), map[cell]int{}
	deadline, _ := race.Deadline(&s.state)
	for tick := game.StartTick; tick < deadline && ctx.Err() == nil; tick += holdTicks {
		next = next[:0]
		clear(best)
		for i := range beam {
			before := new(beam[i].last)
			for _, in := range choices {
				b := s.extend(&beam[i], tick, choice{before, in})
				if k, taken := best[b.cell]; !taken {
					best[b.cell] = len(next)
					next = append(next, b)
				} else if b.worthM > next[k].worthM {
					next[k] = b
				}
			}
		}
		beam = s.keep(beam[:0], next)
		if beam[0].car.Finished() {
			return found{s.replay(start, &beam[0].last), beam[0].fouls}, nil
		}
	}
	return found{}, cmp.Or(ctx.Err(), fmt.Errorf("the search found no way round %s", race.Course.Track.Name))
}

// extend drives a branch on with one more input.
func (s *search) extend(from *branch, tick game.Tick, next choice) branch {
	s.state.Tick, s.state.Cars[0] = tick, from.car
	c, controls := &s.state.Cars[0], [1]game.Control{{Input: next.input}}
	for range holdTicks {
		s.race.Step(&s.state, controls[:])
	}
	b := branch{car: *c, last: next, fouls: from.fouls}
	slipDeg := geom.Degrees(c.Slip())
	if s.style != wallsFree && c.Scrape > game.ContactTicks-holdTicks || s.breaks(from.car.Along, c.Along, math.Abs(slipDeg)) {
		b.fouls++
	}
	at := s.race.Bearing(c)
	vel := c.Vel.Local(at.Road.Dir)
	b.worthM = s.worth(c, &at, vel) - foulM*float64(b.fouls)
	marked := s.style == wallsFree && c.Scrape > 0 || s.style == sliding && math.Abs(slipDeg) > cleanDeg
	b.cell = cell{stratum{int8(vel.Len() / stratumMPS), marked}, bin(at.Offset, 0.9), bin(vel.Angle(), 0.05), bin(slipDeg, 9)}
	return b
}

func bin(x, size float64) int8 { return int8(math.Round(x / size)) }

// breaks reports whether a car that has moved between two distances, and slides by so much, is out of style.
func (s *search) breaks(fromM, toM, slipDeg float64) bool {
	if s.style == clean {
		return slipDeg > cleanDeg
	}
	return slipDeg < slidingDeg && slices.ContainsFunc(s.apexes, func(apexM float64) bool { return fromM < apexM && apexM <= toM })
}

// worth is how far a car has got, with something for the speed that it can use, less something for heading off the road.
func (s *search) worth(c *game.Car, at *game.Bearing, vel geom.Vec) float64 {
	const finishM = 1e4
	if c.Finished() {
		return s.race.ProgressM(c) + foulM/2 + finishM/float64(c.FinishMS) - s.race.Course.Gap(s.race.Course.FinishM, c.Along)
	}
	usable := s.usableShare * s.line.Speed(c.Along)
	worthM := s.race.ProgressM(c) + s.speedS*min(vel.X, 2*usable-vel.X)
	if s.style == wallsFree && c.Scrape > 0 {
		return worthM
	}
	astrayM := at.Offset + driftS*vel.Y - s.line.Offset(c.Along+driftS*vel.X)
	return worthM - s.astrayCost*astrayM*astrayM - offRoadCost*max(math.Abs(at.Offset+driftS*vel.Y)-at.Road.HalfWidth, 0)
}

// keep appends to beam the best branches of each stratum, the best of all first.
func (s *search) keep(beam, all []branch) []branch {
	order := make([]*branch, len(all))
	for i := range all {
		order[i] = &all[i]
	}
	slices.SortFunc(order, func(a, b *branch) int { return cmp.Compare(b.worthM, a.worthM) })
	kept := map[stratum]int{}
	for _, b := range order {
		if b.worthM < order[0].worthM-behindM {
			break
		}
		if kept[b.cell.stratum] < s.width {
			kept[b.cell.stratum]++
			beam = append(beam, *b)
		}
	}
	return beam
}

// replay drives a branch again from the grid, and returns the car at each tick.
func (s *search) replay(start game.Car, last *choice) (cars []game.Car) {
	var inputs []game.Input
	for c := last; c.before != nil; c = c.before {
		inputs = append(inputs, c.input)
	}
	s.state.Tick, s.state.Cars[0] = game.StartTick, start
	for _, in := range slices.Backward(inputs) {
		for range holdTicks {
			s.race.Step(&s.state, []game.Control{{Input: in}})
			cars = append(cars, s.state.Cars[0])
		}
	}
	return cars
}

// apexes returns the middle of each stretch of road that is tighter than tightRadiusM, and turns by 60° or more.
func apexes(race *game.Race) (alongs []float64) {
	fromM, turned := 0.0, 0.0
	for along := race.Course.StartM; along < race.Course.FinishM; along++ {
		k := race.Course.CurvatureAt(along)
		if math.Abs(k) > 1.0/tightRadiusM && k*turned >= 0 {
			turned += k
			continue
		}
		if math.Abs(turned) > math.Pi/3 {
			alongs = append(alongs, (fromM+along)/2)
		}
		fromM, turned = along, 0
	}
	return alongs
}

package cup

import (
	"context"
	"slices"

	"ghostline/game"
	"ghostline/game/driver"
	"ghostline/internal/geom"
	"ghostline/server/race"
)

// Rival is a computer driver with a name and a style. It has the player's car, and never looks at who leads.
type Rival struct {
	Name, Style string
	Colour      int

	spec string // see driver.New
	// Shares of the difficulty's pace.
	corners, straights float64
	start, finish      float64 // of both, as the race goes on
}

// Rivals returns those who race in every cup, in the order of the first grid. The learned drivers cut corners under
// a limit, so their shares are lower.
func Rivals() []Rival {
	return []Rival{
		{"Hare", "Flies at first, and then tires", 6, "scripted:hard", 1, 1, 1.1, 0.86},
		{"Falcon", "Fast everywhere: the one to beat", 10, "learned:fast", 1, 1, 1, 1},
		{"Magpie", "Dives for every inside gap", 12, "learned:inside", 0.93, 0.93, 1, 1},
		{"Stoat", "Fast in bends, slow on straights", 7, "scripted:hard", 1.1, 0.86, 1, 1},
		{"Heron", "Smooth, in the middle of the road", 1, "learned:smooth", 0.98, 0.98, 1, 1},
		{"Bison", "Fast on straights, slow in bends", 14, "scripted:hard", 0.84, 1.08, 1, 1},
		{"Tortoise", "Starts slowly, finishes strongly", 4, "scripted:hard", 1, 1, 0.88, 1.05},
	}
}

// pace returns a difficulty's share of the reference lap's speed.
func (d Difficulty) pace() float64 { return [...]float64{Easy: 0.76, Medium: 0.9, Hard: 1.03}[d] }

// field returns the rivals as a race takes them.
func field(d Difficulty) []race.Rival {
	var (
		rivals []race.Rival
		lap    *referenceLap // of the newest race, which all its rivals share
	)
	for _, r := range Rivals() {
		rivals = append(rivals, race.Rival{Name: r.Name, Colour: r.Colour, NewDriver: func(seat driver.Seat) (_ driver.Driver, err error) {
			if lap == nil || lap.race != seat.Race {
				if lap, err = driveReferenceLap(seat.Race); err != nil {
					return nil, err
				}
			}
			p := &paced{rival: r, pace: d.pace(), lap: lap, car: seat.Car}
			seat.Limit = func() float64 { return p.limitMPS }
			p.Driver, err = driver.New(r.spec, seat)
			return p, err
		}})
	}
	return rivals
}

// referenceLap is a flying lap by the hardest scripted driver. Holding a rival to a share of its speeds gives the
// same share of its pace, in any class and on any surface.
type referenceLap struct {
	race             *game.Race
	speedsMPS        []float64 // at each of the course's points
	slowest, fastest float64
}

func driveReferenceLap(of *game.Race) (*referenceLap, error) {
	alone := game.NewRace(of.Course, 2)
	alone.Class = of.Class
	bot, err := driver.New("scripted:hard", driver.Seat{Race: alone})
	if err != nil {
		return nil, err
	}
	lap := &referenceLap{race: of, speedsMPS: make([]float64, len(of.Course.Points)-1)}
	loop := race.Loop{Race: alone, State: alone.Grid(1), Drivers: []driver.Driver{bot}}
	loop.After = func([]game.Control) {
		const reachPoints = 3 // more than a car covers in a tick
		car := &loop.State.Cars[0]
		at, _ := of.Course.Index(car.Along)
		for i := range reachPoints {
			lap.speedsMPS[(at+i)%len(lap.speedsMPS)] = car.Vel.Len()
		}
	}
	err = loop.Run(context.Background())
	lap.slowest, lap.fastest = slices.Min(lap.speedsMPS), slices.Max(lap.speedsMPS)
	return lap, err
}

// paced holds a driver to a rival's speeds.
type paced struct {
	driver.Driver
	rival    Rival
	pace     float64
	lap      *referenceLap
	car      int
	limitMPS float64
}

func (p *paced) Drive(s *game.State) (game.Input, error) {
	// On a track that is flat out, all of the lap counts as a straight.
	const leastRangeMPS = 15
	car, r, lap := &s.Cars[p.car], &p.rival, p.lap
	at, _ := lap.race.Course.Index(car.Along)
	speed := lap.speedsMPS[at]
	bend := (lap.fastest - speed) / max(lap.fastest-lap.slowest, leastRangeMPS)
	done := geom.Clamp(lap.race.ProgressM(car)/(float64(lap.race.Laps)*lap.race.Course.LengthM), 0, 1)
	p.limitMPS = speed * p.pace * geom.Lerp(r.straights, r.corners, bend) * geom.Lerp(r.start, r.finish, done)
	return p.Driver.Drive(s)
}

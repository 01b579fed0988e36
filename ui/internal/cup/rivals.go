package cup

import (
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
	// Shares of the difficulty's speed.
	corners, straights float64
	start, finish      float64 // of both, as the race goes on
}

// Rivals returns those who race in every cup, in the order of the first grid.
func Rivals() []Rival {
	return []Rival{
		{"Tortoise", "Starts slowly, finishes strongly", 4, "scripted:hard", 1, 1, 0.9, 1.06},
		{"Bison", "Fast on straights, slow in bends", 14, "scripted:hard", 0.9, 1.12, 1, 1},
		{"Heron", "Smooth, in the middle of the road", 1, "learned:smooth", 1, 1, 1, 1},
		{"Stoat", "Fast in bends, slow on straights", 7, "scripted:hard", 1.08, 0.86, 1, 1},
		{"Magpie", "Dives for every inside gap", 12, "learned:inside", 1, 1, 1, 1},
		{"Hare", "Flies at first, and then tires", 6, "scripted:hard", 1, 1, 1.08, 0.88},
		{"Falcon", "Fast everywhere: the one to beat", 10, "scripted:hard", 1.04, 1.04, 1, 1},
	}
}

// pace returns a difficulty's shares of the speed at which a bend can be taken, and of the class's top speed.
func (d Difficulty) pace() (corners, straights float64) {
	p := [...][2]float64{Easy: {0.72, 0.66}, Medium: {0.88, 0.84}, Hard: {1.04, 1.04}}[d]
	return p[0], p[1]
}

func (r Rival) at(d Difficulty) race.Rival {
	return race.Rival{Name: r.Name, Colour: r.Colour, NewDriver: func(seat driver.Seat) (driver.Driver, error) {
		p := &paced{rival: r, difficulty: d, race: seat.Race, car: seat.Car, line: driver.LineOf(seat.Race.Course, seat.Race.Class)}
		seat.Limit = func() float64 { return p.limitMPS }
		var err error
		p.Driver, err = driver.New(r.spec, seat)
		return p, err
	}}
}

// paced holds a driver to a rival's speeds.
type paced struct {
	driver.Driver
	rival      Rival
	difficulty Difficulty
	race       *game.Race
	car        int
	line       *driver.Line
	limitMPS   float64
}

func (p *paced) Drive(s *game.State) (game.Input, error) {
	car, r := &s.Cars[p.car], &p.rival
	corners, straights := p.difficulty.pace()
	done := geom.Clamp(p.race.ProgressM(car)/(float64(p.race.Laps)*p.race.Course.LengthM), 0, 1)
	// The line's speed ends at the top speed, so a share of it would slow a straight too. A lane's does not.
	bendMPS := corners * r.corners * max(p.line.SpeedWithGrip(car.Along, s.Grip), p.line.LaneSpeed(car.Along, s.Grip))
	p.limitMPS = geom.Lerp(r.start, r.finish, done) * min(bendMPS, straights*r.straights*p.race.Class.TopSpeedMPS)
	return p.Driver.Drive(s)
}

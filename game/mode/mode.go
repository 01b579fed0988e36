// Package mode makes a race from a host's options, and holds the rules of elimination, hot lap, teams and the
// handicap. It knows nothing of networks or drawing, and the step knows nothing of it but game.Referee.
package mode

import (
	"ghostline/game"
	"ghostline/tracks"
)

// Course returns the course on which a track is raced under some options: the other way round if they say so, and
// with a pit lane if there is damage.
func Course(course *tracks.Course, options game.Options) (_ *tracks.Course, err error) {
	if options.Damage {
		if course, err = course.WithPit(); err != nil {
			return nil, err
		}
	}
	if options.Reverse {
		return tracks.Compile(course.Track.Reversed())
	}
	return course, nil
}

// NewRace returns a race on a course as it is driven, which is what Course returns, a server sends and a replay holds.
func NewRace(course *tracks.Course, laps int, options game.Options) (*game.Race, error) {
	if err := options.Check(); err != nil {
		return nil, err
	}
	if options.Mode == game.HotLap {
		laps = game.MaxLaps // the clock ends it
	}
	r := game.NewRace(course, laps)
	r.Options = options
	r.Class = options.CarClass()
	switch options.Mode {
	case game.Elimination:
		r.Referee = elimination{plain{r}}
	case game.HotLap:
		r.Referee = hotLap{plain{r}}
	case game.Teams:
		r.Referee = teams{plain{r}}
	}
	return r, nil
}

// plain gives a mode those rules of a plain race that it does not replace.
type plain struct{ race *game.Race }

func (plain) Start(c game.Car) game.Car { return c }

func (plain) Review(c game.Car, _ float64, _ game.Tick) game.Car { return c }

func (p plain) Compare(a, b *game.Car) int { return p.race.CompareOnRoad(a, b) }

func (p plain) Deadline(s *game.State) (game.Tick, bool) { return p.race.DeadlineOnRoad(s) }

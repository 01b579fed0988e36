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
	r := game.NewRace(course, laps)
	r.Options = options
	r.Class = options.CarClass()
	return r, nil
}

package editor

import (
	"errors"
	"math"

	"ghostline/game"
	"ghostline/game/driver"
	"ghostline/internal/geom"
	"ghostline/tracks"
	"ghostline/tracks/format/centreline"
)

// EasedRadiusM is a radius to round a line's corners to, so that none is a Problem.
const EasedRadiusM = tightRadiusM + 2

// Survey is a line that is being made into a track, with the choices that were made about it.
type Survey struct {
	Name    string
	Line    centreline.Line
	Options centreline.Options
}

// Preview is the track that a survey gives.
type Preview struct {
	centreline.Road
	Course *tracks.Course
	LapS   float64 // a good lap, or a run from end to end
}

// Drawn returns the survey of a loop that was drawn by hand, in units of about a pixel.
func Drawn(stroke []geom.Vec) Survey {
	const lapM = 1500
	s := Survey{Name: Blank().Name, Line: centreline.Line{Traced: true, Ends: centreline.Loop}}
	lengthM := 0.0
	for i, at := range stroke {
		s.Line.Points = append(s.Line.Points, centreline.Point{Pos: at.Scale(DrawnM)})
		lengthM += DrawnM * at.Dist(stroke[(i+1)%len(stroke)])
	}
	s.Options = centreline.Options{Scale: roundScale(lapM / max(lengthM, 1)), TightestM: EasedRadiusM}
	return s
}

// DrawnM is the size of a unit of a drawing before it is scaled. At this size a hand's shake is cleaned away as a
// receiver's noise is.
const DrawnM = 0.4

// Preview builds the track.
func (s *Survey) Preview() (*Preview, error) {
	road, err := centreline.Build(s.Line, s.Name, s.Options)
	if err != nil {
		return nil, err
	}
	course, err := tracks.Compile(road.Track)
	if err != nil {
		return nil, err
	}
	return &Preview{road, course, lapSeconds(course)}, nil
}

// FirstPreview is Preview, but takes another scale if the line cannot be raced at its own.
func (s *Survey) FirstPreview() (*Preview, error) {
	p, err := s.Preview()
	if wrong, ok := errors.AsType[*centreline.ScaleError](err); ok {
		s.Options.Scale = wrong.Better
		return s.Preview()
	}
	return p, err
}

// MinutePreview is Preview at the scale that makes a lap take about a minute, or as near to that as can be raced.
func (s *Survey) MinutePreview() (*Preview, error) {
	// A larger track is driven faster, so its time grows by less than its size.
	const wantS, nearShare, rounds, sizePerTime = 60, 0.04, 5, 1.3
	if s.Line.HasWidths && s.Options.WidthM == 0 {
		s.Options.WidthM = centreline.DefaultWidthM // its own would be scaled too
	}
	best, err := s.FirstPreview()
	for step, round := 1.0, 0; err == nil && round < rounds && math.Abs(best.LapS/wantS-1) > nearShare; round++ {
		trial := *s
		trial.Options.Scale = roundScale(s.Options.Scale * math.Pow(wantS/best.LapS, step*sizePerTime))
		if p, failed := trial.Preview(); failed == nil {
			*s, best = trial, p
		} else {
			step /= 2
		}
	}
	return best, err
}

// roundScale keeps two figures.
func roundScale(scale float64) float64 {
	unit := math.Pow(10, 1-math.Floor(math.Log10(scale)))
	return math.Round(scale*unit) / unit
}

// lapSeconds returns about how long the menu's car takes along the racing line.
func lapSeconds(c *tracks.Course) (seconds float64) {
	const paceShare = 0.9 // of the line's limit, as a good driver keeps
	class := game.MenuClass
	line := driver.LineOf(c, class)
	speed := 0.0
	if c.Track.Closed {
		speed = line.Speed(0) / 2
	}
	for atM := c.StartM; atM < c.FinishM; atM++ {
		gain := class.EngineMPS2 * (1 - speed*speed/(class.TopSpeedMPS*class.TopSpeedMPS))
		speed = max(1, min(math.Sqrt(speed*speed+2*gain), line.Speed(atM)))
		seconds += 1 / speed / paceShare
	}
	return seconds
}

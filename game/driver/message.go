package driver

import (
	"bytes"
	"encoding/json"
	"errors"
	"fmt"
	"math"
	"slices"
	"strconv"

	"ghostline/game"
	"ghostline/tracks"
)

const (
	curvatureCount, curvatureEveryM = 40, 5
	nearbyM                         = 100
	maxAnswerBytes                  = 64 << 10
	answerExample                   = `{"steer": 0, "throttle": 1, "brake": 0}`
)

// question is the line that an outside program reads. docs/research/drivers.md explains each field.
type question struct {
	Tick         game.Tick               `json:"tick"`
	Speed        float64                 `json:"speed"`
	Offset       float64                 `json:"offset"`
	Width        float64                 `json:"width"`
	HeadingError float64                 `json:"heading_error"`
	Curvature    [curvatureCount]float64 `json:"curvature"`

	Car        int      `json:"car"`
	Lap        int      `json:"lap"`
	Laps       int      `json:"laps"`
	Position   int      `json:"position"`
	Along      float64  `json:"along"`
	SideSpeed  float64  `json:"side_speed"`
	Spin       float64  `json:"spin"`
	Wheel      float64  `json:"wheel"`
	Grip       float64  `json:"grip"`
	Damage     float64  `json:"damage"`
	LineOffset float64  `json:"line_offset"`
	LineSpeed  float64  `json:"line_speed"`
	Slip       float64  `json:"slip"`
	Slipstream float64  `json:"slipstream"`
	Class      class    `json:"class"`
	Cars       []nearby `json:"cars"`
	Pit        *pitLane `json:"pit,omitempty"`
}

// class is the kind of car, and what it can do.
type class struct {
	Name      string  `json:"name"`
	TopSpeed  float64 `json:"top_speed"`
	Cornering float64 `json:"cornering"`
	Braking   float64 `json:"braking"`
	Engine    float64 `json:"engine"`
	Downforce float64 `json:"downforce"`
}

// pitLane is in a question only on a course that has one.
type pitLane struct {
	Into      float64 `json:"into"`
	LimitFrom float64 `json:"limit_from"`
	LimitTo   float64 `json:"limit_to"`
	Length    float64 `json:"length"`
	Offset    float64 `json:"offset"`
}

func pitLaneAt(race *game.Race, c *game.Car, road *tracks.Point) *pitLane {
	l := race.Course.Lane
	if l == nil {
		return nil
	}
	return &pitLane{short(race.Course.IntoLane(c.Along)), short(l.LimitFromM), short(l.LimitToM), short(l.LengthM), short(race.LaneOffset(road))}
}

type nearby struct {
	Car    int     `json:"car"`
	Gap    float64 `json:"gap"`
	Offset float64 `json:"offset"`
	Speed  float64 `json:"speed"`
}

// ask returns the line, with its end, that tells a program about its car.
func ask(seat Seat, line *Line, s *game.State) ([]byte, error) {
	race, c := seat.Race, &s.Cars[seat.Car]
	at, vel := race.Bearing(c), c.Vel.Local(c.Nose())
	k := race.Class
	q := question{
		Tick: s.Tick, Speed: short(vel.X), Offset: short(at.Offset), Width: short(2 * at.Road.HalfWidth),
		HeadingError: at.HeadingError,

		Car: seat.Car, Lap: min(race.LapsDone(c)+1, race.Laps), Laps: race.Laps,
		Position: slices.Index(race.Rank(s, nil), seat.Car) + 1,
		Along:    short(c.Along), SideSpeed: short(vel.Y), Spin: short(c.Spin), Wheel: short(c.Wheel),
		Grip: short(s.Grip * game.SurfaceGrip(race.Spot(c).Surface)), Damage: short(c.Damage),
		Pit:        pitLaneAt(race, c, &at.Road),
		LineOffset: short(line.Offset(c.Along)), LineSpeed: short(line.SpeedWithGrip(c.Along, s.Grip)),
		Slip: short(c.Slip()), Slipstream: short(c.Slipstream),
		Class: class{k.Name, k.TopSpeedMPS, k.CorneringMPS2, k.BrakingMPS2, k.EngineMPS2, k.Downforce()},
		Cars:  []nearby{},
	}
	for i := range q.Curvature {
		q.Curvature[i] = short(race.Course.CurvatureAt(c.Along + float64(i*curvatureEveryM)))
	}
	for i := range s.Cars {
		other := &s.Cars[i]
		if gap := race.Course.Gap(c.Along, other.Along); i != seat.Car && !other.Intangible() && math.Abs(gap) <= nearbyM {
			q.Cars = append(q.Cars, nearby{i, short(gap), short(race.Bearing(other).Offset), short(other.Speed())})
		}
	}
	data, err := json.Marshal(&q)
	return append(data, '\n'), err
}

// short rounds away the digits that would only lengthen the line. Adding zero turns -0 into 0.
func short(x float64) float64 { return math.Round(x*1e6)/1e6 + 0 }

// parseAnswer reads a program's line. A control that is left out is at rest, and unknown fields are ignored.
func parseAnswer(line []byte) (game.Input, error) {
	line = bytes.TrimPrefix(line, []byte("\ufeff"))
	var fields map[string]json.RawMessage
	if json.Unmarshal(line, &fields) != nil || fields == nil {
		return game.Input{}, fmt.Errorf("answered %.60q, which is not a JSON object of numbers; "+
			"answer like %s, and print anything else to standard error", line, answerExample)
	}
	var axes [3]float64
	known := false
	for i, name := range [...]string{"steer", "throttle", "brake"} {
		text, given := fields[name]
		if !given {
			continue
		}
		value, err := strconv.ParseFloat(string(text), 64)
		if err != nil && !errors.Is(err, strconv.ErrRange) {
			return game.Input{}, fmt.Errorf("gave %s as %.40q, which is not a number; answer like %s", name, text, answerExample)
		}
		axes[i], known = value, true
	}
	in := game.NewInput(axes[0], axes[1], axes[2])
	for _, control := range [...]struct {
		name string
		held *bool
	}{{"handbrake", &in.Handbrake}, {"rescue", &in.Rescue}} {
		text, given := fields[control.name]
		if given && json.Unmarshal(text, control.held) != nil {
			return game.Input{}, fmt.Errorf("gave %s as %.40q; give true or false", control.name, text)
		}
		known = known || given
	}
	if !known {
		return game.Input{}, fmt.Errorf("answered %.60q, which names no control; answer like %s", line, answerExample)
	}
	return in, nil
}

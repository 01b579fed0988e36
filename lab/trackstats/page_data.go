package trackstats

import (
	"cmp"
	"fmt"
	"image/color"
	"math"
	"slices"
	"strings"

	"ghostline/game"
	"ghostline/game/replay"
	"ghostline/internal/geom"
	"ghostline/lab/internal/chart"
	"ghostline/tracks"
)

const (
	// The page's player has a frame this often, or less often in a race that would need more than maxFrames.
	frameTicks, maxFrames = 10, 6000
	rampSteps             = 32
)

// pageMap is the road as SVG, in metres.
type pageMap struct {
	Box       string
	Cells     []pageCell // the lowest first, so that a bridge covers what it crosses
	Labels    []pageLabel
	Lines     []string // start and finish
	Arrow     string   // the transform of an arrow that shows the way
	LabelSize float64
}

type pageCell struct {
	Index               int
	Road, Verge, Colour string
	Place               string

	heightM float64
}

type pageLabel struct {
	X, Y float64
	Text string
}

// pageTimeline is one race on the timeline.
type pageTimeline struct {
	Number   int
	WidthPct float64
	Events   []pageEvent
}

type pageEvent struct {
	*Event
	Index   int
	LeftPct float64
	Place   string
}

// pageData is what page.js reads.
type pageData struct {
	Ramp   []string
	Heat   [][]int // by map, then cell: an index into Ramp
	Events []Event
	Races  []pageRace

	TicksPerSecond, StartTick, LeadInTicks int
	CarLengthM, CarWidthM                  float64
}

// pageRace holds each car's x and y in decimetres and its heading in degrees, as changes from frame to frame.
type pageRace struct {
	FrameTicks     int
	Names, Colours []string
	Moves          [Cars][]int
}

func hex(c color.RGBA) string { return fmt.Sprintf("#%02x%02x%02x", c.R, c.G, c.B) }

func (r *Report) pageMap() pageMap {
	course, heat := r.Course, &r.HeatMaps[0]
	lo, hi := course.Points[0].Pos, course.Points[0].Pos
	for _, p := range course.Points {
		lo, hi = geom.Vec{X: min(lo.X, p.Pos.X), Y: min(lo.Y, p.Pos.Y)}, geom.Vec{X: max(hi.X, p.Pos.X), Y: max(hi.Y, p.Pos.Y)}
	}
	m := pageMap{LabelSize: round(max(hi.X-lo.X, 1.3*(hi.Y-lo.Y)) / 40)}
	edge := tracks.MaxWidthM/2 + 2.5*m.LabelSize
	m.Box = fmt.Sprintf("%.0f %.0f %.0f %.0f", lo.X-edge, lo.Y-edge, hi.X-lo.X+2*edge, hi.Y-lo.Y+2*edge)
	road := func(p tracks.Point) (left, right float64) { return -p.HalfWidth, p.HalfWidth }
	for i := range heat.heat {
		fromM := float64(i) * heat.cellM
		m.Cells = append(m.Cells, pageCell{
			Index: i, Road: band(course, fromM, heat.cellM, road), Colour: hex(HeatColour(heat.heat[i])),
			Verge: band(course, fromM, heat.cellM, func(p tracks.Point) (float64, float64) { return p.LeftWall, p.RightWall }),
			Place: r.SectionAt(fromM + heat.cellM/2).Name, heightM: course.At(fromM).HeightM,
		})
	}
	slices.SortStableFunc(m.Cells, func(a, b pageCell) int { return cmp.Compare(a.heightM, b.heightM) })
	for _, s := range r.Sections {
		if s.TurnDeg != 0 {
			at := labelPlace(course, &s, m.LabelSize)
			m.Labels = append(m.Labels, pageLabel{math.Round(at.X), math.Round(at.Y), fmt.Sprint(len(m.Labels) + 1)})
		}
	}
	m.Lines = []string{band(course, course.StartM, 1, road), band(course, course.FinishM, 1, road)}
	start := course.At(course.StartM)
	at := start.Beside(start.LeftWall - m.LabelSize)
	m.Arrow = fmt.Sprintf("translate(%.0f %.0f) rotate(%.0f) scale(%.1f)", at.X, at.Y, geom.Degrees(start.Heading), m.LabelSize/2)
	return m
}

// labelPlace is outside a corner, unless another part of the road is there and the inside is clearer.
func labelPlace(course *tracks.Course, corner *Stretch, sizeM float64) geom.Vec {
	p := course.At((corner.FromM + corner.ToM) / 2)
	offset := math.Copysign(p.HalfWidth+4+sizeM, -corner.TurnDeg)
	room := func(at geom.Vec) float64 {
		least := sizeM
		for i := 0; i < len(course.Points); i += heatCellM {
			least = min(least, at.Dist(course.Points[i].Pos))
		}
		return least
	}
	if room(p.Beside(-offset)) > room(p.Beside(offset)) {
		offset = -offset
	}
	return p.Beside(offset)
}

// band returns the corners of a polygon that follows the road.
func band(course *tracks.Course, fromM, lengthM float64, offsets func(tracks.Point) (left, right float64)) string {
	const cuts = 3
	corners := make([]string, 2*cuts)
	for i := range cuts {
		p := course.At(fromM + lengthM*float64(i)/(cuts-1))
		left, right := offsets(p)
		a, b := p.Beside(left), p.Beside(right)
		corners[i], corners[2*cuts-1-i] = fmt.Sprintf("%.1f,%.1f", a.X, a.Y), fmt.Sprintf("%.1f,%.1f", b.X, b.Y)
	}
	return strings.Join(corners, " ")
}

// TimeShare returns where a tick lies on a timeline that runs from the start to the end of the longest replay.
func (r *Report) TimeShare(tick game.Tick) float64 {
	longest := game.StartTick + 1
	for _, race := range r.Replays {
		longest = max(longest, race.LastTick)
	}
	return float64(tick-game.StartTick) / float64(longest-game.StartTick)
}

func (r *Report) pageTimelines() (timelines [Grids]pageTimeline) {
	for i, race := range r.Replays {
		timelines[i] = pageTimeline{Number: i + 1, WidthPct: round(100 * r.TimeShare(race.LastTick))}
	}
	for i := range r.Events {
		e := &r.Events[i]
		timelines[e.Race].Events = append(timelines[e.Race].Events, pageEvent{e, i, round(100 * r.TimeShare(e.Tick)), r.SectionAt(e.AlongM).Name})
	}
	return timelines
}

func (r *Report) pageData() pageData {
	d := pageData{
		Events: r.Events, TicksPerSecond: game.TicksPerSecond, StartTick: int(game.StartTick), LeadInTicks: LeadInTicks,
		CarLengthM: game.CarLengthM, CarWidthM: game.CarWidthM,
	}
	for i := range rampSteps + 1 {
		d.Ramp = append(d.Ramp, hex(HeatColour(float64(i)/rampSteps)))
	}
	for _, h := range r.HeatMaps {
		steps := make([]int, len(h.heat))
		for i, heat := range h.heat {
			steps[i] = int(math.Round(heat * rampSteps))
		}
		d.Heat = append(d.Heat, steps)
	}
	for _, race := range r.Replays {
		d.Races = append(d.Races, pageRaceOf(race))
	}
	return d
}

func pageRaceOf(race *replay.Replay) pageRace {
	p := pageRace{FrameTicks: frameTicks * (1 + int(race.LastTick)/frameTicks/maxFrames)}
	for _, e := range race.Entrants {
		p.Names, p.Colours = append(p.Names, e.Name), append(p.Colours, hex(chart.Colour(e.Colour)))
	}
	var state game.State
	var last [Cars][3]int
	for tick := 0; tick < int(race.LastTick)+p.FrameTicks; tick += p.FrameTicks {
		race.StateAt(float64(tick), &state)
		for car, c := range state.Cars {
			for i, value := range [...]float64{c.Pos.X * 10, c.Pos.Y * 10, geom.Degrees(c.Heading)} {
				now := int(math.Round(value))
				p.Moves[car], last[car][i] = append(p.Moves[car], now-last[car][i]), now
			}
		}
	}
	return p
}

package trackstats

import (
	"fmt"
	"image/color"
	"math"
	"slices"

	"ghostline/internal/geom"
)

const (
	heatCellM = 8
	heatBlur  = 4 // an event fades out over so many cells to each side
	kmhPerMPS = 3.6
)

// HeatMap is one figure along the whole road.
type HeatMap struct {
	Name, Unit string
	Low, High  string // what the ends of the colour scale stand for

	heat  []float64 // by cell, 0..1
	cellM float64
}

// At returns the heat at a distance along the road, from 0 to 1.
func (h *HeatMap) At(alongM float64) float64 {
	return h.heat[min(max(int(alongM/h.cellM), 0), len(h.heat)-1)]
}

// HeatColour returns the colour of a heat. It grows steadily lighter, so it needs no colour vision, and suits a
// dark ground.
func HeatColour(heat float64) color.RGBA {
	stops := [...][3]float64{{62, 76, 122}, {139, 72, 168}, {226, 84, 112}, {252, 156, 66}, {252, 240, 140}}
	x := geom.Clamp(heat, 0, 1) * float64(len(stops)-1)
	i := min(int(x), len(stops)-2)
	channel := func(c int) uint8 { return uint8(geom.Lerp(stops[i][c], stops[i+1][c], x-float64(i))) }
	return color.RGBA{channel(0), channel(1), channel(2), 255}
}

func (t raceLogs) heatMaps(events []Event) []HeatMap {
	course := t[0].race.Course
	cells := int(course.LengthM / heatCellM)
	cellM := course.LengthM / float64(cells)
	scaled := func(name, unit, format string, values []float64, low, high float64) HeatMap {
		for i := range values {
			values[i] = geom.Clamp((values[i]-low)/max(high-low, 1e-9), 0, 1)
		}
		return HeatMap{name, unit, fmt.Sprintf(format, low), fmt.Sprintf(format, high), values, cellM}
	}
	density := func(name string, counts func(Event) bool) HeatMap {
		values := make([]float64, cells)
		for _, e := range events {
			if counts(e) {
				blur(values, int(e.AlongM/cellM), 100/cellM/Grids, course.Track.Closed)
			}
		}
		return scaled(name, "in a race, per 100 m", "%.1f", values, 0, max(slices.Max(values), 1))
	}

	speeds, bends := make([]float64, cells), make([]float64, cells)
	lowest := math.Inf(1)
	for i := range cells {
		fromM := float64(i) * cellM
		speeds[i], bends[i] = t.speedAlong(fromM, fromM+cellM)*kmhPerMPS, math.Abs(geom.Degrees(course.CurvatureAt(fromM+cellM/2)))*10
		// An open road's grid and run-out would take up the scale.
		if fromM >= course.StartM && fromM+cellM <= course.FinishM {
			lowest = min(lowest, speeds[i])
		}
	}
	return []HeatMap{
		scaled("Speed", "km/h", "%.0f", speeds, lowest, slices.Max(speeds)),
		density("Overtakes", func(e Event) bool { return e.Kind == Overtake }),
		density("Car collisions", func(e Event) bool { return e.Kind == CarCollision }),
		density("Wall collisions", func(e Event) bool { return e.Kind == WallCollision }),
		density("First-lap collisions", func(e Event) bool { return e.Lap == 1 && (e.Kind == CarCollision || e.Kind == WallCollision) }),
		scaled("Curvature", "degrees per 10 m", "%.0f", bends, 0, max(slices.Max(bends), 1)),
	}
}

// blur shares a weight among the cells round one.
func blur(cells []float64, centre int, weight float64, loop bool) {
	for k := 1 - heatBlur; k < heatBlur; k++ {
		i := centre + k
		if loop {
			i = (i + len(cells)) % len(cells)
		}
		if i >= 0 && i < len(cells) {
			cells[i] += weight * float64(heatBlur-max(k, -k)) / (heatBlur * heatBlur)
		}
	}
}

// Package gps reads a road that is given by latitude and longitude, from GPX, TCX, KML or GeoJSON, and lays it flat in
// metres. It opens no file.
package gps

import (
	"errors"
	"fmt"
	"math"
	"slices"

	"github.com/paulmach/orb"
	"github.com/paulmach/orb/project"

	"ghostline/internal/geom"
	"ghostline/tracks/format/centreline"
	"ghostline/tracks/format/internal/adapt"
)

// maxLatitude is as far as Mercator's projection goes.
const maxLatitude = 85

// Fix is a place on the Earth, in degrees.
type Fix struct {
	Latitude, Longitude float64
	HeightM             float64 // NaN if it is not known
	Line                int     // of the file, or 0
}

// Project returns the line through some fixes.
func Project(fixes []Fix) (centreline.Line, error) { return found{lines: [][]Fix{fixes}}.line() }

// found is what a file holds.
type found struct {
	lines    [][]Fix // recorded or drawn
	outlines [][]Fix // planned routes and the edges of areas
	places   []Fix
}

// line returns the road in a file: its longest line or, without any, its longest outline.
func (f found) line() (centreline.Line, error) {
	const leastPlaces = 20 // fewer are landmarks, and not a recording
	line := centreline.Line{Traced: true}
	parts, err := usable(f.lines)
	if err == nil && len(parts) == 0 {
		parts, err = usable(f.outlines)
	}
	if err == nil && len(parts) == 0 && len(f.places) >= leastPlaces {
		parts, err = usable([][]Fix{f.places})
		line.Changes.Add("joined %d separate places in their order", len(f.places))
	}
	switch {
	case err != nil:
		return line, err
	case len(parts) == 0 && len(f.places) > 0:
		return line, fmt.Errorf("the file holds %s and no line; record or draw a path along the road", adapt.Count(len(f.places), "separate place"))
	case len(parts) == 0:
		return line, errors.New("the file holds no line of places; if it is a recording, the receiver had no fix")
	case len(parts) > maxParts:
		return line, fmt.Errorf("the file holds %d lines, and the limit is %d; save the road alone", len(parts), maxParts)
	}
	line.GridM = gridM(parts)
	var unused int
	line.Points, unused = longestChain(flatten(parts))
	if unused > 0 {
		line.Changes.Add("kept the longest line, and dropped %s", adapt.Count(unused, "other"))
	}
	if len(line.Points) > centreline.MaxPoints {
		return line, fmt.Errorf("the line has %d points, and the limit is %d", len(line.Points), centreline.MaxPoints)
	}
	return line, nil
}

// usable returns the lines that have two fixes or more. A receiver without a fix writes zeros.
func usable(lines [][]Fix) (kept [][]Fix, err error) {
	for _, fixes := range lines {
		fixes = slices.DeleteFunc(fixes, func(f Fix) bool { return f.Latitude == 0 && f.Longitude == 0 })
		for _, f := range fixes {
			if !(math.Abs(f.Latitude) <= maxLatitude && math.Abs(f.Longitude) <= 360) { // written so that NaN fails it
				return nil, onLine(f.Line, fmt.Errorf("latitude %.9g, longitude %.9g is no place for a road; give both in degrees (WGS 84), "+
					"with the latitude within %d of the equator", f.Latitude, f.Longitude, maxLatitude))
			}
		}
		if len(fixes) > 1 {
			kept = append(kept, fixes)
		}
	}
	return kept, nil
}

// gridM returns the step between places that have only four decimals of a degree, or 0 if any has more. Finer
// rounding is lost in a receiver's noise.
func gridM(lines [][]Fix) float64 {
	const grid, degreeM = 1e-4, 111_000
	finer := func(f Fix) bool { return math.Abs(math.Remainder(f.Latitude, grid)) > grid/1000 }
	for _, fixes := range lines {
		if slices.ContainsFunc(fixes, finer) {
			return 0
		}
	}
	return grid * degreeM
}

func onLine(line int, err error) error {
	if line == 0 {
		return err
	}
	return fmt.Errorf("line %d: %w", line, err)
}

// flatten projects lines so that distances are true round the middle of the one with the most fixes.
func flatten(lines [][]Fix) [][]centreline.Point {
	const highestM = 10_000
	main := slices.MaxFunc(lines, func(a, b []Fix) int { return len(a) - len(b) })
	latitudes := make([]float64, len(main))
	for i, f := range main {
		latitudes[i] = f.Latitude
	}
	slices.Sort(latitudes)
	// Rounding gives the same line the same metres, however it was parted or repeated.
	middle := orb.Point{math.Round(main[len(main)/2].Longitude*100) / 100, math.Round(latitudes[len(main)/2]*100) / 100}
	origin := project.WGS84.ToMercator(middle)
	east, north := trueScale(middle)
	flat := make([][]centreline.Point, len(lines))
	for k, fixes := range lines {
		flat[k] = make([]centreline.Point, len(fixes))
		for i, f := range fixes {
			// Longitude is counted from the road, so that the date line is like any other.
			at := project.WGS84.ToMercator(orb.Point{math.Remainder(f.Longitude-middle.Lon(), 360), f.Latitude})
			if !(math.Abs(f.HeightM) < highestM) {
				f.HeightM = math.NaN()
			}
			flat[k][i] = centreline.Point{Pos: geom.Vec{X: east * at.X(), Y: north * (origin.Y() - at.Y())}, HeightM: f.HeightM, Line: f.Line}
		}
	}
	return flat
}

// trueScale returns the metres of ground in one of the projection's, at a place. The projection takes the Earth for
// a sphere, which alone would be wrong by up to 0.7%.
func trueScale(at orb.Point) (east, north float64) {
	const eccentricitySquared = 0.00669438 // of WGS 84
	sin := math.Sin(geom.Radians(at.Lat()))
	bulge := 1 - eccentricitySquared*sin*sin
	east = 1 / project.MercatorScaleFactor(at) / math.Sqrt(bulge)
	return east, east * (1 - eccentricitySquared) / bulge
}

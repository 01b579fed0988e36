package table

import (
	"cmp"
	"fmt"
	"math"
	"slices"
	"strings"

	"ghostline/tracks/format/centreline"
	"ghostline/tracks/format/gps"
)

// logged reads points that are given by latitude and longitude. A logger may be switched off in the middle of a row,
// and repeat its header when it is switched on, so rows without a place are passed over.
func (t *table) logged(latitude, longitude column) (centreline.Line, error) {
	var fixes []gps.Fix
	value := func(r row, c column) (float64, bool) {
		x, ok := degrees(t.cell(r, c), t.decimalComma)
		return x * cmp.Or(t.units[c], 1), ok
	}
	height := heightColumn
	if !t.named {
		height = zColumn
	}
	for _, r := range t.rows {
		lat, hasLat := value(r, latitude)
		lon, hasLon := value(r, longitude)
		heightM, hasHeight := value(r, height)
		if !hasHeight {
			heightM = math.NaN()
		}
		if strings.EqualFold(t.cell(r, northSouthColumn), "S") {
			lat = -math.Abs(lat)
		}
		if strings.EqualFold(t.cell(r, eastWestColumn), "W") {
			lon = -math.Abs(lon)
		}
		if hasLat && hasLon {
			fixes = append(fixes, gps.Fix{Latitude: lat, Longitude: lon, HeightM: heightM, Line: r.line})
		} else if (hasLat || hasLon) && !isBlank(t.cell(r, latitude)) && !isBlank(t.cell(r, longitude)) {
			return centreline.Line{}, fmt.Errorf("line %d: the place is %.30q, %.30q; it must be two numbers of degrees",
				r.line, t.cell(r, latitude), t.cell(r, longitude))
		}
	}
	// Minutes that would put the road in the sea off Africa are degrees, and which way they count is not known.
	if last := len(fixes) - 1; t.units[longitude] < 0 && last >= 0 && fixes[last].Latitude != 0 && math.Abs(fixes[last].Latitude) < 1.5 && math.Abs(fixes[last].Longitude) < 3 {
		return centreline.Line{}, fmt.Errorf("line %d: these look like degrees, but VBO counts minutes of arc; export the log as GPX or CSV", fixes[last].Line)
	}
	line, err := gps.Project(fixes)
	if err != nil {
		return line, err
	}
	return t.withLoggedWidths(line), nil
}

// withLoggedWidths gives a line the table's widths, if they are a road's. A log's other channels may have such names
// as W, so they refuse nothing.
func (t *table) withLoggedWidths(line centreline.Line) centreline.Line {
	const narrowestM = 1
	odd := func(p centreline.Point) bool { return p.WidthM <= narrowestM || p.WidthM > widestM }
	wide := line
	wide.Points = slices.Clone(line.Points)
	if err := t.readWidths(&wide); err != nil || wide.HasWidths && slices.ContainsFunc(wide.Points, odd) {
		line.Changes.Add("dropped the widths, since some are missing or no road's")
		return line
	}
	return wide
}

// firstFix returns the first row that is not all zeros, which a receiver writes until it knows where it is.
func firstFix(x, y []float64) (i int) {
	for i < len(x)-1 && x[i] == 0 && y[i] == 0 {
		i++
	}
	return i
}

// inDegrees reports whether x and y keep within a fraction of a unit, somewhere that an angle could be.
func inDegrees(x, y []float64) bool {
	const widest = 0.5
	first := firstFix(x, y)
	near := func(a, b float64) bool { return math.Abs(a) <= 180 && math.Abs(math.Remainder(a-b, 360)) < widest }
	for i := range x {
		if (x[i] != 0 || y[i] != 0) && !(near(x[i], x[first]) && near(y[i], y[first])) {
			return false
		}
	}
	return math.Hypot(x[first], y[first]) > 2*widest && first < len(x)-1
}

// unnamedDegrees reads degrees that no header calls so. A map program's x is the longitude. Without a header either may
// come first, and the wrong guess would mirror the track, so only a value that is too large for a latitude can tell.
func (t *table) unnamedDegrees(x, y []float64) (centreline.Line, error) {
	latitude, longitude := yColumn, xColumn
	switch first := firstFix(x, y); {
	case math.Abs(y[first]) > 90:
		latitude, longitude = xColumn, yColumn
	case !t.named && math.Abs(x[first]) <= 90:
		return centreline.Line{}, fmt.Errorf("line %d: these look like degrees; add a header that says which column is the latitude and which the longitude", t.rows[0].line)
	}
	line, err := t.logged(latitude, longitude)
	line.Changes.Add("took column %d for the latitude, and column %d for the longitude", t.places[latitude], t.places[longitude])
	return line, err
}

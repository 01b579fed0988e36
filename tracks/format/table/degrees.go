package table

import (
	"cmp"
	"fmt"
	"math"
	"slices"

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
	return gps.Project(fixes)
}

// inDegrees reports whether x and y keep within a fraction of a unit, somewhere that an angle could be.
func inDegrees(x, y []float64) bool {
	const widest = 0.5
	small := func(values []float64) bool {
		lo, hi := slices.Min(values), slices.Max(values)
		return hi-lo < widest && lo >= -180 && hi <= 180
	}
	return small(x) && small(y) && math.Hypot(x[0], y[0]) > 2*widest
}

// unnamedDegrees reads degrees that no header calls so. A map program's x is the longitude. Without a header either may
// come first, and the wrong guess would mirror the track, so only a value that is too large for a latitude can tell.
func (t *table) unnamedDegrees(x, y []float64) (centreline.Line, error) {
	latitude, longitude := yColumn, xColumn
	switch {
	case math.Abs(y[0]) > 90:
		latitude, longitude = xColumn, yColumn
	case !t.named && math.Abs(x[0]) <= 90:
		return centreline.Line{}, fmt.Errorf("line %d: these look like degrees; add a header that says which column is the latitude and which the longitude", t.rows[0].line)
	}
	line, err := t.logged(latitude, longitude)
	line.Changes.Add("took column %d for the latitude, and column %d for the longitude", t.places[latitude], t.places[longitude])
	return line, err
}

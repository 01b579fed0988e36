package table

import (
	"errors"
	"fmt"
	"math"
	"regexp"
	"slices"
	"strings"
	"sync"
	"unicode"
)

// column is a meaning that a column may have.
type column int

const (
	xColumn column = iota
	yColumn
	zColumn
	latitudeColumn
	longitudeColumn
	northSouthColumn // the hemisphere, as a letter
	eastWestColumn
	heightColumn
	rightColumn // the distance to that edge
	leftColumn
	widthColumn
	halfWidthColumn
	leftXColumn // the place of that edge
	leftYColumn
	leftZColumn
	rightXColumn
	rightYColumn
	rightZColumn
	coneColumn
	timeColumn
	columnCount
)

// names holds what each column may be called, as the letters of its name without its unit.
var names = sync.OnceValue(func() (all [columnCount]*regexp.Regexp) {
	const (
		place = `(m|tr|track|ref|car|ego|vehicle|field|world|global|map|local|pose|pos|position|loc|location|coord|coords|` +
			`coordinates?|cent(re|er)(line)?|utm|point)*`
		gps        = `(gps|gnss|wgs|vbox|decimal|record|raw|pos|position|location|car|ego|vehicle)*`
		hemisphere = `(ref|dir|direction|hem|hemi|hemisphere)`
		edge       = `(border|bound|boundary|edge|side|` + place + `)*`
	)
	edgeAxis := func(side, axis string) string {
		return edge + `(` + side + edge + axis + `|` + axis + edge + side + `)` + edge
	}
	// The whole word may follow the name of any device.
	angle := func(short, whole, hemispheres string) string {
		return `(` + gps + short + `|.*` + whole + `)(degrees|[` + hemispheres + `]*)` + gps
	}
	toEdge := func(side string) string {
		return `(tr|track|lane|road)?(w|width|d|dist|distto|distanceto)?(tr|track)?` + side + `(width|dist)?m?`
	}
	const left, right = `(left|inner)`, `(right|outer)`
	for c, pattern := range [columnCount]string{
		xColumn:          place + `(x|xm|east|easting)` + place,
		yColumn:          place + `(y|ym|north|northing)` + place,
		zColumn:          place + `(z|zm)` + place,
		latitudeColumn:   angle(`lat`, `latitude?`, "ns"),
		longitudeColumn:  angle(`(lon|lng|long)`, `longitude?`, "ew"),
		northSouthColumn: `ns|` + gps + `(lat|latitude)` + hemisphere,
		eastWestColumn:   `ew|` + gps + `(lon|lng|long|longitude)` + hemisphere,
		heightColumn:     `(enhanced)?` + gps + `(height|elevation|elev|ele|altitude|alt)(msl)?`,
		rightColumn:      toEdge("right") + `|wr`,
		leftColumn:       toEdge("left") + `|wl`,
		widthColumn:      `(tr|track|lane|road|total)?(w|width)(tr)?`,
		halfWidthColumn:  `(tr|track|lane|road)?half(track|lane|road)?width`,
		leftXColumn:      edgeAxis(left, "x") + `|xl`,
		leftYColumn:      edgeAxis(left, "y") + `|yl`,
		leftZColumn:      edgeAxis(left, "z"),
		rightXColumn:     edgeAxis(right, "x") + `|xr`,
		rightYColumn:     edgeAxis(right, "y") + `|yr`,
		rightZColumn:     edgeAxis(right, "z"),
		coneColumn:       `(cone)?(type|tag|colou?r|class)|cone`,
		timeColumn:       `(gps|utc|date|elapsed)?time(stamp)?(s|ms|sec|utc)?|utc|t`,
	} {
		all[c] = regexp.MustCompile(`^(` + pattern + `)$`)
	}
	return all
})

// unitOf returns the size of a unit in metres or in degrees, or 0 if the word is none.
func unitOf(word string) float64 {
	switch word {
	case "m", "metres", "meters", "metre", "meter", "deg", "degree", "degrees", "dd":
		return 1
	case "km":
		return 1000
	case "cm":
		return 0.01
	case "mm":
		return 0.001
	case "ft", "feet":
		return 0.3048
	case "rad", "radians":
		return 180 / math.Pi
	case "semicircles":
		return 180.0 / (1 << 31)
	}
	return 0
}

// words returns the words of a heading apart from its unit, and the size of that, or 0. RaceChrono puts the source
// of a value after a star, and RaceCapture its range after a bar.
func words(heading string) (name string, unit float64) {
	heading, _, _ = strings.Cut(strings.ToLower(heading), " *")
	heading, _, _ = strings.Cut(heading, "|")
	for _, word := range strings.FieldsFunc(heading, func(r rune) bool { return !unicode.IsLetter(r) }) {
		if size := unitOf(word); size > 0 {
			unit = size
		} else {
			name += word
		}
	}
	return name, unit
}

// layout says where in a row each column is, and where the rows of points begin.
type layout struct {
	places     [columnCount]int // counted from 1, so that 0 is none
	units      [columnCount]float64
	firstLine  int
	named      bool // by a header
	conesNamed bool // the header speaks of cones
}

func (l *layout) has(columns ...column) bool {
	return !slices.ContainsFunc(columns, func(c column) bool { return l.places[c] == 0 })
}

// position returns the columns that place the road, or none.
func (l *layout) position() []column {
	for _, columns := range [][]column{
		{latitudeColumn, longitudeColumn}, {leftXColumn, leftYColumn, rightXColumn, rightYColumn}, {xColumn, yColumn}, {xColumn, zColumn},
	} {
		if l.has(columns...) {
			return columns
		}
	}
	return nil
}

// findLayout looks for a header among the first rows. A logger puts a preamble above it, and units below.
func findLayout(head []row) (layout, error) {
	var found layout
	headings := 0
	for i, r := range head {
		if l, count := readHeader(r, head[min(i+1, len(head)-1)]); l.position() != nil {
			found, headings = l, count
			continue
		}
		if !found.named {
			continue
		}
		if !r.comment() && slices.ContainsFunc(found.position(), func(c column) bool { return isNumber(r.cell(found.places[c] - 1)) }) {
			if len(r.cells) > headings && (row{cells: r.cells[headings:]}).numeric() {
				return found, fmt.Errorf("line %d: the row has %d cells, and the header has %d; "+
					"with decimal commas, put semicolons between the columns", r.line, len(r.cells), headings)
			}
			return found, nil
		}
		for c, place := range found.places {
			if name, unit := words(r.cell(place - 1)); name == "" && unit > 0 {
				found.units[c] = unit
			}
		}
		found.firstLine = r.line + 1
	}
	if found.named {
		return found, nil
	}
	return usualLayout(head)
}

// readHeader returns the layout that a row names, if it is a header, and its number of headings.
func readHeader(r, next row) (layout, int) {
	l, headings := layout{firstLine: r.line + 1, named: true}, r.cells
	if r.numeric() {
		return layout{}, 0
	}
	if headings[0] == "#" && len(headings) > len(next.cells) {
		headings = headings[1:]
	}
	if len(headings) > 0 && strings.Join(headings[1:], "") == "" { // a spreadsheet keeps a comment in one cell
		headings = strings.Split(headings[0], ",")
	}
	var chosen [columnCount]string
	for place, heading := range headings {
		name, unit := words(heading)
		l.conesNamed = l.conesNamed || strings.HasPrefix(name, "cone")
		for c, pattern := range names() {
			if (l.places[c] == 0 || plainness(name) > plainness(chosen[c])) && pattern.MatchString(name) {
				l.places[c], l.units[c] = place+1, unit
				chosen[c] = name
			}
		}
	}
	return l, len(headings)
}

// plainness ranks the names that fit one column. Lat and Long may also be accelerations, and a longer name may be
// of another place, such as home.
func plainness(name string) int {
	switch strings.TrimPrefix(name, "gps") {
	case "latitude", "longitude", "altitude":
		return 1
	}
	return 0
}

const remedy = "name them x_m and y_m, or latitude and longitude"

// usualLayout tells the columns of a file with no header by their number.
func usualLayout(head []row) (layout, error) {
	first := slices.IndexFunc(head, row.numeric)
	if first < 0 {
		return layout{}, errors.New("line 1: no row holds numbers; a centre line has rows of x_m,y_m,w_tr_right_m,w_tr_left_m")
	}
	cells := head[first].cells
	for _, r := range head[:first] {
		name, _ := words(strings.Join(r.cells, " "))
		if len(r.cells) == len(cells) && r.cells[1] != "" && name != "" && !r.comment() {
			return layout{}, fmt.Errorf("line %d: this is neither numbers nor a header with the columns of a place; %s", r.line, remedy)
		}
	}
	for cells[len(cells)-1] == "" {
		cells = cells[:len(cells)-1]
	}
	l := layout{firstLine: head[first].line}
	if slices.Equal(cells, []string{"0", "1", "2", "3"}[:min(len(cells), 4)]) { // pandas numbers columns that have no name
		l.firstLine++
	}
	columns := map[int][]column{2: {xColumn, yColumn}, 3: {xColumn, yColumn, zColumn}, 4: {xColumn, yColumn, rightColumn, leftColumn}}[len(cells)]
	if len(cells) > 2 && coneKind.MatchString(cells[0]) {
		columns = []column{coneColumn, xColumn, yColumn}
	}
	if columns == nil {
		return l, fmt.Errorf("line %d: there are %d columns, and no header says which hold the place; %s", l.firstLine, len(cells), remedy)
	}
	for place, c := range columns {
		l.places[c] = place + 1
	}
	return l, nil
}

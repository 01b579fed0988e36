// Package table reads points along a road from CSV and its like: a surveyed centre line or its edges, a list of cones,
// or the log of a GPS receiver or a game. It also writes a track's centre line. It opens no file.
package table

import (
	"bytes"
	"cmp"
	"fmt"
	"math"
	"slices"
	"strings"

	"ghostline/internal/geom"
	"ghostline/tracks/format/centreline"
)

// Recognise reports whether text begins like a table of numbers.
func Recognise(text []byte) bool {
	const leastRows = 3
	head, _ := sample(text)
	return len(slices.DeleteFunc(head, func(r row) bool { return !r.numeric() })) >= leastRows
}

// IsVBO reports whether text is the log of a VBOX, or of a program that writes the same.
func IsVBO(text []byte) bool {
	return bytes.Contains(text[:min(len(text), sampleBytes)], []byte(vboNames))
}

const vboNames = "[column names]"

// Decode reads a line from UTF-8 text.
func Decode(text []byte) (centreline.Line, error) {
	head, separator := sample(text)
	l, err := findLayout(head)
	if err != nil {
		return centreline.Line{}, err
	}
	if IsVBO(text) { // which counts minutes of arc, and westwards
		l.units[latitudeColumn], l.units[longitudeColumn] = 1.0/60, -1.0/60
	}
	t, err := read(text, separator, l)
	if err != nil {
		return centreline.Line{}, err
	}
	line, err := t.line()
	if t.newestFirst() {
		slices.Reverse(line.Points)
		line.Changes.Add("read the rows from the last, since the newest comes first")
	}
	if IsExport(text) && len(line.Points) > 2 {
		line.Ends = exportedEnds(line.Points)
	}
	return line, err
}

// table is the cells of a file that have a meaning.
type table struct {
	layout
	rows         []row // with a cell for each of columns
	columns      []column
	decimalComma bool
}

func read(text []byte, separator rune, l layout) (*table, error) {
	t := &table{layout: l}
	for c := range columnCount {
		if l.has(c) {
			t.columns = append(t.columns, c)
		}
	}
	width, position := 0, l.position()
	for r, err := range rows(text, separator) {
		if err != nil {
			return nil, err
		}
		if r.line < l.firstLine || r.comment() {
			continue
		}
		if len(t.rows) == centreline.MaxPoints {
			return nil, fmt.Errorf("line %d: the file is beyond the limit of %d rows", r.line, centreline.MaxPoints)
		}
		// Decimal commas between commas would otherwise be read as other columns.
		width = cmp.Or(width, len(r.cells))
		if len(r.cells) > width && (row{cells: r.cells[width:]}).numeric() && !l.has(latitudeColumn) {
			return nil, fmt.Errorf("line %d: the row has %d cells, and the first has %d", r.line, len(r.cells), width)
		}
		kept := row{make([]string, len(t.columns)), r.line}
		for i, c := range t.columns {
			kept.cells[i] = r.cell(l.places[c] - 1)
		}
		// A logger also writes rows for its other sensors.
		if slices.ContainsFunc(position, func(c column) bool { return !isBlank(t.cell(kept, c)) }) {
			t.rows = append(t.rows, kept)
		}
	}
	for i, c := range t.columns {
		if !slices.Contains(position, c) && !slices.ContainsFunc(t.rows, func(r row) bool { return r.cells[i] != "" }) {
			t.places[c] = 0
		}
	}
	if len(t.rows) == 0 {
		return nil, fmt.Errorf("line %d: no row holds numbers below the header", max(l.firstLine-1, 1))
	}
	t.decimalComma = usesDecimalComma(t.rows)
	return t, nil
}

// newestFirst reports whether the rows' times only ever fall. Those that are no numbers are taken for ISO 8601, which
// sorts as text.
func (t *table) newestFirst() bool {
	const leastFalls = 10
	falls := 0
	for i := 1; i < len(t.rows) && t.has(timeColumn); i++ {
		before, now := t.cell(t.rows[i-1], timeColumn), t.cell(t.rows[i], timeColumn)
		order := strings.Compare(now, before)
		if x, ok := number(now, t.decimalComma); ok {
			y, _ := number(before, t.decimalComma)
			order = cmp.Compare(x, y)
		}
		if order > 0 {
			return false
		}
		falls -= order
	}
	return falls >= leastFalls
}

func isBlank(cell string) bool { return cell == "" || strings.EqualFold(cell, "NaN") }

func (t *table) cell(r row, c column) string { return r.cell(slices.Index(t.columns, c)) }

// metres returns the values of some columns, each from the first row to the last. One that the file lacks is all 0.
func (t *table) metres(columns ...column) ([][]float64, error) {
	values := make([][]float64, len(columns))
	for k := range values {
		values[k] = make([]float64, len(t.rows))
	}
	for i, r := range t.rows {
		for k, c := range columns {
			if !t.has(c) {
				continue
			}
			cell := t.cell(r, c)
			x, ok := number(cell, t.decimalComma)
			if cell == "" {
				return nil, fmt.Errorf("line %d: the row has nothing in column %d; complete it or remove it", r.line, t.places[c])
			} else if !ok {
				return nil, fmt.Errorf("line %d: column %d is %.40q; it must be a number of metres, below 1e10", r.line, t.places[c], cell)
			}
			values[k][i] = x * cmp.Or(t.units[c], 1)
		}
	}
	return values, nil
}

func (t *table) line() (centreline.Line, error) {
	switch {
	case t.has(latitudeColumn, longitudeColumn):
		return t.logged(latitudeColumn, longitudeColumn)
	case t.position()[0] == leftXColumn:
		return t.betweenEdges()
	case t.listsCones():
		return t.betweenCones()
	}
	return t.surveyed()
}

// third returns the column that goes with x and y.
func (t *table) third() column {
	if t.has(zColumn) {
		return zColumn
	}
	return heightColumn
}

// surveyed reads points that are given by x and y.
func (t *table) surveyed() (centreline.Line, error) {
	var line centreline.Line
	values, err := t.metres(xColumn, yColumn, t.third())
	if err != nil {
		return line, err
	}
	east, north, up := values[0], values[1], values[2]
	switch {
	case inDegrees(east, north):
		return t.unnamedDegrees(east, north)
	case t.has(zColumn) && (!t.has(yColumn) || yIsUp(east, north, up)):
		standUp(&line, north, up)
	case !t.named && t.has(zColumn) && areWidths(up):
		t.places[widthColumn] = t.places[zColumn]
		t.columns[slices.Index(t.columns, zColumn)] = widthColumn
		clear(up)
	case !t.named && t.has(zColumn):
		line.Changes.Add("took the third column for the height")
	}
	if !t.named && tooSteep(east, north, up) {
		return line, fmt.Errorf("line %d: no header says what the columns hold, and none is a road's height; %s", t.firstLine, remedy)
	}
	line.Points = make([]centreline.Point, len(t.rows))
	for i, r := range t.rows {
		line.Points[i] = centreline.Point{Pos: onTrack(east[i], north[i]), HeightM: up[i], Line: r.line}
	}
	return line, t.readWidths(&line)
}

// onTrack returns a place as a track has it, where Y runs south.
func onTrack(east, north float64) geom.Vec { return geom.Vec{X: east, Y: -north} }

// standUp turns a game's y and z, in place, into north and up.
func standUp(line *centreline.Line, y, z []float64) {
	line.Changes.Add("took y for the height, and z for south")
	for i := range y {
		y[i], z[i] = -z[i], y[i]
	}
}

// readWidths gives each point of a line the width in its row, if the table has widths.
func (t *table) readWidths(line *centreline.Line) error {
	columns := []column{rightColumn, leftColumn, widthColumn, halfWidthColumn}
	if line.HasWidths = slices.ContainsFunc(columns, func(c column) bool { return t.has(c) }); !line.HasWidths {
		return nil
	}
	values, err := t.metres(columns...)
	if err != nil {
		return err
	}
	for k := range line.Points {
		p := &line.Points[k]
		i, _ := slices.BinarySearchFunc(t.rows, p.Line, func(r row, line int) int { return r.line - line })
		right, left, whole, half := values[0][i], values[1][i], values[2][i], values[3][i]
		switch {
		case min(right, left, whole, half) < 0 && !t.named:
			return fmt.Errorf("line %d: a width is negative; with no header, the columns must be x, y and the distance to each edge", p.Line)
		case min(right, left, whole, half) < 0:
			return fmt.Errorf("line %d: a width is negative; give the distance to each edge", p.Line)
		case t.has(rightColumn, leftColumn):
			p.WidthM, p.MiddleM = right+left, float64((right-left)/2)
		case t.has(widthColumn):
			p.WidthM = whole
		default:
			p.WidthM = float64(2 * max(right, left, half))
		}
	}
	return nil
}

// widestM is above the width of any road.
const widestM = 60

// areWidths tells a road's widths from its heights.
func areWidths(values []float64) bool {
	return slices.Min(values) > 0 && slices.Max(values) <= widestM
}

// yIsUp reports whether z changes more than y does, and faster than any road climbs.
func yIsUp(x, y, z []float64) bool {
	byY, _ := climb(x, z, y)
	byZ, _ := climb(x, y, z)
	return byZ > byY && tooSteep(x, y, z)
}

// tooSteep reports whether much of a line's climb is steeper than any road's.
func tooSteep(east, north, up []float64) bool {
	const leastShare = 0.25
	all, steep := climb(east, north, up)
	return steep > leastShare*all
}

// climb returns how far a line rises and falls, and how much of that is steeper than any road.
func climb(east, north, up []float64) (all, steep float64) {
	const samples, steepest = 200, 0.5
	stride := 1 + len(up)/samples
	for i := stride; i < len(up); i += stride {
		rise := math.Abs(up[i] - up[i-stride])
		all += rise
		if rise > steepest*math.Hypot(east[i]-east[i-stride], north[i]-north[i-stride]) {
			steep += rise
		}
	}
	return all, steep
}

// betweenEdges reads a road whose rows each give a place on both of its edges.
func (t *table) betweenEdges() (centreline.Line, error) {
	line := centreline.Line{HasWidths: true}
	leftZ, rightZ := t.third(), t.third()
	if t.has(leftZColumn, rightZColumn) {
		leftZ, rightZ = leftZColumn, rightZColumn
	}
	values, err := t.metres(leftXColumn, leftYColumn, leftZ, rightXColumn, rightYColumn, rightZ)
	if err != nil {
		return line, err
	}
	left, right := values[:3], values[3:]
	if leftZ == leftZColumn && yIsUp(left[0], left[1], left[2]) {
		standUp(&line, left[1], left[2])
		standUp(&line, right[1], right[2])
	}
	gates := make([]gate, len(t.rows))
	for i := range gates {
		gates[i] = gate{onTrack(left[0][i], left[1][i]), onTrack(right[0][i], right[1][i])}
	}
	line.Points = through(gates)
	for i, r := range t.rows {
		line.Points[i].HeightM = (left[2][i] + right[2][i]) / 2
		line.Points[i].Line = r.line
	}
	return line, nil
}

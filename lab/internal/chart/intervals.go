package chart

import (
	"cmp"
	"fmt"
	"image/color"
	"math"
	"strconv"

	"gonum.org/v1/plot"
	"gonum.org/v1/plot/plotter"
	"gonum.org/v1/plot/vg"
	"gonum.org/v1/plot/vg/draw"
)

// Estimate is a value and its interval.
type Estimate struct {
	Row              int // counted from the top
	Value, Low, High float64
}

// Estimates are drawn in one colour and shape.
type Estimates struct {
	Name   string
	Points []Estimate
}

// Range is a stretch of the horizontal axis.
type Range struct {
	Name     string // if set, the range is shaded and has this name in the key
	From, To float64
}

// Intervals draws labelled rows of points with their intervals. The axis covers at least the range.
func Intervals(axes Axes, labels []string, over Range, series ...Estimates) ([]byte, error) {
	f := newRows(axes, labels, len(series))
	if over.Name != "" {
		band, err := box(over.From, over.To, f.Y.Min, f.Y.Max, color.NRGBA{0, 158, 115, 45})
		if err != nil {
			return nil, fmt.Errorf("cannot plot %s: %w", over.Name, err)
		}
		f.Add(band)
		f.Key.Add(over.Name, band)
	}
	shapes := [...]draw.GlyphDrawer{draw.CircleGlyph{}, draw.BoxGlyph{}, draw.PyramidGlyph{}} // for print in grey
	for i, s := range series {
		var points struct {
			plotter.XYs
			plotter.XErrors
		}
		offset := min(0.22, 0.8/float64(len(series))) * (float64(i) - float64(len(series)-1)/2)
		for _, e := range s.Points {
			points.XYs = append(points.XYs, plotter.XY{X: e.Value, Y: -float64(e.Row) - offset})
			points.XErrors = append(points.XErrors, struct{ Low, High float64 }{e.Value - e.Low, e.High - e.Value})
		}
		dots, badDots := plotter.NewScatter(points)
		bars, badBars := plotter.NewXErrorBars(points)
		if err := cmp.Or(badDots, badBars); err != nil {
			return nil, fmt.Errorf("cannot plot %s: %w", s.Name, err)
		}
		dots.Color, dots.Radius, dots.Shape = Colour(i), 3, shapes[i%len(shapes)]
		bars.Color, bars.Width = Colour(i), 1.5
		f.Add(bars, dots)
		f.Key.Add(s.Name, dots)
	}
	from, to := min(f.X.Min, over.From), max(f.X.Max, over.To)
	f.X.Min, f.X.Max = from-(to-from)/20, to+(to-from)/20
	f.X.Tick.Marker = plot.TickerFunc(roundTicks)
	return f.svg()
}

// Shares draws a bar for each label, split by percentage among the series: the steps of a scale, lowest first.
func Shares(axes Axes, labels []string, series ...Series) ([]byte, error) {
	f := newRows(axes, labels, 1)
	totals, filled := make([]float64, len(labels)), make([]float64, len(labels))
	for _, s := range series {
		for row, count := range s.Y {
			totals[row] += count
		}
	}
	for i, s := range series {
		colour := ramp(float64(i) / float64(max(len(series)-1, 1)))
		for row, count := range s.Y {
			from := filled[row]
			if count != 0 {
				filled[row] += 100 * count / totals[row]
			}
			part, err := box(from, filled[row], -float64(row)-0.33, -float64(row)+0.33, colour)
			if err != nil {
				return nil, fmt.Errorf("cannot plot %s: %w", s.Name, err)
			}
			part.LineStyle = draw.LineStyle{Color: color.White, Width: 1}
			if f.Add(part); row == 0 {
				f.Key.Add(s.Name, part)
			}
		}
	}
	f.X.Min, f.X.Max = 0, 100
	f.X.Tick.Marker = plot.TickerFunc(roundTicks)
	return f.svg()
}

const rowsFrame, rowHeight, markHeight = 70, 30, 9 // points

// newRows returns a figure whose row i is at the height -i.
func newRows(axes Axes, labels []string, perRow int) *figure {
	f := newFigure(axes)
	f.grid.Vertical.Color, f.grid.Horizontal.Color = f.grid.Horizontal.Color, nil
	ticks := make(plot.ConstantTicks, len(labels))
	for row, label := range labels {
		ticks[row] = plot.Tick{Value: -float64(row), Label: label}
	}
	f.Y.Tick.Marker, f.Y.Tick.Length, f.Y.Width = ticks, 0, 0
	f.Y.Min, f.Y.Max = 0.5-float64(len(labels)), 0.5
	f.Height = rowsFrame + max(rowHeight, markHeight*vg.Length(perRow+1))*vg.Length(max(len(labels), 3))
	return f
}

// roundTicks marks the multiples of 1, 2 or 5 times a power of ten. Unlike the library's, they never step over 0.
func roundTicks(from, to float64) (ticks []plot.Tick) {
	const most = 7
	least := (to - from) / most
	power := math.Pow(10, math.Floor(math.Log10(least)))
	step := 10 * power
	for _, factor := range []float64{5, 2, 1} {
		if factor*power >= least {
			step = factor * power
		}
	}
	for i := int(math.Ceil(from / step)); float64(i)*step <= to; i++ {
		ticks = append(ticks, plot.Tick{Value: float64(i) * step, Label: strconv.FormatFloat(float64(i)*step, 'g', 6, 64)})
	}
	return ticks
}

func box(left, right, bottom, top float64, fill color.Color) (*plotter.Polygon, error) {
	p, err := plotter.NewPolygon(plotter.XYs{{X: left, Y: bottom}, {X: right, Y: bottom}, {X: right, Y: top}, {X: left, Y: top}})
	if err == nil {
		p.Color, p.Width = fill, 0
	}
	return p, err
}

// ramp runs from pale to dark blue as share goes from 0 to 1, so that order survives print in grey.
func ramp(share float64) color.Color {
	mix := func(pale, dark float64) uint8 { return uint8(pale + (dark-pale)*share) }
	return color.RGBA{mix(214, 4), mix(232, 52), mix(246, 120), 255}
}

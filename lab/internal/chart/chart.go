// Package chart draws the lab's plots as SVG, and puts them on a self-contained HTML page. It knows nothing of what
// the numbers mean.
package chart

import (
	"bytes"
	"fmt"
	"image/color"

	"gonum.org/v1/plot"
	"gonum.org/v1/plot/font"
	"gonum.org/v1/plot/plotter"
	"gonum.org/v1/plot/vg"
	"gonum.org/v1/plot/vg/draw"
	"gonum.org/v1/plot/vg/vgsvg"
)

const width, height, legendWidth, margin = 520, 280, 110, 4 // points

// Colour returns the i-th of eight colours that colour-blind readers can tell apart (Okabe and Ito's).
func Colour(i int) color.RGBA {
	rgb := [...]uint32{0x0072b2, 0xd55e00, 0x009e73, 0xe69f00, 0xcc79a7, 0x56b4e9, 0x000000, 0x999999}[i%8]
	return color.RGBA{uint8(rgb >> 16), uint8(rgb >> 8), uint8(rgb), 255}
}

// Axes names a plot and its axes.
type Axes struct {
	Title, X, Y string
	LogY        bool // for lines; points at or below 0 are left out
}

// Series is one line, or one colour of bars. Bars have no X.
type Series struct {
	Name string
	X, Y []float64
}

// figure is a plot that can still be added to.
type figure struct {
	*plot.Plot
	Key    plot.Legend // drawn beside the plot, where it hides no data
	Height vg.Length
	grid   *plotter.Grid
}

// newFigure returns an empty figure in the lab's style.
func newFigure(axes Axes) *figure {
	f := &figure{plot.New(), plot.NewLegend(), height, plotter.NewGrid()}
	f.Title.Text, f.X.Label.Text, f.Y.Label.Text = axes.Title, axes.X, axes.Y
	for _, face := range []*font.Font{
		&f.Title.TextStyle.Font, &f.X.Label.TextStyle.Font, &f.Y.Label.TextStyle.Font,
		&f.X.Tick.Label.Font, &f.Y.Tick.Label.Font, &f.Key.TextStyle.Font,
	} {
		face.Variant, face.Size = "Sans", 10
	}
	f.Title.TextStyle.Font.Size, f.Title.Padding = 12, 6
	f.Key.Top, f.Key.Left, f.Key.XOffs, f.Key.YOffs, f.Key.Padding = true, true, 8, -20, 3
	f.grid.Vertical.Color, f.grid.Horizontal.Color = nil, color.Gray{225}
	f.Add(f.grid)
	return f
}

// svg returns the figure as an <svg> element, which is also a whole file.
func (f *figure) svg() ([]byte, error) {
	canvas := vgsvg.New(width, f.Height)
	whole := draw.New(canvas)
	whole.FillPolygon(color.White, []vg.Point{{}, {X: width}, {X: width, Y: f.Height}, {Y: f.Height}})
	keyWidth := min(max(legendWidth, f.Key.Rectangle(whole).Size().X+f.Key.XOffs+margin), width/2)
	f.Draw(draw.Crop(whole, margin, -keyWidth, margin, 0))
	f.Key.Draw(draw.Crop(whole, width-keyWidth, 0, 0, 0))
	var out bytes.Buffer
	if _, err := canvas.WriteTo(&out); err != nil {
		return nil, err
	}
	_, element, _ := bytes.Cut(out.Bytes(), []byte("<svg"))
	return append([]byte("<svg"), element...), nil
}

// Lines draws a line for each series.
func Lines(axes Axes, series ...Series) ([]byte, error) {
	f := newFigure(axes)
	for i, s := range series {
		var points plotter.XYs
		for k, y := range s.Y {
			if y > 0 || !axes.LogY {
				points = append(points, plotter.XY{X: s.X[k], Y: y})
			}
		}
		line, err := plotter.NewLine(points)
		if err != nil {
			return nil, fmt.Errorf("cannot plot %s: %w", s.Name, err)
		}
		line.Color, line.Width = Colour(i), 1.5
		f.Add(line)
		f.Key.Add(s.Name, line)
	}
	if axes.LogY && f.Y.Min < f.Y.Max {
		f.Y.Scale, f.Y.Tick.Marker = plot.LogScale{}, plot.LogTicks{Prec: -1}
	}
	return f.svg()
}

// Bars draws a group of bars for each label, with a bar for each series.
func Bars(axes Axes, labels []string, series ...Series) ([]byte, error) {
	f := newFigure(axes)
	barWidth := vg.Length(min(260/float64(max(len(labels)*len(series), 1)), 30))
	for i, s := range series {
		bars, err := plotter.NewBarChart(plotter.Values(s.Y), barWidth)
		if err != nil {
			return nil, fmt.Errorf("cannot plot %s: %w", s.Name, err)
		}
		bars.Color, bars.LineStyle.Width = Colour(i), 0
		bars.Offset = barWidth * vg.Length(2*i+1-len(series)) / 2
		f.Add(bars)
		f.Key.Add(s.Name, bars)
	}
	f.NominalX(labels...)
	f.X.Min, f.X.Max = -0.5, float64(len(labels))-0.5
	return f.svg()
}

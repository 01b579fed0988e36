package showroom

import (
	"math"

	"ghostline/game"
	"ghostline/internal/geom"
	"ghostline/ui/internal/page"
	"ghostline/ui/internal/paint"
	"ghostline/ui/internal/render/mesh"
	"ghostline/ui/internal/shell"
	"ghostline/ui/internal/widget"
)

const (
	turnRadPerS = 0.7
	restRad     = 0.8 * math.Pi // three quarters on, from the front
	barHeight   = 17
	// The words stand beside the car in an area at least this many times as wide as it is high, and otherwise under it.
	wideShare = 1.5
)

// Preview shows a class to a player who is choosing one. It fills an area with the turning car, and as much of its name,
// its ratings and its summary as there is room for.
func Preview(win *shell.Window, r paint.Rect, class *game.Class, colour int) {
	const nameHeight, padding = 26, 8
	f, bars := &win.Form, ratingsOf(class)
	f.Box(r, widget.Radius, paint.Ink)
	r = r.Inset(padding+4, padding)
	barsHeight := float64(len(bars)) * barHeight
	summaryHeight := float64(len(f.Wrap(class.Summary, paint.Small, r.W))) * paint.Small.Leading()
	if r.H >= barsHeight+summaryHeight {
		f.Paragraph(r.CutBottom(summaryHeight, 2), class.Summary, paint.Small, paint.Muted, paint.Left)
	}
	var words paint.Rect
	if r.W >= wideShare*r.H {
		words = r.CutRight(min(r.W/2, 220), padding)
	} else {
		words = r.CutBottom(nameHeight+barsHeight, 0)
	}
	if words.H >= nameHeight+barsHeight {
		words = words.Centred(words.W, nameHeight+barsHeight)
		f.Text(words.CutTop(nameHeight, 0), page.Capitalised(class.Name), paint.Heading, paint.Bright, paint.Left)
	}
	words = words.Centred(words.W, min(barsHeight, words.H))
	rowHeight := words.H / float64(len(bars))
	for _, bar := range bars {
		bar.draw(f.Sheet, words.CutTop(rowHeight, 0))
	}

	turntable(f.Sheet, r, class, colour, restRad+turnRadPerS*win.Ambient.Seconds())
}

func turntable(sheet *paint.Sheet, r paint.Rect, class *game.Class, colour int, heading float64) {
	const radiusM, dipRad, sides = 2.6, 0.42, 40
	s := newStand(sheet, r, mesh.P(0, 0, 0.5), dipRad, geom.Vec{X: 2*radiusM + 0.2, Y: 3.3})
	var rim [sides]mesh.V
	for i := range rim {
		rim[i] = mesh.At(geom.Dir(2*math.Pi*float64(i)/sides).Scale(radiusM), 0)
	}
	s.next()
	s.mesh.Flat(solid(paint.Hover), rim[:]...)
	s.addCar(class, colour, mesh.V{}, heading)
	s.draw(sheet, r)
}

// rating is one of a class's strengths, as a share of the best class's.
type rating struct {
	label string
	share float64
}

func ratingsOf(class *game.Class) [4]rating {
	const bendMPS = 30 // the speed at which downforce is counted
	rate := func(label string, measure func(*game.Class) float64) rating {
		best := 0.0
		for _, other := range game.Classes() {
			best = max(best, measure(other))
		}
		share := measure(class) / best
		return rating{label, share * share} // squared, because the classes are close and the bars are short
	}
	return [...]rating{
		rate("SPEED", func(k *game.Class) float64 { return k.TopSpeedMPS }),
		rate("POWER", func(k *game.Class) float64 { return k.EngineMPS2 }),
		rate("GRIP", func(k *game.Class) float64 { return k.CorneringMPS2 * k.GripAt(bendMPS) }),
		rate("GRAVEL", (*game.Class).LooseTyres),
	}
}

func (b rating) draw(s *paint.Sheet, r paint.Rect) {
	const labelWidth, height = 58, 6
	s.Text(r.CutLeft(labelWidth, 4), b.label, paint.Caption, paint.Muted, paint.Left)
	r = r.Centred(r.W, height)
	s.Box(r, height/2, paint.Hover)
	r.W = max(r.W*b.share, height)
	s.Box(r, height/2, paint.Accent)
}

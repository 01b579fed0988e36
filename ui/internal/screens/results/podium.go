package results

import (
	"math"
	"math/rand/v2"
	"strconv"
	"time"

	"ghostline/game"
	"ghostline/internal/geom"
	"ghostline/ui/internal/hud"
	"ghostline/ui/internal/page"
	"ghostline/ui/internal/paint"
	"ghostline/ui/internal/render/art"
	"ghostline/ui/internal/shell"
	"ghostline/ui/internal/widget"
)

const (
	podiumPlaces = 3
	// podiumShare is how much of a page's width the podium takes.
	podiumShare = 0.36
	riseFor     = 600 * time.Millisecond

	confettiPieces = 90
	confettiOverS  = 5.0 // the last piece sets off so long after the first

	silver paint.Colour = 0xcfd8e6ff
	bronze paint.Colour = 0xd9925bff
)

// medallist is someone on the podium.
type medallist struct {
	name, score string
	colour      int
	mine        bool
}

// podium draws the first three on their steps, which rise as it is first shown. Confetti falls if there is cause.
func podium(win *shell.Window, r paint.Rect, top []medallist, shownFor time.Duration, celebrate bool) {
	f := &win.Form
	f.Box(r, widget.Radius, paint.Ink)
	risen := 1.0
	if !win.Settings.ReducedMotion {
		risen -= math.Pow(1-min(shownFor.Seconds()/riseFor.Seconds(), 1), 3)
		if celebrate {
			confetti(f, r.Inset(8, 8), shownFor.Seconds())
		}
	}
	r = r.Inset(12, 12)
	f.Box(r.CutBottom(8, 0), 3, paint.Hover)
	r = r.Inset(4, 0)
	width := r.W / podiumPlaces
	for _, place := range [podiumPlaces]int{1, 0, 2} {
		column := r.CutLeft(width, 0).Inset(2, 0)
		if place >= len(top) {
			continue
		}
		const lowestStep = 84
		who, metal := top[place], [podiumPlaces]paint.Colour{paint.Amber, silver, bronze}[place]
		if place == 0 {
			spotlight(f, column)
		}
		step := column.CutBottom(lowestStep+risen*column.H*0.12*float64(podiumPlaces-1-place), 0)
		f.Box(step, 0, paint.Raised)
		f.Box(step.CutTop(6, 6), 0, metal)
		f.Text(step.CutTop(42, 0), strconv.Itoa(place+1), paint.Title, metal, paint.Centre)
		f.Fit(step.CutTop(24, 0), who.score, paint.Bright, paint.Centre, paint.Small, paint.Caption)

		carFront(f, column.CutBottom(carFrontHeight, 8), who.colour)
		ink := paint.Bright
		if who.mine {
			ink = paint.Accent
		}
		f.Fit(column.CutBottom(40, 4), who.name, ink, paint.Centre, paint.Strong, paint.Small, paint.Caption)
		if place == 0 {
			trophy(f, column.CutBottom(trophyHeight, 0))
		}
	}
}

// spotlight fades a light in from the top of r to its foot.
func spotlight(f *widget.Form, r paint.Rect) {
	const bands = 16
	for height := r.H / bands; r.H > 1; r.CutTop(height, 0) {
		f.Box(r, 0, paint.Amber.Alpha(0.009))
	}
}

// piece is a part of a figure: its middle is x right of r's, and its top is y below r's.
type piece struct {
	x, y, w, h, radius float64
	colour             paint.Colour
}

func figure(f *widget.Form, r paint.Rect, pieces []piece) {
	for _, p := range pieces {
		f.Box(paint.Rect{X: r.Middle().X + p.x - p.w/2, Y: r.Y + p.y, W: p.w, H: p.h}, p.radius, p.colour)
	}
}

const carFrontHeight, trophyHeight = 60, 56

// carFront draws a car from ahead, with its number on its nose.
func carFront(f *widget.Form, r paint.Rect, colour int) {
	body := page.Opaque(art.CarColour(colour))
	const rim = paint.Faint // so that a dark car shows on the dark ground
	figure(f, r, []piece{
		{-29, 40, 16, 20, 4, paint.Hover}, {29, 40, 16, 20, 4, paint.Hover},
		{0, -1, 58, 36, 11, rim}, {0, 20, 84, 33, 10, rim},
		{0, 0, 56, 34, 10, body}, {0, 21, 82, 31, 9, body},
		{0, 5, 44, 15, 5, paint.Panel},
		{-28, 29, 16, 10, 4, paint.Panel}, {28, 29, 16, 10, 4, paint.Panel},
		{-28, 31, 12, 6, 3, paint.Bright}, {28, 31, 12, 6, 3, paint.Bright},
	})
	roundel := paint.Around(geom.Vec{X: r.Middle().X, Y: r.Y + 37}, 27, 27)
	f.Box(roundel, roundel.W/2, paint.Bright)
	f.Text(roundel, strconv.Itoa(hud.Number(colour)), paint.Strong, paint.Ink, paint.Centre)
}

func trophy(f *widget.Form, r paint.Rect) {
	const gold = paint.Amber
	figure(f, r, []piece{
		{0, 6, 58, 20, 10, gold}, {0, 10, 50, 12, 6, paint.Ink},
		{0, 0, 36, 36, 16, gold}, {0, 0, 36, 16, 2, gold}, {-9, 5, 4, 18, 2, paint.Bright.Alpha(0.6)},
		{0, 34, 8, 14, 0, gold}, {0, 46, 28, 8, 3, gold},
	})
}

// confetti draws the pieces that are falling through r at a moment. Each is a function of time, so none is stored.
func confetti(f *widget.Form, r paint.Rect, seconds float64) {
	const sway, size = 10, 8
	dice := rand.New(rand.NewPCG(1, 1))
	r = r.Inset(sway, 0)
	for i := range confettiPieces {
		across, speed, phase := dice.Float64(), 0.2+0.15*dice.Float64(), 2*math.Pi*dice.Float64()
		fallen := (seconds - confettiOverS*float64(i)/confettiPieces) * speed
		if fallen < 0 || fallen > 1 {
			continue
		}
		at := geom.Vec{X: r.X + across*r.W + sway*math.Sin(2*seconds+phase), Y: r.Y + fallen*r.H}
		f.Box(paint.Around(at, size*0.7, 2+(size-2)*math.Abs(math.Sin(5*seconds+phase))), 0, art.CarColour(i%game.Colours))
	}
}

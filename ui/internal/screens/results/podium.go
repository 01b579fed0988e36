package results

import (
	"math"
	"math/rand/v2"
	"strconv"
	"time"

	"ghostline/game"
	"ghostline/internal/geom"
	"ghostline/ui/internal/page"
	"ghostline/ui/internal/paint"
	"ghostline/ui/internal/render/art"
	"ghostline/ui/internal/shell"
	"ghostline/ui/internal/showroom"
	"ghostline/ui/internal/widget"
)

const (
	podiumPlaces = showroom.Places
	// podiumShare is how much of a page's width the podium takes.
	podiumShare = 0.36
	riseFor     = 600 * time.Millisecond

	confettiPieces = 90
	confettiOverS  = 5.0 // the last piece sets off so long after the first
)

// medallist is someone on the podium.
type medallist struct {
	name, score string
	colour      int
	mine        bool
}

// class returns that of the race just run or, for a player who came after it, of the next.
func (d Deps) class() *game.Class {
	if race := d.Game.Race; race != nil {
		return race.Class
	}
	return d.Game.Status.Lobby.Choice.CarClass()
}

// podium draws the first three on their steps, which rise as it is first shown. Confetti falls if there is cause.
func podium(win *shell.Window, r paint.Rect, class *game.Class, top []medallist, shownFor time.Duration, celebrate bool) {
	f := &win.Form
	f.Box(r, widget.Radius, paint.Ink)
	risen := 1.0
	if !win.Settings.ReducedMotion {
		risen -= math.Pow(1-min(shownFor.Seconds()/riseFor.Seconds(), 1), 3)
		if celebrate {
			confetti(f, r.Inset(8, 8), shownFor.Seconds())
		}
	}
	r = r.Inset(6, 12)
	var colours []int
	for _, who := range top {
		colours = append(colours, who.colour)
	}
	beam := r.Inset(r.W/3, 0)
	spotlight(f, beam.CutTop(0.75*r.H, 0))
	for place, step := range showroom.Podium(f.Sheet, r, class, colours, risen) {
		who, ink := top[place], paint.Bright
		if who.mine {
			ink = paint.Accent
		}
		const scoreHeight = 22
		front := step.Front.Inset(2, 0)
		numeral, style := front.CutTop(min(38, front.H-scoreHeight), 0), paint.Title
		if numeral.H < style.Size() {
			style = paint.Heading
		}
		f.Text(numeral, strconv.Itoa(place+1), style, step.Metal, paint.Centre)
		f.Fit(front.CutTop(scoreHeight, 0), who.score, paint.Bright, paint.Centre, paint.Small, paint.Caption)
		f.Fit(step.Above.CutBottom(40, 4), who.name, ink, paint.Centre, paint.Strong, paint.Small, paint.Caption)
		if place == 0 && step.Above.H >= page.TrophyHeight {
			page.Trophy(f, step.Above.CutBottom(page.TrophyHeight, 0), paint.Amber, paint.Ink)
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

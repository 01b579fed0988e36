// Package hud is what a driver reads during a race. It lays a client's frame out on a sheet, and takes laps, rank and
// finish from the server's word alone. It knows nothing of input, and needs no display.
package hud

import (
	"fmt"
	"math"
	"slices"
	"strconv"
	"time"

	"ghostline/game"
	"ghostline/net/client"
	"ghostline/ui/internal/paint"
	"ghostline/ui/internal/render"
)

const (
	margin, gap = 18, 8
	cardWidth   = 232
	cardRadius  = 10
	rowHeight   = 22
	kmhPerMPS   = 3.6

	slowPing, badPing = 100 * time.Millisecond, 200 * time.Millisecond
)

// View is one moment, as seen from one car.
type View struct {
	*client.Frame
	Car  int // the car that the camera follows
	Ping time.Duration
	Pad  bool // hints name a gamepad's buttons
	// Blind is for a field test's participant, who is told nothing of the network and follows no other car.
	Blind bool
}

func (v *View) driving() bool { return slices.Contains(v.Mine, v.Car) }

// confirmed returns the followed car as the server last told it.
func (v *View) confirmed() *game.Car { return &v.Confirmed.Cars[v.Car] }

func (v *View) lap() int { return min(v.Race.LapsDone(v.confirmed())+1, v.Race.Laps) }

// raceS returns the time since the green light, which is negative on the grid.
func (v *View) raceS() float64 { return (v.Tick - float64(game.StartTick)) * game.TickSeconds }

// HUD is the display of one race.
type HUD struct {
	labels  Labels
	outline *paint.Outline
	order   []int
	gaps    gaps
	covered []paint.Rect // where no name tag may go
}

// New returns the display for a race.
func New(race *game.Race, labels Labels) *HUD {
	return &HUD{labels: labels, outline: paint.NewOutline(race.Course)}
}

// Draw lays the display out in an area of the sheet.
func (h *HUD) Draw(s *paint.Sheet, area paint.Rect, v *View, locate Locator) {
	h.order, h.covered = v.Race.Rank(&v.Confirmed, h.order), h.covered[:0]
	h.gaps.observe(v.Race, &v.Confirmed)
	middle := area.Inset(margin, margin)
	left, right := middle.CutLeft(cardWidth, gap), middle.CutRight(cardWidth, gap)
	h.position(s, h.card(s, left.CutTop(84, gap)), v)
	if len(h.order) > 1 {
		h.standings(s, h.card(s, left.CutTop(float64(len(h.order))*rowHeight+16, gap)), v)
	}
	h.minimap(s, h.card(s, left.CutBottom(170, gap)), v)
	h.times(s, h.card(s, right.CutTop(112, gap)), v)
	speedHeight := 112.0
	if v.Blind {
		speedHeight -= rowHeight
	}
	h.speed(s, h.card(s, right.CutBottom(speedHeight, gap)), v)
	h.banners(s, middle, v)
	h.tags(s, area, v, locate)
}

// card draws the ground for some figures, and returns the room on it.
func (h *HUD) card(s *paint.Sheet, r paint.Rect) paint.Rect {
	s.Box(r, cardRadius, paint.Glass)
	h.covered = append(h.covered, r)
	return r.Inset(14, 8)
}

func (h *HUD) place(v *View) int { return slices.Index(h.order, v.Car) + 1 }

func (h *HUD) position(s *paint.Sheet, r paint.Rect, v *View) {
	fraction(s, r.CutLeft(112, 8), h.labels.Position, h.place(v), len(h.order), paint.Figure, paint.Accent)
	fraction(s, r, h.labels.Lap, v.lap(), v.Race.Laps, paint.Title, paint.Bright)
}

// fraction writes a large number, and after it a small total on the same baseline.
func fraction(s *paint.Sheet, r paint.Rect, label string, n, of int, style paint.Style, ink paint.Colour) {
	s.Text(r.CutTop(20, 0), label, paint.Caption, paint.Muted, paint.Left)
	r.H -= 4
	onBaseline := func(style paint.Style) paint.Rect {
		return paint.Rect{X: r.X, Y: r.Y + r.H - style.CapHeight(), W: r.W, H: style.CapHeight()}
	}
	r.CutLeft(s.Text(onBaseline(style), strconv.Itoa(n), style, ink, paint.Left), 3)
	s.Text(onBaseline(paint.Strong), fmt.Sprintf("/%d", of), paint.Strong, paint.Muted, paint.Left)
}

func (h *HUD) standings(s *paint.Sheet, r paint.Rect, v *View) {
	for place, i := range h.order {
		row, ink := r.CutTop(rowHeight, 0), paint.Bright
		if i == v.Car {
			s.Box(row.Inset(-8, 0), 5, paint.Accent.Alpha(0.18))
			ink = paint.Accent
		}
		s.Text(row.CutLeft(20, 8), strconv.Itoa(place+1), paint.Caption, paint.Muted, paint.Right)
		s.Swatch(row.CutLeft(10, 8).Middle(), 5, render.CarColour(v.Entrants[i].Colour))
		if v.Confirmed.Cars[i].Finished() {
			s.Text(row.CutRight(16, 2), "✓", paint.Caption, paint.Accent, paint.Right)
		} else if gap, known := h.gaps.behindS(&v.Confirmed, i, v.Car); known && i != v.Car && !v.Blind {
			s.Text(row.CutRight(48, 2), fmt.Sprintf("%+.1f", gap), paint.Caption, paint.Muted, paint.Right)
		}
		s.Text(row, v.Entrants[i].Name, paint.Small, ink, paint.Left)
	}
}

func (h *HUD) minimap(s *paint.Sheet, r paint.Rect, v *View) {
	r = r.Inset(-6, 0)
	s.Outline(r, h.outline, paint.Muted.Alpha(0.75))
	for _, i := range slices.Backward(h.order) {
		s.Dot(h.outline.Place(r, v.Cars[i].Pos), 4.5, render.CarColour(v.Entrants[i].Colour))
	}
	at := h.outline.Place(r, v.Cars[v.Car].Pos)
	s.Dot(at, 8, paint.Bright)
	s.Dot(at, 6.5, paint.Ink)
	s.Dot(at, 5, render.CarColour(v.Entrants[v.Car].Colour))
}

func (h *HUD) times(s *paint.Sheet, r paint.Rect, v *View) {
	car, raceMS := v.confirmed(), MS(v.raceS())
	if car.Finished() {
		raceMS = int(car.FinishMS)
	}
	row := func(height float64, label, value string, style paint.Style, ink paint.Colour) {
		line := r.CutTop(height, 0)
		line.CutRight(s.Text(line, value, style, ink, paint.Right), 4)
		s.Text(line, label, paint.Caption, paint.Muted, paint.Left)
	}
	bestInk := paint.Bright
	if car.BestLapMS > 0 && car.BestLapMS == car.LastLapMS {
		bestInk = paint.Accent
	}
	row(40, h.labels.Race, Clock(raceMS), paint.Heading, paint.Bright)
	row(27, h.labels.Last, LapTime(int(car.LastLapMS)), paint.Strong, paint.Bright)
	row(27, h.labels.Best, LapTime(int(car.BestLapMS)), paint.Strong, bestInk)
}

func (h *HUD) speed(s *paint.Sheet, r paint.Rect, v *View) {
	mps := math.Abs(v.Cars[v.Car].Speed())
	top := r.CutTop(58, 2)
	unit := top.CutRight(min(s.Width(h.labels.Speed, paint.Small), 90), 10)
	s.Text(top, fmt.Sprintf("%.0f", mps*kmhPerMPS), paint.Figure, paint.Bright, paint.Right)
	s.Text(unit.CutBottom(29, 0), h.labels.Speed, paint.Small, paint.Muted, paint.Right)
	bar := r.CutTop(6, 4)
	s.Box(bar, 3, paint.Hover)
	if bar.W *= min(mps/game.TopSpeedMPS, 1); bar.W > bar.H {
		s.Box(bar, 3, paint.Accent)
	}
	if !v.Blind {
		ping(s, r, v)
	}
}

func ping(s *paint.Sheet, r paint.Rect, v *View) {
	ink := paint.Muted
	switch {
	case v.Ping >= badPing:
		ink = paint.Danger
	case v.Ping >= slowPing:
		ink = paint.Amber
	}
	s.Text(r, "PING", paint.Caption, paint.Muted, paint.Left)
	s.Text(r, fmt.Sprintf("%d ms", v.Ping.Milliseconds()), paint.Caption, ink, paint.Right)
}

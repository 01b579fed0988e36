package hud

import (
	"fmt"

	"ghostline/ui/internal/paint"
)

const (
	splitMargin              = 12
	stripHeight, stripWidth  = 72, 470
	splitListWidth, nearRows = 210, 3
	splitSpeedHeight         = 50
	mapWidth, mapHeight      = 190, 140
)

// Pane is one player's part of a split screen.
type Pane struct {
	Area   paint.Rect
	View   *View
	Locate locator
}

// DrawSplit lays out a compact display for each of two halves, or three or four quarters, and what they share.
func (h *HUD) DrawSplit(s *paint.Sheet, panes []Pane) {
	h.Observe(panes[0].View.Frame)
	h.covered, h.lights = h.covered[:0], h.lights[:0]
	for _, pane := range panes {
		h.findLights(pane.View, pane.Locate)
	}
	if len(panes) == 2 {
		h.halves(s, panes)
	} else {
		h.quarters(s, panes)
	}
	for _, pane := range panes {
		h.tags(s, pane.Area, pane.View, pane.Locate)
	}
}

// sharedMap draws the plan of the track, with every player marked.
func (h *HUD) sharedMap(s *paint.Sheet, r paint.Rect, panes []Pane) {
	var followed []int
	for _, pane := range panes {
		followed = append(followed, pane.View.Car)
	}
	h.runningOrder(panes[0].View).Minimap(s, r, h.outline, panes[0].View.Cars, followed...)
}

func (h *HUD) halves(s *paint.Sheet, halves []Pane) {
	left, right := halves[0], halves[1]
	between := paint.Rect{X: left.Area.X, Y: left.Area.Y, W: right.Area.X + right.Area.W - left.Area.X, H: left.Area.H}.Inset(0, splitMargin)
	plan := between.CutBottom(mapHeight, gap).Centred(mapWidth, mapHeight)
	h.sharedMap(s, h.shared(s, plan), halves)
	if left.View.Graph {
		between.CutBottom(2*(noticeHeight+gap)+gap, 0) // the halves' hints
		graph(s, h.shared(s, between.CutBottom(graphHeight, 0).Centred(cardWidth, graphHeight)), left.View)
	}
	for side, half := range halves {
		r, v := half.Area.Inset(splitMargin, splitMargin), half.View
		h.strip(s, h.card(s, r.CutTop(stripHeight, gap).Centred(min(stripWidth, r.W), stripHeight)), v)
		if v.Race.Damage {
			h.damage(s, new(r.CutTop(damageHeight, gap).Centred(cardWidth, damageHeight)), v)
		}
		foot, rows := r.CutBottom(mapHeight, gap), min(len(h.order), nearRows)
		column := foot.CutLeft(splitListWidth, 0)
		if side == 1 {
			column = foot.CutRight(splitListWidth, 0)
		}
		speed := h.card(s, column.CutBottom(splitSpeedHeight, gap))
		speed.CutRight(s.Text(speed, h.labels.Speed, paint.Small, paint.Muted, paint.Right), 8)
		s.Text(speed, fmt.Sprintf("%.0f", v.SpeedMPS(v.Car)*kmhPerMPS), paint.Title, paint.Bright, paint.Right)
		Badge(s, speed.CutLeft(28, 0).Middle(), 13, v.Entrants[v.Car].Colour)
		column = column.CutBottom(ListHeight(rows), 0)
		h.standings(s, &column, rows, v)
		if left.View.Graph { // keep the messages clear of it
			r.W -= cardWidth / 2
			r.X += float64(side) * cardWidth / 2
		}
		h.banners(s, r, v, paint.Title)
	}
}

// shared is a card across the divider, which must not show through it.
func (h *HUD) shared(s *paint.Sheet, r paint.Rect) paint.Rect {
	s.Box(r, cardRadius, paint.Ink)
	h.covered = append(h.covered, r)
	return r.Inset(14, 8)
}

// strip is a half's place, lap and times, in one line.
func (h *HUD) strip(s *paint.Sheet, r paint.Rect, v *View) {
	fraction(s, r.CutLeft(96, 8), h.labels.Position, h.place(v), len(h.order), paint.Title, paint.Accent)
	h.distance(s, r.CutLeft(82, 16), v)
	top := r.CutTop(30, 2)
	s.Text(top, v.clock(), paint.Heading, paint.Bright, paint.Right)
	s.Text(top, h.labels.Race, paint.Caption, paint.Muted, paint.Left)
	if v.onStage() {
		splitRow(s, r, v, v.lastSplit())
		return
	}
	label, figure, ink := h.labels.Best, LapTime(int(v.confirmed().BestLapMS)), paint.Bright
	if deltaMS, compared := h.laps.liveMS(v.Car); compared {
		label = "THIS LAP"
		figure, ink = Delta(deltaMS, 2)
	}
	s.Text(r, figure, paint.Strong, ink, paint.Right)
	s.Text(r, label, paint.Caption, paint.Muted, paint.Left)
}

package hud

import (
	"fmt"
	"math"
	"slices"

	"ghostline/ui/internal/paint"
)

const (
	quarterMargin                   = 8
	figuresWidth, figuresHeight     = 132, 166
	middleMapWidth, middleMapHeight = 136, 100
)

// quarters gives each of three or four players one card, in the outer corner of their view. What they share goes in the
// spare quarter, or else in the middle of the window.
func (h *HUD) quarters(s *paint.Sheet, panes []Pane) {
	var middle paint.Rect
	switch {
	case len(panes) == 3:
		h.spareQuarter(s, paint.Rect{X: panes[1].Area.X, Y: panes[2].Area.Y, W: panes[1].Area.W, H: panes[2].Area.H}, panes)
	case panes[0].View.Graph:
		middle = s.Bounds.Centred(cardWidth, graphHeight)
		graph(s, h.shared(s, middle), panes[0].View)
	default:
		middle = s.Bounds.Centred(middleMapWidth, middleMapHeight)
		h.sharedMap(s, h.shared(s, middle), panes)
	}
	for seat, pane := range panes {
		r, right := pane.Area.Inset(quarterMargin, quarterMargin), seat%2 == 1
		first := len(h.covered)
		h.banners(s, clearOf(r, middle, right), pane.View, paint.Title)
		column := r.CutLeft(figuresWidth, 0)
		if right {
			column = r.CutRight(figuresWidth, 0)
		}
		if card, room := figuresIn(column, h.covered[first:], pane.View); room {
			h.figures(s, h.card(s, card).Inset(-4, 0), pane.View)
		}
	}
}

// figuresIn returns the place of a quarter's card: at the foot of a column, or on any hints that reach under it. It
// gives way to messages that come down as far as that.
func figuresIn(column paint.Rect, messages []paint.Rect, v *View) (card paint.Rect, room bool) {
	foot := column
	foot = foot.CutBottom(2*noticeHeight, 0)
	for _, m := range messages {
		if m.Overlaps(foot) {
			column.H = min(column.H, m.Y-gap-column.Y)
		}
	}
	height := float64(figuresHeight)
	if v.Race.Damage {
		height += RowHeight
	}
	card = column.CutBottom(height, 0)
	return card, !slices.ContainsFunc(messages, card.Overlaps)
}

// clearOf returns the part of a quarter in which messages keep clear of the card in the window's middle. They stay
// centred over the car if that card is only the map.
func clearOf(r, middle paint.Rect, right bool) paint.Rect {
	reach := max(middle.W/2-quarterMargin, 0)
	switch {
	case middle.W <= middleMapWidth:
		return r.Inset(reach, 0)
	case right:
		r.CutLeft(reach, 0)
	default:
		r.CutRight(reach, 0)
	}
	return r
}

// spareQuarter holds the running order, and beside it the map or the network graph.
func (h *HUD) spareQuarter(s *paint.Sheet, r paint.Rect, panes []Pane) {
	v := panes[0].View
	r = r.Inset(splitMargin, splitMargin)
	rows := min(len(h.order), crowdRows)
	list := r.CutLeft(cardWidth, gap).Centred(cardWidth, ListHeight(rows))
	leader := *v
	leader.Car = h.order[0]
	h.standings(s, &list, rows, &leader)
	if v.Graph {
		graph(s, h.card(s, r.Centred(cardWidth, graphHeight)), v)
	} else {
		h.sharedMap(s, h.card(s, r), panes)
	}
}

// figures fills a quarter's card: place, lap, time, speed and any damage.
func (h *HUD) figures(s *paint.Sheet, r paint.Rect, v *View) {
	top := r.CutTop(52, 0)
	fraction(s, top, h.labels.Position, h.place(v), len(h.order), paint.Title, paint.Accent)
	Badge(s, new(top.CutRight(2*BadgeRadius, 0)).CutTop(20, 0).Middle(), BadgeRadius, v.Entrants[v.Car].Colour)
	h.distance(s, r.CutTop(52, 0), v)
	s.Text(r.CutTop(RowHeight, 0), v.clock(), paint.Strong, paint.Bright, paint.Left)
	speed := r.CutTop(RowHeight+2, 0)
	speed.CutLeft(s.Text(speed, fmt.Sprintf("%.0f", v.SpeedMPS(v.Car)*kmhPerMPS), paint.Heading, paint.Bright, paint.Left), 6)
	s.Text(speed, h.labels.Speed, paint.Small, paint.Muted, paint.Left)
	if damage := v.Cars[v.Car].Damage; v.Race.Damage {
		r.CutRight(s.Text(r, fmt.Sprintf("%.0f%%", math.Ceil(100*damage)), paint.Caption, damageInk(damage), paint.Right), 4)
		s.Text(r, "DAMAGE", paint.Caption, paint.Muted, paint.Left)
	}
}

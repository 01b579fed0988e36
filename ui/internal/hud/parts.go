package hud

import (
	"ghostline/game"
	"ghostline/net/client"
	"ghostline/ui/internal/paint"
	"ghostline/ui/internal/widget"
)

// Parts draws the pieces of a race's display, for a drive that is no race.
type Parts struct {
	Sheet *paint.Sheet
	Pad   bool // hints name a gamepad's buttons
}

// Speed cuts a car's speed from the foot of a column.
func (p Parts) Speed(column *paint.Rect, car *game.Car) {
	h := HUD{labels: English()}
	frame := client.Frame{Race: &game.Race{Class: game.Classic}, Cars: []game.Car{*car}}
	h.speed(p.Sheet, column, &View{Frame: &frame, Solo: true})
}

// Banner cuts large words from the top of a column.
func (p Parts) Banner(column *paint.Rect, words string, style paint.Style, ink paint.Colour) {
	new(HUD).banner(p.Sheet, column.CutTop(style.Size()+24, gap), words, style, ink)
}

// Notice cuts a line of words from the top of a column.
func (p Parts) Notice(column *paint.Rect, words string, ink paint.Colour) {
	new(HUD).notice(p.Sheet, column.CutTop(noticeHeight, gap), words, ink)
}

// Hints cuts a row of keys from the foot of a column.
func (p Parts) Hints(column *paint.Rect, hints ...widget.Hint) {
	new(HUD).hints(p.Sheet, column.CutBottom(38, gap), &View{Pad: p.Pad}, hints...)
}

package ui

import (
	"fmt"
	"strings"

	"ghostline/game"
	"ghostline/ui/internal/hud"
	"ghostline/ui/internal/paint"
	"ghostline/ui/internal/trial"
	"ghostline/ui/internal/widget"
)

const (
	// sectorsWidth is what a stage's results have in place of the best lap.
	sectorsWidth = game.Sectors * 64
	// stageTableWidth leaves room for a name beside them and the ghost's column. In a narrow window, the podium gives way.
	stageTableWidth = 650
)

// sectorsOf returns the time that a car took from each split to the next.
func sectorsOf(car game.CarResult) (sectors trial.Splits) {
	fromMS := 0
	for i := range sectors {
		toMS := 0
		if i < len(car.SplitsS) {
			toMS = hud.MS(car.SplitsS[i])
		} else if car.Finished {
			toMS = hud.MS(car.RaceTimeS)
		}
		if toMS == 0 {
			break
		}
		sectors[i], fromMS = toMS-fromMS, toMS
	}
	return sectors
}

func bestSectors(cars []game.CarResult) (best trial.Splits) {
	for _, car := range cars {
		best = best.Best(sectorsOf(car))
	}
	return best
}

func sectorHeadings(f *widget.Form, r paint.Rect) {
	for i := range game.Sectors {
		f.Text(r.CutLeft(sectorsWidth/game.Sectors, 0), fmt.Sprint("S", i+1), paint.Caption, paint.Muted, paint.Centre)
	}
}

// drawSectors writes a car's sectors, each on a plate if nobody was quicker.
func drawSectors(f *widget.Form, r paint.Rect, car game.CarResult, best trial.Splits) {
	for i, ms := range sectorsOf(car) {
		cell, ink := r.CutLeft(sectorsWidth/game.Sectors, 0), paint.Muted
		if ms > 0 && ms == best[i] {
			ink = paint.Ink
			f.Box(cell.Centred(cell.W-4, min(cell.H-2, 22)), 5, bestEver)
		}
		words := sectorTime(ms)
		if f.Width(words, paint.Small) > cell.W-6 {
			words, _, _ = strings.Cut(words, ".")
		}
		f.Text(cell, words, paint.Small, ink, paint.Centre)
	}
}

package results

import (
	"fmt"
	"slices"
	"strings"

	"ghostline/game"
	"ghostline/net/wire"
	"ghostline/ui/internal/hud"
	"ghostline/ui/internal/page"
	"ghostline/ui/internal/paint"
	"ghostline/ui/internal/widget"
)

// ratedTableWidth leaves room for a name beside its rating, in a table that has a wide column more.
const ratedTableWidth = 600

func (r *Screen) ratingOf(car int) (wire.RatingChange, bool) {
	i := slices.IndexFunc(r.outcome.Ratings, func(c wire.RatingChange) bool { return c.Car == car })
	if i < 0 {
		return wire.RatingChange{}, false
	}
	return r.outcome.Ratings[i], true
}

// keeping cuts a line from the foot of the table, if the server has anything to say of this player's standing,
// and another for each way in which the race or its replay was cut short.
func (r *Screen) keeping(f *widget.Form, area *paint.Rect) {
	words, ink := "", paint.Accent
	if r.outcome.Unkept {
		words, ink = "The server could not keep this result: no rating or record has changed.", paint.Amber
	} else if len(r.outcome.Mine) > 0 {
		if c, rated := r.ratingOf(r.outcome.Mine[0]); rated {
			words = ratingNews(c)
		}
	}
	if words != "" {
		f.Text(area.CutBottom(paint.Small.Leading(), 6), words, paint.Small, ink, paint.Right)
	}
	for _, note := range r.outcome.Result.Notes() {
		f.Text(area.CutBottom(paint.Small.Leading(), 6), note, paint.Small, paint.Amber, paint.Right)
	}
}

func ratingNews(c wire.RatingChange) string {
	switch {
	case c.After > c.Before:
		return fmt.Sprintf("Your rating rises from %d to %d.", c.Before, c.After)
	case c.After < c.Before:
		return fmt.Sprintf("Your rating falls from %d to %d.", c.Before, c.After)
	}
	return fmt.Sprintf("Your rating stays at %d.", c.After)
}

// drawRating cuts a car's change of rating from its name's cell.
func (r *Screen) drawRating(f *widget.Form, name *paint.Rect, car int) {
	c, rated := r.ratingOf(car)
	if !rated {
		return
	}
	words, ink := "±0", paint.Muted
	if by := c.After - c.Before; by > 0 {
		words, ink = fmt.Sprint("+", by), paint.Accent
	} else if by < 0 {
		words, ink = fmt.Sprint("−", -by), paint.Danger
	}
	name.CutRight(f.Text(*name, words, paint.Small, ink, paint.Right), 6)
}

const (
	// sectorsWidth is what a stage's results have in place of the best lap.
	sectorsWidth = game.Sectors * 64
	// stageTableWidth leaves room for a name beside them and the ghost's column. In a narrow window, the podium gives way.
	stageTableWidth = 650
)

// sectorTimes are in milliseconds, and 0 for a sector that was not driven.
type sectorTimes [game.Sectors]int

// sectorsOf returns the time that a car took from each split to the next.
func sectorsOf(car game.CarResult) (sectors sectorTimes) {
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

func bestSectors(cars []game.CarResult) (best sectorTimes) {
	for _, car := range cars {
		for i, ms := range sectorsOf(car) {
			if ms > 0 && (best[i] == 0 || ms < best[i]) {
				best[i] = ms
			}
		}
	}
	return best
}

func sectorHeadings(f *widget.Form, r paint.Rect) {
	for i := range game.Sectors {
		f.Text(r.CutLeft(sectorsWidth/game.Sectors, 0), fmt.Sprint("S", i+1), paint.Caption, paint.Muted, paint.Centre)
	}
}

// drawSectors writes a car's sectors, each on a plate if nobody was quicker.
func drawSectors(f *widget.Form, r paint.Rect, car game.CarResult, best sectorTimes) {
	for i, ms := range sectorsOf(car) {
		cell, ink := r.CutLeft(sectorsWidth/game.Sectors, 0), paint.Muted
		if ms > 0 && ms == best[i] {
			ink = paint.Ink
			f.Box(cell.Centred(cell.W-4, min(cell.H-2, 22)), 5, page.BestEver)
		}
		words := page.SectorTime(ms)
		if f.Width(words, paint.Small) > cell.W-6 {
			words, _, _ = strings.Cut(words, ".")
		}
		f.Text(cell, words, paint.Small, ink, paint.Centre)
	}
}

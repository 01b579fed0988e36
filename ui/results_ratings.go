package ui

import (
	"fmt"
	"slices"

	"ghostline/net/wire"
	"ghostline/ui/internal/paint"
	"ghostline/ui/internal/widget"
)

// ratedTableWidth leaves room for a name beside its rating, in a table that has a wide column more.
const ratedTableWidth = 600

func (r *results) ratingOf(car int) (wire.RatingChange, bool) {
	i := slices.IndexFunc(r.outcome.Ratings, func(c wire.RatingChange) bool { return c.Car == car })
	if i < 0 {
		return wire.RatingChange{}, false
	}
	return r.outcome.Ratings[i], true
}

// keeping cuts a line from the foot of the table, if the server has anything to say of this player's standing.
func (r *results) keeping(f *widget.Form, area *paint.Rect) {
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
func (r *results) drawRating(f *widget.Form, name *paint.Rect, car int) {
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

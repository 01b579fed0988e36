package wire

import (
	"fmt"

	"ghostline/game"
)

// Split is one car's splits so far.
type Split struct {
	Car int         `json:"car"`
	MS  game.Splits `json:"ms"`
}

// EnterSplits writes splits into a table that has a line for each car, unless any is out of range.
func EnterSplits(table []game.Splits, splits []Split) error {
	for _, s := range splits {
		for _, ms := range s.MS {
			if s.Car < 0 || s.Car >= len(table) || ms < 0 {
				return fmt.Errorf("%w: a split is out of range", ErrMalformed)
			}
		}
	}
	for _, s := range splits {
		table[s.Car] = s.MS
	}
	return nil
}

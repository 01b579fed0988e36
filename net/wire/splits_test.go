package wire

import (
	"errors"
	"testing"

	"ghostline/game"
)

func TestOneSplitOutOfRangeKeepsAllOfThemOut(t *testing.T) {
	for _, bad := range []Split{{Car: -1}, {Car: 2}, {MS: game.Splits{1, -1}}} {
		table := make([]game.Splits, 2)
		if err := EnterSplits(table, []Split{{Car: 1, MS: game.Splits{5}}, bad}); !errors.Is(err, ErrMalformed) || table[1][0] != 0 {
			t.Errorf("%+v gave %v: %v", bad, table, err)
		}
	}
}

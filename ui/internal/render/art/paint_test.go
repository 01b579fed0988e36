package art

import (
	"math"
	"testing"

	"ghostline/game"
)

func TestEveryCarColourIsItsOwn(t *testing.T) {
	for i := range paintCount {
		for j := range i {
			a, b := PaintOf(i).Body(), PaintOf(j).Body()
			apart := math.Abs(float64(a.R-b.R)) + math.Abs(float64(a.G-b.G)) + math.Abs(float64(a.B-b.B))
			if apart < 0.3 || PaintOf(i).Name == PaintOf(j).Name {
				t.Errorf("%s and %s are too alike", PaintOf(i).Name, PaintOf(j).Name)
			}
		}
	}
	names := map[string]bool{}
	for i := range game.Colours {
		names[PaintName(i)] = true
	}
	if len(names) != game.Colours {
		t.Errorf("%d liveries share %d names", game.Colours, len(names))
	}
	if PaintOf(-1) != PaintOf(paintCount-1) || PaintOf(paintCount) != PaintOf(0) {
		t.Error("colours out of range do not wrap round")
	}
}

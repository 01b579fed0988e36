package catalogue

import (
	"math"
	"testing"

	"ghostline/tracks/lookup"
)

func TestANumberStopsAtBothEnds(t *testing.T) {
	if StepNumber(0, -1) != 0 || StepNumber(math.MaxUint64, 1) != math.MaxUint64 || StepNumber(5, -1) != 4 || StepNumber(5, 0) != 5 {
		t.Error("it has wrapped round, or stepped wrongly")
	}
}

func TestTheCatalogueKeepsFewGeneratedTracks(t *testing.T) {
	c := Catalogue{}
	for number := range uint64(mostGenerated + 2) {
		if c.Find(lookup.Rally.Name(number)) == nil || len(c) > mostGenerated {
			t.Fatalf("at %d it holds %d", number, len(c))
		}
	}
}

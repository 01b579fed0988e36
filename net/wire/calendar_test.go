package wire

import (
	"slices"
	"strings"
	"testing"

	"ghostline/tracks"
)

func TestAChampionshipFromAReferenceTrackKeepsToThem(t *testing.T) {
	var listed []string
	for _, track := range tracks.Builtins() {
		listed = append(listed, track.Name)
	}
	for _, rounds := range []string{"canyon downtown parkland speedway", "icefield caldera parkland", "headland aerodrome"} {
		want := strings.Fields(rounds)
		if got := Calendar(listed, Choice{Track: want[0], Rounds: len(want)}); !slices.Equal(got, want) {
			t.Errorf("the rounds are %v; want %v", got, want)
		}
	}
}

package format

import (
	"crypto/sha256"
	"fmt"
	"testing"

	"ghostline/tracks"
)

// Stored records name a track by the hash of its file. These are of the files that the release writes.
func TestTheReferenceTracksKeepTheirFiles(t *testing.T) {
	want := map[string]string{
		"parkland": "3008ced4a8a4be56",
		"speedway": "f0be0de3787951f8",
		"flyover":  "5adbef31bb36313e",
		"summit":   "84d6b6eabb82f072",
		"canyon":   "9c84e2ab504c9ac0",
		"downtown": "7677b649874a6062",
	}
	for _, track := range tracks.Reference() {
		if got := fmt.Sprintf("%.8x", sha256.Sum256(Encode(track))); got != want[track.Name] {
			t.Errorf("%s has the hash %s; want %s", track.Name, got, want[track.Name])
		}
		delete(want, track.Name)
	}
	if len(want) > 0 {
		t.Errorf("%v are missing", want)
	}
}

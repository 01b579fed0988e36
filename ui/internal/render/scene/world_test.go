package scene

import (
	"slices"
	"testing"

	"ghostline/tracks"
)

func TestATrackAlwaysGetsTheSameScenery(t *testing.T) {
	if !slices.Equal(builtin(t, "flyover").Mesh.Pieces, builtin(t, "flyover").Mesh.Pieces) {
		t.Error("two worlds of one track differ")
	}
}

func BenchmarkNewWorld(b *testing.B) {
	for _, track := range []tracks.Track{tracks.Builtins()[0], straight(tracks.MaxLengthM)} {
		b.Run(track.Name, func(b *testing.B) {
			course := compile(b, track)
			b.ReportAllocs()
			for b.Loop() {
				NewWorld(course)
			}
		})
	}
}

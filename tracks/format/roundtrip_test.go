package format

import (
	"fmt"
	"testing"

	"ghostline/tracks"
)

// checkRoundTrip compares printed values, which unlike == tells -0 from 0.
func checkRoundTrip(t interface{ Fatalf(string, ...any) }, want tracks.Track) {
	got, err := Decode(Encode(want))
	if err != nil || fmt.Sprintf("%#v", got) != fmt.Sprintf("%#v", want) {
		t.Fatalf("came back as %+v, %v from\n%s", got, err, Encode(want))
	}
}

func TestBuiltinsSurviveARoundTrip(t *testing.T) {
	for _, track := range tracks.Builtins() {
		checkRoundTrip(t, track)
	}
}

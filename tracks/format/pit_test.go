package format

import (
	"os"
	"reflect"
	"strings"
	"testing"

	"ghostline/tracks"
)

func TestVersion2HoldsAPitLane(t *testing.T) {
	data, err := os.ReadFile("testdata/v2.json")
	if err != nil {
		t.Fatal(err)
	}
	want := fixtureTrack()
	if !strings.Contains(string(Encode(want)), `"version": 1,`) {
		t.Error("a track without a pit lane is not written as version 1")
	}
	want.Description = "Every key of version 2."
	want.Pit = &tracks.Pit{Left: true, WidthM: 7.5, LimitKPH: 60, EntryM: 85, LimitStartM: 110, LimitEndM: 170.5, ExitM: 195}
	for _, data := range [][]byte{data, Encode(want)} {
		if got, err := Decode(data); err != nil || !reflect.DeepEqual(got, want) {
			t.Errorf("got %+v, %v from\n%s", got, err, data)
		}
	}
	for _, c := range []struct{ old, new, want string }{
		{`"version": 2`, `"version": 1`, `line 2: a track with a pit lane needs "version": 2`},
		{`"entry_m"`, `"entry"`, `did you mean "entry_m"?`},
		{`, "exit_m": 195`, ``, `line 7: this pit lane has no "exit_m"`},
		{`"exit_m": 195`, `"exit_m": 100`, `line 7: the pit lane's entry, limit start`},
	} {
		_, err := Decode([]byte(strings.Replace(string(data), c.old, c.new, 1)))
		checkMessage(t, err, c.want)
	}
}

package tracks

import (
	"math"
	"strings"
	"testing"
)

func TestEveryBuiltinHasRoomForAPitLane(t *testing.T) {
	for _, track := range Builtins() {
		bare, _ := Compile(track)
		c, err := bare.WithPit()
		if err != nil {
			t.Fatal(track.Name, err)
		}
		t.Logf("%s: %+v, limit %g", track.Name, *c.Track.Pit, c.Lane.LimitKPH)
		if len(c.Overlaps()) > 0 || bare.Track.Pit != nil {
			t.Errorf("%s: the lane overlaps at %v, or changed the bare course", track.Name, c.Overlaps())
		}
		for i, p := range c.Points {
			into := c.IntoLane(float64(i) * c.SpacingM)
			if (into < 0 || into > c.Lane.LengthM) && p != bare.Points[i] {
				t.Fatalf("%s: point %d is not beside the lane, and changed", track.Name, i)
			}
			if c.Lane.Limited(into) && c.SurfaceAt(&p, c.Lane.Offset(&p, 0.99)) != c.SurfaceAt(&p, 0) {
				t.Fatalf("%s: the lane is not road at point %d", track.Name, i)
			}
		}
	}
}

func TestABadPitLaneIsRefusedWithItsCause(t *testing.T) {
	for want, spoil := range map[string]func(*Pit){
		"width is 2 m":                     func(p *Pit) { p.WidthM = 2 },
		"speed limit is NaN":               func(p *Pit) { p.LimitKPH = math.NaN() },
		"exit is 9000 m":                   func(p *Pit) { p.ExitM = 9000 },
		"in that order":                    func(p *Pit) { p.LimitEndM, p.ExitM = p.ExitM, p.LimitEndM },
		"limit end and exit are 5 m apart": func(p *Pit) { p.ExitM = 45 },
		"does not fit inside the bend":     func(p *Pit) { *p = Pit{false, 20, 80, 100, 150, 250, 300} },
	} {
		track := Builtins()[0]
		track.Pit = &Pit{false, 8, 80, 1330, 1390, 40, 90}
		if _, err := Compile(track); err != nil {
			t.Fatal(err)
		}
		spoil(track.Pit)
		if _, err := Compile(track); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("got %v, want %q", err, want)
		}
	}
}

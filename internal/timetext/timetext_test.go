package timetext

import "testing"

func TestTimesReadAsOnAStopwatch(t *testing.T) {
	for ms, want := range map[int]string{-5: "0:00.000", 59_999: "0:59.999", 62_045: "1:02.045", 3_661_001: "1:01:01.001"} {
		if got := Millis(ms); got != want {
			t.Errorf("%d ms is %s, not %s", ms, got, want)
		}
	}
	if got := Seconds(3725); got != "62:05" {
		t.Errorf("3725 s is %s", got)
	}
}

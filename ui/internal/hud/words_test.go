package hud

import (
	"testing"

	"ghostline/internal/timetext"
)

func TestFiguresReadAsRacersWriteThem(t *testing.T) {
	for _, c := range [][2]string{
		{timetext.Millis(-40), "0:00.000"}, {timetext.Millis(62_345), "1:02.345"}, {timetext.Millis(3_600_001), "1:00:00.001"},
		{timetext.Millis(MS(59.9996)), "1:00.000"}, {LapTime(0), NoTime}, {Gap(1_050), "+1.050"}, {Gap(61_000), "+1:01.000"},
		{Ordinal(1), "1st"}, {Ordinal(2), "2nd"}, {Ordinal(3), "3rd"}, {Ordinal(4), "4th"}, {Ordinal(11), "11th"},
		{Ordinal(13), "13th"}, {Ordinal(21), "21st"}, {Count(1, "lap"), "1 lap"}, {Count(0, "lap"), "0 laps"},
	} {
		if c[0] != c[1] {
			t.Errorf("got %s, want %s", c[0], c[1])
		}
	}
}

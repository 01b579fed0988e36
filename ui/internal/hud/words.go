package hud

import (
	"fmt"
	"math"

	"ghostline/internal/timetext"
)

// NoTime stands for a time that has not been set.
const NoTime = "–"

// LapTime writes a time that is 0 until it is set.
func LapTime(ms int) string {
	if ms <= 0 {
		return NoTime
	}
	return timetext.Millis(ms)
}

// Gap writes how far behind the winner a car finished.
func Gap(ms int) string {
	if ms >= 60_000 {
		return "+" + timetext.Millis(ms)
	}
	return fmt.Sprintf("+%.3f", float64(max(ms, 0))/1000)
}

// MS returns the nearest whole number of milliseconds.
func MS(seconds float64) int { return int(math.Round(seconds * 1000)) }

// Ordinal writes 1st, 2nd, 3rd and so on.
func Ordinal(n int) string {
	suffix := "th"
	if last := n % 10; last >= 1 && last <= 3 && n/10%10 != 1 {
		suffix = [...]string{"st", "nd", "rd"}[last-1]
	}
	return fmt.Sprint(n, suffix)
}

// Count writes a number with its noun: 1 lap, 2 laps.
func Count(n int, noun string) string {
	if n != 1 {
		noun += "s"
	}
	return fmt.Sprint(n, " ", noun)
}

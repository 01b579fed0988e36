// Package timetext writes lengths of time as a stopwatch shows them.
package timetext

import "fmt"

// Seconds writes seconds as 1:02.
func Seconds(seconds int) string { return fmt.Sprintf("%d:%02d", seconds/60, seconds%60) }

// Millis writes milliseconds as 1:02.345, with hours if there are any. A negative time is 0.
func Millis(ms int) string {
	ms = max(ms, 0)
	if hours := ms / 3_600_000; hours > 0 {
		return fmt.Sprintf("%d:%02d:%02d.%03d", hours, ms/60_000%60, ms/1000%60, ms%1000)
	}
	return fmt.Sprintf("%s.%03d", Seconds(ms/1000), ms%1000)
}

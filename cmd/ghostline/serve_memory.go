package main

import (
	"os"
	"runtime/debug"
)

// serverGCPercent is how far a server's heap may grow between collections. Go's 100 would double what each room
// takes. Most of a room is car states, which hold no pointers, so a collection costs little.
const serverGCPercent = 40

// collectSooner leaves the choice to an operator who has set GOGC.
func collectSooner() {
	if os.Getenv("GOGC") == "" {
		debug.SetGCPercent(serverGCPercent)
	}
}

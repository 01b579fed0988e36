package main

import (
	"strings"
	"testing"

	"ghostline/cmd/internal/cli"
)

func TestACityThatCannotBeIsRefusedBeforeAWindowOpens(t *testing.T) {
	for flags, names := range map[string]string{
		"--tiles 9": "holds", "--tiles 3": "9 to 160", "--rain 2": "0 to 1", "--cars=-1": "0 to", "--mode fly": "watch", "--size 25": "1280x720",
		"--cars 0 --mode watch": "--cars", "--cars 0 --autopilot": "--cars",
	} {
		status, _, stderr := call(t, strings.Fields("city "+flags)...)
		if status != cli.StatusUsage || !strings.Contains(stderr, names) || strings.Count(stderr, "\n") != 1 {
			t.Errorf("%s: status %d: %q", flags, status, stderr)
		}
	}
}

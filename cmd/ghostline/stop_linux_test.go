package main

import (
	"bytes"
	"context"
	"os"
	"strings"
	"syscall"
	"testing"

	"ghostline/cmd/internal/cli"
)

func TestAnInterruptedCommandStopsAndLeavesNoOutput(t *testing.T) {
	withInputs(t)
	// Nothing ever writes to the pipe, so a command that reads it cannot stop by itself.
	if err := syscall.Mkfifo("pipe.json", 0o600); err != nil {
		t.Fatal(err)
	}
	ctx, interrupt := context.WithCancel(t.Context())
	interrupt()
	before, _ := os.ReadDir(".")
	for _, command := range []string{
		"replay verify given.replay", "track convert pipe.json a.json", "race --record a.replay", "track report parkland --html a.html",
		"lab ghost --replay given.replay --html a.html", "lab examples --data data --csv a.csv", "study export study.db --out tables",
	} {
		var stderr bytes.Buffer
		status := run(ctx, strings.Fields(command), &stderr, &stderr)
		if after, _ := os.ReadDir("."); status != cli.StatusFailed || stderr.String() != "ghostline: interrupted\n" || len(after) != len(before) {
			t.Errorf("%s: status %d, %q; the folder holds %v", command, status, &stderr, after)
		}
	}
}

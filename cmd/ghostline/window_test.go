package main

import (
	"strings"
	"testing"
)

func TestOnlyCommandsWithAWindowGoWithoutAConsole(t *testing.T) {
	for line, want := range map[string]bool{
		"": true, "--json --size 640x480": true, "play": true, "host": true, "join a": true, "city": true,
		"replay watch a": true, "track edit": true, "study run": true,
		"serve": false, "race": false, "doctor": false, "city run": false, "replay verify a": false,
		"--help": false, "play -h": false, "serve --nonsense": false, "nonsense": false,
	} {
		if got := opensWindow(strings.Fields(line)); got != want {
			t.Errorf("%q: opensWindow is %t", line, got)
		}
	}
}

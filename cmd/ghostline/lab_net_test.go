package main

import (
	"strings"
	"testing"

	"ghostline/cmd/internal/cli"
	"ghostline/lab/netlab"
)

func TestLabNetPrintsEachFigureBesideItsTarget(t *testing.T) {
	card := callJSON[netlab.Scorecard](t, "lab", "net", "--only", "lone", "--races", "1", "--json")
	if len(card.Checks) != 3 || !card.Checks[2].Met || card.Results[2].Ticks < 1000 {
		t.Errorf("%+v", card)
	}
}

func TestLabNetRefusesWhatItCannotRace(t *testing.T) {
	for _, args := range []string{"--races 0", "--players 65", "--laps 0", "--link fast", "--predictor oracle", "--only all", "--soak 99h", "--targets --link 50ms", "--sockets --only drift"} {
		if status, _, stderr := call(t, strings.Fields("lab net "+args)...); status != cli.StatusUsage {
			t.Errorf("%s: status %d, %s", args, status, stderr)
		}
	}
}

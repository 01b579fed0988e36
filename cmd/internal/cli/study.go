package cli

import (
	"fmt"
	"slices"

	"github.com/alecthomas/kong"

	"ghostline/server/study"
	"ghostline/server/study/host"
)

// decidedByStudy are the flags of host and serve that would have no effect beside --study.
var decidedByStudy = []string{
	"track", "laps", "damage", "bots", "driver", "rounds", "seed", "spg-mode", "spg-threshold", "spg-open-loop", "predictor",
	"latency-level", "car", "mode", "minutes", "reverse", "rain", "time-of-day", "handicap", "min-players", "races",
}

// StudyFlag is taken by the commands that others join.
type StudyFlag struct {
	Study string `placeholder:"FILE" help:"Run this study for those who join, in place of a game; see docs/research/network-study.md."`
}

// Design loads the study and checks that it can run over a network. It returns nil if there is none.
func (f *StudyFlag) Design(line *kong.Context) (*study.Design, error) {
	if f.Study == "" {
		return nil, nil
	}
	for _, step := range line.Path {
		if step.Flag != nil && slices.Contains(decidedByStudy, step.Flag.Name) {
			return nil, Usage(fmt.Errorf("the study file sets the races, so --%s cannot go with --study", step.Flag.Name))
		}
	}
	design, err := study.Load(f.Study)
	if err != nil {
		return nil, err
	}
	return design, host.Check(design)
}

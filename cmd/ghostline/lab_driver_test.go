package main

import (
	"strings"
	"testing"

	"ghostline/cmd/internal/cli"
	"ghostline/game"
	"ghostline/lab/driving"
)

func TestTheRewardFlagChoosesARewardAndChangesItsWeights(t *testing.T) {
	pid, err := (&trainDriverCommand{Reward: []string{"derivative=2", "pid", "jerk=-1"}}).settings()
	if err != nil || pid.Style != "rally" || !pid.Rally || pid.PID.Derivative != 2 || pid.Reward.Jerk != -1 || pid.Reward.Gate != 0 {
		t.Errorf("pid gives %+v, %v", pid, err)
	}
	gates, err := (&trainDriverCommand{Style: "rally", Reward: []string{"gates"}}).settings()
	if err != nil || gates.Style != "rally-gates" || !gates.Rally || gates.PID != nil || gates.Reward.Gate != 1 || gates.Steps != pid.Steps {
		t.Errorf("gates gives %+v, %v", gates, err)
	}
	usual, _ := (&trainDriverCommand{}).settings()
	if named, err := (&trainDriverCommand{Reward: []string{"gates"}}).settings(); err != nil || named != usual || usual.Style != "fast" {
		t.Errorf("gates on loops gives %+v, %v; the default is %+v", named, err, usual)
	}
}

func TestRewardsThatCannotBeTrainedAreRefused(t *testing.T) {
	for want, flags := range map[string]string{
		"choose one":     "--reward gates,pid",
		"--style rally":  "--style smooth --reward pid",
		"gates, pid, or": "--reward pdi",
		"a number":       "--reward jerk=lots",
		"derivative":     "--style rally --reward gates --reward derivative=1",
		"no base":        "--reward pid --base-steps 5",
	} {
		args := append([]string{"lab", "train", "driver", "--out", t.TempDir()}, strings.Fields(flags)...)
		if status, _, stderr := call(t, args...); status != cli.StatusUsage || !strings.Contains(stderr, want) {
			t.Errorf("%s: status %d: %s", flags, status, stderr)
		}
	}
}

func TestDriversAreComparedOnStages(t *testing.T) {
	rows := callJSON[struct{ Results []driving.StageRow }](t, "lab", "drivers", "--stages", "--unseen", "2", "scripted:easy").Results
	if len(rows) != 2 || rows[1].Stages != 2 || rows[1].Finished != 2 || rows[1].TimeRatio.Mean < 1.1 {
		t.Errorf("the rows are %+v", rows)
	}
	if status, stdout, _ := call(t, "lab", "drivers", "--stages", "--unseen", "1"); status != 0 || !strings.Contains(stdout, "learned:rally") {
		t.Errorf("status %d: %s", status, stdout)
	}
}

func TestADriverIsTrainedForAClass(t *testing.T) {
	s, err := (&trainDriverCommand{Car: "muscle", ClassSteps: new(int64(7))}).settings()
	if err != nil || s.Class != game.Muscle || s.ClassSteps != 7 {
		t.Errorf("the settings are %+v, %v", s, err)
	}
}

func TestFirstTimersAreMeasuredWithAndWithoutTheAids(t *testing.T) {
	rows := callJSON[struct{ Results []driving.AidsRow }](t, "lab", "drivers", "--first-timers", "--stages", "--unseen", "1", "--car", "rally").Results
	alone, aided := rows[0], rows[3]
	if alone.Aids != "none" || aided.Aids != "both" || aided.Finished != 1 || aided.Crashes >= alone.Crashes {
		t.Errorf("the rows are %+v", rows)
	}
	for want, flags := range map[string]string{"name none": "--first-timers learned", "formula": "--car tractor"} {
		args := append([]string{"lab", "drivers"}, strings.Fields(flags)...)
		if status, _, stderr := call(t, args...); status != cli.StatusUsage || !strings.Contains(stderr, want) {
			t.Errorf("%s: status %d: %s", flags, status, stderr)
		}
	}
}

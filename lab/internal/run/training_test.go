package run

import (
	"bytes"
	"context"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"ghostline/internal/safefile"
)

// summing returns a training that adds up its rounds' numbers, and calls stop in round 3.
func summing(dir string, sum *int, stop func()) *Training[int] {
	return &Training[int]{
		Dir: dir, Name: "sum", Recipe: "one", Rounds: 10, Columns: []string{"sum"},
		Save: func() int { return *sum }, Restore: func(saved int) error { *sum = saved; return nil },
		Round: func(_ context.Context, round int) ([]float64, error) {
			if *sum += round; round == 3 {
				stop()
			}
			return []float64{float64(*sum)}, nil
		},
	}
}

func TestAStoppedRunResumesAndKeepsItsCurve(t *testing.T) {
	dir, sum := t.TempDir(), 0
	ctx, stop := context.WithCancel(t.Context())
	if err := summing(dir, &sum, stop).Run(ctx); err == nil || !strings.Contains(err.Error(), "round 4 of 10") {
		t.Fatalf("got %v", err)
	}
	var progress bytes.Buffer
	again := summing(dir, new(0), func() { t.Error("a round was done twice") })
	again.Progress = &progress
	err := again.Run(t.Context())
	curve, _ := os.ReadFile(filepath.Join(dir, "sum.csv"))
	if err != nil || !bytes.HasPrefix(curve, []byte("round,sum\n1,0\n")) || !bytes.HasSuffix(curve, []byte("10,45\n")) ||
		!strings.Contains(progress.String(), "100%  sum 45") {
		t.Errorf("%v\n%s\n%s", err, curve, &progress)
	}
	again.Recipe = "two"
	if err := again.Run(t.Context()); err == nil || !strings.Contains(err.Error(), "other settings") {
		t.Errorf("another recipe: %v", err)
	}
}

func TestARoundThatIsCutShortIsForgotten(t *testing.T) {
	dir, sum := t.TempDir(), 0
	ctx, stop := context.WithCancel(t.Context())
	first := summing(dir, &sum, stop)
	whole := first.Round
	first.Round = func(ctx context.Context, round int) ([]float64, error) {
		values, _ := whole(ctx, round)
		return values, ctx.Err()
	}
	if err := first.Run(ctx); err == nil || !strings.Contains(err.Error(), "round 3 of 10") {
		t.Fatalf("got %v", err)
	}
	redone := 0
	if err := summing(dir, &sum, func() { redone++ }).Run(t.Context()); err != nil || sum != 45 || redone != 1 {
		t.Errorf("%v, with a sum of %d, and round 3 done %d times", err, sum, redone)
	}
	if err := safefile.CheckAll(CurveOutputs(dir, "sum", first.Columns), false); err != nil {
		t.Errorf("a curve does not know its own files: %v", err)
	}
}

func FuzzADamagedCheckpointIsRefusedAndLeftAlone(f *testing.F) {
	sample, err := os.ReadFile("testdata/v1.checkpoint")
	if err != nil {
		f.Fatal(err)
	}
	f.Add(sample)
	f.Add(sample[:len(sample)-1])
	f.Fuzz(func(t *testing.T, data []byte) {
		dir, sum := t.TempDir(), 0
		file := filepath.Join(dir, "sum.checkpoint")
		if err := os.WriteFile(file, data, 0o600); err != nil {
			t.Fatal(err)
		}
		err := summing(dir, &sum, func() {}).Run(t.Context())
		if after, _ := os.ReadFile(file); err != nil && !bytes.Equal(after, data) || err == nil && bytes.Equal(data, sample) && sum != 45 {
			t.Errorf("%v, with a sum of %d", err, sum)
		}
		if bytes.Equal(data, sample) && err != nil && !strings.Contains(err.Error(), "physics") {
			t.Errorf("the version 1 sample: %v", err)
		}
	})
}

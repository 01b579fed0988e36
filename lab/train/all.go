// Package train remakes every model that ships with the game. Its sub-packages train one kind each.
package train

import (
	"context"
	"io"
	"path/filepath"
	"slices"

	"ghostline/game"
	"ghostline/game/driver"
	"ghostline/internal/safefile"
	"ghostline/lab/dataset"
	"ghostline/lab/estimate/training"
	"ghostline/lab/train/ghost"
	"ghostline/lab/train/lstm"
	"ghostline/lab/train/ppo"
)

const (
	races          = 3400 // in the dataset from which both predictors learn
	estimateTracks = 600  // from which the estimates learn
)

// All trains the drivers, records races of scripted and human-like ones, and trains both predictors on those; then
// the tracks' estimates. It returns the models' files, which are in dir with the data, checkpoints and curves.
// A stopped run resumes. Force lets it replace files that no training wrote.
func All(ctx context.Context, dir string, force bool, progress io.Writer) (models []string, err error) {
	var drivers []ppo.Settings
	outputs := slices.Concat(lstm.Outputs(dir), ghost.Outputs(dir), training.Outputs(dir))
	for _, style := range driver.ShippedStyles() {
		settings, err := ppo.Style(style)
		if err != nil {
			return nil, err
		}
		for _, class := range game.Classes() {
			inClass := settings
			inClass.UseClass(class)
			drivers = append(drivers, inClass)
			outputs = append(outputs, ppo.Outputs(dir, inClass)...)
		}
	}
	if err := safefile.CheckAll(outputs, force); err != nil {
		return nil, err
	}

	data := dataset.Options{
		Dir: filepath.Join(dir, "data"), Races: races, Seed: 1, Force: force, Progress: progress,
		Drivers: []string{"scripted", "scripted:hard", "human-like"}, // the hard bots slide most
		// Field tests use the classic car, and the rally car has the most to learn.
		Cars: []string{"classic", "classic", "rally", "rally", "muscle", "formula"},
	}
	for _, settings := range drivers {
		file, err := ppo.Train(ctx, dir, settings, progress)
		if err != nil {
			return nil, err
		}
		models = append(models, file)
	}
	if err := dataset.Record(ctx, data); err != nil {
		return nil, err
	}

	ours := ghost.DefaultOptions("")
	ours.Data, ours.Dir, ours.Progress = data.Dir, dir, progress
	if err := ghost.Train(ctx, ours); err != nil {
		return nil, err
	}
	thesis := lstm.DefaultOptions()
	thesis.Data, thesis.Dir, thesis.Progress = data.Dir, dir, progress
	if err := lstm.Train(ctx, thesis); err != nil {
		return nil, err
	}
	estimates, err := training.Train(ctx, training.Options{Dir: dir, Tracks: estimateTracks, Seed: 1, Progress: progress})
	if err != nil {
		return nil, err
	}
	return append(models, filepath.Join(dir, lstm.File), filepath.Join(dir, ghost.File), estimates.Model), nil
}

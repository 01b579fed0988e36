// Package model is the file that training writes and that estimates are made from. It knows nothing of how tracks
// are raced or measured.
package model

import (
	"encoding/json"
	"errors"
	"fmt"
	"math"
	"slices"

	"ghostline/game"
	"ghostline/lab/estimate/internal/regress"
)

const (
	// Name is the file's name, in a training's folder and among the built-in models.
	Name = "estimates.json"
	// MaxBytes is the size of the largest file.
	MaxBytes = 16 << 20

	version = 1
)

// The keys of the figures that are estimated. They are those of a track's report.
const (
	MeanSpeed       = "mean_speed_mps"
	Overtakes       = "overtakes"
	Collisions      = "collisions"
	PositionChanges = "position_changes"
	Spread          = "spread_s"
)

// File holds a model for each figure that can be estimated better than by its mean.
type File struct {
	Version  int               `json:"version"`
	Physics  int               `json:"physics,omitempty"` // of the races that it learned from, if that was recorded
	Features []string          `json:"features"`
	Figures  map[string]Figure `json:"figures"`
}

// Figure estimates one figure.
type Figure struct {
	Model regress.Model `json:"model"` // predicts log(1 + figure)
	// Most is the largest value that is ever estimated.
	Most float64 `json:"most"`
	// Miss is the root-mean-square error of Model on tracks that were left out of its training.
	Miss float64 `json:"miss"`
}

// Estimate returns the figure for a row of features, and its typical error, which grows with it.
func (f *Figure) Estimate(features []float64) (value, typicalError float64) {
	value = math.Expm1(f.Model.Predict(features))
	if !(value > 0) { // NaN too
		value = 0
	}
	value = min(value, f.Most)
	return value, (1 + value) * f.Miss
}

// Encode returns the file for some figures, whose models take the named features.
func Encode(features []string, figures map[string]Figure) ([]byte, error) {
	data, err := json.Marshal(File{version, game.PhysicsVersion, features, figures})
	return append(data, '\n'), err
}

// Decode reads a file whose models must take the named features.
func Decode(data []byte, features []string) (*File, error) {
	const largest = 1e6 // of any figure, and so of its error
	var head struct {
		Version int `json:"version"`
	}
	if len(data) > MaxBytes {
		return nil, fmt.Errorf("the model takes %d bytes, and the limit is %d", len(data), MaxBytes)
	}
	if json.Unmarshal(data, &head) != nil || head.Version < 1 {
		return nil, errors.New("this is no model of estimates; make one with 'ghostline lab train estimates'")
	}
	if head.Version > version {
		return nil, fmt.Errorf("the model has version %d, and this program reads %d; update Ghostline", head.Version, version)
	}
	var f File
	if json.Unmarshal(data, &f) != nil {
		return nil, errors.New("the model is damaged; train it again")
	}
	if f.Physics != 0 && f.Physics != game.PhysicsVersion {
		return nil, fmt.Errorf("the model was trained on physics version %d, and this Ghostline has version %d; train it again", f.Physics, game.PhysicsVersion)
	}
	if !slices.Equal(f.Features, features) {
		return nil, errors.New("the model takes other features than this program's; train it again")
	}
	for key, figure := range f.Figures {
		err := figure.Model.Check(len(features))
		if min(figure.Most, figure.Miss) < 0 || max(figure.Most, figure.Miss) > largest {
			err = errors.New("its range or its error is impossible")
		}
		if err != nil {
			return nil, fmt.Errorf("the model of %.40q is damaged: %w; train it again", key, err)
		}
	}
	return &f, nil
}

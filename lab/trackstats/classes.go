package trackstats

import (
	_ "embed"
	"encoding/json"
	"fmt"
	"math"
)

// Class is which of two k-means clusters a track is nearer to. It is empty if too few cars got far enough to tell.
type Class string

// The classes for overtaking, and for gaps.
const (
	HardToPass  Class = "hard to pass"
	EasyToPass  Class = "easy to pass"
	CloseRacing Class = "close racing"
	StrungOut   Class = "strung out"
)

// leastFinished is the share of cars that a class needs.
const leastFinished = 0.5

// classesJSON is written by: go test ./lab/trackstats -run FitClasses -fit
//
//go:embed classes.json
var classesJSON []byte

// classes holds the fitted clusters.
type classes struct {
	Overtaking clusterPair   `json:"overtaking"`
	Gaps       clusterPair   `json:"gaps"`
	FirstLap   []clusterPair `json:"first_lap"` // overtaking, by part
}

// overtakingPoint puts the count of overtakes before the thesis's two moments, so that a class agrees with it.
func (f *Figures) overtakingPoint() []float64 {
	return []float64{f.Overtakes, f.Gains.Variance, f.Gains.Skewness}
}

func (f *Figures) gapsPoint() []float64 {
	return []float64{f.GapsS.Mean, f.GapsS.Variance, f.GapsS.Skewness}
}

func (f *Figures) class(clusters clusterPair, point []float64, low, high Class) Class {
	switch {
	case f.Finished < leastFinished:
		return ""
	case clusters.isHigh(point):
		return high
	}
	return low
}

func (r *Report) classify() error {
	var c classes
	if err := json.Unmarshal(classesJSON, &c); err != nil {
		return fmt.Errorf("the built-in track classes: %w", err)
	}
	r.Overtaking = r.class(c.Overtaking, r.overtakingPoint(), HardToPass, EasyToPass)
	r.Gaps = r.class(c.Gaps, r.gapsPoint(), CloseRacing, StrungOut)
	for i, clusters := range c.FirstLap {
		s := &r.FirstLap[i]
		s.Overtaking = s.class(clusters, s.overtakingPoint(), HardToPass, EasyToPass)
	}
	return nil
}

// clusterPair is two clusters. The low one has the lesser first coordinate.
type clusterPair struct {
	Low   []float64 `json:"low"`
	High  []float64 `json:"high"`
	Scale []float64 `json:"scale"` // each coordinate's standard deviation, so that units do not matter
}

// isHigh reports whether a point is nearer to the high cluster's centre.
func (p clusterPair) isHigh(point []float64) bool {
	return p.distance(point, p.High) < p.distance(point, p.Low)
}

func (p clusterPair) distance(a, b []float64) float64 {
	sum := 0.0
	for i := range a {
		d := (a[i] - b[i]) / p.Scale[i]
		sum += float64(d * d)
	}
	return math.Sqrt(sum)
}

// Package shape turns a track into the features from which its racing is estimated. It runs no race, and knows
// nothing of models.
package shape

import (
	"math"
	"slices"

	"gonum.org/v1/gonum/stat"

	"ghostline/game"
	"ghostline/tracks"
)

// Features is a row of named numbers.
type Features struct {
	Names  []string
	Values []float64
}

func (f *Features) add(name string, value float64) {
	f.Names, f.Values = append(f.Names, name), append(f.Values, value)
}

// Paper returns the features of TracksCAD, for a valid track. Its straights and turns are whole stretches that bend
// one way, not segments, so that it does not matter how finely a file cuts the road.
func Paper(t *tracks.Track) Features {
	const straightRadiusM = 1000
	r := survey(t)
	side := func(s *sample) float64 {
		if math.Abs(s.curvature) < 1.0/straightRadiusM {
			return 0
		}
		return math.Copysign(1, s.curvature)
	}
	var bends, heights []float64
	var straights, heightM, bendSum, heightSum, count float64
	for i := range r.samples {
		s := &r.samples[i]
		heightM += s.slope * r.stepM
		bendSum, heightSum, count = bendSum+math.Abs(s.curvature), heightSum+heightM, count+1
		if i+1 < len(r.samples) && side(&r.samples[i+1]) == side(s) {
			continue
		}
		if side(s) == 0 {
			straights++
		}
		bends, heights = append(bends, bendSum/count), append(heights, heightSum/count)
		bendSum, heightSum, count = 0, 0, 0
	}
	mean, variance := stat.PopMeanVariance(bends, nil)
	var f Features
	f.add("length", t.Length())
	f.add("width", r.mean(func(s *sample) float64 { return s.widthM }))
	f.add("straights", straights)
	f.add("turns", float64(len(bends))-straights)
	f.add("elevation", stat.Mean(heights, nil))
	f.add("inverse_radius_mean", mean)
	f.add("inverse_radius_variance", variance)
	return f
}

// Driven returns the features that come from driving a point mass round a valid track. Sizes, speeds and times are
// logarithms, since their effects multiply.
func Driven(t *tracks.Track) Features {
	r := survey(t)
	line, centre := r.racingLine(), r.centre()
	flatOut, careful := pace{1, game.Classic.TopSpeedMPS}, pace{0.8, 33}
	quick, slow, inLane := r.drive(line, flatOut), r.drive(line, careful), r.drive(centre, flatOut)
	brakes, km := quick.braking(), t.Length()/1000
	open := 1.0
	if t.Closed {
		open = 0
	}

	var f Features
	f.add("length", math.Log(km))
	f.add("open_road", open)
	f.add("shortness", 1/math.Sqrt(km*(3-2*open)))
	f.add("line_speed", math.Log(quick.meanSpeed()))
	f.add("centre_speed", math.Log(inLane.meanSpeed()))
	f.add("careful_speed", math.Log(slow.meanSpeed()))
	f.add("slowest_speed", math.Log(slices.Min(quick.speeds)))
	f.add("fast_share", quick.shareAbove(0.9*game.Classic.TopSpeedMPS))
	f.add("slow_share", 1-quick.shareAbove(0.5*game.Classic.TopSpeedMPS))
	f.add("lap_spread", math.Log1p(slow.seconds()-quick.seconds()))
	f.add("braking_zones", math.Log1p(brakes.zones))
	f.add("speed_shed", math.Log1p(brakes.shedMPS/km))
	f.add("first_braking", math.Log(brakes.firstM))
	f.add("first_corner_speed", math.Log(brakes.firstMPS))
	f.add("longest_run", math.Log(brakes.longestRun))
	f.add("turning", math.Log1p(1000*r.mean(func(s *sample) float64 { return math.Abs(s.curvature) })))
	f.add("width", r.mean(func(s *sample) float64 { return math.Log(s.widthM) }))
	f.add("narrowness", r.mean(func(s *sample) float64 { return 100 / (s.widthM * s.widthM) }))
	f.add("barrier_nearness", r.mean(func(s *sample) float64 { return 1 / (1 + s.roomM) }))
	f.add("tight_squeezes", math.Log1p(km*r.mean(func(s *sample) float64 { return 1e6 * s.curvature * s.curvature / (s.widthM * s.widthM) })))
	f.add("barrier_danger", math.Log1p(km*r.mean(func(s *sample) float64 { return 1000 * math.Abs(s.curvature) / (1 + s.roomM) / s.widthM / s.grip })))
	f.add("grip", r.mean(func(s *sample) float64 { return s.grip }))
	f.add("banking", r.mean(func(s *sample) float64 { return math.Abs(s.bank) }))
	f.add("slope", r.mean(func(s *sample) float64 { return math.Abs(s.slope) }))
	return f
}

// DrivenNames returns the names of Driven's features, which are the same for every track.
func DrivenNames() []string {
	return Driven(&tracks.Track{Segments: []tracks.Segment{tracks.StraightTile(tracks.MinLengthM)}}).Names
}

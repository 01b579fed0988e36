package torcs

import (
	"math"

	"ghostline/internal/geom"
	"ghostline/tracks"
	"ghostline/tracks/format/internal/adapt"
)

// A stretch is halved until its segments follow it this closely.
const (
	planToleranceM   = 0.02
	heightToleranceM = 0.25
	bankStepDeg      = 5
	runOffStepM      = 8
	shortestM        = 12 // Compile blends slope, banking and run-off over more than this
)

// crossSection is the road's height at one place.
type crossSection struct {
	heightM, slope float64
	bank           float64 // radians, positive when the left edge is higher
}

// stretch is one segment of the file. Unlike a Segment, it may curve in height, and change its banking and sides.
type stretch struct {
	segment    tracks.Segment // what does not change along it
	lengthM    float64
	curvatures []float64 // of equally long arcs; a straight has none
	steps      int
	start, end crossSection
	runOffM    [2][2]float64 // left and right, at the start and the end
}

// heights reads a segment's height and banking, which may each be given for the centre or for both edges.
func (r *reader) heights(s *section, road *stretch, nominalM float64) {
	edges := func(key string, c crossSection) crossSection {
		sin, cos := geom.Sincos(c.bank)
		tiltM := float64(sin / cos * r.widthM / 2)
		left, right := extra(s, key+" left", c.heightM+tiltM), extra(s, key+" right", c.heightM-tiltM)
		c.heightM, c.bank = float64((left+right)/2), geom.Atan2(left-right, r.widthM)
		if _, level := s.value(key); level {
			c.heightM, c.bank = extra(s, key, c.heightM), 0
		}
		return c
	}
	start, end := edges("z start", r.end), edges("z end", r.end)
	r.grade = extra(s, "grade", r.grade)
	if _, given := s.value("z end"); !given && !math.IsNaN(r.grade) {
		end.heightM = start.heightM + float64(nominalM*r.grade)
	}
	start.bank, end.bank = extra(s, "banking start", start.bank), extra(s, "banking end", end.bank)
	tangent := func(key string, slope float64) float64 {
		return extra(s, key, float64((extra(s, key+" left", slope)+extra(s, key+" right", slope))/2))
	}
	start.slope, end.slope = tangent("profil start tangent", start.slope), tangent("profil end tangent", end.slope)
	if s.text("profil", "spline") != "spline" && nominalM > 0 {
		end.slope = (end.heightM - start.heightM) / nominalM
	}
	// Ghostline's road has no steps, so a stretch starts where the last one ended, unless it is the first.
	if r.begun {
		start.heightM = r.end.heightM
	}
	road.start, road.end, r.end, r.begun = start, end, end, true
}

// heightAt follows a cubic between the two ends, a share t of the way.
func (s *stretch) heightAt(t float64) float64 {
	line := geom.Lerp(s.start.heightM, s.end.heightM, t)
	if s.steps == 1 {
		return line
	}
	riseM := s.end.heightM - s.start.heightM
	bulgeM := geom.Lerp(float64(s.start.slope*s.lengthM)-riseM, riseM-float64(s.end.slope*s.lengthM), t)
	return line + float64(t*(1-t)*bulgeM)
}

// appendTo appends the fewest segments, by halving, that follow the stretch between two shares of its length.
func (s *stretch) appendTo(segments []tracks.Segment, from, to float64) []tracks.Segment {
	const finest = 1.0 / 256
	lengthM, mid := float64(s.lengthM*(to-from)), float64((from+to)/2)
	segment := s.segment
	fits := s.shape(&segment, from, to) && (lengthM < 2*shortestM || s.even(from, to))
	if !fits && to-from > finest {
		return s.appendTo(s.appendTo(segments, from, mid), mid, to)
	}
	if from > 0 {
		segment.Name = ""
	}
	segment.SlopePct = 100 * (s.heightAt(to) - s.heightAt(from)) / segment.Length()
	segment.BankDeg = math.Round(1000*geom.Degrees(geom.Lerp(s.start.bank, s.end.bank, mid))) / 1000
	segment.Left.RunOffM = geom.Lerp(s.runOffM[0][0], s.runOffM[0][1], mid)
	segment.Right.RunOffM = geom.Lerp(s.runOffM[1][0], s.runOffM[1][1], mid)
	return append(segments, segment)
}

// even reports whether one slope, banking and run-off will do for a part of the stretch.
func (s *stretch) even(from, to float64) bool {
	for _, t := range []float64{0.25, 0.5, 0.75} {
		if math.Abs(s.heightAt(geom.Lerp(from, to, t))-geom.Lerp(s.heightAt(from), s.heightAt(to), t)) > heightToleranceM {
			return false
		}
	}
	widensM := max(math.Abs(s.runOffM[0][1]-s.runOffM[0][0]), math.Abs(s.runOffM[1][1]-s.runOffM[1][0]))
	return math.Abs(geom.Degrees(s.end.bank-s.start.bank))*(to-from) <= bankStepDeg && widensM*(to-from) <= runOffStepM
}

// shape gives a segment the length and turn of a part of the stretch, and reports whether it also ends where that does.
func (s *stretch) shape(segment *tracks.Segment, from, to float64) bool {
	lengthM := float64(s.lengthM * (to - from))
	if len(s.curvatures) <= 1 {
		curvature := 0.0
		for _, only := range s.curvatures {
			curvature = only
		}
		adapt.Shape(segment, lengthM, curvature, curvature)
		return math.Abs(segment.TurnDeg) <= 360
	}
	// The spiral with the same mean curvature and the same first moment of it ends nearest.
	var end tracks.Pose
	var mean, moment float64
	count := float64(len(s.curvatures))
	for i := int(from * count); float64(i) < to*count; i++ {
		a, b := (max(float64(i)/count, from)-from)/(to-from), (min(float64(i+1)/count, to)-from)/(to-from)
		turn := float64(s.curvatures[i] * (b - a))
		mean, moment = mean+turn, moment+float64(turn*(a+b-1))
		var arc tracks.Segment
		adapt.Shape(&arc, float64(lengthM*(b-a)), s.curvatures[i], s.curvatures[i])
		end = arc.End(end)
	}
	change := float64(3 * moment)
	if math.Abs(change) < 1e-9 || math.Abs(change) > 0.95*math.Abs(mean) {
		change = 0
	}
	adapt.Shape(segment, lengthM, mean-change, mean+change)
	return math.Abs(segment.TurnDeg) <= 360 && lengthM < tracks.MaxLengthM && segment.End(tracks.Pose{}).Pos.Dist(end.Pos) <= planToleranceM
}

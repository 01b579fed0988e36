package adapt

import (
	"fmt"
	"math"
	"slices"

	"ghostline/tracks"
)

// Changes says how a track differs from its file, in phrases such as "closed a gap of 3 m".
type Changes []string

// Add records a change, once.
func (c *Changes) Add(format string, args ...any) {
	if phrase := fmt.Sprintf(format, args...); !slices.Contains(*c, phrase) {
		*c = append(*c, phrase)
	}
}

// Scaled records a scale, unless it is 1.
func (c *Changes) Scaled(scale float64) {
	if scale != 1 {
		c.Add("scaled by %.4g", scale)
	}
}

// Count returns a number of things, as "1 bridge" or "2 bridges".
func Count(count int, thing string) string {
	if count == 1 {
		return "1 " + thing
	}
	return fmt.Sprintf("%d %ss", count, thing)
}

// noteLimits records what clamp will do to the road.
func (c *Changes) noteLimits(segments []tracks.Segment) {
	narrowestM, widestM := math.Inf(1), 0.0
	var slopePct, bankDeg, kerbM, runOffM float64
	for i := range segments {
		s := &segments[i]
		narrowestM = min(narrowestM, s.WidthM, s.EndWidthM)
		widestM = max(widestM, s.WidthM, s.EndWidthM)
		slopePct = max(slopePct, math.Abs(s.SlopePct))
		bankDeg = max(bankDeg, math.Abs(s.BankDeg))
		kerbM = max(kerbM, s.Left.KerbM, s.Right.KerbM)
		runOffM = max(runOffM, s.Left.RunOffM, s.Right.RunOffM)
	}
	if narrowestM < tracks.MinWidthM {
		c.Add("widened the road from %.3g m to %d m", narrowestM, tracks.MinWidthM)
	}
	for _, limit := range []struct {
		did, unit   string
		found, most float64
	}{
		{"narrowed the road", " m", widestM, tracks.MaxWidthM},
		{"eased a slope", "%", slopePct, tracks.MaxSlopePct},
		{"eased the banking", " degrees", bankDeg, tracks.MaxBankDeg},
		{"narrowed a kerb", " m", kerbM, tracks.MaxKerbM},
		{"narrowed the run-off", " m", runOffM, tracks.MaxRunOffM},
	} {
		if limit.found > limit.most {
			c.Add("%s from %.4g%s to %g%[3]s", limit.did, limit.found, limit.unit, limit.most)
		}
	}
}

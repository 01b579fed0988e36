package stats

import (
	"math"

	"gonum.org/v1/gonum/stat"
	"gonum.org/v1/gonum/stat/distuv"
)

// Verdict is what an equivalence test concludes.
type Verdict string

// The verdicts.
const (
	Equivalent   Verdict = "equivalent"   // the difference is inside the margin
	Different    Verdict = "different"    // its whole interval is beyond the margin
	Inconclusive Verdict = "inconclusive" // the data allows both
)

// EquivalenceTest is two one-sided tests (TOST) that a paired difference lies within a margin of zero. Each p is the
// larger of its two.
type EquivalenceTest struct {
	Verdict Verdict `json:"verdict"`
	RankP   float64 `json:"rank_p"` // by signed ranks about each margin
	T       *TForm  `json:"t"`      // nil when every difference is the same
}

// TForm is the test on the mean difference.
type TForm struct {
	DF       int      `json:"df"`
	Lower    float64  `json:"lower"` // against minus the margin
	Upper    float64  `json:"upper"` // against the margin
	P        float64  `json:"p"`
	Interval Interval `json:"interval_90"`
}

// Equivalence tests one or more differences. The t form decides, because the margin is a mean number of points.
// Differences that do not vary have no t, and an interval of no width would claim a certainty that a few people
// cannot give: then the rank form decides, whose p falls only as participants are added.
func Equivalence(differences []float64, margin float64) EquivalenceTest {
	lower, upper := signedRank(differences, -margin), signedRank(differences, margin)
	test := EquivalenceTest{Verdict: Inconclusive, RankP: max(lower.pGreater, upper.pLess)}
	pInside, pBeyond := test.RankP, min(lower.pLess, upper.pGreater)
	if mean, sd := stat.MeanStdDev(differences, nil); snap(sd) > 0 {
		df := len(differences) - 1
		student, se := distuv.StudentsT{Sigma: 1, Nu: float64(df)}, stat.StdErr(sd, float64(len(differences)))
		_, reach := MeanMargin(differences, 1-2*Alpha)
		t := TForm{DF: df, Lower: (mean + margin) / se, Upper: (mean - margin) / se, Interval: Interval{mean - reach, mean + reach}}
		t.P = student.CDF(math.Max(-t.Lower, t.Upper))
		test.T, pInside, pBeyond = &t, t.P, 1-t.P
	}
	switch {
	case pInside < Alpha:
		test.Verdict = Equivalent
	case pBeyond < Alpha:
		test.Verdict = Different
	}
	return test
}

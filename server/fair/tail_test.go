package fair

import (
	"math"
	"testing"

	"gonum.org/v1/gonum/stat/distuv"
)

func TestTheBinomialTailIsGonums(t *testing.T) {
	for _, p := range []float64{0, 0.01, 0.3, 0.99, 1} {
		for n := 1.0; n < 200; n += 7 {
			for k := 1.0; k <= n; k++ {
				if got, want := binomialTail(k, n, p), (distuv.Binomial{N: n, P: p}).Survival(k-1); math.Abs(got-want) > 1e-12 {
					t.Fatalf("%v of %v at %v: %v, not %v", k, n, p, got, want)
				}
			}
		}
	}
}

package geom

import (
	"math"
	"math/rand/v2"
	"testing"
)

func near(t *testing.T, what string, got, want, tolerance float64) {
	t.Helper()
	if !(math.Abs(got-want) <= tolerance) {
		t.Fatalf("%s is %.17g, want %.17g", what, got, want)
	}
}

func TestSincosAgreesWithMath(t *testing.T) {
	for angle := -100.0; angle < 100; angle += 0.0037 {
		sin, cos := Sincos(angle)
		near(t, "the sine", sin, math.Sin(angle), 1e-13)
		near(t, "the cosine", cos, math.Cos(angle), 1e-13)
	}
}

func TestAtan2AgreesWithMath(t *testing.T) {
	values := []float64{0, 1, -1, 1e-12, -1e12}
	rng := rand.New(rand.NewPCG(1, 1))
	for range 200 {
		values = append(values, rng.NormFloat64())
	}
	for _, y := range values {
		for _, x := range values {
			near(t, "the angle", Atan2(y, x), math.Atan2(y, x), 1e-10)
		}
	}
}

func TestWrapAngleKeepsTheDirection(t *testing.T) {
	for angle := -50.0; angle < 50; angle += 0.013 {
		near(t, "the wrapped angle", WrapAngle(angle), math.Remainder(angle, 2*math.Pi), 1e-13)
	}
}

func TestScalars(t *testing.T) {
	near(t, "90 degrees", Radians(90), math.Pi/2, 0)
	near(t, "π", Degrees(math.Pi), 180, 0)
	near(t, "a quarter of the way", Lerp(2, 10, 0.25), 4, 0)
	for x, want := range map[float64]float64{-3: -1, 0.5: 0.5, 3: 2} {
		near(t, "the clamped value", Clamp(x, -1, 2), want, 0)
	}
}

func TestPositiveIsToTheRight(t *testing.T) {
	east, south := Vec{1, 0}, Vec{0, 1}
	if east.Right() != south || east.Cross(south) <= 0 || south.Angle() <= 0 || south.Local(east).Y <= 0 {
		t.Error("south is not to the right of east")
	}
}

func TestLocalAndWorldAreRotations(t *testing.T) {
	rng := rand.New(rand.NewPCG(2, 2))
	for range 1000 {
		v, angle := Vec{rng.NormFloat64(), rng.NormFloat64()}, rng.NormFloat64()
		local := v.Local(Dir(angle))
		near(t, "the length", local.Len(), math.Hypot(v.X, v.Y), 1e-12)
		near(t, "the turn", WrapAngle(v.Angle()-local.Angle()-angle), 0, 1e-9)
		near(t, "the way back", local.World(Dir(angle)).Dist(v), 0, 1e-12)
	}
}

package geom

import "math"

// Lerp returns the value a share t of the way from a to b.
func Lerp(a, b, t float64) float64 { return a + float64((b-a)*t) }

// Clamp limits x to lo..hi.
func Clamp(x, lo, hi float64) float64 {
	if x < lo {
		return lo
	}
	if x > hi {
		return hi
	}
	return x
}

// Thousandths rounds to three decimals, for a number that people will read.
func Thousandths(x float64) float64 { return math.Round(x*1000) / 1000 }

// Radians converts from degrees.
func Radians(deg float64) float64 { return float64(deg * (math.Pi / 180)) }

// Degrees converts from radians.
func Degrees(rad float64) float64 { return float64(rad * (180 / math.Pi)) }

// WrapAngle returns the same direction in -π..π.
func WrapAngle(angle float64) float64 {
	return angle - float64(2*math.Pi*math.RoundToEven(angle*(0.5/math.Pi)))
}

// Sincos is math.Sincos, to within 1e-13.
func Sincos(angle float64) (sin, cos float64) {
	quarters := math.RoundToEven(angle * (2 / math.Pi))
	x := angle - float64(quarters*(math.Pi/2))
	x2 := float64(x * x)
	// The two series are written out side by side, which the CPU runs faster than two loops.
	sin, cos = 1.0/6227020800, 1.0/479001600+float64(-1.0/87178291200*x2)
	sin, cos = -1.0/39916800+float64(sin*x2), -1.0/3628800+float64(cos*x2)
	sin, cos = 1.0/362880+float64(sin*x2), 1.0/40320+float64(cos*x2)
	sin, cos = -1.0/5040+float64(sin*x2), -1.0/720+float64(cos*x2)
	sin, cos = 1.0/120+float64(sin*x2), 1.0/24+float64(cos*x2)
	sin, cos = -1.0/6+float64(sin*x2), -1.0/2+float64(cos*x2)
	sin, cos = float64(x*(1+float64(sin*x2))), 1+float64(cos*x2)
	switch int64(quarters) & 3 {
	case 1:
		return cos, -sin
	case 2:
		return -sin, -cos
	case 3:
		return -cos, sin
	}
	return sin, cos
}

// Atan2 is math.Atan2, to within 1e-10. It gives 0 at the origin.
func Atan2(y, x float64) float64 {
	ax, ay := math.Abs(x), math.Abs(y)
	var angle float64
	switch {
	case ay > ax:
		angle = math.Pi/2 - atanUnit(ax/ay)
	case ax > 0:
		angle = atanUnit(ay / ax)
	}
	if x < 0 {
		angle = math.Pi - angle
	}
	return math.Copysign(angle, y)
}

// atanUnit is the arctangent on 0..1. It shifts t to within ±tan 15° of zero, where the series is short.
func atanUnit(t float64) float64 {
	const tan15, tan30 = 0.2679491924311227, 0.5773502691896257
	base := 0.0
	if t > tan15 {
		base, t = math.Pi/6, (t-tan30)/(1+float64(t*tan30))
	}
	return base + float64(t*series(float64(t*t), 1, -1.0/3, 1.0/5, -1.0/7, 1.0/9, -1.0/11, 1.0/13, -1.0/15))
}

// series evaluates a polynomial in x, lowest power first.
func series(x float64, coefficients ...float64) float64 {
	sum := 0.0
	for i := len(coefficients) - 1; i >= 0; i-- {
		sum = coefficients[i] + float64(sum*x)
	}
	return sum
}

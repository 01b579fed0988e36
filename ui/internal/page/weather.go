package page

import (
	"cmp"
	"slices"
)

const drizzle, steadyRain = 0.3, 0.65

// Weather returns the word for so much rain.
func Weather(rain float64) string {
	switch {
	case rain == 0:
		return "Dry"
	case rain <= drizzle:
		return "Drizzle"
	case rain <= steadyRain:
		return "Rain"
	}
	return "Downpour"
}

// StepRain returns the next wetter or drier weather.
func StepRain(rain float64, by int) float64 {
	return StepAmong([]float64{0, drizzle, steadyRain, 1}, rain, by)
}

// StepAmong returns the next of some sorted values, up or down from one that need not be among them.
func StepAmong[T cmp.Ordered](values []T, value T, by int) T {
	switch i, on := slices.BinarySearch(values, value); {
	case by < 0:
		return values[max(i-1, 0)]
	case by > 0 && on:
		return values[min(i+1, len(values)-1)]
	case by > 0:
		return values[min(i, len(values)-1)]
	}
	return value
}

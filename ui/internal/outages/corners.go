package outages

import (
	"math"

	"ghostline/tracks"
)

const (
	bendRadiusM = 100 // a road that turns more tightly than this is a corner
	approachM   = 10  // an outage begins this far before one
	apartM      = 60  // corners that begin closer together are one
	// clearM is left out after the start, where cars are still gathering speed, and before an open road's finish.
	clearM = 130
)

// outagePlaces returns where outages begin, in metres from the start line. It looks at the road alone.
// A road without a corner has one place, half way along.
func outagePlaces(course *tracks.Course) []float64 {
	lapM := course.FinishM - course.StartM
	lastM := lapM
	if !course.Track.Closed {
		lastM -= clearM
	}
	turn := func(m float64) float64 {
		return math.Trunc(max(-1, min(course.CurvatureAt(course.StartM+m)*bendRadiusM, 1)))
	}
	var places []float64
	for m := float64(clearM); m < lastM; m++ {
		if now := turn(m); now != 0 && now != turn(m-1) {
			places = append(places, m-approachM)
			m += apartM
		}
	}
	if len(places) == 0 {
		return []float64{lapM / 2}
	}
	return places
}

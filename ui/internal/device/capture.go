package device

import (
	"cmp"
	"math"
	"slices"
	"time"

	"github.com/hajimehoshi/ebiten/v2"
)

const (
	// An axis has come back once it is within backShare of its travel from rest, and has stayed within jitter for settleFor.
	backShare, jitter = 0.25, 0.02
	settleFor         = 250 * time.Millisecond
	// An axis that comes within snap of its middle or of an end is taken to belong there.
	snap = 0.08
)

// Capture finds the lever that a player moves all the way and lets go of. Its zero value is ready to use.
type Capture struct{ strokes map[leverOf]*stroke }

type leverOf struct {
	pad   ebiten.GamepadID
	lever Lever
}

// stroke is what a lever has done since the capture began.
type stroke struct {
	Source
	low, high, now float64
	moved          bool
	// Some systems read an axis as 0 until it first moves. Its first true value, a leap away, is then where it rests.
	leapt float64

	stillAt    float64
	stillSince time.Duration
}

// Watch takes one frame's readings, and returns the source once its lever is back at rest.
func (c *Capture) Watch(pads []Pad, now time.Duration) (s Source, done bool) {
	var moved []*stroke
	seen := map[leverOf]*stroke{}
	for _, pad := range pads {
		for lever, value := range pad.Levers {
			key := leverOf{pad.ID, lever}
			st := c.strokes[key]
			if st == nil {
				st = &stroke{Source: Source{Lever: lever, Model: pad.Model, Rest: value}, low: value, high: value, now: value}
			}
			st.follow(value, now)
			seen[key] = st
			if st.counts() {
				moved = append(moved, st)
			}
		}
	}
	c.strokes = seen
	if len(moved) == 0 {
		return Source{}, false
	}
	return slices.MaxFunc(moved, byLikelihood).result(now)
}

func (s *stroke) follow(value float64, now time.Duration) {
	if !s.moved && value != s.now {
		s.moved = true
		if s.Rest == 0 && math.Abs(value) > pressAt {
			s.leapt = math.Copysign(1, value)
		}
	}
	if !s.Lever.isAxis() && value < s.Rest { // it was held from before, such as the button that chose the action
		s.Rest = value
		s.high = value
	}
	s.low = min(s.low, value)
	s.high = max(s.high, value)
	s.now = value
	if math.Abs(value-s.stillAt) > jitter {
		s.stillAt = value
		s.stillSince = now
	}
}

func (s *stroke) counts() bool {
	switch {
	case s.Lever.isStick():
		return s.high-s.low > pressAt
	case s.Lever.isAxis():
		return s.high-s.low >= leastTravel
	}
	return s.high-s.Rest > pressAt
}

// byLikelihood prefers the standard layout's name for a lever to its number, and then whichever went furthest.
func byLikelihood(a, b *stroke) int {
	score := func(s *stroke) float64 {
		const beyondAnyTravel = 3
		if s.Lever.isStandard() {
			return beyondAnyTravel + s.high - s.low
		}
		return s.high - s.low
	}
	return cmp.Or(cmp.Compare(score(a), score(b)), cmp.Compare(a.Lever, b.Lever), cmp.Compare(a.Model, b.Model))
}

func (s *stroke) result(now time.Duration) (Source, bool) {
	found := s.Source
	if !s.Lever.isAxis() {
		found.Rest, found.Full = 0, 1
		return found, s.now < backShare
	}
	// A pedal that leapt to one end and was then pressed past the middle rests there, unless it stays in the middle.
	if past := min(s.low*s.leapt, s.high*s.leapt) < -snap; past && s.now*s.leapt > pressAt {
		found.Rest = s.leapt
	}
	found.Full = s.high
	if found.Rest-s.low > s.high-found.Rest {
		found.Full = s.low
	}
	back := math.Abs(s.now-found.Rest) <= backShare*math.Abs(found.Full-found.Rest)
	// A worn stick rests off its middle, but a pedal may truly rest anywhere.
	found.Rest, found.Full = snapped(found.Rest), snapped(found.Full)
	if s.Lever.isStick() {
		found.Rest = 0
	}
	return found, back && now-s.stillSince >= settleFor && math.Abs(found.Full-found.Rest) >= leastTravel
}

func snapped(value float64) float64 {
	if whole := math.Round(value); math.Abs(value-whole) <= snap {
		return whole + 0 // never -0
	}
	return math.Round(value*1000) / 1000
}

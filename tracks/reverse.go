package tracks

import (
	"math"
	"slices"
)

// Reversed returns the same road, driven the other way. A loop keeps its start line, and the pit lane stays where it is.
func (t *Track) Reversed() Track {
	back := *t
	end := t.End()
	end.Heading += math.Pi
	back.City = t.City.From(end)
	back.Segments = slices.Clone(t.Segments)
	slices.Reverse(back.Segments)
	for i := range back.Segments {
		back.Segments[i].reverse()
	}
	if t.Pit != nil {
		back.Pit = t.Pit.reversed(back.Length())
	}
	return back
}

func (s *Segment) reverse() {
	// A plain minus would make -0.
	s.TurnDeg = 0 - s.TurnDeg
	s.SlopePct = 0 - s.SlopePct
	s.BankDeg = 0 - s.BankDeg
	s.WidthM, s.EndWidthM = s.EndWidthM, s.WidthM
	s.Left, s.Right = s.Right, s.Left
	if s.Shape == Spiral {
		s.RadiusM, s.EndRadiusM = s.EndRadiusM, s.RadiusM
	}
}

func (p *Pit) reversed(lengthM float64) *Pit {
	from := func(alongM float64) float64 { return max(lengthM-alongM, 0) }
	return &Pit{
		Left: !p.Left, WidthM: p.WidthM, LimitKPH: p.LimitKPH,
		EntryM: from(p.ExitM), LimitStartM: from(p.LimitEndM), LimitEndM: from(p.LimitStartM), ExitM: from(p.EntryM),
	}
}

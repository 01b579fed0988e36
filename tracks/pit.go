package tracks

import (
	"fmt"
	"math"
)

// Pit is a pit lane beside the road. It opens out from EntryM, runs behind a wall from LimitStartM to LimitEndM,
// and has merged again by ExitM. All four are metres along the centre line; on a loop they may span the start line.
// Copies of a Track share their Pit, so replace it rather than change it.
type Pit struct {
	Left     bool // it lies to the left of the road, not the right
	WidthM   float64
	LimitKPH float64

	EntryM, LimitStartM, LimitEndM, ExitM float64
}

// The usual width and speed limit of a pit lane.
const (
	DefaultPitWidthM   = 8
	DefaultPitLimitKPH = 80
)

// Limits of a pit lane.
const (
	MinPitWidthM   = 5
	MaxPitWidthM   = 20
	MinPitLimitKPH = 30
	MaxPitLimitKPH = 100
	// MinPitRampM is the least distance from the entry to the limit's start, and from the limit's end to the exit.
	MinPitRampM = 20
	// MinPitLimitedM is the least distance between the two limit lines.
	MinPitLimitedM = 30
)

// stretches returns the lengths of the way in, the limited part and the way out, on a track of this length.
func (p *Pit) stretches(lengthM float64, closed bool) (in, limited, out float64) {
	forwards := func(from, to float64) float64 {
		if closed && to < from {
			return to - from + lengthM
		}
		return to - from
	}
	return forwards(p.EntryM, p.LimitStartM), forwards(p.LimitStartM, p.LimitEndM), forwards(p.LimitEndM, p.ExitM)
}

func (p *Pit) validate(lengthM float64, closed bool) error {
	if p == nil {
		return nil
	}
	if err := first(
		within("the pit lane's width", p.WidthM, MinPitWidthM, MaxPitWidthM, "m"),
		within("the pit lane's speed limit", p.LimitKPH, MinPitLimitKPH, MaxPitLimitKPH, "km/h"),
		within("the pit lane's entry", p.EntryM, 0, lengthM, "m"),
		within("the pit lane's limit start", p.LimitStartM, 0, lengthM, "m"),
		within("the pit lane's limit end", p.LimitEndM, 0, lengthM, "m"),
		within("the pit lane's exit", p.ExitM, 0, lengthM, "m"),
	); err != nil {
		return err
	}
	in, limited, out := p.stretches(lengthM, closed)
	if min(in, limited, out) < 0 || in+limited+out >= lengthM {
		return fmt.Errorf("the pit lane's entry, limit start, limit end and exit are at %.7g, %.7g, %.7g and %.7g m; "+
			"they must come in that order, within one lap", p.EntryM, p.LimitStartM, p.LimitEndM, p.ExitM)
	}
	apart := func(what string, gotM, leastM float64) error {
		const slackM = 1e-6 // a sum that spans the start line is not exact
		if gotM >= leastM-slackM {
			return nil
		}
		return fmt.Errorf("the pit lane's %s are %.4g m apart; they need at least %g", what, math.Floor(gotM*100)/100, leastM)
	}
	return first(
		apart("entry and limit start", in, MinPitRampM),
		apart("limit start and limit end", limited, MinPitLimitedM),
		apart("limit end and exit", out, MinPitRampM),
	)
}

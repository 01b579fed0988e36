package generate

import (
	"math"

	"ghostline/tracks"
	"ghostline/tracks/internal/random"
)

// A passage is a few bends that begin to the right, and the straight that leads out of them.

func bend(turnDeg, radiusM float64) tracks.Segment {
	return tracks.Segment{Shape: tracks.Arc, TurnDeg: turnDeg, RadiusM: radiusM}
}

func spiral(turnDeg, fromM, toM float64) tracks.Segment {
	return tracks.Segment{Shape: tracks.Spiral, TurnDeg: turnDeg, RadiusM: fromM, EndRadiusM: toM}
}

// eased returns a bend that tightens to its apex and opens again, which is seldom in its middle.
func eased(d random.Source, turnDeg, apexM float64) []tracks.Segment {
	inDeg := math.Round(turnDeg * d.Between(30, 70) / 100)
	return []tracks.Segment{spiral(inDeg, apexM*d.Between(2, 5), apexM), spiral(turnDeg-inDeg, apexM, apexM*d.Between(2, 5))}
}

// weave returns bends to either side in turn, with nothing between them.
func weave(d random.Source, leastDeg, mostDeg, leastM, mostM int) (bends []tracks.Segment) {
	side := 1.0
	for range 2 + d.IntN(2) {
		bends = append(bends, eased(d, side*d.Between(leastDeg, mostDeg), d.Between(leastM, mostM))...)
		side = -side
	}
	return bends
}

func hairpin(d random.Source, side float64) []tracks.Segment {
	radiusM := d.Between(14, 18)
	return []tracks.Segment{
		spiral(side*20, 60, radiusM), bend(side*d.Between(105, 135), radiusM), spiral(side*20, radiusM, 60),
		straight(d.Between(30, 70)),
	}
}

func twistyPassage(d random.Source) []tracks.Segment {
	var bends []tracks.Segment
	switch kind := d.IntN(100); {
	case kind < 24:
		return hairpin(d, 1)
	case kind < 36: // a switchback
		return append(hairpin(d, 1), hairpin(d, -1)...)
	case kind < 52:
		bends = eased(d, d.Between(65, 115), d.Between(15, 26))
	case kind < 64: // it tightens
		bends = []tracks.Segment{spiral(d.Between(70, 130), d.Between(60, 120), d.Between(16, 26))}
	case kind < 73: // it opens
		bends = []tracks.Segment{spiral(d.Between(70, 130), d.Between(16, 26), d.Between(60, 120))}
	case kind < 82: // two apexes
		bends = append(eased(d, d.Between(40, 70), d.Between(20, 32)), eased(d, d.Between(40, 70), d.Between(18, 32))...)
	default:
		bends = weave(d, 35, 80, 20, 38)
	}
	return append(bends, straight(d.Between(10, 45)))
}

func fastPassage(d random.Source) []tracks.Segment {
	var bends []tracks.Segment
	switch kind := d.IntN(100); {
	case kind < 22: // a straight over a crest or through a dip, with a kink in it
		return []tracks.Segment{straight(d.Between(30, 60)), bend(d.Between(6, 18), d.Between(120, 220)), straight(d.Between(40, 90))}
	case kind < 50:
		bends = eased(d, d.Between(30, 75), d.Between(45, 90))
	case kind < 64: // a long one that tightens
		bends = []tracks.Segment{spiral(d.Between(45, 90), d.Between(130, 220), d.Between(38, 60))}
	case kind < 76: // a long one that opens
		bends = []tracks.Segment{spiral(d.Between(45, 90), d.Between(38, 60), d.Between(130, 220))}
	default:
		bends = weave(d, 18, 42, 50, 85)
	}
	return append(bends, straight(d.Between(15, 70)))
}

func finishPassage(d random.Source) []tracks.Segment {
	return append(eased(d, d.Between(70, 110), d.Between(18, 24)), straight(stageFinishM))
}

// detailTrail gives a plan its gravel, fences, widths, camber and hills. The start is wide, and both ends are level.
func detailTrail(d random.Source, plan []tracks.Segment) []tracks.Segment {
	const narrowestM, widestM, tightM, steepestPct, highestM = 7, 11, 19, 9, 18
	tight := func(s *tracks.Segment) bool {
		return s.Shape != tracks.Straight && s.RadiusM < tightM || s.Shape == tracks.Spiral && s.EndRadiusM < tightM
	}
	widthM, slopePct, heightM := float64(widestM), 0.0, 0.0
	for i := range plan {
		s := &plan[i]
		s.Surface, s.WidthM = tracks.Gravel, widthM
		s.Left = tracks.Side{RunOffM: d.Between(3, 5) / 2, RunOff: tracks.Grass, Barrier: tracks.Fence}
		s.Right = s.Left
		if i > 0 && i < len(plan)-1 {
			change := d.Between(-3, 2) / 2
			if tight(s) || tight(&plan[i+1]) { // room to swing the car round
				change = 1
			}
			widthM = min(max(widthM+change, narrowestM), widestM)

			// A slope that flips makes a crest or a dip. The trail keeps near the height of its start.
			slopePct += d.Between(-3, 3)
			if d.Chance(25) && !tight(s) {
				slopePct = math.Copysign(d.Between(4, steepestPct), -slopePct)
			}
			if math.Abs(heightM) > highestM {
				slopePct = math.Copysign(slopePct, -heightM)
			}
			slopePct = min(max(slopePct, -steepestPct), steepestPct)
			s.SlopePct = slopePct
			heightM += float64(slopePct*s.Length()) / 100
		}
		s.EndWidthM = widthM
		if s.Shape != tracks.Straight {
			s.BankDeg = math.Copysign(d.Between(1, 4), s.TurnDeg)
		}
	}
	return plan
}

package centreline

import (
	"math"

	"ghostline/internal/geom"
	"ghostline/tracks"
)

const (
	toleranceM = 0.3 // between the segments and the smoothed line

	// A straight has at least this many steps, and the line's direction stays this near to its own.
	straightSteps, straightSine = 25, 0.02
	easeSteps                   = 6
	straightRadiusM             = 4000

	// A search for the longest piece gives up after this many longer ones have failed, or at this many steps.
	maxFailures, maxSteps = 8, 600
)

// piece is a straight or an arc.
type piece struct {
	from, dir          geom.Vec
	lengthM, curvature float64
}

// fit covers the path with its straights, and with pairs of arcs between them. Each pair starts and ends on the
// path and along it, so that errors do not add up and a loop closes by itself.
func fit(p path) ([]piece, error) {
	dirs := make([]geom.Vec, p.last()+1)
	for i := range dirs {
		dirs[i] = p.direction(i)
	}
	straightTo := findStraights(p, dirs)
	var pieces []piece
	for i := 0; i < p.last(); {
		if j := straightTo[i]; j > 0 {
			pieces, i = append(pieces, piece{p.at(i).Pos, dirs[i], p.at(i).Pos.Dist(p.at(j).Pos), 0}), j
			continue
		}
		limit := i + 1
		for limit < min(p.last(), i+maxSteps) && straightTo[limit] == 0 {
			limit++
		}
		pair, j := longestPair(p, dirs, i, limit)
		if j == i {
			return nil, turnsBack(p.at(i))
		}
		pieces, i = append(pieces, pair[:]...), j
	}
	return pieces, nil
}

// findStraights returns the end of the straight that starts at each point, or 0, and aims dirs along the straights.
func findStraights(p path, dirs []geom.Vec) []int {
	straightTo, last := make([]int, len(dirs)), p.last()
	for i := 0; i < last; i++ {
		j := i
		for k := i + straightSteps; k <= min(last, i+2*maxSteps) && isStraight(p, dirs, i, k); k++ {
			j = k
		}
		if j == i {
			continue
		}
		// The last of a straight is the first of a bend. Giving that up leaves room for gentle arcs.
		from, to := i+easeSteps, j-easeSteps
		if i == 0 {
			from = 0
		}
		if j == last && (!p.closed || straightTo[0] == 0) {
			to = last
		}
		dir := geom.Dir(p.at(to).Pos.Sub(p.at(from).Pos).Angle())
		straightTo[from], dirs[from], dirs[to] = to, dir, dir
		if p.closed && (from == 0 || to == last) {
			dirs[0], dirs[last] = dir, dir
		}
		i = j - 1
	}
	return straightTo
}

func isStraight(p path, dirs []geom.Vec, i, j int) bool {
	from := p.at(i).Pos
	dir := geom.Dir(p.at(j).Pos.Sub(from).Angle())
	turn := 0.0
	for k := i; k <= j; k++ {
		sine := dir.Cross(dirs[k])
		if math.Abs(sine) > straightSine || math.Abs(dir.Cross(p.at(k).Pos.Sub(from))) > toleranceM {
			return false
		}
		if k == i+(j-i)/4 || k == j-(j-i)/4 {
			turn = sine - turn
		}
	}
	// A gentle bend would pass as a chain of short straights, but for the turn across its middle half.
	return math.Abs(turn) < float64((j-i)*stepM)/2/straightRadiusM
}

// longestPair returns the pair of arcs from point i that reaches furthest within the tolerance, and where it ends.
// If none is within it, the nearest will do.
func longestPair(p path, dirs []geom.Vec, i, limit int) (best [2]piece, end int) {
	const stubSteps = 4
	end, least := i, math.Inf(1)
	for j, failures := i+1, 0; j <= limit && failures < maxFailures; j++ {
		if j < limit && j > limit-stubSteps {
			continue // would leave a stub, which must bend sharply to meet the straight
		}
		failures++
		for _, share := range []float64{0.5, 0.35, 0.65, 0.2, 0.8} {
			pair, ok := biarc(p.at(i).Pos, dirs[i], p.at(j).Pos, dirs[j], share)
			if !ok {
				continue
			}
			score := deviation(p, pair, i, j)
			if score <= toleranceM {
				// Among those that are near enough, the gentlest is best. Its score is below any miss.
				failures, score = 0, max(math.Abs(pair[0].curvature), math.Abs(pair[1].curvature))-1
			}
			if score < least || score < 0 && j > end {
				best, end, least = pair, j, score
			}
		}
	}
	return best, end
}

// biarc joins two poses by two arcs. Their joint lies on the circle through both ends that turns as much as the
// road does, a share of the way round it.
func biarc(from, fromDir, to, toDir geom.Vec, share float64) ([2]piece, bool) {
	chord, turn := to.Sub(from), toDir.Local(fromDir).Angle()
	scale := share
	if whole, _ := geom.Sincos(turn / 2); math.Abs(whole) > 1e-9 {
		part, _ := geom.Sincos(share * turn / 2)
		scale = part / whole
	}
	joint := from.Along(chord.World(geom.Dir(float64((share-1)*turn/2))), scale)
	first, jointDir, ok := arcTo(from, fromDir, joint)
	second, _, alsoOK := arcTo(joint, jointDir, to)
	return [2]piece{first, second}, ok && alsoOK
}

// arcTo returns the arc from a pose to a place, its direction there, and whether a track may have it.
func arcTo(from, dir, to geom.Vec) (piece, geom.Vec, bool) {
	chord := to.Sub(from).Local(dir)
	half := chord.Angle()
	arc := piece{from, dir, chord.Len(), 2 * chord.Y / chord.Dot(chord)}
	if math.Abs(half) > 1e-6 {
		arc.lengthM = 2 * half / arc.curvature
	}
	return arc, geom.Dir(2 * half).World(dir), chord.X > 0 && math.Abs(arc.curvature) <= 1.0/tracks.MinRadiusM
}

// deviation returns how far the points from i to j lie from a pair of arcs, at most.
func deviation(p path, pair [2]piece, i, j int) float64 {
	const checks = 40
	worst, joint := 0.0, i+int(float64(j-i)*pair[0].lengthM/(pair[0].lengthM+pair[1].lengthM))
	for k := i + 1; k < j; k += 1 + (j-i)/checks {
		arc := &pair[0]
		if k > joint {
			arc = &pair[1]
		}
		// The distance to a circle, in a form that holds as it becomes a line.
		v := p.at(k).Pos.Sub(arc.from).Local(arc.dir)
		power := float64(arc.curvature*v.Dot(v)) - float64(2*v.Y)
		worst = max(worst, math.Abs(power)/(1+math.Sqrt(max(0, 1+float64(arc.curvature*power)))))
	}
	return worst
}

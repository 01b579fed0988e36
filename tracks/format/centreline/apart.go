package centreline

import (
	"errors"
	"math"
	"slices"

	"ghostline/internal/geom"
	"ghostline/tracks"
)

const (
	// Two stretches need kerbsM between their edges, for kerbs and barriers, and are moved until there is slackM more.
	kerbsM, slackM = 3, 1.5
	// A road whose width is a guess narrows to this before it is moved.
	narrowestGuessM = 7
)

// contact is a point that is too near to another stretch.
type contact struct {
	at, other int
	offset    geom.Vec // of the other, ahead and to the right
	needM     float64  // between the two middles
}

// apart makes room between stretches that share ground, such as a street that was driven both ways. A plain crossing
// is left for a bridge.
func (b *builder) apart(p path) path {
	const rounds = 10
	if !b.line.HasWidths && b.options.WidthM == 0 {
		p = b.narrowed(p)
	}
	for range rounds {
		shifts, tooNear := make([]float64, len(p.points)), false
		for _, run := range b.contacts(p) {
			tooNear = p.shift(run, shifts) || tooNear
		}
		if !tooNear {
			break
		}
		b.changes.Add("moved apart stretches that lay too near each other")
		shifts = p.eased(shifts)
		moved := p.clone()
		for i := range moved.points {
			moved.points[i].Pos = p.points[i].Pos.Along(p.direction(i).Right(), shifts[i])
		}
		p = moved.resampled().untangled().smooth(0).resampled().rounded(b.options.TightestM, roundingPasses/10)
	}
	return p
}

// checkRetraced refuses a measured line that mostly runs back along itself. A trip may, but of a survey it means that
// a column is missing or the rows are out of order.
func (b *builder) checkRetraced(p path) error {
	const sameRoadM, mostShare = 5, 0.5
	if b.line.Traced {
		return nil
	}
	retraced := slices.DeleteFunc(slices.Concat(b.contacts(p)...), func(c contact) bool { return c.offset.Len() > sameRoadM })
	if float64(len(retraced)) > mostShare*float64(len(p.points)) {
		return p.points[retraced[0].at].fault(errors.New("most of the road runs back along itself; check that x and y are both along the ground, " +
			"and that the points are in driving order"))
	}
	return nil
}

// narrowed takes width from a road wherever it is near another stretch.
func (b *builder) narrowed(p path) path {
	runs := b.contacts(p)
	if len(runs) == 0 {
		return p
	}
	b.changes.Add("narrowed the road where it passes itself")
	lessM := make([]float64, len(p.points))
	for _, c := range slices.Concat(runs...) {
		lessM[c.at] = min(c.needM-c.offset.Len(), DefaultWidthM-narrowestGuessM)
	}
	p = p.clone()
	for i, byM := range p.eased(lessM) {
		p.points[i].WidthM -= byM
	}
	return p
}

// eased takes a change for each point, and returns changes that are about as large there and that fade out gently.
func (p path) eased(values []float64) []float64 {
	const reach = 4
	wide := make([]float64, len(values))
	for i := range wide {
		for k := -reach; k <= reach; k++ {
			if value := values[p.index(i+k)]; math.Abs(value) > math.Abs(wide[i]) {
				wide[i] = value
			}
		}
	}
	return p.averaged(p.averaged(wide, reach), reach/2)
}

// contacts returns each run of points that lies along another stretch, but for the short ones that cross it.
func (b *builder) contacts(p path) [][]contact {
	const crossingNeeds, hairpinRadii, alongCos = 4, 10, 0.7
	widthM := func(i int) float64 { return geom.Clamp(p.points[i].WidthM, tracks.MinWidthM, tracks.MaxWidthM) }
	needM := func(i, j int) float64 {
		roadsM := (widthM(i)+widthM(j))/2 + kerbsM + slackM
		if float64(p.steps(i, j)*stepM) < hairpinRadii*b.options.TightestM {
			return max(roadsM, 2*b.options.TightestM+3*slackM)
		}
		return roadsM
	}
	reachM := 0.0
	for i := range p.points {
		reachM = max(reachM, needM(i, i))
	}
	near := b.neighbours(p, reachM)
	var all []contact
	for i := range p.points {
		other, leastM := -1, math.Inf(1)
		near.visit(i, 0, func(j int, awayM float64) bool {
			// Round a bend, the way between two points is less than twice the gap.
			if awayM < min(leastM, needM(i, j)) && float64(p.steps(i, j)*stepM) > 2*(awayM+stepM) {
				other, leastM = j, awayM
			}
			return true
		})
		if other >= 0 && math.Abs(near.dirs[i].Dot(near.dirs[other])) > alongCos {
			all = append(all, contact{i, other, near.offset(i, other), needM(i, other)})
		}
	}
	return slices.DeleteFunc(p.runs(all), func(run []contact) bool {
		first, last := p.sides(run)
		return first != last && float64(len(run)*stepM) < crossingNeeds*run[0].needM
	})
}

// runs parts contacts where either stretch breaks off.
func (p path) runs(all []contact) (runs [][]contact) {
	const mostSteps = 15
	follows := func(a, b contact) bool { return max(p.steps(a.at, b.at), p.steps(a.other, b.other)) <= mostSteps }
	for i, c := range all {
		if i == 0 || !follows(all[i-1], c) {
			runs = append(runs, nil)
		}
		runs[len(runs)-1] = append(runs[len(runs)-1], c)
	}
	if last := len(runs) - 1; last > 0 && follows(all[len(all)-1], all[0]) {
		runs = append(runs[1:last], slices.Concat(runs[last], runs[0]))
	}
	return runs
}

// sides returns on which side the other stretch is at each end of a run, as 1 for the right or -1. Along the run it
// may be on either, by noise, so this looks a little beyond the ends, where the two roads have parted.
func (p path) sides(run []contact) (first, last float64) {
	const beyondSteps, partedM = 8, 5
	side := func(c contact, steps int) float64 {
		dir, otherSteps := p.direction(c.at), steps
		if dir.Dot(p.direction(c.other)) < 0 {
			otherSteps = -steps
		}
		asideM := dir.Cross(p.points[p.index(c.other+otherSteps)].Pos.Sub(p.points[p.index(c.at+steps)].Pos))
		if math.Abs(asideM) < partedM {
			return 0
		}
		return math.Copysign(1, asideM)
	}
	first, last = side(run[0], -beyondSteps), side(run[len(run)-1], beyondSteps)
	if first != 0 && last != 0 {
		return first, last
	}
	sum := first + last
	if sum == 0 {
		for _, c := range run {
			sum += c.offset.Y
		}
	}
	return math.Copysign(1, sum), math.Copysign(1, sum)
}

// shift sets how far to the right each point of a run must move, if any is too near; the other stretch goes the
// other half. Stretches that change sides are made to cross in the middle of the run.
func (p path) shift(run []contact, shifts []float64) (tooNear bool) {
	if !slices.ContainsFunc(run, func(c contact) bool { return c.offset.Len() < c.needM-slackM }) {
		return false
	}
	side, last := p.sides(run)
	for k, c := range run {
		if 2*k >= len(run) {
			side = last
		}
		shifts[c.at] = -side * (c.needM - side*math.Copysign(c.offset.Len(), c.offset.Y)) / 2
	}
	return true
}

package human

import (
	"math"
	"slices"

	"ghostline/game"
	"ghostline/game/driver/internal/random"
	"ghostline/internal/geom"
	"ghostline/tracks"
)

const (
	nodeEveryM   = 3.0
	cornerAbove  = 1.0 / 160 // the curvature from which a bend counts as a corner
	deepestCut   = 0.35      // the share of a bend's radius by which a line may cut it
	straightest  = 1e-4      // the least curvature, which keeps speeds finite
	hardestBrake = 13.0      // m/s² that a person in a fright counts on
)

// route is one person's idea of a course: their line, and how sharp each bend seems to them.
type route struct {
	course   *tracks.Course
	class    *game.Class
	scale    scale
	racing   RacingLine
	nodes    []node // on a loop the first follows the last
	spacingM float64
	corners  []corner
}

// scale is a class's limits as shares of the classic car's.
type scale struct{ speed, cornering, braking float64 }

func scaleOf(class *game.Class) scale {
	return scale{
		speed:     class.TopSpeedMPS / game.Classic.TopSpeedMPS,
		cornering: class.CorneringMPS2 / game.Classic.CorneringMPS2,
		braking:   class.BrakingMPS2 / game.Classic.BrakingMPS2,
	}
}

type node struct {
	road, bank, grip float64 // the centre line's curvature, and the road's banking and grip
	halfWidthM       float64
	roomM            float64 // how far from the centre line the person will aim
	loose            bool

	slideSide float64 // of the slide that they mean to be in, or 0
	slideGain float64 // the share of extra cornering that they count on from it

	offset, slant float64 // of their line
	curvature     float64
	turned        float64 // the sum of curvature times distance, up to here

	seems float64 // how sharp the bend seems, as a curvature for the classic car on dry asphalt
	saved float64 // the square of the most speed from which all that is ahead can be saved, in the dry
}

// corner is a stretch that bends one way. It runs from one node up to another.
type corner struct {
	from, to int
	side     float64
}

func newRoute(seat Seat, p *person) *route {
	course := seat.Race.Course
	count := max(int(course.LengthM/nodeEveryM), 2)
	r := &route{
		course: course, class: seat.Race.Class, scale: scaleOf(seat.Race.Class), racing: seat.Line,
		nodes: make([]node, count), spacingM: course.LengthM / float64(count),
	}
	marginM := 0.7 + mul(4, p.lagS) + mul(0.6, p.erratic)
	for i := range r.nodes {
		road := course.At(r.along(i))
		surface := course.SurfaceAt(&road, 0)
		grip := game.SurfaceGrip(surface)
		r.nodes[i] = node{
			halfWidthM: road.HalfWidth, road: road.Curvature, bank: road.Bank,
			grip: grip, loose: game.Looseness(surface) == 1,
			roomM: geom.Clamp(road.HalfWidth-marginM, 0, deepestCut/max(math.Abs(road.Curvature), straightest)),
		}
	}
	r.findCorners()
	r.markSlides(&p.slides)
	r.easeRoom()
	offsets := p.line(r)
	habits := random.New(p.habitSeed, uint64(count))
	r.addLineHabits(offsets, habits, p.habit)
	r.lay(offsets, p.chases)
	r.judgeBends(p.speed.byOwnLine, p.corneringMPS2)
	r.addSpeedHabits(habits, mul(p.habit, 1-mul(0.45, level(p.keen))))
	r.limitSpeeds(mul(min(mul(p.corneringMPS2, 1.3), 20-mul(17, p.lagS), game.Classic.CorneringMPS2+0.5), p.misjudges), p.lagS)
	return r
}

// holds returns the cornering that the person counts on at a node, as a share of the classic car's on asphalt.
func (r *route) holds(n *node) float64 { return mul(mul(n.grip, r.scale.cornering), 1+n.slideGain) }

// downforce returns as much of the class's as people dare to count on.
func (r *route) downforce() float64 { return mul(0.8, r.class.Downforce()) }

// corneringAt returns the most that the car holds on dry asphalt at a speed.
func (r *route) corneringAt(speed float64) float64 {
	return mul(r.class.CorneringMPS2, r.class.GripAt(speed))
}

func (r *route) along(i int) float64 { return mul(float64(i), r.spacingM) }

// count returns the number of nodes in a distance.
func (r *route) count(metres float64) int { return int(metres / r.spacingM) }

// wrap returns the number of a node: round a loop, or at the nearer end of an open road.
func (r *route) wrap(i int) int {
	n := len(r.nodes)
	switch {
	case i >= 0 && i < n:
		return i
	case r.course.Track.Closed:
		return (i%n + n) % n
	}
	return min(max(i, 0), n-1)
}

func (r *route) node(i int) *node { return &r.nodes[r.wrap(i)] }

// nearest returns the number of the node that is nearest to a distance, which may need wrapping.
func (r *route) nearest(along float64) int { return int(math.Floor(along/r.spacingM + 0.5)) }

func (r *route) at(along float64) *node { return r.node(r.nearest(along)) }

// around returns the node before a distance, and the share of the way to the next.
func (r *route) around(along float64) (int, float64) {
	x := along / r.spacingM
	whole := math.Floor(x)
	return int(whole), x - whole
}

func (r *route) offsetAt(along float64) float64 {
	i, t := r.around(along)
	return geom.Lerp(r.node(i).offset, r.node(i+1).offset, t)
}

// meanCurvature returns that of the line between two distances.
func (r *route) meanCurvature(from, to float64) float64 {
	if to-from < r.spacingM {
		i, t := r.around((from + to) / 2)
		return geom.Lerp(r.node(i).curvature, r.node(i+1).curvature, t)
	}
	return (r.turnedAt(to) - r.turnedAt(from)) / (to - from)
}

func (r *route) turnedAt(along float64) float64 {
	i, t := r.around(along + mul(r.spacingM, 0.5))
	n, last := r.node(i), &r.nodes[len(r.nodes)-1]
	turned := n.turned - mul(n.curvature, mul(1-t, r.spacingM))
	if r.course.Track.Closed {
		turned += mul(last.turned, float64((i-r.wrap(i))/len(r.nodes)))
	}
	return turned
}

// each returns a value for each node.
func (r *route) each(value func(i int, n *node) float64) []float64 {
	values := make([]float64, len(r.nodes))
	for i := range values {
		values[i] = value(i, &r.nodes[i])
	}
	return values
}

// smooth returns values that were twice averaged over a distance to each side.
func (r *route) smooth(values []float64, reachM float64) []float64 {
	reach := r.count(reachM)
	for range 2 {
		sum := 0.0
		for i := -reach - 1; i < reach; i++ {
			sum += values[r.wrap(i)]
		}
		values = r.each(func(i int, _ *node) float64 {
			sum += values[r.wrap(i+reach)] - values[r.wrap(i-reach-1)]
			return sum / float64(2*reach+1)
		})
	}
	return values
}

func (r *route) findCorners() {
	for i := range r.nodes {
		k, last := r.nodes[i].road, len(r.corners)-1
		switch {
		case math.Abs(k) < cornerAbove:
		case last >= 0 && r.corners[last].to == i && r.corners[last].side == side(k):
			r.corners[last].to++
		default:
			r.corners = append(r.corners, corner{i, i + 1, side(k)})
		}
	}
}

// easeRoom makes the room narrow and widen gradually.
func (r *route) easeRoom() {
	step := mul(r.spacingM, 0.1)
	for i := range 2 * len(r.nodes) {
		n := r.node(i)
		n.roomM = min(n.roomM, r.node(i-1).roomM+step)
	}
	for i := 2 * len(r.nodes); i >= 0; i-- {
		n := r.node(i)
		n.roomM = min(n.roomM, r.node(i+1).roomM+step)
	}
}

// lay puts the line through offsets, as far as there is room. One who chases it takes it to be parallel to the road.
func (r *route) lay(offsets []float64, chases bool) {
	offsets = r.smooth(r.each(func(i int, n *node) float64 { return geom.Clamp(offsets[i], -n.roomM, n.roomM) }), 7)
	turned := 0.0
	for i := range r.nodes {
		n := &r.nodes[i]
		before, after := offsets[r.wrap(i-1)], offsets[r.wrap(i+1)]
		n.offset = offsets[i]
		stretch := max(1-mul(n.road, n.offset), 1-deepestCut)
		stepM := mul(r.spacingM, stretch)
		n.curvature = n.road / stretch
		if !chases {
			n.slant = (after - before) / (2 * stepM)
			n.curvature += (after - n.offset - (n.offset - before)) / mul(stepM, stepM)
		}
		turned += mul(n.curvature, r.spacingM)
		n.turned = turned
	}
}

// judgeBends sets how sharp each bend seems, by the person's line or by the road itself. Downforce makes a bend as
// good as gentler.
func (r *route) judgeBends(byOwnLine bool, corneringMPS2 float64) {
	for i := range r.nodes {
		n := &r.nodes[i]
		k := n.road
		if byOwnLine {
			k = r.meanCurvature(r.along(i)-6, r.along(i)+6)
		}
		n.seems = max(math.Abs(k)/r.holds(n)-mul(corneringMPS2, r.downforce()), straightest)
	}
}

// limitSpeeds works back from each bend to where hard braking must begin. A narrow road slows those whose
// lag makes them stray.
func (r *route) limitSpeeds(corneringMPS2, lagS float64) {
	const roundedM = 9 // a car rounds off a kink that is shorter than twice this
	const fastest = noLimitMPS * noLimitMPS
	next := float64(fastest)
	for range 2 { // braking for the first bend may begin before the lap ends
		for i, n := range slices.Backward(r.nodes) {
			k := r.meanCurvature(r.along(i)-roundedM, r.along(i)+roundedM)
			sideways := mul(corneringMPS2, r.holds(&n)) + min(mul(gravityMPS2, mul(n.bank, side(k))), 0)
			width := min(n.halfWidthM/(1.5+mul(9, lagS)), 1)
			sharpness := max(math.Abs(k)-mul(sideways, r.downforce()), straightest)
			most := mul(mul(width, width), min(max(sideways, 1)/sharpness, fastest))
			slope := r.course.At(r.along(i)).Slope
			braking := mul(mul(mul(hardestBrake, r.scale.braking), n.grip), 1-mul(0.45, min(next/most, 1))) + mul(1.5*gravityMPS2, min(slope, 0))
			next = min(most, next+mul(2*max(braking, 0.5), r.spacingM))
			r.nodes[i].saved = next
		}
		if !r.course.Track.Closed {
			break
		}
	}
}

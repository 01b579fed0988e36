package heldout

import (
	"math"

	"ghostline/game"
	"ghostline/internal/geom"
	"ghostline/tracks"
)

// road answers what anyone can see of a course, and what the car can do on it.
type road struct {
	course *tracks.Course
	class  *game.Class
}

func (r road) at(along float64) *tracks.Point {
	i, _ := r.course.Index(along)
	return &r.course.Points[i]
}

// turn returns the angle through which the road turns over a stretch.
func (r road) turn(from, lengthM float64) float64 {
	return geom.WrapAngle(r.at(from+lengthM).Heading - r.at(from).Heading)
}

// surface returns the share of asphalt's grip that the road has at a place.
func (r road) surface(along float64) float64 {
	return game.SurfaceGrip(r.course.SurfaceAt(r.at(along), 0))
}

// bendSpeed returns the speed at which a stretch takes all of the car's grip in the dry.
func (r road) bendSpeed(from, lengthM float64) float64 {
	radiusM := lengthM / max(math.Abs(r.turn(from, lengthM)), 0.01)
	unaided := mul(radiusM, mul(r.class.CorneringMPS2, r.surface(from+mul(lengthM, 0.5))))
	// Downforce is judged at the speed that the bend would allow without it.
	return math.Sqrt(mul(unaided, 1+mul(r.class.Downforce(), unaided)))
}

// stretchM is the length of road that a person remembers as one.
const stretchM = 10

// stretch is how a person with habits takes a piece of road.
type stretch struct{ offset, speed float64 }

// routine is a person's own way round a course.
type routine struct {
	road
	stretches []stretch
}

// newRoutine gives each corner, with the road that leads to it, a speed and two places across the road: one to
// approach it from, and one to hold in it. daring is the share of a corner's limit that the person usually takes.
func newRoutine(p *player, daring float64) routine {
	const cornerRad = 0.05 // in a stretch
	r := routine{p.road, make([]stretch, int(p.course.LengthM/stretchM)+1)}
	var side, nerve, approach, within float64
	draw := func() {
		nerve = mul(daring, p.nature.Between(0.88, 1.08))
		approach = p.nature.Between(-0.5, 0.5)
		within = p.nature.Between(-0.15, 0.5)
	}
	draw()
	for i := range r.stretches {
		along := mul(float64(i), stretchM)
		turn, was := p.turn(along, stretchM), side
		side = 0
		if math.Abs(turn) > cornerRad {
			side = math.Copysign(1, turn)
		}
		if was != 0 && side != was {
			draw()
		}
		share := approach
		if side != 0 {
			share = mul(side, within)
		}
		r.stretches[i].offset = mul(share, geom.Clamp(p.at(along).HalfWidth-1.5, 0, 6))
		r.stretches[i].speed = mul(mul(nerve, p.bendSpeed(along-3, stretchM+6)), p.tail.boldness(p, along))
	}
	return r
}

func (r *routine) stretchAt(along float64) *stretch {
	return &r.stretches[min(max(int(r.course.Wrap(along)/stretchM), 0), len(r.stretches)-1)]
}

// speedFor returns the speed from which the person can slow to their own for each stretch ahead.
func (r *routine) speedFor(p *player, brakingMPS2 float64) float64 {
	stretchesInMind := int(13 * p.reach())
	from := p.view.Along + mul(p.speed, 0.2)
	slowing := mul(2*p.brakes(brakingMPS2), r.surface(from))
	least := math.Inf(1)
	for i := range stretchesInMind {
		aheadM := mul(float64(i), stretchM)
		there := r.stretchAt(from + aheadM).speed
		least = min(least, mul(there, there)+mul(slowing, max(aheadM-stretchM, 0)))
	}
	return mul(p.effort, min(math.Sqrt(mul(least, p.view.Grip)), p.flatOut()))
}

package anticipating

import (
	"math"
	"sort"

	"ghostline/tracks"
)

// cornersInMind is how many corners ahead a person thinks of. A bend that tightens counts as several.
const cornersInMind = 10

// corner is a stretch of one bend that has about one radius, as a person remembers it from lap to lap.
type corner struct {
	fromM, toM float64
	side       float64 // -1 to the left, 1 to the right
	speed      float64 // that the person believes to be its limit in the dry
	habit
}

// rightSpeed returns the speed that seems right today, to someone who dares a share of the limit.
func (c *corner) rightSpeed(v *scene, daring float64) float64 {
	return mul(mul(c.speed, math.Sqrt(v.weather)), mul(daring, v.pace))
}

// habit is how a person takes one bend.
type habit struct {
	nerve       float64 // scales the speed
	entry, apex float64 // how wide they come in and how tight they pass: 1 by the book, and below 0 on the wrong side
}

// corners is a course's corners, in order.
type corners []corner

func newCorners(p *person) corners {
	const stepM, sameRadius = 2, 1.25
	flatOutMPS := mul(1.6, p.class.TopSpeedMPS)
	var list corners
	var first, slowest float64 // limits within the last corner
	for along := 0.0; along < p.course.LengthM; along += stepM {
		limit := p.limitAt(along)
		if limit > flatOutMPS {
			continue
		}
		side := math.Copysign(1, bendAt(p.course, along, bendSpanM))
		last := len(list) - 1
		sameBend := last >= 0 && list[last].toM == along && list[last].side == side
		if !sameBend || limit > mul(slowest, sameRadius) || first > mul(limit, sameRadius) {
			c := corner{fromM: along, side: side}
			if sameBend {
				c.habit = list[last].habit
			} else {
				c.habit = habit{nerve: p.traits.Between(0.86, 1.1), entry: p.traits.Between(-0.6, 1.5), apex: p.traits.Between(-0.6, 1.5)}
			}
			list = append(list, c)
			first, slowest = limit, limit
		}
		slowest = min(slowest, limit)
		c := &list[len(list)-1]
		c.toM = along + stepM
		c.speed = mul(slowest, c.nerve)
	}
	return list
}

// next returns the index of the corner that a distance is in or before.
func (list corners) next(course *tracks.Course, along float64) int {
	along = course.Wrap(along)
	return sort.Search(len(list), func(i int) bool { return list[i].toM > along })
}

// ahead returns the nth corner from the next one, and how far it is to its beginning: 0 from within it.
func (list corners) ahead(course *tracks.Course, next, n int, along float64) (c *corner, toM float64, ok bool) {
	i := next + n
	if n >= len(list) || i >= len(list) && !course.Track.Closed {
		return nil, 0, false
	}
	c = &list[i%len(list)]
	return c, max(c.fromM+mul(float64(i/len(list)), course.LengthM)-course.Wrap(along), 0), true
}

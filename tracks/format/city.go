package format

import (
	"fmt"
	"math"
	"strconv"
	"strings"

	"ghostline/tracks"
)

func cityOf(c *tracks.City) object {
	return object{
		{"seed", strconv.FormatUint(c.Seed, 10)}, {"size", strconv.Itoa(c.Size)},
		numberMember("x_m", c.Origin.X), numberMember("y_m", c.Origin.Y), numberMember("heading_deg", c.HeadingDeg),
	}
}

// city reads the city round the track, if it has one.
func (r *reader) city(root *node) *tracks.City {
	n := r.field(root, "city", objectKind)
	if n == nil {
		return nil
	}
	r.checkKeys(n, cityKeys)
	r.require(n, "city", "seed size x_m y_m")
	c := &tracks.City{
		Seed: r.whole(n, "seed", 0, math.MaxUint64),
		Size: int(r.whole(n, "size", tracks.MinCityTiles, tracks.MaxCityTiles)),
	}
	r.number(n, "x_m", &c.Origin.X)
	r.number(n, "y_m", &c.Origin.Y)
	r.number(n, "heading_deg", &c.HeadingDeg)
	return c
}

// whole reads a whole number from its digits, since a float would round a large seed to another.
func (r *reader) whole(object *node, key string, least, most uint64) uint64 {
	n := r.field(object, key, numberKind)
	if n == nil {
		return least
	}
	digits := n.text
	if before, fraction, ok := strings.Cut(digits, "."); ok && strings.Trim(fraction, "0") == "" {
		digits = before
	}
	value, err := strconv.ParseUint(digits, 10, 64)
	if err != nil || value < least || value > most {
		r.fail(n, fmt.Errorf("%q is %s; it must be a whole number from %d to %d, in plain digits", key, clip(n.text), least, most))
	}
	return value
}

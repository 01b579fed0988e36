package tracks

import (
	"fmt"
	"math"

	"ghostline/internal/geom"
)

// Limits of a city.
const (
	MinCityTiles   = 9 // along a side
	MaxCityTiles   = 160
	maxCityOffsetM = 2 * MaxLengthM // leaves room to reverse the longest road
)

// City says which generated city stands round a track, and where. It is scenery, and no car can reach it.
// Copies of a Track share their City, so replace it rather than change it.
type City struct {
	Seed uint64
	Size int // tiles along a side

	Origin     geom.Vec // where in the city the track begins
	HeadingDeg float64  // the way that it points there, clockwise from the city's east
}

// FromTrack returns where a point of the track lies in the city.
func (c *City) FromTrack(p geom.Vec) geom.Vec { return c.Origin.Add(p.World(c.dir())) }

// ToTrack undoes FromTrack.
func (c *City) ToTrack(p geom.Vec) geom.Vec { return p.Sub(c.Origin).Local(c.dir()) }

// From returns the same city for a track that begins at a pose of this one. No city stays none.
func (c *City) From(start Pose) *City {
	if c == nil {
		return nil
	}
	headingDeg := math.Mod(c.HeadingDeg+geom.Degrees(start.Heading), 360)
	return &City{c.Seed, c.Size, c.FromTrack(start.Pos), headingDeg}
}

func (c *City) dir() geom.Vec { return geom.Dir(geom.Radians(c.HeadingDeg)) }

func (c *City) validate() error {
	if c == nil {
		return nil
	}
	if c.Size < MinCityTiles || c.Size > MaxCityTiles {
		return fmt.Errorf("the city's size is %d tiles; it must be from %d to %d", c.Size, MinCityTiles, MaxCityTiles)
	}
	return first(
		within("the track's x in the city", c.Origin.X, -maxCityOffsetM, maxCityOffsetM, "m"),
		within("the track's y in the city", c.Origin.Y, -maxCityOffsetM, maxCityOffsetM, "m"),
		within("the track's heading in the city", c.HeadingDeg, -360, 360, "degrees"),
	)
}

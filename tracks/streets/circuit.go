package streets

import (
	"fmt"
	"slices"

	"ghostline/tracks"
	"ghostline/tracks/internal/random"
)

const (
	// A lap's length in tiles, before its corners are rounded off.
	shortestLap, longestLap = 30, 62

	leastTurnsEachWay = 2
	leastHomeTiles    = 5   // of the straight that holds the start line
	gridM             = 100 // the least of it behind the line

	// Above 16 m, the inside barrier would cut the corner of a building.
	tightestM, widestM = 11, 14
)

// leg is a straight run of a route, from the middle of one corner's tile to the middle of the next.
type leg struct {
	from  Cell
	way   Side
	tiles int
}

// Circuit returns the street circuit of a seed: a loop of 1 to 2.5 km between walls, which never meets itself,
// with its city round it.
func Circuit(seed uint64) tracks.Track {
	const stream = 0xc12c
	d := random.New(seed, stream)
	for citySeed := seed; ; citySeed = d.Uint64() {
		p := generate(citySeed, DefaultSize)
		if route := p.findRoute(d); route != nil {
			return p.track(d, fmt.Sprint("street-", seed), route)
		}
	}
}

// findRoute returns the twistiest of a few raceable loops, or nil in a city that seems to have none.
func (p *Plan) findRoute(d random.Source) (best []leg) {
	const enoughLoops, mostWalks = 6, 5000
	visited := make([]bool, len(p.tiles))
	for walks, loops := 0, 0; walks < mostWalks && loops < enoughLoops; walks++ {
		clear(visited)
		if route := p.wander(d, visited); raceable(route) {
			loops++
			if best == nil || len(route)*lapTiles(best) > len(best)*lapTiles(route) {
				best = route
			}
		}
	}
	return best
}

func lapTiles(route []leg) (tiles int) {
	for _, l := range route {
		tiles += l.tiles
	}
	return tiles
}

// wander drives at random from a place near the centre. It returns the route if that leads back there without
// using any tile twice, and otherwise nil.
func (p *Plan) wander(d random.Source, visited []bool) []leg {
	start := Cell{p.Size/4 + d.IntN(p.Size/2), p.Size/4 + d.IntN(p.Size/2)}
	var route []leg
	at := start
	for steps := 1; steps <= longestLap; steps++ {
		ways := make([]Side, 0, 4)
		for _, s := range Sides() {
			next := at.Next(s)
			if p.At(at).Linked(s) && !visited[p.index(next)] && (next != start || steps >= shortestLap) {
				ways = append(ways, s)
			}
		}
		if len(ways) == 0 {
			return nil
		}
		way := random.Pick(d, ways...)
		if len(route) == 0 || route[len(route)-1].way != way {
			route = append(route, leg{from: at, way: way})
		}
		route[len(route)-1].tiles++
		if at = at.Next(way); at == start {
			return fromLongest(route)
		}
		visited[p.index(at)] = true
	}
	return nil
}

// fromLongest makes a loop begin with its longest leg, once it has joined up any that the walk began partway along.
func fromLongest(route []leg) []leg {
	if last := len(route) - 1; route[last].way == route[0].way {
		route[last].tiles += route[0].tiles
		route = route[1:]
	}
	longest := slices.Index(route, slices.MaxFunc(route, func(a, b leg) int { return a.tiles - b.tiles }))
	return slices.Concat(route[longest:], route[:longest])
}

// raceable reports whether a loop has room for a grid, and enough corners against its own direction.
func raceable(route []leg) bool {
	const rectangle = 4 // each corner against the direction needs one more with it
	return len(route) >= rectangle+2*leastTurnsEachWay && route[0].tiles >= leastHomeTiles
}

// track rounds off a route's corners. The start line is halfway along the first leg, or as far as the grid needs.
func (p *Plan) track(d random.Source, name string, route []leg) tracks.Track {
	radii := make([]float64, len(route)) // of the corner that leads into each leg
	for i := range radii {
		radii[i] = d.Between(tightestM, widestM)
	}
	opening := route[0]
	lineM := max(float64(opening.tiles*TileM/2), radii[0]+gridM)

	wall := tracks.Side{RunOff: tracks.Concrete, Barrier: tracks.Wall}
	road := tracks.Segment{WidthM: 2 * RoadM, EndWidthM: 2 * RoadM, Left: wall, Right: wall}
	var segments []tracks.Segment
	doneM := lineM
	for i, l := range route {
		next, radiusM := route[(i+1)%len(route)], radii[(i+1)%len(route)]
		straight, corner := road, road
		straight.LengthM = float64(l.tiles*TileM) - doneM - radiusM
		corner.Name, corner.Shape, corner.TurnDeg, corner.RadiusM = p.Street(next.from, next.way), tracks.Arc, 90, radiusM
		if next.way == l.way.Left() {
			corner.TurnDeg = -90
		}
		segments, doneM = append(segments, straight, corner), radiusM
	}
	road.LengthM = lineM - doneM

	return tracks.Track{
		Name: name, Theme: "city", Closed: true, Segments: append(segments, road),
		Description: fmt.Sprintf("A street circuit of %d corners that starts on %s.", len(route), p.Street(opening.from, opening.way)),
		City: &tracks.City{
			Seed: p.Seed, Size: p.Size,
			Origin: opening.from.Middle().Along(opening.way.Dir(), lineM), HeadingDeg: float64(90 * int(opening.way)),
		},
	}
}

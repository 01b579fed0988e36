package scenery

import (
	"math"

	"ghostline/internal/geom"
	"ghostline/ui/internal/render/art"
	"ghostline/ui/internal/render/landmark"
	"ghostline/ui/internal/render/mesh"
)

// longestVergeM bounds the work of one landmark.
const longestVergeM = 400.0

// verge is the land on one side of a stretch of road. Its methods put things on it, and return it for the next.
type verge struct {
	*builder
	middleM, halfM float64
	on             art.Side
}

// outsideOf returns the outside of the whole bend that a segment is in. That of a straight is the side away from the
// middle of the track. Both are the same land when the track is reversed.
func (b *builder) outsideOf(segment int) verge {
	segments := b.Course.Track.Segments
	turn, first, last := segments[segment].TurnDeg, segment, segment
	for first > 0 && segments[first-1].TurnDeg*turn > 0 {
		first--
	}
	for last < len(segments)-1 && segments[last+1].TurnDeg*turn > 0 {
		last++
	}
	fromM, toM := b.Course.SegmentStartM[first], b.Course.SegmentStartM[last]+segments[last].Length()
	v := verge{builder: b, middleM: (fromM + toM) / 2, halfM: min(toM-fromM, longestVergeM) / 2}
	if turn == 0 {
		here := b.Course.At(v.middleM)
		for i := range b.Slices {
			turn += here.Dir.Cross(b.Slices[i].Pos.Sub(here.Pos))
		}
	}
	v.on = art.Side(-math.Copysign(1, turn))
	return v
}

func (v verge) opposite() verge {
	v.on = -v.on
	return v
}

// longer returns the verge with so much more at each end.
func (v verge) longer(byM float64) verge {
	v.halfM += byM
	return v
}

// every returns distances along the verge, evenly round its middle.
func (v verge) every(stepM float64) (alongs []float64) {
	count := math.Floor(2 * v.halfM / stepM)
	for i := 0.0; i <= count; i++ {
		alongs = append(alongs, v.middleM+(i-count/2)*stepM)
	}
	return alongs
}

// out returns the place that is so far beyond the barrier.
func (v verge) out(along, outM float64) geom.Vec {
	s := v.cut(along)
	return s.Beside(s.Wall(v.on, outM))
}

// stand builds a model so much farther from the road than it must be, and reports whether there was room.
func (v verge) stand(model landmark.Model, along, fartherM float64) bool {
	const gapM = 1.2
	pos := v.out(along, model.RadiusM+model.HidesM*hidesShare+gapM+fartherM)
	foot, _ := v.terrain.level(pos)
	if model.Afloat && v.wet(pos) < model.RadiusM/2 || !v.settle(foot, model.RadiusM, model.HidesM) {
		return false
	}
	if !model.Afloat {
		v.addFlat(flat{plot: plot{pos, model.RadiusM}})
	}
	frame := mesh.Upright(foot, v.cut(along).Dir, 1)
	frame.Right = mesh.V{}.Along(frame.Right, float64(v.on))
	model.Draw(landmark.Pen{
		Mesh: v.m, Theme: &v.Theme, Frame: frame, Variant: v.landmarks,
		Casting: func(build func()) { v.casting(mesh.Plane{Origin: foot}, build) },
	})
	v.landmarks++
	return true
}

// put builds one model, as near to the road and to the middle of the verge as it fits, or else across the road.
func (v verge) put(model landmark.Model) verge {
	for _, side := range [...]verge{v, v.opposite()} {
		for _, shiftM := range [...]float64{0, 8, -8, 16, -16, 28, -28} {
			for fartherM := 0.0; fartherM <= 12; fartherM += 2 {
				if side.stand(model, v.middleM+shiftM, fartherM) {
					return v
				}
			}
		}
	}
	return v
}

// row lines the verge with a model, wherever there is room.
func (v verge) row(model landmark.Model, stepM float64) verge {
	for _, along := range v.every(stepM) {
		for fartherM := 0.0; fartherM <= 4; fartherM += 2 {
			if v.stand(model, along, fartherM) {
				break
			}
		}
	}
	return v
}

// plant fills the verge with several rows.
func (v verge) plant(model landmark.Model) verge {
	const rows, stepM = 3, 8
	for _, along := range v.every(stepM) {
		for row := range rows {
			v.stand(model, along, 1+float64(row)*stepM)
		}
	}
	return v
}

// scatter strews up to so many of a model over the verge.
func (v verge) scatter(model landmark.Model, count int) verge {
	const triesEach = 5
	deepM := 6 + 4*model.RadiusM
	for tries := triesEach * count; tries > 0 && count > 0; tries-- {
		if v.stand(model, v.middleM+v.between(-v.halfM, v.halfM), v.between(0, deepM)) {
			count--
		}
	}
	return v
}

// flood fills the verge with water, out to twice a radius.
func (v verge) flood(radiusM float64) verge {
	for _, along := range v.every(radiusM / 2) {
		v.addFlat(flat{plot{v.out(along, radiusM), radiusM}, true})
	}
	return v
}

// tulips sows stripes of flowers that follow the road.
func (v verge) tulips() verge {
	const rows, rowM, furrowM, stepM, headlandM = 9, 3.6, 0.8, 7.0, 4.0
	petals := [...]uint32{0xe83848, 0xe83848, 0xfcd030, 0xfcd030, 0xf488bc, 0xf488bc, 0x9058c8, 0xf88c28, 0xf88c28}
	for _, along := range v.every(stepM) {
		v.m.Begin(art.FloorLayer)
		v.m.Soft = mesh.LongEdges
		for row := range rows {
			nearM := headlandM + float64(row)*rowM
			middle := v.out(along, nearM+rowM/2)
			// Where another stretch of road is nearer, its own field grows.
			if v.clearance(middle, nearM) < nearM || v.wet(middle) > -stepM {
				break
			}
			v.claim(middle, rowM/2)
			v.addFlat(flat{plot: plot{middle, rowM}})
			corner := func(aheadM, outM float64) mesh.V {
				p, _ := v.terrain.level(v.out(along+aheadM, nearM+outM))
				return p
			}
			v.m.Flat(v.Theme.Ground(mesh.Hex(petals[row]), mesh.Plane{}).Times(v.between(0.95, 1.02)),
				corner(-stepM/2, 0), corner(stepM/2, 0), corner(stepM/2, rowM-furrowM), corner(-stepM/2, rowM-furrowM))
		}
	}
	return v
}

// runway paints the road itself with a runway's bars, but not over the grid.
func (v verge) runway() verge {
	const stepM, barM, wideM, pitchM = 48.0, 16.0, 0.9, 1.8
	alongs := v.longer(-barM).every(stepM)
	for i, along := range alongs {
		if v.roads.onGrid(along-barM) || v.roads.onGrid(along+barM) {
			continue
		}
		from, to := v.cut(along-barM/2), v.cut(along+barM/2)
		innerM := from.HalfWidth - 3*pitchM - 1
		if i == 0 || i == len(alongs)-1 {
			innerM = pitchM / 2
		}
		v.begin(&from, from.onGround(art.MarkLayer))
		v.m.Soft = mesh.LongEdges
		for offset := max(innerM, pitchM/2); offset < min(from.HalfWidth, to.HalfWidth)-pitchM; offset += pitchM {
			for _, on := range art.BothSides() {
				at := func(m float64) func(*Slice) float64 { return func(*Slice) float64 { return float64(on) * m } }
				v.strip(mesh.Hex(art.White), &from, &to, at(offset), at(offset+wideM))
			}
		}
	}
	return v
}

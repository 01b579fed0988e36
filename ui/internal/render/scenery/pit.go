package scenery

import (
	"math"
	"strconv"

	"ghostline/internal/geom"
	"ghostline/tracks"
	"ghostline/ui/internal/render/art"
	"ghostline/ui/internal/render/mesh"
)

const (
	pitYellow, pitBlue, limitRed = 0xffd23c, 0x1c64c8, 0xdc2828
	// boxesFromShare is how far across the lane the boxes begin. Cars drive through on the near side of it.
	boxesFromShare = 2*tracks.BoxShare - 0.98
	pitWord        = "PIT"
)

// buildPit adds the pit lane, if there is one. It comes before the rest of the scenery, which then keeps clear of it.
func (b pitBuilder) buildPit() {
	lane := b.Course.Lane
	if lane == nil {
		return
	}
	b.paveLane(lane)
	b.raisePitWall(lane)
	for box := range lane.Boxes() {
		b.pitBox(lane, box)
	}
	limit := strconv.Itoa(int(math.Round(lane.LimitKPH)))
	b.limitLine(lane, lane.LimitFromM)
	b.limitLine(lane, lane.LimitToM)
	b.paintInLane(lane, lane.LimitFromM+5, limit)
	b.paintInLane(lane, 0.6*lane.LimitFromM, pitWord)
	for _, intoM := range [...]float64{-50, 0} {
		b.pitSign(lane, intoM, func() { b.pitBoard(art.Side(lane.Side)) })
	}
	b.pitSign(lane, lane.LimitFromM, func() { b.roundel(limit, limitRed) })
	b.pitSign(lane, lane.LimitToM, func() { b.roundel("GO", 0x1ca85a) })
}

// amongGarages reports whether the pit lane's garages stand behind a barrier.
func (b pitBuilder) amongGarages(s *Slice, on art.Side) bool {
	lane := b.Course.Lane
	if lane == nil || art.Side(lane.Side) != on {
		return false
	}
	into := b.Course.IntoLane(s.Along)
	return into > lane.BoxM(0)-bayM && into < lane.BoxM(lane.Boxes()-1)+0.75*bayM
}

func (b pitBuilder) inLane(intoM float64) Slice {
	return b.cut(b.Course.Wrap(b.Course.Lane.EntryM + intoM))
}

// eachLaneSlice cuts a part of the lane into slices that begin and end exactly with it.
func (b pitBuilder) eachLaneSlice(fromM, toM float64, do func(i int, s, next *Slice)) {
	count := math.Ceil((toM - fromM) / WantSliceM)
	for i := 0.0; i < count; i++ {
		s, next := b.inLane(geom.Lerp(fromM, toM, i/count)), b.inLane(geom.Lerp(fromM, toM, (i+1)/count))
		do(int(i), &s, &next)
	}
}

// across gives the offset a share of the way across the lane at its full width, and so far further out.
func across(lane *tracks.Lane, share, outM float64) func(*Slice) float64 {
	return func(s *Slice) float64 { return lane.Offset(&s.Point, share) + lane.Side*outM }
}

func (b pitBuilder) paveLane(lane *tracks.Lane) {
	on, paint := art.Side(lane.Side), mesh.Hex(art.White).Times(b.Theme.Gleam())
	rim := func(inM float64) func(*Slice) float64 {
		return func(s *Slice) float64 { return s.edge(on, max(math.Abs(s.ApronM)-inM, 0)) }
	}
	b.eachLaneSlice(0, lane.LengthM, func(i int, s, next *Slice) {
		b.begin(s, s.onGround(art.MarkLayer))
		b.strip(b.roads.roadway(s, i).Times(1.1), s, next, edgeOn(on, 0), rim(0))
		b.m.Soft = mesh.LongEdges
		b.strip(paint.Times(0.94), s, next, rim(lineM), rim(0))
	})
	// A yellow line leads to each end of the wall, from where the lane is wide enough to have one.
	guide := func(i int, s, next *Slice) {
		if min(math.Abs(s.ApronM), math.Abs(next.ApronM)) > tracks.PitWallFarM+lane.WidthM/2 || i%2 == 0 && math.Abs(s.ApronM) > tracks.PitWallFarM {
			b.begin(s, s.onGround(art.SkidLayer))
			b.m.Soft = mesh.LongEdges
			b.strip(mesh.Hex(pitYellow).Times(b.Theme.Gleam()), s, next, edgeOn(on, tracks.PitWallNearM+0.15), edgeOn(on, tracks.PitWallFarM-0.15))
		}
	}
	b.eachLaneSlice(0, lane.LimitFromM, guide)
	b.eachLaneSlice(lane.LimitToM, lane.LengthM, guide)
}

func (b pitBuilder) raisePitWall(lane *tracks.Lane) {
	const heightM = 1.0
	on := art.Side(lane.Side)
	b.eachLaneSlice(lane.LimitFromM, lane.LimitToM, func(i int, s, next *Slice) {
		c := mesh.Hex(art.White).Mix(mesh.Hex(pitBlue), float64(i/2%2))
		if i == 0 {
			c = mesh.Hex(pitYellow)
		}
		near, far := edgeOn(on, tracks.PitWallNearM), edgeOn(on, tracks.PitWallFarM)
		foot := [4]mesh.V{s.at(near(s)), next.at(near(next)), next.at(far(next)), s.at(far(s))}
		var top [4]mesh.V
		for k := range foot {
			top[k] = foot[k].Up(heightM)
		}
		model := func() {
			b.begin(s, s.Standing())
			b.m.Soft = mesh.LongEdges
			b.m.Block(c, c, foot, top)
		}
		if s.Deck {
			model() // its shadow would fall on the wrong ground
		} else {
			b.casting(s.plane(), model)
		}
	})
}

// pitBox paints a box, and builds its garage where there is ground for one.
func (b pitBuilder) pitBox(lane *tracks.Lane, box int) {
	const halfM, paintM, garageM = tracks.BoxLengthM/2.0 - 0.5, 0.22, tracks.GarageDepthM / 2.0
	middleM, team := lane.BoxM(box), art.PaintOf(box).Body()
	patch := func(c mesh.Colour, fromM, toM, inM float64) {
		s, next := b.inLane(middleM+fromM), b.inLane(middleM+toM)
		b.strip(c, &s, &next, across(lane, boxesFromShare, inM), across(lane, 1, -0.4-inM))
	}
	s := b.inLane(middleM)
	b.begin(&s, s.onGround(art.SkidLayer))
	b.m.Soft = mesh.AllEdges
	patch(team.Times(b.Theme.Gleam()), -halfM, halfM, 0)
	patch(b.roads.roadway(&s, 0).Mix(team, 0.2), paintM-halfM, halfM-paintM, paintM)

	on := art.Side(lane.Side)
	pos := s.Beside(s.Wall(on, garageM+0.7))
	if s.Deck || s.Beneath || b.clearance(pos, garageM+1) < garageM {
		return
	}
	b.claim(pos, bayM/2)
	b.trackside.standOn(mesh.Plane{Origin: mesh.At(pos, s.HeightAt(s.Wall(on, 0))), Rise: s.Dir.Scale(s.Slope)}, &s, on, func() { b.buildings.teamGarage(team) })
}

func (b pitBuilder) limitLine(lane *tracks.Lane, intoM float64) {
	s, next := b.inLane(intoM-0.35), b.inLane(intoM+0.35)
	b.begin(&s, s.onGround(art.SkidLayer))
	b.m.Soft = mesh.AllEdges
	b.strip(mesh.Hex(art.White).Times(b.Theme.Gleam()), &s, &next, across(lane, 0, 0), across(lane, 1, 0))
}

func (b pitBuilder) paintInLane(lane *tracks.Lane, intoM float64, word string) {
	s := b.inLane(intoM)
	pitch := min(lane.WidthM/4.5, 1.9)
	b.begin(&s, s.onGround(art.SkidLayer))
	b.m.Frame, b.m.Soft = mesh.Resting(s.plane(), s.Dir), mesh.AllEdges
	ink := b.Theme.Ground(mesh.Hex(art.White).Times(b.Theme.Gleam()), s.plane())
	size := art.Lettering{TallM: 4, WideM: 0.6 * pitch, GapM: 0.4 * pitch, StrokeM: 0.2 * pitch}
	size.Write(b.m, ink, []byte(word), mesh.P(0, lane.Offset(&s.Point, 0.46), 0))
}

func (b pitBuilder) pitSign(lane *tracks.Lane, intoM float64, face func()) {
	s := b.inLane(intoM)
	if foot, built := b.trackside.sign(&s, art.Side(lane.Side), face); built {
		b.claim(foot.Plan(), 3)
	}
}

func (b pitBuilder) roundel(word string, ring uint32) {
	const radiusM, sides = 1.6, 16
	b.m.Soft = mesh.NoEdges
	b.m.Disc(mesh.Hex(ring), 1, sides, mesh.V{}, radiusM, radiusM)
	b.m.Disc(mesh.Hex(art.White), 1, sides, mesh.V{}, 0.78*radiusM, 0.78*radiusM)
	b.m.Soft = mesh.AllEdges
	pitch := 1.7 / float64(len(word))
	art.Lettering{TallM: 1.1, WideM: 0.6 * pitch, GapM: 0.4 * pitch, StrokeM: 0.2}.Write(b.m, mesh.Hex(art.Charcoal), []byte(word), mesh.V{})
}

// pitBoard names the lane, and points to its side.
func (b pitBuilder) pitBoard(on art.Side) {
	k, board := float64(on), mesh.Rect(-1, 1, -2.1, 2.1, 0)
	b.m.Flat(mesh.Hex(pitBlue), board[:]...)
	art.Lettering{TallM: 1.1, WideM: 0.55, GapM: 0.3, StrokeM: 0.2}.Write(b.m, mesh.Hex(art.White), []byte(pitWord), mesh.P(0, -0.55*k, 0))
	b.m.Lamp(mesh.Hex(pitYellow), mesh.P(0, 0, -1), mesh.P(-0.6, k, 0), mesh.P(0.6, k, 0), mesh.P(0, 1.8*k, 0))
}

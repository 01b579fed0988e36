package scene

import (
	"math"

	"ghostline/internal/geom"
	"ghostline/ui/internal/render/mesh"
)

const (
	buntingEveryM, hoardingEveryM = 170.0, 45.0
	// Bunting and hoardings keep to bends that are gentler than this, where they distract from nothing.
	gentleRadiusM = 90.0
)

// dress adds what makes a road a race meeting.
func (b *builder) dress() {
	b.hangBunting()
	for i := range int(b.course.LengthM / hoardingEveryM) {
		if along := (float64(i) + 0.3) * hoardingEveryM; b.gentle(along) {
			b.hoarding(along, bothSides()[i%2], i)
		}
	}
	b.paintName()
}

func (b *builder) gentle(along float64) bool {
	return math.Abs(b.course.CurvatureAt(along)) < 1/gentleRadiusM && math.Abs(b.course.Gap(along, b.course.StartM)) > 60
}

func (b *builder) hangBunting() {
	for along := 0.0; along < b.course.LengthM; along += 10 {
		if b.gentle(along) && b.bunting(along) {
			along += buntingEveryM
		}
	}
}

// bunting hangs a string of pennants over the road, and reports whether there was room for its poles.
func (b *builder) bunting(along float64) bool {
	const poleM, sagM, pennantM, dropM = 7.0, 1.3, 1.25, 0.95
	s := b.cut(along)
	var tops [2]mesh.V
	for k, on := range bothSides() {
		foot, free := b.atBarrier(&s, on, 0.2)
		if !free {
			return false
		}
		tops[k] = foot.Up(poleM)
	}
	for _, top := range tops {
		foot := top.Up(-poleM)
		b.casting(mesh.Plane{Origin: foot}, func() {
			b.m.Begin(standingLayer)
			b.m.Soft = mesh.AllEdges
			b.post(foot, 0.09, poleM, mesh.Hex(white))
		})
	}
	count := int(tops[0].Plan().Dist(tops[1].Plan()) / pennantM)
	hang := func(i float64) mesh.V {
		t := i / float64(count)
		return tops[0].Lerp(tops[1], t).Up(-4 * sagM * t * (1 - t))
	}
	for i := range count {
		from, to := hang(float64(i)), hang(float64(i+1))
		// A breeze lifts each pennant, so that it shows from above too.
		tip := from.Lerp(to, 0.5).Up(-0.7*dropM).Along(mesh.At(s.Dir, 0), -0.7*dropM)
		b.casting(s.plane(), func() {
			b.m.Begin(overheadLayer)
			b.m.Soft = mesh.AllEdges
			b.m.Flat(PaintOf([...]int{0, 5, 1, 2, 4, 5}[i%6]).colour(), from, to, tip)
		})
	}
	return true
}

// hoarding puts up a board that leans back, to face the cars that come up to it.
func (b *builder) hoarding(along float64, on side, i int) {
	const halfM, lowM, slopeM, leanRad = 2.9, 0.5, 1.5, 0.6
	s := b.cut(along)
	foot, free := b.atBarrier(&s, on, halfM)
	if !free || math.Abs(b.land(foot.Plan()).Z-foot.Z) > 1 {
		return
	}
	paint := PaintOf([...]int{3, 0, 12, 4, 2}[i%5])
	b.casting(mesh.Plane{Origin: foot}, func() {
		b.m.Begin(standingLayer)
		b.m.Frame, b.m.Soft = mesh.Upright(foot, geom.Dir(s.Heading+0.35*float64(on)), 1), mesh.AllEdges
		for _, leg := range bothSides() {
			b.post(mesh.P(0.1, (halfM-0.4)*float64(leg), 0), 0.08, lowM+0.2, mesh.Hex(charcoal))
		}
		level := b.m.Frame
		up, out := level.Up.Along(level.Ahead, leanRad).Unit(), level.Up.Along(level.Ahead, -1/leanRad).Unit()
		b.m.Frame = mesh.Frame{Origin: foot.Up(lowM), Ahead: up, Right: level.Right, Up: out}
		board := mesh.Rect(0, slopeM, -halfM, halfM, 0)
		b.m.Flat(paint.colour().Times(0.95), board[:]...)
		size := lettering{tallM: 0.75, wideM: 0.33, gapM: 0.27, strokeM: 0.11}
		size.write(b.m, mesh.Hex(paint.stripe), []byte(gameName), mesh.P(slopeM/2, 0, 0))
	})
}

const gameName = "GHOSTLINE"

// paintName writes across the road, just past the start line.
func (b *builder) paintName() {
	s := b.cut(b.course.StartM + 16)
	pitch := min(2*(s.HalfWidth-1.2)/float64(len(gameName)), 1.4)
	b.begin(&s, s.onGround(markLayer))
	b.m.Frame, b.m.Soft = mesh.Resting(s.plane(), s.Dir), mesh.AllEdges
	ink := b.theme.ground(b.roadway(&s, 0).Mix(mesh.Hex(white), 0.55), s.plane())
	lettering{tallM: 3.4, wideM: 0.56 * pitch, gapM: 0.44 * pitch, strokeM: 0.2 * pitch}.write(b.m, ink, []byte(gameName), mesh.V{})
}

// camper adds a spectator's van, from the ground up.
func (b *builder) camper() {
	const halfM, wideM, waistM, topM = 2.1, 0.95, 1.15, 2.0
	paint := PaintOf(b.random.IntN(8)).colour()
	for _, x := range [...]float64{-1.3, 1.3} {
		b.m.Box(mesh.Hex(charcoal), mesh.P(x-0.35, -wideM, 0), mesh.P(x+0.35, wideM, 0.4))
	}
	b.m.Box(paint, mesh.P(-halfM, -wideM, 0.35), mesh.P(halfM, wideM, waistM))
	b.m.Block(mesh.Hex(glass).Times(1.6), mesh.Colour{}, mesh.Rect(0.05-halfM, halfM-0.2, 0.05-wideM, wideM-0.05, waistM),
		mesh.Rect(0.1-halfM, halfM-0.6, 0.1-wideM, wideM-0.1, topM-0.3))
	b.m.Block(mesh.Hex(white), mesh.Hex(white), mesh.Rect(0.05-halfM, halfM-0.5, 0.05-wideM, wideM-0.05, topM-0.3),
		mesh.Rect(0.3-halfM, halfM-0.8, 0.25-wideM, wideM-0.25, topM))
}

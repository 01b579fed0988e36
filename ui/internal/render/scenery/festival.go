package scenery

import (
	"math"
	"strings"

	"ghostline/internal/geom"
	"ghostline/ui/internal/render/art"
	"ghostline/ui/internal/render/mesh"
)

const (
	buntingEveryM, hoardingEveryM = 170.0, 45.0
	// Bunting and hoardings keep to bends that are gentler than this, where they distract from nothing.
	gentleRadiusM = 100.0
)

// dress adds what makes a road a race meeting.
func (b tracksideBuilder) dress() {
	b.hangBunting()
	for i := range int(b.Course.LengthM / hoardingEveryM) {
		if along := (float64(i) + 0.3) * hoardingEveryM; b.gentle(along) {
			b.hoarding(along, art.BothSides()[i%2], i)
		}
	}
	b.paintName()
}

func (b tracksideBuilder) gentle(along float64) bool {
	return math.Abs(b.Course.CurvatureAt(along)) < 1/gentleRadiusM && math.Abs(b.Course.Gap(along, b.Course.StartM)) > 60
}

func (b tracksideBuilder) hangBunting() {
	if b.Theme.Wild {
		return
	}
	for along := 0.0; along < b.Course.LengthM; along += 10 {
		if b.gentle(along) && b.bunting(along) {
			along += buntingEveryM
		}
	}
}

// bunting hangs a string of pennants over the road, and reports whether there was room for its poles.
func (b tracksideBuilder) bunting(along float64) bool {
	const poleM, sagM, pennantM, dropM = 7.0, 1.3, 1.25, 0.95
	s := b.cut(along)
	var tops [2]mesh.V
	for k, on := range art.BothSides() {
		foot, free := b.atBarrier(&s, on, 0.2)
		if !free {
			return false
		}
		tops[k] = foot.Up(poleM)
	}
	for _, top := range tops {
		foot := top.Up(-poleM)
		b.casting(mesh.Plane{Origin: foot}, func() {
			b.m.Begin(art.StandingLayer)
			b.m.Soft = mesh.AllEdges
			b.post(foot, 0.09, poleM, mesh.Hex(art.White))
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
			b.m.Begin(art.OverheadLayer)
			b.m.Soft = mesh.AllEdges
			b.m.Flat(art.PaintOf([...]int{0, 5, 1, 2, 4, 5}[i%6]).Body(), from, to, tip)
		})
	}
	return true
}

// hoarding puts up a board that leans back, to face the cars that come up to it.
func (b tracksideBuilder) hoarding(along float64, on art.Side, i int) {
	const halfM, lowM, slopeM, leanRad = 2.9, 0.5, 1.5, 0.6
	s := b.cut(along)
	foot, free := b.atBarrier(&s, on, halfM)
	if !free || b.wet(foot.Plan()) > 0 || math.Abs(b.terrain.land(foot.Plan()).Z-foot.Z) > 1 {
		return
	}
	advert := advertAt(int(b.seed%1000) + i)
	paint := art.PaintOf(advert.paint)
	b.casting(mesh.Plane{Origin: foot}, func() {
		b.m.Begin(art.StandingLayer)
		b.m.Frame, b.m.Soft = mesh.Upright(foot, geom.Dir(s.Heading+0.35*float64(on)), 1), mesh.AllEdges
		for _, leg := range art.BothSides() {
			b.post(mesh.P(0.1, (halfM-0.4)*float64(leg), 0), 0.08, lowM+0.2, mesh.Hex(art.Charcoal))
		}
		level := b.m.Frame
		up, out := level.Up.Along(level.Ahead, leanRad).Unit(), level.Up.Along(level.Ahead, -1/leanRad).Unit()
		b.m.Frame = mesh.Frame{Origin: foot.Up(lowM), Ahead: up, Right: level.Right, Up: out}
		board := mesh.Rect(0, slopeM, -halfM, halfM, 0)
		b.m.Flat(paint.Body().Times(0.95), board[:]...)
		pitch := 2 * (halfM - 0.2) / float64(len(advert.words))
		size := art.Lettering{TallM: 0.8, WideM: 0.55 * pitch, GapM: 0.45 * pitch, StrokeM: 0.19 * pitch}
		size.Write(b.m, mesh.Hex(paint.Stripe), []byte(advert.words), mesh.P(slopeM/2, 0, 0))
	})
}

const gameName = "GHOSTLINE"

// advert is what a hoarding says, and on which paint.
type advert struct {
	words string
	paint int
}

// advertAt returns the i-th of the adverts, which come round again. But for the game's own, they are for nothing real.
func advertAt(i int) advert {
	adverts := [...]advert{
		{gameName, 3}, {"LOW PING", 2}, {"JITTER TEA", 4}, {"LATE APEX", 12}, {"50 HZ FM", 8}, {"LAG OIL", 0},
		{"MORE GRIP", 5}, {"PIT PIES", 7}, {"DRIFTWOOD", 14}, {"UDP POST", 10}, {"KERB COLA", 13},
	}
	return adverts[i%len(adverts)]
}

// paintName writes the track's name across the road, just past the start line. If that has other signs than it can
// write, or too many, it writes the game's.
func (b tracksideBuilder) paintName() {
	const mostLetters = 10
	name := strings.ToUpper(b.Course.Track.Name)
	if len(name) > mostLetters || strings.Trim(name, "ABCDEFGHIJKLMNOPQRSTUVWXYZ0123456789 ") != "" {
		name = gameName
	}
	s := b.cut(b.Course.StartM + 16)
	pitch := min(2*(s.HalfWidth-1.2)/float64(len(name)), 1.4)
	b.begin(&s, s.onGround(art.MarkLayer))
	b.m.Frame, b.m.Soft = mesh.Resting(s.plane(), s.Dir), mesh.AllEdges
	ink := b.Theme.Ground(b.roads.roadway(&s, 0).Mix(mesh.Hex(art.White), 0.55), s.plane())
	art.Lettering{TallM: 3.4, WideM: 0.56 * pitch, GapM: 0.44 * pitch, StrokeM: 0.2 * pitch}.Write(b.m, ink, []byte(name), mesh.V{})
}

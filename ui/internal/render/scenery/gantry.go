package scenery

import (
	"math"

	"ghostline/game"
	"ghostline/ui/internal/render/art"
	"ghostline/ui/internal/render/mesh"
)

const (
	beamLowM, beamHighM, beamHalfM = 5.2, 6.6, 0.45
	startLamps                     = 3
)

// gantry builds an arch over the road, and returns the frame of the middle of its beam's foot.
func (b roadBuilder) gantry(along float64) mesh.Frame {
	s := b.cut(along + 1.2)
	left, right := s.Wall(-1, 1), s.Wall(1, 1)
	base := max(s.HeightAt(left), s.HeightAt(right))
	frame, accent := mesh.Upright(mesh.At(s.Pos, base), s.Dir, 1), mesh.Hex(b.Theme.Accent)
	leg := mesh.Hex(art.White)
	if b.Theme.Wooded {
		leg = mesh.Hex(art.Timber).Times(1.3)
	}
	for _, offset := range [...]float64{left, right} {
		b.claim(s.Beside(offset), 0.6)
		b.casting(s.plane(), func() {
			b.begin(&s, s.Standing())
			b.m.Frame, b.m.Soft = frame, mesh.AllEdges
			b.m.Box(leg, mesh.P(-0.4, offset-0.4, s.HeightAt(offset)-base), mesh.P(0.4, offset+0.4, beamLowM))
		})
	}
	b.casting(s.plane(), func() {
		b.begin(&s, art.OverheadLayer)
		b.m.Frame, b.m.Soft = frame, mesh.AllEdges
		b.m.Box(accent, mesh.P(-beamHalfM, left-0.6, beamLowM), mesh.P(beamHalfM, right+0.6, beamHighM))
		const squareM = (beamHighM - beamLowM) / 2
		b.m.Soft = mesh.NoEdges
		for k := math.Ceil(left/squareM) + 2; k < right/squareM-3; k++ {
			for row := range 2 {
				y, z := k*squareM, beamLowM+float64(row)*squareM
				b.m.Lamp(chequered(int(k)+row).Times(0.92), mesh.P(0, y, z), art.Upright(-beamHalfM, y, y+squareM, z, z+squareM)...)
			}
		}
	})
	frame.Origin = frame.Origin.Up(beamLowM)
	return frame
}

// startSignal returns how many lamps are lit, and whether they are green. One more turns red each second.
func startSignal(tick float64) (lit int, green bool) {
	toGo := (float64(game.StartTick) - tick) / game.TicksPerSecond
	if toGo <= 0 {
		return startLamps, true
	}
	return max(startLamps+1-int(math.Ceil(toGo)), 0), false
}

// AddSignal adds the start lights, on a board that leans back to face the camera.
func (w *Site) AddSignal(m *mesh.Mesh, tick float64) {
	const halfM, heightM, leanM, spacingM, radiusM = 2.7, 1.7, 0.9, 1.7, 0.62
	m.Begin(art.SignalLayer)
	m.Frame, m.Soft = w.signal, mesh.AllEdges
	on := func(y, up float64) mesh.V { return mesh.P(-beamHalfM-leanM*(1-up/heightM), y, up-0.1) }
	behind := mesh.P(0, 0, -1)
	m.Lamp(mesh.Hex(art.Charcoal).Times(0.6), behind, on(-halfM, 0), on(halfM, 0), on(halfM, heightM), on(-halfM, heightM))
	lit, green := startSignal(tick)
	for i := range startLamps {
		colour := mesh.Hex(0x4a3c40)
		if green {
			colour = mesh.Hex(0x3cf078)
		} else if i < lit {
			colour = mesh.Hex(0xff3028)
		}
		var disc [10]mesh.V
		for k := range disc {
			sin, cos := math.Sincos(float64(k) * 2 * math.Pi / float64(len(disc)))
			disc[k] = on(float64(i-1)*spacingM+cos*radiusM, heightM/2+sin*radiusM*0.9)
		}
		m.Lamp(colour, behind, disc[:]...)
	}
}

// banner writes on the beam of an arch, whose frame is that of the beam's foot.
func (b roadBuilder) banner(beam mesh.Frame, word string) {
	const tallM = beamHighM - beamLowM
	b.m.Begin(art.SignalLayer)
	b.m.Soft = mesh.AllEdges
	b.m.Frame = mesh.Frame{Origin: beam.Place(mesh.P(-beamHalfM, 0, tallM/2)), Ahead: beam.Up, Right: beam.Right, Up: mesh.V{}.Sub(beam.Ahead)}
	board := mesh.Rect(-tallM/2, tallM/2, -3.2, 3.2, 0)
	b.m.Lamp(mesh.Hex(b.Theme.Accent), mesh.P(0, 0, -1), board[:]...)
	art.Lettering{TallM: 0.95, WideM: 0.56, GapM: 0.38, StrokeM: 0.19}.Write(b.m, mesh.Hex(art.White), []byte(word), mesh.V{})
}

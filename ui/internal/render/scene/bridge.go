package scene

import (
	"ghostline/internal/geom"
	"ghostline/ui/internal/render/art"
	"ghostline/ui/internal/render/mesh"
	"ghostline/ui/internal/render/scenery"
)

// A bridge that would hide the followed car keeps this much of its opacity. It begins to fade this far before.
const thinnestVeil, veilFadeM = 0.28, 18.0

// divide is the bridge nearest to the camera, as a wall that splits the world. What stands beyond it cannot hide
// anything on this side, and so is painted before the bridge.
type divide struct {
	bridge *scenery.Slice // or nil
	eyeM   float64        // the eye's offset from it
}

func (w *World) divideFor(focus, eye geom.Vec) divide {
	var d divide
	least := art.SightM
	for s := range w.Bridges.Near(focus, art.SightM) {
		if distance := s.Pos.Dist(focus); distance < least {
			least, d = distance, divide{s, s.Dir.Cross(eye.Sub(s.Pos))}
		}
	}
	return d
}

func (d divide) layerOf(p *mesh.Piece) mesh.Layer {
	if d.bridge == nil || p.Layer != art.StandingLayer || p.Veiled {
		return p.Layer
	}
	offset, left, right := d.bridge.Dir.Cross(p.Centre().Plan().Sub(d.bridge.Pos)), d.bridge.Wall(-1, 1), d.bridge.Wall(1, 1)
	if offset < left && d.eyeM > left || offset > right && d.eyeM < right {
		return art.BeneathLayer
	}
	return art.StandingLayer
}

// veil returns the opacity of bridges, which thin out as they come between the eye and the followed car.
func (w *World) veil(cam *Camera, eye mesh.V) float64 {
	if !w.SliceAt(cam.along).Beneath {
		return 1
	}
	least := veilFadeM
	for i := range w.Pieces.Near(cam.focus.Plan(), scenery.WidestM) {
		piece := &w.Mesh.Pieces[i]
		if piece.Layer != art.DeckLayer || piece.Lo.Z < cam.focus.Z+scenery.HeadroomM/2 {
			continue
		}
		sight := cam.focus.Lerp(eye, (piece.Centre().Z-cam.focus.Z)/(eye.Z-cam.focus.Z)).Plan()
		within := geom.Vec{X: geom.Clamp(sight.X, piece.Lo.X, piece.Hi.X), Y: geom.Clamp(sight.Y, piece.Lo.Y, piece.Hi.Y)}
		least = min(least, within.Dist(sight))
	}
	return geom.Lerp(thinnestVeil, 1, art.Smoothstep(veilFadeM/3, veilFadeM, least))
}

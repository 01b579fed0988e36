package bodywork

import (
	"ghostline/internal/geom"
	"ghostline/ui/internal/render/art"
	"ghostline/ui/internal/render/mesh"
)

// The models are in metres, with X ahead, Y to the right and Z up. A driver sees a car from above and behind, and about
// 50 pixels wide, so each is told by its plan and by a few bold shapes.

// saloonDents are on the bonnet and the tail of a car that has them.
func saloonDents() []geom.Vec {
	return []geom.Vec{xy(1.75, -0.35), xy(-1.7, 0.45), xy(1.25, 0.45), xy(-1.6, -0.5), xy(1.8, 0.25)}
}

// classic is a wedge with a wing.
func classic() *Body {
	const sillM, waistM, roofM, wingM, scuttleX, backX = 0.2, 0.84, 1.28, 1.26, 0.85, tailM + 0.08
	hull := &part{dents: saloonDents(), dentM: 0.36}
	hull.level(dark, 1.6, noseM+0.06, -0.88, 0.88, sillM)
	hull.hull(shaded, dark,
		section{backX, sillM, waistM, 0.8, 0},
		section{scuttleX, sillM, waistM, 0.8, 0},
		section{noseM, sillM, 0.52, 0.62, 0})
	// bonnet returns the place at a share of the way down the bonnet, and of the way out to its edge.
	bonnet := func(down, out float64) geom.Vec { return xy(scuttleX, out*0.8).Lerp(xy(noseM, out*0.62), down) }
	hull.onTop(stripe, bonnet(0, -0.24), bonnet(1, -0.28), bonnet(1, 0.28), bonnet(0, 0.24))
	hull.band(dark, backX+0.1, -1.5, -0.5, 0.5)

	roof := block(glass, body, mesh.Rect(-1.35, scuttleX, -0.74, 0.74, waistM), mesh.Rect(-0.95, 0.3, -0.64, 0.64, roofM))
	roof.level(stripe, -0.95, 0.3, -0.17, 0.17, roofM)
	roof.roundel = roundel{mesh.P(-0.325, 0, roofM), 0.63}

	struts, wing := new(part), &part{mount: wingMount}
	wing.level(stripe, tailM+0.05, tailM+0.4, -0.92, 0.92, wingM)
	for _, on := range art.BothSides() {
		k := float64(on)
		hull.onTop(headLamp, bonnet(0.76, 0.55*k), bonnet(0.97, 0.5*k), bonnet(0.97, 0.95*k), bonnet(0.7, 0.95*k))
		hull.end(tailLamp, backX, 0.22*k, 0.76*k, 0.48, 0.76)
		y := 0.55 * k
		struts.plate(dark, mesh.P(-1.55, y, waistM), mesh.P(-1.85, y, waistM), mesh.P(-1.95, y, wingM), mesh.P(-1.7, y, wingM))
		wing.level(body, tailM, tailM+0.5, 0.74*k, 0.95*k, wingM+0.04)
	}
	road := tyre{0.39, 0.4, steel, 0.55}
	return assemble(0.1, 0.035, append(wheels(road, road), hull, roof, struts, wing))
}

// rally is a tall hatchback on soft springs, with a spoiler on its roof, spot lamps and mud flaps.
func rally() *Body {
	const waistM, roofM, halfM, backX, frontX = 0.96, 1.52, 0.78, -1.92, 1.95
	hull := &part{dents: saloonDents(), dentM: 0.3}
	hull.hull(shaded, shaded,
		section{backX, 0.32, waistM, halfM, 0.06},
		section{0.85, 0.32, waistM, halfM, 0.06},
		section{frontX, 0.32, 0.82, 0.74, 0.1})
	hull.onTop(stripe, xy(0.85, -0.62), xy(frontX, -0.14), xy(frontX, 0.14), xy(0.85, 0.62))
	hull.onTop(body, xy(0.85, -0.3), xy(1.5, 0), xy(0.85, 0.3))
	hull.flanks(stripe, halfM, xy(-0.8, 0.32), xy(-0.3, 0.32), xy(0.3, 0.9), xy(-0.2, 0.9))
	hull.flanks(stripe, halfM, xy(-0.15, 0.32), xy(0.05, 0.32), xy(0.65, 0.9), xy(0.45, 0.9))
	hull.end(dark, backX, -halfM, halfM, 0.32, 0.52)
	hull.end(dark, frontX, -0.74, 0.74, 0.32, 0.52)

	roof := cabin(mesh.Rect(backX+0.04, 0.85, -0.72, 0.72, waistM), mesh.Rect(-1.45, 0.3, -0.62, 0.62, roofM))
	roof.flanks(body, 0.672, xy(-0.72, 1.02), xy(-0.56, 1.02), xy(-0.56, 1.46), xy(-0.72, 1.46))
	roof.roundel = roundel{mesh.P(-0.68, 0, roofM), 0.56}
	scoop := block(dark, body, mesh.Rect(-0.1, 0.28, -0.26, 0.26, roofM), [4]mesh.V{
		mesh.P(-0.1, -0.22, roofM+0.02), mesh.P(0.28, -0.26, roofM+0.13), mesh.P(0.28, 0.26, roofM+0.13), mesh.P(-0.1, 0.22, roofM+0.02),
	})
	spoiler := &part{mount: wingMount}
	spoiler.plate(stripe, mesh.P(-1.4, -0.66, roofM), mesh.P(-1.4, 0.66, roofM), mesh.P(-1.85, 0.72, roofM+0.16), mesh.P(-1.85, -0.72, roofM+0.16))

	knobbly := tyre{0.41, 0.34, steel, 0.62}
	parts := append(wheels(knobbly, knobbly), hull, roof, scoop, spoiler)
	for _, on := range art.BothSides() {
		k := float64(on)
		hull.end(tailLamp, backX, 0.36*k, 0.74*k, 0.6, 0.88)
		arch := block(body, body, mesh.Rect(-1.85, -0.72, halfM*k, 1.02*k, 0.8), mesh.Rect(-1.66, -0.92, halfM*k, 0.94*k, waistM-0.04))
		flap := new(part).plate(stripe, mesh.P(-1.8, halfM*k, 0.78), mesh.P(-1.8, 1.05*k, 0.78), mesh.P(-2.08, 1.05*k, 0.14), mesh.P(-2.08, halfM*k, 0.14))
		parts = append(parts, arch, flap, spotLamp(frontX, 0.18*k, 0.86), spotLamp(frontX, 0.54*k, 0.8))
	}
	return assemble(0.13, 0.06, parts)
}

func spotLamp(x, y, z float64) *part {
	ring := func(x, radiusM float64) []mesh.V {
		return circle(6, mesh.P(x, y, z), mesh.V{Y: 1}, mesh.V{Z: 1}, radiusM)
	}
	p := new(part).loft(steel, headLamp, ring(x, 0.13), ring(noseM+0.03, 0.19))
	p.face(steel, mesh.P(noseM, y, z), ring(x, 0.13)...)
	return p
}

// muscle is a long bonnet with a blower through it, twin stripes, chrome and fat rear tyres.
func muscle() *Body {
	const waistM, roofM, halfM, backX, frontX = 0.88, 1.27, 0.84, -2.02, 2.02
	hull := &part{dents: saloonDents(), dentM: 0.32}
	hull.hull(dark, dark,
		section{backX, 0.34, waistM, halfM, 0.08},
		section{1.3, 0.22, waistM, halfM, 0.08},
		section{frontX, 0.26, 0.78, 0.82, 0.08})
	hull.end(tailLamp, backX, -0.76, 0.76, 0.56, 0.78)

	roof := cabin(mesh.Rect(-1.62, 0.28, -0.74, 0.74, waistM), mesh.Rect(-1.1, -0.1, -0.6, 0.6, roofM))
	roof.roundel = roundel{mesh.P(-0.6, 0, roofM), 0.5}
	ducktail := block(shaded, body, mesh.Rect(backX, -1.72, -0.76, 0.76, waistM), [4]mesh.V{
		mesh.P(tailM, -0.78, waistM+0.17), mesh.P(-1.72, -0.76, waistM+0.01), mesh.P(-1.72, 0.76, waistM+0.01), mesh.P(tailM, 0.78, waistM+0.17),
	})
	blower := box(dark, 0.78, 1.2, -0.2, 0.2, waistM, waistM+0.14)
	intake := block(steel, steel, mesh.Rect(0.72, 1.3, -0.26, 0.26, waistM+0.14), mesh.Rect(0.86, 1.3, -0.26, 0.26, waistM+0.32))
	intake.end(tailLamp, 1.3, -0.21, 0.21, waistM+0.18, waistM+0.28)

	parts := append(wheels(tyre{0.38, 0.3, steel, 0.62}, tyre{0.43, 0.34, steel, 0.55}), hull, roof, ducktail, blower, intake,
		box(steel, tailM-0.04, backX, -0.86, 0.86, 0.34, 0.48), box(steel, frontX, noseM+0.02, -0.84, 0.84, 0.28, 0.42))
	for _, on := range art.BothSides() {
		k := float64(on)
		inner, outer := 0.07*k, 0.34*k
		hull.band(stripe, backX, frontX, inner, outer)
		roof.level(stripe, -1.1, -0.1, inner, outer, roofM)
		ducktail.face(stripe, mesh.V{}, mesh.P(tailM, inner, waistM+0.17), mesh.P(-1.72, inner, waistM+0.01),
			mesh.P(-1.72, outer, waistM+0.01), mesh.P(tailM, outer, waistM+0.17))
		for _, y := range [...]float64{0.42, 0.66} {
			hull.face(headLamp, mesh.V{}, circle(6, mesh.P(frontX, y*k, 0.59), mesh.V{Y: 1}, mesh.V{Z: 1}, 0.115)...)
		}
		parts = append(parts, box(steel, -0.75, 0.8, halfM*k, 0.97*k, 0.2, 0.33)) // an exhaust
	}
	return assemble(0.11, 0.05, parts)
}

// formula is a single-seater: a slim tub between bare wheels, with a wing at each end.
func formula() *Body {
	const floorM, tubM, tubHalfM, wingM = 0.14, 0.66, 0.36, 1.05
	tub := &part{dents: []geom.Vec{xy(1.1, -0.04), xy(-1.4, 0), xy(1.6, 0.02), xy(0.75, 0.08)}, dentM: 0.18}
	tub.hull(dark, stripe,
		section{-1.85, 0.24, 0.52, 0.2, 0.06},
		section{-0.9, floorM, tubM, tubHalfM, 0.08},
		section{0.55, floorM, tubM, tubHalfM, 0.08},
		section{2.05, 0.2, 0.34, 0.15, 0.05})
	tub.onTop(stripe, xy(0.55, -0.13), xy(2.05, -0.06), xy(2.05, 0.06), xy(0.55, 0.13))
	tub.band(dark, -0.22, 0.5, -0.23, 0.23)
	tub.end(tailLamp, -1.85, -0.17, 0.17, 0.26, 0.48)

	airbox := block(body, stripe, mesh.Rect(-1, -0.24, -0.24, 0.24, tubM), [4]mesh.V{
		mesh.P(-0.9, -0.04, tubM+0.16), mesh.P(-0.3, -0.11, 1.08), mesh.P(-0.3, 0.11, 1.08), mesh.P(-0.9, 0.04, tubM+0.16),
	})
	frontWing := new(part).level(body, 1.74, noseM+0.04, -0.95, 0.95, floorM).level(stripe, 1.74, 1.86, -0.95, 0.95, floorM)
	rearWing := &part{mount: wingMount, roundel: roundel{mesh.P(-1.78, 0, wingM), 0.38}}
	rearWing.level(body, tailM-0.04, -1.42, -0.74, 0.74, wingM)
	pylons := new(part)

	parts := append(wheels(tyre{0.36, 0.38, steel, 0.5}, tyre{0.42, 0.5, steel, 0.45}), tub, airbox, helmet(0.08, tubM), frontWing, rearWing, pylons)
	for _, on := range art.BothSides() {
		k := float64(on)
		rearWing.level(stripe, tailM-0.04, -1.42, 0.6*k, 0.74*k, wingM)
		pylons.plate(dark, mesh.P(-1.5, 0.1*k, tubM), mesh.P(-1.8, 0.1*k, tubM), mesh.P(-2, 0.4*k, wingM), mesh.P(-1.6, 0.4*k, wingM))
		pod := block(shaded, body,
			[4]mesh.V{mesh.P(-0.85, tubHalfM*k, floorM), mesh.P(0.5, tubHalfM*k, floorM), mesh.P(0.4, 0.88*k, floorM), mesh.P(-0.85, 0.72*k, floorM)},
			[4]mesh.V{mesh.P(-0.8, tubHalfM*k, 0.42), mesh.P(0.5, tubHalfM*k, 0.54), mesh.P(0.4, 0.82*k, 0.53), mesh.P(-0.8, 0.62*k, 0.42)})
		pod.faces[1].paint = dark // its intake
		endPlate := new(part).plate(stripe, mesh.P(1.74, 0.95*k, floorM), mesh.P(noseM+0.04, 0.95*k, floorM), mesh.P(2, 0.95*k, 0.34), mesh.P(1.74, 0.95*k, 0.38))
		frontArm := new(part).plate(dark, mesh.P(1.05, 0.28*k, 0.38), mesh.P(1.5, 0.24*k, 0.38), mesh.P(AxleM, 0.68*k, 0.38))
		rearArm := new(part).plate(dark, mesh.P(-1.05, 0.34*k, 0.4), mesh.P(-1.55, 0.26*k, 0.4), mesh.P(-AxleM, 0.56*k, 0.4))
		parts = append(parts, pod, endPlate, frontArm, rearArm)
	}
	return assemble(0.03, 0.014, parts)
}

func helmet(x, z float64) *part {
	ring := func(upM, radiusM float64) []mesh.V {
		return circle(6, mesh.P(x, 0, z+upM), mesh.V{X: 1}, mesh.V{Y: 1}, radiusM)
	}
	p := new(part).loft(stripe, stripe, ring(0, 0.2), ring(0.2, 0.22))
	p.faces[5].paint = glass // the visor
	return p.loft(stripe, stripe, ring(0.2, 0.22), ring(0.33, 0.12))
}

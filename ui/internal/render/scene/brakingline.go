package scene

import (
	"math"

	"ghostline/game/driver"
	"ghostline/internal/geom"
	"ghostline/ui/internal/render/art"
	"ghostline/ui/internal/render/mesh"
	"ghostline/ui/internal/render/scenery"
)

const (
	signEveryM              = 3.5
	signsFromM, signsLeastM = 4.0, 45.0 // ahead of the car
	signsAheadS             = 2.2
	// A driver is told to ease off within this much of the line's speed, and to brake beyond the second.
	easeWithinMPS, brakeOverMPS = 1.5, 1.5
)

// advice is what the braking line says of a place, for a car that keeps its speed until it is there.
type advice uint8

const (
	carryOn advice = iota
	easeOff
	brake
)

func adviceFor(speedMPS, lineMPS float64) advice {
	switch {
	case speedMPS > lineMPS+brakeOverMPS:
		return brake
	case speedMPS > lineMPS-easeWithinMPS:
		return easeOff
	}
	return carryOn
}

// sign is a chevron on the road. Each advice has a shape as well as a colour of its own, from a palette that is safe
// for the colour-blind: a slim blue arrow, a wider yellow one, and a broad red bar.
type sign struct {
	colour               uint32
	halfM, deepM, sweepM float64
}

func (a advice) sign() sign {
	return [...]sign{
		carryOn: {0x38a8f8, 0.42, 0.55, 0.75},
		easeOff: {0xffe030, 0.75, 0.7, 0.45},
		brake:   {0xff4018, 1.15, 1.3, 0},
	}[a]
}

// addBrakingLine lays signs along the racing line, ahead of the followed car. They stand still on the road.
func addBrakingLine(m *mesh.Mesh, w *World, cam *Camera, lens *mesh.Lens) {
	if cam.LineGrip == 0 || w.Course == nil || cam.car.Finished() {
		return
	}
	line, speed := driver.LineOf(w.Course, w.class()), cam.car.Vel.Len()
	reachM := max(signsLeastM, signsAheadS*speed)
	place := func(along float64) mesh.Plane {
		p, offset := w.Course.At(along), line.Offset(along)
		return mesh.Plane{Origin: mesh.At(p.Pos.Along(p.Dir.Right(), offset), p.HeightAt(offset)), Rise: scenery.RiseOf(&p)}
	}
	everyM := w.Course.LengthM / math.Round(w.Course.LengthM/signEveryM) // so that a lap holds a whole number
	for along := everyM * math.Ceil((cam.along+signsFromM)/everyM); along < cam.along+reachM; along += everyM {
		if !w.Course.Track.Closed && along > w.Course.FinishM {
			return
		}
		ground, aheadM := place(along), along-cam.along
		if !lens.Sees(ground.Origin, signEveryM) {
			continue
		}
		lineMPS := line.SpeedWithGrip(along, cam.LineGrip)
		if lineMPS >= w.class().TopSpeedMPS { // it is flat out, even in a slipstream
			lineMPS = math.Inf(1)
		}
		s := adviceFor(speed, lineMPS).sign()
		opacity := 0.9 * art.Smoothstep(signsFromM, 2*signsFromM, aheadM) * art.Smoothstep(reachM, 0.8*reachM, aheadM)
		w.beginOnRoad(m, w.Course.Wrap(along), signEveryM)
		m.Frame = mesh.Resting(ground, geom.Dir(place(along+1).Origin.Sub(ground.Origin).Plan().Angle()))
		s.add(m, opacity)
	}
}

// add paints a sign over a dark rim, which sets it off from snow and sand.
func (s sign) add(m *mesh.Mesh, opacity float64) {
	const rimM = 0.16
	for _, on := range art.BothSides() {
		y := s.halfM * float64(on)
		m.Soft = mesh.NoEdges
		m.Flat(mesh.Hex(rubber).Faded(0.5*opacity), mesh.P(0, 0, 0), mesh.P(-s.sweepM, y, 0), mesh.P(-s.sweepM-rimM, y, 0), mesh.P(-rimM, 0, 0))
		m.Soft = mesh.LongEdges
		m.Flat(mesh.Hex(s.colour).Faded(opacity), mesh.P(0, 0, 0), mesh.P(-s.sweepM, y, 0), mesh.P(s.deepM-s.sweepM, y, 0), mesh.P(s.deepM, 0, 0))
	}
}

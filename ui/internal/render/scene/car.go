package scene

import (
	"ghostline/game"
	"ghostline/ui/internal/render/art"
	"ghostline/ui/internal/render/bodywork"
	"ghostline/ui/internal/render/mesh"
)

// Car is a car as it is drawn, usually between two ticks.
type Car struct {
	game.Car
	Colour int  // for PaintOf
	Ghost  bool // it is a prediction, and is drawn as a pale apparition
	Number int  // painted on it; 0 is none
	// Traffic makes it an everyday car or van, which is cheap to draw and leaves no marks. Any Colour then picks its
	// body and its paint.
	Traffic bool
	// Path is where a ghost is predicted to drive, nearest first.
	Path []game.Car
}

const (
	noseM, tailM       = game.CarLengthM / 2, -game.CarLengthM / 2
	axleM, wheelOutM   = bodywork.AxleM, bodywork.WheelOutM
	bonnetM, roofM     = 0.52, 1.28 // the heights from which sparks and smoke set off
	brakeLit, brakeOff = bodywork.BrakeLit, bodywork.BrakeOff
)

// addCars adds the cars, and all that is on the road for them or from them.
func (p *Picture) addCars(w *World, cam *Camera, cars []Car, lens *mesh.Lens, haze *mesh.Haze) {
	m := &p.moving
	w.addGridBoxes(m, lens)
	addBrakingLine(m, w, cam, lens)
	for i := range cars {
		car := &cars[i]
		if car.Traffic {
			addTraffic(m, car, lens, haze)
			continue
		}
		addPath(m, w, car)
		const reachM = 16 // of its headlights
		if !lens.Sees(mesh.At(car.Pos, w.HeightOf(&car.Car)), reachM) {
			continue
		}
		addCar(m, w, car, p.effects.traces[i].motion.pose(w.class(), &car.Car), cam.showsSolid(w, cars, i), cam.low(), lens.Eye)
	}
	addSlipstream(m, w, &cam.car, p.effects.tick)
	p.effects.add(m, lens)
	if cam.Lively {
		p.effects.addChips(m, lens, &p.effects.debris)
	}
}

func (w *World) hotLap() bool { return w.race != nil && w.race.Mode == game.HotLap }

// showsSolid is solid, but for a followed car that others pass through all the time, which does not blink as they do.
func (c *Camera) showsSolid(w *World, cars []Car, i int) bool {
	followed := i == c.Followed
	if w.hotLap() {
		return followed
	}
	return followed && c.finishedS > 0 || w.solid(cars, i)
}

// solid reports whether a car is drawn opaque. One that has finished or is in the pit lane is intangible, but shows
// it only while it overlaps another.
func (w *World) solid(cars []Car, i int) bool {
	car := &cars[i]
	if car.Ghost || !car.Intangible() {
		return !car.Ghost
	}
	for j := range cars {
		if w.beside(car, &cars[j]) && game.Overlap(&car.Car, &cars[j].Car) {
			return false
		}
	}
	return w.Course != nil && (car.Finished() || w.Race.PitPhase(&car.Car) != game.OnRoad)
}

// addCar adds a car, its shadow and the light of its lamps.
func addCar(m *mesh.Mesh, w *World, car *Car, pose bodywork.Pose, solid, closeUp bool, eye mesh.V) {
	ground, body := w.GroundUnder(&car.Car), bodywork.Of(w.class())
	model := bodywork.Car{
		Chassis: mesh.Resting(ground, car.Nose()), Pose: pose, CloseUp: closeUp,
		Livery: bodywork.Livery{Colour: car.Colour, Number: car.Number, Damage: car.Damage, Pale: car.Ghost, SeeThrough: !solid},
	}
	// A car and its shadow reach on to a bridge before its middle does.
	_, onBridge := w.Decked(car.Along, game.CarLengthM)
	piece := m.Begin(w.SliceAt(car.Along).Standing())
	piece.Veiled = onBridge
	if car.Ghost {
		piece.LeadM = game.CarLengthM // or it and the car that it predicts would flicker over each other
	} else if solid && w.hotLap() {
		piece.LeadM = game.CarLengthM // or those that pass through it would hide it
	}
	body.Add(m, &model, eye)
	if car.Ghost {
		return
	}
	if onBridge {
		m.Begin(art.DeckShadowLayer).Veiled = true
	} else {
		m.Begin(art.ShadowLayer)
	}
	body.AddShadow(m, &model, w.Theme.Light.Shadow.Faded(1.5), ground)
	m.Frame, m.Soft = model.Chassis, mesh.NoEdges
	if w.Theme.Night {
		m.Glow(mesh.Hex(0xfff4d0).Faded(0.5), mesh.P(noseM+4.5, 0, 0), 7, 3)
	}
	if pose.Braking {
		m.Glow(mesh.Hex(brakeLit).Faded(0.45), mesh.P(tailM-0.3, 0, 0), 1.5, 1.5)
	}
}

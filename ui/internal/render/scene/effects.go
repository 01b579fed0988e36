package scene

import (
	"math"
	"math/rand/v2"

	"ghostline/game"
	"ghostline/internal/geom"
	"ghostline/tracks"
	"ghostline/ui/internal/render/art"
	"ghostline/ui/internal/render/mesh"
	"ghostline/ui/internal/render/scenery"
)

const (
	// Effects are made on a beat of the race's clock, so that the frame rate does not change them.
	beatTicks = 2
	// Time that moves by more than these has been scrubbed. A client's clock may waver by less.
	leapTicks, waverTicks = game.TicksPerSecond, 1

	effectSightM = 110.0 // from the eye; they have faded out by here

	crawlMPS = 1.5 // a slower car leaves nothing
)

// effects is what cars leave behind them: marks, smoke, dust, sparks and debris. It is made from the cars' motion alone, and
// never from who drives them, which a blind test must not give away.
type effects struct {
	world   *World
	tick    float64
	traces  []trace // one for each car
	marks   history[mark]
	puffs   history[puff]
	sparks  history[spark]
	grit    history[chip]
	debris  history[chip]
	entropy rand.PCG
}

// trace is what is remembered of one car.
type trace struct {
	car    game.Car // at the last frame
	motion motion
	known  bool
	// At the last beat:
	treads [2]tread
	vel    geom.Vec
}

// history is a ring that keeps the latest of a stream of things.
type history[T any] struct {
	items []T
	next  int
}

func (r *history[T]) reset(limit int) {
	if r.items == nil {
		r.items = make([]T, 0, limit)
	}
	r.items, r.next = r.items[:0], 0
}

func (r *history[T]) add(item T) {
	r.items = r.items[:max(len(r.items), r.next+1)]
	r.items[r.next] = item
	r.next = (r.next + 1) % cap(r.items)
}

// left returns the share of the ring that can be added before an item is overwritten.
func (r *history[T]) left(i int) float64 {
	return float64((i-r.next+cap(r.items))%cap(r.items)) / float64(cap(r.items))
}

// advance brings the effects up to a tick. Asking for the same tick again changes nothing.
func (e *effects) advance(w *World, cars []Car, tick float64) {
	if passed := tick - e.tick; w != e.world || passed < -waverTicks || passed > leapTicks {
		e.world, e.tick, e.traces = w, tick, e.traces[:0]
		e.marks.reset(maxMarks)
		e.puffs.reset(maxPuffs)
		e.sparks.reset(maxSparks)
		e.grit.reset(maxGrit)
		e.debris.reset(maxDebris)
	}
	for len(e.traces) < len(cars) {
		e.traces = append(e.traces, trace{})
	}
	e.traces = e.traces[:len(cars)]
	if tick < e.tick {
		return
	}
	dt := (tick - e.tick) * game.TickSeconds
	for i := range cars {
		const correctionM = 2 // a car that has gone this much farther than it could was put there
		car, t := &cars[i], &e.traces[i]
		if !t.known || car.RescuedSince(&t.car) || car.Pos.Dist(t.car.Pos) > correctionM+game.FastestMPS*dt {
			*t = trace{motion: steady(car.Vel), vel: car.Vel}
		}
		t.motion.follow(car.Vel, dt)
	}
	for beat := (math.Floor(e.tick/beatTicks) + 1) * beatTicks; beat <= tick; beat += beatTicks {
		for i := range cars {
			if e.traces[i].known && !cars[i].Ghost {
				e.emit(cars, i, beat, tick)
			}
		}
	}
	for i := range cars {
		e.traces[i].car, e.traces[i].known = cars[i].Car, !cars[i].Traffic
	}
	e.tick = tick
}

// emit makes what one car leaves on a beat, which lies between the last frame and the one at tick.
func (e *effects) emit(cars []Car, i int, beat, tick float64) {
	trace := &e.traces[i]
	car := e.world.between(&trace.car, &cars[i].Car, (beat-e.tick)/(tick-e.tick))
	e.entropy.Seed(uint64(int64(beat))*0x9e3779b97f4a7c15, uint64(i+1)*0xbf58476d1ce4e5b9)
	for k, on := range art.BothSides() {
		now := e.world.treadOf(&car, &trace.motion, on)
		if m, ok := markBetween(&trace.treads[k], &now, beat); ok {
			e.marks.add(m)
		}
		trace.treads[k] = now
		if (int64(beat)/beatTicks+int64(k))%2 == 0 { // the wheels take turns
			e.raisePuff(&now, car.Vel, beat)
		}
		if now.moving && e.world.class().Slides() {
			e.throwGrit(&now, &car, beat)
		}
	}
	e.raiseSmoke(&car, beat)
	// A timer says how long ago its contact was, so one that fell between two frames is still seen.
	touching := func(timer uint8) bool {
		return timer > 0 && float64(timer)+math.Ceil(tick)-beat > game.ContactTicks-beatTicks
	}
	jolt := car.Vel.Sub(trace.vel)
	trace.vel = car.Vel
	var reach geom.Vec // to where it touches
	if touching(car.Scrape) {
		reach = e.world.toWall(&car)
		e.strikeSparks(&car, reach, beat)
	}
	if touching(car.Bump) {
		if other := e.world.nearestRival(cars, i); other != nil {
			reach = other.Pos.Sub(cars[i].Pos).Scale(0.5)
			e.strikeSparks(&car, reach, beat)
		}
	}
	if reach != (geom.Vec{}) {
		e.scatter(&car, cars[i].Colour, reach, jolt, beat)
	}
}

// between returns a car at a share of the way from one frame to the next.
func (w *World) between(from, to *game.Car, share float64) game.Car {
	if w.Course != nil {
		return w.Race.Between(from, to, share)
	}
	return game.Between(from, to, share)
}

// between returns a random number that depends only on the beat, the car and how many came before it.
func (e *effects) between(lo, hi float64) float64 {
	return geom.Lerp(lo, hi, float64(e.entropy.Uint64()>>11)/(1<<53))
}

// tread is where a rear tyre meets the ground. Its zero value is a tyre that leaves nothing.
type tread struct {
	ground  mesh.Plane
	along   float64
	across  geom.Vec // a unit vector, square to the car's travel
	surface tracks.Surface
	strain  float64 // 0 for a tyre that rolls, and 1 for one that slides
	moving  bool
}

func (w *World) treadOf(car *game.Car, m *motion, on art.Side) tread {
	speed := car.Vel.Len()
	if speed < crawlMPS {
		return tread{}
	}
	t := w.treadAt(car.Pos.Add(geom.Vec{X: -axleM, Y: float64(on) * wheelOutM}.World(car.Nose())), car)
	t.across, t.moving = car.Vel.Right().Scale(1/speed), true
	t.strain = m.strain(w.class(), car, t.surface)
	return t
}

// treadAt returns the ground at a place under a car.
func (w *World) treadAt(pos geom.Vec, car *game.Car) tread {
	t := tread{ground: mesh.Plane{Origin: mesh.At(pos, 0)}, surface: tracks.Asphalt}
	if w.Course == nil {
		return t
	}
	along, offset := w.Course.Locate(pos, car.Along)
	p := w.Course.At(along)
	t.ground, t.along, t.surface = mesh.Plane{Origin: mesh.At(pos, p.HeightAt(offset)), Rise: scenery.RiseOf(&p)}, along, w.Course.SurfaceAt(&p, offset)
	if w.SliceAt(along).Deck && math.Abs(offset) > p.HalfWidth {
		t.surface = tracks.Concrete // as a bridge's run-off is drawn
	}
	return t
}

// toWall returns the way from a car's middle to its corner that is nearest to a barrier.
func (w *World) toWall(car *game.Car) geom.Vec {
	out := toStreetWall(car.Pos)
	if w.Course != nil {
		out = w.Race.Spot(car).ToWall
	}
	out = out.Local(car.Nose())
	return geom.Vec{X: math.Copysign(noseM-0.3, out.X), Y: math.Copysign(game.CarWidthM/2, out.Y)}.World(car.Nose())
}

// beside reports whether two different real cars are near enough to touch, and not one on a bridge over the other.
func (w *World) beside(a, b *Car) bool {
	const reachM = 1.5 * game.CarLengthM
	return a != b && !b.Ghost && a.Pos.Dist(b.Pos) < reachM && (w.Course == nil || math.Abs(w.Course.Gap(a.Along, b.Along)) < scenery.SameRoadM)
}

// nearestRival returns the nearest car that is beside one, or nil.
func (w *World) nearestRival(cars []Car, i int) *Car {
	var nearest *Car
	for j := range cars {
		if car, other := &cars[i], &cars[j]; w.beside(car, other) && (nearest == nil || other.Pos.Dist(car.Pos) < nearest.Pos.Dist(car.Pos)) {
			nearest = other
		}
	}
	return nearest
}

// add adds whatever the lens may see.
func (e *effects) add(m *mesh.Mesh, lens *mesh.Lens) {
	e.addMarks(m, lens)
	e.addPuffs(m, lens)
	e.addSparks(m, lens)
	e.addChips(m, lens, &e.grit)
}

// secondsSince returns the age of something made on a beat.
func (e *effects) secondsSince(beat float64) float64 { return (e.tick - beat) * game.TickSeconds }

// clarity returns the share of its opacity that a small effect keeps at a place: none when it is out of view.
func clarity(lens *mesh.Lens, at mesh.V) float64 {
	const radiusM = 2.5
	if !lens.Sees(at, radiusM) {
		return 0
	}
	return art.Smoothstep(effectSightM, 0.7*effectSightM, at.Plan().Dist(lens.Eye.Plan()))
}

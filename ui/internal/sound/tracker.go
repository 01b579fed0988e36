package sound

import (
	"math"
	"slices"

	"ghostline/game"
	"ghostline/internal/geom"
	"ghostline/tracks"
)

const (
	heardRivals            = 4
	rivalLevel             = 0.7
	halfLevelM, earshotM   = 11.0, 90.0
	centreM                = 3.0 // a rival that passes through the listener crosses the middle smoothly
	widestPan              = 0.85
	sharedLevel, sharedPan = 0.8, 0.5 // of each player's own car in split screen
	soundMPS               = 343.0
	detune                 = 0.012 // between engines, so that a pack does not sound as one
	hornStep               = 1.06  // between the pitches of two cars' horns
	crashFrom              = 0.5   // the strength of a hit, from which it is a crash
	// stillS is how long the race's clock may stand before it counts as paused.
	stillS     = 0.15
	countBeeps = 3
)

// Place is where cars drive: a race or a city. A Tracker starts afresh in each.
type Place interface {
	Spot(car *game.Car) game.Spot
}

// Moment is one frame of a race, or of a city's traffic.
type Moment struct {
	Place Place
	Tick  float64
	Cars  []game.Car
	Listener
	Others []Listener // in split screen
	Horns  []int      // the cars whose horns begin to sound
	Plain  bool       // for a field test, in which a crash sounds as any other hit
}

// class returns that of the cars. A city's are classic.
func (m *Moment) class() *game.Class {
	if race, ok := m.Place.(*game.Race); ok {
		return race.Class
	}
	return game.Classic
}

// Listener is a player, who hears the race from a car.
type Listener struct {
	Followed int      // the car
	Right    geom.Vec // the unit direction that is to the right on the screen
	Revving  bool     // the player is pressing the throttle, which is heard only on the grid
}

// nearest returns who hears a car best, and how their own engine is placed. In split screen it stands on the side of
// that player's view, so that each can tell their own.
func (m *Moment) nearest(car int) (*Listener, stereo) {
	if len(m.Others) == 0 {
		return &m.Listener, placed(1, 0)
	}
	away := func(l *Listener) float64 { return m.Cars[car].Pos.Dist(m.Cars[l.Followed].Pos) }
	best, pan := &m.Listener, -sharedPan
	for i := range m.Others {
		if l := &m.Others[i]; car != best.Followed && (car == l.Followed || away(l) < away(best)) {
			best, pan = l, [...]float64{sharedPan, -sharedPan}[i%2]
		}
	}
	return best, placed(sharedLevel*math.Sqrt(2/float64(len(m.Others)+1)), pan) // four are no louder than two
}

// Tracker follows a race from frame to frame, and tells a mixer how it sounds.
type Tracker struct {
	mixer  *Mixer
	place  Place
	tick   float64
	stoodS float64
	beeped int // how many of the start's signals are past
	cars   [game.MaxCars]car
}

// NewTracker returns a tracker that plays on m.
func NewTracker(m *Mixer) *Tracker { return &Tracker{mixer: m} }

// Silence fades the race out, for a frame that has none.
func (t *Tracker) Silence() {
	*t = Tracker{mixer: t.mixer}
	t.mixer.set(&[game.MaxCars]tone{})
}

// Update takes the moment that follows the last by dtSeconds. A race whose clock stands still falls silent.
func (t *Tracker) Update(m *Moment, dtSeconds float64) {
	if rewound := m.Tick < t.tick-game.TicksPerSecond; rewound || m.Place != t.place {
		*t = Tracker{mixer: t.mixer, place: m.Place, beeped: signals(m.Tick)}
	}
	t.stoodS += dtSeconds
	if m.Tick != t.tick {
		t.tick, t.stoodS = m.Tick, 0
	}
	var tones [game.MaxCars]tone
	if t.stoodS < stillS {
		t.countDown()
		t.listen(m, dtSeconds, &tones)
	}
	t.mixer.set(&tones)
}

// signals returns how many of the red lights, and then the green one, have come on by a tick.
func signals(tick float64) int {
	toGo := math.Ceil((float64(game.StartTick) - tick) / game.TicksPerSecond)
	return int(geom.Clamp(countBeeps+1-toGo, 0, countBeeps+1))
}

func (t *Tracker) countDown() {
	switch due := signals(t.tick); {
	case due <= t.beeped:
		return
	case due <= countBeeps:
		t.mixer.Cue(count)
	case t.tick < float64(game.StartTick+game.TicksPerSecond):
		t.mixer.Cue(start)
	}
	t.beeped = signals(t.tick)
}

func (t *Tracker) listen(m *Moment, dt float64, tones *[game.MaxCars]tone) {
	cars := m.Cars[:min(len(m.Cars), game.MaxCars)]
	for i := range cars {
		l, level := m.nearest(i)
		now, own, c, followed := &cars[i], &m.Cars[l.Followed], &t.cars[i], i == l.Followed
		to := now.Pos.Sub(own.Pos)
		surface := tracks.Asphalt
		if !followed {
			level = rivalAt(to, l.Right)
		}
		if level != (stereo{}) {
			surface = m.Place.Spot(now).Surface
		}
		sounds := c.follow(m.class(), now, surface, followed && l.Revving && m.Tick < float64(game.StartTick), dt)
		// Only the nearest are heard, or a pile-up further off would take every place for a short sound.
		heard := followed || level != (stereo{}) && nearerThan(cars, own, to.Len()) <= heardRivals
		if strength := c.takeHit(now); strength > 0 && heard {
			t.mixer.fire(c.hit, level.times(strength), 1)
			if strength > crashFrom && !m.Plain {
				t.mixer.fire(crash, level.times(ramp(strength, crashFrom, 1)), 1)
			}
		}
		if level != (stereo{}) && slices.Contains(m.Horns, i) {
			t.mixer.fire(horn, level, math.Pow(hornStep, float64(i*3%7-3)))
		}
		if heard {
			parting := now.Vel.Sub(own.Vel).Dot(to) / (to.Len() + centreM)
			sounds.rpm *= (1 + detune*float64(i*3%7-3)) * soundMPS / (soundMPS + parting)
			sounds.level = level
			tones[i] = sounds
		}
	}
}

func rivalAt(to, right geom.Vec) stereo {
	distance := to.Len()
	level := rivalLevel / (1 + distance/halfLevelM) * ramp(distance, earshotM, earshotM/2)
	return placed(level, widestPan*to.Dot(right)/math.Hypot(distance, centreM))
}

// nearerThan counts the cars within a distance of own, which is one of them.
func nearerThan(cars []game.Car, own *game.Car, distance float64) (n int) {
	for i := range cars {
		if cars[i].Pos.Dist(own.Pos) < distance {
			n++
		}
	}
	return n
}

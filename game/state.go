// Package game is the simulation: cars, contacts and race rules. Its step is a pure function of plain values, which
// the server, client prediction, ghosts and replays all call. It knows nothing of clocks, networks or drawing.
package game

import (
	"encoding/binary"
	"fmt"
	"hash/fnv"
	"math"
	"slices"
	"time"

	"ghostline/internal/geom"
)

// PhysicsVersion changes whenever the step gives a different result. Peers, replays and models compare it.
const PhysicsVersion = 1

// Tick counts steps.
type Tick int32

// The step's rate.
const (
	TicksPerSecond = 50
	TickSeconds    = 1.0 / TicksPerSecond
	TickDuration   = time.Second / TicksPerSecond
)

// Seconds returns how long that many ticks take.
func (t Tick) Seconds() float64 { return float64(t) / TicksPerSecond }

// Ticks returns the nearest whole number of ticks to a time in seconds.
func Ticks(seconds float64) Tick { return Tick(math.Round(seconds * TicksPerSecond)) }

// State is everything that a step reads and writes.
type State struct {
	Tick Tick
	Grip float64 // scales the grip of every tyre: 1 when dry
	Cars []Car
}

// Clone returns a copy that shares nothing with s.
func (s *State) Clone() *State {
	return &State{s.Tick, s.Grip, slices.Clone(s.Cars)}
}

// CopyFrom makes s equal to from, reusing its memory.
func (s *State) CopyFrom(from *State) {
	s.Tick, s.Grip, s.Cars = from.Tick, from.Grip, append(s.Cars[:0], from.Cars...)
}

// Equal reports whether two states are the same in every bit.
func (s *State) Equal(other *State) bool {
	return s.Tick == other.Tick && s.Grip == other.Grip && slices.Equal(s.Cars, other.Cars)
}

// Hash returns a fingerprint of the state, as 16 hexadecimal digits.
func (s *State) Hash() string {
	data := binary.LittleEndian.AppendUint32(nil, uint32(s.Tick))
	data = binary.LittleEndian.AppendUint64(data, math.Float64bits(s.Grip))
	for i := range s.Cars {
		for _, field := range s.Cars[i].Pack() {
			data = binary.LittleEndian.AppendUint32(data, uint32(field))
		}
	}
	h := fnv.New64a()
	h.Write(data)
	return fmt.Sprintf("%016x", h.Sum64())
}

// Car is one car's state. After a step its floats lie on the grids of Pack, so what is sent is what was simulated.
type Car struct {
	Pos     geom.Vec
	Vel     geom.Vec // m/s
	Heading float64  // radians, -π..π
	Spin    float64  // rad/s
	Wheel   float64  // -1..1: the steering wheel, which follows Input.Steer at a limited rate
	Along   float64  // metres along the centre line
	Damage  float64  // 0..1; it takes away power and, in a race with damage, adds drag
	// Slipstream is how much the cars ahead shelter this one from the air, 0..1.
	Slipstream float64

	// Input, Mode and Ghosted are what the last control said.
	Input   Input
	Mode    Mode
	Ghosted bool

	// Shield counts down the ticks for which other cars pass through this one. It waits at 1 until the car is clear.
	Shield uint8
	// Scrape and Bump are ContactTicks while the car touches a wall or another car, and count down afterwards.
	Scrape, Bump uint8
	// Stutter counts down the ticks for which the engine is weak after a hit.
	Stutter uint8

	Gates      int32 // how many gates it has passed, in order, since the grid
	LapStartMS int32 // race time at which its present lap began
	LastLapMS  int32
	BestLapMS  int32
	FinishMS   int32 // race time at the finish, or 0 before it
	WallHits   int32
	CarHits    int32
	GhostTicks Tick
}

// Nose returns the direction in which the car points.
func (c *Car) Nose() geom.Vec { return geom.Dir(c.Heading) }

// Speed returns the speed along the nose in m/s, which is negative in reverse.
func (c *Car) Speed() float64 { return c.Vel.Dot(c.Nose()) }

// Finished reports whether the car has completed the race.
func (c *Car) Finished() bool { return c.FinishMS > 0 }

// Intangible reports whether other cars pass through this one.
func (c *Car) Intangible() bool { return c.Shield > 0 }

// Hold returns the control that carries on as the last one did.
func (c *Car) Hold() Control {
	control := Control{Input: c.Input, Mode: c.Mode, Ghost: c.Ghosted}
	if c.Mode == Overridden {
		control.Vel, control.Heading = c.Vel, c.Heading
	}
	return control
}

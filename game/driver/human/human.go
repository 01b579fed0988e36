// Package human simulates people who drive. A family is one program, with a steering law and an idea of a line of
// its own. Each person of a family also draws how they see, choose their speed, treat traffic and work the controls.
// The package knows nothing of crashes and pit stops, which package driver adds when it seats a person.
package human

import (
	"math"

	"ghostline/game"
	"ghostline/game/driver/internal/random"
	"ghostline/game/driver/sight"
)

// Family is one way of simulating a person.
type Family struct {
	Name string
	// HeldOut families are for final scores. No predictor may be trained, tuned or chosen on them.
	HeldOut bool
	// Draw returns the person that a seed stands for.
	Draw func(seed uint64) Person
}

// AtPace returns a person of the family who laps at about this share of the best scripted driver's speed, or as near
// to it as its people do. People differ so much in speed that those who are to race each other have to be matched.
func (f Family) AtPace(seed uint64, pace float64) Person {
	const candidates, enoughMPS = 32, 36
	seeds, least := random.New(seed, 0), math.Inf(1)
	var nearest Person
	for range candidates {
		p := f.Draw(seeds.Uint64())
		if apart := math.Abs(p.Pace-pace) + max(enoughMPS-p.TopMPS, 0)/enoughMPS; apart < least {
			nearest, least = p, apart
		}
	}
	return nearest
}

// Device is what a person steers with.
type Device string

// The devices. Keys give only end values, and so do the buttons of some touch screens.
const (
	Keys  Device = "keys"
	Stick Device = "stick"
	Wheel Device = "wheel"
	Touch Device = "touch"
)

// Person is one simulated person, who can drive any number of races.
type Person struct {
	Family string
	Device Device
	Habits bool // they treat particular corners in a way of their own, on every lap
	// Pace is roughly their speed over a lap as a share of the best scripted driver's, and TopMPS the most that they
	// drive the classic car at. Both only serve to match people for a race, and to judge whether a pit stop pays.
	Pace, TopMPS float64
	// Start begins a race. Controllers share nothing that changes.
	Start func(Seat) Controller
}

// Seat is where a person drives one race.
type Seat struct {
	Race *game.Race
	Car  int
	Seed uint64 // for what differs from race to race, such as noise and mistakes
	Line RacingLine
}

// RacingLine is the scripted drivers' line, by distance along the centre line. Few people know of it.
type RacingLine interface {
	Offset(along float64) float64
	SpeedWithGrip(along, grip float64) float64
}

// Controller is a person in a race.
type Controller interface {
	// Control is called once for each tick from the green light on, also while the car is being recovered or is in
	// the pit lane, when its answer is not used. It neither changes nor keeps its arguments.
	Control(s *game.State, v *sight.View) game.Input
}

// mul multiplies, and keeps the CPU from fusing the product into a sum, so that a seed gives one race everywhere.
func mul(a, b float64) float64 { return float64(a * b) }

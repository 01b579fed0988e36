package ppo

import (
	"fmt"
	"math"
	"strings"

	"ghostline/game"
	"ghostline/internal/geom"
)

// Reward holds the weight of each term, for one decision. A penalty's weight is negative.
type Reward struct {
	// The thesis's table. A gate is paid by the metre, since a lump every 10 m only adds noise.
	Gate, Lap, WrongGate       float64
	WallStart, Wall            float64
	CarStart, Car              float64
	Accelerating, NotBraking   float64 // these four are its optional terms
	Direction, Turning         float64
	OffRoad, NearWall, NearCar float64 // by how far the car is over an edge, or into a margin
	Jerk, PedalJerk            float64 // by the square of the change from the last answer
	Effort                     float64 // by the square of the share of the tyres' grip in use
	Centre, Inside             float64 // by the distance from that lane, as a share of the half width
}

// The margins and distances of the added terms.
const (
	gateM               = 10.0
	edgeMarginM         = 0.4 // from the middle of the car
	wallMarginM         = 2.4
	carMarginM          = 1.0
	insideAheadS        = 1.2
	insideFullCurvature = 1.0 / 120
	insideMarginM       = 1.6
	maxWeight           = 100
)

type term struct {
	name   string
	weight *float64
}

func (r *Reward) terms() []term {
	return []term{
		{"gate", &r.Gate}, {"lap", &r.Lap}, {"wrong-gate", &r.WrongGate}, {"wall-start", &r.WallStart}, {"wall", &r.Wall},
		{"car-start", &r.CarStart}, {"car", &r.Car}, {"accelerating", &r.Accelerating}, {"not-braking", &r.NotBraking},
		{"direction", &r.Direction}, {"turning", &r.Turning}, {"off-road", &r.OffRoad}, {"near-wall", &r.NearWall},
		{"near-car", &r.NearCar}, {"jerk", &r.Jerk}, {"pedal-jerk", &r.PedalJerk}, {"effort", &r.Effort},
		{"centre", &r.Centre}, {"inside", &r.Inside},
	}
}

// set changes the weight of the term of that name.
func set(terms []term, name string, weight float64) error {
	var names []string
	for _, t := range terms {
		names = append(names, t.name)
		if t.name != name {
			continue
		}
		if !(math.Abs(weight) <= maxWeight) {
			return fmt.Errorf("the reward term %s is %v; give a weight from -%d to %d", name, weight, maxWeight, maxWeight)
		}
		*t.weight = weight
		return nil
	}
	return fmt.Errorf("there is no reward term called %.40q; use %s", name, strings.Join(names, ", "))
}

// scoring is all that a driver is paid by.
type scoring struct {
	reward Reward
	pid    *PID // or nil
}

// judge gives a move's outcome, and keeps the seat's count of gates and chances.
func (sc *scoring) judge(m *move, s *seat, crashed, arrived bool) outcome {
	o, reward := outcome{metres: float32(m.metres()), crashed: crashed, arrived: arrived}, sc.reward.of(m)
	if sc.pid != nil {
		reward += sc.pid.pay(m, s, &o)
	}
	o.reward = float32(reward)
	return o
}

// move is what one car did during one decision.
type move struct {
	race          *game.Race
	state         *game.State
	before, after *game.Car
	at            game.Bearing // afterwards
	steer, pedal  float64      // the changes from the last answer
}

func (m *move) metres() float64 { return m.race.Course.Gap(m.before.Along, m.after.Along) }

// offRoadM and wallM measure from the middle of the car.
func (m *move) offRoadM() float64 { return math.Abs(m.at.Offset) - m.at.Road.HalfWidth }

func (m *move) wallM() float64 {
	return min(m.at.Offset-m.at.Road.LeftWall, m.at.Road.RightWall-m.at.Offset)
}

// touched reports whether a contact timer was renewed during the decision.
func touched(timer uint8) bool { return timer > game.ContactTicks-decisionTicks }

func when(condition bool) float64 {
	if condition {
		return 1
	}
	return 0
}

func (r *Reward) of(m *move) float64 { return r.thesis(m) + r.margins(m) + r.manner(m) }

func (r *Reward) thesis(m *move) float64 {
	a, b := m.before, m.after
	steer, throttle, brake := b.Input.Axes()
	gates := m.metres() / gateM
	return r.Gate*max(gates, 0) + r.WrongGate*max(-gates, 0) + r.Lap*float64(m.race.LapsDone(b)-m.race.LapsDone(a)) +
		r.WallStart*float64(b.WallHits-a.WallHits) + r.Wall*when(touched(b.Scrape)) +
		r.CarStart*float64(b.CarHits-a.CarHits) + r.Car*when(touched(b.Bump)) +
		r.Accelerating*throttle + r.NotBraking*when(brake == 0) +
		r.Direction*b.Nose().Dot(m.at.Road.Dir) + r.Turning*math.Abs(steer)
}

// margins warns of a crash before it happens, which is far easier to learn from than the crash.
func (r *Reward) margins(m *move) float64 {
	road, offset := &m.at.Road, m.at.Offset
	over := geom.Clamp(math.Abs(offset)+edgeMarginM-road.HalfWidth, 0, 2)
	wall := max(wallMarginM-m.wallM(), 0)
	crowded := 0.0
	for i := range m.state.Cars {
		other := &m.state.Cars[i]
		gap := m.race.Course.Gap(m.after.Along, other.Along)
		if other == m.after || other.Intangible() || m.after.Intangible() || math.Abs(gap) > 3*game.CarLengthM {
			continue
		}
		// Only the car behind answers for the room ahead of it.
		to := other.Pos.Sub(m.after.Pos).Local(road.Dir)
		room := max((to.X-game.CarLengthM)/3, -to.X-game.CarLengthM+carMarginM, math.Abs(to.Y)-game.CarWidthM, 0)
		crowded = max(crowded, 1-room/carMarginM)
	}
	return r.OffRoad*over + r.NearWall*wall*wall + r.NearCar*crowded
}

func (r *Reward) manner(m *move) float64 {
	c, road := m.after, &m.at.Road
	grip := m.state.Grip * game.SurfaceGrip(m.race.Course.SurfaceAt(road, 0))
	change := c.Vel.Sub(m.before.Vel).Local(c.Nose())
	change.X = min(change.X, 0) // or standing still would be the smoothest drive of all
	cornering := m.race.Class.CorneringMPS2 * m.race.Class.GripAt(c.Vel.Len())
	effort := min(change.Len()/(decisionS*cornering*grip), 1.5)

	bend := 0.0
	for _, share := range [...]float64{0, 0.5, 1, 1.5} {
		bend += m.race.Course.CurvatureAt(c.Along+share*insideAheadS*c.Vel.Len()) / 4
	}
	bend = geom.Clamp(bend/insideFullCurvature, -1, 1)
	inside := math.Copysign(road.HalfWidth-insideMarginM, bend)
	return r.Jerk*m.steer*m.steer + r.PedalJerk*m.pedal*m.pedal + r.Effort*effort*effort +
		(r.Centre*math.Abs(m.at.Offset)+r.Inside*math.Abs(bend*(m.at.Offset-inside)))/road.HalfWidth
}

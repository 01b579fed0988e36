package ppo

import (
	"errors"
	"fmt"
	"strings"

	"ghostline/game"
	"ghostline/game/driver"
)

const (
	// Steps are decisions, summed over all cars.
	baseSteps, styleSteps, thesisSteps = 18_000_000, 2_500_000, 12_000_000
	rallySteps                         = 4_000_000
	classSteps, classStyleSteps        = 3_000_000, 1_000_000
	// maxSteps bounds a phase. It is about a day's work.
	maxSteps = 4_000_000_000

	defaultSeed = 1
)

// Settings describe the training of one driver.
type Settings struct {
	Style  string // names the files
	Reward Reward
	PID    *PID // is paid on top of Reward, or nil. It needs Rally
	Rally  bool // it trains on rally stages alone, with no base
	// BaseSteps go to a base driver, which all styles in a folder share, and Steps to this style's own reward. With
	// no base, the style goes through the curriculum itself.
	BaseSteps, Steps int64
	Seed             uint64
	// Class is that of the car, or nil for the classic one. ClassSteps take a driver from the classic car to it.
	Class      *game.Class
	ClassSteps int64
}

// thesisReward is table 2 of the thesis, with the optional term of its most reliable agent.
func thesisReward() Reward {
	return Reward{Gate: 1, Lap: 5, WrongGate: -1, WallStart: -0.005, Wall: -1, CarStart: -0.005, Car: -1, Accelerating: 0.005}
}

// baseReward drops the lap's prize, which no sensor announces, and adds margins and steady hands.
func baseReward() Reward {
	r := thesisReward()
	r.Lap, r.Car, r.CarStart = 0, -0.5, -0.5
	r.OffRoad, r.NearWall, r.NearCar = -0.08, -0.1, -0.08
	r.Jerk, r.PedalJerk = -0.04, -0.004
	return r
}

// racingReward makes mistakes dear. It is for a driver that can already get round.
func racingReward() Reward {
	r := baseReward()
	r.Wall, r.CarStart, r.OffRoad, r.NearWall, r.NearCar, r.Jerk = -10, -1, -0.3, -0.5, -0.12, -0.07
	return r
}

// roadcraft is what both rewards for rally stages add to their source: margins, room for other cars, and steady hands.
func roadcraft() Reward {
	return Reward{CarStart: -1, Car: -0.5, OffRoad: -0.15, NearWall: -0.4, NearCar: -0.12, Jerk: -0.04, PedalJerk: -0.004}
}

// rallyGatesReward is the gate reward to which the PID reward is compared.
func rallyGatesReward() Reward {
	r, thesis := roadcraft(), thesisReward()
	r.Gate, r.WrongGate, r.WallStart, r.Wall = thesis.Gate, thesis.WrongGate, thesis.WallStart, thesis.Wall
	return r
}

func styles() []Settings {
	fast, smooth, inside := racingReward(), racingReward(), racingReward()
	fast.Accelerating = 0
	smooth.Centre, smooth.Effort, smooth.Jerk, smooth.PedalJerk, smooth.NearCar = -0.25, -0.22, -0.12, -0.02, -0.2
	inside.Inside, inside.Accelerating, inside.NearCar = -0.2, 0.02, -0.06
	return []Settings{
		{Style: "fast", Reward: fast, BaseSteps: baseSteps, Steps: styleSteps, Seed: defaultSeed},
		{Style: "smooth", Reward: smooth, BaseSteps: baseSteps, Steps: styleSteps, Seed: defaultSeed},
		{Style: "inside", Reward: inside, BaseSteps: baseSteps, Steps: styleSteps, Seed: defaultSeed},
		{Style: driver.RallyStyle, Reward: roadcraft(), PID: new(defaultPID()), Rally: true, Steps: rallySteps, Seed: defaultSeed},
		{Style: "thesis", Reward: thesisReward(), Steps: thesisSteps, Seed: defaultSeed},
	}
}

// Style returns the settings of a shipped style, or of "thesis", which has the thesis's reward and nothing more.
func Style(name string) (Settings, error) {
	var names []string
	for _, s := range styles() {
		if s.Style == name {
			return s, nil
		}
		names = append(names, s.Style)
	}
	return Settings{}, fmt.Errorf("there is no style called %.40q; use %s", name, strings.Join(names, ", "))
}

// UseGates gives the settings the gate reward, which all but the rally style have already. The rally style's files
// get another name, so that both its drivers can be trained in one folder.
func (s *Settings) UseGates() {
	if s.PID != nil {
		s.Style, s.Reward, s.PID = s.Style+"-gates", rallyGatesReward(), nil
	}
}

// UseClass makes the settings those of the style in a class.
func (s *Settings) UseClass(class *game.Class) {
	if class == game.Classic {
		return
	}
	s.Class, s.ClassSteps = class, classSteps
	if s.BaseSteps > 0 {
		s.Steps = classStyleSteps
	}
}

// Set changes the weight of the term of that name, in either reward.
func (s *Settings) Set(name string, weight float64) error {
	terms := s.Reward.terms()
	if s.PID != nil {
		terms = append(terms, s.PID.terms()...)
	}
	return set(terms, name, weight)
}

// Check reports whether the settings can be trained.
func (s *Settings) Check() error {
	if s.PID != nil && !s.Rally {
		return errors.New("the PID reward needs a goal, which only rally stages have")
	}
	if s.Rally && s.BaseSteps != 0 {
		return fmt.Errorf("the style %s trains on rally stages alone, and has no base; give it no base steps", s.Style)
	}
	if s.Steps < 1 || s.Steps > maxSteps {
		return fmt.Errorf("cannot train for %d steps; give 1 to %d", s.Steps, int64(maxSteps))
	}
	if s.BaseSteps < 0 || s.BaseSteps > maxSteps {
		return fmt.Errorf("cannot train a base for %d steps; give up to %d, or 0 for no base", s.BaseSteps, int64(maxSteps))
	}
	if s.Class != nil && (s.ClassSteps < 1 || s.ClassSteps > maxSteps) {
		return fmt.Errorf("cannot get used to the %s car in %d steps; give 1 to %d", s.Class.Name, s.ClassSteps, int64(maxSteps))
	}
	return nil
}

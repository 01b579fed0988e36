package ppo

import (
	"fmt"
	"slices"
	"strings"
)

const (
	// Steps are decisions, summed over all cars.
	baseSteps, styleSteps, thesisSteps = 18_000_000, 2_500_000, 12_000_000
	// MaxSteps bounds a stage. It is about a day's work.
	MaxSteps = 4_000_000_000

	defaultSeed = 1
)

// Settings describe the training of one driver.
type Settings struct {
	Style  string // names the files
	Reward Reward
	// BaseSteps go to a base driver, which all styles in a folder share, and Steps to this style's own reward. With
	// no base, the style goes through the curriculum itself.
	BaseSteps, Steps int64
	Seed             uint64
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

func styles() []Settings {
	fast, smooth, inside := racingReward(), racingReward(), racingReward()
	fast.Accelerating = 0
	smooth.Centre, smooth.Effort, smooth.Jerk, smooth.PedalJerk, smooth.NearCar = -0.25, -0.22, -0.12, -0.02, -0.2
	inside.Inside, inside.Accelerating, inside.NearCar = -0.2, 0.02, -0.06
	return []Settings{
		{"fast", fast, baseSteps, styleSteps, defaultSeed},
		{"smooth", smooth, baseSteps, styleSteps, defaultSeed},
		{"inside", inside, baseSteps, styleSteps, defaultSeed},
		{"thesis", thesisReward(), 0, thesisSteps, defaultSeed},
	}
}

// Style returns the settings of a shipped style, or of "thesis", which has the thesis's reward and nothing more.
func Style(name string) (Settings, error) {
	all := styles()
	if i := slices.IndexFunc(all, func(s Settings) bool { return s.Style == name }); i >= 0 {
		return all[i], nil
	}
	var names []string
	for _, s := range all {
		names = append(names, s.Style)
	}
	return Settings{}, fmt.Errorf("there is no style called %.40q; use %s", name, strings.Join(names, ", "))
}

// Check reports whether the budgets can be trained.
func (s *Settings) Check() error {
	if s.Steps < 1 || s.Steps > MaxSteps {
		return fmt.Errorf("cannot train for %d steps; give 1 to %d", s.Steps, int64(MaxSteps))
	}
	if s.BaseSteps < 0 || s.BaseSteps > MaxSteps {
		return fmt.Errorf("cannot train a base for %d steps; give up to %d, or 0 for no base", s.BaseSteps, int64(MaxSteps))
	}
	return nil
}

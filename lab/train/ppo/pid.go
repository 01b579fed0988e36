package ppo

import "ghostline/game"

// chances is how many faults end an episode.
const chances = 5

// PID is the reward of Yuhang Liao, "AI-based 3D Game Simulators", section 3.4. Its error is the distance to the goal,
// along the trail. docs/research/training.md lists where it departs from that paper.
type PID struct {
	// Distance weighs the error, as a share of the error at the last gate: the proportional term. Paid at every
	// decision, it sums to the integral term.
	Distance float64
	// Derivative weighs the error's fall, for each 10 m.
	Derivative float64
	// The first gate is worth Streak, and each one in a row as much more, up to MostStreak.
	Streak, MostStreak float64
	// Fault and Goal are multiples of what the next gate is worth.
	Fault, Goal float64
}

func defaultPID() PID {
	return PID{Distance: -1.0 / (mostRounds * horizon), Derivative: 0.5, Streak: 0.05, MostStreak: 1, Fault: -1, Goal: 2}
}

func (p *PID) terms() []term {
	return []term{
		{"distance", &p.Distance}, {"derivative", &p.Derivative}, {"streak", &p.Streak}, {"most-streak", &p.MostStreak},
		{"fault", &p.Fault}, {"goal", &p.Goal},
	}
}

// lastGateM returns where a car last passed a gate. Before the start line, that is where it is.
func lastGateM(race *game.Race, c *game.Car) float64 {
	if c.Gates == 0 {
		return c.Along
	}
	return race.GateAlong(c.Gates - 1)
}

func (p *PID) gateWorth(inRow int) float64 { return min(p.Streak*float64(inRow+1), p.MostStreak) }

// pay returns a move's reward. It counts the seat's gates and faults, and spares a crash while chances are left.
func (p *PID) pay(m *move, s *seat, o *outcome) float64 {
	goalM := m.race.Course.FinishM
	share := max(goalM-m.after.Along, 0) / max(goalM-lastGateM(m.race, m.before), 1)
	// A gate is paid by the metre, as in Reward. Ground that is lost is paid back, so rocking to and fro earns nothing.
	reward := p.Distance*share + (p.Derivative+p.gateWorth(s.InRow))*m.metres()/gateM
	s.InRow += int(m.after.Gates - m.before.Gates)
	switch {
	case o.arrived:
		reward += p.Goal * p.gateWorth(s.InRow)
	case o.crashed:
		reward += p.Fault * p.gateWorth(s.InRow)
		s.InRow, s.Faults = 0, s.Faults+1
		o.spared = s.Faults < chances
	}
	return reward
}

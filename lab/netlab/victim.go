package netlab

import (
	"cmp"
	"math"
	"slices"
	"time"

	"ghostline/game"
	"ghostline/internal/geom"
	"ghostline/net/linksim"
	"ghostline/server/race"
)

const (
	// A link that is silent for over shortestGap has a gap, and one that is for over shortestOutage has an outage.
	shortestGap, shortestOutage = 100 * time.Millisecond, 400 * time.Millisecond
	// settleTime is how long after an outage the victim's screen is judged. A new gap within it prolongs the outage.
	settleTime = time.Second
)

// Victim is what a recorded link did to the one player who was on it, and to the others.
type Victim struct {
	LongestGapS   float64      `json:"longest_gap_s"`   // of the trace
	LongestDelayS float64      `json:"longest_delay_s"` // one way
	Races         []VictimRace `json:"races"`
	// LateS is the time for which the victim's inputs were missing, by what became of it.
	LateS map[string]float64 `json:"late_s"`

	// The victim's screen: its jumps, the times that it drew one car inside another, and for how long it stood still.
	Jumps   int     `json:"jumps"`
	Passes  int     `json:"passes_through"`
	FrozenS float64 `json:"frozen_s"`
	// Outages has the victim's screen a second after each outage.
	Outages []Recovery `json:"outages"`

	Others Others `json:"others"`
}

// VictimRace is one race of the victim's.
type VictimRace struct {
	// TimeS is the race's length if the victim did not finish, which understates the loss.
	TimeS    float64 `json:"time_s"`
	Finished bool    `json:"finished"`
	// PerfectS is the time on a perfect link, or 0 if they did not finish there.
	PerfectS  float64 `json:"perfect_s"`
	Corrected int     `json:"corrected_ticks"`
	// CorrectionM is the furthest that the car which the driver saw was from its final place at the same tick.
	CorrectionM float64 `json:"correction_m"`
	// MovedM is the furthest that the server's word moved that car within a second, before any smoothing.
	MovedM float64 `json:"moved_m"`
	// ReportedM is the largest correction as the client itself counts it.
	ReportedM float64 `json:"reported_m"`
}

// Recovery is how far from the truth a screen drew its own car, and the worst of the near rivals.
type Recovery struct {
	OutageS float64 `json:"outage_s"`
	OwnM    float64 `json:"own_m"`
	RivalM  float64 `json:"rival_m"`
	// DelayS is the longest that a packet took meanwhile, one way. A screen cannot know of anything newer.
	DelayS float64 `json:"delay_s"`
}

// Others is what the players on good links saw.
type Others struct {
	Jumps  int `json:"jumps"`
	Passes int `json:"passes_through"`
	// Rewritten counts the states of their own cars that the server confirmed, and that the final race does not hold.
	Rewritten int `json:"rewritten_ticks"`
	// NearM is the error of near rivals outside the trace's gaps, and VictimM is that of the victim's car alone.
	NearM   Spread `json:"near_rival_m"`
	VictimM Spread `json:"victim_m"`
}

// playback is a trace, and the environment's time at which it would have begun.
type playback struct {
	trace *linksim.Trace
	since time.Duration
}

// gaps returns those that begin before a time of the environment's, in that time.
func (p playback) gaps(until time.Duration) (gaps []linksim.Gap) {
	once := p.trace.Gaps(shortestGap)
	for pass := p.since; pass < until && len(once) > 0; pass += p.trace.Length() {
		for _, g := range once {
			if pass+g.From < until {
				gaps = append(gaps, linksim.Gap{From: pass + g.From, To: pass + g.To})
			}
		}
	}
	return gaps
}

// longestDelay returns that of the packets sent within settleTime of a time of the environment's.
func (p playback) longestDelay(from time.Duration) (longest time.Duration) {
	for sent := from; sent < from+settleTime; sent += game.TickDuration {
		delay, _ := p.trace.Delay(sent - p.since)
		longest = max(longest, delay)
	}
	return longest
}

func longestGap(trace *linksim.Trace) linksim.Gap {
	return slices.MaxFunc(append(trace.Gaps(0), linksim.Gap{}), func(a, b linksim.Gap) int { return cmp.Compare(a.To-a.From, b.To-b.From) })
}

// victimTally is what the races of a case with one recorded link add up to.
type victimTally struct {
	Victim
	nearM, victimM []float32
}

func (y *victimTally) add(report *race.Report, final truth, players []*player, victim int) {
	p := players[victim]
	e := &p.screen
	y.addRace(report, final, p)
	if len(e.times) == 0 {
		return
	}
	gaps := p.playing.gaps(e.times[len(e.times)-1])
	y.addScreen(final, e)
	y.addRecoveries(report.Replay.Race, final, p, gaps)
	for _, other := range players {
		if other != p {
			y.addOther(report.Replay.Race, final, &other.screen, e.car, gaps)
		}
	}
}

func (y *victimTally) addRace(report *race.Report, final truth, p *player) {
	w, outcome := p.predictions, p.Status().Last
	r := VictimRace{
		TimeS: (report.Replay.LastTick - game.StartTick).Seconds(), Finished: outcome.Own().Finished,
		MovedM: w.furthestMoved(report.Replay.Race, final), ReportedM: outcome.CorrectionMaxM,
	}
	if r.Finished {
		r.TimeS = outcome.Own().RaceTimeS
	}
	for tick := int(game.StartTick) + 1; final.racing(float64(tick), w.car); tick++ {
		byM, differs := w.correction(final, tick)
		r.CorrectionM = max(r.CorrectionM, byM)
		if differs {
			r.Corrected++
		}
	}
	y.Races = append(y.Races, r)
	if y.LateS == nil {
		y.LateS = map[string]float64{}
	}
	for _, gap := range report.Gaps {
		if gap.Car == w.car && final.racing(float64(gap.Start), w.car) {
			y.LateS[fateNames[gap.Fate]] += ticksAfterStart(gap).Seconds()
		}
	}
}

var fateNames = map[race.Fate]string{race.Filled: "filled", race.Converged: "converged", race.Refused: "refused", race.Expired: "expired"}

func ticksAfterStart(gap race.Gap) game.Tick {
	return max(gap.Start+gap.Ticks-max(gap.Start, game.StartTick+1), 0)
}

// furthestMoved returns the most that the driver's car moved within a second, beyond what its own steps explain.
// Summing over a second keeps a correction from hiding in many small ones.
func (w *predictionLog) furthestMoved(race *game.Race, final truth) (furthestM float64) {
	moved := make([]geom.Vec, len(w.own)) // in all, by tick
	alone := game.State{Grip: w.last.Grip, Cars: make([]game.Car, 1)}
	for tick := int(game.StartTick) + 1; tick < len(w.own) && final.racing(float64(tick), w.car); tick++ {
		moved[tick] = moved[tick-1]
		if w.shown[tick-1] {
			alone.Tick, alone.Cars[0] = game.Tick(tick-1), w.own[tick-1]
		}
		now, before := &w.own[tick], alone.Cars[0]
		if !w.shown[tick] {
			continue
		}
		race.Step(&alone, []game.Control{race.Pinned(game.Control{Input: now.Input}, now)}) // a tow is no correction
		if !now.RescuedSince(&before) {
			moved[tick] = moved[tick].Add(now.Pos.Sub(alone.Cars[0].Pos))
		}
		furthestM = max(furthestM, moved[tick].Dist(moved[max(tick-game.TicksPerSecond, 0)]))
	}
	return furthestM
}

func (y *victimTally) addScreen(final truth, e *screen) {
	y.Jumps += e.ownJumps + e.nearJumps
	y.Passes += e.passes
	for frame := 1; frame < len(e.ticks) && final.racing(e.ticks[frame], e.car); frame++ {
		if e.ticks[frame] <= e.ticks[frame-1] {
			y.FrozenS += (e.times[frame] - e.times[frame-1]).Seconds()
		}
	}
}

func (y *victimTally) addRecoveries(race *game.Race, final truth, p *player, gaps []linksim.Gap) {
	e := &p.screen
	var longest time.Duration
	for i, gap := range gaps {
		longest = max(longest, gap.To-gap.From)
		if i+1 < len(gaps) && gaps[i+1].From < gap.To+settleTime {
			continue
		}
		frame, _ := slices.BinarySearch(e.times, gap.To+settleTime)
		if longest > shortestOutage && gap.To > e.times[0] && frame < len(e.ticks) && final.racing(e.ticks[frame], e.car) {
			r := Recovery{OutageS: longest.Seconds(), OwnM: e.drawn(frame)[e.car].Dist(final.place(race, e.ticks[frame], e.car))}
			r.DelayS = p.playing.longestDelay(gap.To).Seconds()
			for rival := range e.rivals(race, final, frame) {
				if rival.near {
					r.RivalM = max(r.RivalM, rival.errorM)
				}
			}
			y.Outages = append(y.Outages, r)
		}
		longest = 0
	}
}

func (y *victimTally) addOther(race *game.Race, final truth, e *screen, victim int, gaps []linksim.Gap) {
	y.Others.Jumps += len(e.jumps)
	y.Others.Passes += e.passes
	for _, c := range e.confirmed {
		if final.racing(float64(c.tick), e.car) && !final.held(c, e.car) {
			y.Others.Rewritten++
		}
	}
	for frame, at := range e.times {
		for len(gaps) > 0 && gaps[0].To < at {
			gaps = gaps[1:]
		}
		if len(gaps) > 0 && gaps[0].From <= at {
			continue
		}
		for rival := range e.rivals(race, final, frame) {
			if rival.near {
				y.nearM = append(y.nearM, float32(rival.errorM))
			}
			if rival.near && rival.car == victim {
				y.victimM = append(y.victimM, float32(rival.errorM))
			}
		}
	}
}

// held reports whether a car was ever in a confirmed state. That is of an earlier tick than its snapshot if the
// player's own inputs were late, as they can be on a busy machine.
func (t truth) held(c confirmation, car int) bool {
	for tick := c.tick; tick >= 0; tick-- {
		if t[tick][car] == c.car {
			return true
		}
	}
	return false
}

func (y *victimTally) figures(c *raceCase, twin *tally) *Victim {
	v, trace := y.Victim, c.Traces[c.Victim]
	gap := longestGap(trace)
	v.LongestGapS = (gap.To - gap.From).Seconds()
	v.LongestDelayS = trace.LongestDelay().Seconds()
	v.Outages = append([]Recovery{}, v.Outages...) // a list in JSON, even if it is empty
	v.Others.NearM = spreadOf(y.nearM)
	v.Others.VictimM = spreadOf(y.victimM)
	for i := range v.Races {
		if timeS := twin.timesS[i][c.Victim]; !math.IsNaN(timeS) {
			v.Races[i].PerfectS = timeS
		}
	}
	return &v
}

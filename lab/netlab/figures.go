package netlab

import (
	"context"
	"fmt"
	"math"
	"slices"

	"ghostline/lab/internal/stats"
	"ghostline/server/race"
)

// Figures is what a case measured. Shares are 0..1.
type Figures struct {
	Case      string  `json:"case"`
	Predictor string  `json:"predictor"`
	Rewind    bool    `json:"rewind"`
	Release   bool    `json:"release_rules"` // the first release's, for late inputs
	Cars      int     `json:"cars"`
	Races     int     `json:"races"`
	Agreed    int     `json:"races_agreed"` // those whose result every client holds exactly
	RacedS    float64 `json:"raced_s"`

	// CloseShare is of the time that a player had a rival near, and Hits counts a car's contacts with others in a race.
	CloseShare float64 `json:"close_share"`
	Hits       float64 `json:"car_hits"`

	InputsUsed   float64 `json:"inputs_used"` // on time, or by a rewind
	InputsOnTime float64 `json:"inputs_on_time"`
	BufferMS     float64 `json:"buffer_ms"` // the mean wait of those on time

	// Corrected counts the ticks whose final state differs in any bit from what the driver saw. CorrectionM is over all ticks.
	Corrected   int    `json:"corrected_ticks"`
	Ticks       int    `json:"ticks"`
	CorrectionM Spread `json:"correction_m"`
	// NearM and FarM are how far rivals were drawn from their final places at the moment drawn.
	NearM Spread `json:"near_rival_m"`
	FarM  Spread `json:"far_rival_m"`

	Frames    int `json:"frames"`
	OwnJumps  int `json:"own_jumps"`
	NearJumps int `json:"near_jumps"`
	FarJumps  int `json:"far_jumps"`

	// TimeLostS is the mean, over the races of those disturbed, against the same seeds on a perfect link. It is
	// missing where nobody finished both, or the perfect link was not run.
	TimeLostS *float64 `json:"time_lost_s,omitempty"`
	Blackouts *Outages `json:"blackouts,omitempty"`
	Victim    *Victim  `json:"victim,omitempty"` // where one player is on a recorded link

	DownBytesS float64 `json:"down_bytes_s"`
	UpBytesS   float64 `json:"up_bytes_s"`
}

// Outages is what the blackouts of a case did, each from its start until 2 s after its end.
type Outages struct {
	Count     int `json:"count"`
	Corrected int `json:"corrected_ticks"` // of the victim
	// Jumps are those of the victim's car on the others' screens. RawJumps are those in their
	// predictions, before smoothing.
	Jumps     int `json:"jumps"`
	SlowJumps int `json:"jumps_in_slow_frames"` // those of Jumps whose frame took over 20 ms
	RawJumps  int `json:"unsmoothed_jumps"`
	// The longest times from a blackout's end until the victim had control, and until their screen had settled.
	ControlS float64 `json:"control_back_s"`
	SettledS float64 `json:"settled_s"`
	// ControlIfFilledS leaves out the blackouts after which the car had to be brought onto its driver's path.
	ControlIfFilledS float64 `json:"control_back_if_filled_s"`
	// ApartM is the furthest that the car was from that path after a blackout. ControlLessClosingS takes off each
	// blackout's time what its distance takes at race.LeastClosingMPS.
	ApartM              float64 `json:"apart_m"`
	ControlLessClosingS float64 `json:"control_back_less_closing_s"`
}

// Spread is some percentiles.
type Spread struct {
	P50 float64 `json:"p50"`
	P95 float64 `json:"p95"`
	P99 float64 `json:"p99"`
	Max float64 `json:"max"`
}

func spreadOf(samples []float32) Spread {
	if len(samples) == 0 {
		return Spread{}
	}
	values := make([]float64, len(samples))
	for i, sample := range samples {
		values[i] = float64(sample)
	}
	return Spread{stats.Quantile(values, 0.5), stats.Quantile(values, 0.95), stats.Quantile(values, 0.99), slices.Max(values)}
}

// measure runs a case. If undisturbed is set, it gives the same races on a perfect link.
func (c *raceCase) measure(ctx context.Context, undisturbed func() (*tally, error)) (Figures, error) {
	y, err := c.run(ctx)
	if err != nil {
		return Figures{}, fmt.Errorf("%s: %w", c.Name, err)
	}
	f := y.figures(c)
	if undisturbed != nil {
		twin, err := undisturbed()
		if err != nil {
			return Figures{}, err
		}
		f.TimeLostS = c.timeLostS(y, twin)
		if len(c.Traces) == 1 {
			f.Victim = y.victim.figures(c, twin)
		}
	}
	return f, nil
}

func (y *tally) figures(c *raceCase) Figures {
	f := Figures{
		Case: c.Name, Predictor: c.Predictor, Rewind: c.Late != race.Discard, Release: c.Late == race.Rewind,
		Cars: c.Players + c.Bots, Races: y.races, Agreed: y.agreed, RacedS: y.raced.Seconds(),
		CloseShare: ratio(y.closeTicks, len(y.correctionsM)), Hits: ratio(y.contacts, (c.Players+c.Bots)*y.races),
		InputsUsed: ratio(y.onTime+y.filled, y.due), InputsOnTime: ratio(y.onTime, y.due), BufferMS: ratio(y.waited.Milliseconds(), int64(y.onTime)),
		Corrected: y.corrected, Ticks: len(y.correctionsM), CorrectionM: spreadOf(y.correctionsM), NearM: spreadOf(y.nearM), FarM: spreadOf(y.farM),
		Frames: y.frames, OwnJumps: y.ownJumps, NearJumps: y.nearJumps, FarJumps: y.farJumps,
		DownBytesS: ratio(1000*y.traffic.down, y.traffic.time.Milliseconds()), UpBytesS: ratio(1000*y.traffic.up, y.traffic.time.Milliseconds()),
	}
	if c.Blackout > 0 {
		f.Blackouts = new(y.blackouts)
	}
	return f
}

func (c *raceCase) timeLostS(y, twin *tally) *float64 {
	var lostS stats.Average
	for nth, timesS := range y.timesS {
		for i, timeS := range timesS {
			if lost := timeS - twin.timesS[nth][i]; !math.IsNaN(lost) && (!c.hasVictim() || i == c.Victim) {
				lostS.Add(lost)
			}
		}
	}
	return lostS.MeanIfAny()
}

func ratio[N ~int | ~int32 | ~int64](part, whole N) float64 {
	return float64(part) / float64(max(whole, 1))
}

package offload

import (
	"math"

	"gonum.org/v1/gonum/stat"

	"ghostline/lab/internal/stats"
)

// pair is the two duels of one seed, by the remote bot's grid slot. They share a track and a character, so the pair,
// not the duel, is the unit of every interval.
type pair [2]duel

// Estimate is a value and its 95% interval.
type Estimate struct {
	Value float64 `json:"value"`
	Low   float64 `json:"low"`
	High  float64 `json:"high"`
}

// Row is how the remote bot did in one cell. Shares are 0..1.
type Row struct {
	Cell
	Duels int      `json:"duels"`
	Wins  Estimate `json:"wins"`
	// LapRatio is its lap time over the local bot's, from a standing start: a geometric mean. A bot that did not finish
	// counts with the length of the race, which flatters it.
	LapRatio   Estimate `json:"lap_ratio"`
	Unfinished int      `json:"unfinished"`
	// PoleWins is the share of duels that whoever started first won. Near 1, Wins shows only that pole was not lost.
	PoleWins float64 `json:"pole_wins"`
	// OnTime is the share of its ticks for which the remote machine's input was there. The rest were rewound, or driven by
	// a ghost or by the server.
	OnTime float64 `json:"on_time"`
}

func summarise(cell Cell, pairs []pair) Row {
	row := Row{Cell: cell, Duels: 2 * len(pairs)}
	wins, logRatios := make([]float64, len(pairs)), make([]float64, len(pairs))
	var due, onTime float64
	for i := range pairs {
		for slot, d := range pairs[i] {
			won := d.remote.Position == 1
			if won {
				wins[i] += 0.5
			}
			if won == (slot == 0) {
				row.PoleWins++
			}
			if !d.remote.Finished {
				row.Unfinished++
			}
			logRatios[i] += math.Log(d.remote.RaceTimeS/d.local.RaceTimeS) / 2
			due, onTime = due+float64(d.link.Due), onTime+float64(d.link.OnTime)
		}
	}
	ratio := mean(logRatios)
	row.Wins, row.LapRatio = share(wins), Estimate{math.Exp(ratio.Value), math.Exp(ratio.Low), math.Exp(ratio.High)}
	row.PoleWins, row.OnTime = row.PoleWins/float64(row.Duels), onTime/due
	return row
}

// mean returns Student's interval for two or more values.
func mean(values []float64) Estimate {
	centre, reach := stats.MeanMargin(values, 0.95)
	return Estimate{centre, centre - reach, centre + reach}
}

// share is mean for the pairs' shares of wins. Pairs that all agree would give an interval of no width, so it adds
// one that was lost twice and one that was won twice, after the manner of Agresti and Coull.
func share(wins []float64) Estimate {
	padded, value := mean(append([]float64{0, 1}, wins...)), stat.Mean(wins, nil)
	return Estimate{value, max(min(padded.Low, value), 0), min(max(padded.High, value), 1)}
}

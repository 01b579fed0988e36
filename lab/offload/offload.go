// Package offload measures what a bot loses by running on another machine. It repeats the experiment of "Offloading AI
// for Peer-to-Peer Games with Dead Reckoning" (Bai, Seah, Yong and Leong) on a real room and client, in virtual time.
// It knows nothing of flags or terminals.
package offload

import (
	"context"
	"fmt"
	"io"
	"strings"
	"time"

	"ghostline/game/driver"
	"ghostline/lab/internal/run"
	"ghostline/net/linksim"
	"ghostline/net/wire"
	"ghostline/tracks"
	"ghostline/tracks/generate"
)

const (
	trackCount = 20
	// A cell needs two pairs of duels to have an interval.
	minDuels, maxDuels = 4, 100_000
)

// Options describes a run.
type Options struct {
	Driver string // of both bots
	// TargetDuels are raced at 400 ms and 10% loss with prediction, and Duels in every other cell. With 0 Duels there
	// are no others.
	Duels, TargetDuels int
	Seed               uint64
	Progress           io.Writer // may be nil
}

// Check reports the first thing that is wrong with the options.
func (o *Options) Check() error {
	if !wire.Lendable(o.Driver) {
		return fmt.Errorf("the driver %.60q cannot be lent; use %s", o.Driver, strings.Join(driver.Builtins(), ", "))
	}
	counts := []int{o.TargetDuels}
	if o.Duels != 0 {
		counts = append(counts, o.Duels)
	}
	for _, duels := range counts {
		if duels < minDuels || duels > maxDuels || duels%2 != 0 {
			return fmt.Errorf("duels come in pairs: give an even number from %d to %d, not %d", minDuels, maxDuels, duels)
		}
	}
	return nil
}

// Cell is one condition of the experiment.
type Cell struct {
	RTTMS     int     `json:"rtt_ms"`
	JitterMS  int     `json:"jitter_ms"` // ± each way
	Loss      float64 `json:"loss"`      // each way, in bursts
	Predicted bool    `json:"predicted"`
}

func (c Cell) conditions() linksim.Conditions {
	return linksim.Conditions{Delay: time.Duration(c.RTTMS) * time.Millisecond / 2, Jitter: time.Duration(c.JitterMS) * time.Millisecond, Loss: c.Loss}
}

func target() Cell { return Cell{RTTMS: 400, Loss: 0.1, Predicted: true} }

// cells returns each link with prediction and then without: by latency, by jitter, and by loss.
func cells() (all []Cell) {
	for _, c := range []Cell{
		{}, {RTTMS: 100}, {RTTMS: 250}, {RTTMS: 400}, {RTTMS: 800},
		{RTTMS: 400, JitterMS: 40}, {RTTMS: 400, JitterMS: 100},
		{RTTMS: 250, Loss: 0.05}, {RTTMS: 400, Loss: 0.1}, {RTTMS: 400, Loss: 0.25},
	} {
		all = append(all, Cell{c.RTTMS, c.JitterMS, c.Loss, true}, c)
	}
	return all
}

// Report is the outcome of a run.
type Report struct {
	Driver  string   `json:"driver"`
	Seed    uint64   `json:"seed"`
	Tracks  []string `json:"tracks"`
	Results []Row    `json:"results"`
}

// Run races every cell's duels. Pair i has the same track and seed in every cell, and the remote bot starts once from
// each grid slot.
func Run(ctx context.Context, o Options) (*Report, error) {
	if err := o.Check(); err != nil {
		return nil, err
	}
	courses, err := compileTracks()
	if err != nil {
		return nil, err
	}
	report := &Report{Driver: o.Driver, Seed: o.Seed}
	for _, course := range courses[:min(trackCount, max(o.Duels, o.TargetDuels)/2)] {
		report.Tracks = append(report.Tracks, course.Track.Name)
	}
	bar := run.NewBar(o.Progress, "Duels", o.TargetDuels+o.Duels*(len(cells())-1))
	for _, cell := range cells() {
		pairs := make([]pair, o.Duels/2)
		if cell == target() {
			pairs = make([]pair, o.TargetDuels/2)
		}
		err := run.Each(ctx, 2*len(pairs), func(i int) (err error) {
			defer bar.Add(1)
			n, slot := i/2, i%2
			pairs[n][slot], err = runDuel(ctx, o.Driver, courses[n%trackCount], o.Seed*maxDuels+uint64(n), cell, slot)
			return err
		})
		if err != nil {
			return nil, err
		}
		if len(pairs) > 0 {
			report.Results = append(report.Results, summarise(cell, pairs))
		}
	}
	return report, nil
}

// compileTracks returns the reference tracks, and then generated ones on which nothing was trained.
func compileTracks() ([]*tracks.Course, error) {
	all := tracks.Reference()
	for seed := uint64(generate.FirstUnseenSeed); len(all) < trackCount; seed++ {
		all = append(all, generate.Track(seed))
	}
	return tracks.CompileAll(all)
}

// Package laptime times the laps of a time trial, and keeps their records and traces. It reads only states that the
// server has confirmed, and knows nothing of screens or networks.
package laptime

import (
	"cmp"
	"slices"
	"time"

	"ghostline/game"
)

const (
	// Sectors is how many parts of equal length a lap has.
	Sectors = game.Sectors
	// maxLagMS is how long the ghost may drive in a lap that counts, so that a hiccup of the machine costs no lap.
	maxLagMS = 500
	// Leaders is how many names a board lists.
	Leaders = 5

	maxLapMS = 3_600_000
)

// Start is how a lap began. Laps are compared only with those that began in the same way.
type Start int

// The starts. Their numbers are stored.
const (
	Standing Start = iota // from the grid
	Flying                // across the line
	startCount
)

func (s Start) String() string { return [...]string{"standing start", "flying lap"}[s] }

// Fault is why a lap does not count, in words for the player. A lap that counts has none.
type Fault string

// The faults.
const (
	rescued   Fault = "rescued"
	lagged    Fault = "the ghost drove"
	Autopilot Fault = "autopilot"
	unseen    Fault = "the window stalled"
	tooLong   Fault = "over an hour"
)

// Splits are the times of a lap's sectors, in milliseconds. One that is not known is 0.
type Splits [Sectors]int

// Total returns their sum.
func (s Splits) Total() (ms int) {
	for _, sector := range s {
		ms += sector
	}
	return ms
}

// best returns the quicker of each pair of sectors.
func (s Splits) best(other Splits) Splits {
	for i, ms := range other {
		s[i] = min(cmp.Or(s[i], ms), cmp.Or(ms, s[i]))
	}
	return s
}

// Lap is one lap. Once it is complete it never changes, and may be shared between goroutines.
type Lap struct {
	Start  Start
	Splits Splits
	LagMS  int // for how long the ghost drove
	Fault  Fault
	Trace  Trace // empty if it was not kept

	Name string
	Set  time.Time
}

// MS returns the lap's time, or 0 if there is no lap.
func (l *Lap) MS() int {
	if l == nil {
		return 0
	}
	return l.Splits.Total()
}

// slowedTo returns the same line, driven evenly more slowly so as to take so long.
func (l *Lap) slowedTo(ms int) *Lap {
	stretch := float64(ms) / float64(l.MS())
	slow := &Lap{Start: l.Start, Trace: l.Trace.stretched(stretch)}
	for i, sector := range l.Splits {
		slow.Splits[i] = int(float64(sector) * stretch)
	}
	slow.Splits[Sectors-1] += ms - slow.MS()
	return slow
}

// Board is the records of one track and one start, as one player sees them.
type Board struct {
	Record      *Lap   // the player's, or nil
	BestSectors Splits // the player's, from any laps that counted
	Leaders     []*Lap // each name's best, quickest first
}

// Boards is a track's boards.
type Boards [startCount]Board

// Add enters one of the player's laps, and reports whether it set a record or a best sector.
func (b *Board) Add(lap *Lap) (improved bool) {
	if lap.Fault != "" {
		return false
	}
	before := b.BestSectors
	b.BestSectors = before.best(lap.Splits)
	if b.Record != nil && lap.MS() >= b.Record.MS() {
		return b.BestSectors != before
	}
	b.Leaders = slices.DeleteFunc(slices.Clone(b.Leaders), func(l *Lap) bool { return l.Name == lap.Name })
	b.Record, b.Leaders = lap, append(b.Leaders, lap)
	slices.SortStableFunc(b.Leaders, func(x, y *Lap) int { return cmp.Compare(x.MS(), y.MS()) })
	b.Leaders = b.Leaders[:min(len(b.Leaders), Leaders)]
	return true
}

package load

import (
	"context"
	"errors"
	"fmt"
	"io"
	"os"
	"path/filepath"
	"runtime"
	"time"

	"ghostline/server"
	"ghostline/server/race"
	"ghostline/server/room"
	"ghostline/server/standings"
	"ghostline/server/store"
	"ghostline/tracks"
)

const (
	// quietWithin is long enough for a dropped player to time out, and for their race to stop waiting for them.
	quietWithin = 3 * time.Minute
	// stallAfter is how long a soak waits for its next result.
	stallAfter = 3 * time.Minute
)

// SoakOptions describes a soak.
type SoakOptions struct {
	Rooms, Players int // Players are in each room
	// WarmUp races come before the first reading, so that caches and buffers have their size. Races follow it.
	WarmUp, Races int
	Progress      io.Writer
}

// Footprint is what a process holds while its server is empty.
type Footprint struct {
	HeapBytes  uint64 `json:"heap_bytes"` // that a garbage collection leaves
	Goroutines int    `json:"goroutines"`
}

// SoakReport compares a server before and after its races. The counts leave out the warm-up.
type SoakReport struct {
	WarmUpRaces int       `json:"warm_up_races"`
	Races       int       `json:"races"`
	Rooms       int       `json:"rooms"` // that were opened
	Joined      int       `json:"joined"`
	Left        int       `json:"left"`
	Dropped     int       `json:"dropped"` // without a goodbye
	Before      Footprint `json:"before"`
	After       Footprint `json:"after"`
}

// Soak runs a server and its store in this process, and has players who come and go race on it over loopback sockets, in real
// time, on the shortest road there can be.
func Soak(ctx context.Context, o SoakOptions) (report SoakReport, err error) {
	folder, err := os.MkdirTemp("", "ghostline-soak-")
	if err != nil {
		return report, err
	}
	defer func() { err = errors.Join(err, os.RemoveAll(folder)) }()
	results, err := store.Open(filepath.Join(folder, "results.db"), store.Options{})
	if err != nil {
		return report, err
	}
	defer func() { err = errors.Join(err, results.Close()) }()
	sprint := room.Config{Name: "Soak", Settings: race.DefaultSettings()}
	sprint.Bots = 0
	if sprint.Course, err = tracks.Compile(tracks.Track{Name: "Sprint", Segments: []tracks.Segment{tracks.StraightTile(tracks.MinLengthM)}}); err != nil {
		return report, err
	}
	// Rooms and connections outlast their players for a while.
	const spare = 4
	h, err := server.Start("127.0.0.1:0", server.Config{
		Rooms: []room.Config{sprint}, Opened: &sprint, Store: standings.New(results),
		MaxRooms: spare*o.Rooms + spare, MaxPlayers: spare * o.Rooms * o.Players,
	})
	if err != nil {
		return report, err
	}
	defer h.Close()

	s := soak{o, h, results}
	warm, err := s.race(ctx, "warming up", o.WarmUp)
	if err != nil {
		return report, err
	}
	report.WarmUpRaces, report.Before = warm.races, footprint()
	seen, err := s.race(ctx, "soaking", o.Races)
	report.Races, report.Rooms, report.After = seen.races, seen.rooms, footprint()
	report.Joined, report.Left, report.Dropped = seen.joined, seen.left, seen.dropped
	return report, err
}

type soak struct {
	SoakOptions
	server  *server.Server
	results *store.Store
}

// race has a new crowd finish so many races and go, and waits until the server is empty.
func (s *soak) race(ctx context.Context, phase string, races int) (counts, error) {
	if races == 0 {
		return counts{}, nil
	}
	const toldEvery = 100
	c := newCrowd(crowdConfig{addr: s.server.Addr().String(), rooms: s.Rooms, size: s.Players, churn: true})
	told, newest, newestAt := -1, 0, time.Now()
	err := c.play(ctx, func() bool {
		if c.counts.races > newest {
			newest, newestAt = c.counts.races, time.Now()
		}
		if newest/toldEvery > told {
			told = newest / toldEvery
			tell(s.Progress, "%s: %d of %d races", phase, newest, races)
		}
		return newest >= races || time.Since(newestAt) > stallAfter
	})
	c.close()
	switch {
	case err != nil:
		return c.counts, err
	case newest < races:
		return c.counts, fmt.Errorf("no race has ended for %v", stallAfter)
	}
	return c.counts, s.quiet(ctx)
}

func (s *soak) quiet(ctx context.Context) error {
	const statsEvery = 200 * time.Millisecond
	for start := time.Now(); ; {
		time.Sleep(statsEvery)
		stats := s.server.Stats()
		kept, err := s.results.Counts()
		switch {
		case err != nil || ctx.Err() != nil:
			return errors.Join(err, ctx.Err())
		case stats.RoomFaults+stats.ResultsUnkept > 0:
			return fmt.Errorf("%d rooms have failed, and %d results were not kept", stats.RoomFaults, stats.ResultsUnkept)
		case stats.Rooms == 1 && stats.Players+stats.Unplaced+stats.ResultsWaiting+kept.Queued == 0:
			return nil
		case time.Since(start) > quietWithin:
			return fmt.Errorf("%v after its last player, the server still has %d rooms and %d connections", quietWithin, stats.Rooms, stats.Players+stats.Unplaced)
		}
	}
}

func footprint() Footprint {
	for range 3 { // a pool takes two collections to empty, and a clean-up may free more
		runtime.GC()
		time.Sleep(10 * time.Millisecond)
	}
	var memory runtime.MemStats
	runtime.ReadMemStats(&memory)
	return Footprint{HeapBytes: memory.HeapAlloc, Goroutines: runtime.NumGoroutine()}
}

func tell(progress io.Writer, format string, values ...any) {
	if progress != nil {
		_, _ = fmt.Fprintf(progress, format+"\n", values...) // the figures do not depend on it
	}
}

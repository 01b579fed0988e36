package hall

import (
	"context"
	"hash/maphash"
	"math"
	"sync"

	"ghostline/net/reason"
	"ghostline/net/wire"
	"ghostline/server/store"
)

const (
	// ownRows is how far down a board a player's own lap is looked for.
	ownRows = 1000
	// keptRecords is how many of the records that players have been shown can be asked for, at least.
	keptRecords = 10_000
)

// Store is what a hall needs of a *store.Store. It is called away from the tick, from several goroutines.
type Store interface {
	Keep(race store.Race) ([]store.Change, error)
	Rating(key string) (store.Rating, error)
	Ratings(limit int) ([]store.Rating, error)
	Boards(limit int) ([]store.Board, error)
	Board(id string, limit int) (store.Board, error)
	Replay(race string) ([]byte, error)
	Err() error
}

// lap is a record's place in a replay.
type lap struct {
	race     string
	car, lap int
}

// records gives numbers to the laps that players are shown, by which they ask for them on any connection.
type records struct {
	mu           sync.Mutex
	seed         maphash.Seed
	newer, older map[int64]lap
}

func (r *records) number(l lap) int64 {
	r.mu.Lock()
	defer r.mu.Unlock()
	if r.newer == nil || len(r.newer) >= keptRecords {
		r.newer, r.older = map[int64]lap{}, r.newer
	}
	n := int64(maphash.Comparable(r.seed, l)>>11) | 1 // exact in any reader of JSON, and never 0
	r.newer[n] = l
	return n
}

func (r *records) find(n int64) (lap, bool) {
	r.mu.Lock()
	defer r.mu.Unlock()
	if l, ok := r.newer[n]; ok {
		return l, true
	}
	l, ok := r.older[n]
	return l, ok
}

func whole(rating float64) int { return int(math.Round(rating)) }

// rate looks up a guest's rating, for the lobby to show.
func (c *core) rate(g *guest) {
	db, key := c.config.Store, g.key
	if db == nil || key == "" {
		return
	}
	c.queries.offer(errand{run: func(ctx context.Context) func() {
		if ctx.Err() != nil {
			return nil
		}
		r, err := db.Rating(string(key))
		if err != nil || r.Rank == 0 {
			return nil
		}
		return func() {
			if g.rating = whole(r.Rating); g.room != nil && !g.gone {
				g.room.tenant.Rate(key, g.rating)
			}
		}
	}})
}

func readRatings(db Store, asker string) (*wire.Ratings, error) {
	row := func(r store.Rating) wire.RatingRow {
		return wire.RatingRow{
			Rank: r.Rank, Name: r.Name, Tag: wire.PlayerKey(r.Key).Tag(), Rating: whole(r.Rating), Races: r.Races, Wins: r.Wins, Yours: r.Key == asker,
		}
	}
	top, err := db.Ratings(wire.MaxRows)
	ratings := &wire.Ratings{}
	for _, r := range top {
		ratings.Top = append(ratings.Top, row(r))
	}
	if err != nil || asker == "" {
		return ratings, err
	}
	own, err := db.Rating(asker)
	if own.Rank > 0 {
		ratings.Own = new(row(own))
	}
	return ratings, err
}

func readTracks(db Store) (*wire.TrackList, error) {
	boards, err := db.Boards(wire.MaxTracks)
	list := &wire.TrackList{}
	for _, b := range boards {
		info := wire.TrackInfo{ID: b.Track.Board(), Name: b.Track.Name, Records: b.Players}
		if b.Track.Damage {
			info.Name += " (damage)"
		}
		if len(b.Records) > 0 {
			info.BestS, info.Holder = b.Records[0].LapS, b.Records[0].Name
		}
		list.Tracks = append(list.Tracks, info)
	}
	return list, err
}

func readBoard(db Store, shown *records, id, asker string) (*wire.Board, error) {
	row := func(r store.Record) wire.BoardRow {
		row := wire.BoardRow{
			Rank: r.Rank, Name: r.Name, Tag: wire.PlayerKey(r.Key).Tag(), TimeS: r.LapS, GhostS: r.GhostS, Date: r.Time, Yours: r.Key == asker,
		}
		if r.HasReplay {
			row.Record = shown.number(lap{r.Race, r.Car, r.Lap})
		}
		return row
	}
	b, err := db.Board(id, ownRows)
	board := &wire.Board{Track: b.Track.Name}
	for i, r := range b.Records {
		if i < wire.MaxRows {
			board.Rows = append(board.Rows, row(r))
		}
		if r.Key == asker && (board.Own == nil || r.Clean()) {
			board.Own = new(row(r))
		}
	}
	return board, err
}

func readRecord(db Store, shown *records, number int64) (*wire.Record, error) {
	l, ok := shown.find(number)
	if !ok {
		return nil, store.ErrNoReplay
	}
	file, err := db.Replay(l.race)
	if len(file) > wire.MaxReplayBytes {
		return nil, reason.ReplayTooLong
	}
	return &wire.Record{Replay: file, Car: l.car, Lap: l.lap}, err
}

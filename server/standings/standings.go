// Package standings is the server's view of a store of results: it turns races into the store's terms, and the store's
// ratings, boards and replays into answers for players. It keeps the server from having to know of the database.
package standings

import (
	"hash/maphash"
	"math"
	"slices"
	"strings"
	"sync"
	"time"

	"ghostline/net/reason"
	"ghostline/net/wire"
	"ghostline/server/race"
	"ghostline/server/store"
)

const (
	// ownRows is how far down a board a player's own lap is looked for.
	ownRows = 1000
	// keptRecords is how many of the records that players have been shown can be asked for, at least.
	keptRecords = 10_000
)

// Standings is a server.Store. It is safe for concurrent use.
type Standings struct {
	db    *store.Store
	shown records
}

// New returns the standings that a database holds.
func New(db *store.Store) *Standings {
	return &Standings{db: db, shown: records{seed: maphash.MakeSeed()}}
}

// Keep implements server.Store.
func (s *Standings) Keep(id string, ended time.Time, server, room string, report *race.Report) ([]wire.RatingChange, error) {
	rules := report.Replay.Race
	kept := store.Race{
		ID: id, Time: ended, Server: server, Room: room, Track: store.TrackOf(rules), Laps: rules.Laps, Result: report.Result, Replay: report.Replay,
		Unranked: !rules.SetsRecords(),
	}
	for _, key := range report.Keys {
		kept.Keys = append(kept.Keys, string(key))
	}
	for _, flag := range report.Flags {
		kept.Flags = append(kept.Flags, store.Flag{Car: flag.Car, What: flag.What()})
	}
	for _, lap := range report.LateLaps {
		kept.Late = append(kept.Late, store.LateLap(lap))
	}
	changes, err := s.db.Save(kept)
	var ratings []wire.RatingChange
	for _, change := range changes {
		if car := slices.Index(kept.Keys, change.Key); car >= 0 {
			ratings = append(ratings, wire.RatingChange{Car: car, Before: whole(change.Before), After: whole(change.After)})
		}
	}
	return ratings, err
}

// Rating implements server.Store.
func (s *Standings) Rating(player wire.PlayerKey) (rating float64, ranked bool, err error) {
	r, err := s.db.Rating(string(player))
	return r.Rating, r.Rank > 0, err
}

// Answer implements server.Store.
func (s *Standings) Answer(q *wire.Question, asker wire.PlayerKey) (a wire.Answer, err error) {
	a.ID = q.ID
	switch {
	case q.Ratings:
		a.Ratings, err = s.ratings(string(asker))
	case q.Tracks:
		a.Tracks, err = s.tracks()
	case q.Board != "":
		a.Board, err = s.board(q.Board, string(asker))
	default:
		a.Record, err = s.record(q.Record)
	}
	return a, err
}

// Err implements server.Store.
func (s *Standings) Err() error { return s.db.Err() }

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

func (s *Standings) ratings(asker string) (*wire.Ratings, error) {
	row := func(r store.Rating) wire.RatingRow {
		return wire.RatingRow{
			Rank: r.Rank, Name: r.Name, Tag: wire.PlayerKey(r.Key).Tag(), Rating: whole(r.Rating), Races: r.Races, Wins: r.Wins, Yours: r.Key == asker,
		}
	}
	top, err := s.db.Ratings(wire.MaxRows)
	ratings := &wire.Ratings{}
	for _, r := range top {
		ratings.Top = append(ratings.Top, row(r))
	}
	if err != nil || asker == "" {
		return ratings, err
	}
	own, err := s.db.Rating(asker)
	if own.Rank > 0 {
		ratings.Own = new(row(own))
	}
	return ratings, err
}

// title tells apart the boards of one road. That of the classic car without damage has the track's name alone.
func title(t store.Track) string {
	var rules []string
	if t.Car != "" {
		rules = append(rules, t.Car)
	}
	if t.Damage {
		rules = append(rules, "damage")
	}
	if rules == nil {
		return t.Name
	}
	return t.Name + " (" + strings.Join(rules, ", ") + ")"
}

func (s *Standings) tracks() (*wire.TrackList, error) {
	boards, err := s.db.Boards(wire.MaxTracks)
	list := &wire.TrackList{}
	for _, b := range boards {
		info := wire.TrackInfo{ID: b.Track.Board(), Name: title(b.Track), Records: b.Players}
		if len(b.Records) > 0 {
			info.BestS, info.Holder = b.Records[0].LapS, b.Records[0].Name
		}
		list.Tracks = append(list.Tracks, info)
	}
	return list, err
}

func (s *Standings) board(id, asker string) (*wire.Board, error) {
	row := func(r store.Record) wire.BoardRow {
		row := wire.BoardRow{
			Rank: r.Rank, Name: r.Name, Tag: wire.PlayerKey(r.Key).Tag(), TimeS: r.LapS, GhostS: r.GhostS, Date: r.Time, Yours: r.Key == asker,
		}
		if r.HasReplay {
			row.Record = s.shown.number(lap{r.Race, r.Car, r.Lap})
		}
		return row
	}
	b, err := s.db.Board(id, ownRows)
	board := &wire.Board{Track: title(b.Track)}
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

func (s *Standings) record(number int64) (*wire.Record, error) {
	l, ok := s.shown.find(number)
	if !ok {
		return nil, store.ErrNoReplay
	}
	file, err := s.db.Replay(l.race)
	if len(file) > wire.MaxReplayBytes {
		return nil, reason.ReplayTooLong
	}
	return &wire.Record{Replay: file, Car: l.car, Lap: l.lap}, err
}

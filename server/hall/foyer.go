package hall

import (
	"cmp"
	"context"
	"errors"
	"slices"

	"ghostline/game"
	"ghostline/net/reason"
	"ghostline/net/transport"
	"ghostline/net/wire"
)

const (
	// A guest may ask a burst of questions, and then one in every so many ticks. The same goes for replays.
	questionBurst, questionCostTicks = 30, game.TicksPerSecond / 5
	downloadBurst, downloadCostTicks = 3, 10 * game.TicksPerSecond
	// The whole hall sends no more replays than this, since a new connection costs little.
	hallDownloadBurst, hallDownloadCostTicks = 20, game.TicksPerSecond / 2
)

func (c *core) answer(g *guest, a wire.Answer) {
	if !a.Refusal.IsZero() {
		c.counts.Refusals++
	}
	c.send(g, wire.Notice{Answer: &a})
}

// ask answers a question, at once or when the store has.
func (c *core) ask(g *guest, q *wire.Question) {
	refuse := func(why reason.Reason) { c.answer(g, wire.Answer{ID: q.ID, Refusal: why}) }
	db, key := c.config.Store, string(g.key)
	switch {
	case !g.questions.Take(c.ticks, questionBurst, questionCostTicks):
		refuse(reason.TooManyQuestions)
	case q.Rooms != nil:
		c.answer(g, wire.Answer{ID: q.ID, Rooms: c.page(q.Rooms.From)})
	case q.Match != nil:
		c.seek(g, q)
	case db == nil:
		refuse(reason.NoStandings)
	case q.Ratings:
		c.query(c.queries, g, q, func(a *wire.Answer) (err error) { a.Ratings, err = readRatings(db, key); return err })
	case q.Tracks:
		c.query(c.queries, g, q, func(a *wire.Answer) (err error) { a.Tracks, err = readTracks(db); return err })
	case q.Board != "":
		c.query(c.queries, g, q, func(a *wire.Answer) (err error) { a.Board, err = readBoard(db, &c.records, q.Board, key); return err })
	case q.Record == 0:
		refuse(reason.UnknownQuestion)
	case !g.downloads.Take(c.ticks, downloadBurst, downloadCostTicks) || !c.downloaded.Take(c.ticks, hallDownloadBurst, hallDownloadCostTicks):
		refuse(reason.TooManyDownloads)
	default:
		c.query(c.downloads, g, q, func(a *wire.Answer) (err error) { a.Record, err = readRecord(db, &c.records, q.Record); return err })
	}
}

// query reads and encodes an answer away from the tick.
func (c *core) query(l lane, g *guest, q *wire.Question, read func(*wire.Answer) error) {
	refuse := func(err error) {
		why, known := errors.AsType[reason.Reason](err)
		if !known {
			why = reason.StandingsUnreadable
			c.config.Log.Error("cannot read the standings", "err", err)
		}
		c.answer(g, wire.Answer{ID: q.ID, Refusal: why})
	}
	queued := l.offer(errand{failed: refuse, run: func(ctx context.Context) func() {
		a := wire.Answer{ID: q.ID}
		if ctx.Err() != nil {
			return nil
		}
		if err := read(&a); err != nil {
			return func() { refuse(err) }
		}
		data := (&wire.Notice{Answer: &a}).Encode()
		return func() { c.out.Send(g.opened.Conn, transport.Reliable, data) }
	}})
	if !queued {
		c.answer(g, wire.Answer{ID: q.ID, Refusal: reason.Busy})
	}
}

// page returns part of the room list.
func (c *core) page(from int) *wire.RoomList {
	if c.listing == nil {
		c.listing = c.list()
	}
	rooms := c.listing[min(from, len(c.listing)):]
	return &wire.RoomList{
		Hall: true, Name: c.config.Name, CanOpen: c.config.Opened != nil, Total: len(c.listing),
		Rooms: rooms[:min(len(rooms), wire.MaxRoomsPerPage)], Servers: c.fleet.Peers(),
	}
}

// list returns the fleet's rooms: the configured ones in their order, and then the rest by name.
func (c *core) list() []wire.RoomInfo {
	byName := map[string]wire.RoomInfo{}
	for _, info := range c.fleet.Rooms() {
		byName[fold(info.Name)] = info
	}
	for name, r := range c.rooms {
		if _, elsewhere := byName[name]; r.tenant != nil && !r.matched && (r.awake || !elsewhere) {
			byName[name] = r.tenant.Summary().RoomInfo
		}
	}
	rooms := make([]wire.RoomInfo, 0, len(byName))
	for _, name := range c.configured {
		if info, listed := byName[fold(name)]; listed {
			rooms = append(rooms, info)
			delete(byName, fold(name))
		}
	}
	first := len(rooms)
	for _, info := range byName {
		rooms = append(rooms, info)
	}
	slices.SortFunc(rooms[first:], func(a, b wire.RoomInfo) int { return cmp.Compare(a.Name, b.Name) })
	return rooms
}

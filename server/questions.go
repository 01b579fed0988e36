package server

import (
	"cmp"
	"context"
	"errors"
	"slices"

	"ghostline/game"
	"ghostline/net/reason"
	"ghostline/net/transport"
	"ghostline/net/wire"
	"ghostline/server/internal/limit"
)

const (
	// A player may ask a burst of questions, and then one in every so many ticks. The same goes for replays.
	questionBurst, questionCostTicks = 30, game.TicksPerSecond / 5
	downloadBurst, downloadCostTicks = 3, 10 * game.TicksPerSecond
	// The whole server sends no more replays than this, since a new connection costs little.
	serverDownloadBurst, serverDownloadCostTicks = 20, game.TicksPerSecond / 2
)

// questions answers those who are in no room: about the rooms, and about the standings.
type questions struct {
	core      *core
	listing   []wire.RoomInfo // nil once it may be out of date
	downloads limit.Allowance
}

func (qs *questions) answer(conn *connection, a wire.Answer) {
	if !a.Refusal.IsZero() {
		qs.core.counts.Refusals++
	}
	qs.core.send(conn, wire.Notice{Answer: &a})
}

// ask answers a question, at once or when the store has.
func (qs *questions) ask(conn *connection, q *wire.Question) {
	c := qs.core
	refuse := func(why reason.Reason) { qs.answer(conn, wire.Answer{ID: q.ID, Refusal: why}) }
	switch {
	case !conn.questions.Take(c.ticks, questionBurst, questionCostTicks):
		refuse(reason.TooManyQuestions)
	case q.Rooms != nil:
		qs.answer(conn, wire.Answer{ID: q.ID, Rooms: qs.page(q.Rooms.From)})
	case q.Match != nil:
		c.matchmaker.seek(conn, q)
	case c.config.Store == nil:
		refuse(reason.NoStandings)
	case q.Ratings || q.Tracks || q.Board != "":
		qs.query(c.workers.queries, conn, q)
	case q.Record == 0:
		refuse(reason.UnknownQuestion)
	case !conn.downloads.Take(c.ticks, downloadBurst, downloadCostTicks) || !qs.downloads.Take(c.ticks, serverDownloadBurst, serverDownloadCostTicks):
		refuse(reason.TooManyDownloads)
	default:
		qs.query(c.workers.downloads, conn, q)
	}
}

// query reads and encodes an answer away from the tick.
func (qs *questions) query(p pool, conn *connection, q *wire.Question) {
	c, asker := qs.core, conn.key
	refuse := func(err error) {
		why, known := errors.AsType[reason.Reason](err)
		if !known {
			why = reason.StandingsUnreadable
			c.config.Log.Error("cannot read the standings", "err", err)
		}
		qs.answer(conn, wire.Answer{ID: q.ID, Refusal: why})
	}
	queued := p.offer(task{failed: refuse, run: func(ctx context.Context) func() {
		if ctx.Err() != nil {
			return nil
		}
		a, err := c.config.Store.Answer(q, asker)
		if err != nil {
			return func() { refuse(err) }
		}
		data := (&wire.Notice{Answer: &a}).Encode()
		return func() { c.out.Send(conn.opened.Conn, transport.Reliable, data) }
	}})
	if !queued {
		refuse(reason.Busy)
	}
}

// page returns part of the room list.
func (qs *questions) page(from int) *wire.RoomList {
	c := qs.core
	if qs.listing == nil {
		qs.listing = qs.list()
	}
	rooms := qs.listing[min(from, len(qs.listing)):]
	return &wire.RoomList{
		ManyRooms: true, Name: c.config.Name, CanOpen: c.config.Opened != nil, Total: len(qs.listing),
		Rooms: rooms[:min(len(rooms), wire.MaxRoomsPerPage)], Servers: c.fleet.Peers(),
	}
}

// list returns the fleet's rooms: the configured ones in their order, and then the rest by name.
func (qs *questions) list() []wire.RoomInfo {
	c := qs.core
	byName := map[string]wire.RoomInfo{}
	for _, info := range c.fleet.Rooms() {
		byName[fold(info.Name)] = info
	}
	for name, s := range c.slots {
		if _, elsewhere := byName[name]; s.room != nil && s.origin != matched && (s.awake || !elsewhere) {
			byName[name] = s.room.Summary().RoomInfo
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

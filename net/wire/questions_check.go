package wire

import (
	"errors"
	"slices"

	"ghostline/game"
)

const (
	maxPingMS = 60_000
	maxTimeS  = 24 * 3600 // longer than any race may last
)

func (q *Question) check() error {
	if q.Rooms != nil && q.Rooms.From < 0 || len(q.Board) > maxTrackIDBytes || q.Record < 0 {
		return errors.New("the page, track or record is out of range")
	}
	absurd := func(p Ping) bool { return p.MS < 0 || p.MS > maxPingMS || p.Addr.IsValid() && !isMachine(p.Addr) }
	if m := q.Match; m != nil && (len(m.Pings) > MaxServers+1 || slices.ContainsFunc(m.Pings, absurd)) {
		return errors.New("the pings are too many, or out of range")
	}
	return nil
}

func (a *Answer) check() error {
	return errors.Join(checkSet(a.Rooms), checkSet(a.Ratings), checkSet(a.Tracks), checkSet(a.Board), checkSet(a.Record), checkSet(a.Ticket))
}

func (l *RoomList) check() error {
	if len(l.Rooms) > MaxRoomsPerPage {
		return errors.New("the page has too many rooms")
	}
	l.Name = Clean(l.Name, MaxLabelRunes)
	for i := range l.Rooms {
		r := &l.Rooms[i]
		r.Name, r.Track = Clean(r.Name, MaxRoomRunes), Clean(r.Track, MaxLabelRunes)
		if r.Check() != nil { // the room may be on a newer server of the fleet
			r.Options = game.Options{}
		}
	}
	return checkServers(l.Servers)
}

// checkRows checks a table, and the asker's own row if there is one.
func checkRows[Row RatingRow | BoardRow](rows []Row, own *Row, check func(*Row) bool) error {
	sound := len(rows) <= MaxRows && (own == nil || check(own))
	for i := 0; sound && i < len(rows); i++ {
		sound = check(&rows[i])
	}
	if !sound {
		return errors.New("the rows are too many, or a time is out of range")
	}
	return nil
}

func (r *Ratings) check() error {
	return checkRows(r.Top, r.Own, func(row *RatingRow) bool {
		row.Name, row.Tag = Clean(row.Name, MaxNameRunes), Clean(row.Tag, MaxNameRunes)
		return true
	})
}

func (b *Board) check() error {
	b.Track = Clean(b.Track, MaxLabelRunes)
	return checkRows(b.Rows, b.Own, func(row *BoardRow) bool {
		row.Name, row.Tag = Clean(row.Name, MaxNameRunes), Clean(row.Tag, MaxNameRunes)
		return isTime(row.TimeS) && isTime(row.GhostS)
	})
}

func isTime(seconds float64) bool { return seconds >= 0 && seconds <= maxTimeS }

func (l *TrackList) check() error {
	absurd := func(t TrackInfo) bool { return len(t.ID) > maxTrackIDBytes || !isTime(t.BestS) }
	if len(l.Tracks) > MaxTracks || slices.ContainsFunc(l.Tracks, absurd) {
		return errors.New("the tracks are too many, or an id or a time is out of range")
	}
	for i := range l.Tracks {
		t := &l.Tracks[i]
		t.Name, t.Holder = Clean(t.Name, MaxLabelRunes), Clean(t.Holder, MaxNameRunes)
	}
	return nil
}

func (r *Record) check() error {
	if len(r.Replay) > MaxReplayBytes || r.Car < 0 || r.Car >= game.MaxCars || r.Lap < 1 || r.Lap > game.MaxLaps {
		return errors.New("the record's size, car or lap is out of range")
	}
	return nil
}

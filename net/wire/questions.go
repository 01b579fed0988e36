package wire

import (
	"net/netip"
	"time"

	"ghostline/game"
	"ghostline/net/reason"
)

// Limits of the questions that a connection may ask before it joins a room, and of their answers.
const (
	MaxRoomsPerPage = 200
	MaxRows         = 100  // of the ratings, or of a board
	MaxTracks       = 1000 // that have records
	maxTrackIDBytes = 128
	// MaxReplayBytes is the largest replay that fits a message.
	MaxReplayBytes = 3_000_000
)

// Question is what a connection asks before it joins a room. It sets ID and one other field.
type Question struct {
	ID      uint32      `json:"id"` // repeated in each Answer to it
	Rooms   *Page       `json:"rooms,omitempty"`
	Ratings bool        `json:"ratings,omitempty"`
	Tracks  bool        `json:"tracks,omitempty"`
	Board   string      `json:"board,omitempty"`  // a TrackInfo's ID
	Record  int64       `json:"record,omitempty"` // a BoardRow's Record
	Match   *QuickMatch `json:"match,omitempty"`  // it needs a Proof first, and ends if the connection does
}

// Page asks for up to MaxRoomsPerPage rooms.
type Page struct {
	From int `json:"from,omitempty"` // how many to skip
}

// QuickMatch asks to be put with players of a like rating, on a server near to all of them.
type QuickMatch struct {
	Pings []Ping `json:"pings,omitempty"`
}

// Ping is the round trip that a player has measured to a server.
type Ping struct {
	Addr netip.AddrPort `json:"addr,omitzero"` // one of RoomList.Servers, or zero for the server that is asked
	MS   int            `json:"ms"`
}

// Answer is a server's reply to a Question. It sets ID and one other field. A quick match gets any number of
// Waiting, and then a Ticket or a Refusal; every other question gets one answer.
type Answer struct {
	ID      uint32        `json:"id"`
	Rooms   *RoomList     `json:"rooms,omitempty"`
	Ratings *Ratings      `json:"ratings,omitempty"`
	Tracks  *TrackList    `json:"tracks,omitempty"`
	Board   *Board        `json:"board,omitempty"`
	Record  *Record       `json:"record,omitempty"`
	Waiting *Waiting      `json:"waiting,omitempty"`
	Ticket  *Ticket       `json:"ticket,omitempty"`
	Refusal reason.Reason `json:"refusal,omitzero"` // why there is no other answer
}

// OneRoomAnswer returns what a server of one room answers to a question.
func OneRoomAnswer(q *Question) Notice {
	if q.Rooms != nil {
		return Notice{Answer: &Answer{ID: q.ID, Rooms: &RoomList{}}}
	}
	return Notice{Answer: &Answer{ID: q.ID, Refusal: reason.OneRoom}}
}

// RoomList is a page of a server's rooms.
type RoomList struct {
	ManyRooms bool             `json:"many_rooms,omitempty"` // if not, the server has one room, and nothing else is set
	Name      string           `json:"name,omitempty"`
	CanOpen   bool             `json:"can_open,omitempty"` // joining under a new name opens a room
	Total     int              `json:"total,omitempty"`    // on all pages
	Rooms     []RoomInfo       `json:"rooms,omitempty"`
	Servers   []netip.AddrPort `json:"servers,omitempty"` // others of its fleet
}

// RoomInfo is one line of a RoomList.
type RoomInfo struct {
	Name    string `json:"name"`
	Track   string `json:"track"`
	Laps    int    `json:"laps"`
	Players int    `json:"players"`
	Places  int    `json:"places"` // how many players it holds, those present included
	Racing  bool   `json:"racing,omitempty"`
	Rating  int    `json:"rating,omitempty"` // the mean of its players', or 0 if none has one
	game.Options
}

// Ratings are the best players, the best first.
type Ratings struct {
	Top []RatingRow `json:"top,omitempty"`
	Own *RatingRow  `json:"own,omitempty"` // the asker's, if they have one
}

// RatingRow is one player's rating.
type RatingRow struct {
	Rank   int    `json:"rank"` // from 1
	Name   string `json:"name"`
	Tag    string `json:"tag"` // see PlayerKey.Tag
	Rating int    `json:"rating"`
	Races  int    `json:"races"`
	Wins   int    `json:"wins"`
	Yours  bool   `json:"yours,omitempty"`
}

// TrackList is the tracks that have records.
type TrackList struct {
	Tracks []TrackInfo `json:"tracks,omitempty"`
}

// TrackInfo is a track that has a board.
type TrackInfo struct {
	ID      string  `json:"id"` // tells tracks of one name apart; only the server reads it
	Name    string  `json:"name"`
	Records int     `json:"records"`
	BestS   float64 `json:"best_s"`
	Holder  string  `json:"holder,omitempty"` // who drove BestS
}

// Board is each player's best lap of one track, the best first.
type Board struct {
	Track string     `json:"track"` // its name
	Rows  []BoardRow `json:"rows,omitempty"`
	Own   *BoardRow  `json:"own,omitempty"` // the asker's, if they have one
}

// BoardRow is one record.
type BoardRow struct {
	Rank   int       `json:"rank"` // from 1; 0 if a ghost drove, or the fair play checks flagged the race
	Name   string    `json:"name"`
	Tag    string    `json:"tag"` // see PlayerKey.Tag
	TimeS  float64   `json:"time_s"`
	GhostS float64   `json:"ghost_s,omitempty"` // how much of that lap a ghost drove
	Date   time.Time `json:"date"`
	Record int64     `json:"record,omitempty"` // what to ask for, or 0 if this server has no replay of it
	Yours  bool      `json:"yours,omitempty"`
}

// Record is the replay of a record lap.
type Record struct {
	Replay []byte `json:"replay"` // for replay.Decode, which checks it
	Car    int    `json:"car"`    // below game.MaxCars; check it against the replay
	Lap    int    `json:"lap"`    // from 1
}

// Waiting is the progress of a quick match.
type Waiting struct {
	Players int `json:"players"` // who wait, the asker included
	WaitedS int `json:"waited_s"`
}

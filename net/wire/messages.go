// Package wire is the game's messages and their bytes. It knows nothing of sockets, or of what a message causes.
//
// On the reliable channel a client sends Requests and a server sends Notices, as JSON. On the datagram channel a client
// sends Inputs and a server sends Snapshots, packed into bits. No decoder trusts its bytes.
package wire

import (
	"bytes"
	"cmp"
	"encoding/json"
	"errors"
	"fmt"
	"time"

	"ghostline/game"
	"ghostline/net/questionnaire"
	"ghostline/net/reason"
	"ghostline/net/transport"
)

// ProtocolVersion changes whenever a message does.
const ProtocolVersion = 8

// Versions returns what the handshake compares.
func Versions() transport.Versions {
	return transport.Versions{Protocol: ProtocolVersion, Physics: game.PhysicsVersion}
}

// Limits of the messages.
const (
	MaxNameRunes     = 20
	MaxChatRunes     = 200
	MaxLabelRunes    = 60 // the name of a track or a driver
	MaxPlayers       = 80 // in one room, those who watch included
	MaxSeats         = 4  // cars driven over one connection
	MaxOutlinePoints = 160
	maxKeyBytes      = 64
)

// ErrMalformed is the cause of every decoding error.
var ErrMalformed = errors.New("malformed message")

// Request is what a client asks for. It sets one field.
type Request struct {
	Join         *Join         `json:"join,omitempty"`
	Profile      *Profile      `json:"profile,omitempty"`
	Seating      *Seating      `json:"seating,omitempty"` // not while driving
	Ready        *bool         `json:"ready,omitempty"`
	Chat         string        `json:"chat,omitempty"`
	OnResults    *bool         `json:"on_results,omitempty"`
	Vote         string        `json:"vote,omitempty"` // a track of the ballot
	Horn         *int          `json:"horn,omitempty"` // of this seat's car
	Skip         bool          `json:"skip,omitempty"` // the wait for the bots
	Fetch        *Fetch        `json:"fetch,omitempty"`
	Offer        *Offer        `json:"offer,omitempty"`
	Pause        *bool         `json:"pause,omitempty"`        // in a solo race only
	StandbyPort  *uint16       `json:"standby_port,omitempty"` // the chosen backup's port, or 0 if it cannot stand by
	BackupReport *BackupReport `json:"backup_report,omitempty"`
	Study        *StudyRequest `json:"study,omitempty"`

	// These come before Join, if at all.
	Prove *Proof    `json:"prove,omitempty"` // a server of one room ignores it
	Ask   *Question `json:"ask,omitempty"`

	// Only the lobby's leader may ask for these.
	Choose     *Choice      `json:"choose,omitempty"`
	Later      *LaterTracks `json:"later,omitempty"`
	Voting     *bool        `json:"voting,omitempty"` // whether everyone votes on each track
	Start      bool         `json:"start,omitempty"`  // with those who are ready, or on the results
	ClearTally bool         `json:"clear_tally,omitempty"`
	Abort      bool         `json:"abort,omitempty"`
	Abandon    bool         `json:"abandon,omitempty"` // the championship
	Remove     *Removal     `json:"remove,omitempty"`
	Unban      PlayerID     `json:"unban,omitempty"`
}

// Join asks for a place in a room.
type Join struct {
	Profile
	Key     string `json:"key"`                // a secret by which the server knows the player
	Seats   int    `json:"seats"`              // cars to drive; 0 only watches
	CanHost bool   `json:"can_host,omitempty"` // it may be asked to be the backup

	// A server of one room ignores these.
	Room   string `json:"room,omitempty"`   // empty for a server's first room
	Ticket string `json:"ticket,omitempty"` // a Ticket's Token

	// Someone who has lost their connection says who they were, how they lost it, and which race they were in.
	Was  PlayerID `json:"was,omitempty"`
	Lost Loss     `json:"lost,omitempty"`
	Race *uint8   `json:"race,omitempty"`
}

// Profile is how a player appears to the others.
type Profile struct {
	Name   string `json:"name"`
	Colour int    `json:"colour"` // if it is taken, the server picks the next free one
}

// SeatName is what the server calls the player in a seat, from 0, who shares a computer and gives no name.
func SeatName(seat int) string { return fmt.Sprint("Player ", seat+1) }

// Others are those who share a player's computer, from the second seat on. An empty seat has no name.
type Others [MaxSeats - 1]Profile

// Seating is how many people play at one computer.
type Seating struct {
	Seats  int    `json:"seats"` // 1 to MaxSeats
	Others Others `json:"others,omitzero"`
}

// Choice is what the next race will be.
type Choice struct {
	Track  string `json:"track"`
	Laps   int    `json:"laps"`
	Bots   int    `json:"bots"`
	Driver string `json:"driver"`           // the bots'
	Rounds int    `json:"rounds,omitempty"` // 2 or more make a championship, which opens on Track
	game.Options
}

// Notice is what a server tells a client. It sets one field.
type Notice struct {
	Lobby    *Lobby       `json:"lobby,omitempty"`
	Chat     *ChatLine    `json:"chat,omitempty"`
	Start    *RaceStart   `json:"start,omitempty"`
	End      *RaceEnd     `json:"end,omitempty"`
	LentBots *LentBots    `json:"lent_bots,omitempty"`
	Tally    *Tally       `json:"tally,omitempty"`
	Horn     *Horn        `json:"horn,omitempty"`
	Replay   *ReplayPiece `json:"replay,omitempty"`
	// Splits are those of the running race that have just become final.
	Splits []Split `json:"splits,omitempty"`
	// Entrants replaces those of the running hot-lap round, when someone has taken a spare car.
	Entrants []game.Entrant `json:"entrants,omitempty"`

	Backup  *Backup         `json:"backup,omitempty"`
	Replica json.RawMessage `json:"replica,omitempty"` // the room's state, for the backup alone; package migration reads it

	Answer   *Answer   `json:"answer,omitempty"`
	Ticket   *Ticket   `json:"ticket,omitempty"` // in answer to a Join: the room is on another server
	Failover *Failover `json:"failover,omitempty"`

	// The host of a study sends its Script ahead of the Lobby.
	Script *questionnaire.Script `json:"script,omitempty"`
	Study  *StudyState           `json:"study,omitempty"`
}

// PlayerID names a player in a room. It is never 0.
type PlayerID int

// Lobby is the whole state of a room. It is sent again after every change.
type Lobby struct {
	You        PlayerID `json:"you"`
	Leader     PlayerID `json:"leader"`
	Players    []Player `json:"players"`
	Choice     Choice   `json:"choice"`
	Tracks     []string `json:"tracks"`  // what the leader may choose from, besides Generated ones
	Drivers    []string `json:"drivers"` // the same, for the bots
	MinPlayers int      `json:"min_players"`
	StartsInS  int      `json:"starts_in_s,omitempty"` // while a server counts down to a start that will not wait
	Racing     bool     `json:"racing,omitempty"`
	Wait       Wait     `json:"wait,omitempty"`
	Solo       bool     `json:"solo,omitempty"`
	Banned     []Ban    `json:"banned,omitempty"`

	// A room has a name only on a server of many. Its id differs each time that a room of that name is opened, on any server.
	Room   string `json:"room,omitempty"`
	RoomID uint64 `json:"room_id,omitempty"`
	// Fixed says that the leader chooses no race, and sends nobody away.
	Fixed bool `json:"fixed,omitempty"`

	Championship *Championship `json:"championship,omitempty"`
	Later        LaterTracks   `json:"later,omitzero"`
	// Ballot is the tracks that the players vote between. While there is one, the Choice's track does not count.
	Ballot []string `json:"ballot,omitempty"`
	// Outline is the plan of the chosen track, if only the host has it: x and y of points along its middle.
	Outline [][2]uint8 `json:"outline,omitempty"`
}

// Wait says whether a race runs on for its bots alone.
type Wait uint8

// The states of the wait.
const (
	NoWait         Wait = iota
	WaitingForBots      // every person has finished, and anyone may Skip
	Skipping            // the server works out the rest of the race, and sends no more of it
)

// Player is one connection in the lobby.
type Player struct {
	Profile
	ID     PlayerID `json:"id"`
	Others Others   `json:"others,omitzero"`
	Ready  bool     `json:"ready,omitempty"`
	Racing bool     `json:"racing,omitempty"`
	Rating int      `json:"rating,omitempty"` // 0 without one
	Vote   int      `json:"vote,omitempty"`   // a track of the ballot, from 1
	// OnResults says that the player is still reading the last results. Nobody starts a race by that, but they are in
	// any that does start.
	OnResults bool `json:"on_results,omitempty"`
}

// Profiles returns who plays at this computer, by seat.
func (p *Player) Profiles() []Profile {
	profiles := []Profile{p.Profile}
	for _, other := range p.Others {
		if other.Name == "" {
			break
		}
		profiles = append(profiles, other)
	}
	return profiles
}

// ChatLine is something that a player said, or else an Event that the server reports.
type ChatLine struct {
	Player PlayerID      `json:"player,omitempty"` // whose words it holds, if anyone's
	From   Profile       `json:"from,omitzero"`
	Text   string        `json:"text,omitempty"`
	Event  reason.Reason `json:"event,omitzero"`
}

// String returns the words to show.
func (l ChatLine) String() string { return cmp.Or(l.Event.Error(), l.Text) }

// HornEvery is how often a horn may sound, after a few in quick succession.
const HornEvery = time.Second / 2

// Horn is a car's horn, which another player has sounded.
type Horn struct {
	Player PlayerID `json:"player"`
	Car    int      `json:"car"`
}

// RaceStart tells a client all that it needs to follow a race.
type RaceStart struct {
	ID       uint8           `json:"id"` // repeated in each datagram, so that a stray one from the last race is ignored
	Track    json.RawMessage `json:"track"`
	Hash     string          `json:"hash"` // see RaceHash
	Laps     int             `json:"laps"`
	Seed     uint64          `json:"seed"`
	Entrants []game.Entrant  `json:"entrants"`
	Yours    []int           `json:"yours"`             // the cars that this client drives
	Covered  bool            `json:"covered,omitempty"` // a ghost drives a car whose inputs are missing
	Splits   []Split         `json:"splits,omitempty"`  // so far, for one who joins a race that is running
	// Track is as it is driven: already reversed, and with its pit lane.
	game.Options
}

// RaceEnd closes a race. An aborted one has no result.
type RaceEnd struct {
	Result  *game.Result   `json:"result,omitempty"`
	Ratings []RatingChange `json:"ratings,omitempty"`
	Unkept  bool           `json:"unkept,omitempty"` // the server keeps results, but could not keep this one
}

// Encode returns the request's bytes.
func (r *Request) Encode() []byte { return encode(r) }

// Encode returns the notice's bytes.
func (n *Notice) Encode() []byte { return encode(n) }

// Encoder returns a function that gives the lobby's notice for one player. The lobby is encoded once for them all.
func (l Lobby) Encoder() func(you PlayerID) []byte {
	l.You = 0
	before, after, _ := bytes.Cut(encode(&Notice{Lobby: &l}), []byte(`"you":0`))
	return func(you PlayerID) []byte { return fmt.Appendf(nil, `%s"you":%d%s`, before, you, after) }
}

func encode[M Request | Notice](message *M) []byte {
	data, err := json.Marshal(message)
	if err != nil {
		panic(err) // the messages are plain values, so only a fault in this program gets here
	}
	return data
}

func decode[M Request | Notice, P checked[M]](data []byte) (message M, err error) {
	err = json.Unmarshal(data, &message)
	if err == nil {
		err = P(&message).check()
	}
	if err != nil {
		return message, fmt.Errorf("%w: %w", ErrMalformed, err)
	}
	return message, nil
}

// DecodeRequest reads a request. Its text comes back safe to show.
func DecodeRequest(data []byte) (Request, error) { return decode[Request](data) }

// DecodeNotice reads a notice. Its text comes back safe to show, and its indices safe to use.
func DecodeNotice(data []byte) (Notice, error) { return decode[Notice](data) }

// Package migration hands a hosted game to a new host. The Primary, in the host's room, chooses a player as the backup
// and keeps them up to date. The Backup, on that player's machine, counts who has lost the host, and says when to take
// over. Both are state machines without I/O. The package holds a room's state as plain data, and knows nothing of its rules.
package migration

import (
	"cmp"
	"encoding/json"
	"errors"
	"net/netip"
	"slices"

	"ghostline/game"
	"ghostline/net/wire"
	"ghostline/server/race"
	"ghostline/server/room/roster"
	"ghostline/server/spg"
)

// Limits on what a backup accepts.
const (
	maxMembers   = wire.MaxPlayers + roster.MaxAway
	maxStandings = (wire.MaxRounds + 1) * game.MaxCars
	maxCount     = 1 << 30 // of players or races so far
	maxPoints    = 1 << 16
	maxLimits    = 1 << 16
	maxLimitMPS  = 1000
)

// Update is a message from a host to its backup: all that a room is, in parts that change at different rates.
type Update struct {
	Setup  *Setup       `json:"setup,omitempty"`  // at first, and ahead of a State that needs another track
	State  *State       `json:"state,omitempty"`  // after each change; Cars then start afresh
	Cars   []byte       `json:"cars,omitempty"`   // a checkpoint
	Splits []wire.Split `json:"splits,omitempty"` // with it, those that are new
}

// Setup is what seldom changes in a room.
type Setup struct {
	Name  string          `json:"name"`
	Track json.RawMessage `json:"track"` // the host's own that was chosen last, which may be nobody else's

	NoLending bool `json:"no_lending,omitempty"`
}

// State is a room but for its cars. It names drivers and predictors by label only, and players' keys by verifier.
type State struct {
	Choice     wire.Choice     `json:"choice"`
	Seed       uint64          `json:"seed"`
	Ghosts     spg.Config      `json:"ghosts"`
	Level      race.Level      `json:"level"`
	Victims    race.Victims    `json:"victims,omitempty"`
	Late       race.LatePolicy `json:"late,omitempty"`
	LimitsMPS  []float64       `json:"limits,omitempty"`
	MinPlayers int             `json:"min_players"`

	Host    wire.PlayerID `json:"host"`
	Backup  wire.PlayerID `json:"backup"`
	LastID  wire.PlayerID `json:"last_id"`
	Started int           `json:"started"`
	Members []Member      `json:"members"`
	Bans    []Ban         `json:"bans,omitempty"`

	Championship *Championship    `json:"championship,omitempty"`
	Later        wire.LaterTracks `json:"later,omitzero"`
	Ballot       []string         `json:"ballot,omitempty"`
	Tally        wire.Tally       `json:"tally,omitzero"`
	Grid         []race.Starter   `json:"grid,omitempty"` // of the running race
	RaceSeed     uint64           `json:"race_seed,omitempty"`
	LastEnd      wire.RaceEnd     `json:"last_end,omitzero"` // in the lobby, for those whom it has yet to reach
}

// Member is a player, as the backup knows it.
type Member struct {
	wire.Player
	Verifier string `json:"verifier,omitempty"`
	Asked    string `json:"asked,omitempty"`
	Seats    int    `json:"seats"`
	Cars     []int  `json:"cars,omitempty"`
	Away     bool   `json:"away,omitempty"`
}

// Ban is a leader's ban of one player. It lasts until a leader lifts it, or the room is empty.
type Ban struct {
	wire.Ban
	Verifier string     `json:"verifier,omitempty"`
	Addr     netip.Addr `json:"addr,omitzero"` // unless it is the host's machine
	Since    int64      `json:"-"`             // the room's tick, for a ban that lapses
}

// Championship is the score of a series of races.
type Championship struct {
	Tracks []string   `json:"tracks"`
	Seed   uint64     `json:"seed"` // of every round, so that the bots keep their skills
	Raced  int        `json:"raced"`
	Table  []Standing `json:"table"`          // the leader first
	Grid   []int      `json:"grid,omitempty"` // of the running round: each car's line
}

// Standing is one line of a championship's table.
type Standing struct {
	race.Starter
	Player wire.PlayerID `json:"player,omitempty"` // with the Seat, it stays the same for one who leaves and comes back
	Seat   int           `json:"seat,omitempty"`
	Points int           `json:"points"`
	Gained int           `json:"gained"`
	Places []int         `json:"places"` // by round; 0 for none
}

// Encode returns the update as Backup.Keep takes it.
func (u *Update) Encode() []byte {
	data, err := json.Marshal(u)
	if err != nil { // a threshold or limit is infinite; the backup can do without this part
		return []byte("{}")
	}
	return data
}

// BuiltinPredictor keeps a predictor that reads a file from being named to a backup, or loaded by one.
func BuiltinPredictor(name string) string {
	if slices.Contains(spg.Predictors(), name) {
		return name
	}
	return spg.DefaultPredictor
}

func oneIf(set bool) int {
	if set {
		return 1
	}
	return 0
}

func within[N ~int](n, lo, hi N) bool { return n >= lo && n <= hi }

func cleanProfile(name *string, colour *int) bool {
	*name = wire.Clean(*name, wire.MaxLabelRunes)
	return within(*colour, 0, game.Colours-1)
}

// check makes a state's text safe to show, and its numbers safe to use. The settings are checked when they are made.
func (s *State) check() error {
	ok := within(s.Started, 0, maxCount) && within(s.LastID, 0, maxCount) && len(s.Members) <= maxMembers &&
		len(s.Bans) <= wire.MaxBans && len(s.Ballot) <= wire.BallotTracks && len(s.Grid) <= game.MaxCars && len(s.LimitsMPS) <= maxLimits &&
		!slices.ContainsFunc(s.LimitsMPS, func(limit float64) bool { return limit <= 0 || limit > maxLimitMPS })
	if !ok {
		return errors.New("the room is too large")
	}
	s.Ghosts.Predictor = BuiltinPredictor(s.Ghosts.Predictor)
	for i := range s.Bans {
		s.Bans[i].Name = wire.Clean(s.Bans[i].Name, wire.MaxNameRunes)
	}
	for i := range s.Grid {
		if car := &s.Grid[i]; !cleanProfile(&car.Name, &car.Colour) || !within(car.Persona, 0, len(s.Grid)-1) {
			return errors.New("a car is out of range")
		}
	}
	_, err := wire.DecodeNotice((&wire.Notice{End: &s.LastEnd}).Encode())
	return cmp.Or(err, s.Tally.Check(), s.checkMembers(), s.Championship.check(len(s.Grid)))
}

func (s *State) checkMembers() error {
	ids, owned := map[wire.PlayerID]bool{}, map[int]bool{}
	for i := range s.Members {
		m := &s.Members[i]
		ok := within(m.ID, 1, s.LastID) && !ids[m.ID] && within(m.Seats, 0, wire.MaxSeats) && len(m.Cars) <= m.Seats &&
			cleanProfile(&m.Name, &m.Colour)
		for i := range m.Others {
			other := &m.Others[i]
			ok = ok && cleanProfile(&other.Name, &other.Colour) && (other.Name != "") == (i+1 < m.Seats)
		}
		for _, car := range m.Cars {
			ok = ok && within(car, 0, len(s.Grid)-1) && !s.Grid[car].Bot && !owned[car]
			owned[car] = true
		}
		if !ok {
			return errors.New("a player or their cars are out of range")
		}
		ids[m.ID] = true
		m.Racing = len(m.Cars) > 0
		m.Ready = m.Ready && m.Seats > 0
		m.OnResults = m.OnResults && m.Seats > 0
	}
	return nil
}

func (c *Championship) check(cars int) error {
	if c == nil {
		return nil
	}
	ok := within(len(c.Tracks), 2, wire.MaxRounds) && within(c.Raced, 0, len(c.Tracks)-oneIf(cars > 0)) &&
		within(len(c.Table), 1, maxStandings) && len(c.Grid) == cars &&
		!slices.ContainsFunc(c.Grid, func(i int) bool { return !within(i, 0, len(c.Table)-1) })
	for i := range c.Tracks {
		c.Tracks[i] = wire.Clean(c.Tracks[i], wire.MaxLabelRunes)
	}
	bots := 0
	for i := range c.Table {
		l := &c.Table[i]
		bots += oneIf(l.Bot)
		ok = ok && cleanProfile(&l.Name, &l.Colour) && len(l.Places) == c.Raced && within(l.Points, 0, maxPoints)
	}
	// Bots are numbered from 0, so that each one's persona is a car of every round.
	personas := map[int]bool{}
	for _, l := range c.Table {
		ok = ok && (!l.Bot || within(l.Persona, 0, bots-1) && !personas[l.Persona])
		personas[l.Persona] = personas[l.Persona] || l.Bot
	}
	if !ok {
		return errors.New("the championship is out of range")
	}
	return nil
}

package server

import (
	"cmp"
	"encoding/json"
	"errors"
	"slices"

	"ghostline/game"
	"ghostline/net/wire"
	"ghostline/server/spg"
)

// Limits on what a backup accepts.
const (
	maxMembers    = wire.MaxPlayers + maxAway
	maxContenders = (wire.MaxRounds + 1) * game.MaxCars
	maxCount      = 1 << 30 // of players or races so far
	maxPoints     = 1 << 16
	maxLimits     = 1 << 16
	maxLimitMPS   = 1000
)

// estate is a message from a host to its backup: all that a room is, in parts that change at different rates.
type estate struct {
	Deed    *deed        `json:"deed,omitempty"`    // at first, and ahead of a charter that needs another track
	Charter *charter     `json:"charter,omitempty"` // after each change; Cars then start afresh
	Cars    []byte       `json:"cars,omitempty"`    // a checkpoint
	Splits  []wire.Split `json:"splits,omitempty"`  // with it, those that are new
}

// deed is what seldom changes in a room.
type deed struct {
	Name  string          `json:"name"`
	Track json.RawMessage `json:"track"` // the host's own that was chosen last, which may be nobody else's

	NoLending bool `json:"no_lending,omitempty"`
}

// charter is a room but for its cars. It names drivers and predictors by label only, and players' keys by verifier.
type charter struct {
	Choice     wire.Choice `json:"choice"`
	Seed       uint64      `json:"seed"`
	Ghosts     spg.Config  `json:"ghosts"`
	Level      Level       `json:"level"`
	Victims    Victims     `json:"victims,omitempty"`
	NoRewind   bool        `json:"no_rewind,omitempty"`
	LimitsMPS  []float64   `json:"limits,omitempty"`
	MinPlayers int         `json:"min_players"`

	Host    wire.PlayerID `json:"host"`
	Backup  wire.PlayerID `json:"backup"`
	LastID  wire.PlayerID `json:"last_id"`
	Started int           `json:"started"`
	Members []heir        `json:"members"`
	Bans    []ban         `json:"bans,omitempty"`

	Series   *series      `json:"series,omitempty"`
	Grid     []Starter    `json:"grid,omitempty"` // of the running race
	RaceSeed uint64       `json:"race_seed,omitempty"`
	LastEnd  wire.RaceEnd `json:"last_end,omitzero"` // in the lobby, for those whom it has yet to reach
}

// heir is a member, as the backup knows it.
type heir struct {
	wire.Player
	Verifier string `json:"verifier,omitempty"`
	Asked    string `json:"asked,omitempty"`
	Seats    int    `json:"seats"`
	Cars     []int  `json:"cars,omitempty"`
	Away     bool   `json:"away,omitempty"`
}

// series is a championship.
type series struct {
	Tracks []string `json:"tracks"`
	Seed   uint64   `json:"seed"`
	Raced  int      `json:"raced"`
	Table  []line   `json:"table"`
	Grid   []int    `json:"grid,omitempty"` // of the running round: each car's line
}

type line struct {
	Starter
	Player wire.PlayerID `json:"player,omitempty"`
	Seat   int           `json:"seat,omitempty"`
	Points int           `json:"points"`
	Gained int           `json:"gained"`
	Places []int         `json:"places"`
}

func (e *estate) encode() []byte {
	data, err := json.Marshal(e)
	if err != nil { // a threshold or limit is infinite; the backup can do without this part
		return []byte("{}")
	}
	return data
}

func (r *Room) charter() *charter {
	s := &r.config.Settings
	c := &charter{
		Choice: r.menu.choice(s), Seed: s.Seed, Ghosts: s.Ghosts, Level: s.Level, Victims: s.Victims, NoRewind: s.NoRewind,
		LimitsMPS: s.LimitsMPS, MinPlayers: r.config.MinPlayers,
		Host: r.host, Backup: r.succession.Player, LastID: r.lastID, Started: r.started, Bans: r.bans,
	}
	c.Ghosts.Predictor = builtinPredictor(c.Ghosts.Predictor)
	for p := range r.known {
		if away := p.leftAt != 0; !away || p.Racing || r.championship.lists(p.ID) {
			c.Members = append(c.Members, heir{p.Player, p.pledge, p.asked, p.seats, p.cars, away})
		}
	}
	if r.contest == nil {
		c.LastEnd = r.lastEnd
	} else {
		c.RaceSeed = r.contest.start.Seed
		for car, entrant := range r.contest.heat.Entrants {
			c.Grid = append(c.Grid, Starter{entrant, r.contest.heat.personas[car]})
		}
	}
	if ch := r.championship; ch != nil {
		c.Series = &series{Tracks: ch.tracks, Seed: ch.seed, Raced: ch.raced}
		for _, who := range ch.table {
			c.Series.Table = append(c.Series.Table, line{who.Starter, who.identity.player, who.identity.seat, who.points, who.gained, who.places})
		}
		for car := range c.Grid {
			c.Series.Grid = append(c.Series.Grid, slices.Index(ch.table, ch.grid[car]))
		}
	}
	return c
}

// builtinPredictor keeps a predictor that reads a file from being named to a backup, or loaded by one.
func builtinPredictor(name string) string {
	if slices.Contains(spg.Predictors(), name) {
		return name
	}
	return spg.DefaultPredictor
}

func within[N ~int](n, lo, hi N) bool { return n >= lo && n <= hi }

func cleanProfile(name *string, colour *int) bool {
	*name = wire.Clean(*name, wire.MaxLabelRunes)
	return within(*colour, 0, game.Colours-1)
}

// check makes a charter's text safe to show, and its numbers safe to use. The settings are checked when they are made.
func (c *charter) check() error {
	ok := within(c.Started, 0, maxCount) && within(c.LastID, 0, maxCount) && len(c.Members) <= maxMembers &&
		len(c.Bans) <= wire.MaxBans && len(c.Grid) <= game.MaxCars && len(c.LimitsMPS) <= maxLimits &&
		!slices.ContainsFunc(c.LimitsMPS, func(limit float64) bool { return limit <= 0 || limit > maxLimitMPS })
	if !ok {
		return errors.New("the room is too large")
	}
	c.Ghosts.Predictor = builtinPredictor(c.Ghosts.Predictor)
	for i := range c.Bans {
		c.Bans[i].Name = wire.Clean(c.Bans[i].Name, wire.MaxNameRunes)
	}
	for i := range c.Grid {
		if s := &c.Grid[i]; !cleanProfile(&s.Name, &s.Colour) || !within(s.Persona, 0, len(c.Grid)-1) {
			return errors.New("a car is out of range")
		}
	}
	_, err := wire.DecodeNotice((&wire.Notice{End: &c.LastEnd}).Encode())
	return cmp.Or(err, c.checkMembers(), c.Series.check(len(c.Grid)))
}

func (c *charter) checkMembers() error {
	ids, owned := map[wire.PlayerID]bool{}, map[int]bool{}
	for i := range c.Members {
		m := &c.Members[i]
		ok := within(m.ID, 1, c.LastID) && !ids[m.ID] && within(m.Seats, 0, wire.MaxSeats) && len(m.Cars) <= m.Seats &&
			cleanProfile(&m.Name, &m.Colour) && cleanProfile(&m.Second.Name, &m.Second.Colour) && (m.Second.Name != "") == (m.Seats > 1)
		for _, car := range m.Cars {
			ok = ok && within(car, 0, len(c.Grid)-1) && !c.Grid[car].Bot && !owned[car]
			owned[car] = true
		}
		if !ok {
			return errors.New("a player or their cars are out of range")
		}
		ids[m.ID], m.Racing, m.Ready = true, len(m.Cars) > 0, m.Ready && m.Seats > 0
	}
	return nil
}

func (s *series) check(cars int) error {
	if s == nil {
		return nil
	}
	ok := within(len(s.Tracks), 2, wire.MaxRounds) && within(s.Raced, 0, len(s.Tracks)-one(cars > 0)) &&
		within(len(s.Table), 1, maxContenders) && len(s.Grid) == cars &&
		!slices.ContainsFunc(s.Grid, func(i int) bool { return !within(i, 0, len(s.Table)-1) })
	for i := range s.Tracks {
		s.Tracks[i] = wire.Clean(s.Tracks[i], wire.MaxLabelRunes)
	}
	bots := 0
	for i := range s.Table {
		l := &s.Table[i]
		bots += one(l.Bot)
		ok = ok && cleanProfile(&l.Name, &l.Colour) && len(l.Places) == s.Raced && within(l.Points, 0, maxPoints)
	}
	// Bots are numbered from 0, so that each one's persona is a car of every round.
	personas := map[int]bool{}
	for _, l := range s.Table {
		ok = ok && (!l.Bot || within(l.Persona, 0, bots-1) && !personas[l.Persona])
		personas[l.Persona] = personas[l.Persona] || l.Bot
	}
	if !ok {
		return errors.New("the championship is out of range")
	}
	return nil
}

func (s *series) championship() *championship {
	if s == nil {
		return nil
	}
	c := &championship{tracks: slices.Clone(s.Tracks), seed: s.Seed, raced: s.Raced}
	for _, l := range s.Table {
		c.table = append(c.table, &contender{l.Starter, identity{l.Player, l.Seat}, l.Points, l.Gained, l.Places})
	}
	for _, i := range s.Grid {
		c.grid = append(c.grid, c.table[i])
	}
	return c
}

package room

import (
	"errors"
	"slices"
	"time"

	"ghostline/game"
	"ghostline/net/reason"
	"ghostline/net/transport"
	"ghostline/net/wire"
	"ghostline/server/migration"
	"ghostline/server/race"
	"ghostline/server/room/roster"
	"ghostline/tracks"
	"ghostline/tracks/format"
)

const (
	// standInDriver drives the bots of a host whose own driver was a program or a file.
	standInDriver = "scripted"
	// For settleTicks after a take-over, no race starts or ends for want of players.
	settleTicks = 4 * game.TicksPerSecond
)

func newPrimary(r *Room) *migration.Primary {
	return migration.NewPrimary(r.players, migration.Room{
		Name: r.config.Name, NoLending: r.config.NoLending, State: r.save,
		Course: func() *tracks.Course { return r.lobby.catalogue.ownCourse },
		Race: func() *race.Online {
			if r.race == nil {
				return nil
			}
			return r.race.online
		},
	})
}

// save returns the room as its backup keeps it.
func (r *Room) save() *migration.State {
	settings := &r.lobby.settings
	s := &migration.State{
		Choice: r.lobby.choice(), Seed: settings.Seed, Ghosts: settings.Ghosts, Level: settings.Level, Victims: settings.Victims,
		Late: settings.Late, LimitsMPS: settings.LimitsMPS, MinPlayers: r.lobby.minPlayers,
		Host: r.players.Host, LastID: r.players.LastID, Started: r.started, Bans: r.bans.list,
		Later: r.lobby.later, Ballot: r.lobby.ballot.tracks, Tally: r.tally.Tally,
	}
	s.Ghosts.Predictor = migration.BuiltinPredictor(s.Ghosts.Predictor)
	for p := range r.players.Known {
		if p.Here() || p.Racing || r.hasPoints(p.ID) {
			s.Members = append(s.Members, migration.Member{
				Player: p.Player, Verifier: p.BackupVerifier, Asked: p.Asked, Seats: p.Seats, Cars: p.Cars, Away: !p.Here(),
			})
		}
	}
	if r.race == nil {
		s.LastEnd = r.lastEnd
	} else {
		s.Grid, s.RaceSeed = r.race.sim.Grid, r.race.online.Start.Seed
	}
	s.Championship = r.championship.save(len(s.Grid))
	return s
}

// TakeOver returns the room in which a hosted game goes on at its backup. Of the configuration it uses only what
// concerns results and the log: the rest comes from the host.
func TakeOver(config Config, t *migration.Takeover, out transport.Sender, now time.Time) (*Room, error) {
	s := t.State
	r, err := restore(config, t.Setup, s, out)
	if err != nil {
		return nil, err
	}
	r.tickedAt = now
	if t.OnSilence {
		r.formerHost = s.Host
	}
	var broken error
	if t.Cars.State != nil {
		settings := r.lobby.settings
		settings.Seed = s.RaceSeed
		broken = r.begin(s.Started, settings, race.Options{Grid: s.Grid, From: t.Cars.State})
	}
	if r.race == nil {
		r.players.ClearGrid()
	} else {
		broken = r.race.online.Resume(t.Cars, t.Age)
	}
	for _, e := range t.Calls {
		r.Receive(e)
	}
	announceTakeover(r, s, broken)
	return r, nil
}

// restore undoes save, with all the players yet to come back. The settings go through the catalogue, as a leader's do,
// so no host can make this machine run or read anything.
func restore(own Config, setup *migration.Setup, s *migration.State, out transport.Sender) (*Room, error) {
	if s.Backup == 0 {
		return nil, errors.New("it names no backup")
	}
	track, err := format.Decode(setup.Track)
	if err != nil {
		return nil, err
	}
	course, err := tracks.Compile(track) // only now, so that a flood of tracks costs a backup little
	if err != nil {
		return nil, err
	}
	r, err := New(Config{
		Settings: race.Settings{
			Course: course, Laps: 1, Driver: standInDriver, Seed: s.Seed, Ghosts: s.Ghosts, Level: s.Level, Victims: s.Victims, Late: s.Late,
		},
		Policy: Hosted(), Name: wire.Clean(setup.Name, wire.MaxLabelRunes), MinPlayers: s.MinPlayers, NoLending: setup.NoLending,
		OnResult: own.OnResult, NoReplays: own.NoReplays, HoldResults: own.HoldResults, Log: own.Log,
	}, out)
	if err != nil {
		return nil, err
	}
	l, choice := &r.lobby, s.Choice
	if !slices.Contains(l.catalogue.drivers, choice.Driver) {
		choice.Driver = standInDriver
	}
	if err := l.catalogue.choose(choice, &l.settings); err != nil {
		return nil, err
	}
	l.settings.LimitsMPS = s.LimitsMPS
	r.settledAt = settleTicks
	r.started = s.Started
	r.lastRace, r.lastEnd = uint8(s.Started), s.LastEnd
	r.championship = (*championship)(s.Championship)
	if c := r.championship; c.running() {
		l.catalogue.mendCalendar(c.Tracks, c.Raced)
	}
	r.bans.list = s.Bans
	r.players.Host, r.players.LastID = s.Backup, s.LastID
	for _, m := range s.Members {
		r.players.Away = append(r.players.Away, &roster.Player{Member: roster.Member{
			Player: m.Player, Verifier: m.Verifier, Asked: m.Asked, Seats: m.Seats, Cars: m.Cars, Dropped: !m.Away && m.ID != s.Host, LeftAt: -1,
		}})
	}
	r.tally.Tally = s.Tally
	l.pick(s.Later)
	l.ballot.tracks = s.Ballot
	if slices.ContainsFunc(s.Ballot, func(track string) bool { return !l.catalogue.has(track) }) {
		l.drawBallot()
	}
	return r, nil
}

// announceTakeover tells the first players of a room that was taken over what has happened.
func announceTakeover(r *Room, was *migration.State, broken error) {
	players := r.players
	if host := players.Find(players.Host); host != nil {
		players.Announce(reason.TookOver(host.Name))
		players.Log.Info("took over as the host", "racing", r.Racing())
	}
	if was.Choice.Driver != r.lobby.settings.Driver && was.Choice.Bots > 0 {
		players.Announce(reason.DriverReplaced(standInDriver))
	}
	if r.lobby.catalogue.replaced {
		players.Announce(reason.TracksReplaced)
	}
	if broken != nil {
		players.Explain(reason.RaceNotResumed, broken)
	}
}

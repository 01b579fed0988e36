package room

import (
	"cmp"
	"math/rand/v2"
	"slices"

	"ghostline/game"
	"ghostline/game/mode"
	"ghostline/net/reason"
	"ghostline/net/wire"
	"ghostline/server/race"
	"ghostline/server/room/roster"
	"ghostline/tracks"
)

const (
	// countdownTicks is how long a dedicated server, once enough players are ready, waits for the rest.
	countdownTicks = 10 * game.TicksPerSecond
	// matchWaitTicks is how long a quick match waits for all its players to arrive.
	matchWaitTicks = 15 * game.TicksPerSecond
	// generateEveryTicks keeps a leader who leafs through generated tracks from filling the room's time with them. The
	// room keeps only the one that is chosen.
	generateEveryTicks = 5
	gridStream         = 0x6e1d // keeps the grid order apart from other uses of the seed
)

// lobby decides what the next race is, when it starts, and who is in it.
type lobby struct {
	config  *Config
	players *roster.Roster

	settings  race.Settings
	catalogue catalogue
	rotation  *rotation      // nil if there is none
	home      *tracks.Course // the configured track, or where the rotation has got to
	pending   pendingChoice
	later     wire.LaterTracks
	ballot    ballot

	minPlayers int
	countdown  game.Tick // until the race starts without those who are not ready
	restEnd    int64     // the first tick at which a race may start
}

// pendingChoice is a leader's newest choice, while it waits for its track to be generated.
type pendingChoice struct {
	choice *wire.Choice
	by     wire.PlayerID
	dueAt  int64
	start  bool // a race waits for it
}

func newLobby(config *Config, players *roster.Roster) lobby {
	policy := &config.Policy
	l := lobby{config: config, players: players, settings: config.Settings, ballot: ballot{players: players}}
	l.minPlayers = cmp.Or(min(policy.Expected, game.MaxCars), config.MinPlayers, policy.minPlayers, 1)
	if len(config.Rotation) > 0 {
		l.rotation = newRotation(config)
		l.settings.Course = l.rotation.next()
	}
	l.home = l.settings.Course
	l.catalogue = newCatalogue(config, &l.settings)
	l.pick(config.Later)
	l.setVoting(config.Vote)
	return l
}

func (l *lobby) tick() {
	// A quick match stops waiting once all its players have come, or those who have not are late.
	if n := l.config.Policy.Expected; n > 0 && l.minPlayers > 1 && (int(l.players.LastID) >= n || l.players.Now > matchWaitTicks) {
		l.minPlayers = 1
		l.players.Changed = true
	}
	if l.players.Now >= l.pending.dueAt {
		l.applyPending()
	}
}

// view returns the lobby's part of what the players see.
func (l *lobby) view() wire.Lobby {
	c, policy := &l.catalogue, &l.config.Policy
	view := wire.Lobby{
		Choice: l.choice(), Tracks: c.tracks, Drivers: c.drivers, MinPlayers: l.minPlayers,
		Later: l.later, Ballot: l.ballot.tracks,
		Solo: policy.OneDriver, Fixed: policy.Leader == Powerless,
		StartsInS: int(l.countdown+game.TicksPerSecond-1) / game.TicksPerSecond,
	}
	if l.settings.Course == c.ownCourse {
		view.Outline = c.ownOutline
	}
	for p := range l.players.Joined {
		view.Players = append(view.Players, p.Player)
	}
	if leader := l.players.Leader(); leader != nil {
		view.Leader = leader.ID
	}
	return view
}

func (l *lobby) choice() wire.Choice { return l.catalogue.choice(&l.settings) }

// choose takes a leader's choice, in place of any that is pending.
func (l *lobby) choose(leader *roster.Player, c *wire.Choice) {
	l.pending.choice, l.pending.by = c, leader.ID
	if !l.costly(c) || l.players.Now >= l.pending.dueAt {
		l.applyPending()
	}
}

func (l *lobby) applyPending() {
	c := l.pending.choice
	if c == nil || !l.prepare(c.Track) {
		return
	}
	if l.costly(c) {
		l.pending.dueAt = l.players.Now + generateEveryTicks
	}
	l.pending.choice = nil
	l.players.Changed = true
	err := l.catalogue.choose(*c, &l.settings)
	if leader := l.players.Find(l.pending.by); err != nil && leader != nil {
		l.players.Tell(leader, reason.Of(err))
	}
}

// prepare reports whether the lobby could move to a track at once. If not, its server begins to make it.
func (l *lobby) prepare(track string) bool {
	ready := l.config.CourseReady
	return ready == nil || l.catalogue.offered[track] != nil || track == trackLabel(l.settings.Course) || !l.catalogue.has(track) || ready(track)
}

// costly reports whether a choice takes long enough to be rationed. To check a stranger's, a pit lane may be laid.
func (l *lobby) costly(c *wire.Choice) bool {
	_, _, generated := wire.Generated(l.catalogue.tracks, c.Track)
	return generated && c.Track != trackLabel(l.settings.Course) || l.config.Policy.public() && (c.Damage || c.Reverse)
}

// pick takes the tracks of a championship's later rounds, as far as the room lists them.
func (l *lobby) pick(later wire.LaterTracks) {
	for round, track := range later {
		if !slices.Contains(l.catalogue.tracks, track) {
			later[round] = ""
		}
	}
	l.later = later
	l.players.Changed = true
}

func (l *lobby) setVoting(on bool) {
	switch {
	case on == l.ballot.open():
	case on:
		l.drawBallot()
	default:
		l.ballot.close()
	}
}

func (l *lobby) drawBallot() {
	offered := l.catalogue.tracks
	if l.rotation != nil {
		offered = nil
		for _, course := range l.config.Rotation {
			offered = append(offered, trackLabel(course))
		}
	}
	l.ballot.draw(offered, l.config.Seed)
}

// raced is called when a race has had a result, before the lobby moves to another track.
func (l *lobby) raced() {
	if track := l.choice().Track; slices.Contains(l.catalogue.tracks, track) || l.catalogue.offered[track] != nil {
		l.ballot.noteRaced(track)
	}
	if l.ballot.open() {
		l.drawBallot()
	}
}

// followVote moves to the track that has won any vote, and reports false while that is still being made.
func (l *lobby) followVote() bool {
	if !l.ballot.open() {
		return true
	}
	view := l.view()
	ready := l.prepare(view.NextTrack())
	if ready {
		l.moveTo(view.NextTrack())
	}
	return ready
}

// moveTo changes the track alone. One that has no room for a pit lane is raced without damage.
func (l *lobby) moveTo(track string) {
	choice := l.choice()
	choice.Track = track
	err := l.catalogue.choose(choice, &l.settings)
	if err != nil && choice.Damage {
		choice.Damage = false
		err = l.catalogue.choose(choice, &l.settings)
	}
	if err != nil {
		l.players.Explain(reason.TrackNotChanged, err)
	}
}

// rotate moves on to the next track of the rotation, if there is one.
func (l *lobby) rotate() {
	if l.rotation != nil {
		l.home = l.rotation.next()
		l.catalogue.set(l.home, &l.settings)
	}
}

func (l *lobby) reset() {
	l.settings = l.config.Settings
	l.pending = pendingChoice{}
	l.pick(l.config.Later)
	l.catalogue.set(l.home, &l.settings)
	l.setVoting(l.config.Vote)
}

func (l *lobby) setReady(p *roster.Player, ready bool) {
	p.Ready = ready && p.Seats > 0
	l.players.Changed = true
}

// askToStart makes a leader ready, and reports whether the race may start without the others.
func (l *lobby) askToStart(leader *roster.Player) bool {
	l.setReady(leader, true)
	if ready, _ := l.count(); !l.config.Policy.LeaderStarts && ready < l.minPlayers {
		l.players.Tell(leader, reason.TooFewReady(l.minPlayers))
		return false
	}
	return !l.config.Policy.public() // there, the others have the countdown in which to get ready
}

// count returns how many of the players who would drive are ready, and how many are not.
func (l *lobby) count() (ready, idle int) {
	for p := range l.players.Joined {
		if p.Ready {
			ready++
		} else if p.Seats > 0 {
			idle++
		}
	}
	return ready, idle
}

// startDue runs the countdown, and reports whether enough players are ready and nobody is left to wait for.
func (l *lobby) startDue() bool {
	ready, idle := l.count()
	before := l.countdown
	switch {
	case ready < l.minPlayers:
		l.countdown = 0
		l.pending.start = false
	case idle == 0 || l.countdown == 1 || l.pending.start:
		return true
	case l.config.Policy.LeaderStarts:
	case l.countdown == 0:
		l.countdown = countdownTicks
	default:
		l.countdown--
	}
	if l.countdown != before && l.countdown%game.TicksPerSecond == 0 {
		l.players.Changed = true
	}
	return false
}

// entry is a car of the next race. A bot's has no owner.
type entry struct {
	race.Starter
	owner *roster.Player
	seat  int // of its owner
}

// places returns how many cars the next race's track holds.
func (l *lobby) places() int {
	course := l.settings.Course
	if reversed, err := mode.Course(course, game.Options{Reverse: l.settings.Reverse}); err == nil { // its grid is on other road
		course = reversed
	}
	return game.NewRace(course, l.settings.Laps).Capacity()
}

// enter returns the cars of the players who are ready or on the results, in a seeded order, and ends the countdown. It
// returns none while the race must wait for its track, or for the room's rest.
func (l *lobby) enter(seed uint64) (entries []entry) {
	if ready, _ := l.count(); ready == 0 {
		return nil
	}
	l.applyPending()
	l.pending.start = l.pending.choice != nil
	if l.pending.start || l.players.Now < l.restEnd {
		return nil
	}
	l.pending.start = !l.followVote()
	if l.pending.start {
		return nil
	}
	places := l.places()
	ready := l.starters(places)
	rand.New(rand.NewPCG(seed, gridStream)).Shuffle(len(ready), func(i, j int) { ready[i], ready[j] = ready[j], ready[i] })
	for _, p := range ready {
		if len(entries)+p.Seats > places {
			l.players.Tell(p, reason.GridFull)
			continue
		}
		for seat, who := range p.Profiles() {
			starter := race.Starter{Entrant: game.Entrant{Name: who.Name, Colour: who.Colour}}
			entries = append(entries, entry{starter, p, seat})
		}
	}
	if len(entries) > 0 {
		l.countdown = 0
		l.players.Changed = true
	}
	return entries
}

// starters returns the players who are ready, and as many of those on the results as they leave places for.
func (l *lobby) starters(places int) (starters []*roster.Player) {
	for p := range l.players.Joined {
		if p.Ready {
			starters = append(starters, p)
			places -= p.Seats
		}
	}
	for p := range l.players.Joined {
		switch {
		case p.Ready || !p.OnResults:
		case p.Seats > places:
			l.players.Tell(p, reason.GridFull)
		default:
			starters = append(starters, p)
			places -= p.Seats
		}
	}
	return starters
}

// bots returns as many of the chosen bots as these players leave places for.
func (l *lobby) bots(players []entry) []race.Starter {
	var entrants []game.Entrant
	for _, e := range players {
		entrants = append(entrants, e.Entrant)
	}
	return l.settings.NameRivals(min(l.settings.Bots, l.places()-len(players)), entrants)
}

package uitest

import (
	"fmt"
	"slices"
	"strings"

	"ghostline/game"
	"ghostline/game/replay"
	"ghostline/net/client"
	"ghostline/net/session"
	"ghostline/net/wire"
	"ghostline/server/race"
	"ghostline/tracks"
	"ghostline/ui/internal/catalogue"
	"ghostline/ui/internal/play"
	"ghostline/ui/internal/screens/connect"
)

// Stub is a session that says what a test tells it to.
type Stub struct {
	Says     session.Status
	Shows    client.Frame
	Requests []wire.Request

	// What a window asks by itself is kept apart from what its player does.
	OnResults bool
	Fetched   []string
}

// Status returns Says.
func (s *Stub) Status() session.Status {
	s.Says.ChatCount = len(s.Says.Chat)
	return s.Says
}

// Frame gives Shows.
func (s *Stub) Frame(f *client.Frame) bool { *f = s.Shows; return true }

// Request notes a request.
func (s *Stub) Request(r wire.Request) {
	switch {
	case r.OnResults != nil:
		s.OnResults = *r.OnResults
	case r.Fetch != nil:
		s.Fetched = append(s.Fetched, r.Fetch.Race)
	default:
		s.Requests = append(s.Requests, r)
	}
}

// Close does nothing.
func (s *Stub) Close() {}

// Asked returns the requests as they would be sent.
func (s *Stub) Asked() string {
	var all []string
	for _, r := range s.Requests {
		all = append(all, string(r.Encode()))
	}
	return fmt.Sprint(all)
}

// Crowd puts the player at the head of a full lobby, where everyone has the widest name.
func (p *Player) Crowd() *Stub {
	room := wire.Lobby{
		You: 1, Leader: 1, MinPlayers: 2, Tracks: []string{tracks.DefaultName}, Drivers: []string{"scripted"},
		Choice: wire.Choice{Track: tracks.DefaultName, Laps: 3, Bots: 15, Driver: "scripted:medium"},
	}
	s := &Stub{}
	for i := range wire.MaxPlayers {
		who := wire.Profile{Name: LongName, Colour: i % game.Colours}
		room.Players = append(room.Players, wire.Player{Profile: who, ID: wire.PlayerID(i + 1), Ready: i%2 == 1})
		s.Says.Chat = append(s.Says.Chat, wire.ChatLine{From: who, Text: strings.Repeat("W", wire.MaxChatRunes)})
	}
	s.Says.Phase, s.Says.Lobby = client.InLobby, room
	p.Enter(s, connect.Plan{})
	return s
}

// Enter puts the player in a session's game.
func (p *Player) Enter(s play.Session, plan connect.Plan) {
	p.Connector.Enter(&p.Window, &play.Game{
		Session: s, Tracks: catalogue.New(p.Launcher.Race.Course),
		Addresses: []string{"192.168.100.200:17777", "[fd00:1111:2222:3333::1]:17777"},
	}, plan)
}

// InRace is Crowd, in a race.
func (p *Player) InRace() *Stub {
	s := p.Crowd()
	s.StartRace(p.Launcher.Race.Course)
	p.Wait(FrameTime)
	return s
}

// SplitRace is InRace with the last two cars for two players.
func (p *Player) SplitRace() *Stub { return p.SharedRace(2) }

// SharedRace is InRace with the last cars for so many players.
func (p *Player) SharedRace(seats int) *Stub {
	s := p.Crowd()
	s.StartRace(p.Launcher.Race.Course)
	s.Shows.Mine = nil
	for seat := range seats {
		s.Shows.Mine = append(s.Shows.Mine, game.MaxCars-seats+seat)
	}
	p.Wait(FrameTime)
	return s
}

// StartRace puts a full grid on the track, with the player last, a minute after the start.
func (s *Stub) StartRace(course *tracks.Course) {
	race := game.NewRace(course, game.MaxLaps)
	s.Shows = client.Frame{Race: race, Mine: []int{game.MaxCars - 1}, Confirmed: *race.Grid(game.MaxCars)}
	s.Shows.Cars, s.Shows.Tick = slices.Clone(s.Shows.Confirmed.Cars), float64(game.StartTick+game.Ticks(60))
	for i := range game.MaxCars {
		s.Shows.Entrants = append(s.Shows.Entrants, game.Entrant{Name: LongName, Colour: i})
	}
	s.Says.Phase = client.InRace
}

// EndRace gives a result, with the longest figures.
func (s *Stub) EndRace() {
	result := &game.Result{Track: tracks.DefaultName}
	for i := range s.Shows.Entrants {
		result.Cars = append(result.Cars, game.CarResult{
			Car: i, Name: LongName, Position: i + 1, Finished: i < 12, Laps: 98, RaceTimeS: 5000 + float64(i)*4,
			BestLapS: 600, GhostS: 100,
		})
	}
	s.Says.Phase, s.Says.Races = client.InLobby, s.Says.Races+1
	s.Says.Last = client.Outcome{Result: result, Entrants: s.Shows.Entrants, Mine: s.Shows.Mine}
}

// Say adds a line to the chat.
func (s *Stub) Say(line wire.ChatLine) { s.Says.Chat = append(s.Says.Chat, line) }

// Tally gives everyone in the lobby a long evening's points, after the race that EndRace has ended.
func (s *Stub) Tally() {
	last := &wire.LastRace{Result: *s.Says.Last.Result, Entrants: s.Says.Last.Entrants, People: make([]wire.Person, game.MaxCars)}
	s.Says.Tally = wire.Tally{Races: 100, Last: last}
	for _, player := range s.Says.Lobby.Players {
		s.Says.Tally.Scores = append(s.Says.Tally.Scores, wire.Score{Person: wire.Person{Player: player.ID}, Profile: player.Profile, Wins: 88, Points: 2488})
	}
}

// Championship puts the lobby so many rounds into the longest championship, with more drivers than a grid holds.
func (s *Stub) Championship(raced int) {
	c := &wire.Championship{Raced: raced}
	for _, track := range tracks.Builtins()[:wire.MaxRounds] {
		c.Tracks = append(c.Tracks, track.Name)
	}
	for i, player := range s.Says.Lobby.Players[:game.MaxCars+2] {
		c.Standings = append(c.Standings, wire.Standing{
			Profile: player.Profile, Player: player.ID, Points: 156 - i, Gained: 26, Places: slices.Repeat([]int{game.MaxCars}, raced),
		})
	}
	s.Says.Lobby.Championship = c
}

// In a recorded race, a ghost drives car 1 for these ticks.
const (
	GhostFrom     = 500
	GhostTo       = 550
	RecordedTicks = 1000
)

// Recorded returns a race of other physics, in which only car 1 is no bot's.
func Recorded(cars int, name string) *replay.Replay {
	race := game.NewRace(race.DefaultSettings().Course, 3)
	state, controls, entrants := race.Grid(cars), make([]game.Control, cars), make([]game.Entrant, cars)
	for i := range entrants {
		entrants[i], controls[i].Throttle = game.Entrant{Name: name + string(rune('A'+i)), Colour: i, Bot: i != 1}, 60
	}
	r := replay.New(race, entrants, state)
	r.Physics++
	for tick := range RecordedTicks {
		controls[1].Ghost = tick >= GhostFrom && tick < GhostTo
		race.Step(state, controls)
		r.Record(controls, state)
	}
	return r
}

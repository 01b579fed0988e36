package wire

import (
	"errors"
	"slices"
	"strings"
	"unicode/utf8"

	"ghostline/game"
	"ghostline/internal/printable"
)

// maxLabels bounds how many tracks or drivers a lobby lists.
const maxLabels = 256

// checked is a message or a part of one. Its check cleans its text, and refuses what is out of range.
type checked[T any] interface {
	*T
	check() error
}

// checkSet checks a part that may be absent.
func checkSet[T any, P checked[T]](part P) error {
	if part == nil {
		return nil
	}
	return part.check()
}

// Clean returns people's text as one printable line of at most maxRunes characters.
func Clean(text string, maxRunes int) string {
	runes := []rune(printable.Line(text, maxRunes*utf8.UTFMax))
	return strings.TrimSpace(string(runes[:min(len(runes), maxRunes)]))
}

func (p *Profile) clean() {
	p.Name, p.Colour = Clean(p.Name, MaxNameRunes), cleanColour(p.Colour)
}

func (o *Others) clean() {
	for i := range o {
		o[i].clean()
	}
}

func cleanColour(colour int) int { return (colour%game.Colours + game.Colours) % game.Colours }

func (c *Choice) clean() {
	c.Track, c.Driver = Clean(c.Track, MaxLabelRunes), Clean(c.Driver, MaxLabelRunes)
}

func (r *Request) check() error {
	r.Chat = Clean(r.Chat, MaxChatRunes)
	if r.Profile != nil {
		r.Profile.clean()
	}
	if r.Choose != nil {
		r.Choose.clean()
	}
	if r.Later != nil {
		cleanLabels(r.Later[:])
	}
	if r.Horn != nil && (*r.Horn < 0 || *r.Horn >= MaxSeats) {
		return errors.New("the horn's seat is out of range")
	}
	if r.Seating != nil {
		r.Seating.Others.clean()
		if r.Seating.Seats < 1 || r.Seating.Seats > MaxSeats {
			return errors.New("the seats are out of range")
		}
	}
	if r.BackupReport != nil && len(r.BackupReport.Verifier) > maxKeyBytes {
		return errors.New("the verifier is too long")
	}
	if r.Join != nil {
		r.Join.clean()
		if len(r.Join.Key) > maxKeyBytes || r.Join.Seats < 0 || r.Join.Seats > MaxSeats {
			return errors.New("the key is too long, or the seats are out of range")
		}
		r.Join.Room = Clean(r.Join.Room, MaxRoomRunes)
		if len(r.Join.Ticket) > maxTokenBytes {
			return errors.New("the ticket is too long")
		}
	}
	return errors.Join(checkSet(r.Prove), checkSet(r.Ask), checkSet(r.Study), checkSet(r.Fetch))
}

func (n *Notice) check() error {
	if n.Chat != nil {
		n.Chat.From.clean()
		n.Chat.Text = Clean(n.Chat.Text, MaxChatRunes)
	}
	cleanEntrants(n.Entrants)
	return errors.Join(checkSet(n.Lobby), checkSet(n.Start), checkSet(n.End), checkSet(n.LentBots), checkSet(n.Backup),
		checkSet(n.Answer), checkSet(n.Ticket), checkSet(n.Failover), checkScript(n.Script), checkSet(n.Study),
		n.Tally.Check(), checkSet(n.Replay))
}

func (l *Lobby) check() error {
	if len(l.Players) > MaxPlayers || len(l.Banned) > MaxBans || len(l.Ballot) > BallotTracks ||
		len(l.Tracks) > maxLabels || len(l.Drivers) > maxLabels || len(l.Outline) > MaxOutlinePoints {
		return errors.New("the lobby is too large")
	}
	l.Choice.clean()
	if err := l.Choice.Check(); err != nil {
		return err
	}
	l.Room = Clean(l.Room, MaxRoomRunes)
	for i := range l.Players {
		l.Players[i].clean()
		l.Players[i].Others.clean()
	}
	for i := range l.Banned {
		l.Banned[i].Name = Clean(l.Banned[i].Name, MaxNameRunes)
	}
	cleanLabels(l.Tracks)
	cleanLabels(l.Drivers)
	cleanLabels(l.Later[:])
	cleanLabels(l.Ballot)
	return checkSet(l.Championship)
}

func cleanLabels(labels []string) {
	for i := range labels {
		labels[i] = Clean(labels[i], MaxLabelRunes)
	}
}

func (s *RaceStart) check() error {
	cars := game.Taken(s.Entrants)
	stray := func(car int) bool { return car < 0 || car >= cars }
	if cars < 1 || len(s.Entrants) > game.MaxCars || s.Laps < 1 || s.Laps > game.MaxLaps ||
		len(s.Yours) > MaxSeats || slices.ContainsFunc(s.Yours, stray) {
		return errors.New("the race's cars or laps are out of range")
	}
	cleanEntrants(s.Entrants)
	return s.Check()
}

func cleanEntrants(entrants []game.Entrant) {
	for i := range entrants {
		e := &entrants[i]
		e.Name = Clean(e.Name, MaxLabelRunes)
		e.Colour = e.Team().Livery(cleanColour(e.Colour))
	}
}

func (e *RaceEnd) check() error {
	r := e.Result
	if r == nil {
		e.Ratings = nil
		return nil
	}
	stray := func(c RatingChange) bool { return c.Car < 0 || c.Car >= len(r.Cars) }
	if len(e.Ratings) > len(r.Cars) || slices.ContainsFunc(e.Ratings, stray) {
		return errors.New("a rating is of a car that did not race")
	}
	if len(r.Cars) > game.MaxCars {
		return errors.New("the result has too many cars")
	}
	r.Track, r.StateHash = Clean(r.Track, MaxLabelRunes), Clean(r.StateHash, MaxLabelRunes)
	for i := range r.Cars {
		if car := r.Cars[i].Car; car < 0 || car >= len(r.Cars) {
			return errors.New("the result names a car that did not race")
		}
		r.Cars[i].Name = Clean(r.Cars[i].Name, MaxLabelRunes)
	}
	if teams := len(r.Teams); teams != 0 && teams != 2 {
		return errors.New("the result has the wrong number of teams")
	}
	return r.Check()
}

// Me returns the receiving player's own line.
func (l *Lobby) Me() Player {
	for _, p := range l.Players {
		if p.ID == l.You {
			return p
		}
	}
	return Player{}
}

package store

import (
	"math"
	"slices"
	"time"

	"ghostline/game"
	"ghostline/server/internal/match"
)

// StartRating is the rating of a player who has not yet raced another.
const StartRating = match.StartRating

// The ratings are Arpad Elo's, with a race taken as one game between each pair of its players.
const (
	pointsPerUnit = 1000 // whole thousandths add up to the same in any order, on any machine
	eloScale      = 400
	// A newcomer's races are worth more, so that the rating soon finds its level.
	newcomerK, settledK, newcomerRaces = 64, 32, 10
	// foreseenRaces bounds the work of a forecast: about an hour of one room's races without NATS.
	foreseenRaces = 20
)

// Rating is a player's standing.
type Rating struct {
	Key    string
	Name   string // in their last rated race
	Rank   int    // from 1, shared by equals; 0 for a player who has no rated race
	Rating float64
	Races  int
	Wins   int       // races ahead of every other player with a key
	Time   time.Time // of their last rated race
}

// Change is what a race did to one player's rating.
type Change struct {
	Key           string
	Name          string
	Before, After float64
}

// score is a player's points, races and wins, or what is added to them.
type score struct {
	Key    string `json:"key"`
	Name   string `json:"name"`
	Points int64  `json:"points"`
	Races  int    `json:"races"`
	Wins   int    `json:"wins"`
	TimeMS int64  `json:"time_ms"`
}

func units(points int64) float64 { return float64(points) / pointsPerUnit }

// rivals returns the best car of each player with a key, the winner first. An unranked race has none.
func (r *Race) rivals() (cars []game.CarResult) {
	if r.Unranked {
		return nil
	}
	for _, car := range r.Result.Cars {
		key := r.key(car.Car)
		if key != "" && !slices.ContainsFunc(cars, func(c game.CarResult) bool { return r.key(c.Car) == key }) {
			cars = append(cars, car)
		}
	}
	return cars
}

// gain returns the points that one of the players wins, who are in the order of their finish.
func gain(players []score, i int) int64 {
	surprise := float64(len(players) - 1 - i)
	for j, other := range players {
		if j != i {
			surprise -= 1 / (1 + math.Pow(10, units(other.Points-players[i].Points)/eloScale))
		}
	}
	k := float64(settledK)
	if players[i].Races < newcomerRaces {
		k = newcomerK
	}
	return int64(math.Round(pointsPerUnit * k * surprise / float64(len(players)-1)))
}

// rate counts a race in the ratings.
func (s *Store) rate(t *tx, race *Race, counted int) []Change {
	ratingChanges, changes := t.ratingChanges(race, nil)
	for _, won := range ratingChanges {
		t.add(won, counted)
	}
	t.forgetPlayers(s.limits.players)
	return changes
}

// forecast returns what a race that waits for the stream will do to the ratings, after its room's earlier ones that
// wait too. The stream will differ only if it first brings another race of one of these players.
func (t *tx) forecast(race *Race) (changes []Change) {
	pending := map[string]score{}
	earlier := t.races(`WHERE n IN (SELECT n FROM races WHERE counted IN (0, 3) ORDER BY n DESC LIMIT ?)
		AND id != ? AND race ->> 'room' = ? ORDER BY n DESC LIMIT ?`, maxRows, race.ID, race.Room, foreseenRaces)
	slices.Reverse(earlier)
	for _, r := range append(earlier, *race) {
		var ratingChanges []score
		ratingChanges, changes = t.ratingChanges(&r, pending)
		for _, won := range ratingChanges {
			pending[won.Key] = score{Points: pending[won.Key].Points + won.Points, Races: pending[won.Key].Races + 1}
		}
	}
	return changes
}

// ratingChanges returns what a race adds to its players' scores, once what is pending has been added.
func (t *tx) ratingChanges(race *Race, pending map[string]score) (ratingChanges []score, changes []Change) {
	cars := race.rivals()
	if len(cars) < 2 {
		return nil, nil
	}
	players := make([]score, len(cars))
	for i, car := range cars {
		p := &players[i]
		*p = score{Key: race.key(car.Car), Name: car.Name, Points: StartRating * pointsPerUnit}
		t.row(`SELECT points, races FROM ratings WHERE key = ?`, []any{p.Key}, &p.Points, &p.Races)
		p.Points, p.Races = p.Points+pending[p.Key].Points, p.Races+pending[p.Key].Races
	}
	for i, p := range players {
		won := score{Key: p.Key, Name: p.Name, Points: gain(players, i), Races: 1, TimeMS: race.Time.UnixMilli()}
		if i == 0 {
			won.Wins = 1
		}
		ratingChanges = append(ratingChanges, won)
		changes = append(changes, Change{Key: p.Key, Name: p.Name, Before: units(p.Points), After: units(p.Points + won.Points)})
	}
	return ratingChanges, changes
}

// add adds to a player's score, and notes what a fleet has not agreed to.
func (t *tx) add(s score, counted int) {
	if t.exec(`UPDATE ratings SET name = iif(?6 >= time, ?2, name), points = points + ?3, races = races + ?4, wins = wins + ?5,
		time = max(time, ?6) WHERE key = ?1`, s.Key, s.Name, s.Points, s.Races, s.Wins, s.TimeMS) == 0 {
		t.exec(`INSERT INTO ratings VALUES (?, ?, ?, ?, ?, ?)`, s.Key, s.Name, StartRating*pointsPerUnit+s.Points, s.Races, s.Wins, s.TimeMS)
	}
	if counted != agreed {
		t.exec(`INSERT INTO unshared VALUES (?1, ?2, ?3, ?4, ?5)
			ON CONFLICT DO UPDATE SET points = points + ?3, races = races + ?4, wins = wins + ?5`, s.Key, counted, s.Points, s.Races, s.Wins)
	}
}

// Ratings returns the best players, the best first.
func (s *Store) Ratings(limit int) (ratings []Rating, err error) {
	err = s.read(func(t *tx) { ratings = t.ratings(`ORDER BY points DESC, key LIMIT ?`, rows(limit)) })
	for i := range ratings {
		ratings[i].Rank = i + 1
		if i > 0 && ratings[i].Rating == ratings[i-1].Rating {
			ratings[i].Rank = ratings[i-1].Rank
		}
	}
	return ratings, err
}

// Rating returns one player's standing. A stranger has StartRating, and no rank.
func (s *Store) Rating(key string) (Rating, error) {
	rating := Rating{Key: key, Rating: StartRating}
	err := s.read(func(t *tx) {
		for _, rating = range t.ratings(`WHERE key = ?`, key) {
			rating.Rank = 1 + int(t.number(`SELECT (SELECT coalesce(sum(players), 0) FROM bands WHERE band > own.points >> 10)
				+ (SELECT count(*) FROM ratings WHERE points > own.points AND points <= (own.points | 1023))
				FROM ratings own WHERE key = ?`, key))
		}
	})
	return rating, err
}

func (t *tx) ratings(clauses string, args ...any) (ratings []Rating) {
	var p score
	t.each(`SELECT key, name, points, races, wins, time FROM ratings `+clauses, args, p.fields(), func() {
		ratings = append(ratings, Rating{Key: p.Key, Name: p.Name, Rating: units(p.Points), Races: p.Races, Wins: p.Wins, Time: time.UnixMilli(p.TimeMS).UTC()})
	})
	return ratings
}

func (s *score) fields() []any {
	return []any{&s.Key, &s.Name, &s.Points, &s.Races, &s.Wins, &s.TimeMS}
}

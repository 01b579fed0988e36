package load

import (
	"context"
	"crypto/rand"
	"fmt"
	mathrand "math/rand/v2"
	"slices"
	"strings"
	"sync"
	"time"

	"ghostline/game"
	"ghostline/game/mode"
	"ghostline/net/wire"
	"ghostline/tracks"
	"ghostline/tracks/format"
)

const (
	// turns is how many groups of players act in a tick, so that their packets come spread out, as separate machines' do.
	turns = 20
	// dialEvery stays within the handshakes that a server takes in a second.
	dialEvery = 10 * time.Millisecond
	// maxCatchUp is how much lost time the players make up.
	maxCatchUp = game.TickDuration
)

type crowdConfig struct {
	addr, password string
	rooms, size    int
	stagger        time.Duration // the rooms' first races start evenly over this time
	churn          bool          // players come and go
}

// counts is what the players have seen so far.
type counts struct {
	races, cars, finishers int
	// The server counts the ticks that a ghost has driven each car, and tells its player in every snapshot.
	racedTicks, ghostTicks int
	// A snapshot also says whether its own tick's input had come, and so is a sample of their punctuality.
	sampled, onTime int
	// Racing players act once a tick, in turns.
	turns, stalledTurns int

	joined, left, dropped, rooms int
}

func (c *counts) sample(onTime bool) {
	c.sampled++
	if onTime {
		c.onTime++
	}
}

// party is the players of one room.
type party struct {
	room     string
	size     int
	startsAt time.Time
	lastRace string // the state hash of the newest result, which every player hears
	disbands bool
}

// crowd is all the players. One goroutine runs them, and others only open and close their connections.
type crowd struct {
	config crowdConfig
	rng    *mathrand.Rand
	name   string // keeps its rooms apart from any other crowd's
	counts counts
	people int

	outside []*player // who have yet to dial
	dialAt  time.Time
	dialled chan dialled
	dialing int
	groups  [turns][]*player
	closing sync.WaitGroup

	courses map[string]*tracks.Course // by the hash of a race's start
}

type dialled struct {
	player *player
	err    error
}

func newCrowd(config crowdConfig) *crowd {
	c := &crowd{
		config: config, rng: mathrand.New(mathrand.NewPCG(1, 1)), name: strings.ToLower(rand.Text()[:4]),
		dialled: make(chan dialled), courses: map[string]*tracks.Course{},
	}
	now := time.Now()
	for room := range config.rooms {
		c.open(now.Add(config.stagger * time.Duration(room) / time.Duration(config.rooms)))
	}
	return c
}

// open sends a party of newcomers to a room that nobody has named before.
func (c *crowd) open(startsAt time.Time) {
	c.counts.rooms++
	party := &party{room: fmt.Sprint("load-", c.name, "-", c.counts.rooms), size: c.config.size, startsAt: startsAt}
	for range party.size {
		c.send(c.newcomer(), party)
	}
}

func (c *crowd) newcomer() person {
	c.people++
	return newPerson(c.people)
}

func (c *crowd) send(who person, to *party) {
	c.outside = append(c.outside, &player{person: who, party: to})
}

// play runs the players until done says so. Any player who is refused or sent away ends it.
func (c *crowd) play(ctx context.Context, done func() bool) error {
	for turn, due := 0, time.Now(); !done(); turn = (turn + 1) % turns {
		time.Sleep(time.Until(due))
		if err := ctx.Err(); err != nil {
			return err
		}
		now := time.Now()
		if due = due.Add(game.TickDuration / turns); now.Sub(due) > maxCatchUp {
			due = now
		}
		if err := c.admit(ctx, now); err != nil {
			return err
		}
		for _, p := range c.groups[turn] {
			if err := p.act(c, now); err != nil {
				return fmt.Errorf("%s, in room %s: %w", p.name, p.party.room, err)
			}
		}
		if c.config.churn {
			c.groups[turn] = slices.DeleteFunc(c.groups[turn], func(p *player) bool { return c.goes(p, now) })
		}
	}
	return nil
}

// admit starts a handshake if one is due, and takes in a player who has finished theirs.
func (c *crowd) admit(ctx context.Context, now time.Time) error {
	if len(c.outside) > 0 && !now.Before(c.dialAt) && c.dialing < turns {
		p := c.outside[0]
		c.outside, c.dialAt = c.outside[1:], now.Add(dialEvery)
		c.dialing++
		go func() { c.dialled <- dialled{p, p.connect(ctx, &c.config)} }()
	}
	select {
	case d := <-c.dialled:
		c.dialing--
		if d.err != nil {
			return d.err
		}
		c.counts.joined++
		turn := c.rng.IntN(turns)
		c.groups[turn] = append(c.groups[turn], d.player)
	default:
	}
	return nil
}

// raceOf compiles each track once for everyone.
func (c *crowd) raceOf(start *wire.RaceStart) (*game.Race, error) {
	if c.courses[start.Hash] == nil {
		course, err := format.DecodeCourse(start.Track)
		if err != nil {
			return nil, err
		}
		c.courses[start.Hash] = course
	}
	return mode.NewRace(c.courses[start.Hash], start.Laps, start.Options)
}

// ended counts a race when the first of its players hears the result.
func (c *crowd) ended(p *player, end *wire.RaceEnd, now time.Time) {
	if result := end.Result; result != nil && result.StateHash != p.party.lastRace {
		p.party.lastRace = result.StateHash
		c.counts.races++
		for _, car := range result.Cars {
			c.counts.cars++
			if car.Finished {
				c.counts.finishers++
			}
		}
		if c.config.churn {
			c.mayDisband(p.party, now)
		}
	}
	if c.config.churn {
		c.mayGo(p, now)
	}
}

func (c *crowd) hangUp(p *player) {
	c.closing.Go(func() { _ = p.conn.Close() }) // the socket is of no more use, whatever it says
}

// close says everyone's goodbye, and waits until their sockets are free.
func (c *crowd) close() {
	for ; c.dialing > 0; c.dialing-- {
		if d := <-c.dialled; d.err == nil {
			c.hangUp(d.player)
		}
	}
	for _, p := range slices.Concat(c.groups[:]...) {
		c.hangUp(p)
	}
	c.closing.Wait()
}

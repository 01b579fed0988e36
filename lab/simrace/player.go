package simrace

import (
	"cmp"
	"fmt"
	"time"

	"ghostline/game/driver"
	"ghostline/net/client"
	"ghostline/net/linksim"
	"ghostline/net/transport"
)

// Guest describes a player. The zero value is a scripted driver on a perfect link.
type Guest struct {
	// Config is passed on to the client. A missing name, key, number of seats or NewDriver is filled in.
	client.Config
	Driver  string // for driver.New, unless NewDriver is set
	Watcher bool   // drives no car
	Link    linksim.Conditions
	Drift   float64 // 0.01 is a clock that runs 1% fast

	// Send, if set, stands between the client and its link.
	Send func(link transport.Sender) transport.Sender
	// Receive, if set, gets each event in place of the client, and may pass it to deliver, now or later.
	Receive func(e transport.Event, deliver func(transport.Event))
}

// Player is a client and its link.
type Player struct {
	*client.Client
	Name    string
	Link    *linksim.Link
	Stalled bool // its process is stopped

	guest    Guest
	joinedAt time.Time
}

// Join adds a player, who asks to join at once. On links of unequal delay, players do not arrive in the order of the calls.
func (r *Simulation) Join(g Guest) *Player {
	g.Name = cmp.Or(g.Name, fmt.Sprint("p", len(r.Players)))
	g.Key = cmp.Or(g.Key, g.Name)
	if !g.Watcher {
		g.Seats = max(g.Seats, 1)
	}
	if g.NewDriver == nil {
		g.NewDriver = func(seat driver.Seat) (driver.Driver, error) { return driver.New(cmp.Or(g.Driver, "scripted"), seat) }
	}
	p := &Player{Name: g.Name, Link: r.Net.Dial(g.Link), guest: g, joinedAt: r.Net.Now()}
	var out transport.Sender = p.Link
	if g.Send != nil {
		out = g.Send(out)
	}
	p.Client = client.New(out, p.Link.ID(), g.Config, p.joinedAt)
	r.Players = append(r.Players, p)
	return p
}

// local returns what the player's own clock shows at a moment of the network's.
func (p *Player) local(t time.Time) time.Time {
	if p.guest.Drift == 0 {
		return t
	}
	return t.Add(time.Duration(p.guest.Drift * float64(t.Sub(p.joinedAt))))
}

func (p *Player) step(now time.Time) {
	if p.Stalled {
		return
	}
	drain(p.Link, p.receive)
	p.Advance(p.local(now))
}

func (p *Player) receive(e transport.Event) {
	e.At = p.local(e.At)
	if p.guest.Receive != nil {
		p.guest.Receive(e, p.Receive)
	} else {
		p.Receive(e)
	}
}

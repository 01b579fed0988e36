package hall

import (
	"cmp"
	"slices"

	"ghostline/net/reason"
	"ghostline/net/transport"
	"ghostline/net/wire"
)

func (c *core) stopping() bool { return !c.drainEnd.IsZero() }

// drain lets the running races end, for a while, and begins nothing new.
func (c *core) drain() {
	if c.stopping() {
		return
	}
	racing := 0
	for r := range c.inUse {
		if r.tenant.Racing() {
			racing++
			r.tenant.Announce(reason.Draining)
		}
	}
	c.config.Log.Info("draining", "races", racing, "at_most", c.config.DrainFor.String())
	c.bar()
}

// stop ends the running races for this reason. Results that are being kept are still announced.
func (c *core) stop(why reason.Reason) {
	if c.farewell = cmp.Or(c.farewell, why); !c.stopping() {
		c.bar()
	}
}

// bar keeps any more races and matches from starting.
func (c *core) bar() {
	c.drainEnd = c.now.Add(c.config.DrainFor)
	for r := range c.inUse {
		r.tenant.Drain()
	}
	for _, g := range c.seeks.byID {
		c.endSeek(g, wire.Answer{Refusal: reason.ShuttingDown})
	}
	c.report()
}

// windDown closes the rooms that have no more to do, and at last the foyer.
func (c *core) windDown() {
	late := !c.now.Before(c.drainEnd)
	closing := slices.DeleteFunc(slices.Collect(c.inUse), func(r *room) bool {
		held := slices.ContainsFunc(c.results, func(res *result) bool { return res.tenant == r.tenant })
		return held || r.tenant.Racing() && !late && c.farewell.IsZero()
	})
	if len(closing) > 0 {
		c.report() // the fleet hears first, so that it does not send their players back
		c.tellPeers()
	}
	for _, r := range closing {
		if r.tenant.Racing() && c.farewell.IsZero() {
			c.config.Log.Warn("a race has outlasted the time to drain", "room", r.name)
		}
		c.shut(r, cmp.Or(c.farewell, reason.ShuttingDown))
	}
	if c.stopped() {
		for _, g := range c.foyer {
			c.sendOn(g)
		}
	}
}

// sendOn says goodbye to a guest of a hall that is stopping, and tells them where else to ask.
func (c *core) sendOn(g *guest) {
	if len(c.peers) > 0 {
		c.out.Send(g.opened.Conn, transport.Reliable, c.failover())
	}
	c.dismiss(g, cmp.Or(c.farewell, reason.ShuttingDown))
}

// stopped reports whether a hall that is stopping has nothing left to wait for.
func (c *core) stopped() bool {
	for range c.inUse {
		return false
	}
	return c.stopping() && len(c.results) == 0
}

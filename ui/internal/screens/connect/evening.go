package connect

import (
	"context"
	"slices"
	"time"

	"ghostline/game/replay"
	"ghostline/net/client"
	"ghostline/net/wire"
	"ghostline/ui/internal/play"
	"ghostline/ui/internal/shell"
)

const (
	// repeatEvery is how often the room is told where the player is, until its lobby shows it.
	repeatEvery = time.Second
	// Whoever has sat through unattendedAfter races without touching the throttle has walked away. They are not entered
	// in another, which would cost them their rating and make the others wait.
	unattendedAfter = 2
	// maxUnpackedBytes is far more than a replay that a room shares unpacks to.
	maxUnpackedBytes = 4 * wire.MaxSharedReplayBytes
)

// presence tells a room whether its player is on the results, and so should be in the next race.
type presence struct {
	undriven int // races in a row, counting the running one
	told     bool
	repeatAt time.Duration
}

func (p *presence) raceBegan(g *play.Game) {
	if len(g.Frame.Mine) > 0 {
		p.undriven++
	}
}

func (p *presence) update(g *play.Game, inLobby bool, now time.Duration) {
	racing := g.Status.Phase == client.InRace
	if racing && slices.ContainsFunc(g.Frame.Mine, func(car int) bool { return g.Frame.Cars[car].Input.Throttle > 0 }) {
		p.undriven = 0
	}
	g.Unattended = p.undriven >= unattendedAfter
	onResults := !racing && !inLobby && !g.Unattended
	if onResults != p.told || onResults != g.Status.Lobby.Me().OnResults && now >= p.repeatAt {
		p.told, p.repeatAt = onResults, now+repeatEvery
		g.Request(wire.Request{OnResults: &onResults})
	}
}

// keepReplays reads and saves each replay that the room has finished sending.
func (c *Connector) keepReplays(win *shell.Window) {
	var whole []string
	for _, download := range c.Game.Status.Downloads {
		if !download.Whole() {
			continue
		}
		whole = append(whole, download.Race)
		if slices.Contains(c.downloaded, download.Race) {
			continue
		}
		win.Jobs.Start(shell.Job{Kind: shell.Queued, Then: win.Warn, Work: func(context.Context) error {
			r, err := replay.DecodePausing(download.Data, maxUnpackedBytes, func() {})
			if err == nil {
				c.Replay.Keep(download.Race, r)
			}
			return err
		}})
	}
	c.downloaded = whole
}

package room

import (
	"ghostline/game"
	"ghostline/net/reason"
	"ghostline/net/transport"
	"ghostline/net/wire"
	"ghostline/server/room/roster"
)

const (
	// A player may send a burst of chat, and after that a line in every chatCostTicks. A new name counts as a line.
	chatBurst, chatCostTicks = 8, game.TicksPerSecond
	// Each seat's horn has a limit of the same kind, and so have all the horns of a race together.
	hornBurst, hornCostTicks         = 3, int64(wire.HornEvery / game.TickDuration)
	raceHornBurst, raceHornCostTicks = 16, 5
)

func mayTalk(players *roster.Roster, p *roster.Player) bool {
	may := p.Chat.Take(players.Now, chatBurst, chatCostTicks)
	if !may {
		players.Tell(p, reason.ChatTooFast)
	}
	return may
}

func say(players *roster.Roster, p *roster.Player, text string) {
	if mayTalk(players, p) {
		players.Broadcast(wire.Notice{Chat: &wire.ChatLine{Player: p.ID, From: p.Profile, Text: text}})
	}
}

// setProfile tells everyone of a new name, so that nobody passes for another unseen.
func setProfile(players *roster.Roster, p *roster.Player, want wire.Profile) {
	was := p.Name
	if want.Name != was && !mayTalk(players, p) {
		want.Name = was
	}
	players.SetProfile(&p.Profile, want)
	if p.Name != was {
		players.Broadcast(wire.Notice{Chat: &wire.ChatLine{Player: p.ID, Event: reason.PlayerRenamed(was, p.Name)}})
	}
}

// horn lets the others hear the horn of a seat's car.
func (a *activeRace) horn(p *roster.Player, seat int) {
	if !a.open() || seat >= len(p.Cars) {
		return
	}
	now := a.players.Now
	if !p.Horns[seat].Take(now, hornBurst, hornCostTicks) || !a.horns.Take(now, raceHornBurst, raceHornCostTicks) {
		return
	}
	notice := (&wire.Notice{Horn: &wire.Horn{Player: p.ID, Car: p.Cars[seat]}}).Encode()
	for other := range a.players.Joined {
		if other != p {
			a.players.Write(other, transport.Reliable, notice)
		}
	}
}

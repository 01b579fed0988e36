package server

import "ghostline/net/wire"

// lender is what a room knows of one player's offer to run bots.
type lender struct{ offer wire.Offer }

func (r *Room) offer(p *player, offer *wire.Offer) { p.lender.offer = *offer }

// lend hands bots to the players who run them, and takes them back. It is called before each tick of a race.
func (r *Room) lend() {}

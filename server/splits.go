package server

import (
	"slices"

	"ghostline/game"
	"ghostline/net/wire"
)

// splitsSince returns the splits of each car whose own differ from what someone was told, which may be nothing.
func splitsSince(told, now []game.Splits) (news []wire.Split) {
	for car, splits := range now {
		if told == nil && splits != (game.Splits{}) || told != nil && splits != told[car] {
			news = append(news, wire.Split{Car: car, MS: splits})
		}
	}
	return news
}

// tellSplits sends everyone the splits that have become final.
func (r *Room) tellSplits() {
	c := r.contest
	if news := splitsSince(c.splits, c.heat.splits.Cars); news != nil {
		c.splits = slices.Clone(c.heat.splits.Cars)
		r.broadcast(wire.Notice{Splits: news})
	}
}

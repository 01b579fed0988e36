package race

import (
	"slices"

	"ghostline/game"
	"ghostline/net/wire"
)

// SplitsSince returns the splits of each car whose own differ from what someone was told, which may be nothing.
func SplitsSince(told, now []game.Splits) (news []wire.Split) {
	for car, splits := range now {
		if told == nil && splits != (game.Splits{}) || told != nil && splits != told[car] {
			news = append(news, wire.Split{Car: car, MS: splits})
		}
	}
	return news
}

// NewSplits returns the splits that have become final since it was last called.
func (o *Online) NewSplits() []wire.Split {
	news := SplitsSince(o.toldSplits, o.Sim.Splits.Cars)
	if news != nil {
		o.toldSplits = slices.Clone(o.Sim.Splits.Cars)
	}
	return news
}

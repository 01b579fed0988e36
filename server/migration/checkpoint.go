package migration

import (
	"encoding/binary"
	"errors"
	"math"

	"ghostline/game"
	"ghostline/server/race"
)

// A checkpoint, in varints. It travels on the reliable channel, so each builds on the one before:
//
//	tick, and the bits of the grip xor those of 1
//	for each car: its ghost's budget, a bit for each field that differs (game.Packed.Since), and those differences

// maxCheckpointTick is beyond the end of the longest race.
const maxCheckpointTick = 13 * 3600 * game.TicksPerSecond

// baseOf returns what a car's difference is from: nothing, in the first checkpoint.
func baseOf(before *game.State, car int, tick game.Tick) (base game.Packed, age game.Tick) {
	if before == nil {
		return base, 0
	}
	return before.Cars[car].Pack(), tick - before.Tick
}

// EncodeCheckpoint returns the Cars of an Update. Before is the state in the last one, or nil after a new State.
func EncodeCheckpoint(c race.Checkpoint, before *game.State) []byte {
	data := binary.AppendUvarint(nil, uint64(c.State.Tick))
	data = binary.AppendUvarint(data, math.Float64bits(c.State.Grip)^math.Float64bits(1))
	for car := range c.State.Cars {
		base, age := baseOf(before, car, c.State.Tick)
		packed := c.State.Cars[car].Pack()
		var differs uint64
		var changes []byte
		for field, change := range packed.Since(&base, age) {
			if change != 0 {
				differs, changes = differs|1<<field, binary.AppendVarint(changes, int64(change))
			}
		}
		data = append(binary.AppendUvarint(binary.AppendUvarint(data, uint64(c.Budgets[car])), differs), changes...)
	}
	return data
}

func decodeCheckpoint(data []byte, cars int, before *game.State) (race.Checkpoint, error) {
	bad := false
	next := func(limit uint64) uint64 {
		n, size := binary.Uvarint(data)
		bad = bad || size <= 0 || n > limit
		if bad {
			return 0
		}
		data = data[size:]
		return n
	}
	c := race.Checkpoint{State: &game.State{Tick: game.Tick(next(maxCheckpointTick))}}
	c.State.Grip = math.Float64frombits(next(math.MaxUint64) ^ math.Float64bits(1))
	for car := range cars {
		c.Budgets = append(c.Budgets, int(next(math.MaxInt32)))
		var delta game.Packed
		differs := next(1<<game.FieldCount - 1)
		for field := range delta {
			if differs&(1<<field) != 0 {
				zigzag := uint32(next(math.MaxUint32))
				delta[field] = int32(zigzag>>1) ^ -int32(zigzag&1)
			}
		}
		base, age := baseOf(before, car, c.State.Tick)
		packed := base.Plus(&delta, age)
		c.State.Cars = append(c.State.Cars, packed.Unpack())
	}
	if sane := c.State.Grip > 0.01 && c.State.Grip <= 1; bad || !sane || len(data) > 0 || cars == 0 {
		return race.Checkpoint{}, errors.New("the cars are out of range")
	}
	return c, nil
}

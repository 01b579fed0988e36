package server

import (
	"encoding/binary"
	"errors"
	"math"

	"ghostline/game"
)

// A checkpoint, in varints. It travels on the reliable lane, so each builds on the one before:
//
//	tick, and the bits of the grip xor those of 1
//	for each car: its ghost's budget, a bit for each field that differs (game.Packed.Since), and those differences

// maxCheckpointTick is beyond the end of the longest race.
const maxCheckpointTick = 13 * 3600 * game.TicksPerSecond

// checkpoint is the newest final state of a race.
type checkpoint struct {
	state   *game.State
	budgets []int
}

func checkpointOf(h *Heat) checkpoint {
	c := checkpoint{state: h.final}
	for car := range h.final.Cars {
		c.budgets = append(c.budgets, h.ghosts.Budget(car))
	}
	return c
}

// baseOf returns what a car's difference is from: nothing, in the first checkpoint.
func baseOf(before *game.State, car int, tick game.Tick) (base game.Packed, age game.Tick) {
	if before == nil {
		return base, 0
	}
	return before.Cars[car].Pack(), tick - before.Tick
}

func encodeCheckpoint(c checkpoint, before *game.State) []byte {
	data := binary.AppendUvarint(nil, uint64(c.state.Tick))
	data = binary.AppendUvarint(data, math.Float64bits(c.state.Grip)^math.Float64bits(1))
	for car := range c.state.Cars {
		base, age := baseOf(before, car, c.state.Tick)
		packed := c.state.Cars[car].Pack()
		var differs uint64
		var changes []byte
		for field, change := range packed.Since(&base, age) {
			if change != 0 {
				differs, changes = differs|1<<field, binary.AppendVarint(changes, int64(change))
			}
		}
		data = append(binary.AppendUvarint(binary.AppendUvarint(data, uint64(c.budgets[car])), differs), changes...)
	}
	return data
}

func decodeCheckpoint(data []byte, cars int, before *game.State) (checkpoint, error) {
	bad := false
	next := func(limit uint64) uint64 {
		n, size := binary.Uvarint(data)
		if bad = bad || size <= 0 || n > limit; bad {
			return 0
		}
		data = data[size:]
		return n
	}
	c := checkpoint{state: &game.State{Tick: game.Tick(next(maxCheckpointTick))}}
	c.state.Grip = math.Float64frombits(next(math.MaxUint64) ^ math.Float64bits(1))
	for car := range cars {
		c.budgets = append(c.budgets, int(next(math.MaxInt32)))
		var delta game.Packed
		differs := next(1<<game.FieldCount - 1)
		for field := range delta {
			if differs&(1<<field) != 0 {
				zigzag := uint32(next(math.MaxUint32))
				delta[field] = int32(zigzag>>1) ^ -int32(zigzag&1)
			}
		}
		base, age := baseOf(before, car, c.state.Tick)
		packed := base.Plus(&delta, age)
		c.state.Cars = append(c.state.Cars, packed.Unpack())
	}
	if sane := c.state.Grip > 0.01 && c.state.Grip <= 1; bad || !sane || len(data) > 0 || cars == 0 {
		return checkpoint{}, errors.New("the cars are out of range")
	}
	return c, nil
}

package replay

import (
	"encoding/binary"
	"math/bits"

	"ghostline/game"
)

// sampleCoder writes or reads a run of samples. A car is a mask of the fields that differ from what its earlier
// samples suggest, and then those differences.
type sampleCoder struct {
	last, before [maxCars]game.Packed
	count        int
}

// guess returns a car's next sample, if its place, velocity and heading go on changing as they did.
func (c *sampleCoder) guess(car int) game.Packed {
	guess := c.last[car]
	if c.count >= 2 {
		for _, field := range [...]int{game.FieldX, game.FieldY, game.FieldVelX, game.FieldVelY, game.FieldHeading, game.FieldAlong} {
			guess[field] += c.last[car][field] - c.before[car][field]
		}
	}
	return guess
}

func (c *sampleCoder) write(data []byte, cars []game.Car) []byte {
	for i := range cars {
		packed, guess, mask := cars[i].Pack(), c.guess(i), 0
		for field := range packed {
			if packed[field] != guess[field] {
				mask |= 1 << field
			}
		}
		data = appendNumber(data, mask)
		for field := range packed {
			if packed[field] != guess[field] {
				data = binary.AppendVarint(data, int64(packed[field]-guess[field]))
			}
		}
		c.before[i], c.last[i] = c.last[i], packed
	}
	c.count++
	return data
}

// read puts the next sample of so many cars into last.
func (c *sampleCoder) read(in *reader, cars int) {
	for i := range cars {
		packed := c.guess(i)
		for mask := uint(in.number(1<<game.FieldCount - 1)); mask != 0; mask &= mask - 1 {
			packed[bits.TrailingZeros(mask)] += in.signed()
		}
		c.before[i], c.last[i] = c.last[i], packed
	}
	c.count++
}

// cursor walks forwards through a replay's samples.
type cursor struct {
	sampleCoder
	in    reader
	block int
}

// seek returns the cars as they were after so many ticks: a multiple of sampleTicks, or all that were recorded.
// They last until the next seek, which must not be to an earlier tick.
func (c *cursor) seek(r *Replay, ticks int) []game.Packed {
	cars := c.last[:len(r.final.Cars)]
	if ticks == r.ticks() {
		for i := range cars {
			cars[i] = r.final.Cars[i].Pack()
		}
		return cars
	}
	if block := ticks / blockTicks; block != c.block || c.count == 0 {
		*c = cursor{in: reader{data: r.blocks[block].samples}, block: block}
	}
	for c.count <= ticks%blockTicks/sampleTicks {
		c.read(&c.in, len(cars))
	}
	return cars
}

// unpack makes s a sampled state, reusing its memory.
func (r *Replay) unpack(ticks int, cars []game.Packed, s *game.State) {
	s.Tick, s.Grip, s.Cars = r.FirstTick+game.Tick(ticks), r.final.Grip, s.Cars[:0]
	for i := range cars {
		s.Cars = append(s.Cars, cars[i].Unpack())
	}
}

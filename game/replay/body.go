package replay

import (
	"fmt"
	"math"
	"strings"
	"unicode"

	"ghostline/game"
	"ghostline/tracks/format"
)

const (
	maxNameBytes        = 1024
	leastGrip, mostGrip = 0.01, 10
)

// body returns all that a replay holds, in the order that docs/internals/replay.md gives.
func (r *Replay) body() []byte {
	data := []byte{bit(r.Race.Damage, damageRule)}
	for _, number := range []int{r.Physics, r.Race.Laps, int(r.FirstTick), r.ticks(), len(r.Entrants)} {
		data = appendNumber(data, number)
	}
	data = appendFloat(data, r.final.Grip)
	for _, e := range r.Entrants {
		data = appendBytes(data, []byte(e.Name[:min(len(e.Name), maxNameBytes)]))
		data = append(data, byte(e.Colour), bit(e.Bot, 1))
	}
	data = appendBytes(data, format.Encode(r.Race.Course.Track))
	data = new(sampleCoder).write(data, r.final.Cars)
	// Like goes with like, which packs better.
	for _, b := range r.blocks {
		data = appendBytes(data, b.controls)
	}
	for _, b := range r.blocks {
		data = appendBytes(data, b.samples)
	}
	return data
}

func readBody(data []byte, pause func()) (*Replay, error) {
	in := &reader{data: data}
	rules := in.byte()
	physics, laps := in.number(math.MaxInt32), in.number(game.MaxLaps)
	first, ticks, cars := in.number(maxTicks), in.number(maxTicks), in.number(maxCars)
	grip := in.float()
	r := &Replay{Physics: physics, FirstTick: game.Tick(first), LastTick: game.Tick(first + ticks), final: &game.State{Grip: grip}}
	for range cars {
		name := printable(string(in.bytes(maxNameBytes)))
		r.Entrants = append(r.Entrants, game.Entrant{Name: name, Colour: int(in.byte()) % game.Colours, Bot: in.byte() != 0})
	}
	track := in.bytes(format.MaxFileBytes)
	var final sampleCoder
	final.read(in, cars)
	r.unpack(ticks, final.last[:cars], r.final)
	r.blocks = make([]block, (ticks+blockTicks-1)/blockTicks)
	for i := range r.blocks {
		r.blocks[i].controls = in.bytes(MaxBytes)
	}
	blockBytes := 0
	for i := range r.blocks {
		b := &r.blocks[i]
		b.samples = in.bytes(MaxBytes)
		blockBytes += len(b.controls) + len(b.samples)
	}
	sane := rules&^damageRule == 0 && laps > 0 && cars > 0 && grip >= leastGrip && grip <= mostGrip
	if !in.finished() || !sane || !r.blocksAreWhole(pause) {
		return nil, errDamaged
	}
	course, err := format.DecodeCourse(track)
	if err != nil {
		return nil, fmt.Errorf("the replay's track cannot be used: %w", err)
	}
	r.Race = game.NewRace(course, laps)
	r.Race.Damage = rules == damageRule
	r.Truncated = r.full(blockBytes) && !r.Race.Over(r.final)
	return r, nil
}

// blocksAreWhole reads every block once, so that nothing can fail while the replay is in use.
func (r *Replay) blocksAreWhole(pause func()) bool {
	scratch := make([]game.Control, len(r.Entrants))
	for i, b := range r.blocks {
		pause()
		controls, samples := reader{data: b.controls}, reader{data: b.samples}
		var coder sampleCoder
		for tick := range r.ticksIn(i) {
			readControls(&controls, scratch)
			if tick%sampleTicks == 0 {
				coder.read(&samples, len(scratch))
			}
		}
		if !controls.finished() || !samples.finished() {
			return false
		}
	}
	return true
}

// printable replaces what a terminal would act on, since a replay may come from anyone.
func printable(name string) string {
	return strings.Map(func(r rune) rune {
		if unicode.In(r, unicode.Cc, unicode.Zl, unicode.Zp, unicode.Bidi_Control) {
			return unicode.ReplacementChar
		}
		return r
	}, name)
}

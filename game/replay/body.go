package replay

import (
	"encoding/json"
	"fmt"
	"math"
	"strings"
	"unicode"

	"ghostline/game"
	"ghostline/game/mode"
	"ghostline/tracks/format"
)

const (
	maxNameBytes        = 1024
	leastGrip, mostGrip = 0.01, 10
	maxOptionsBytes     = 1024

	// An entrant's last byte.
	isBot, isSpare = 1, 2
)

// body returns all that a replay holds, in the order that docs/internals/replay.md gives.
func (r *Replay) body() []byte {
	options := r.Race.Options
	options.Car = r.Race.Class.Name
	text, _ := json.Marshal(options) // they have passed their check, so they hold no NaN
	data := appendBytes(nil, text)
	for _, number := range []int{r.Physics, r.Race.Laps, int(r.FirstTick), r.ticks(), len(r.Entrants)} {
		data = appendNumber(data, number)
	}
	data = appendFloat(data, r.final.Grip)
	for _, e := range r.Entrants {
		data = appendBytes(data, []byte(e.Name[:min(len(e.Name), maxNameBytes)]))
		data = append(data, byte(e.Colour), bit(e.Bot, isBot)|bit(e.Spare, isSpare))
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

// readOptions reads what a body of some version opens with: nothing, a byte that says whether there is damage, or JSON.
func readOptions(in *reader, version int) (options game.Options) {
	switch version {
	case 1:
	case 2:
		options.Damage = in.number(1) == 1
	default:
		if json.Unmarshal(in.bytes(maxOptionsBytes), &options) != nil {
			in.fail()
		}
	}
	return options
}

func readEntrant(in *reader) game.Entrant {
	name := printable(string(in.bytes(maxNameBytes)))
	colour := int(in.byte()) % game.Liveries
	flags := in.number(isBot | isSpare)
	return game.Entrant{Name: name, Colour: colour, Bot: flags&isBot != 0, Spare: flags&isSpare != 0}
}

func readBody(data []byte, version int, pause func()) (*Replay, error) {
	in := &reader{data: data}
	options := readOptions(in, version)
	physics, laps := in.number(math.MaxInt32), in.number(game.MaxLaps)
	first, ticks, cars := in.number(maxTicks), in.number(maxTicks), in.number(maxCars)
	grip := in.float()
	r := &Replay{Physics: physics, FirstTick: game.Tick(first), LastTick: game.Tick(first + ticks), final: &game.State{Grip: grip}}
	for range cars {
		r.Entrants = append(r.Entrants, readEntrant(in))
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
	sane := laps > 0 && game.Taken(r.Entrants) > 0 && grip >= leastGrip && grip <= mostGrip
	if !in.finished() || !sane || !r.blocksAreWhole(pause) {
		return nil, errDamaged
	}
	course, err := format.DecodeCourse(track)
	if err != nil {
		return nil, fmt.Errorf("the replay's track cannot be used: %w", err)
	}
	if r.Race, err = mode.NewRace(course, laps, options); err != nil {
		return nil, fmt.Errorf("the replay's race cannot be run: %w", err)
	}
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

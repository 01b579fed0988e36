package wire

import (
	"slices"

	"ghostline/game"
	"ghostline/net/transport"
)

// An Inputs datagram:
//
//	8 bits   race id
//	16 bits  stamp
//	number   the tick of the last input
//	number   that tick minus the newest snapshot's
//	16 bits  that snapshot's hash
//	1 bit    a car is watched, and if so 6 bits of car
//	then for each seat, 1 bit set: 6 bits of car, 1 bit for First, a count, and so many inputs, oldest first
//	1 bit    clear
//
// Each input is a change from the one before (the first, from no input):
//
//	1 bit    changed, and if so:
//	  1 bit  steering changed, and if so 1 bit: by a little, then 4 bits of change; or else 7 bits
//	  1 bit  the throttle changed, and if so 5 bits
//	  1 bit  the brake, handbrake or rescue changed, and if so 5 + 1 + 1 bits

const (
	// MaxInputs is how many of a seat's inputs one datagram may hold. See also InputsThatFit.
	MaxInputs = 255
	// LateTicks is how late an input may come and still count. It outlasts transport.LongestStall, since an input
	// also waits to be sent, and perhaps to be sent again.
	LateTicks = 11 * game.TicksPerSecond
	// MaxLeadTicks is how early it may come.
	MaxLeadTicks = 5 * game.TicksPerSecond
	// BlindTicks is for how many late ticks in a row a driver is taken to know where the rivals are. After that, the
	// server and the client both step the driver's car as if it were alone.
	BlindTicks = 6
	// TollThrottle is the most throttle that a car has while its Update is Tolled.
	TollThrottle = game.FullPedal * 5 / 8
	// maxDriven is how many cars one datagram may drive.
	maxDriven = 12

	steerBits, nudgeBits, pedalBits = 7, 4, 5
	nudge                           = 1 << (nudgeBits - 1) // the most that a stick moves in most ticks

	maxTick = 1 << 28 // two months of racing, and far from overflow
)

// Inputs is what a client sends on every tick of a race. Without any inputs it still serves the clock.
type Inputs struct {
	Race     uint8
	StampMS  uint16    // the client's own clock, which the server echoes
	Snapshot game.Tick // the newest snapshot that the client holds, or 0
	Hash     uint16    // of that snapshot's cars, as the client decoded them
	Last     game.Tick // the tick of each seat's last input
	// Watched is the car that the camera follows, if Watching. It is set only for a car that is not the client's.
	Watching bool
	Watched  int
	Seats    []Seat
}

// Seat holds a run of one car's inputs. Runs may be sent in any order.
type Seat struct {
	Car    int
	Inputs []game.Input
	First  bool // the client has no input for the tick before these, so the server need not wait for any
}

// InputsThatFit returns how many inputs each of so many seats can have in one datagram, whatever the inputs are.
func InputsThatFit(seats int) int {
	const headerBits, seatBits, inputBits = 160, 20, 5 + steerBits + 2*pedalBits + 2
	return min(((8*transport.MaxDatagramBytes-headerBits)/max(seats, 1)-seatBits)/inputBits, MaxInputs)
}

// AddSeat adds a seat with no inputs, reusing the memory of an earlier one.
func (m *Inputs) AddSeat(car int) *Seat {
	m.Seats = slices.Grow(m.Seats, 1)[:len(m.Seats)+1]
	seat := &m.Seats[len(m.Seats)-1]
	*seat = Seat{Car: car, Inputs: seat.Inputs[:0]}
	return seat
}

// Append adds the datagram to buf.
func (m *Inputs) Append(buf []byte) []byte {
	w := writer{data: buf}
	w.bits(uint32(m.Race), 8)
	w.bits(uint32(m.StampMS), 16)
	w.number(int32(m.Last))
	w.number(int32(m.Last - m.Snapshot))
	w.bits(uint32(m.Hash), 16)
	if w.flag(m.Watching) {
		w.bits(uint32(m.Watched), carBits)
	}
	for _, seat := range m.Seats {
		w.flag(true)
		w.bits(uint32(seat.Car), carBits)
		w.flag(seat.First)
		w.number(int32(len(seat.Inputs)))
		w.inputs(seat.Inputs, game.Input{})
	}
	w.flag(false)
	return w.finish()
}

func (w *writer) inputs(inputs []game.Input, before game.Input) {
	for _, in := range inputs {
		w.input(in, before)
		before = in
	}
}

func (w *writer) input(in, before game.Input) {
	if !w.flag(in != before) {
		return
	}
	switch change := int32(in.Steer) - int32(before.Steer); {
	case !w.flag(change != 0):
	case w.flag(change >= -nudge && change < nudge):
		w.bits(uint32(change+nudge), nudgeBits)
	default:
		w.bits(uint32(int32(in.Steer)+game.FullSteer), steerBits)
	}
	if w.flag(in.Throttle != before.Throttle) {
		w.bits(uint32(in.Throttle), pedalBits)
	}
	if w.flag(in.Brake != before.Brake || in.Handbrake != before.Handbrake || in.Rescue != before.Rescue) {
		w.bits(uint32(in.Brake), pedalBits)
		w.flag(in.Handbrake)
		w.flag(in.Rescue)
	}
}

// Decode reads a datagram into m, reusing its memory.
func (m *Inputs) Decode(data []byte) error {
	r := reader{data: data}
	m.Race, m.StampMS = uint8(r.bits(8)), uint16(r.bits(16))
	m.Last = game.Tick(r.within(maxTick))
	m.Snapshot = m.Last - game.Tick(r.number())
	m.Hash, m.Watched = uint16(r.bits(16)), 0
	m.Watching = r.flag()
	if m.Watching {
		m.Watched = int(r.bits(carBits))
	}
	for m.Seats = m.Seats[:0]; r.flag(); {
		if len(m.Seats) == maxDriven {
			return ErrMalformed
		}
		seat := m.AddSeat(int(r.bits(carBits)))
		seat.First = r.flag()
		count := int(r.within(MaxInputs))
		seat.Inputs = slices.Grow(seat.Inputs, count)[:count]
		r.inputs(seat.Inputs, game.Input{})
	}
	r.bad = r.bad || m.Snapshot < 0
	return r.finish()
}

func (r *reader) inputs(inputs []game.Input, before game.Input) {
	for i := range inputs {
		inputs[i] = r.input(before)
		before = inputs[i]
	}
}

func (r *reader) input(in game.Input) game.Input {
	if !r.flag() {
		return in
	}
	switch {
	case !r.flag():
	case r.flag():
		in.Steer += int8(r.bits(nudgeBits)) - nudge
	default:
		in.Steer = int8(int32(r.bits(steerBits)) - game.FullSteer)
	}
	r.bad = r.bad || in.Steer > game.FullSteer || in.Steer < -game.FullSteer
	if r.flag() {
		in.Throttle = uint8(r.bits(pedalBits))
	}
	if r.flag() {
		in.Brake = uint8(r.bits(pedalBits))
		in.Handbrake = r.flag()
		in.Rescue = r.flag()
	}
	return in
}

// Tolled returns what the toll leaves of an input.
func Tolled(in game.Input) game.Input {
	in.Throttle = min(in.Throttle, TollThrottle)
	return in
}

// Limited returns what a speed limit leaves of an input. The throttle closes as the car nears the limit, and well above
// it the car brakes, too lightly to upset the steering.
func Limited(in game.Input, speedMPS float64, limitMPS int) game.Input {
	const (
		throttleAtLimit, throttlePerMPS      = 0.3, 0.25
		brakeFromMPS, brakePerMPS, mostBrake = 2.0, 0.1, 0.4
	)
	overMPS := speedMPS - float64(limitMPS)
	pedals := game.NewInput(0, throttleAtLimit-throttlePerMPS*overMPS, min(brakePerMPS*(overMPS-brakeFromMPS), mostBrake))
	in.Throttle = min(in.Throttle, pedals.Throttle)
	in.Brake = max(in.Brake, pedals.Brake)
	return in
}

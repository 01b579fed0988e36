package transport

import (
	"bytes"
	"encoding/binary"
	"slices"
	"time"
)

// Some paths, such as a badly set tunnel, drop large packets and say nothing. So a sender asks for a receipt for a
// large packet now and then. If none comes although the peer is heard, it sends large bodies as fragments, until a
// receipt shows that the path carries them after all.
const (
	maxFragments        = 3
	fragmentHeaderBytes = 3 // the whole's type, this fragment's index, and how many there are
	fragmentBytes       = (MaxDatagramBytes + maxFragments - 1) / maxFragments
	// smallBodyBytes is the largest body that every path is taken to carry: 441 bytes with the envelope, UDP and IPv4.
	smallBodyBytes = fragmentHeaderBytes + fragmentBytes

	// receiptLife is how long a receipt vouches for packets of its size.
	receiptLife = 400 * time.Millisecond
	// A receipt is awaited for twice as long as the last one took, within these bounds.
	minReceiptWait, maxReceiptWait = 120 * time.Millisecond, time.Second
	// missesToFragment keeps ordinary loss from passing for a small path.
	missesToFragment = 4
	// maxBackOff is how often the wait doubles while bodies go as fragments.
	maxBackOff = 7
)

// pathMTU is what a sender knows of the packets that reach its peer. Sizes are of bodies.
type pathMTU struct {
	confirmedBytes int
	confirmedAt    time.Time
	roundTrip      time.Duration

	awaitedBytes          int // 0 unless a receipt is due
	firstAskedAt, askedAt time.Time
	misses                int
}

// wantsReceipt reports whether a body that is being sent should ask for a receipt, and if so awaits one.
func (m *pathMTU) wantsReceipt(size int, now time.Time) bool {
	if m.awaitedBytes > 0 || size <= m.confirmedBytes && now.Sub(m.confirmedAt) < receiptLife {
		return false
	}
	m.awaitedBytes = size
	m.firstAskedAt, m.askedAt = now, now
	return true
}

func (m *pathMTU) takeReceipt(size int, now time.Time) {
	if m.awaitedBytes > 0 && size >= m.awaitedBytes {
		*m = pathMTU{confirmedBytes: size, confirmedAt: now, roundTrip: now.Sub(m.firstAskedAt)}
	}
}

// missed reports whether it is time to ask again. A link that has stalled says nothing about sizes.
func (m *pathMTU) missed(heardAt, now time.Time) bool {
	if m.awaitedBytes == 0 || !heardAt.After(m.askedAt) {
		return false
	}
	wait := min(max(2*m.roundTrip, minReceiptWait), maxReceiptWait)
	if now.Sub(m.askedAt) < wait<<min(max(m.misses-missesToFragment, 0), maxBackOff) {
		return false
	}
	m.misses++
	m.askedAt = now
	return true
}

// transmitLarge sends a body that the path may drop. It stands in for a heartbeat only while such bodies arrive.
func (p *peer) transmitLarge(kind packetType, body []byte, now time.Time) {
	if p.mtu.misses >= missesToFragment {
		p.transmitFragments(kind, body)
		return
	}
	if p.mtu.awaitedBytes == 0 {
		p.sentAt = now
	}
	if p.mtu.wantsReceipt(len(body), now) {
		kind |= flagReceipt
	}
	p.transmitTo(p.addr, kind, body)
}

func (p *peer) transmitFragments(kind packetType, body []byte) {
	count := (len(body) + fragmentBytes - 1) / fragmentBytes
	fragment := append(make([]byte, 0, smallBodyBytes), byte(kind), 0, byte(count))
	for part := range slices.Chunk(body, fragmentBytes) {
		p.transmitTo(p.addr, typeFragment, append(fragment, part...))
		fragment[1]++
	}
}

func (p *peer) sendReceipt(size int, now time.Time) {
	p.transmit(typeReceipt, binary.BigEndian.AppendUint32(nil, uint32(size)), now)
}

// reassembly holds the bodies of which some fragments have come, the oldest first. A window's worth is kept.
type reassembly []partialBody

type partialBody struct {
	first     uint64 // the counter of its first fragment, which the others' follow
	arrived   int
	fragments [maxFragments][]byte
}

func validFragment(b []byte) bool {
	kind, index, count := packetType(b[0]), b[1], b[2]
	return (kind == typeDatagram || kind == typeReliable) && index < count && count <= maxFragments
}

// add takes a valid fragment, and returns the packet that it completes, or else typeFragment. The replay window
// lets no fragment come twice.
func (r *reassembly) add(counter uint64, fragment []byte) (packetType, []byte) {
	index, count := int(fragment[1]), int(fragment[2])
	first := counter - uint64(index)
	i := slices.IndexFunc(*r, func(b partialBody) bool { return b.first == first })
	if i < 0 {
		if len(*r) == WindowSegments {
			*r = slices.Delete(*r, 0, 1)
		}
		i = len(*r)
		*r = append(*r, partialBody{first: first})
	}
	partial := &(*r)[i]
	partial.fragments[index] = bytes.Clone(fragment[fragmentHeaderBytes:])
	partial.arrived++
	if partial.arrived < count {
		return typeFragment, nil
	}
	body := slices.Concat(partial.fragments[:]...)
	*r = slices.Delete(*r, i, i+1)
	return packetType(fragment[0]), body
}

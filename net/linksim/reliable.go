package linksim

import (
	"time"

	"ghostline/net/transport"
)

// This file models KCP in its no-delay mode, because the library reads the wall clock. It keeps the window, the
// timeout with its back-off, and the early resend. It does not pack several segments or acks into one packet, so it
// overstates the cost of a flurry of small messages.
const (
	firstRTO = 200 * time.Millisecond
	minRTO   = 30 * time.Millisecond
)

// segment is a piece of a message that has not yet left the window.
type segment struct {
	packet     packet
	sent       bool
	acked      bool
	rto        time.Duration
	resendAt   time.Duration
	fastResent bool // already resent early, which happens once for each timeout
}

// sender is the sending half of the reliable channel.
type sender struct {
	segments     []segment
	numbered     int
	backlogBytes int
	measured     bool
	rtt, rttVar  time.Duration
}

func (s *sender) queue(message []byte) {
	for left := transport.LengthBytes + len(message); left > 0; left -= transport.SegmentBytes {
		size := min(left, transport.SegmentBytes)
		p := packet{kind: push, number: s.numbered, bytes: transport.SegmentHeaderBytes + size}
		if size == left {
			p.final, p.data = true, message
		}
		s.segments = append(s.segments, segment{packet: p})
		s.numbered++
		s.backlogBytes += size
	}
}

func (s *sender) window() []segment {
	return s.segments[:min(len(s.segments), transport.WindowSegments)]
}

// flush transmits the segments in the window that are new or overdue.
func (s *sender) flush(now time.Duration, transmit func(packet)) {
	window := s.window()
	for i := range window {
		seg := &window[i]
		switch {
		case seg.acked || seg.sent && now < seg.resendAt:
			continue
		case seg.sent:
			seg.rto += s.rto() / 2
			seg.fastResent = false
		default:
			seg.sent, seg.rto = true, s.rto()
		}
		seg.packet.sentAt, seg.resendAt = now, now+seg.rto
		transmit(seg.packet)
	}
}

func (s *sender) acknowledge(p packet, now time.Duration) {
	s.measure(now - p.sentAt)
	window := s.window()
	for i := range window {
		seg := &window[i]
		switch number := seg.packet.number; {
		case number == p.number || number < p.awaited:
			seg.acked = true
		case number < p.number && seg.packet.sentAt <= p.sentAt && !seg.fastResent:
			seg.sent, seg.fastResent = false, true // a later segment got through, so this one is probably lost
		}
	}
	for len(s.segments) > 0 && s.segments[0].acked {
		s.backlogBytes -= s.segments[0].packet.bytes - transport.SegmentHeaderBytes
		s.segments[0] = segment{}
		s.segments = s.segments[1:]
	}
}

// measure smooths the round trip as RFC 6298 does.
func (s *sender) measure(rtt time.Duration) {
	if !s.measured {
		s.measured, s.rtt, s.rttVar = true, rtt, rtt/2
		return
	}
	s.rttVar += ((rtt - s.rtt).Abs() - s.rttVar) / 4
	s.rtt += (rtt - s.rtt) / 8
}

func (s *sender) rto() time.Duration {
	if !s.measured {
		return firstRTO
	}
	return max(minRTO, s.rtt+max(transport.FlushInterval, 4*s.rttVar))
}

// receiver is the receiving half: it holds segments back until all before them have come.
type receiver struct {
	awaited int
	early   map[int]packet
}

// accept takes a segment, delivers the messages that it frees, and returns its acknowledgement.
func (r *receiver) accept(p packet, deliver func(message []byte)) packet {
	if r.early == nil {
		r.early = map[int]packet{}
	}
	if p.number >= r.awaited {
		r.early[p.number] = p
	}
	for next, ok := r.early[r.awaited]; ok; next, ok = r.early[r.awaited] {
		delete(r.early, r.awaited)
		r.awaited++
		if next.final {
			deliver(next.data)
		}
	}
	return packet{kind: ack, bytes: transport.SegmentHeaderBytes, number: p.number, awaited: r.awaited, sentAt: p.sentAt}
}

package transport

import "net/netip"

// outboxPackets is how many packets may wait for the socket. Further ones are dropped.
const outboxPackets = 4096

// outbox is packets laid end to end, so that sending allocates nothing. A socket can block and Send must not, so the
// writer swaps a full outbox for an empty one and sends it unlocked.
type outbox struct {
	data    []byte
	packets []outgoing
}

type outgoing struct {
	end int // in data
	to  netip.AddrPort
}

// write queues a packet. The caller holds the lock, as for queue.
func (e *endpoint) write(packet []byte, to netip.AddrPort) {
	e.queue(append(e.out.data, packet...), to)
}

// queue takes the outbox's data with one more packet appended. If none is ahead of it, the packet goes to the socket
// at once where that cannot block: on a busy core the writer would otherwise wait for the sender to pause.
func (e *endpoint) queue(grown []byte, to netip.AddrPort) {
	if len(e.out.packets) == outboxPackets {
		e.stats.OverLimit++
		return
	}
	e.stats.PacketsOut++
	e.stats.BytesOut += int64(len(grown) - len(e.out.data))
	if !e.writing && trySend(e.socket, grown, to) {
		e.out.data = grown[:0]
		return
	}
	e.out.data, e.out.packets = grown, append(e.out.packets, outgoing{len(grown), to})
	if !e.writing {
		e.writing = true
		signal(e.posted)
	}
}

func (e *endpoint) writeLoop() {
	var batch outbox
	for {
		select {
		case <-e.posted:
		case <-e.stop:
			return
		}
		for e.swapOutbox(&batch) {
			start := 0
			for _, p := range batch.packets {
				// A failed write is a lost packet: the network may come back, and Timeout decides if it does not.
				_, _ = e.socket.WriteToUDPAddrPort(batch.data[start:p.end], p.to)
				start = p.end
			}
		}
	}
}

// swapOutbox trades a batch that has been sent for what is waiting, and says whether that is anything.
func (e *endpoint) swapOutbox(batch *outbox) bool {
	e.mu.Lock()
	defer e.mu.Unlock()
	*batch, e.out = e.out, outbox{batch.data[:0], batch.packets[:0]}
	e.writing = len(batch.packets) > 0
	return e.writing
}

func signal(c chan<- struct{}) {
	select {
	case c <- struct{}{}:
	default:
	}
}

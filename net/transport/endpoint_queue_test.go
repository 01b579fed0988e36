package transport

import "testing"

func TestABacklogsMemoryIsGivenBack(t *testing.T) {
	var e endpoint
	p := &peer{owner: &e}
	for range 4 * keptEvents {
		p.report(Event{Kind: Received, Channel: Datagram})
	}
	polled := 0
	for _, ok := e.Poll(); ok; _, ok = e.Poll() {
		polled++
	}
	if polled != 4*keptEvents || cap(e.events) > keptEvents {
		t.Errorf("%d events were polled, and room for %d is kept", polled, cap(e.events))
	}
}

package fleet

import (
	"fmt"
	"math/rand/v2"
	"testing"
	"time"

	"ghostline/internal/bus"
	"ghostline/internal/natstest"
	"ghostline/net/wire"
)

// BenchmarkRegistry is what one of 125 servers says and hears, when each has 100 rooms that never stop changing.
func BenchmarkRegistry(b *testing.B) {
	url, r := natstest.Start(b).URL, rand.New(rand.NewPCG(1, 1))
	all := []*Fleet{join(b, bus.Options{URL: url}, 0, Config{})}
	for i := 1; i < 125; i++ { // the others only speak, so that one machine can run them
		conn, err := bus.Connect(bus.Options{URL: url})
		must(b, err)
		b.Cleanup(conn.Close)
		f := New(conn, Config{})
		f.registry.setAddr(addrOf(i))
		for other := range 124 {
			f.registry.noteHeartbeat(fmt.Sprint(other), heartbeat{Addr: addrOf(other)}, true, time.Now())
		}
		servers, err := f.bucket(b.Context(), "servers")
		must(b, err)
		go func() { _ = f.sendHeartbeats(b.Context(), servers) }()
		all = append(all, f)
	}
	second := func() {
		for i, f := range all {
			load := roomy()
			for room := range 100 {
				load.Rooms = append(load.Rooms, wire.RoomInfo{Name: fmt.Sprint("room ", i, " ", room), Track: fmt.Sprint("track ", r.IntN(20)),
					Laps: 3, Players: r.IntN(9), Places: 8, Racing: r.IntN(2) == 0, Rating: 1000 + r.IntN(1000)})
			}
			f.Report(load)
		}
		time.Sleep(time.Second)
	}
	await(b, "every room", func() bool { second(); return len(all[0].Rooms()) == 12_400 })
	before := all[0].conn.NATS.Stats()
	for b.Loop() {
		second()
	}
	after, s := all[0].conn.NATS.Stats(), b.Elapsed().Seconds()
	b.ReportMetric(float64(after.InMsgs-before.InMsgs)/s, "msgs-in/s")
	b.ReportMetric(float64(after.InBytes-before.InBytes)/s, "B-in/s")
	b.ReportMetric(float64(after.OutMsgs-before.OutMsgs)/s, "msgs-out/s")
	b.ReportMetric(float64(after.OutBytes-before.OutBytes)/s, "B-out/s")
}

// BenchmarkResults times one server's outbox into the stream, and the stream into another's database.
func BenchmarkResults(b *testing.B) {
	const n = 1000
	var publishing, applying time.Duration
	for b.Loop() {
		url, from, to := natstest.Start(b).URL, newStore(b), newStore(b)
		for i := range n {
			_, err := from.Save(race(i))
			must(b, err)
		}
		start := time.Now()
		sender := join(b, bus.Options{URL: url}, 0, Config{Store: from})
		await(b, "the outbox", func() bool { left, _ := from.Unpublished(); return left == 0 })
		publishing += time.Since(start)
		b.ReportMetric(float64(sender.conn.NATS.Stats().OutBytes)/n, "B/result")
		sender.Close()
		start = time.Now()
		join(b, bus.Options{URL: url}, 1, Config{Store: to})
		await(b, "the stream", func() bool { counts, _ := to.Counts(); return counts.Results == n })
		applying += time.Since(start)
	}
	b.ReportMetric(float64(n*b.N)/publishing.Seconds(), "published/s")
	b.ReportMetric(float64(n*b.N)/applying.Seconds(), "applied/s")
}

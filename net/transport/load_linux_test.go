package transport

import (
	"context"
	"fmt"
	"os"
	"os/exec"
	"runtime"
	"syscall"
	"testing"
	"time"
)

// A race's traffic: inputs at every tick, and a snapshot at every third.
const (
	loadTick                  = 20 * time.Millisecond
	inputBytes, snapshotBytes = 20, 135
	loadVariable              = "GHOSTLINE_TEST_LOAD"
)

// TestMain lets BenchmarkRaceSecond run its clients in another process, whose time is not the listener's.
func TestMain(m *testing.M) {
	var addr string
	var count int
	if _, err := fmt.Sscan(os.Getenv(loadVariable), &addr, &count); err == nil {
		runLoad(addr, count)
		return
	}
	m.Run()
}

// runLoad spreads its clients over a tick, as separate machines are, and ends when the listener has gone.
func runLoad(addr string, count int) {
	conns := make([]*Conn, count)
	for i := range conns {
		conns[i] = must(Dial(context.Background(), addr, DialConfig{}))
	}
	input := make([]byte, inputBytes)
	for turn, start := 0, time.Now(); ; turn++ {
		time.Sleep(time.Until(start.Add(time.Duration(turn) * loadTick / time.Duration(count))))
		c := conns[turn%count]
		c.Send(c.ID(), Datagram, input)
		for e, ok := c.Poll(); ok; e, ok = c.Poll() {
			if e.Kind == Closed {
				return
			}
		}
	}
}

func cpuTime() time.Duration {
	var usage syscall.Rusage
	_ = syscall.Getrusage(syscall.RUSAGE_SELF, &usage) // it cannot fail for this process
	return time.Duration(usage.Utime.Nano() + usage.Stime.Nano())
}

func liveHeapBytes() float64 {
	var stats runtime.MemStats
	runtime.GC()
	runtime.ReadMemStats(&stats)
	return float64(stats.HeapAlloc)
}

// BenchmarkRaceSecond reports the share of a core that a listener takes, system calls included, and its memory.
func BenchmarkRaceSecond(b *testing.B) {
	for _, count := range []int{8, 800} {
		b.Run(fmt.Sprint(count), func(b *testing.B) {
			l := listen(b, ListenConfig{MaxConns: count})
			empty := liveHeapBytes()
			load := exec.CommandContext(b.Context(), must(os.Executable()))
			load.Env = append(os.Environ(), fmt.Sprint(loadVariable, "=", l.Addr(), " ", count))
			if err := load.Start(); err != nil {
				b.Fatal(err)
			}
			b.Cleanup(func() { _ = load.Wait() }) // it is killed
			var conns []ConnID
			for len(conns) < count {
				if e := next(b, l); e.Kind == Opened {
					conns = append(conns, e.Conn)
				}
			}
			each := (liveHeapBytes() - empty) / float64(count)
			ticker, snapshot := time.NewTicker(loadTick), make([]byte, snapshotBytes)
			defer ticker.Stop()
			before, cpu, tick := l.Stats(), cpuTime(), 0
			b.ReportAllocs()
			for b.Loop() {
				for range time.Second / loadTick {
					<-ticker.C
					for more := true; more; {
						_, more = l.Poll()
					}
					if tick++; tick%3 == 0 {
						for _, conn := range conns {
							l.Send(conn, Datagram, snapshot)
						}
					}
				}
			}
			seconds := b.Elapsed().Seconds()
			b.ReportMetric((cpuTime()-cpu).Seconds()/seconds, "cores")
			b.ReportMetric(float64(l.Stats().PacketsIn-before.PacketsIn)/seconds, "packets-in/s")
			b.ReportMetric(each, "B/conn")
		})
	}
}

package netlab

import (
	"runtime"
	"testing"
	"time"

	"golang.org/x/sys/unix"

	"ghostline/game"
	"ghostline/game/driver"
	"ghostline/lab/simrace"
	"ghostline/net/linksim"
)

func threadTime(b *testing.B) time.Duration {
	var t unix.Timespec
	if err := unix.ClockGettime(unix.CLOCK_THREAD_CPUTIME_ID, &t); err != nil {
		b.Fatal(err)
	}
	return time.Duration(t.Nano())
}

// raceField races so many players for 20 s from the start, when the field is at its densest. A tenth of them are cut
// off at any time, for 2 s each. It returns the bytes a second sent to each of the others, and the CPU time of each tick.
func raceField(b *testing.B, players int) (downBytesS float64, ticksMS []float32) {
	const turn, turns = 2 * time.Second, 10
	o := options(b, players)
	r, err := simrace.New(b.Context(), new(o.base()).config())
	if err != nil {
		b.Fatal(err)
	}
	defer r.Close()
	for range players {
		guest := simrace.Guest{Link: linksim.Conditions{Delay: ms(20), Jitter: ms(5)}}
		guest.NewDriver = func(seat driver.Seat) (driver.Driver, error) { return closeRacer(seat), nil }
		r.Join(guest)
	}
	if err := r.Start(); err != nil {
		b.Fatal(err)
	}
	r.Run(time.Duration(game.StartTick) * game.TickDuration)
	r.AroundTick = func(tick func()) {
		before := threadTime(b)
		tick()
		ticksMS = append(ticksMS, float32((threadTime(b)-before).Seconds()*1000))
	}
	cut := (players + 9) / 10
	for i := range turns {
		before := make([]int64, players)
		for k, p := range r.Players {
			before[k] = p.Link.BytesDown()
		}
		for k := range cut {
			r.Players[(i*cut+k)%players].Link.Blackout(turn)
		}
		r.Run(turn)
		for k := cut; k < players; k++ {
			p := (i*cut + k) % players
			downBytesS += float64(r.Players[p].Link.BytesDown()-before[p]) / (turn * turns).Seconds() / float64(players-cut)
		}
	}
	return downBytesS, ticksMS
}

// BenchmarkFullField times the room's ticks by its thread's CPU clock, which a busy machine does not inflate.
// Encryption and the socket are not in it.
func BenchmarkFullField(b *testing.B) {
	runtime.LockOSThread()
	defer runtime.UnlockOSThread()
	for b.Loop() {
		small, _ := raceField(b, 8)
		full, ticksMS := raceField(b, game.MaxCars)
		b.ReportMetric(full, "B/s-down")
		b.ReportMetric(full/small, "times-that-of-8")
		b.ReportMetric(spreadOf(ticksMS).P50, "ms/tick-p50")
		b.ReportMetric(spreadOf(ticksMS).P99, "ms/tick-p99")
	}
}

// BenchmarkFullFieldOnScreen counts the jumps that a player and a watcher see in a lap of 64 cars.
func BenchmarkFullFieldOnScreen(b *testing.B) {
	o := options(b, 1)
	c := o.base().over(40, 5, 0.01)
	c.Watcher, c.Bots = true, game.MaxCars-1
	for b.Loop() {
		f, err := c.measure(b.Context(), nil)
		if err != nil {
			b.Fatal(err)
		}
		b.ReportMetric(float64(f.Frames), "frames")
		b.ReportMetric(float64(f.OwnJumps+f.NearJumps), "near-jumps")
		b.ReportMetric(float64(f.FarJumps), "far-jumps")
		b.ReportMetric(f.NearM.P95, "m-near-p95")
		b.ReportMetric(f.FarM.P95, "m-far-p95")
	}
}

package jobs

import (
	"bytes"
	"context"
	"errors"
	"log/slog"
	"strings"
	"sync"
	"sync/atomic"
	"testing"
	"time"

	"ghostline/internal/bus"
	"ghostline/internal/natstest"
)

const testBeat = 200 * time.Millisecond

func open(t *testing.T, server *natstest.Server, version string) *Queue {
	t.Helper()
	conn, err := bus.Connect(bus.Options{URL: server.URL})
	if err != nil {
		t.Fatal(err)
	}
	t.Cleanup(conn.Close)
	return New(conn, version, slog.New(slog.DiscardHandler))
}

// work runs a worker until the test ends, and returns a queue to submit to once it takes jobs. Only the worker
// is hurried, so that a slow machine does not make whoever submits give up.
func work(t *testing.T, server *natstest.Server, slots int, do func(context.Context, []byte) ([]byte, error)) *Queue {
	t.Helper()
	q := open(t, server, "v1")
	q.beat = testBeat
	var working sync.WaitGroup
	working.Go(func() { q.Work(t.Context(), slots, do) })
	t.Cleanup(working.Wait)
	for deadline := time.Now().Add(time.Minute); q.pingWorkers() != nil; time.Sleep(10 * time.Millisecond) {
		if time.Now().After(deadline) {
			t.Fatal("the worker never answered")
		}
	}
	return open(t, server, "v1")
}

func double(_ context.Context, input []byte) ([]byte, error) { return bytes.Repeat(input, 2), nil }

func TestJobsLargerThanAMessageComeBackAndLeaveNothingBehind(t *testing.T) {
	t.Parallel()
	server := natstest.Start(t)
	work(t, server, 2, double)
	q := open(t, server, "v1")
	var waiting sync.WaitGroup
	for i, size := range []int{0, 1, 1000, 3 << 20} {
		waiting.Go(func() {
			input := bytes.Repeat([]byte{byte(i)}, size)
			if output, err := q.Do(t.Context(), input); err != nil || !bytes.Equal(output, bytes.Repeat(input, 2)) {
				t.Errorf("%d bytes gave %d: %v", size, len(output), err)
			}
		})
	}
	waiting.Wait()
	bucket, err := q.conn.JetStream.ObjectStore(t.Context(), q.conn.Stream(bucketName))
	if err != nil {
		t.Fatal(err)
	}
	if left, _ := bucket.List(t.Context()); len(left) > 0 {
		t.Errorf("%d objects are left", len(left))
	}
}

func TestWhatCannotBeDoneIsSaid(t *testing.T) {
	t.Parallel()
	server := natstest.Start(t)
	fails := func(version, input, want string) {
		t.Helper()
		if _, err := open(t, server, version).Do(t.Context(), []byte(input)); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("%.20s: got %v, want %q", input, err, want)
		}
	}
	fails("v1", "anything", "no server of the fleet takes jobs")
	var refusals, crashes atomic.Int32
	work(t, server, 1, func(_ context.Context, input []byte) ([]byte, error) {
		switch string(input) {
		case "wrong":
			refusals.Add(1)
			return nil, Refusal("no such track")
		case "huge":
			return make([]byte, maxOutputBytes+1), nil
		}
		crashes.Add(1)
		return nil, errors.New("crashed")
	})
	fails("v2", "anything", "run Ghostline v1, and this is v2")
	fails("v1", strings.Repeat("x", maxInputBytes+1), "8 MiB")
	fails("v1", "huge", "64 MiB")
	fails("v1", "wrong", "no such track")
	fails("v1", "poison", "never finished")
	if refusals.Load() != 1 || crashes.Load() != maxAttempts {
		t.Errorf("the wrong job ran %d times, and the poison %d", refusals.Load(), crashes.Load())
	}
}

func TestASlowJobIsDoneOnce(t *testing.T) {
	t.Parallel()
	server := natstest.Start(t)
	var runs atomic.Int32
	q := work(t, server, 2, func(context.Context, []byte) ([]byte, error) {
		runs.Add(1)
		time.Sleep(2 * silenceBeats * testBeat)
		return []byte("done"), nil
	})
	if output, err := q.Do(t.Context(), nil); err != nil || string(output) != "done" || runs.Load() != 1 {
		t.Errorf("%q after %d runs: %v", output, runs.Load(), err)
	}
}

func TestAJobOutlastsARestartOfNATS(t *testing.T) {
	t.Parallel()
	server := natstest.Start(t)
	var once sync.Once
	work(t, server, 1, func(ctx context.Context, input []byte) ([]byte, error) {
		once.Do(func() {
			time.Sleep(testBeat) // for the client to hear that its job is queued
			server.Stop()
			server.Start()
		})
		return double(ctx, input)
	})
	if output, err := open(t, server, "v1").Do(t.Context(), []byte("ab")); err != nil || string(output) != "abab" {
		t.Errorf("%q: %v", output, err)
	}
}

func TestAJobThatNATSHasLostIsQueuedAgain(t *testing.T) {
	t.Parallel()
	server := natstest.Start(t)
	var once sync.Once
	q := open(t, server, "v1")
	work(t, server, 1, func(ctx context.Context, input []byte) (output []byte, err error) {
		once.Do(func() {
			js := q.conn.JetStream
			err = errors.Join(errors.New("lost"), js.DeleteStream(ctx, q.conn.Stream(streamName)), js.DeleteObjectStore(ctx, q.conn.Stream(bucketName)))
		})
		return input, err
	})
	ctx, cancel := context.WithTimeout(t.Context(), time.Minute)
	defer cancel()
	if output, err := q.Do(ctx, []byte("ab")); err != nil || string(output) != "ab" {
		t.Errorf("%q: %v", output, err)
	}
}

func TestJobsThatNobodyWaitsForAreSkipped(t *testing.T) {
	t.Parallel()
	server := natstest.Start(t)
	var done []string
	var begun atomic.Bool
	free := make(chan struct{})
	q := work(t, server, 1, func(_ context.Context, input []byte) ([]byte, error) {
		done = append(done, string(input))
		begun.Store(true)
		<-free
		return []byte(strings.Join(done, " ")), nil
	})
	for queued, input := range []string{"begun", "dropped"} {
		ctx, cancel := context.WithTimeout(t.Context(), time.Minute)
		go func() {
			defer cancel()
			for ; ctx.Err() == nil; time.Sleep(10 * time.Millisecond) {
				stream, err := q.conn.JetStream.Stream(ctx, q.conn.Stream(streamName))
				if err == nil && begun.Load() && stream.CachedInfo().State.LastSeq > uint64(queued) {
					return
				}
			}
		}()
		if _, err := q.Do(ctx, []byte(input)); !errors.Is(err, context.Canceled) {
			t.Error(err)
		}
	}
	close(free)
	if output, err := q.Do(t.Context(), []byte("wanted")); err != nil || !strings.HasSuffix(string(output), "wanted") || strings.Contains(string(output), "dropped") {
		t.Errorf("%q: %v", output, err)
	}
}

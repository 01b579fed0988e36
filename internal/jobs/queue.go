// Package jobs hands work to the servers of a fleet, through a JetStream work queue. A job is bytes in and bytes out,
// and may be done more than once, so it must give the same output each time. The package knows nothing of what jobs do.
package jobs

import (
	"context"
	"crypto/sha256"
	"errors"
	"fmt"
	"io"
	"log/slog"
	"time"

	"ghostline/internal/bus"

	"github.com/nats-io/nats.go/jetstream"
)

// A message in the stream is a job's id alone. Its input and output may exceed a message, so they lie in the bucket.
const (
	streamName     = "jobs"
	bucketName     = "job_data"
	queuedPrefix   = "jobs.queued."
	donePrefix     = "jobs.done."
	workersSubject = "jobs.workers" // each worker answers with its version
	inputSuffix    = ".in"
	outputSuffix   = ".out"
	failureHeader  = "Ghostline-Failure" // marks an output that says why there is no other
)

const (
	maxInputBytes   = 8 << 20
	maxOutputBytes  = 64 << 20
	maxBucketBytes  = 512 << 20
	maxQueued       = 10_000
	maxAttempts     = 4
	lifetime        = time.Hour        // of a job that nobody does, and of an output that nobody fetches
	transferTimeout = 30 * time.Second // for one transfer to or from NATS
)

// Refusal is an error that would only happen again, so its job is not tried a second time.
type Refusal string

func (r Refusal) Error() string { return string(r) }

// Queue is one program's end of the fleet's work queue. It may be shared between goroutines.
type Queue struct {
	conn        *bus.Conn
	version     string
	log         *slog.Logger
	beat        time.Duration // between signs of life; every other wait is a multiple
	workerCheck workerCheck
}

// New returns the queue of one version of the program. A job is only ever done by a worker of its own version.
func New(conn *bus.Conn, version string, log *slog.Logger) *Queue {
	return &Queue{conn: conn, version: version, log: log, beat: time.Second}
}

// versionKey is the version as a subject and a consumer's name can hold it.
func (q *Queue) versionKey() string { return fmt.Sprintf("%.8x", sha256.Sum256([]byte(q.version))) }

// lookUp waits less than a transfer, since NATS may never answer for a bucket that it has lost.
func (q *Queue) lookUp(ctx context.Context, bucket jetstream.ObjectStore, name string) (*jetstream.ObjectInfo, error) {
	ctx, cancel := context.WithTimeout(ctx, silenceBeats*q.beat)
	defer cancel()
	return bucket.GetInfo(ctx, name)
}

func (q *Queue) read(ctx context.Context, bucket jetstream.ObjectStore, name string, maxBytes uint64) ([]byte, error) {
	ctx, cancel := context.WithTimeout(ctx, transferTimeout)
	defer cancel()
	info, err := q.lookUp(ctx, bucket, name)
	if err != nil {
		return nil, err
	}
	if info.Size > maxBytes {
		return nil, tooLarge(maxBytes)
	}
	object, err := bucket.Get(ctx, name)
	if err != nil {
		return nil, err
	}
	data, err := io.ReadAll(io.LimitReader(object, int64(maxBytes)+1))
	if err = errors.Join(err, object.Close()); err == nil && info.Headers.Get(failureHeader) != "" {
		return nil, Refusal(data)
	}
	return data, err
}

func tooLarge(maxBytes uint64) error {
	return Refusal(fmt.Sprintf("the job is too large for a fleet, whose limit is %d MiB; run it without --fleet", maxBytes>>20))
}

package jobs

import (
	"cmp"
	"context"
	"crypto/rand"
	"errors"
	"fmt"
	"sync"
	"time"

	"github.com/nats-io/nats.go"
	"github.com/nats-io/nats.go/jetstream"
)

// noWorkerBeats is how long a job that has been queued outlasts the absence of every worker, as during a restart.
const noWorkerBeats = 60

// workerCheck is what the last ping of the workers found, which all of a queue's jobs share.
type workerCheck struct {
	sync.Mutex
	asked, answered time.Time
	noWorker        error
}

// Do queues a job and waits for its output. It fails at once if the fleet has no worker.
func (q *Queue) Do(ctx context.Context, input []byte) ([]byte, error) {
	if len(input) > maxInputBytes {
		return nil, tooLarge(maxInputBytes)
	}
	if err := q.checkWorkers(); err != nil {
		return nil, err
	}
	ctx, cancel := context.WithTimeoutCause(ctx, lifetime, fmt.Errorf("the job was not done within %v; give the fleet more --jobs", lifetime))
	defer cancel()
	id, done := rand.Text(), make(chan *nats.Msg, 1)
	subscription, err := q.conn.NATS.ChanSubscribe(q.conn.Subject(donePrefix+id), done)
	if err != nil {
		return nil, err
	}
	defer subscription.Unsubscribe() //nolint:errcheck // it fails only if the connection has closed
	bucket, err := q.submit(ctx, id, input)
	if bucket != nil {
		defer q.forget(ctx, bucket, id)
	}
	if err != nil {
		return nil, fmt.Errorf("the fleet did not take the job: %w", err)
	}
	for unsent := false; ; {
		select {
		case <-ctx.Done():
			return nil, context.Cause(ctx)
		case <-done:
		case <-time.After(2 * q.beat): // the notice is lost if NATS restarts
		}
		if q.conn.NATS.IsConnected() {
			output, err := q.read(ctx, bucket, id+outputSuffix, maxOutputBytes)
			if err == nil || errors.As(err, new(Refusal)) {
				return output, err
			}
			if unsent || errors.Is(err, jetstream.ErrObjectNotFound) && q.isLost(ctx, bucket, id) {
				_, err = q.submit(ctx, id, input)
				unsent = err != nil
			}
		}
		if err := q.checkWorkers(); err != nil {
			return nil, err
		}
	}
}

func (q *Queue) submit(ctx context.Context, id string, input []byte) (jetstream.ObjectStore, error) {
	ctx, cancel := context.WithTimeout(ctx, transferTimeout)
	defer cancel()
	bucket, err := q.conn.JetStream.ObjectStore(ctx, q.conn.Stream(bucketName))
	if err != nil {
		return nil, err
	}
	if _, err = bucket.PutBytes(ctx, id+inputSuffix, input); err == nil {
		_, err = q.conn.JetStream.Publish(ctx, q.conn.Subject(queuedPrefix+q.versionKey()), []byte(id))
	}
	return bucket, err
}

// isLost reports whether NATS has come back without a job.
func (q *Queue) isLost(ctx context.Context, bucket jetstream.ObjectStore, id string) bool {
	_, err := q.lookUp(ctx, bucket, id+inputSuffix)
	return errors.Is(err, jetstream.ErrObjectNotFound)
}

// forget frees a job's space. Without its input, a job that is still queued is skipped.
func (q *Queue) forget(ctx context.Context, bucket jetstream.ObjectStore, id string) {
	ctx, cancel := context.WithTimeout(context.WithoutCancel(ctx), 2*q.beat)
	defer cancel()
	_ = bucket.Delete(ctx, id+inputSuffix) // what stays, expires
	_ = bucket.Delete(ctx, id+outputSuffix)
}

// checkWorkers fails if no worker has ever answered, or none has for a long time.
func (q *Queue) checkWorkers() error {
	r := &q.workerCheck
	r.Lock()
	defer r.Unlock()
	if time.Since(r.asked) > q.beat {
		err := q.pingWorkers()
		r.asked = time.Now()
		if err == nil {
			r.answered = r.asked
		} else if r.noWorker == nil && !r.answered.IsZero() {
			q.log.Warn("waiting for a worker to come back", "for", noWorkerBeats*q.beat, "err", err)
		}
		r.noWorker = err
	}
	if time.Since(r.answered) > noWorkerBeats*q.beat {
		return r.noWorker
	}
	return nil
}

func (q *Queue) pingWorkers() error {
	if err := q.conn.Err(); err != nil {
		return err
	}
	inbox := q.conn.NATS.NewInbox()
	answers, err := q.conn.NATS.SubscribeSync(inbox)
	if err != nil {
		return err
	}
	defer answers.Unsubscribe() //nolint:errcheck // it fails only if the connection has closed
	if err := q.conn.NATS.PublishRequest(q.conn.Subject(workersSubject), inbox, nil); err != nil {
		return err
	}
	noWorker := errors.New("no server of the fleet takes jobs; start one with ghostline serve --fleet, and without --jobs 0 (ghostline-server takes none)")
	for {
		answer, err := answers.NextMsg(3 * q.beat)
		switch {
		case err != nil:
			return cmp.Or(q.conn.Err(), noWorker)
		case string(answer.Data) == q.version:
			return nil
		}
		noWorker = fmt.Errorf("the fleet's servers run Ghostline %.80s, and this is %s; use the same version on both", answer.Data, q.version)
	}
}

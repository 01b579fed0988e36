package jobs

import (
	"bytes"
	"context"
	"errors"
	"fmt"
	"sync"
	"time"

	"github.com/nats-io/nats.go"
	"github.com/nats-io/nats.go/jetstream"
)

// silenceBeats is how long a worker may give no sign before its job goes to another.
const silenceBeats = 5

// Work does so many jobs at a time, until the context ends. It then hands back those that it has begun. It outlasts
// NATS being away, or losing its store.
func (q *Queue) Work(ctx context.Context, slots int, do func(ctx context.Context, input []byte) ([]byte, error)) {
	for lastFault := ""; ctx.Err() == nil; {
		// The connection says for itself when NATS is away.
		if err := q.takeJobs(ctx, slots, do); ctx.Err() == nil && q.conn.Err() == nil && err.Error() != lastFault {
			lastFault = err.Error()
			q.log.Warn("cannot take jobs for now", "err", err)
		}
		select {
		case <-ctx.Done():
		case <-time.After(q.beat):
		}
	}
}

// takeJobs takes jobs until something is wrong with the queue, and finishes those that it has.
func (q *Queue) takeJobs(ctx context.Context, slots int, do func(context.Context, []byte) ([]byte, error)) error {
	consumer, bucket, err := q.setUp(ctx)
	if err != nil {
		return err
	}
	presence, err := q.conn.NATS.Subscribe(q.conn.Subject(workersSubject), func(m *nats.Msg) { _ = m.Respond([]byte(q.version)) })
	if err != nil {
		return err
	}
	defer presence.Unsubscribe() //nolint:errcheck // it fails only if the connection has closed
	if err := q.conn.NATS.FlushTimeout(silenceBeats * q.beat); err != nil {
		return err
	}
	q.log.Info("taking jobs", "at_once", slots)
	var working sync.WaitGroup
	defer working.Wait()
	for busy := make(chan struct{}, slots); ; {
		busy <- struct{}{}
		message, err := q.next(ctx, consumer)
		if err != nil {
			return err
		}
		working.Go(func() {
			q.handle(ctx, message, bucket, do)
			<-busy
		})
	}
}

func (q *Queue) next(ctx context.Context, consumer jetstream.Consumer) (jetstream.Msg, error) {
	for ctx.Err() == nil {
		wait, cancel := context.WithTimeout(ctx, silenceBeats*q.beat)
		message, err := consumer.Next(jetstream.FetchContext(wait))
		cancel()
		if err == nil {
			return message, nil
		}
		if !errors.Is(err, nats.ErrTimeout) && !errors.Is(err, context.DeadlineExceeded) {
			return nil, err
		}
		if _, err := consumer.Info(ctx); err != nil { // a consumer that has gone is as silent as an empty one
			return nil, err
		}
	}
	return nil, ctx.Err()
}

// setUp makes what is missing, and leaves what is there as its operator has tuned it.
func (q *Queue) setUp(ctx context.Context) (jetstream.Consumer, jetstream.ObjectStore, error) {
	ctx, cancel := context.WithTimeout(ctx, silenceBeats*q.beat+time.Second)
	defer cancel()
	_, err := q.conn.JetStream.CreateStream(ctx, jetstream.StreamConfig{
		Name: q.conn.Stream(streamName), Subjects: []string{q.conn.Subject(queuedPrefix + "*")}, Retention: jetstream.WorkQueuePolicy,
		MaxAge: lifetime, MaxMsgs: maxQueued, MaxMsgSize: 1024, Discard: jetstream.DiscardNew, Replicas: q.conn.Replicas,
	})
	if err != nil && !errors.Is(err, jetstream.ErrStreamNameAlreadyInUse) {
		return nil, nil, err
	}
	bucket, err := q.conn.JetStream.ObjectStore(ctx, q.conn.Stream(bucketName))
	if errors.Is(err, jetstream.ErrBucketNotFound) {
		bucket, err = q.conn.JetStream.CreateObjectStore(ctx, jetstream.ObjectStoreConfig{
			Bucket: q.conn.Stream(bucketName), TTL: lifetime, MaxBytes: maxBucketBytes, Replicas: q.conn.Replicas,
		})
	}
	if err != nil {
		return nil, nil, err
	}
	consumer, err := q.conn.JetStream.Consumer(ctx, q.conn.Stream(streamName), q.versionKey())
	if errors.Is(err, jetstream.ErrConsumerNotFound) {
		// Workers count the deliveries themselves, so that the last can tell whoever waits.
		consumer, err = q.conn.JetStream.CreateOrUpdateConsumer(ctx, q.conn.Stream(streamName), jetstream.ConsumerConfig{
			Durable: q.versionKey(), FilterSubject: q.conn.Subject(queuedPrefix + q.versionKey()), AckWait: silenceBeats * q.beat,
			MaxAckPending: maxQueued, MaxWaiting: maxQueued, InactiveThreshold: lifetime,
		})
	}
	return consumer, bucket, err
}

// handle acknowledges a job only once its outcome is stored. An acknowledgement that is lost costs a repeat.
func (q *Queue) handle(ctx context.Context, message jetstream.Msg, bucket jetstream.ObjectStore, do func(context.Context, []byte) ([]byte, error)) {
	id := string(message.Data())
	attempt := uint64(1)
	if about, err := message.Metadata(); err == nil {
		attempt = about.NumDelivered
	}
	stop := q.keepAlive(message)
	input, err := q.read(ctx, bucket, id+inputSuffix, maxInputBytes)
	var output []byte
	switch {
	case errors.Is(err, jetstream.ErrObjectNotFound): // nobody waits for it any more
		stop()
		_ = message.Ack()
		return
	case attempt > maxAttempts:
		err = Refusal(fmt.Sprintf("the job was begun %d times, and never finished; see the servers' logs, or run it without --fleet", maxAttempts))
	case err == nil:
		q.log.Info("job begun", "id", id, "attempt", attempt)
		if output, err = do(ctx, input); len(output) > maxOutputBytes {
			err = tooLarge(maxOutputBytes)
		}
	}
	err = answer(ctx, bucket, id, output, err)
	stop()
	switch {
	case err == nil:
		_ = message.Ack()
		_ = q.conn.NATS.Publish(q.conn.Subject(donePrefix+id), nil)
	case attempt > 2*maxAttempts: // not even its failure can be stored
		_ = message.Term()
	default:
		q.log.Warn("job handed back", "id", id, "err", err)
		_ = message.NakWithDelay(q.beat)
	}
}

// answer stores an output or a refusal. It returns any other failure, for the job to be tried again.
func answer(ctx context.Context, bucket jetstream.ObjectStore, id string, output []byte, failure error) error {
	meta := jetstream.ObjectMeta{Name: id + outputSuffix}
	if refusal, ok := errors.AsType[Refusal](failure); ok {
		meta.Headers, output = nats.Header{failureHeader: {"true"}}, []byte(refusal)
	} else if failure != nil {
		return failure
	}
	ctx, cancel := context.WithTimeout(ctx, transferTimeout)
	defer cancel()
	_, err := bucket.Put(ctx, meta, bytes.NewReader(output))
	return err
}

// keepAlive tells NATS that a job is being worked on, until stop is called.
func (q *Queue) keepAlive(message jetstream.Msg) (stop func()) {
	stopped := make(chan struct{})
	go func() {
		for {
			select {
			case <-stopped:
				return
			case <-time.After(q.beat):
				_ = message.InProgress()
			}
		}
	}()
	return func() { stopped <- struct{}{} }
}

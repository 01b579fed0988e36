package fleet

import (
	"cmp"
	"context"
	"crypto/rand"
	"errors"
	"fmt"
	"time"

	"github.com/nats-io/nats.go"
	"github.com/nats-io/nats.go/jetstream"
	"golang.org/x/sync/errgroup"

	"ghostline/server/store"
)

const (
	results = "results"
	// The limits of a new stream, beyond which the oldest results go. One that exists is left as its operator has it.
	maxResultsAge, maxResultsBytes = 90 * 24 * time.Hour, 1 << 30
	// batch is how many results are in memory on their way to or from the stream.
	batch = 32
	// outboxEvery covers what enters the outbox without a word from the server.
	outboxEvery = 5 * time.Second
)

var errMissed = errors.New("a result was lost on its way from NATS")

// shareResults publishes the outbox and applies the stream, until something fails. Both may repeat themselves, since
// the store counts each id once; NATS's own check for duplicates only saves it the trouble.
func (f *Fleet) shareResults(ctx context.Context) error {
	consumer, cursor, err := f.follow(ctx)
	if err != nil {
		return err
	}
	group, ctx := errgroup.WithContext(ctx)
	group.Go(func() error {
		err := f.applyStream(ctx, consumer, cursor)
		f.applied.Store(false)
		sleep(ctx, natsTimeout) // the outbox gets its turn even if no result can be applied
		return err
	})
	group.Go(func() error {
		for {
			// A result that NATS will not take must not keep this server from hearing the others'.
			if err := f.publishOutbox(ctx); ctx.Err() != nil {
				return ctx.Err()
			} else if err != nil {
				f.noteFault(&f.resultsFault, fmt.Errorf("publishing a result: %w", err))
			} else if f.applied.Load() {
				f.resultsFault.Store(nil)
			}
			select {
			case <-ctx.Done():
			case <-f.resultDue:
			case <-time.After(outboxEvery):
			}
		}
	})
	return group.Wait()
}

// follow opens or makes the stream, and returns a consumer of what comes after the store's cursor. The cursor is
// committed with each result, so NATS need remember nothing of a server.
func (f *Fleet) follow(ctx context.Context) (consumer jetstream.Consumer, cursor uint64, err error) {
	ctx, cancel := context.WithTimeout(ctx, 2*natsTimeout)
	defer cancel()
	name := f.conn.Stream(results)
	stream, err := f.conn.JetStream.Stream(ctx, name)
	if errors.Is(err, jetstream.ErrStreamNotFound) {
		stream, err = f.conn.JetStream.CreateStream(ctx, jetstream.StreamConfig{
			Name: name, Description: newDescription(), Subjects: []string{f.conn.Subject(results)},
			Storage: jetstream.FileStorage, Replicas: f.conn.Replicas, MaxAge: maxResultsAge, MaxBytes: maxResultsBytes,
			MaxMsgSize: maxMessageBytes,
		})
	}
	if errors.Is(err, jetstream.ErrStreamNameAlreadyInUse) { // another server was quicker
		stream, err = f.conn.JetStream.Stream(ctx, name)
	}
	if err != nil {
		return nil, 0, err
	}
	info := stream.CachedInfo()
	id := identity(info)
	if cursor, err = f.config.Store.Cursor(id); err == nil && cursor > info.State.LastSeq {
		// NATS has gone back to an earlier state, and will use these numbers again. It must be a new stream to all,
		// since a server that returns after it has grown past that server's cursor could not tell.
		config := info.Config
		config.Description = newDescription()
		if stream, err = f.conn.JetStream.UpdateStream(ctx, config); err == nil {
			f.log.Warn("NATS has lost its newest results; reading the stream again", "results", cursor-info.State.LastSeq)
			id = identity(stream.CachedInfo())
			cursor, err = f.config.Store.Cursor(id)
		}
	}
	if err != nil {
		return nil, 0, err
	}
	consumer, err = stream.CreateConsumer(ctx, jetstream.ConsumerConfig{
		DeliverPolicy: jetstream.DeliverByStartSequencePolicy, OptStartSeq: cursor + 1, AckPolicy: jetstream.AckNonePolicy,
		InactiveThreshold: entryTTL / 2, MemoryStorage: true, Replicas: 1,
	})
	if err == nil {
		info, err = stream.Info(ctx)
	}
	if err == nil && identity(info) != id {
		err = errors.New("the stream has been replaced")
	}
	return consumer, cursor, err
}

func newDescription() string { return "Ghostline results " + rand.Text() }

// identity tells a stream from an earlier one of its name. The members of a cluster may differ on when it was made.
func identity(info *jetstream.StreamInfo) string {
	return info.Config.Name + " " + cmp.Or(info.Config.Description, info.Created.UTC().String())
}

func (f *Fleet) publishOutbox(ctx context.Context) error {
	for {
		messages, err := f.config.Store.Outbox(batch)
		if err != nil || len(messages) == 0 {
			return err
		}
		var taken []string
		for _, m := range messages {
			if err = f.publish(ctx, m); err != nil {
				break
			}
			taken = append(taken, m.ID)
		}
		if len(taken) > 0 {
			err = errors.Join(err, f.config.Store.MarkPublished(taken...))
		}
		if err != nil {
			return err
		}
	}
}

func (f *Fleet) publish(ctx context.Context, m store.Message) error {
	ctx, cancel := context.WithTimeout(ctx, 2*natsTimeout)
	defer cancel()
	_, err := f.conn.JetStream.Publish(ctx, f.conn.Subject(results), m.Data, jetstream.WithMsgID(m.ID))
	if errors.Is(err, nats.ErrMaxPayload) {
		return fmt.Errorf("it has %d bytes; give NATS a max_payload of at least 1MB: %w", len(m.Data), err)
	}
	return err
}

// applyStream counts the deliveries, so that one which goes astray is noticed before any later one is applied.
func (f *Fleet) applyStream(ctx context.Context, consumer jetstream.Consumer, cursor uint64) error {
	for delivered := uint64(0); ; {
		before := delivered
		fetching, cancel := context.WithTimeout(ctx, natsTimeout)
		messages, err := consumer.Fetch(batch, jetstream.FetchContext(fetching))
		if err == nil {
			for msg := range messages.Messages() {
				delivered++
				if err == nil {
					cursor, err = f.apply(ctx, msg, delivered, cursor)
				}
			}
		}
		cancel()
		if err == nil && delivered == before {
			err = checkIdle(ctx, consumer, delivered)
		}
		if err = cmp.Or(ctx.Err(), err); err != nil {
			return err
		}
		if !f.applied.Swap(true) {
			wake(f.resultDue)
		}
	}
}

// checkIdle makes sure that nothing came because there was nothing.
func checkIdle(ctx context.Context, consumer jetstream.Consumer, delivered uint64) error {
	ctx, cancel := context.WithTimeout(ctx, natsTimeout)
	defer cancel()
	info, err := consumer.Info(ctx)
	if err == nil && info.Delivered.Consumer != delivered {
		return errMissed
	}
	return err
}

func (f *Fleet) apply(ctx context.Context, msg jetstream.Msg, delivery, cursor uint64) (uint64, error) {
	meta, err := msg.Metadata()
	if err != nil || meta.Sequence.Consumer != delivery {
		return cursor, cmp.Or(err, errMissed)
	}
	for {
		_, err = f.config.Store.Apply(msg.Data(), meta.Sequence.Stream)
		if !errors.Is(err, store.ErrBacklog) || !sleep(ctx, retryAfter) {
			break
		}
	}
	if errors.Is(err, store.ErrUnreadable) {
		f.log.Warn("passed over a message in the fleet's results", "sequence", meta.Sequence.Stream, "cause", err)
	} else if err != nil {
		return cursor, fmt.Errorf("message %d: %w", meta.Sequence.Stream, err)
	}
	if meta.Sequence.Stream > cursor+1 {
		f.log.Warn("the stream no longer holds some results, so ratings here will differ; start from another server's backup",
			"results", meta.Sequence.Stream-cursor-1)
	}
	return meta.Sequence.Stream, nil
}

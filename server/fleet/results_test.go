package fleet

import (
	"reflect"
	"testing"

	"ghostline/internal/bus"
	"ghostline/internal/natstest"
	"ghostline/server/store"
)

func TestEveryServerCountsEachResultOnceWhateverBecomesOfNATS(t *testing.T) {
	t.Parallel()
	nats, spare := natstest.Start(t), natstest.Start(t)
	nats.Stop()
	spare.Stop()
	var all []*Fleet
	for i := range 3 {
		all = append(all, join(t, bus.Options{URL: nats.URL + "," + spare.URL}, i, Config{Store: newStore(t)}))
	}
	kept := 0
	keepThree := func() {
		for _, f := range all {
			_, err := f.config.Store.Save(race(kept))
			must(t, err)
			f.ResultWaiting()
			kept++
		}
	}
	agree := func(when string) {
		t.Helper()
		var first []store.Rating
		for i, f := range all {
			var ratings []store.Rating
			starts := 0
			await(t, "the results "+when, func() bool {
				ratings, _ = f.config.Store.Ratings(100)
				starts = 0
				for _, r := range ratings {
					starts += r.Races
				}
				return starts >= 8*kept && f.Err() == nil
			})
			if i == 0 {
				first = ratings
			}
			if starts != 8*kept || !reflect.DeepEqual(ratings, first) {
				t.Fatalf("%s, server %d counts %d starts in %d races:\n%v\n%v", when, i, starts, kept, ratings, first)
			}
		}
	}
	keepThree()
	nats.Start()
	agree("after a start without NATS")

	nats.Stop()
	keepThree()
	again, err := all[0].config.Store.Outbox(1)
	must(t, err)
	nats.Start()
	agree("after a restart of NATS")

	// Without an id, NATS cannot tell that it is a duplicate, as it could not beyond its window.
	for _, data := range [][]byte{again[len(again)-1].Data, []byte("no result")} {
		_, err = all[0].conn.JetStream.Publish(t.Context(), all[0].conn.Subject(results), data)
		must(t, err)
	}
	keepThree()
	agree("after a duplicate")

	nats.Stop()
	keepThree()
	spare.Start()
	agree("with an empty NATS")
}

func TestAStreamThatHasGoneBackIsReadAgainEvenOnceItHasRegrown(t *testing.T) {
	t.Parallel()
	options, first, late := bus.Options{URL: natstest.Start(t).URL}, newStore(t), newStore(t)
	for i, standings := range []*store.Store{first, late} {
		before := join(t, options, i, Config{Store: standings})
		await(t, "the stream", before.applied.Load)
		before.Close()
		_, _ = standings.Apply(nil, 1) // as if NATS had since lost one
	}
	_, err := first.Save(race(0))
	must(t, err)
	for i, standings := range []*store.Store{first, late} {
		join(t, options, i, Config{Store: standings})
		await(t, "the result", func() bool { ratings, _ := standings.Ratings(100); return len(ratings) == 8 })
	}
}

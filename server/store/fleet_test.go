package store_test

import (
	"errors"
	"math/rand/v2"
	"os"
	"slices"
	"strconv"
	"testing"

	"ghostline/server/store"
)

// stream stands in for the fleet's. It keeps every duplicate.
type stream struct {
	id       string
	messages [][]byte
}

func (st *stream) publish(t testing.TB, s *store.Store, acknowledged bool) {
	got(s.Cursor(st.id))
	for _, m := range got(s.Outbox(1000)) {
		if st.messages = append(st.messages, m.Data); acknowledged {
			must(t, s.MarkPublished(m.ID))
		}
	}
}

func (st *stream) apply(t testing.TB, s *store.Store) {
	for n := got(s.Cursor(st.id)); int(n) < len(st.messages); n++ {
		got(s.Apply(st.messages[n], n+1))
	}
	s.Drain(t, func() {})
}

func (st *stream) sync(t testing.TB, servers ...*store.Store) {
	for _, s := range servers {
		st.publish(t, s, true)
	}
	for _, s := range servers {
		st.apply(t, s)
	}
}

func member(t testing.TB) *store.Store { return openAt(t, newPath(t), store.Options{Fleet: true}) }

func TestInAFleetRatingsChangeOnlyThroughTheStream(t *testing.T) {
	s, st := member(t), &stream{id: "one"}
	equal(t, "changes at Keep", got(s.Save(finish(1, "a", "b"))), []store.Change{change("a", 1500, 1532), change("b", 1500, 1468)})
	equal(t, "ratings", ratings(s), nil)
	equal(t, "unpublished", got(s.Unpublished()), 1)
	st.publish(t, s, true)
	equal(t, "unpublished", got(s.Unpublished()), 0)
	equal(t, "changes at Apply", got(s.Apply(st.messages[0], 7)), []store.Change{change("a", 1500, 1532), change("b", 1500, 1468)})
	equal(t, "changes the second time", got(s.Apply(st.messages[0], 8)), nil)
	equal(t, "the cursor", got(s.Cursor("one")), 8)
}

func TestKeepForeseesWhatTheStreamWillDoEvenAfterRacesThatStillWait(t *testing.T) {
	s, st := member(t), &stream{id: "one"}
	var foreseen [][]store.Change
	for n, keys := range [][]string{{"a", "b"}, {"c", "a", "b"}, {"a"}, {"b", "c"}} {
		foreseen = append(foreseen, got(s.Save(finish(n, keys...))))
	}
	st.publish(t, s, true)
	for n, want := range foreseen {
		equal(t, "changes at Apply", got(s.Apply(st.messages[n], uint64(n+1))), want)
	}
}

func TestServersAgreeAndCountEachRaceOnceHoweverTheyComeAndGo(t *testing.T) {
	for seed := range uint64(3) {
		dice, st, raced := rand.New(rand.NewPCG(seed, 3)), &stream{id: "one"}, map[string]int{}
		paths, inFleet := []string{newPath(t), newPath(t), newPath(t)}, make([]bool, 3)
		servers := make([]*store.Store, 3)
		reopen := func(i int, fleet bool) {
			if servers[i] != nil {
				must(t, servers[i].Close())
			}
			servers[i], inFleet[i] = openAt(t, paths[i], store.Options{Fleet: fleet}), fleet
		}
		for i := range servers {
			reopen(i, i > 0)
		}
		for n := range 120 {
			switch i, action := dice.IntN(3), dice.IntN(10); {
			case action == 0:
				reopen(i, !inFleet[i])
			case action <= 2 && inFleet[i]:
				st.publish(t, servers[i], dice.IntN(2) == 0)
			case action == 3 && inFleet[i]:
				st.apply(t, servers[i])
			default:
				var keys []string
				for _, player := range dice.Perm(6)[:3] {
					keys = append(keys, strconv.Itoa(player))
					raced[strconv.Itoa(player)]++
				}
				save(t, servers[i], finish(n, keys...))
			}
		}
		for i := range servers {
			reopen(i, true)
		}
		servers = append(servers, member(t)) // a latecomer
		st.sync(t, servers...)
		for _, s := range servers {
			equal(t, "ratings", ratings(s), ratings(servers[0]))
			equal(t, "results", got(s.Recent(1000)), got(servers[0].Recent(1000)))
			for key, races := range raced {
				equal(t, "races of "+key, got(s.Rating(key)).Races, races)
			}
			intact(t, s)
		}
	}
}

func TestALoneServerBringsItsRatingsAndRecordsToAFleetOnce(t *testing.T) {
	path, record := newPath(t), solo(t, "record", "a", 0)
	record.Time = finish(0).Time
	s := openAt(t, path, store.Options{MaxResults: 2})
	save(t, s, record)
	for n := range 10 {
		save(t, s, finish(n+1, "a", "b", "c"))
	}
	before, laps, twin := ratings(s), records(s, record), newPath(t)
	must(t, store.Backup(t.Context(), path, twin, false))
	must(t, s.Close())

	fleet := []*store.Store{openAt(t, path, store.Options{Fleet: true}), openAt(t, twin, store.Options{Fleet: true}), member(t)}
	(&stream{id: "one"}).sync(t, fleet...)
	for _, s := range fleet {
		equal(t, "ratings", ratings(s), before)
		equal(t, "records", records(s, record), laps)
	}
}

func TestAServerThatLeavesCountsWhatWasWaiting(t *testing.T) {
	path := newPath(t)
	s := openAt(t, path, store.Options{Fleet: true})
	save(t, s, finish(1, "a", "b"))
	for range 2 {
		must(t, s.Close())
		s = openAt(t, path, store.Options{})
		equal(t, "rating", got(s.Rating("a")).Rating, 1532)
	}
}

func TestTryingAFleetThatNeverAnswersCostsNoRating(t *testing.T) {
	path := newPath(t)
	s := openAt(t, path, store.Options{})
	save(t, s, finish(1, "a", "b"), finish(2, "a", "c"))
	before := ratings(s)
	for _, fleet := range []bool{true, false, false, true, false, true} {
		must(t, s.Close())
		if s = openAt(t, path, store.Options{Fleet: fleet}); !fleet {
			equal(t, "ratings alone again", ratings(s), before)
		}
	}
	(&stream{id: "one"}).sync(t, s)
	equal(t, "ratings once it answers", ratings(s), before)
}

func TestANewStreamRestartsTheCursorAndGetsWhatTheOldOneSwallowed(t *testing.T) {
	a, b, old := member(t), member(t), &stream{id: "old"}
	save(t, a, finish(1, "a", "b"), finish(2, "a", "b"))
	old.sync(t, a, b)
	save(t, a, finish(3, "a", "b"))
	old.publish(t, a, true)
	(&stream{id: "new"}).sync(t, a, b)
	equal(t, "races", []int{got(a.Rating("a")).Races, got(b.Rating("a")).Races}, []int{3, 3})
}

func TestAnOutageForgetsNothingThatTheFleetHasYetToCount(t *testing.T) {
	s, other, st := openAt(t, newPath(t), store.Options{Fleet: true, MaxResults: 2}), member(t), &stream{id: "one"}
	for n := range 10 {
		save(t, s, finish(n, "a", "b"))
	}
	st.publish(t, s, false)
	st.sync(t, s, other)
	equal(t, "ratings", ratings(s), ratings(other))
	equal(t, "races", got(s.Rating("a")).Races, 10)
	equal(t, "results left", len(got(s.Recent(100))), 2)
}

func TestRubbishIsPassedOverButANewerMessageIsWaitedAt(t *testing.T) {
	s, data := member(t), got(store.MessageOf(finish(1, "a", "b"), nil))
	got(s.Cursor("one"))
	for size := range data {
		if _, err := s.Apply(data[:size], uint64(size)); !errors.Is(err, store.ErrUnreadable) {
			t.Fatalf("%d bytes: %v", size, err)
		}
	}
	data[len("GHOSTLINE RESULT")] = 3
	if _, err := s.Apply(data, 9999); !errors.Is(err, store.ErrNewer) {
		t.Fatal(err)
	}
	equal(t, "the cursor", got(s.Cursor("one")), uint64(len(data)-1))
}

func TestAReplayOfAnySizeCrossesTheStreamWhole(t *testing.T) {
	race, dice := solo(t, "large", "a", 0), rand.NewChaCha8([32]byte{})
	fits := store.MaxMessageBytes - len(got(store.MessageOf(race, nil)))
	for _, size := range []int{1, fits, fits + 1, 2 * (store.MaxMessageBytes - 1024), 4 << 20} {
		file := make([]byte, size)
		got(dice.Read(file))
		messages := got(store.MessagesOf(race, file))
		equal(t, "sent as one", len(messages) == 1, size <= fits)
		// The publisher stops before the race and starts again, another's result comes between, and the reader restarts.
		other := got(store.MessagesOf(finish(2, "c", "d"), nil))
		path := newPath(t)
		for n, m := range slices.Concat(messages[:len(messages)-1], other, messages, messages) {
			equal(t, "fits NATS", len(m.Data) <= store.MaxMessageBytes, true)
			s := openAt(t, path, store.Options{Fleet: true})
			got(s.Apply(m.Data, uint64(n+1)))
			must(t, s.Close())
		}
		s := openAt(t, path, store.Options{Fleet: true})
		equal(t, "the replay arrived", slices.Equal(s.Ask(t, `SELECT file FROM replays`), []string{string(file)}), true)
		equal(t, "parts left", s.Ask(t, `SELECT race FROM replay_parts`), nil)
		equal(t, "results", got(s.Counts()).Results, 2)
	}
}

func TestAResultCountsEvenIfAPartOfItsReplayIsGone(t *testing.T) {
	s := member(t)
	for n, m := range got(store.MessagesOf(solo(t, "large", "a", 0), make([]byte, 3<<20)))[1:] {
		got(s.Apply(m.Data, uint64(n+1)))
	}
	equal(t, "counts", got(s.Counts()), store.Counts{Results: 1})
	equal(t, "parts left", s.Ask(t, `SELECT race FROM replay_parts`), nil)
}

func TestAServerThatCatchesUpDropsNoReplay(t *testing.T) {
	origin, late, st := member(t), member(t), &stream{id: "one"}
	var race store.Race
	for _, key := range []string{"a", "b", "c"} {
		race = solo(t, key, key, 0)
		save(t, origin, race)
	}
	st.sync(t, origin)
	late.Shrink(100, 100, 100, 10, 1, 1<<30)
	got(late.Apply(st.messages[0], 1))
	if _, err := late.Apply(st.messages[1], 2); !errors.Is(err, store.ErrBacklog) {
		t.Fatal(err)
	}
	for n := 1; n < 3; n++ {
		late.Drain(t, func() {})
		got(late.Apply(st.messages[n], uint64(n+1)))
	}
	late.Drain(t, func() {})
	equal(t, "records", records(late, race), records(origin, race))
}

func FuzzMessage(f *testing.F) {
	f.Add(got(store.MessageOf(finish(1, "a", "b"), []byte("replay"))))
	f.Add(got(store.MessagesOf(finish(1, "a", "b"), make([]byte, store.MaxMessageBytes)))[1].Data)
	f.Add(got(os.ReadFile("testdata/v1-transfer.message")))
	f.Fuzz(func(t *testing.T, data []byte) {
		if race, err := store.DecodeMessage(data); err == nil && race != nil && len(race.Keys) > len(race.Result.Cars) {
			t.Error("it has more keys than cars")
		}
	})
}

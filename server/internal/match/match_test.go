package match

import (
	"fmt"
	"math/rand/v2"
	"slices"
	"strconv"
	"testing"
	"time"
)

const ms = time.Millisecond

func ids(groups [][]Seeker) string {
	var all [][]string
	for _, group := range groups {
		var names []string
		for _, s := range group {
			names = append(names, s.ID)
		}
		slices.Sort(names)
		all = append(all, names)
	}
	return fmt.Sprint(all)
}

func TestWhoIsGroupedAndWhen(t *testing.T) {
	var start time.Time
	for name, c := range map[string]struct {
		seekers []Seeker
		after   time.Duration
		want    string
	}{
		"a full group goes at once": {[]Seeker{{ID: "a"}, {ID: "b", Rating: 100}}, 0, "[[a b]]"},
		"the nearest ratings meet": {
			[]Seeker{{ID: "a"}, {ID: "b", Rating: 90}, {ID: "c", Rating: 10}, {ID: "d", Rating: 80}}, 0, "[[a c] [b d]]"},
		"like pings meet": {
			[]Seeker{{ID: "a"}, {ID: "b", Ping: 99 * ms}, {ID: "c", Rating: 50}, {ID: "d", Rating: 50, Ping: 99 * ms}}, 0, "[[a c] [b d]]"},
		"ratings widen":           {[]Seeker{{ID: "a"}, {ID: "b", Rating: 350}}, 5 * time.Second, "[[a b]]"},
		"pings widen":             {[]Seeker{{ID: "a"}, {ID: "b", Ping: 60 * ms}}, 2 * time.Second, "[[a b]]"},
		"a far server is a ping":  {[]Seeker{{ID: "a"}, {ID: "b", Server: "far", NATSRoundTrip: 60 * ms}}, 2 * time.Second, "[[a b]]"},
		"any rating in the end":   {[]Seeker{{ID: "a"}, {ID: "b", Rating: 5000}}, MaxWait, "[[a b]]"},
		"but not any ping":        {[]Seeker{{ID: "a"}, {ID: "b", Ping: 400 * ms}}, MaxWait, "[[a] [b]]"},
		"one alone goes in time":  {[]Seeker{{ID: "a"}}, MaxWait, "[[a]]"},
		"asking again costs none": {[]Seeker{{ID: "a"}, {ID: "a", Since: start.Add(time.Second)}}, MaxWait, "[[a]]"},
	} {
		q := New(2)
		for _, s := range c.seekers {
			q.Add(s)
		}
		if early := q.Match(start.Add(c.after - 20*ms)); c.after > 0 && early != nil {
			t.Errorf("%s: %s went early", name, ids(early))
		} else if got := ids(append(early, q.Match(start.Add(c.after))...)); got != c.want {
			t.Errorf("%s: got %s, want %s", name, got, c.want)
		}
	}
}

func random(r *rand.Rand, id int, since time.Time) Seeker {
	return Seeker{ID: strconv.Itoa(id), Rating: 1500 + 300*r.NormFloat64(), Since: since,
		Ping: time.Duration(r.ExpFloat64() * float64(60*ms)), Server: strconv.Itoa(r.IntN(125)), NATSRoundTrip: ms}
}

func TestEveryoneWhoStaysIsMatchedOnceAndInTime(t *testing.T) {
	const step, arrivals = 250 * ms, 100
	for seed := range uint64(20) {
		r, q := rand.New(rand.NewPCG(seed, 1)), New(GroupSize)
		waiting, next := map[string]bool{}, 0
		var now time.Time
		for round := range arrivals + int(MaxWait/step) {
			for n := r.IntN(int(seed) + 2); n > 0 && round < arrivals; n-- {
				s := random(r, next, now)
				waiting[s.ID], next = q.Add(s), next+1
			}
			gone := strconv.Itoa(r.IntN(next + 1))
			q.Remove(gone)
			delete(waiting, gone)
			for _, group := range q.Match(now) {
				if waited := now.Sub(group[0].Since); len(group) > 8 || len(group) < 8 && waited != MaxWait {
					t.Fatalf("seed %d: a group of %d went after %v", seed, len(group), waited)
				}
				for _, s := range group {
					if !waiting[s.ID] || now.Sub(s.Since) > MaxWait {
						t.Fatalf("seed %d: %s was not waiting, or waited too long", seed, s.ID)
					}
					delete(waiting, s.ID)
				}
			}
			now = now.Add(step)
		}
		if len(waiting) > 0 || q.Len() > 0 {
			t.Fatalf("seed %d: %d are left", seed, len(waiting))
		}
	}
}

func TestAFullQueueRefusesOnlyNewcomers(t *testing.T) {
	q := New(GroupSize)
	for i := range MaxSeekers {
		q.Add(Seeker{ID: strconv.Itoa(i)})
	}
	if q.Add(Seeker{ID: "new"}) || !q.Add(Seeker{ID: "7"}) || q.Len() != MaxSeekers {
		t.Errorf("the queue holds %d", q.Len())
	}
}

// BenchmarkMatch times a round. In the worst case no two pings are alike, so every seeker looks as far as it may.
func BenchmarkMatch(b *testing.B) {
	for _, kind := range []string{"usual", "worst"} {
		for _, n := range []int{1000, 10_000, MaxSeekers} {
			b.Run(fmt.Sprint(kind, "/", n), func(b *testing.B) {
				for b.Loop() {
					b.StopTimer()
					r, q := rand.New(rand.NewPCG(1, 1)), New(GroupSize)
					for i := range n {
						s := random(r, i, time.Time{})
						if kind == "worst" {
							s.Ping = time.Duration(i) * time.Second
						}
						q.Add(s)
					}
					b.StartTimer()
					q.Match(time.Time{})
				}
			})
		}
	}
}

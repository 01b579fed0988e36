package dataset

import (
	"fmt"
	"maps"
	"math/rand/v2"
	"os"
	"path/filepath"
	"reflect"
	"slices"
	"strings"
	"testing"

	"ghostline/game"
	"ghostline/game/replay"
	"ghostline/tracks"
	"ghostline/tracks/format/trackfile"
	"ghostline/tracks/generate"
)

// raceOf saves a race of so many ticks. Names that begin with "Bot" are bots'.
func raceOf(t *testing.T, course *tracks.Course, ticks int, names ...string) string {
	t.Helper()
	race := game.NewRace(course, 1)
	s, controls := race.Grid(len(names)), make([]game.Control, len(names))
	var entrants []game.Entrant
	for _, name := range names {
		entrants = append(entrants, game.Entrant{Name: name, Bot: strings.HasPrefix(name, "Bot")})
	}
	r := replay.New(race, entrants, s)
	for range ticks {
		race.Step(s, controls)
		r.Record(controls, s)
	}
	path := filepath.Join(t.TempDir(), "mine.replay")
	if err := r.Save(path); err != nil {
		t.Fatal(err)
	}
	return path
}

// racesOf saves a race for each list of names, which are set apart by spaces.
func racesOf(t *testing.T, fields ...string) (paths []string) {
	t.Helper()
	course := must(trackfile.Load(tracks.DefaultName))
	for i, names := range fields {
		paths = append(paths, raceOf(t, course, 1+i, strings.Fields(names)...))
	}
	return paths
}

// whoIsWhere lists each split's drivers, once for each of their races.
func whoIsWhere(set *Set) map[Split][]string {
	names := map[Split][]string{}
	for _, split := range []Split{Train, Validation, Test} {
		for _, r := range set.Races(split) {
			for car, d := range r.Drivers {
				if r.Holds(car) {
					names[split] = append(names[split], d.Family)
				}
			}
		}
		slices.Sort(names[split])
	}
	return names
}

func TestANameKeepsOneSplitAsReplaysAreAddedAndTakenOut(t *testing.T) {
	random := rand.New(rand.NewPCG(1, 2))
	var fields []string
	for range 24 {
		field := "Bot1"
		for _, person := range random.Perm(12)[:2+random.IntN(3)] {
			field += fmt.Sprint(" p", person)
		}
		fields = append(fields, field+" Bot2")
	}
	o, owners := options(t, 0), map[string]Split{}
	for batch := range slices.Chunk(racesOf(t, fields...), 4) {
		o.Replays = batch
		set := record(t, o)
		for split, names := range whoIsWhere(set) {
			for _, name := range names {
				if owner, known := owners[name]; known && owner != split {
					t.Fatalf("%s is in both %s and %s", name, owner, split)
				}
				owners[name] = split
			}
		}
		if len(owners) == 14 && len(set.races) > 12 {
			if err := os.Remove(filepath.Join(o.Dir, set.races[0].File)); err != nil {
				t.Fatal(err)
			}
		}
	}
	counts := map[Split]int{}
	for _, split := range owners {
		counts[split]++
	}
	if !maps.Equal(counts, map[Split]int{Train: 6 + 1, Validation: 3 + 1, Test: 3}) {
		t.Errorf("twelve people and two bots were dealt %v", owners)
	}
}

func TestAFewPeopleCanStillTrain(t *testing.T) {
	for _, c := range []struct {
		fields     []string
		want, note string
	}{
		{[]string{"a b c d", "c"}, "map[train:[b c c d] validation:[a]]", ""},
		{[]string{"a b", "b"}, "map[train:[b b] validation:[a]]", ""},
		{[]string{"a", "a", "a"}, "map[train:[a a] validation:[a]]", "one race in four"},
		{[]string{"Bot1", "Bot1"}, "map[train:[Bot1] validation:[Bot1]]", "one race in four"},
		{[]string{"a Bot1 Bot2", "a Bot1 Bot2"}, "map[train:[Bot1 a] validation:[Bot1 Bot2 Bot2 a]]", "one race in four"},
		{[]string{"a"}, "map[train:[a] validation:[a]]", "both trains and validates"},
	} {
		paths := racesOf(t, c.fields...)
		set := must(FromReplays(t.Context(), paths))
		if got := fmt.Sprint(whoIsWhere(set)); got != c.want || !strings.Contains(set.Note(), c.note) || (c.note == "") != (set.Note() == "") {
			t.Errorf("%q gave %s, and the note %q", c.fields, got, set.Note())
		}
		must(set.Races(Validation)[0].Load())
		slices.Reverse(paths)
		if again := must(FromReplays(t.Context(), append(paths, paths[0]))); !reflect.DeepEqual(again, set) {
			t.Errorf("%q depends on the files' order", c.fields)
		}
	}
}

func TestOnePersonsRacesGoBackToTrainingWhenASecondJoins(t *testing.T) {
	paths := racesOf(t, "a", "a", "b")
	o := options(t, 0, paths[:2]...)
	alone := whoIsWhere(record(t, o))
	o.Replays = paths[2:]
	if got := fmt.Sprint(alone, whoIsWhere(record(t, o))); got != "map[train:[a] validation:[a]] map[train:[a a] validation:[b]]" {
		t.Error(got)
	}
}

func TestATrainingPersonOnAnUnseenTrackIsInNoSplit(t *testing.T) {
	unseen := must(tracks.Compile(generate.Track(generate.FirstUnseenSeed)))
	o := options(t, 0, append(racesOf(t, "a"), raceOf(t, unseen, 1, "a", "b"))...)
	if got := fmt.Sprint(whoIsWhere(record(t, o))); got != "map[train:[a] validation:[b]]" {
		t.Error(got)
	}
}

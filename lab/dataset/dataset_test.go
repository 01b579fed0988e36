package dataset

import (
	"bytes"
	"context"
	"encoding/csv"
	"errors"
	"maps"
	"math"
	"os"
	"path/filepath"
	"reflect"
	"runtime"
	"slices"
	"strings"
	"testing"

	"ghostline/game"
	"ghostline/game/driver"
	"ghostline/game/replay"
	"ghostline/tracks"
	"ghostline/tracks/format/trackfile"
	"ghostline/tracks/generate"
	"ghostline/tracks/lookup"
)

func must[T any](value T, err error) T {
	if err != nil {
		panic(err)
	}
	return value
}

func options(t *testing.T, races int, replays ...string) Options {
	t.Helper()
	return Options{Dir: t.TempDir(), Races: races, Seed: 7, Drivers: []string{"scripted", HumanLike}, Replays: replays}
}

func record(t *testing.T, o Options) *Set {
	t.Helper()
	if err := Record(t.Context(), o); err != nil {
		t.Fatal(err)
	}
	return must(Open(o.Dir))
}

func contents(dir string) map[string]string {
	files := map[string]string{}
	for _, f := range must(os.ReadDir(dir)) {
		files[f.Name()] = string(must(os.ReadFile(filepath.Join(dir, f.Name()))))
	}
	return files
}

// planned lists the races that some drivers would be given.
func planned(count int, drivers ...string) []Race {
	o, builtins := Options{Seed: 7, Drivers: drivers}, must(tracks.CompileAll(tracks.Builtins()))
	races := make([]Race, count)
	for i := range races {
		scene := o.scene(i, builtins)
		races[i] = scene.describe("")
	}
	return races
}

func TestSplitsShareNoTrackAndHaveEveryFamilyOfTheirOwn(t *testing.T) {
	owners, counts, families := map[string]Split{}, map[Split]int{}, map[Split]map[string]bool{Train: {}, Validation: {}, Test: {}}
	var cars, people int
	for _, r := range planned(2000, "scripted", HumanLike) {
		counts[r.Split]++
		if owner, known := owners[r.Track]; known && owner != r.Split {
			t.Fatalf("%s is in both %s and %s", r.Track, owner, r.Split)
		}
		owners[r.Track] = r.Split
		_, number, _ := lookup.Split(r.Track)
		if unseen := generate.Unseen(r.Track) || number >= generate.FirstUnseenSeed; unseen == (r.Split == Train) {
			t.Fatalf("%s is in %s", r.Track, r.Split)
		}
		for _, d := range r.Drivers {
			if cars++; d.Human() {
				people++
				families[r.Split][d.Family] = true
			}
		}
	}
	if !maps.Equal(counts, map[Split]int{Train: 1700, Validation: 200, Test: 100}) || math.Abs(float64(people)/float64(cars)-0.9) > 0.02 {
		t.Errorf("races %v, and %d people in %d cars", counts, people, cars)
	}
	for _, track := range tracks.Builtins() {
		if owners[track.Name] != Train {
			t.Errorf("%s is not trained on", track.Name)
		}
	}
	for split, raced := range families {
		if len(raced) != len(Families(split)) {
			t.Errorf("%s has the families %v", split, raced)
		}
	}
}

func TestHeldOutFamiliesRaceInTheTestSplitAloneWhoeverIsAskedFor(t *testing.T) {
	for _, family := range driver.Families() {
		spec := HumanLike + ":" + family.Name
		for _, drivers := range [][]string{{spec}, {spec, "scripted"}, {HumanLike, spec}} {
			raced := false
			for _, r := range planned(60, drivers...) {
				for _, d := range r.Drivers {
					raced = raced || d.Family == family.Name
					if d.Human() && must(driver.FamilyNamed(d.Family)).HeldOut && r.Split != Test {
						t.Fatalf("with %v, %s races in %s", drivers, d.Family, r.Split)
					}
				}
			}
			if !raced {
				t.Errorf("with %v, %s never races", drivers, family.Name)
			}
		}
	}
}

func TestEveryKindOfRaceIsWhatTheManifestSays(t *testing.T) {
	for _, scene := range []Scene{{Kind: lookup.Rally}, {Kind: lookup.Street}, {Damage: true}} {
		scene.Split, scene.Cars, scene.Laps = Train, 1, 1
		recorded, race, err := scene.Run(t.Context())
		loaded := must(replay.Decode(must(recorded, err).Encode()))
		if track := loaded.Race.Course.Track; track.Name != race.Track || track.Closed == (scene.Kind == lookup.Rally) || loaded.Race.Damage != scene.Damage {
			t.Errorf("%+v was listed as %s, and raced on %s with damage %v", scene, race.Track, track.Name, loaded.Race.Damage)
		}
	}
}

func TestTheSlowestDriverFinishesToo(t *testing.T) {
	scene := Scene{Split: Train, Cars: 2, Laps: 6, Drivers: []string{HumanLike + ":novice", HumanLike + ":expert"}}
	recorded, _, err := scene.Run(t.Context())
	if cars := must(recorded, err).Result().Cars; !cars[1].Finished || cars[1].RaceTimeS < cars[0].RaceTimeS+50 {
		t.Errorf("want a finish long after the winner's, got %+v", cars)
	}
	if _, err := must(replay.Decode(recorded.Encode())).VerifyPart(nil); err != nil {
		t.Error(err)
	}
}

func TestNeitherAStopNorTheCoresChangeTheData(t *testing.T) {
	whole, broken := options(t, 4), options(t, 2)
	record(t, whole)
	defer runtime.GOMAXPROCS(runtime.GOMAXPROCS(1))
	record(t, broken)
	stopped, stop := context.WithCancel(t.Context())
	stop()
	broken.Races = 4
	if err := Record(stopped, broken); !errors.Is(err, context.Canceled) {
		t.Fatal(err)
	}
	if _, err := Open(broken.Dir); err == nil || !strings.Contains(err.Error(), "interrupted") {
		t.Errorf("an unfinished set opened: %v", err)
	}
	broken.Races = 1 // asking for fewer drops nothing
	record(t, broken)
	if !maps.Equal(contents(whole.Dir), contents(broken.Dir)) {
		t.Error("the resumed set differs")
	}
}

func TestWetRacesAndDamagedCarsReSimulateExactly(t *testing.T) {
	scene := Scene{Split: Train, Cars: 2, Laps: 1}
	for ; ; scene.Seed++ {
		if _, grip, entries := scene.draw(); grip < 1 && entries[0].damage > 0 {
			break
		}
	}
	recorded, _, err := scene.Run(t.Context())
	loaded := must(replay.Decode(must(recorded, err).Encode()))
	var last game.State
	for s, controls := range must(loaded.Steps()) {
		if s.Tick == loaded.LastTick-1 {
			last.CopyFrom(s)
			loaded.Race.Step(&last, controls)
		}
	}
	if last.Hash() != recorded.Result().StateHash || last.Grip == 1 || last.Cars[0].Damage == 0 || !last.Cars[0].Finished() {
		t.Errorf("it ended in %+v", last)
	}
}

// laggedReplay saves a race of 300 ticks. A ghost drives 20 of them, the car is parked for 30, and a rescue costs 98.
func laggedReplay(t *testing.T, name string) string {
	t.Helper()
	race := game.NewRace(must(trackfile.Load(tracks.DefaultName)), 1)
	s := race.Grid(1)
	r := replay.New(race, []game.Entrant{{Name: name}}, s)
	for tick := -game.StartTick; tick <= 300; tick++ {
		control := []game.Control{{Input: game.NewInput(0, 1, 0), Ghost: tick >= 50 && tick < 70}}
		if control[0].Rescue = tick == 150; tick >= 70 && tick < 100 {
			control[0].Mode = game.Parked
		}
		race.Step(s, control)
		r.Record(control, s)
	}
	path := filepath.Join(t.TempDir(), "mine.replay")
	if err := r.Save(path); err != nil {
		t.Fatal(err)
	}
	return path
}

func TestAGivenReplayJoinsOnceAndGivesOnlyItsDriversTicks(t *testing.T) {
	mine := laggedReplay(t, `=SUM(1,"2")`)
	o := options(t, 0, mine, mine)
	record(t, o)
	set, path := record(t, o), filepath.Join(t.TempDir(), "out.csv")
	if races := set.Races(Train); len(set.races) != 1 || races[0].Drivers[0].Kind != Person {
		t.Fatalf("races: %+v", set.races)
	}
	if err := set.ExportCSV(t.Context(), path, nil); err != nil {
		t.Fatal(err)
	}
	rows := must(csv.NewReader(bytes.NewReader(must(os.ReadFile(path)))).ReadAll())
	if want := 300 - 20 - 30 - 98; len(rows)-1 != want {
		t.Errorf("%d rows, want %d", len(rows)-1, want)
	}
	if got := rows[1][5] + " " + rows[1][6] + " " + strings.Join(rows[1][18:], " "); got != `'=SUM(1,"2") 201 0.000 1.000 0.000 1 0 false classic` {
		t.Errorf("the first row has %s", got)
	}
}

func TestWhatCannotBeContinuedIsRefusedAndLeftUntouched(t *testing.T) {
	sample := string(must(os.ReadFile("testdata/v1/manifest.json")))
	for want, files := range map[string]map[string]string{
		"--seed 1":          {manifestName: sample},
		"has version 3":     {manifestName: `{"races": "new", "version": 3}`},
		"physics version 0": {manifestName: `{"version": 1}`},
		"no version":        {manifestName: `{}`},
		"damaged":           {manifestName: sample[:len(sample)/2]},
		"within":            {manifestName: strings.Replace(sample, "race-000001", "../other", 1)},
		`split "exam"`:      {manifestName: strings.Replace(sample, `"test"`, `"exam"`, 1)},
		`split "mine"`:      {manifestName: strings.Replace(sample, `"kind"`, `"split": "mine", "kind"`, 1)},
		"but no manifest":   {"race-000000.replay": "another seed's"},
	} {
		o := options(t, 1)
		for name, text := range files {
			if err := os.WriteFile(filepath.Join(o.Dir, name), []byte(text), 0o600); err != nil {
				t.Fatal(err)
			}
		}
		if err := Record(t.Context(), o); err == nil || !strings.Contains(err.Error(), want) || !maps.Equal(contents(o.Dir), files) {
			t.Errorf("want %q and no change, got %v", want, err)
		}
	}
}

func TestVersionOneOpens(t *testing.T) {
	if races := must(Open("testdata/v1")).Races(Test); len(races) != 1 || races[0].File != "race-000003.replay" {
		t.Errorf("test races: %+v", races)
	}
}

// The folder was recorded by the first release, with one given race.
func TestAReleasedDatasetKeepsItsRacesAndTheirLabelsWhenItGrows(t *testing.T) {
	o := Options{Dir: t.TempDir(), Races: 3, Seed: 7, Drivers: []string{HumanLike}}
	if err := os.CopyFS(o.Dir, os.DirFS("testdata/v1-whole")); err != nil {
		t.Fatal(err)
	}
	released, files := must(Open(o.Dir)), contents(o.Dir)
	grown := record(t, o)
	if kept := slices.Delete(slices.Clone(grown.races), 2, 3); !reflect.DeepEqual(kept, released.races) {
		t.Errorf("%+v became %+v", released.races, kept)
	}
	for _, r := range released.races {
		must(must(r.Load()).Steps())
		if r.OldDrivers == r.Given || contents(o.Dir)[r.File] != files[r.File] {
			t.Errorf("%+v has changed, or has the wrong mark", r)
		}
	}
	added := grown.races[2]
	if _, err := driver.FamilyNamed(added.Drivers[0].Family); err != nil || added.OldDrivers || !strings.Contains(grown.Note(), "4 races, 2 are from an earlier release") {
		t.Errorf("added %+v, with the note %q", added, grown.Note())
	}
}

func FuzzManifest(f *testing.F) {
	f.Add(must(os.ReadFile("testdata/v1/manifest.json")))
	f.Fuzz(func(t *testing.T, data []byte) {
		m, err := decodeManifest(data)
		for i := 0; err == nil && i < len(m.Races); i++ {
			if !strings.HasPrefix(filepath.Join("/set", m.Races[i].File), filepath.FromSlash("/set")) {
				t.Errorf("took the file %q", m.Races[i].File)
			}
		}
	})
}

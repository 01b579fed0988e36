package human_test

import (
	"fmt"
	"hash/fnv"
	"math"
	"slices"
	"sync"
	"testing"

	"ghostline/game"
	"ghostline/game/driver"
	"ghostline/game/driver/human"
	"ghostline/tracks"
	"ghostline/tracks/generate"
)

func ok[T any](value T, err error) T {
	if err != nil {
		panic(err)
	}
	return value
}

var builtIn = sync.OnceValue(func() []*tracks.Course { return ok(tracks.CompileAll(tracks.Reference())) })

// solo is a race of one car.
type solo struct {
	course *tracks.Course
	laps   int
	seed   uint64
	wet    bool
}

// run is what came of one.
type run struct {
	state   *game.State
	samples []sample
	inputs  []game.Input
	offsets []float64 // one for each 10 m driven
	lapsS   []float64
	rescued bool
}

func (c solo) drive(person human.Person) run {
	race := game.NewRace(c.course, c.laps)
	r := run{state: race.Grid(1)}
	if c.wet {
		r.state.Grip = 0.65
	}
	d := driver.NewPerson(person, driver.Seat{Race: race, Seed: c.seed})
	for car := &r.state.Cars[0]; !race.Over(r.state); {
		in := ok(d.Drive(r.state))
		gates := car.Gates
		race.Step(r.state, []game.Control{{Input: in}})
		steer, _, _ := in.Axes()
		r.samples = append(r.samples, sample{r.state.Tick.Seconds(), steer, car.Speed()})
		r.inputs = append(r.inputs, in)
		r.rescued = r.rescued || in.Rescue
		if car.Gates == gates {
			continue
		}
		r.offsets = append(r.offsets, race.Bearing(car).Offset)
		if race.LapsDone(car) > len(r.lapsS) {
			r.lapsS = append(r.lapsS, float64(car.LastLapMS)/1000)
		}
	}
	return r
}

func TestEveryFamilyGetsRoundAndOnlyNovicesCrashOften(t *testing.T) {
	t.Parallel()
	const people, oftenPerKM = 20, 0.6
	courses := slices.Clone(builtIn())
	for i := range uint64(4) {
		courses = append(courses, ok(tracks.Compile([]func(uint64) tracks.Track{generate.Track, generate.Stage}[i/3](500+i))))
	}
	for _, family := range human.Families() {
		var hits, km float64
		for i := range people {
			c := solo{course: courses[i%len(courses)], laps: 1, seed: uint64(i), wet: i%3 == 0}
			r := c.drive(family.Draw(uint64(1000 + i)))
			if car := &r.state.Cars[0]; !car.Finished() || r.rescued && family.Name != "novice" {
				t.Errorf("%s %d needed a rescue on %s, or did not finish", family.Name, i, c.course.Track.Name)
			}
			hits += float64(r.state.Cars[0].WallHits)
			km += c.course.LengthM / 1000
		}
		if often := hits/km > oftenPerKM; often != (family.Name == "novice") {
			t.Errorf("%s: %.2f walls a kilometre", family.Name, hits/km)
		}
	}
}

func TestKeysGiveOnlyEndValuesAndEveryDeviceIsUsed(t *testing.T) {
	t.Parallel()
	used := map[human.Device]bool{}
	between := func(in game.Input) bool {
		return in.Steer%game.FullSteer != 0 || in.Throttle%game.FullPedal != 0 || in.Brake%game.FullPedal != 0
	}
	for _, family := range human.Families() {
		for seed := range uint64(6) {
			person := family.Draw(seed)
			used[person.Device] = true
			analogue := slices.ContainsFunc(solo{course: builtIn()[0], laps: 1}.drive(person).inputs, between)
			if person.Device != human.Touch && analogue == (person.Device == human.Keys) {
				t.Errorf("%s %d uses %s, and gives values between the ends: %v", family.Name, seed, person.Device, analogue)
			}
		}
	}
	if len(used) != 4 {
		t.Errorf("the devices are %v", used)
	}
}

func TestSomePeopleRepeatARaceExactlyAndMostDoNot(t *testing.T) {
	t.Parallel()
	repeat, all := 0, 0
	for _, family := range human.Families() {
		for seed := range uint64(4) {
			person := family.Draw(seed)
			hash := func(seed uint64) string {
				return solo{course: builtIn()[0], laps: 1, seed: seed}.drive(person).state.Hash()
			}
			first := hash(1)
			if seed == 0 && first != hash(1) {
				t.Errorf("%s: one race changes the next", family.Name)
			}
			if first == hash(2) {
				repeat++
			}
			all++
		}
	}
	if repeat == 0 || repeat > all/3 {
		t.Errorf("%d of %d people drive the same with any seed", repeat, all)
	}
}

// The two halves of an oval are alike, so only a habit can make them differ by more than two laps do.
func TestHabitsBelongToACornerAndRepeatOnEveryLap(t *testing.T) {
	t.Parallel()
	half := []tracks.Segment{tracks.StraightTile(75), tracks.TurnTile(180, 125/math.Pi), tracks.StraightTile(50)}
	oval := ok(tracks.Compile(tracks.Track{Name: "oval", Closed: true, Segments: slices.Concat(half, half)}))
	excessM := map[bool][]float64{}
	for _, family := range human.Families() {
		for seed := range uint64(6) {
			person := family.Draw(seed)
			offsets := solo{course: oval, laps: 3, seed: seed}.drive(person).offsets
			lap, excess := len(offsets)/3, 0.0
			for i := lap; i < 2*lap; i++ {
				excess += math.Abs(offsets[i]-offsets[i+lap/2]) - math.Abs(offsets[i]-offsets[i+lap])
			}
			excessM[person.Habits] = append(excessM[person.Habits], excess/float64(lap))
		}
	}
	with, without := quantile(excessM[true], 0.5), quantile(excessM[false], 0.5)
	if !(with > 0.25 && without < 0.05) {
		t.Errorf("the halves differ by %.2f m more than the laps with habits, and by %.2f m without", with, without)
	}
}

func TestPaceTellsQuickPeopleFromSlowOnes(t *testing.T) {
	t.Parallel()
	var quick, slow []float64
	for _, family := range human.Families() {
		for seed := range uint64(6) {
			person := family.Draw(seed)
			if lapS := (solo{course: builtIn()[0], laps: 1}).drive(person).lapsS[0]; person.Pace > 0.8 {
				quick = append(quick, lapS)
			} else if person.Pace < 0.7 {
				slow = append(slow, lapS)
			}
		}
	}
	if !(quantile(quick, 0.9) < quantile(slow, 0.25)) {
		t.Errorf("quick people take %.0f s, and slow ones %.0f s", quick, slow)
	}
}

// The shipped models are trained on these people, and the track reports' classes and estimates are fitted to two of
// them. Whoever changes how they drive has to train those again.
func TestTheFamiliesDriveAsTheyDidInTraining(t *testing.T) {
	t.Parallel()
	const want = "e32c0fca088013fb"
	hash := fnv.New64a()
	for _, family := range human.Families() {
		for seed := range uint64(4) {
			r := solo{course: builtIn()[1], laps: 1, seed: seed}.drive(family.Draw(seed))
			if car := &r.state.Cars[0]; car.WallHits == 0 { // contacts may differ from one CPU to another
				hash.Write([]byte(r.state.Hash()))
			}
		}
	}
	if got := fmt.Sprintf("%016x", hash.Sum64()); got != want {
		t.Errorf("their races have the hash %s, not %s", got, want)
	}
}

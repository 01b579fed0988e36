package human_test

import (
	"fmt"
	"hash/fnv"
	"math"
	"testing"

	"ghostline/game"
	"ghostline/game/driver"
	"ghostline/game/driver/human"
	"ghostline/internal/geom"
	"ghostline/tracks"
	"ghostline/tracks/generate"
)

const fieldPace = 0.85

func inClass(course *tracks.Course, class *game.Class) *game.Race {
	rules := game.NewRace(course, 1)
	rules.Class = class
	return rules
}

// matched narrows a family to its people of about one pace.
func matched(family human.Family) human.Family {
	all := family
	family.Draw = func(seed uint64) human.Person { return all.AtPace(seed, fieldPace) }
	return family
}

func TestEveryFamilyDrivesEveryClass(t *testing.T) {
	t.Parallel()
	const people, mostWallsPerKM = 6, 1.0
	courses := []*tracks.Course{compile(t, generate.Stage(700))}
	for i := range uint64(people - 1) {
		courses = append(courses, compile(t, generate.Track(700+i)))
	}
	for _, class := range game.Classes()[1:] {
		for _, family := range driver.Families() {
			var walls, km float64
			for i, course := range courses {
				r := newRace(family, inClass(course, class), 1, 1, uint64(i)).finish(t)
				if r.unfinished() || r.rescues > 1 {
					t.Errorf("%s, %s, %s: unfinished %v, after %d rescues", class.Name, family.Name, course.Track.Name, r.unfinished(), r.rescues)
				}
				walls += float64(r.state.Cars[0].WallHits)
				km += course.LengthM / 1000
			}
			if walls/km > mostWallsPerKM && family.Name != "novice" {
				t.Errorf("%s, %s: %.2f walls a kilometre", class.Name, family.Name, walls/km)
			}
		}
	}
}

func TestPeopleSlideThroughLooseHairpinsWithAndWithoutTheHandbrake(t *testing.T) {
	t.Parallel()
	const people, heldTicks = 16, 25
	hairpins := tracks.Track{Name: "hairpins", Segments: []tracks.Segment{
		tracks.StraightTile(120), tracks.TurnTile(170, 16), tracks.StraightTile(120), tracks.TurnTile(-170, 20), tracks.StraightTile(80),
	}}
	for i := range hairpins.Segments {
		hairpins.Segments[i].Surface = tracks.Gravel
	}
	course := compile(t, hairpins)
	ways := map[bool]map[bool]int{false: {}, true: {}} // by held out, and by the use of the handbrake
	for _, family := range driver.Families() {
		sliders := 0
		for seed := range uint64(people) {
			r := newRace(matched(family), inClass(course, game.Rally), 1, 1, seed).finish(t)
			sideways, pulled := 0, false
			for _, c := range r.history {
				pulled = pulled || c.Input.Handbrake
				if math.Abs(c.Slip()) > geom.Radians(20) {
					sideways++
				}
			}
			if sideways >= heldTicks && r.state.Cars[0].WallHits == 0 {
				sliders++
				ways[family.HeldOut][pulled]++
			}
		}
		if sliders == 0 && family.Name != "novice" {
			t.Errorf("nobody of %s holds a slide and catches it", family.Name)
		}
	}
	for heldOut, count := range ways {
		if count[true] < 3 || count[false] < 3 {
			t.Errorf("held out %v: %d slide with the handbrake, and %d without", heldOut, count[true], count[false])
		}
	}
}

func TestEveryFamilyCatchesASlideThatItDidNotWant(t *testing.T) {
	t.Parallel()
	const people, knockedAtM = 8, 150
	course := compile(t, tracks.Track{Name: "straight", Segments: []tracks.Segment{tracks.StraightTile(450)}})
	for _, family := range driver.Families() {
		crashed := 0
		for seed := range uint64(people) {
			r := newRace(family, inClass(course, game.Muscle), 1, 1, seed)
			c := &r.state.Cars[0]
			for c.Along < knockedAtM {
				r.step(t)
			}
			c.Heading += math.Copysign(geom.Radians(15), -r.Bearing(c).Offset)
			r.finish(t)
			crashed += min(int(c.WallHits), 1)
		}
		if crashed > people/4 && family.Name != "novice" {
			t.Errorf("%s: %d of %d people crashed", family.Name, crashed, people)
		}
	}
}

func TestPeopleMoveIntoASlipstream(t *testing.T) {
	t.Parallel()
	const people, asideM, gapM, speedMPS = 6, 4, 22, 34
	straight := tracks.StraightTile(900)
	straight.WidthM, straight.EndWidthM = 20, 20
	course := compile(t, tracks.Track{Name: "straight", Segments: []tracks.Segment{straight}})
	for _, family := range driver.Families() {
		towed := 0
		for seed := range uint64(people) {
			r := newRace(matched(family), inClass(course, game.Formula), 2, 1, seed)
			r.drivers = r.drivers[:1]
			c, leader := &r.state.Cars[0], &r.state.Cars[1]
			leader.Shield = math.MaxUint8
			for c.Speed() < speedMPS && !c.Finished() {
				r.step(t)
			}
			// The leader keeps its distance, on a path beside the person's own.
			offset := r.Bearing(c).Offset
			offset -= math.Copysign(asideM, offset)
			for range game.Ticks(4) {
				r.Place(leader, c.Along+gapM, offset)
				leader.Vel, leader.Shield = leader.Nose().Scale(c.Speed()+1), 0
				r.step(t)
			}
			if c.Slipstream > 0.25 {
				towed++
			}
		}
		if towed == 0 {
			t.Errorf("nobody of %s finds the slipstream", family.Name)
		}
	}
}

// The ghost is trained, and its scores are measured, on these very people.
func TestASeedGivesOneRaceInEveryClass(t *testing.T) {
	t.Parallel()
	const want = "4f76f96a763f81fc"
	course, hash := compile(t, generate.Stage(1)), fnv.New64a()
	for _, class := range game.Classes()[1:] {
		for _, family := range driver.Families() {
			r := newRace(matched(family), inClass(course, class), 1, 1, 1)
			for r.state.Tick < game.Ticks(30) {
				r.step(t)
			}
			if r.state.Cars[0].WallHits == 0 { // contacts may differ from one CPU to another
				hash.Write([]byte(r.state.Hash()))
			}
		}
	}
	if got := fmt.Sprintf("%016x", hash.Sum64()); got != want {
		t.Errorf("their races have the hash %s, not %s", got, want)
	}
}

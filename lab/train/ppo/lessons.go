package ppo

import (
	"math/rand/v2"
	"slices"
	"sync"

	"ghostline/game"
	"ghostline/internal/geom"
	"ghostline/tracks"
	"ghostline/tracks/generate"
)

// A road is known by a number: the lessons' first, then the reference tracks, rough roads, generated tracks, roads
// of chicanes and validation tracks.
const (
	lessonCount                = 4
	practiceLesson             = lessonCount + 1 // follows the lesson on generated tracks
	chicaneRoads, chicaneShare = 200, 0.3
	roughRoads, trainTracks    = 150, 500
	builtinShare, roughShare   = 0.12, 0.23

	// Validation tracks have the last seeds before the unseen ones, and nothing is trained on them.
	firstValidationSeed = generate.FirstUnseenSeed - carsPerShard

	// An open road is long enough that a car which starts in its first part never reaches its end.
	openRoadM, openStartM = 4200.0, 1500.0
	mostInField           = 12
)

// lastStartM returns how far along an open road a pack may start, and not reach its end.
func lastStartM(race *game.Race) float64 {
	const worldS, packM = mostRounds * horizon * decisionS, mostInField * mostSpacingM
	return min(openStartM, race.Course.FinishM-packM-worldS*race.Class.TopSpeedMPS)
}

// fields returns how many cars share a road, for each of a shard's worlds. After the thesis's four lessons, most cars
// drive alone, where they learn their line, and the rest in traffic.
func fields(lesson int) []int {
	if lesson < lessonCount {
		each := [lessonCount]int{1, 4, 8, mostInField}[lesson]
		return slices.Repeat([]int{each}, carsPerShard/each)
	}
	return append([]int{mostInField, 6, 6}, slices.Repeat([]int{1}, carsPerShard-24)...)
}

// roadSet holds every road of training, each compiled when it is first driven.
type roadSet struct {
	roads    []func() (*game.Race, error)
	builtins int
	rally    bool // the roads are rally stages, and then the validation stages
	class    *game.Class
}

// in returns the same roads for another class.
func (a roadSet) in(class *game.Class) *roadSet {
	a.class = class
	return &a
}

func (a *roadSet) add(track func() tracks.Track) {
	a.roads = append(a.roads, sync.OnceValues(func() (*game.Race, error) {
		course, err := tracks.Compile(track())
		if err != nil {
			return nil, err
		}
		return game.NewRace(course, game.MaxLaps), nil
	}))
}

func newRoadSet() *roadSet {
	a := &roadSet{builtins: len(tracks.Reference()), class: game.Classic}
	for lesson := range lessonCount {
		a.add(func() tracks.Track { return lessonRoad(lesson) })
	}
	for _, t := range tracks.Reference() {
		a.add(func() tracks.Track { return t })
	}
	for seed := range uint64(roughRoads) {
		a.add(func() tracks.Track { return roughRoad(seed) })
	}
	for seed := range uint64(trainTracks) {
		a.add(func() tracks.Track { return generate.Track(seed) })
	}
	for seed := range uint64(chicaneRoads) {
		a.add(func() tracks.Track { return chicaneRoad(seed) })
	}
	for i := range uint64(carsPerShard) {
		a.add(func() tracks.Track { return generate.Track(firstValidationSeed + i) })
	}
	return a
}

func newRallyRoadSet() *roadSet {
	a := &roadSet{rally: true, class: game.Classic}
	for seed := range uint64(trainTracks) {
		a.add(func() tracks.Track { return generate.Stage(seed) })
	}
	for i := range uint64(carsPerShard) {
		a.add(func() tracks.Track { return generate.Stage(firstValidationSeed + i) })
	}
	return a
}

// pick returns a road for a lesson.
func (a *roadSet) pick(lesson int, rng *rand.Rand) int {
	switch share := rng.Float64(); {
	case a.rally:
		return rng.IntN(trainTracks)
	case lesson < lessonCount:
		return lesson
	case lesson == practiceLesson && share > 1-chicaneShare:
		return a.validation(0) - chicaneRoads + rng.IntN(chicaneRoads)
	case share < builtinShare:
		return lessonCount + rng.IntN(a.builtins)
	case share < builtinShare+roughShare:
		return lessonCount + a.builtins + rng.IntN(roughRoads)
	}
	return lessonCount + a.builtins + roughRoads + rng.IntN(trainTracks)
}

func (a *roadSet) validation(i int) int { return len(a.roads) - carsPerShard + i }

func between(rng *rand.Rand, lo, hi float64) float64 { return geom.Lerp(lo, hi, rng.Float64()) }

func eitherWay(rng *rand.Rand) float64 { return float64(2*rng.IntN(2) - 1) }

// lessonRoad lays tiles as the thesis does: a straight, a few easy turns, harder ones, and then little but turns.
func lessonRoad(lesson int) tracks.Track {
	plan := [lessonCount]struct {
		straightM, radiusM float64
		mostTiles          int
	}{{500, 0, 0}, {160, 90, 2}, {110, 35, 4}, {30, 18, 5}}[lesson]
	rng := rand.New(rand.NewPCG(uint64(lesson), 0))
	t := tracks.Track{Name: "lesson"}
	for t.Length() < openRoadM {
		t.Segments = append(t.Segments, tracks.StraightTile(plan.straightM*between(rng, 0.5, 1.5)))
		if plan.mostTiles > 0 {
			degrees := 30 * float64(1+rng.IntN(plan.mostTiles)) * eitherWay(rng)
			t.Segments = append(t.Segments, tracks.TurnTile(degrees, plan.radiusM*between(rng, 1, 2.5)))
		}
	}
	return t
}

// roughRoad is what a player might draw in the editor and the generator would not: sudden changes of surface, bends
// that lean the wrong way, and hairpins between close walls.
func roughRoad(seed uint64) tracks.Track {
	rng := rand.New(rand.NewPCG(seed, 1))
	loose := []tracks.Surface{tracks.Dirt, tracks.Gravel, tracks.Snow, tracks.Concrete}
	widthM := 7 + 23*rng.Float64()*rng.Float64()
	verge := tracks.Side{RunOffM: between(rng, 0.3, 3), RunOff: tracks.Grass}
	t := tracks.Track{Name: "rough"}
	for t.Length() < openRoadM {
		radiusM := max(10, widthM*0.6+verge.RunOffM+2) * (1 + 7*rng.Float64()*rng.Float64())
		turn := tracks.TurnTile(between(rng, 20, 180)*eitherWay(rng), radiusM)
		turn.BankDeg = between(rng, -8, 8)
		for _, s := range []tracks.Segment{turn, tracks.StraightTile(5 + 300*rng.Float64()*rng.Float64())} {
			s.WidthM, s.Left, s.Right, s.SlopePct = widthM, verge, verge, between(rng, -10, 10)
			if s.Shape == tracks.Straight {
				widthM = geom.Clamp(widthM+between(rng, -1, 1)*min(s.LengthM/10, 4), 7, 30)
			}
			s.EndWidthM = widthM
			if rng.IntN(4) == 0 {
				s.Surface = loose[rng.IntN(len(loose))]
			}
			t.Segments = append(t.Segments, s)
		}
	}
	return t
}

// chicaneRoad is short, sharp bends in quick succession, between close walls. They tempt a driver to cut them flat out,
// and are too rare elsewhere to be learned well.
func chicaneRoad(seed uint64) tracks.Track {
	rng := rand.New(rand.NewPCG(seed, 2))
	widthM, verge := between(rng, 7, 30), tracks.Side{RunOffM: between(rng, 0.4, 2), RunOff: tracks.Grass}
	surface := []tracks.Surface{tracks.Asphalt, tracks.Asphalt, tracks.Asphalt, tracks.Dirt, tracks.Gravel}[rng.IntN(5)]
	t := tracks.Track{Name: "chicanes"}
	add := func(s tracks.Segment) {
		s.WidthM, s.EndWidthM, s.Left, s.Right, s.Surface = widthM, widthM, verge, verge, surface
		t.Segments = append(t.Segments, s)
	}
	for t.Length() < openRoadM {
		add(tracks.StraightTile(between(rng, 5, 150)))
		way := eitherWay(rng)
		if rng.IntN(3) == 0 {
			add(tracks.TurnTile(between(rng, 30, 120)*eitherWay(rng), between(rng, 35, 120)))
			add(tracks.StraightTile(between(rng, 5, 40)))
		}
		for range 1 + rng.IntN(3) {
			add(tracks.TurnTile(way*between(rng, 25, 100), max(14, widthM/2+verge.RunOffM+2.5)*(1+rng.Float64()*rng.Float64())))
			way = -way
		}
	}
	return t
}

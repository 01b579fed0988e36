package store_test

import (
	"cmp"
	"fmt"
	"math"
	"math/rand/v2"
	"slices"
	"strconv"
	"strings"
	"testing"
	"time"

	"ghostline/server/store"
)

func TestNewcomersGainByTheirPlaceAmongPlayersAlone(t *testing.T) {
	s := lone(t)
	equal(t, "changes", got(s.Save(finish(1, "", "a", "", "b", "c"))), []store.Change{change("a", 1500, 1532), change("b", 1500, 1500), change("c", 1500, 1468)})
	// 64 × 1 / (1 + 10^(-64/400)) for the upset.
	equal(t, "an upset", got(s.Save(finish(2, "c", "a"))), []store.Change{change("c", 1468, 1505.829), change("a", 1532, 1494.171)})
	equal(t, "against bots", got(s.Save(finish(3, "a", "", ""))), nil)
	equal(t, "a stranger", got(s.Rating("z")), store.Rating{Key: "z", Rating: store.StartRating})
}

func TestOneKeyInTwoCarsCountsOnce(t *testing.T) {
	s := lone(t)
	equal(t, "against oneself", got(s.Save(finish(1, "a", "a"))), nil)
	equal(t, "changes", got(s.Save(finish(2, "a", "b", "a"))), []store.Change{change("a", 1500, 1532), change("b", 1500, 1468)})
}

func TestAPlayerWhoQuitsStillLoses(t *testing.T) {
	race := finish(1, "stayer", "quitter")
	race.Result.Cars[1].Finished = false
	equal(t, "the quitter's rating", got(lone(t).Save(race))[1].After, 1468)
}

func TestKeepingARaceTwiceCountsItOnce(t *testing.T) {
	s := lone(t)
	save(t, s, finish(1, "a", "b"))
	equal(t, "changes", got(s.Save(finish(1, "a", "b"))), nil)
	equal(t, "results", got(s.Recent(5)), []store.Race{finish(1, "a", "b")})
	equal(t, "races", got(s.Rating("a")).Races, 1)
}

func TestRatingsFindTheOrderOfSkillAndRanksAgree(t *testing.T) {
	s, dice := lone(t), rand.New(rand.NewPCG(1, 2))
	for n := range 150 {
		field, pace := dice.Perm(8)[:4], map[int]float64{}
		for _, skill := range field {
			pace[skill] = float64(skill) + dice.NormFloat64()/2
		}
		slices.SortFunc(field, func(a, b int) int { return cmp.Compare(pace[a], pace[b]) })
		var keys []string
		for _, skill := range field {
			keys = append(keys, strconv.Itoa(skill))
		}
		save(t, s, finish(n, keys...))
	}
	for place, rating := range ratings(s) {
		equal(t, "the player in this place", rating.Key, strconv.Itoa(place))
	}
	save(t, s, finish(200, "w", "x"), finish(201, "y", "z")) // two pairs of equals
	for _, rating := range ratings(s) {
		equal(t, "one player's standing", got(s.Rating(rating.Key)), rating)
	}
}

func TestAForgottenResultCannotCountAgain(t *testing.T) {
	s := openAt(t, newPath(t), store.Options{MaxResults: 5})
	for n := range 20 {
		save(t, s, finish(n, "a", "b"))
	}
	equal(t, "results", len(got(s.Recent(100))), 5)
	for _, n := range []int{0, 14} {
		_, err := s.Save(finish(n, "a", "b"))
		wantLine(t, err, "before the oldest result")
	}
	equal(t, "races", got(s.Rating("a")).Races, 20)
	intact(t, s)
}

func TestThoseAwayLongestMakeRoomForNewPlayers(t *testing.T) {
	s := lone(t)
	s.Shrink(3, 9, 9, 9, 9, 1<<20)
	save(t, s, finish(1, "gone", "a"), finish(2, "a", "b"), finish(3, "b", "c"))
	equal(t, "players", s.Ask(t, `SELECT key FROM ratings ORDER BY key`), []string{"a", "b", "c"})
	intact(t, s)
}

func TestAnImpossibleRaceIsRefusedWithoutMakingTheStoreUnwell(t *testing.T) {
	s := lone(t)
	for part, spoil := range map[string]func(*store.Race){
		"an id":          func(r *store.Race) { r.ID = "" },
		"the time":       func(r *store.Race) { r.Time = time.Time{} },
		"1 to 64 cars":   func(r *store.Race) { r.Result.Cars = nil },
		"each grid slot": func(r *store.Race) { r.Result.Cars[0].Car = -1 },
		"at most 1024":   func(r *store.Race) { r.Room = fmt.Sprintf("%2000s", "") },
		"cannot be kept": func(r *store.Race) { r.Result.SimS = math.NaN() },
	} {
		race := finish(1, "a", "b")
		spoil(&race)
		_, err := s.Save(race)
		wantLine(t, err, part)
	}
	must(t, s.Err())
	equal(t, "counts", got(s.Counts()), store.Counts{})
}

func change(key string, before, after float64) store.Change {
	return store.Change{Key: key, Name: strings.ToUpper(key), Before: before, After: after}
}

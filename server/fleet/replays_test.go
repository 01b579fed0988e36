package fleet

import (
	"math/rand/v2"
	"reflect"
	"strconv"
	"testing"

	"ghostline/game"
	"ghostline/internal/bus"
	"ghostline/internal/natstest"
	"ghostline/server/internal/racetest"
	"ghostline/server/store"
	"ghostline/tracks"
)

func TestARecordWhoseReplayOutgrowsAMessageCountsOnEveryServer(t *testing.T) {
	t.Parallel()
	options, dice := bus.Options{URL: natstest.Start(t).URL}, rand.New(rand.NewPCG(1, 1))
	plan := racetest.Plan{Track: &tracks.Builtins()[0], Meddle: func(_ *game.State, controls []game.Control) {
		for i := range controls { // noise, which does not pack
			controls[i].Steer ^= int8(dice.IntN(16))
			controls[i].Throttle ^= uint8(dice.IntN(64))
			controls[i].Brake ^= uint8(dice.IntN(8))
		}
	}}
	for car := range game.MaxCars {
		plan.Names = append(plan.Names, strconv.Itoa(car))
	}
	long := plan.Run(t, "long")
	if size := len(long.Replay.Encode()); size <= maxMessageBytes {
		t.Fatalf("the replay has only %d bytes", size)
	}
	stores := []*store.Store{newStore(t), newStore(t)}
	_, err := stores[0].Save(long)
	must(t, err)
	var boards []store.Board
	for i, standings := range stores {
		join(t, options, i, Config{Store: standings})
		await(t, "the result", func() bool { counts, _ := standings.Counts(); return counts.Players > 0 })
		racetest.Settle(t, standings)
		board, err := standings.Board(long.Track.Board(), 100)
		must(t, err)
		boards = append(boards, board)
	}
	if len(boards[0].Records) == 0 || !reflect.DeepEqual(boards[0].Records, boards[1].Records) {
		t.Errorf("the servers have %d and %d records", len(boards[0].Records), len(boards[1].Records))
	}
}

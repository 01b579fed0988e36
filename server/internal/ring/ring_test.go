package ring

import (
	"math"
	"strconv"
	"testing"
)

func TestNoNodePassesItsBoundAndAllFillUp(t *testing.T) {
	r, loads := New([]string{"a", "b", "c", "d"}), []Load{{0, 100}, {0, 100}, {0, 800}, {}}
	for i := range 1000 {
		l := &loads[r.Place("one key", loads)]
		if l.Held++; l.Held > l.Capacity || float64(l.Held) > math.Ceil(slack*float64((i+1)*l.Capacity)/1000) {
			t.Fatalf("after %d keys: %v", i+1, loads)
		}
	}
	if node := r.Place("more", loads); node != -1 {
		t.Errorf("node %d is full", node)
	}
}

func TestANewNodeTakesItsShareAndNothingElseMoves(t *testing.T) {
	before, after, moved := New([]string{"a", "b", "c"}), New([]string{"a", "b", "c", "d"}), 0
	all := func(int) bool { return true }
	for i := range 1000 {
		if to := after.First(strconv.Itoa(i), all); to == 3 {
			moved++
		} else if to != before.First(strconv.Itoa(i), all) {
			t.Fatalf("key %d moved between old nodes", i)
		}
	}
	if moved < 150 || moved > 350 {
		t.Errorf("%d of 1000 moved", moved)
	}
}

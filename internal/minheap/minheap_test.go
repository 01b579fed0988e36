package minheap

import (
	"math/rand/v2"
	"testing"
)

func TestValuesComeBackCheapestFirst(t *testing.T) {
	var h Heap[int]
	for _, n := range rand.New(rand.NewPCG(1, 2)).Perm(200) {
		h.Push(float64(n), n)
	}
	for want := range 200 {
		if got := h.Pop(); got != want {
			t.Fatalf("got %d, want %d", got, want)
		}
	}
}

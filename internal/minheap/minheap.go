// Package minheap is the priority queue of a search. container/heap would allocate for each entry.
package minheap

// Heap gives back its cheapest entry first.
type Heap[T any] []entry[T]

type entry[T any] struct {
	cost  float64
	value T
}

// Push adds a value.
func (heap *Heap[T]) Push(cost float64, value T) {
	h := *heap
	h = append(h, entry[T]{cost, value})
	for i := len(h) - 1; i > 0 && h[i].cost < h[(i-1)/2].cost; i = (i - 1) / 2 {
		h[i], h[(i-1)/2] = h[(i-1)/2], h[i]
	}
	*heap = h
}

// Pop removes the cheapest value. The heap must not be empty.
func (heap *Heap[T]) Pop() T {
	h := *heap
	first, last := h[0].value, len(h)-1
	h[0], h = h[last], h[:last]
	for i, child := 0, 1; child < last; i, child = child, 2*child+1 {
		if child+1 < last && h[child+1].cost < h[child].cost {
			child++
		}
		if h[i].cost <= h[child].cost {
			break
		}
		h[i], h[child] = h[child], h[i]
	}
	*heap = h
	return first
}

package city

// frontier is a search's heap, which gives back its cheapest entry first. container/heap would allocate for each one.
type frontier[T any] []entry[T]

type entry[T any] struct {
	cost  float64
	value T
}

func (f *frontier[T]) push(cost float64, value T) {
	h := *f
	h = append(h, entry[T]{cost, value})
	for i := len(h) - 1; i > 0 && h[i].cost < h[(i-1)/2].cost; i = (i - 1) / 2 {
		h[i], h[(i-1)/2] = h[(i-1)/2], h[i]
	}
	*f = h
}

func (f *frontier[T]) pop() T {
	h := *f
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
	*f = h
	return first
}

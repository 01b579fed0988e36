package game

import (
	"fmt"
	"math"
)

const (
	// Grid slots alternate between two columns.
	poleBackM, slotBackM, columnM = 6, 4.5, 2.8

	// The last slot stays this far from the end of an open road, and this far ahead of a loop's start line.
	tailRoomM, runUpM = 3, 50

	// A packed grid leaves at least this much from middle to middle, along a column and between two.
	packedAlongM, packedAcrossM = CarLengthM + 1.2, CarWidthM + 0.4
)

// formation is how a field stands on the grid: each car a step behind the last, in the next column.
type formation struct {
	stepM   float64
	columns int
}

// formation returns the two usual columns or, where they would be too long for the track, as many as it takes.
func (r *Race) formation(cars int) formation {
	if cars <= r.MarkedSlots() {
		return formation{slotBackM, 2}
	}
	stepM := (r.gridRoomM() - poleBackM) / float64(cars-1)
	return formation{stepM, max(int(math.Ceil(packedAlongM/stepM)), 2)}
}

func (r *Race) gridRoomM() float64 {
	if r.Course.Track.Closed {
		return r.Course.LengthM - runUpM
	}
	return r.Course.StartM - tailRoomM
}

// backM returns how far behind the start line a slot is.
func (f formation) backM(slot int) float64 { return poleBackM + float64(f.stepM*float64(slot)) }

// offset returns how far from the centre line a slot is. The columns share the road's width evenly, up to a limit.
func (f formation) offset(slot int, halfWidth float64) float64 {
	return float64(min(columnM, halfWidth/float64(f.columns)) * float64(2*(slot%f.columns)+1-f.columns))
}

// MarkedSlots returns how many cars the track has room for in two columns. A larger field stands closer together.
func (r *Race) MarkedSlots() int { return min(int((r.gridRoomM()-poleBackM)/slotBackM)+1, MaxCars) }

// Grid returns the state before the countdown, with car 0 on pole. More cars than Capacity stand too close.
func (r *Race) Grid(cars int) *State {
	s, f := &State{Grip: r.Grip(), Cars: make([]Car, cars)}, r.formation(cars)
	for i := range s.Cars {
		along := r.Course.StartM - f.backM(i)
		r.Place(&s.Cars[i], along, f.offset(i, r.Course.At(along).HalfWidth))
		if r.Referee != nil {
			s.Cars[i] = r.Referee.Start(s.Cars[i])
		}
	}
	return s
}

// Capacity returns the largest field that the track can start: MaxCars, unless its grid is both short and narrow.
func (r *Race) Capacity() int {
	cars := r.MarkedSlots()
	for cars < MaxCars && r.holds(cars+1) {
		cars++
	}
	return cars
}

// CheckField refuses more cars than Capacity.
func (r *Race) CheckField(cars int) error {
	if most := r.Capacity(); cars > most {
		return fmt.Errorf("this track's grid holds %d cars, not %d; race fewer, or choose another track", most, cars)
	}
	return nil
}

// holds reports whether the road is wide enough for a field's columns, and no bend pushes two cars together.
func (r *Race) holds(cars int) bool {
	grid, columns := r.Grid(cars).Cars, float64(r.formation(cars).columns)
	for i := range grid {
		if 2*r.Course.At(grid[i].Along).HalfWidth < columns*packedAcrossM {
			return false
		}
	}
	return len(r.ground.Touching(grid)) == 0
}

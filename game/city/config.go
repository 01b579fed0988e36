package city

import (
	"fmt"
	"math"

	"ghostline/tracks/streets"
)

// MaxCars is the most traffic that a city can have.
const MaxCars = 5000

const (
	// roadTilesPerCar is the least road for each car at which queues stay short, in full rain too.
	roadTilesPerCar = 1.5
	wettestGrip     = 0.45
)

// Config describes a city.
type Config struct {
	Seed   uint64
	Size   int     // in tiles along a side; 0 gives streets.DefaultSize, or more if the cars need it
	Cars   int     // of traffic; the player's is one more
	Rain   float64 // 0..1
	Player bool
}

// Capacity returns the most cars of traffic that a plan can hold.
func Capacity(plan *streets.Plan) int {
	roads := 0
	for _, tile := range plan.Tiles() {
		if tile.Road() {
			roads++
		}
	}
	return min(int(float64(roads)/roadTilesPerCar), MaxCars)
}

// layOut checks a config and returns its plan.
func (c Config) layOut() (*streets.Plan, error) {
	if c.Cars < 0 || c.Cars > MaxCars {
		return nil, fmt.Errorf("the city has %d cars; it must have from 0 to %d", c.Cars, MaxCars)
	}
	if math.IsNaN(c.Rain) || c.Rain < 0 || c.Rain > 1 {
		return nil, fmt.Errorf("the rain is %v; it must be from 0 to 1", c.Rain)
	}
	if c.Size > 0 && c.Size < streets.MinSize {
		smallest, _ := streets.Generate(c.Seed, streets.MinSize) // only a size can be refused
		return nil, fmt.Errorf("the city's size is %d, which holds 0 cars; it must be from %d to %d tiles, and the least holds %d", c.Size, streets.MinSize, streets.MaxSize, Capacity(smallest))
	}
	size := c.Size
	if size == 0 { // less than half of a city is road, so no smaller one could do
		size = max(streets.DefaultSize, int(math.Sqrt(2*roadTilesPerCar*float64(c.Cars))))
	}
	for ; ; size++ {
		plan, err := streets.Generate(c.Seed, size)
		if err != nil {
			return nil, err
		}
		most := Capacity(plan)
		if c.Cars <= most {
			return plan, nil
		}
		if c.Size != 0 {
			return nil, fmt.Errorf("this city of size %d holds %d cars, not %d; ask for fewer, or a larger size", size, most, c.Cars)
		}
	}
}

package hud

import "fmt"

// Labels are the display's words, so that a field test can translate them.
type Labels struct {
	Position, Lap, Race, Last, Best, Speed      string
	GetReady, Go, WrongWay, FinalLap, TimeTrial string
	// What the keys do.
	DriveKeys, Drive, Rescue, BackOnRoad, Pause string

	Finished func(place int) string
	EndsIn   func(seconds int) string
}

// English returns the game's own labels.
func English() Labels {
	return Labels{
		Position: "POSITION", Lap: "LAP", Race: "RACE", Last: "LAST", Best: "BEST", Speed: "km/h",
		GetReady: "GET READY", Go: "GO!", WrongWay: "WRONG WAY", FinalLap: "FINAL LAP", TimeTrial: "TIME TRIAL",
		DriveKeys: "Arrows / WASD", Drive: "Drive", Rescue: "Rescue", BackOnRoad: "puts you back on the road", Pause: "Pause",
		Finished: func(place int) string {
			if place == 1 {
				return "WINNER!"
			}
			return Ordinal(place) + " PLACE"
		},
		EndsIn: func(seconds int) string { return fmt.Sprintf("The race ends in %d s", seconds) },
	}
}

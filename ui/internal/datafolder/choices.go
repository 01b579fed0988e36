package datafolder

import "slices"

// Aids are the help that one player has with driving.
type Aids struct {
	BrakingLine bool `json:"braking_line"`
	Steering    bool `json:"steering"`
	Braking     bool `json:"braking"`
}

// Quality is how much the picture may cost to draw.
type Quality string

// The qualities. Automatic is the best that keeps the game smooth.
const (
	Automatic Quality = ""
	Low       Quality = "low"
	Medium    Quality = "medium"
	High      Quality = "high"
)

// Qualities lists them in the order in which they are offered.
func Qualities() []Quality { return []Quality{Automatic, Low, Medium, High} }

// CameraDistance is how far the camera keeps from the car.
type CameraDistance string

// The distances.
const (
	Near    CameraDistance = "near"
	Normal  CameraDistance = ""
	Far     CameraDistance = "far"
	Distant CameraDistance = "distant"
)

// CameraDistances lists them from the nearest.
func CameraDistances() []CameraDistance { return []CameraDistance{Near, Normal, Far, Distant} }

// Scale returns the distance as a multiple of the normal one.
func (d CameraDistance) Scale() float64 {
	switch d {
	case Near:
		return 0.75
	case Far:
		return 1.25
	case Distant:
		return 1.5
	}
	return 1
}

// oneOf returns a choice if it is on offer, or else the default.
func oneOf[Choice ~string](offered []Choice, choice Choice) Choice {
	if slices.Contains(offered, choice) {
		return choice
	}
	return ""
}

package game

import (
	"fmt"
	"strings"
)

// Class is a kind of car: all that the step, the drivers and the ghost know of its handling. Forces are per kilogram,
// so they read as accelerations in m/s². A Class never changes, and there is one value for each name.
type Class struct {
	Name    string
	Summary string // one sentence, for a player who is choosing
	Limits

	// capMPS is the speed that nothing takes the car beyond: no slope, slipstream or hit.
	capMPS    float64
	downforce float64 // the share of grip that is added, times speed squared

	engine   engineSpec
	tyres    tyreSpec
	slide    slideSpec
	contacts contactSpec
}

// Limits is what a car can do on dry, level asphalt, alone and before any downforce.
type Limits struct {
	TopSpeedMPS   float64
	CorneringMPS2 float64 // what full lock holds
	BrakingMPS2   float64 // drag aside
	EngineMPS2    float64 // at full throttle and a middling speed
}

type engineSpec struct {
	boostMPS2    float64 // added from a standstill
	tractionMPS2 float64 // the most that the tyres put down
	rearShare    float64 // of the drive, as it takes from the rear's cornering
	airDrag      float64 // times speed squared
	looseDrag    float64 // added to the drag of loose ground, for each m/s
	vergeLoss    float64 // the share of the power that is lost off the road, so that missing a bend costs time
	// slipstream is the share by which a full slipstream raises the speed at which the engine fades.
	slipstream float64
}

type tyreSpec struct {
	// The rear grips more than the front, so that a car past its limit runs wide rather than spins.
	frontMPS2, rearMPS2 float64
	brakeLoss           float64 // the share of the front's cornering that full braking takes
	transfer            float64 // the share of grip that each m/s² of braking moves forwards, and of power backwards
	handbrake           float64 // the share of the rear's grip that the handbrake leaves
	// Beyond their peak the tyres lose these shares of their grip, on paved and on loose ground.
	falloff, looseFalloff float64
	// dig is how far sliding tyres bite into loose ground: the share of their force that then drives the car on.
	dig float64
}

// slideSpec is how a car turns about itself once its rear has let go, in rad/s². It stands for a driver's quick hands,
// so that keys can hold a slide: the angle settles where the steering and the power balance align.
type slideSpec struct {
	steer     float64 // at full lock
	power     float64 // at full throttle
	align     float64 // for each radian of the slide
	handbrake float64 // added to steer while it is pulled
	// How far full lock goes towards starting a slide, 0..1: on loose ground, under full power, and under full braking.
	looseStart, powerStart, brakeStart float64
}

type contactSpec struct {
	wallCost   float64 // the speed that a wall takes, for each m/s of a light hit. A harder one costs more in proportion
	blame      float64 // the share of a hit between cars that moves from the one that is run into to the other
	stutterFor float64 // ticks of weak engine, for each m/s of a hit that is its own fault
}

// Classes returns every class, in the order of the menus.
func Classes() []*Class { return []*Class{Classic, Rally, Muscle, Formula} }

// ClassNamed returns a class. No name means Classic, as in files from before there were others.
func ClassNamed(name string) (*Class, error) {
	if name == "" {
		return Classic, nil
	}
	var names []string
	for _, class := range Classes() {
		if class.Name == name {
			return class, nil
		}
		names = append(names, class.Name)
	}
	return nil, fmt.Errorf("there is no car called %.40q; use one of %s", name, strings.Join(names, ", "))
}

// CapMPS returns the speed that nothing takes the car beyond.
func (k *Class) CapMPS() float64 { return k.capMPS }

// GripAt returns the car's grip at a speed, as a share of its grip at a standstill. Downforce takes it above 1.
func (k *Class) GripAt(speed float64) float64 { return 1 + float64(k.downforce*speed*speed) }

// Downforce returns the share of grip that is added for each (m/s)² of speed.
func (k *Class) Downforce() float64 { return k.downforce }

// HasSlipstream reports whether these cars go faster behind one another.
func (k *Class) HasSlipstream() bool { return k.engine.slipstream > 0 }

// Slides reports whether the car's slides can be held.
func (k *Class) Slides() bool { return k.slide.align > 0 }

// SlidesPay reports whether the car corners faster in a slide on loose ground.
func (k *Class) SlidesPay() bool { return k.tyres.dig > 0 }

// LooseTyres rates the car's sliding tyres on loose ground, for a player who is choosing. Classic's are 1.
func (k *Class) LooseTyres() float64 { return 1 - k.tyres.looseFalloff + k.tyres.dig }

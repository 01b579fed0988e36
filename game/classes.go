package game

// FastestMPS is a speed that no class goes beyond.
const FastestMPS = 72.0

// Classic is the first release's car. Stored replays and records depend on every one of these values.
var Classic = &Class{
	Name:    "classic",
	Summary: "Steady and forgiving. It runs wide long before it slides.",
	Limits:  Limits{TopSpeedMPS: 40, CorneringMPS2: 15, BrakingMPS2: 14, EngineMPS2: 7},
	capMPS:  40,
	engine:  engineSpec{boostMPS2: 4.5, tractionMPS2: 0.62 * 20.5, rearShare: 1, airDrag: 0.0011},
	tyres:   tyreSpec{frontMPS2: 17, rearMPS2: 20.5, brakeLoss: 0.22, handbrake: 0.55},
}

// Rally has four-wheel drive, and is fastest sideways on loose ground.
var Rally = &Class{
	Name:     "rally",
	Summary:  "Loves gravel and snow, and is fastest there sideways.",
	Limits:   Limits{TopSpeedMPS: 48, CorneringMPS2: 13.5, BrakingMPS2: 18, EngineMPS2: 10},
	capMPS:   61,
	engine:   engineSpec{boostMPS2: 2.5, tractionMPS2: 11.5, rearShare: 0.5, airDrag: 0.0003, looseDrag: -0.02, vergeLoss: 0.5, slipstream: 0.12},
	tyres:    tyreSpec{frontMPS2: 15.4, rearMPS2: 18.2, brakeLoss: 0.22, transfer: 0.006, handbrake: 0.25, falloff: 0.32, dig: 0.5},
	slide:    slideSpec{steer: 9.5, power: 1, align: 14, handbrake: 4, looseStart: 0.6, brakeStart: 0.45},
	contacts: racingContacts,
}

// Muscle is heavy and powerful, and oversteers under power.
var Muscle = &Class{
	Name:     "muscle",
	Summary:  "Heavy and very fast. Brake early; the throttle swings its tail.",
	Limits:   Limits{TopSpeedMPS: 59, CorneringMPS2: 13.7, BrakingMPS2: 16.5, EngineMPS2: 11.5},
	capMPS:   FastestMPS,
	engine:   engineSpec{boostMPS2: 1.5, tractionMPS2: 12.5, rearShare: 0.8, airDrag: 0.0003, vergeLoss: 0.5, slipstream: 0.12},
	tyres:    tyreSpec{frontMPS2: 15.7, rearMPS2: 18.5, brakeLoss: 0.22, transfer: 0.006, handbrake: 0.3, falloff: 0.34, looseFalloff: 0.25},
	slide:    slideSpec{steer: 6, power: 2, align: 12, handbrake: 5, powerStart: 0.8, brakeStart: 0.2},
	contacts: racingContacts,
}

// Formula is light, and its downforce rewards precision.
var Formula = &Class{
	Name:      "formula",
	Summary:   "Light, and grips more the faster it goes. Keep it tidy.",
	Limits:    Limits{TopSpeedMPS: 57, CorneringMPS2: 16.5, BrakingMPS2: 19, EngineMPS2: 11},
	capMPS:    71,
	downforce: 0.00024,
	engine:    engineSpec{boostMPS2: 2.5, tractionMPS2: 13, rearShare: 1, airDrag: 0.0004, looseDrag: 0.17, vergeLoss: 0.5, slipstream: 0.12},
	tyres:     tyreSpec{frontMPS2: 18.7, rearMPS2: 23.5, brakeLoss: 0.22, transfer: 0.004, handbrake: 0.3, falloff: 0.5, looseFalloff: 0.5},
	slide:     slideSpec{steer: 5, align: 14, handbrake: 6},
	contacts:  racingContacts,
}

// MenuClass is the class on which the menus start.
var MenuClass = Rally

var racingContacts = contactSpec{wallCost: 0.7, blame: 0.7, stutterFor: 11}

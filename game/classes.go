package game

// FastestMPS is a speed that no class goes beyond.
const FastestMPS = 72.0

// Classic is the first release's car. Stored replays and records depend on every one of these values.
var Classic = &Class{
	Name:    "classic",
	Summary: "Steady and forgiving. It runs wide long before it slides.",
	Limits:  Limits{TopSpeedMPS: 40, CorneringMPS2: 15, BrakingMPS2: 14, EngineMPS2: 7},
	capMPS:  40,
	engine:  engineSpec{boostMPS2: 4.5, tractionMPS2: 0.62 * 20.5, rearShare: 1, airDrag: 0.0011, roughDrag: 1},
	tyres:   tyreSpec{frontMPS2: 17, rearMPS2: 20.5, brakeLoss: 0.22, handbrake: 0.55},
}

// Rally has four-wheel drive, and is fastest sideways on loose ground.
var Rally = &Class{
	Name:     "rally",
	Summary:  "Loves gravel and snow, and is fastest there sideways.",
	Limits:   Limits{TopSpeedMPS: 49, CorneringMPS2: 14, BrakingMPS2: 14, EngineMPS2: 9},
	capMPS:   59,
	engine:   engineSpec{boostMPS2: 4, tractionMPS2: 15, rearShare: 0.5, airDrag: 0.0011, roughDrag: 0.7, slipstream: 0.15},
	tyres:    tyreSpec{frontMPS2: 16, rearMPS2: 18.5, brakeLoss: 0.22, transfer: 0.008, handbrake: 0.25, falloff: 0.1, dig: 0.3},
	slide:    slideSpec{steer: 8, power: 1.5, align: 14, looseStart: 0.8},
	contacts: racingContacts,
}

// Muscle is heavy and powerful, and oversteers under power.
var Muscle = &Class{
	Name:     "muscle",
	Summary:  "Heavy and very fast. Brake early; the throttle swings its tail.",
	Limits:   Limits{TopSpeedMPS: 60, CorneringMPS2: 13, BrakingMPS2: 12, EngineMPS2: 9.5},
	capMPS:   FastestMPS,
	engine:   engineSpec{boostMPS2: 3, tractionMPS2: 11.5, rearShare: 1, airDrag: 0.0009, roughDrag: 1, slipstream: 0.15},
	tyres:    tyreSpec{frontMPS2: 15, rearMPS2: 16.5, brakeLoss: 0.22, transfer: 0.007, handbrake: 0.3, falloff: 0.1},
	slide:    slideSpec{steer: 4.5, power: 2, align: 11},
	contacts: racingContacts,
}

// Formula is light, and its downforce rewards precision.
var Formula = &Class{
	Name:      "formula",
	Summary:   "Light, and grips more the faster it goes. Keep it tidy.",
	Limits:    Limits{TopSpeedMPS: 57, CorneringMPS2: 16.5, BrakingMPS2: 16, EngineMPS2: 11.5},
	capMPS:    69,
	downforce: 0.00024,
	engine:    engineSpec{boostMPS2: 2.5, tractionMPS2: 13, rearShare: 1, airDrag: 0.0016, roughDrag: 1.5, slipstream: 0.15},
	tyres:     tyreSpec{frontMPS2: 18.7, rearMPS2: 23.5, brakeLoss: 0.22, transfer: 0.004, handbrake: 0.3, falloff: 0.3},
	slide:     slideSpec{steer: 3.5, power: 0, align: 14},
	contacts:  racingContacts,
}

// MenuClass is the class on which the menus start.
var MenuClass = Rally

var racingContacts = contactSpec{wallCost: 0.9, shoveCut: 0.5, stutterFor: 6}

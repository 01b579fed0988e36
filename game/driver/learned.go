package driver

import (
	"errors"
	"fmt"
	"slices"
	"strings"

	"ghostline/game"
	"ghostline/game/driver/policy"
	"ghostline/game/neural"
)

// helpTicks is how long the scripted driver keeps the wheel after a recovery, to get round whatever was in the way.
const helpTicks game.Tick = 2 * game.TicksPerSecond

// RallyStyle is the style that was trained on rally stages alone.
const RallyStyle = "rally"

// LearnedStyles returns the styles that were trained for any road, which the driver "learned" mixes.
func LearnedStyles() []string { return []string{"fast", "smooth", "inside"} }

// ShippedStyles returns the styles that ship, each of which is the driver learned:STYLE.
func ShippedStyles() []string { return append(LearnedStyles(), RallyStyle) }

// ModelName returns the name of a style's model for a class, which is also that of its file without the extension.
func ModelName(style string, class *game.Class) string {
	if class == game.Classic {
		return "driver-" + style
	}
	return "driver-" + style + "-" + class.Name
}

// namedModels returns the models among which a spec's cars are shared in a class, or none if it is not a learned
// driver's.
func namedModels(spec string, class *game.Class) ([]*neural.Model, error) {
	if path, ok := strings.CutPrefix(spec, "onnx:"); ok {
		if path == "" {
			return nil, errors.New("the driver onnx: names no file; add one, as in onnx:driver.onnx")
		}
		model, err := checkModel(neural.Load(path))
		return []*neural.Model{model}, err
	}
	styles := LearnedStyles()
	if style, ok := strings.CutPrefix(spec, "learned:"); ok && slices.Contains(ShippedStyles(), style) {
		styles = []string{style}
	} else if spec != "learned" {
		return nil, nil
	}
	var models []*neural.Model
	for _, style := range styles {
		model, err := checkModel(neural.Shipped(ModelName(style, class)))
		if err != nil {
			return nil, err
		}
		models = append(models, model)
	}
	return models, nil
}

// checkModel passes on a model that has just been loaded, if it can drive.
func checkModel(model *neural.Model, err error) (*neural.Model, error) {
	if err != nil {
		return nil, err
	}
	if version := model.Meta(policy.VersionKey); version != "" && version != fmt.Sprint(policy.Version) {
		return nil, fmt.Errorf("the driver's model reads version %.20q of the sensors, and this program has version %d; train it again",
			version, policy.Version)
	}
	return model, expectPolicy(model)
}

func expectPolicy(model *neural.Model) error {
	input := []int{policy.Sensors}
	if model.Expect(input, policy.Actions+1) == nil { // the last is the handbrake
		return nil
	}
	return model.Expect(input, policy.Actions)
}

// learned asks a model what to do. A scripted driver rides along, and takes over after a crash.
type learned struct {
	seat   Seat
	model  *neural.Model // nil once it has failed
	helper *scripted

	clock    clock
	controls policy.Controls
	last     game.Input
	helped   game.Tick // for which the helper still drives
	reading  [policy.Sensors]float32
	answer   [policy.Actions + 1]float32 // the last, for the handbrake, stays 0 unless the model has it
}

func newLearned(model *neural.Model, seat Seat) *learned {
	// Where time does not press, the built-in pass makes a seed give one race on every machine.
	if portable := model.Portable(); !seat.Live && expectPolicy(portable) == nil {
		model = portable
	}
	return &learned{seat: seat, model: model, helper: newScripted(mediumSkill, seat)}
}

func (d *learned) Drive(s *game.State) (game.Input, error) {
	passed, c := d.clock.advance(s.Tick), &s.Cars[d.seat.Car]
	troubled := d.helper.troubled
	help, err := d.helper.Drive(s)
	if err != nil || s.Tick < game.StartTick || c.Finished() {
		return help, err
	}
	d.helped = max(d.helped-passed, 0)
	if d.helper.troubled > troubled {
		d.helped = helpTicks
	}
	limitMPS := d.seat.limitAt(c.Along)
	if d.helped == 0 && d.model != nil && d.controls.Left == 0 && passed > 0 {
		d.decide(s, limitMPS)
	}
	if d.helped > 0 || d.model == nil {
		d.controls, d.last = policy.Controls{Steer: c.Wheel}, help
		return help, nil
	}
	for range passed {
		d.last = d.controls.Next(c.Speed(), limitMPS)
		d.last.Handbrake = d.answer[policy.Actions] > 0
	}
	return d.last, nil
}

// decide asks the model. One that fails, or gives what is not a number, is not asked again.
func (d *learned) decide(s *game.State, limitMPS float64) {
	policy.Read(d.reading[:], d.seat.Race, s, d.seat.Car, limitMPS)
	if d.model.Run(d.reading[:], d.answer[:], 1) != nil {
		d.model = nil
		return
	}
	d.controls.Set(float64(d.answer[0]), float64(d.answer[1]))
}

func (d *learned) Close() error { return nil }

// Helped reports whether a scripted or learned driver has so far needed the recovery code, or lost its model.
func Helped(d Driver) bool {
	switch d := d.(type) {
	case *pitting:
		return Helped(d.Driver)
	case *scripted:
		return d.troubled > 0
	case *learned:
		return d.helper.troubled > 0 || d.model == nil
	}
	return false
}

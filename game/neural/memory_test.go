package neural

import "testing"

func TestRunTakesMemoryThatLiesBesidePointers(t *testing.T) {
	doubler := Network{Dense: []Dense{{In: 1, Out: 1, Weights: []float32{2}, Bias: []float32{0}}}}
	model, err := Decode("doubler", Encode(doubler))
	if err != nil {
		t.Fatal(err)
	}
	driver := &struct {
		model   *Model
		in, out [1]float32
	}{model: model, in: [1]float32{21}}
	if err := driver.model.Run(driver.in[:], driver.out[:], 1); err != nil || driver.out[0] != 42 {
		t.Errorf("got %v, %v", driver.out, err)
	}
}

package model

import (
	"math"
	"strings"
	"testing"
)

// version1 is a file as the first version wrote it.
const version1 = `{"version":1,"features":["a","b"],"figures":{
"overtakes":{"model":{"kind":"ridge","penalty":0.1,"intercept":1,"weights":[0.5,0]},"most":100,"miss":0.25},
"collisions":{"model":{"kind":"forest","trees":[{"feature":[1,-1,-1],"value":[2,0,9],"above":[2,0,0]}]},"most":100,"miss":0.5}}}`

func decode(text string) (*File, error) { return Decode([]byte(text), []string{"a", "b"}) }

func TestVersion1Opens(t *testing.T) {
	f, err := decode(version1)
	if err != nil {
		t.Fatal(err)
	}
	overtakes, collisions := f.Figures[Overtakes], f.Figures[Collisions]
	if value, miss := overtakes.Estimate([]float64{2, 3}); value != math.Expm1(2) || math.Abs(miss-math.Exp(2)/4) > 1e-9 {
		t.Errorf("overtakes are %v ± %v", value, miss)
	}
	if value, _ := collisions.Estimate([]float64{2, 3}); value != 100 {
		t.Errorf("collisions are %v, not held to their most", value)
	}
}

func TestABadFileIsRefusedByCause(t *testing.T) {
	for _, c := range []struct{ old, changed, want string }{
		{`"version":1`, `"version":2`, "version 2"},
		{`"version":1,`, ``, "no model"},
		{`"version":1,`, `"version":1,"physics":999,`, "physics version 999"},
		{`"b"]`, `"c"]`, "other features"},
		{`[0.5,0]`, `[0.5]`, "weight"},
		{`"above":[2`, `"above":[0`, "tree is broken"},
		{`"feature":[1`, `"feature":[2`, "tree is broken"},
		{`"ridge"`, `"spline"`, "unknown"},
		{`"miss":0.5`, `"miss":-1`, "impossible"},
	} {
		if _, err := decode(strings.Replace(version1, c.old, c.changed, 1)); err == nil || !strings.Contains(err.Error(), c.want) {
			t.Errorf("%s gave %v", c.changed, err)
		}
	}
}

func FuzzAnyModelThatOpensGivesNumbers(f *testing.F) {
	f.Add(version1, 2.0, 3.0)
	f.Fuzz(func(t *testing.T, text string, a, b float64) {
		file, err := decode(text)
		if err != nil {
			return
		}
		for _, figure := range file.Figures {
			if value, miss := figure.Estimate([]float64{a, b}); !(value >= 0 && miss >= 0 && value+miss < 1e13) {
				t.Errorf("%v ± %v", value, miss)
			}
		}
	})
}

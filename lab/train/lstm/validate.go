package lstm

import (
	"math"
	"math/rand/v2"

	"ghostline/game"
	"ghostline/server/spg/thesis"
)

// middleTicks is the horizon that is scored between a single prediction and the longest rollout.
const middleTicks = 0.6 * game.TicksPerSecond

// score is the mean distance in metres from the driver, in closed loop, over the predictions up to three horizons:
// the first one, middleTicks and horizonTicks.
type score [3]float64

// overall gives each horizon the same say, although their errors differ a hundredfold.
func (s score) overall() float64 { return math.Cbrt(s[0] * s[1] * s[2]) }

// validate rolls the model out as the predictor does, with a whole sequence for each prediction.
func (n *network) validate(data *corpus, rows int, random *rand.Rand) (s score) {
	l, features := n.layout, n.layout.Features()
	cars := make([]rollout, rows)
	inputs := make([][]float32, l.Steps+horizon(l))
	describe := func(step, row int) {
		if inputs[step] == nil {
			inputs[step] = make([]float32, rows*features)
		}
		cars[row].describe(l, inputs[step][row*features:])
	}
	for row := range cars {
		cars[row].window = data.draw(random, horizon(l))
		for step := range l.Steps {
			cars[row].start(step + 1 - l.Steps)
			describe(step, row)
		}
	}
	counts := [len(s)]int{1, max(middleTicks/l.SpacingTicks, 1), horizon(l)}
	for ahead := range horizon(l) {
		var out []float32
		n.begin(rows)
		for step := range l.Steps {
			out = n.step(step, inputs[ahead+step])
		}
		for row := range cars {
			car := &cars[row]
			car.follow(l, thesis.Change(out[row*thesis.Outputs:]))
			describe(ahead+l.Steps, row)
			for i, count := range counts {
				if ahead < count {
					s[i] += car.now.Pos.Dist(car.sample(ahead+1).Pos) / float64(count*rows)
				}
			}
		}
	}
	return s
}

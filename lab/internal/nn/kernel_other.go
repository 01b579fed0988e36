//go:build !amd64

package nn

import "ghostline/game/neural"

func multiplyFast(_, _, _ []float32, _, _, _ int, _, _ bool) bool { return false }
func add(sum, x []float32)                                        { addGo(sum, x) }
func slope(a neural.Activation, grad, y []float32)                { slopeGo(a, grad, y) }

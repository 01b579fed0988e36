package regress

import (
	"math"
	"math/rand/v2"
	"slices"
)

const (
	forestTrees = 60
	// A feature is split only at these many quantiles, which spares sorting at every node.
	bins = 32
	leaf = -1
)

// tree is a regression tree, in depth-first order: the node after a split takes the rows below its value.
type tree struct {
	Feature []int     `json:"feature"` // or -1 at a leaf
	Value   []float32 `json:"value"`   // where to split, or what a leaf predicts
	Above   []int     `json:"above"`   // the node that takes the other rows
}

func (t *tree) predict(x []float64) float64 {
	i := 0
	for t.Feature[i] != leaf {
		if float32(x[t.Feature[i]]) < t.Value[i] {
			i++
		} else {
			i = t.Above[i]
		}
	}
	return float64(t.Value[i])
}

// sound reports whether every walk down the tree ends at a leaf.
func (t *tree) sound(features int) bool {
	nodes := len(t.Feature)
	if nodes == 0 || len(t.Value) != nodes || len(t.Above) != nodes {
		return false
	}
	for i, feature := range t.Feature {
		if feature != leaf && (feature < 0 || feature >= features || t.Above[i] <= i || t.Above[i] >= nodes) {
			return false
		}
	}
	return true
}

// grower grows the trees of a forest.
type grower struct {
	Data
	rng             *rand.Rand
	edges           [][]float32 // for each feature, where each bin but the last ends
	binOf           [][]uint8   // by feature, then row
	order           []int       // the features, shuffled
	leafRows, tries int         // the hyperparameters: a leaf's fewest rows, and the features tried at a split
}

// fitForest grows a forest for each setting, and keeps the one that best predicts the rows that its trees left out.
func fitForest(d Data, seed uint64) Model {
	g := newGrower(d, seed)
	best, least := Model{Kind: Forest}, math.Inf(1)
	for _, g.leafRows = range []int{8, 3} {
		for _, thirds := range []int{1, 2} {
			g.tries = (thirds*len(g.order) + 2) / 3
			if trees, miss := g.forest(); miss < least {
				best.Trees, least = trees, miss
			}
		}
	}
	return best
}

func newGrower(d Data, seed uint64) *grower {
	g := &grower{Data: d, rng: rand.New(rand.NewPCG(seed, 0xf07e57))}
	for j := range d.X[0] {
		column := d.Column(j)
		sorted := slices.Sorted(slices.Values(column))
		var edges []float32
		for k := 1; k < bins; k++ {
			at := max(k*len(sorted)/bins, 1)
			edges = append(edges, float32((sorted[at-1]+sorted[at])/2))
		}
		edges = slices.Compact(edges)
		binOf := make([]uint8, len(column))
		for i, x := range column {
			bin, onEdge := slices.BinarySearch(edges, float32(x))
			if onEdge {
				bin++
			}
			binOf[i] = uint8(bin)
		}
		g.edges, g.binOf, g.order = append(g.edges, edges), append(g.binOf, binOf), append(g.order, j)
	}
	return g
}

// forest returns trees, each grown on a resample of the rows, and their squared out-of-bag error.
func (g *grower) forest() (trees []tree, miss float64) {
	count := len(g.Y)
	sum, votes := make([]float64, count), make([]float64, count)
	rows, drawn := make([]int, count), make([]bool, count)
	trees = make([]tree, forestTrees)
	for k := range trees {
		clear(drawn)
		for i := range rows {
			rows[i] = g.rng.IntN(count)
			drawn[rows[i]] = true
		}
		g.grow(&trees[k], rows)
		for i := range count {
			if !drawn[i] {
				sum[i] += trees[k].predict(g.X[i])
				votes[i]++
			}
		}
	}
	for i, y := range g.Y {
		off := sum[i]/max(votes[i], 1) - y
		miss += off * off
	}
	return trees, miss
}

// grow adds the subtree for some rows, which it reorders.
func (g *grower) grow(t *tree, rows []int) {
	total := 0.0
	for _, i := range rows {
		total += g.Y[i]
	}
	node := len(t.Feature)
	feature, bin := g.bestSplit(rows, total)
	t.Feature, t.Value, t.Above = append(t.Feature, feature), append(t.Value, float32(total/float64(len(rows)))), append(t.Above, 0)
	if feature == leaf {
		return
	}
	below := 0
	for k, i := range rows {
		if int(g.binOf[feature][i]) <= bin {
			rows[below], rows[k] = i, rows[below]
			below++
		}
	}
	t.Value[node] = g.edges[feature][bin]
	g.grow(t, rows[:below])
	t.Above[node] = len(t.Feature)
	g.grow(t, rows[below:])
}

// bestSplit returns the feature and the last bin below the split that most cuts the squared error, or else leaf.
func (g *grower) bestSplit(rows []int, total float64) (feature, bin int) {
	feature = leaf
	if len(rows) < 2*g.leafRows {
		return feature, 0
	}
	best := total*total/float64(len(rows)) + 1e-9
	for k := range g.tries {
		pick := k + g.rng.IntN(len(g.order)-k)
		g.order[k], g.order[pick] = g.order[pick], g.order[k]
		j := g.order[k]
		var sums [bins]float64
		var counts [bins]int
		for _, i := range rows {
			sums[g.binOf[j][i]] += g.Y[i]
			counts[g.binOf[j][i]]++
		}
		sum, below := 0.0, 0
		for b := range g.edges[j] {
			sum, below = sum+sums[b], below+counts[b]
			above := len(rows) - below
			if counts[b] == 0 || below < g.leafRows || above < g.leafRows {
				continue
			}
			if gain := sum*sum/float64(below) + (total-sum)*(total-sum)/float64(above); gain > best {
				best, feature, bin = gain, j, b
			}
		}
	}
	return feature, bin
}

package closure

import (
	"errors"
	"fmt"
	"math"
	"slices"

	"ghostline/internal/geom"
	"ghostline/internal/minheap"
	"ghostline/tracks"
)

// What new road is like, and how hard it is looked for.
const (
	tightestM, easyM, sweepingM = 15, 35, 70 // radii
	maxSlopePct                 = 12
	marginM                     = 0.5 // between its barrier and any other

	squeezedRadiusM, squeezedWidthM, squeezedVergeM = 8, 8, 0.5

	// A route costs its length, and these, so that it has few bends and easy ones.
	bendCostM     = 40
	tightnessCost = 1500 // for each radian, over the radius
	// Overrating the way that is left gives up the very best route for a much shorter search.
	heuristicWeight = 1.5

	// Detours clear the road by the margin, and are so close that it bulges between two of them by less than that.
	detourMarginM, bulgeM = 3, 2.5
	// A route whose headings all lie within openTurn cannot come back to itself.
	openTurn = math.Pi

	maxDetours                    = 100
	maxLegsTried, maxLoopsChecked = 40000, 8
	legsBeforeDoubt               = 1500 // after which it pays to ask whether any route can exist

	// A straight for the grid is worth this much more road, and this much search.
	gridDetourM, gridLegsTried = 4 * tracks.GridM, 3000

	kerbM = 1
)

// route is new road from the track's end up to a circle, as its last leg and the route before that.
type route struct {
	before                    *route
	leg                       leg
	circle                    int // which one it has reached, or startLine
	lengthM, costM            float64
	turn, leastTurn, mostTurn float64 // its heading, from that of the track's end: now, and at the extremes
	discs                     []disc  // nil until they are asked for
}

// startLine stands for that line in place of a circle.
const startLine = -1

// search is A* over circles, joined by their tangents: those through the track's two ends, and detours round its
// body. A leg is tested for room only when it becomes the most promising, since most never do.
type search struct {
	road      *openRoad
	footprint footprint
	radiusM   float64 // of the new road's discs
	leastM    float64 // new road must be this long, to make up the height and a lap's least length
	mostM     float64 // and at most this long
	runInM    float64 // it ends with a straight of this length
	legsLeft  int     // to be tried
	circles   []circle
	lastOnes  int                  // the circles before this index lead on to the start line
	queue     minheap.Heap[*route] // by cost, plus a guess at the rest
	settled   []bool               // by arrival
	why       error                // that no route has been found
}

// An arrival is what makes two routes alike enough to keep only the cheaper: their circle, the quarter of their
// heading, and how far they are towards the least length.
const arrivalGrades, arrivalsPerCircle = 4, 5 * 5

// look is what new road is like where it leaves the track's end, and where it reaches the start.
type look struct {
	last, first tracks.Segment
	tightestM   float64
}

// matching is new road that looks like the ends that it joins.
func matching(t tracks.Track) look {
	return look{last: t.Segments[len(t.Segments)-1], first: t.Segments[0], tightestM: tightestM}
}

// squeezed is new road for an end with little room: narrow, between walls, and with hairpins.
func squeezed(t tracks.Track) look {
	l := matching(t)
	for _, s := range []*tracks.Segment{&l.last, &l.first} {
		s.WidthM, s.EndWidthM = min(s.WidthM, squeezedWidthM), min(s.EndWidthM, squeezedWidthM)
		s.Left = tracks.Side{RunOffM: squeezedVergeM, RunOff: s.Left.RunOff, Barrier: tracks.Wall}
		s.Right = tracks.Side{RunOffM: squeezedVergeM, RunOff: s.Right.RunOff, Barrier: tracks.Wall}
	}
	l.tightestM = squeezedRadiusM
	return l
}

// connect closes the road with new segments. Where the shortest way would reach the start in a bend, one that ends
// with a straight for the grid is better, unless it is much longer.
func connect(road *openRoad, like look) (tracks.Track, error) {
	direct := newSearch(road, like, 0)
	r := direct.next()
	if r != nil && r.gridTurn() > tracks.MaxGridTurn/2 && direct.hasRoomForGrid(r) {
		straight := newSearch(road, like, tracks.GridM)
		straight.mostM = r.lengthM + gridDetourM
		straight.legsLeft = gridLegsTried
		if loop, err := straight.loop(straight.next(), like); err == nil {
			return loop, nil
		}
	}
	return direct.loop(r, like)
}

// hasRoomForGrid reports whether a straight behind the start line would keep off the track.
func (s *search) hasRoomForGrid(r *route) bool {
	straight := leg{circle: circleAt(geom.Vec{X: -tracks.GridM}, geom.Dir(0), easyM), straightM: tracks.GridM}
	return s.footprint.admitsStraight(straight, s.road.lengthM+r.lengthM, s.radiusM)
}

// loop returns the track with the first route that proves sound, of the given one and those that follow it.
func (s *search) loop(r *route, like look) (tracks.Track, error) {
	for checked := 1; r != nil; checked++ {
		loop := appendPlan(s.road.track, like, r.plan(), r.lengthM)
		if s.why = s.road.check(loop, r.lengthM); s.why == nil {
			return loop, nil
		}
		if checked == maxLoopsChecked {
			break
		}
		r = s.next()
	}
	return tracks.Track{}, s.why
}

// next returns another route that reaches the start line, or nil.
func (s *search) next() *route {
	for ; len(s.queue) > 0 && s.legsLeft > 0; s.legsLeft-- {
		if s.legsLeft == maxLegsTried-legsBeforeDoubt && s.footprint.shutsIn(s.road.track.End().Pos, s.radiusM) {
			break
		}
		r := s.queue.Pop()
		key := s.arrivalOf(r)
		if s.settled[key] || !s.hasRoom(r) {
			continue
		}
		if r.circle == startLine {
			return r
		}
		s.settled[key] = true
		s.extend(r)
	}
	return nil
}

func newSearch(road *openRoad, like look, runInM float64) *search {
	first, last, end := like.first, like.last, road.track.End()
	s := &search{
		road: road, footprint: footprintOf(road),
		runInM: runInM, mostM: math.Inf(1), legsLeft: maxLegsTried,
		why: errors.New("no new road fits between its end and its start without crossing it; " +
			"lead the end out into the open, and leave room behind the start"),
		radiusM: max(first.WidthM, last.EndWidthM)/2 + max(vergeM(first), vergeM(last)) + marginM,
		leastM:  max(100*math.Abs(end.HeightM)/maxSlopePct, tracks.MinLengthM+1-road.lengthM),
	}
	// A U-turn must leave room between its two sides.
	leastRadiusM := math.Ceil(max(like.tightestM, 1.15*s.radiusM))
	bends := func(pos, dir geom.Vec, radiiM ...float64) {
		for _, radiusM := range radiiM {
			radiusM = max(radiusM, leastRadiusM)
			s.circles = append(s.circles, circleAt(pos, dir, radiusM), circleAt(pos, dir, -radiusM))
		}
	}
	startDir, endDir := geom.Dir(0), geom.Dir(end.Heading)
	bends(startDir.Scale(-runInM), startDir, leastRadiusM, easyM, sweepingM)
	s.lastOnes = len(s.circles)
	bends(end.Pos, endDir, leastRadiusM, easyM, sweepingM)
	for i := s.lastOnes; i < len(s.circles); i++ {
		s.queue.Push(0, &route{leg: s.circles[i].round(end.Heading, end.Heading), circle: i})
	}
	// Either end may have to run straight before it has room to turn, or to gain length.
	for _, runM := range []float64{25, 60, 130, max(s.leastM/2, 250)} {
		bends(startDir.Scale(-runInM-runM), startDir, leastRadiusM, easyM)
		bends(end.Pos.Along(endDir, runM), endDir, leastRadiusM, easyM)
	}
	s.addDetours()
	s.settled = make([]bool, (len(s.circles)+1)*arrivalsPerCircle)
	return s
}

// addDetours rings the road's ends and its bends, which are the only places where a short route turns.
func (s *search) addDetours() {
	discs := s.footprint.discs
	chosen := []disc{discs[0]}
	turned := 0.0
	for i, d := range discs {
		turned += float64(stepM * math.Abs(s.road.course.CurvatureAt(d.alongM)))
		if (d.alongM-chosen[len(chosen)-1].alongM)*turned/8 > bulgeM || i == len(discs)-1 {
			chosen, turned = append(chosen, d), 0
		}
	}
	// A long track gets fewer and wider rings.
	stride := 1 + len(chosen)/maxDetours
	for i := 0; i < len(chosen)+stride-1; i += stride {
		d := chosen[min(i, len(chosen)-1)]
		radiusM := math.Ceil(d.radiusM + s.radiusM + float64(detourMarginM*min(stride*stride, 30)))
		s.circles = append(s.circles, circle{d.pos, radiusM}, circle{d.pos, -radiusM})
	}
}

func vergeM(s tracks.Segment) float64 {
	return max(s.Left.KerbM+s.Left.RunOffM, s.Right.KerbM+s.Right.RunOffM)
}

func (s *search) arrivalOf(r *route) int {
	heading := geom.WrapAngle(r.leg.heading+r.leg.turn) + math.Pi
	quarter, progress := int(heading/(math.Pi/2)), int(arrivalGrades*min(1, (r.lengthM+1)/(s.leastM+1)))
	return (r.circle-startLine)*arrivalsPerCircle + quarter*(arrivalGrades+1) + progress
}

// extend queues every leg that leads on from a route.
func (s *search) extend(r *route) {
	from, heading := s.circles[r.circle], r.leg.heading+r.leg.turn
	freeM := s.footprint.clearArcM(leg{circle: from, heading: heading, turn: math.Copysign(2*math.Pi, from.radiusM)},
		s.road.lengthM+r.lengthM, s.radiusM)
	if l := from.round(heading, 0); r.circle < s.lastOnes && l.arcM() <= freeM {
		l.straightM = s.runInM
		if r.lengthM+l.lengthM() >= s.leastM {
			s.push(r, l, startLine)
		} else {
			s.why = fmt.Errorf("the join must be %.0f m long to make up the height or a lap's least length, and there is "+
				"no room for that; bring the end nearer to the start's height, or lead it out into the open", s.leastM)
		}
	}
	for i, next := range s.circles {
		if l, ok := from.towards(heading, next); ok && i != r.circle && l.arcM() <= freeM {
			s.push(r, l, i)
		}
	}
}

func (s *search) push(before *route, l leg, circle int) {
	r := route{before: before, leg: l, circle: circle, lengthM: before.lengthM + l.lengthM()}
	if s.settled[s.arrivalOf(&r)] {
		return
	}
	r.turn = before.turn + l.turn
	r.leastTurn, r.mostTurn = min(before.leastTurn, r.turn), max(before.mostTurn, r.turn)
	r.costM = before.costM + l.lengthM() + bendCostM + tightnessCost*l.turn/l.circle.radiusM
	restM := 0.0
	if circle != startLine {
		restM = l.at(l.lengthM()).Dist(geom.Vec{X: -s.runInM}) + s.runInM
	}
	if r.lengthM+restM <= s.mostM {
		s.queue.Push(r.costM+float64(heuristicWeight*max(restM, s.leastM-r.lengthM)), new(r))
	}
}

// hasRoom reports whether a route's last leg keeps off the track, and off the route itself.
func (s *search) hasRoom(r *route) bool {
	alongM := s.road.lengthM + r.lengthM - r.leg.lengthM()
	// The arc was tested against the track before the leg was queued.
	if !s.footprint.admitsStraight(r.leg, alongM, s.radiusM) {
		return false
	}
	if r.mostTurn-r.leastTurn < openTurn {
		return true
	}
	earlier := r.before
	if math.Abs(r.leg.turn) >= openTurn { // so the leg may meet itself
		earlier = r
	}
	own := footprint{s.discsOf(earlier), s.radiusM}
	return own.admitsStraight(r.leg, alongM, s.radiusM) && own.clearArcM(r.leg, alongM, s.radiusM) >= r.leg.arcM()
}

// discsOf returns the ground that a route takes. Many legs are tried from the end of one, so it is kept.
func (s *search) discsOf(r *route) []disc {
	if r == nil {
		return nil
	}
	if r.discs == nil {
		l, before := r.leg, s.discsOf(r.before)
		startM := s.road.lengthM + r.lengthM - l.lengthM()
		r.discs = append(make([]disc, 0, len(before)+int(l.lengthM()/stepM)+1), before...)
		d := 0.0
		for ; d < l.arcM(); d += stepM {
			r.discs = append(r.discs, disc{l.at(d), startM + d, s.radiusM})
		}
		for from, dir := l.at(l.arcM()), geom.Dir(l.heading+l.turn); d < l.lengthM(); d += stepM {
			r.discs = append(r.discs, disc{from.Along(dir, d-l.arcM()), startM + d, s.radiusM})
		}
	}
	return r.discs
}

func (r *route) legs() []leg {
	var legs []leg
	for ; r != nil; r = r.before {
		legs = append(legs, r.leg)
	}
	slices.Reverse(legs)
	return legs
}

// gridTurn returns how much a route to the start line turns under the grid.
func (r *route) gridTurn() (turn float64) {
	for leftM := float64(tracks.GridM); r != nil && leftM > 0; r = r.before {
		leftM -= r.leg.straightM
		turn += geom.Clamp(leftM, 0, r.leg.arcM()) / math.Abs(r.leg.circle.radiusM)
		leftM -= r.leg.arcM()
	}
	return turn
}

func (r *route) plan() []tracks.Segment {
	var plan []tracks.Segment
	for _, l := range r.legs() {
		plan = l.appendTo(plan)
	}
	return plan
}

// appendPlan appends a plan to the track, at one slope. Its width changes evenly, and each segment takes its surface
// and sides from the nearer end.
func appendPlan(t tracks.Track, ends look, plan []tracks.Segment, lengthM float64) tracks.Track {
	first, last := ends.first, ends.last
	slopePct, doneM := 0-100*t.End().HeightM/lengthM, 0.0
	widthM := last.EndWidthM
	for i := range plan {
		s, like := &plan[i], last
		if 2*doneM+s.Length() > lengthM {
			like = first
		}
		doneM += s.Length()
		s.WidthM, widthM = widthM, geom.Lerp(last.EndWidthM, first.WidthM, doneM/lengthM)
		if i == len(plan)-1 {
			widthM = first.WidthM
		}
		s.EndWidthM, s.SlopePct, s.Surface = widthM, slopePct, like.Surface
		s.Left, s.Right = sideFor(s.Shape, like.Left), sideFor(s.Shape, like.Right)
	}
	t.Segments = slices.Concat(t.Segments, plan)
	return t
}

// sideFor gives a bend a kerb and a straight none, as tiles have. The barrier stays where it is.
func sideFor(shape tracks.Shape, side tracks.Side) tracks.Side {
	vergeM := side.KerbM + side.RunOffM
	side.KerbM = min(max(side.KerbM, kerbM), vergeM)
	if shape == tracks.Straight {
		side.KerbM = 0
	}
	side.RunOffM = min(vergeM-side.KerbM, tracks.MaxRunOffM)
	return side
}

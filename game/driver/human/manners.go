package human

import (
	"math"

	"ghostline/game/driver/internal/random"
	"ghostline/game/driver/sight"
	"ghostline/internal/geom"
)

// attitude is how a person treats other cars. Everyone tries to get round one that has nearly stopped.
type attitude uint8

const (
	ignores attitude = iota // keeps to their line, and brakes too late to spare the car ahead a nudge
	follows                 // stays behind a car that is not much slower
	passes
	shies // gives others a wide berth, and lifts while one is alongside
)

// manners is how a person reacts to traffic.
type manners struct {
	sight.Spacing
	attitude attitude
	swerve   float64 // m/s at which their aim moves across
	tows     bool    // on a straight they move in behind a car, for its slipstream
	asideM   float64 // how far traffic has moved it
}

func drawManners(d random.Source, lagS float64) manners {
	m := manners{
		Spacing:  sight.Spacing{SideM: d.Between(0.7, 1.5), HeadwayS: lagS + d.Skewed(-0.05, 0.6)},
		attitude: random.Pick(d, ignores, follows, follows, passes, passes, passes, passes, shies),
		swerve:   d.Between(3, 8),
	}
	switch m.attitude {
	case ignores:
		m.HeadwayS = mul(lagS, 0.5)
	case shies:
		m.SideM += d.Between(0.4, 1.2)
	}
	return m
}

// drawTowing decides whether the person seeks a slipstream, and how long they stay in it.
func (m *manners) drawTowing(d random.Source, keen bool) {
	m.tows = m.attitude != shies && (keen || d.Chance(0.4))
	m.Slingshots = m.tows && d.Chance(0.7)
}

// react sets the scene's shift from the person's own aim and the traffic, and returns the speed that traffic allows.
func (m *manners) react(sc *scene, aimM, wantMPS float64) (mostMPS float64) {
	onLine, here := sc.route.offsetAt(sc.Along), sc.route.at(sc.Along)
	want := geom.Clamp(onLine+aimM, -here.roomM, here.roomM)
	lane := want
	mostMPS = noLimitMPS
	if sc.Count > 0 {
		lane, mostMPS = m.negotiate(sc, want, wantMPS)
	}
	m.asideM = approach(m.asideM, lane-want, m.swerve)
	sc.shiftM = want + m.asideM - onLine
	return mostMPS
}

func (m *manners) negotiate(sc *scene, want, wantMPS float64) (lane, mostMPS float64) {
	const edgeM, patientMPS, nudgeMPS = 1.4, 7, 2.5
	road := sc.route.course.At(sc.in(0.5))
	roomM := max(road.HalfWidth-edgeM, math.Abs(want))
	lo, hi := -roomM, roomM
	if offset, ok := sc.Tow(); ok && m.tows && sc.flatOut() {
		want = geom.Clamp(offset, lo, hi)
	}
	beside := m.Corridor(&sc.View)
	if m.attitude != ignores {
		lo, hi = geom.Clamp(beside.Left, lo, hi), geom.Clamp(beside.Right, lo, hi)
	}
	if m.attitude == ignores || m.attitude == follows {
		wantMPS -= patientMPS
	}
	lane = m.Lane(&sc.View, want, wantMPS, lo, hi)
	mostMPS = m.Follow(&sc.View, lane)
	if sight.Trail(sc.route.course, sc.Along) {
		mostMPS = min(mostMPS, m.SingleFile(&sc.View, wantMPS))
	}
	if m.attitude == ignores && mostMPS > slowestMPS {
		mostMPS += nudgeMPS
	}
	if m.attitude == shies && beside != sight.WideOpen {
		mostMPS = min(mostMPS, max(mul(wantMPS, 0.88), slowestMPS))
	}
	return lane, mostMPS
}

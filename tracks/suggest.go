package tracks

import (
	"cmp"
	"errors"
	"math"
	"slices"
)

const (
	sitesEveryM = 10
	sitesTried  = 24 // of each size; each costs a search for overlaps
)

// pitSize is the shape of a suggested lane.
type pitSize struct{ inM, limitedM, outM, widthM float64 }

// SuggestPit proposes a pit lane for a track, whether or not it has one: beside road that is as straight and level
// as can be found, near the start line, and with its garages clear of the rest of the track. The same track always
// gets the same lane. A loop must meet its start.
func SuggestPit(t Track) (*Pit, error) {
	t.Pit = nil
	bare, err := Compile(t)
	if err != nil {
		return nil, err
	}
	overlapM := bare.overlapM()
	for _, size := range [...]pitSize{{60, 80, 45, DefaultPitWidthM}, {40, 50, 30, 6}, {25, MinPitLimitedM, MinPitRampM, MinPitWidthM}} {
		for _, pit := range bare.pitSites(size) {
			if bare.hasRoomFor(&pit, overlapM) {
				return &pit, nil
			}
		}
	}
	return nil, errors.New("the track has no room for a pit lane; give it 100 m of gentle road with open ground beside it")
}

// WithPit returns the course itself if it has a pit lane, and otherwise the same road with the suggested one.
func (c *Course) WithPit() (*Course, error) {
	if c.Lane != nil {
		return c, nil
	}
	t := c.Track
	pit, err := SuggestPit(t)
	if err != nil {
		return nil, err
	}
	t.Pit = pit
	return Compile(t)
}

// pitSites returns the best places for a lane of one size, the best first.
func (c *Course) pitSites(size pitSize) []Pit {
	type site struct {
		pit  Pit
		cost float64
	}
	lengthM := size.inM + size.limitedM + size.outM
	lastM := c.FinishM - lengthM
	if c.Track.Closed {
		lastM = c.LengthM - 1
	}
	var sites []site
	for entry := c.StartM; entry <= lastM; entry += sitesEveryM {
		at := func(intoM float64) float64 { return math.Floor(c.Wrap(entry + intoM)) }
		for _, left := range [...]bool{false, true} {
			pit := Pit{left, size.widthM, DefaultPitLimitKPH, entry, at(size.inM), at(size.inM + size.limitedM), at(lengthM)}
			if cost := c.siteCost(&pit, size); !math.IsInf(cost, 1) {
				sites = append(sites, site{pit, cost})
			}
		}
	}
	slices.SortStableFunc(sites, func(a, b site) int { return cmp.Compare(a.cost, b.cost) })
	var pits []Pit
	for _, s := range sites[:min(len(sites), sitesTried)] {
		pits = append(pits, s.pit)
	}
	return pits
}

// siteCost is about the number of radians that the road turns through beside a lane, with something added for all
// else that makes a poor site.
func (c *Course) siteCost(pit *Pit, size pitSize) float64 {
	const (
		stepM, marginM                  = 5, 30 // cars need some road to cross over before the lane, and to settle after it
		marginShare, tiltCost, lineCost = 0.3, 0.03, 0.002
		farFromLineM, tightestM         = 300, 30
	)
	lengthM := size.inM + size.limitedM + size.outM
	cost := float64(lineCost * min(math.Abs(c.Gap(c.StartM, pit.LimitStartM+float64(size.limitedM/2))), farFromLineM))
	for into := -marginM * 1.0; into <= lengthM+marginM; into += stepM {
		i, _ := c.Index(pit.EntryM + into)
		p := &c.Points[i]
		here := math.Abs(p.Curvature) + float64(tiltCost*(math.Abs(p.Slope)+math.Abs(p.Bank)))
		switch {
		case into < 0 || into > lengthM:
			here *= marginShare
		case math.Abs(p.Curvature) > 1.0/tightestM && size.widthM > MinPitWidthM:
			return math.Inf(1)
		}
		if p.Curvature != 0 && (p.Curvature < 0) != pit.Left {
			here *= 1.2 // cars that run wide would meet a lane on the outside
		}
		cost += float64(here * stepM)
	}
	return cost
}

// hasRoomFor reports whether a lane and its garages fit beside a course that has none, and so much overlap.
func (c *Course) hasRoomFor(pit *Pit, overlapM float64) bool {
	withPit := *c
	withPit.Points = slices.Clone(c.Points)
	if pit.validate(c.LengthM, c.Track.Closed) != nil || withPit.layLane(pit) != nil {
		return false
	}
	for i := range withPit.Points {
		if p := &withPit.Points[i]; withPit.Lane.Limited(withPit.IntoLane(float64(float64(i) * c.SpacingM))) {
			reach := float64(withPit.Lane.Side * GarageDepthM)
			p.LeftWall, p.RightWall = p.LeftWall+min(reach, 0), p.RightWall+max(reach, 0)
		}
	}
	return withPit.overlapM() <= overlapM
}

func (c *Course) overlapM() float64 {
	total := 0.0
	for _, o := range c.Overlaps() {
		total += o.ToM - o.FromM
	}
	return total
}

package ui

import (
	"ghostline/lab/estimate"
	"ghostline/tracks"
	"ghostline/ui/internal/editor"
	planview "ghostline/ui/internal/plan"
)

// findings are what takes too long to work out on the frame.
type findings struct {
	revision    int
	problems    []editor.Problem
	estimates   []estimate.Estimate
	noEstimates error
	estimator   *estimate.Estimator
}

// survey keeps findings on the newest track, and skips those that a drag has passed through meanwhile.
type survey struct {
	findings
	known   bool
	pending chan findings
}

func (s *survey) follow(revision int, t tracks.Track, road *planview.Road) {
	select {
	case s.findings = <-s.pending:
		s.known, s.pending = true, nil
	default:
	}
	if s.pending != nil || s.known && s.revision == revision {
		return
	}
	pending, estimator := make(chan findings, 1), s.estimator
	s.pending = pending
	go func() {
		found := findings{revision: revision, problems: editor.Problems(road.Course, road.LengthM), estimator: estimator}
		if estimator == nil {
			found.estimator, found.noEstimates = estimate.New()
		}
		if found.noEstimates == nil {
			found.estimates, found.noEstimates = found.estimator.Track(t)
		}
		pending <- found
	}()
}

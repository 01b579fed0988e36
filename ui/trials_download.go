package ui

import (
	"fmt"

	"ghostline/game/replay"
	"ghostline/net/wire"
	"ghostline/tracks"
	"ghostline/ui/internal/home"
	"ghostline/ui/internal/paint"
	"ghostline/ui/internal/trial"
)

// challenge is a record from a server, to be raced against.
type challenge struct {
	home.Download
	name  string
	rival *trial.Rival // nil until the replay has been verified
}

func newVenue(course *tracks.Course) *venue {
	return &venue{preview: preview{course: course, outline: paint.NewOutline(course)}, key: trial.KeyOf(course.Track)}
}

// downloadedVenues returns a row for each kept record that can be read. The list of replays tells of the others.
func downloadedVenues(folder *home.Folder) (venues []*venue, err error) {
	downloads, err := folder.Downloads()
	for _, d := range downloads {
		if r, err := replay.Load(d.Path); err == nil && d.Car >= 0 && d.Car < len(r.Entrants) {
			v := newVenue(r.Race.Course)
			v.challenge = &challenge{Download: d, name: wire.Clean(r.Entrants[d.Car].Name, wire.MaxNameRunes)}
			venues = append(venues, v)
		}
	}
	return venues, err
}

// drive starts a trial. A kept record is verified first, since its file or the physics may have changed.
func (s *trials) drive(a *app, v *venue) {
	t, c := &timeTrial{trials: s, venue: v}, v.challenge
	if c == nil || c.rival != nil {
		t.start(a)
		return
	}
	var rival *trial.Rival
	var err error
	a.work(task{job: func() error {
		var r *replay.Replay
		if r, err = replay.Load(c.Path); err == nil {
			rival, err = trial.RivalFrom(a.life, r, c.Car, c.LapMS)
		}
		return nil
	}, then: func(error) {
		if c.rival = rival; err != nil {
			s.report(fmt.Errorf("cannot race this record: %w", err))
		} else {
			t.start(a)
		}
	}})
}

// newChallenge returns a trial against a verified record, which leads back to the standings. It waits for the disk.
func newChallenge(a *app, playerName string, course *tracks.Course, rival *trial.Rival, standings origin) *timeTrial {
	s, v := newTrials(a).(*trials), newVenue(course)
	v.challenge = &challenge{name: rival.Record.Name, rival: rival}
	if books := s.readBooks(playerName, []*venue{v}); books != nil {
		v.book = books[0]
	}
	go driveTargets(a.life, []*venue{v})
	return &timeTrial{trials: s, venue: v, standings: standings}
}

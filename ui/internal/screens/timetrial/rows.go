package timetrial

import (
	"context"
	"fmt"
	"slices"

	"ghostline/game"
	"ghostline/game/replay"
	"ghostline/net/wire"
	"ghostline/tracks"
	"ghostline/tracks/lookup"
	"ghostline/ui/internal/catalogue"
	"ghostline/ui/internal/datafolder"
	"ghostline/ui/internal/laptime"
	"ghostline/ui/internal/launch"
	"ghostline/ui/internal/paint"
	"ghostline/ui/internal/screens/connect"
	"ghostline/ui/internal/shell"
	"ghostline/ui/internal/widget"
)

// challenge is a record from a server, to be raced against.
type challenge struct {
	datafolder.Download
	name  string
	rival *laptime.Rival // nil until the replay has been verified
}

func newRow(course *tracks.Course) *trackRow {
	return &trackRow{Track: catalogue.NewTrack(course), class: game.Classic, key: laptime.KeyOf(course.Track)}
}

// downloadedRows returns a row for each kept record that can be read. The list of replays tells of the others.
func downloadedRows(folder *datafolder.Folder) (rows []*trackRow, err error) {
	downloads, err := folder.Downloads()
	for _, d := range downloads {
		if r, err := replay.Load(d.Path); err == nil && d.Car >= 0 && d.Car < len(r.Entrants) {
			v := newRow(r.Race.Course).in(r.Race.Class)
			v.challenge = &challenge{Download: d, name: wire.Clean(r.Entrants[d.Car].Name, wire.MaxNameRunes)}
			rows = append(rows, v)
		}
	}
	return rows, err
}

// drive starts a trial. A kept record is verified first, since its file or the physics may have changed.
func (s *trackList) drive(win *shell.Window, v *trackRow) {
	t, c := &timeTrial{list: s, row: v}, v.challenge
	if c == nil || c.rival != nil {
		t.start(win)
		return
	}
	shell.Compute(win.Jobs, shell.Loading, func(ctx context.Context) (*laptime.Rival, error) {
		r, err := replay.Load(c.Path)
		if err != nil {
			return nil, err
		}
		return laptime.RivalFrom(ctx, r, c.Car, c.LapMS)
	}, func(rival *laptime.Rival, err error) {
		c.rival = rival
		if err != nil {
			s.Folder.Report(fmt.Errorf("cannot race this record: %w", err))
		} else {
			t.start(win)
		}
	})
}

// Challenge returns what starts a time trial against a verified record, which leads back to the standings. It waits
// for the disk.
func Challenge(launcher *launch.Launcher, playerName string, race *game.Race, rival *laptime.Rival, standings connect.Origin) func(*shell.Window) {
	s, v := newList(launcher), newRow(race.Course).in(race.Class)
	v.challenge = &challenge{name: rival.Record.Name, rival: rival}
	if boards := s.readBoards(playerName, []*trackRow{v}); boards != nil {
		v.boards = boards[0]
	}
	t := &timeTrial{list: s, row: v, standings: standings}
	return func(win *shell.Window) {
		driveTargets(win, v)
		t.start(win)
	}
}

// generatedRow returns the list's row for a kind of track, at one of its numbers.
func generatedRow(kind lookup.Kind, number uint64) (*trackRow, error) {
	course, err := catalogue.Course(kind.Name(number))
	if err != nil {
		return nil, err
	}
	v := newRow(course)
	v.kind, v.number = kind, number
	return v, nil
}

// renumber lets the player turn the selected row into another track of its kind, with that one's records and targets.
func (s *trackList) renumber(win *shell.Window, r paint.Rect) {
	row := s.picks.Selected()
	old := s.rows[row]
	number := s.picker.Pick(&win.Form, r, old.number)
	if f := &win.Form; f.Focused() == s.picks.ID { // Down would leave the row before it reached the picker
		if f.Take(widget.Left) {
			number = catalogue.StepNumber(number, -1)
		} else if f.Take(widget.Right) {
			number = catalogue.StepNumber(number, 1)
		}
	}
	if number == old.number {
		return
	}
	v, err := generatedRow(old.kind, number)
	if err != nil {
		s.Folder.Report(err)
		return
	}
	s.rows, s.fresh = slices.Clone(s.rows), false
	s.rows[row] = v.in(old.class)
}

package room

import (
	"slices"
	"strings"
	"testing"
	"time"

	"ghostline/game"
	"ghostline/net/client"
	"ghostline/net/wire"
	"ghostline/server/migration"
	"ghostline/tracks"
	"ghostline/tracks/format"
)

// sprints returns a short course of another length for each name.
func sprints(t *testing.T, names ...string) (courses []*tracks.Course) {
	for i, name := range names {
		course, err := tracks.Compile(tracks.Track{Name: name, Segments: []tracks.Segment{tracks.StraightTile(400 + 10*float64(i))}})
		if err != nil {
			t.Fatal(err)
		}
		courses = append(courses, course)
	}
	return courses
}

func (m *machine) choose(track string) {
	choice := m.Status().Lobby.Choice
	choice.Track = track
	m.Request(wire.Request{Choose: &choice})
	m.lan.until(track, func() bool { return m.Status().Lobby.Choice.Track == track })
}

func (m *machine) quit() {
	m.Leave()
	m.own.Close()
}

func (m *machine) heard(words string) bool {
	return slices.ContainsFunc(m.Status().Chat, func(l wire.ChatLine) bool { return strings.Contains(l.String(), words) })
}

func TestTheBackupInheritsTheTrackThatWasChosenLast(t *testing.T) {
	t.Parallel()
	courses := sprints(t, tracks.DefaultName, "one", "two") // the first only has a built-in track's name
	for _, last := range courses {
		for _, killed := range []bool{false, true} {
			n := newLAN(t, func(c *Config) { c.Course = courses[0] }, "a", "b")
			a, b := n.machines[0], n.machines[1]
			n.room().lobby.catalogue.offer(courses)
			for _, name := range []string{"one", "two", last.Track.Name} {
				a.choose(name)
			}
			if killed {
				n.run(2 * time.Second)
				a.dead = true
			} else {
				a.quit()
			}
			n.until("the take-over", func() bool { return b.Status().Hosting.IsValid() })
			if got := n.room().lobby.settings.Course; got.Track.Name != last.Track.Name || got.LengthM != last.LengthM {
				t.Errorf("%s, killed %t: inherited %s, of %.0f m", last.Track.Name, killed, got.Track.Name, got.LengthM)
			}
		}
	}
}

func TestAHostThatDiesBetweenTrackAndStateLeavesTheOldTrack(t *testing.T) {
	courses := sprints(t, "one", "two")
	n := newLAN(t, func(c *Config) { c.Course = courses[0] }, "a", "b")
	backup := n.ports[1].backup
	if err := backup.Keep((&migration.Update{Setup: &migration.Setup{Track: format.Encode(courses[1].Track)}}).Encode()); err != nil {
		t.Fatal(err)
	}
	if room, err := TakeOver(Config{}, backup.TakeOver(), n.ports[1].net.Server(), time.Time{}); err != nil || room.lobby.settings.Course.Track.Name != "one" {
		t.Errorf("no room on the old track: %v", err)
	}
}

func TestAChampionshipOutlivesTheTracksThatLeftWithItsHost(t *testing.T) {
	t.Parallel()
	n := newLAN(t, func(c *Config) { c.Laps, c.Rounds, c.Bots, c.MinPlayers = 1, 3, 0, 1 }, "a", "b")
	a, b := n.machines[0], n.machines[1]
	n.room().lobby.catalogue.offer(sprints(t, "one", "two", "three"))
	a.choose("one")
	n.race(0)
	n.finish(a, b)
	n.race(time.Second)
	a.quit()
	n.finish(b)
	n.race(0)
	n.finish(b)
	table := b.Status().Lobby.Championship
	if _, builtin := tracks.Builtin(table.Tracks[2]); !builtin || table.Raced != 3 || table.Tracks[0] != "one" {
		t.Errorf("%+v", table)
	}
	for round, report := range n.reports {
		if report.Result.Track != table.Tracks[round] {
			t.Errorf("round %d of %v was raced on %s", round+1, table.Tracks, report.Result.Track)
		}
	}
	if !b.heard("left with the host") || !b.heard("is the champion") || b.heard("Cannot") {
		t.Errorf("the chat reads %v", b.Status().Chat)
	}
}

func TestAHostWhoQuitsAtAnyMomentLeavesNoGuestWaiting(t *testing.T) {
	t.Parallel()
	for after, promised := time.Duration(0), false; !promised; after += game.TickDuration {
		n := newLAN(t, nil, "a")
		a := n.machines[0]
		b := n.machine("b").join(a.own.addr, "")
		n.run(after)
		promised = a.Status().Backup != 0
		a.quit()
		n.run(time.Second)
		if status := b.Status(); !status.Hosting.IsValid() && (promised || status.Phase != client.Closed) {
			t.Errorf("after %v, with a backup promised %t: %+v", after, promised, status)
		}
		if after > time.Second {
			t.Fatal("the host never heard of a backup")
		}
	}
}

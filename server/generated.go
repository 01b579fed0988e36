package server

import (
	"bytes"

	"ghostline/net/wire"
	"ghostline/tracks"
	"ghostline/tracks/format"
	"ghostline/tracks/named"
)

// generateEveryTicks keeps a leader who leafs through generated tracks from filling the room's time with them. The
// room keeps only the one that is chosen.
const generateEveryTicks = 5

// wish is a leader's newest choice, while it waits for its track to be generated.
type wish struct {
	choice *wire.Choice
	by     wire.PlayerID
	dueAt  int64
}

// choose takes a leader's choice, in place of any that is waiting.
func (r *Room) choose(leader *player, c *wire.Choice) {
	r.wish.choice, r.wish.by = c, leader.ID
	if !r.menu.mustGenerate(c, &r.config.Settings) || r.ticks >= r.wish.dueAt {
		r.grantWish()
	}
}

func (r *Room) grantWish() {
	c := r.wish.choice
	if c == nil {
		return
	}
	if r.menu.mustGenerate(c, &r.config.Settings) {
		r.wish.dueAt = r.ticks + generateEveryTicks
	}
	r.wish.choice, r.changed = nil, true
	if err, leader := r.menu.choose(*c, &r.config.Settings), r.find(r.wish.by); err != nil && leader != nil {
		r.tell(leader, err.Error())
	}
}

func (m *menu) mustGenerate(c *wire.Choice, s *Settings) bool {
	_, _, generated := wire.Generated(m.tracks, c.Track)
	return generated && c.Track != trackLabel(s.Course)
}

// isGenerated reports whether anyone could make a course from its name. One that has been edited is the host's own.
func isGenerated(c *tracks.Course) bool {
	if _, _, ok := named.Split(c.Track.Name); !ok {
		return false
	}
	track, err := named.Track(c.Track.Name)
	return err == nil && bytes.Equal(format.Encode(track), format.Encode(c.Track))
}

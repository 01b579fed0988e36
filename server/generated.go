package server

import (
	"bytes"

	"ghostline/net/reason"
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
	start  bool // a race waits for it
}

// choose takes a leader's choice, in place of any that is waiting.
func (r *Room) choose(leader *player, c *wire.Choice) {
	r.wish.choice, r.wish.by = c, leader.ID
	if !r.costly(c) || r.ticks >= r.wish.dueAt {
		r.grantWish()
	}
}

func (r *Room) grantWish() {
	c := r.wish.choice
	if c == nil || !r.prepared(c.Track) {
		return
	}
	if r.costly(c) {
		r.wish.dueAt = r.ticks + generateEveryTicks
	}
	r.wish.choice, r.changed = nil, true
	if err, leader := r.menu.choose(*c, &r.config.Settings), r.find(r.wish.by); err != nil && leader != nil {
		r.tell(leader, reason.Of(err))
	}
}

// prepared reports whether the room could move to a track at once. If not, its hall begins to make it.
func (r *Room) prepared(track string) bool {
	return r.terms.Prepared == nil || r.menu.offered[track] != nil || track == trackLabel(r.config.Course) || !r.menu.has(track) || r.terms.Prepared(track)
}

// costly reports whether a choice takes long enough to be rationed. To check a stranger's, a pit lane may be laid.
func (r *Room) costly(c *wire.Choice) bool {
	return r.menu.mustGenerate(c, &r.config.Settings) || r.terms.Limited && c.Damage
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

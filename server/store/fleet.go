package store

import (
	"crypto/sha256"
	"encoding/json"
	"errors"
	"fmt"
	"slices"
)

const (
	// outboxBytes is about the most that one call of Outbox reads.
	outboxBytes = 4 << 20
	// maxParts is how many parts may wait for their races, the oldest going first: a whole replay from each of 100 servers.
	maxParts = 500
)

// Outbox returns the oldest messages that have not been published, in the order in which to publish them. The limit
// does not count the parts of replays. It returns fewer if they are large, so only an empty answer means that there
// are no more.
func (s *Store) Outbox(limit int) (messages []Message, err error) {
	err = s.read(func(t *tx) {
		var m Message
		t.each(`SELECT id, message FROM transfers WHERE NOT published ORDER BY rowid LIMIT ?`, []any{rows(limit)}, []any{&m.ID, &m.Data}, func() {
			messages = append(messages, m)
		})
		bytes := 0
		for _, id := range t.texts(`SELECT id FROM races WHERE published = 0 ORDER BY n LIMIT ?`, rows(limit)-len(messages)) {
			if bytes >= outboxBytes {
				break
			}
			for _, m := range t.messages(id) {
				messages = append(messages, m)
				bytes += len(m.Data)
			}
		}
	})
	if err != nil {
		return nil, err
	}
	return messages, nil
}

// messages returns a race's messages, with its replay if that is held.
func (t *tx) messages(id string) []Message {
	b := body{Race: new(Race)}
	var text, file []byte
	t.row(`SELECT races.race, counted = ?, file FROM races LEFT JOIN replays ON replays.race = id WHERE id = ?`, []any{alone, id}, &text, &b.Rated, &file)
	t.fail(json.Unmarshal(text, b.Race))
	messages, err := b.messages(file)
	t.fail(err)
	return messages
}

// Unpublished returns how many messages are in the outbox.
func (s *Store) Unpublished() (n int, err error) {
	err = s.read(func(t *tx) {
		t.row(`SELECT (SELECT count(*) FROM races WHERE published = 0) + (SELECT count(*) FROM transfers WHERE NOT published)`, nil, &n)
	})
	return n, err
}

// MarkPublished takes messages out of the outbox, once the stream has acknowledged them.
func (s *Store) MarkPublished(ids ...string) error {
	return s.write(func(t *tx) {
		for _, id := range ids {
			t.exec(`UPDATE races SET published = 1 WHERE id = ?`, id)
			t.exec(`UPDATE transfers SET published = 1 WHERE id = ?`, id)
			s.forgetResult(t, id)
		}
	})
}

// Cursor returns the sequence of the last message that was applied from a stream, or 0. The stream's identity must
// change when it is made anew, as the time of its creation does. A new identity starts the cursor again, and puts
// back into the outbox whatever was published to the old stream but never came back.
func (s *Store) Cursor(stream string) (sequence uint64, err error) {
	err = s.write(func(t *tx) {
		if t.exec(`UPDATE state SET stream = ?1, sequence = 0 WHERE stream != ?1`, stream) > 0 {
			t.exec(`UPDATE races SET published = 0 WHERE counted IN (0, 3)`)
			t.exec(`UPDATE transfers SET published = 0 WHERE NOT applied`)
		}
		sequence = uint64(t.number(`SELECT sequence FROM state`))
	})
	return sequence, err
}

// Apply counts a Message's Data from the stream that Cursor was last given, this server's own included, and moves
// the cursor to its sequence in the same commit. Messages must come in the stream's order. One whose id has been
// applied changes nothing. After ErrUnreadable go on to the next message; after any other error try this one again.
func (s *Store) Apply(data []byte, sequence uint64) (changes []Change, err error) {
	if !s.options.Fleet {
		return nil, errors.New("the store was not opened for a fleet")
	}
	b, file, unreadable := decode(data)
	if errors.Is(unreadable, ErrNewer) {
		return nil, unreadable
	}
	var backlog bool
	err = s.write(func(t *tx) {
		// A replay that found the queue full would count on other servers and not here. A fifth is left for Save.
		backlog = b.Race != nil && (len(file) > 0 || b.ReplayBytes > 0) && t.queued() >= s.limits.queued-s.limits.queued/5
		if backlog {
			return
		}
		t.exec(`UPDATE state SET sequence = max(sequence, ?)`, int64(sequence))
		switch {
		case b.Race != nil:
			changes = s.applyRace(t, b, file)
		case b.Transfer != nil:
			s.applyTransfer(t, b.Transfer)
		case b.Part != nil && len(file) <= partBytes && !t.knows(b.Part.Race):
			t.exec(`INSERT OR REPLACE INTO replay_parts VALUES (?, ?, coalesce(?, x''))`, b.Part.Race, b.Part.Start, file)
			t.exec(`DELETE FROM replay_parts WHERE rowid IN (SELECT rowid FROM replay_parts ORDER BY rowid DESC LIMIT -1 OFFSET ?)`, maxParts)
		}
	})
	if err != nil {
		return nil, err
	}
	if backlog {
		return nil, ErrBacklog
	}
	s.wakeVerifier()
	return changes, unreadable
}

func (s *Store) applyRace(t *tx, b body, file []byte) []Change {
	fresh := t.exec(`UPDATE races SET counted = ?, published = 1 WHERE id = ? AND counted = ?`, agreed, b.Race.ID, waiting) > 0
	if fresh {
		s.forgetLaps(t, b.Race.Track.Board())
		s.forgetResult(t, b.Race.ID)
	} else {
		if b.ReplayBytes > 0 && !t.knows(b.Race.ID) {
			file = s.joinParts(t, b)
		}
		if len(file) > 0 && !s.mayMakeBoard(t, b.Race) {
			file = nil
		}
		fresh = s.insert(t, b.Race, file, agreed, true)
	}
	if !fresh || b.Rated {
		return nil
	}
	return s.rate(t, b.Race, agreed)
}

// joinParts takes out the parts of a race's replay, and returns it if it is whole.
func (s *Store) joinParts(t *tx, b body) (file []byte) {
	var start int
	var data []byte
	t.each(`SELECT start, data FROM replay_parts WHERE race = ?1 AND start < ?2 ORDER BY start`, []any{b.Race.ID, s.limits.fileBytes}, []any{&start, &data}, func() {
		if start == len(file) {
			file = append(file, data...)
		}
	})
	t.exec(`DELETE FROM replay_parts WHERE race = ?`, b.Race.ID)
	if len(file) != b.ReplayBytes {
		s.options.Log.Warn("the stream no longer holds all of a replay, so its laps do not count here", "race", b.Race.ID)
		return nil
	}
	return file
}

func (s *Store) applyTransfer(t *tx, from *transfer) {
	if t.exec(`INSERT INTO transfers VALUES (?, 1, 1, NULL)
		ON CONFLICT DO UPDATE SET applied = 1, published = 1, message = NULL WHERE NOT applied`, from.ID) == 0 {
		return
	}
	for _, won := range from.Scores {
		t.add(won, agreed)
	}
	t.forgetPlayers(s.limits.players)
}

// joinFleet takes out of the ratings all that did not come from the stream, and sends it round through the stream.
func (t *tx) joinFleet() {
	var scores []score
	var won score
	t.each(`SELECT key, name, u.points, u.races, u.wins, time FROM unshared u JOIN ratings USING (key) WHERE counted = ? ORDER BY key`,
		[]any{alone}, won.fields(), func() { scores = append(scores, won) })
	for part := range slices.Chunk(scores, transferScores) {
		// The id follows from the scores, so that two copies of one file bring them to the fleet once.
		id := fmt.Sprintf("ratings-%.16x", sha256.Sum256(fmt.Append(nil, part)))
		data, err := body{Transfer: &transfer{id, part}}.encode(nil)
		t.fail(err)
		t.exec(`INSERT INTO transfers VALUES (?, 0, 0, ?) ON CONFLICT DO NOTHING`, id, data)
	}
	if t.exec(`UPDATE ratings SET points = ratings.points - u.points, races = ratings.races - u.races, wins = ratings.wins - u.wins
		FROM (SELECT key, sum(points) points, sum(races) races, sum(wins) wins FROM unshared GROUP BY key) u WHERE u.key = ratings.key`) > 0 {
		t.exec(`DELETE FROM unshared`)
		t.exec(`DELETE FROM ratings WHERE races = 0`)
	}
	t.exec(`UPDATE races SET counted = ? WHERE counted IN (0, 3)`, waiting)
	t.exec(`UPDATE transfers SET applied = ? WHERE applied = ?`, waiting, provisional)
}

// leaveFleet counts what was waiting for the stream, in a way that joinFleet can take back.
func (s *Store) leaveFleet(t *tx) {
	for _, data := range t.texts(`UPDATE transfers SET applied = ? WHERE applied = ? RETURNING message`, provisional, waiting) {
		b, _, err := decode([]byte(data))
		t.fail(err)
		if b.Transfer != nil {
			for _, won := range b.Transfer.Scores {
				t.add(won, provisional)
			}
		}
	}
	for {
		races := t.races(`WHERE counted IN (0, 3) AND counted = ? ORDER BY n LIMIT ?`, waiting, maxRows)
		if len(races) == 0 {
			return
		}
		for _, race := range races {
			s.rate(t, &race, provisional)
			t.exec(`UPDATE races SET counted = ? WHERE id = ?`, provisional, race.ID)
		}
	}
}

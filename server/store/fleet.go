package store

import (
	"crypto/sha256"
	"encoding/json"
	"errors"
	"fmt"
	"slices"
)

// outboxBytes is about the most that one call of Outbox reads.
const outboxBytes = 4 << 20

// Outbox returns the oldest messages that have not been published, in the order in which to publish them. It returns
// fewer than the limit if they are large, so only an empty answer means that there are no more.
func (s *Store) Outbox(limit int) (messages []Message, err error) {
	err = s.read(func(t *tx) {
		var m Message
		t.each(`SELECT id, message FROM transfers WHERE NOT published ORDER BY rowid LIMIT ?`, []any{rows(limit)}, []any{&m.ID, &m.Data}, func() {
			messages = append(messages, m)
		})
		bytes := 0
		for _, id := range t.texts(`SELECT id FROM races WHERE published = 0 ORDER BY n LIMIT ?`, rows(limit)-len(messages)) {
			if bytes < outboxBytes {
				data := t.message(id)
				messages, bytes = append(messages, Message{id, data}), bytes+len(data)
			}
		}
	})
	if err != nil {
		return nil, err
	}
	return messages, nil
}

// message returns a race's message, with its replay if that is held.
func (t *tx) message(id string) []byte {
	b := body{Race: new(Race)}
	var text, file []byte
	t.row(`SELECT races.race, counted = ?, file FROM races LEFT JOIN replays ON replays.race = id WHERE id = ?`, []any{alone, id}, &text, &b.Rated, &file)
	t.fail(json.Unmarshal(text, b.Race))
	data, err := b.encode(file)
	t.fail(err)
	return data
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
	err = s.write(func(t *tx) {
		t.exec(`UPDATE state SET sequence = max(sequence, ?)`, int64(sequence))
		if b.Race != nil {
			changes = s.applyRace(t, b, file)
		} else if b.Transfer != nil {
			s.applyTransfer(t, b.Transfer)
		}
	})
	if err != nil {
		return nil, err
	}
	s.nudge()
	return changes, unreadable
}

func (s *Store) applyRace(t *tx, b body, file []byte) []Change {
	fresh := t.exec(`UPDATE races SET counted = ?, published = 1 WHERE id = ? AND counted = ?`, agreed, b.Race.ID, waiting) > 0
	if fresh {
		s.forgetLaps(t, b.Race.Track.Board())
		s.forgetResult(t, b.Race.ID)
	} else {
		text, err := json.Marshal(b.Race)
		t.fail(err)
		if len(file) > 0 && !s.mayMakeBoard(t, b.Race) {
			file = nil
		}
		fresh = s.insert(t, b.Race, text, file, agreed, true)
	}
	if !fresh || b.Rated {
		return nil
	}
	return s.rate(t, b.Race, agreed)
}

func (s *Store) applyTransfer(t *tx, from *transfer) {
	if t.exec(`INSERT INTO transfers VALUES (?, 1, 1, NULL)
		ON CONFLICT DO UPDATE SET applied = 1, published = 1, message = NULL WHERE NOT applied`, from.ID) == 0 {
		return
	}
	for _, won := range from.Scores {
		t.add(won, agreed)
	}
	s.forgetPlayers(t)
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
		if t.fail(err); b.Transfer != nil {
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

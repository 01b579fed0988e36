package store

import "ghostline/internal/database"

// How a race or a transfer has been counted in the ratings. The numbers are stored, and a query must spell them out
// to use a partial index.
const (
	waiting     = iota // not yet: it must come back through the stream
	agreed             // in the stream's order
	alone              // outside a fleet; a fleet is told of the points, and does not rate it again
	provisional        // while it was waiting, by a server that has left its fleet; joining takes the points back
)

// damage finds a result whose last page has been wiped. Only one that is too long for a page of 4,096 bytes can lose
// one unseen, and the rest are not worth parsing.
const damage = `SELECT 1 FROM races WHERE octet_length(race) > 3500 AND NOT json_valid(race)`

// schema is described in docs/host/standings.md. Times are Unix milliseconds, and points are thousandths. The bands count
// the players at each level, so that finding a rank need not count them one by one.
func schema() database.Schema {
	return database.Schema{ID: 0x474c5354, Damage: damage, Steps: []string{`
CREATE TABLE state (
	stream TEXT NOT NULL, sequence INTEGER NOT NULL,
	horizon INTEGER NOT NULL, races INTEGER NOT NULL, players INTEGER NOT NULL,
	replay_bytes INTEGER NOT NULL, probes INTEGER NOT NULL);
INSERT INTO state VALUES ('', 0, 0, 0, 0, 0, 0);

CREATE TABLE races (
	n INTEGER PRIMARY KEY, id TEXT NOT NULL UNIQUE, time INTEGER NOT NULL,
	counted INTEGER NOT NULL, published INTEGER NOT NULL, race TEXT NOT NULL);
CREATE INDEX races_by_time ON races (time);
CREATE INDEX races_unpublished ON races (n) WHERE published = 0;
CREATE INDEX races_unsettled ON races (n) WHERE counted IN (0, 3);

CREATE TABLE ratings (
	key TEXT PRIMARY KEY, name TEXT NOT NULL, points INTEGER NOT NULL,
	races INTEGER NOT NULL, wins INTEGER NOT NULL, time INTEGER NOT NULL) WITHOUT ROWID;
CREATE INDEX ratings_by_points ON ratings (points DESC, key);
CREATE INDEX ratings_by_time ON ratings (time, key);

CREATE TABLE bands (band INTEGER PRIMARY KEY, players INTEGER NOT NULL);
CREATE TRIGGER rating_added AFTER INSERT ON ratings BEGIN
	INSERT INTO bands VALUES (new.points >> 10, 1) ON CONFLICT DO UPDATE SET players = players + 1;
	UPDATE state SET players = players + 1;
END;
CREATE TRIGGER rating_changed AFTER UPDATE OF points ON ratings BEGIN
	UPDATE bands SET players = players - 1 WHERE band = old.points >> 10;
	INSERT INTO bands VALUES (new.points >> 10, 1) ON CONFLICT DO UPDATE SET players = players + 1;
END;
CREATE TRIGGER rating_removed AFTER DELETE ON ratings BEGIN
	UPDATE bands SET players = players - 1 WHERE band = old.points >> 10;
	UPDATE state SET players = players - 1;
END;

CREATE TABLE unshared (
	key TEXT NOT NULL REFERENCES ratings ON DELETE CASCADE, counted INTEGER NOT NULL,
	points INTEGER NOT NULL, races INTEGER NOT NULL, wins INTEGER NOT NULL, PRIMARY KEY (key, counted)) WITHOUT ROWID;
CREATE TABLE transfers (id TEXT PRIMARY KEY, applied INTEGER NOT NULL, published INTEGER NOT NULL, message BLOB);

CREATE TABLE boards (
	id TEXT PRIMARY KEY, name TEXT NOT NULL, hash TEXT NOT NULL, physics INTEGER NOT NULL,
	damage INTEGER NOT NULL, stage INTEGER NOT NULL, races INTEGER NOT NULL, time INTEGER NOT NULL) WITHOUT ROWID;
CREATE INDEX boards_by_time ON boards (time);
CREATE TABLE laps (
	board TEXT NOT NULL REFERENCES boards ON DELETE CASCADE, key TEXT NOT NULL, marked INTEGER NOT NULL,
	name TEXT NOT NULL, ms INTEGER NOT NULL, ghost_ms INTEGER NOT NULL, flagged INTEGER NOT NULL,
	race TEXT NOT NULL, car INTEGER NOT NULL, lap INTEGER NOT NULL, time INTEGER NOT NULL,
	PRIMARY KEY (board, key, marked)) WITHOUT ROWID;
CREATE INDEX laps_by_ms ON laps (board, marked, ms, time, key);

CREATE TABLE replays (race TEXT PRIMARY KEY, board TEXT NOT NULL, queued INTEGER NOT NULL, bytes INTEGER NOT NULL, file BLOB NOT NULL);
CREATE INDEX replays_by_board ON replays (board, queued, race, bytes);
CREATE INDEX replays_queued ON replays (queued) WHERE queued = 1;
CREATE TRIGGER replay_added AFTER INSERT ON replays BEGIN UPDATE state SET replay_bytes = replay_bytes + new.bytes; END;
CREATE TRIGGER replay_removed AFTER DELETE ON replays BEGIN UPDATE state SET replay_bytes = replay_bytes - old.bytes; END;
`, `
CREATE TABLE replay_parts (race TEXT NOT NULL, start INTEGER NOT NULL, data BLOB NOT NULL, PRIMARY KEY (race, start));
`, `
ALTER TABLE boards ADD COLUMN car TEXT NOT NULL DEFAULT '';
`}}
}

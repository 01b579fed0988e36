package study

import (
	"context"
	"database/sql"
	"errors"
	"fmt"
	"net/url"
	"path/filepath"
	"strings"

	"modernc.org/sqlite"
	codes "modernc.org/sqlite/lib"

	"ghostline/tracks/safefile"
)

const (
	applicationID = 0x47685374 // "GhSt"
	busyTimeoutMS = 5000
)

// migrations returns the steps from each version of the database to the next. A released step never changes.
func migrations() []string { return []string{schemaV1} }

const schemaV1 = `
CREATE TABLE studies (
	hash TEXT PRIMARY KEY,
	source TEXT NOT NULL,   -- the study file
	settings TEXT NOT NULL, -- the same, with the defaults filled in
	track TEXT NOT NULL
) STRICT;
CREATE TABLE participants (
	id TEXT PRIMARY KEY,
	code TEXT NOT NULL UNIQUE,
	number INTEGER NOT NULL,
	study TEXT NOT NULL REFERENCES studies,
	simulated INTEGER NOT NULL,
	consented_unix INTEGER NOT NULL,
	paces TEXT,         -- JSON
	trail TEXT NOT NULL -- grows by a random piece with each write, so an older copy's is a prefix of a newer one's
) STRICT;
CREATE TABLE withdrawals (id TEXT PRIMARY KEY) STRICT;
CREATE TABLE passed (
	participant TEXT NOT NULL REFERENCES participants ON DELETE CASCADE,
	page TEXT NOT NULL, race INTEGER NOT NULL, item INTEGER NOT NULL,
	PRIMARY KEY (participant, page, race, item)
) STRICT;
CREATE TABLE answers (
	participant TEXT NOT NULL REFERENCES participants ON DELETE CASCADE,
	race INTEGER NOT NULL, -- 0 for a background question
	question TEXT NOT NULL, value INTEGER NOT NULL,
	PRIMARY KEY (participant, race, question)
) STRICT;
CREATE TABLE comments (
	participant TEXT NOT NULL REFERENCES participants ON DELETE CASCADE,
	race INTEGER NOT NULL, text TEXT NOT NULL,
	PRIMARY KEY (participant, race)
) STRICT;
CREATE TABLE races (
	participant TEXT NOT NULL REFERENCES participants ON DELETE CASCADE,
	race INTEGER NOT NULL, -- 0 for the warm-up
	level TEXT NOT NULL, predictor TEXT NOT NULL, control INTEGER NOT NULL, seed INTEGER NOT NULL,
	build TEXT NOT NULL, model_hash TEXT NOT NULL, driver_hash TEXT NOT NULL, study_hash TEXT NOT NULL,
	result TEXT NOT NULL,   -- JSON
	frame_ms TEXT NOT NULL, -- JSON
	replay BLOB,
	PRIMARY KEY (participant, race)
) STRICT;
CREATE TABLE outages (
	participant TEXT NOT NULL REFERENCES participants ON DELETE CASCADE,
	race INTEGER NOT NULL, item INTEGER NOT NULL,
	kind TEXT NOT NULL, car INTEGER NOT NULL, own INTEGER NOT NULL, on_screen INTEGER NOT NULL,
	start_s REAL NOT NULL, length_s REAL NOT NULL,
	mean_position_m REAL NOT NULL, mean_velocity_mps REAL NOT NULL, mean_rotation_deg REAL NOT NULL,
	end_position_m REAL NOT NULL, end_velocity_mps REAL NOT NULL, end_rotation_deg REAL NOT NULL,
	PRIMARY KEY (participant, race, item)
) STRICT;`

// How a file is opened. The journal is SQLite's default, which is deleted after each write, so that a closed
// database is one file. EXTRA is FULL, and also syncs that deletion, without which a power cut could undo a commit.
const (
	forWriting = "mode=rwc&_txlock=immediate&_pragma=synchronous(EXTRA)&_pragma=fullfsync(1)&_pragma=secure_delete(1)&_pragma=foreign_keys(1)"
	forReading = "mode=ro"
)

var errNotStudyData = errors.New("this is not Ghostline's study data; choose a file that a field test wrote")

func connect(path, options string) (*sql.DB, error) {
	path, err := filepath.Abs(path)
	if err != nil {
		return nil, err
	}
	address := url.URL{
		Scheme: "file", Path: "/" + strings.TrimPrefix(filepath.ToSlash(path), "/"),
		RawQuery: fmt.Sprintf("%s&_pragma=busy_timeout(%d)", options, busyTimeoutMS),
	}
	db, err := sql.Open("sqlite", address.String())
	if err == nil {
		db.SetMaxOpenConns(1)
	}
	return db, err
}

// versionOf returns a database's version, which is 0 if it is empty. It refuses one that is foreign or newer.
func versionOf(tx *sql.Tx) (int, error) {
	var id, version, tables int
	err := tx.QueryRow(`SELECT application_id, user_version, (SELECT count(*) FROM sqlite_schema)
		FROM pragma_application_id, pragma_user_version`).Scan(&id, &version, &tables)
	switch newest := len(migrations()); {
	case err != nil:
		return 0, err
	case id == 0 && version == 0 && tables == 0:
		return 0, nil
	case id != applicationID || version < 1:
		return 0, errNotStudyData
	case version > newest:
		return 0, fmt.Errorf("the data is version %d, and this Ghostline reads up to version %d; update Ghostline", version, newest)
	}
	return version, nil
}

func migrate(tx *sql.Tx) error {
	version, err := versionOf(tx)
	if err != nil {
		return err
	}
	for i, step := range migrations()[version:] {
		if _, err := tx.Exec(fmt.Sprintf("%s; PRAGMA application_id = %d; PRAGMA user_version = %d", strings.TrimSuffix(step, ";"), applicationID, version+i+1)); err != nil {
			return err
		}
	}
	return nil
}

// transact does a job whole or not at all.
func transact(db *sql.DB, readOnly bool, job func(*sql.Tx) error) error {
	tx, err := db.BeginTx(context.Background(), &sql.TxOptions{ReadOnly: readOnly})
	if err != nil {
		return err
	}
	defer func() { _ = tx.Rollback() }() // does nothing after a commit
	if err := job(tx); err != nil {
		return err
	}
	return tx.Commit()
}

// eachRow scans each row of a query into the fields, and then calls use.
func eachRow(tx *sql.Tx, query string, args, fields []any, use func() error) error {
	rows, err := tx.Query(query, args...)
	if err != nil {
		return err
	}
	defer func() { _ = rows.Close() }()
	for rows.Next() {
		if err := rows.Scan(fields...); err != nil {
			return err
		}
		if err := use(); err != nil {
			return err
		}
	}
	return rows.Err()
}

func sqliteCode(err error) int {
	if fault, ok := errors.AsType[*sqlite.Error](err); ok {
		return fault.Code()
	}
	return codes.SQLITE_OK
}

// explain names the file, and words SQLite's faults for an organiser.
func explain(path string, err error) error {
	if err == nil {
		return nil
	}
	const primary = 0xff
	switch sqliteCode(err) & primary {
	case codes.SQLITE_FULL:
		err = errors.New("the disk is full; free some space and try again")
	case codes.SQLITE_READONLY:
		err = errors.New("the file or its folder is read-only; keep the data in a folder that you can write to")
	case codes.SQLITE_CANTOPEN:
		err = errors.New("the file cannot be opened; check that it is a file, and that its folder is not read-only")
	case codes.SQLITE_BUSY:
		err = errors.New("another program is using the file; close it and try again")
	case codes.SQLITE_NOTADB:
		err = errNotStudyData
	case codes.SQLITE_CORRUPT:
		err = errors.New("the file is damaged or cut short; copy it again with Ghostline closed")
	case codes.SQLITE_IOERR:
		err = fmt.Errorf("%w; check that the disk is connected and has room", err)
	}
	return fmt.Errorf("%s: %w", safefile.Shown(path), err)
}

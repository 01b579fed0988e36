// Package database opens SQLite files, migrates them and words their faults. It knows nothing of what they hold.
package database

import (
	"cmp"
	"context"
	"database/sql"
	"errors"
	"fmt"
	"net/url"
	"path/filepath"
	"strings"

	"modernc.org/sqlite"
	codes "modernc.org/sqlite/lib"
)

// busyTimeoutMS is how long one program waits for another that is writing.
const busyTimeoutMS = 5000

// How a file is opened. The journal is SQLite's default, which is deleted after each write, so that a closed
// database is one file. EXTRA is FULL, and also syncs that deletion, without which a power cut could undo a commit.
const (
	ForWriting = "mode=rwc&_txlock=immediate&_pragma=synchronous(EXTRA)&_pragma=fullfsync(1)&_pragma=secure_delete(1)&_pragma=foreign_keys(1)"
	ForReading = "mode=ro"
)

// What can be wrong with a file's contents.
var (
	ErrForeign     = errors.New("the file holds another kind of data")
	ErrNotDatabase = errors.New("the file is not a database")
	ErrDamaged     = errors.New("the file is damaged or cut short")
)

// Connect returns a database ForWriting or ForReading. The file is first touched by a transaction.
func Connect(path, options string) (*sql.DB, error) {
	path, err := filepath.Abs(RealPath(path)) // on Windows, SQLite would keep a journal beside the link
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

// Schema is one kind of database.
type Schema struct {
	ID int // SQLite's application id, which tells it from other kinds
	// Steps lead from each version to the next. A released step never changes.
	Steps []string
	// Damage, if set, selects a number for any row that is unreadable for a reason that SQLite cannot see.
	Damage string
}

// Version returns a database's version, which is 0 if it is empty. It refuses one that is foreign or newer.
func (s Schema) Version(tx *sql.Tx) (int, error) {
	var id, version, tables int
	err := tx.QueryRow(`SELECT application_id, user_version, (SELECT count(*) FROM sqlite_schema)
		FROM pragma_application_id, pragma_user_version`).Scan(&id, &version, &tables)
	switch newest := len(s.Steps); {
	case err != nil:
		return 0, err
	case id == 0 && version == 0 && tables == 0:
		return 0, nil
	case id != s.ID || version < 1:
		return 0, ErrForeign
	case version > newest:
		return 0, fmt.Errorf("the data is version %d, and this Ghostline reads up to version %d; update Ghostline", version, newest)
	}
	return version, nil
}

// Verify is Version, but also reads the whole file, and refuses it if any page is damaged. SQLite by itself notices
// only when that page is needed, which may be to save something.
func (s Schema) Verify(tx *sql.Tx) (int, error) {
	version, err := s.Version(tx)
	if err != nil || version == 0 {
		return 0, err
	}
	var verdict string
	if err := tx.QueryRow(`PRAGMA integrity_check(1)`).Scan(&verdict); err != nil || verdict != "ok" {
		return 0, cmp.Or(err, ErrDamaged)
	}
	if s.Damage != "" {
		return version, EachRow(tx, s.Damage, nil, []any{new(int)}, func() error { return ErrDamaged })
	}
	return version, nil
}

// Prepare verifies and migrates a database that is to stay open.
func (s Schema) Prepare(tx *sql.Tx) error {
	if _, err := s.Verify(tx); err != nil {
		return err
	}
	return s.Migrate(tx)
}

// Migrate brings a database up to the newest version.
func (s Schema) Migrate(tx *sql.Tx) error {
	version, err := s.Version(tx)
	if err != nil {
		return err
	}
	for i, step := range s.Steps[version:] {
		if _, err := tx.Exec(fmt.Sprintf("%s; PRAGMA application_id = %d; PRAGMA user_version = %d", strings.TrimSuffix(step, ";"), s.ID, version+i+1)); err != nil {
			return err
		}
	}
	return nil
}

// Transact does a job whole or not at all.
func Transact(db *sql.DB, readOnly bool, job func(*sql.Tx) error) error {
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

// EachRow scans each row of a query into the fields, and then calls use.
func EachRow(tx *sql.Tx, query string, args, fields []any, use func() error) error {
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

// Code returns the extended result code of a fault in SQLite, and SQLITE_OK for any other error.
func Code(err error) int {
	if fault, ok := errors.AsType[*sqlite.Error](err); ok {
		return fault.Code()
	}
	return codes.SQLITE_OK
}

// Explain words SQLite's faults for people. It returns any other error as it is.
func Explain(err error) error {
	const primary = 0xff
	switch Code(err) & primary {
	case codes.SQLITE_FULL:
		return errors.New("the disk is full; free some space and try again")
	case codes.SQLITE_READONLY:
		return errors.New("the file or its folder is read-only; keep the data in a folder that you can write to")
	case codes.SQLITE_CANTOPEN:
		return errors.New("the file cannot be opened; check that it is a file, and that its folder is not read-only")
	case codes.SQLITE_BUSY:
		return errors.New("another program is using the file; close it and try again")
	case codes.SQLITE_NOTADB:
		return ErrNotDatabase
	case codes.SQLITE_CORRUPT:
		return ErrDamaged
	case codes.SQLITE_IOERR:
		return fmt.Errorf("%w; check that the disk is connected and has room", err)
	}
	return err
}

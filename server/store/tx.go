package store

import (
	"cmp"
	"database/sql"
	"errors"
	"runtime"

	"ghostline/internal/database"
)

// tx is a transaction that keeps its first error and then does nothing more, so that a job reads as its statements.
// It gives the processor away before each one, since it may share a core with the races.
type tx struct {
	*sql.Tx
	err error
}

func transact(db *sql.DB, readOnly bool, job func(*tx)) error {
	return database.Transact(db, readOnly, func(sqlTx *sql.Tx) error {
		t := &tx{Tx: sqlTx}
		job(t)
		return t.err
	})
}

func (t *tx) ready() bool {
	runtime.Gosched()
	return t.err == nil
}

func (t *tx) fail(err error) { t.err = cmp.Or(t.err, err) }

// exec runs a statement, and returns how many rows it changed.
func (t *tx) exec(query string, args ...any) (rows int64) {
	if !t.ready() {
		return 0
	}
	var result sql.Result
	if result, t.err = t.Exec(query, args...); t.err == nil {
		rows, t.err = result.RowsAffected()
	}
	return rows
}

// row scans a query's first row into the fields, if there is one.
func (t *tx) row(query string, args []any, fields ...any) {
	if !t.ready() {
		return
	}
	if err := t.QueryRow(query, args...).Scan(fields...); !errors.Is(err, sql.ErrNoRows) {
		t.fail(err)
	}
}

// number returns a query's one number, or 0 if it has no row.
func (t *tx) number(query string, args ...any) (n int64) {
	t.row(query, args, &n)
	return n
}

// texts returns a query's one column.
func (t *tx) texts(query string, args ...any) (all []string) {
	var text string
	t.each(query, args, []any{&text}, func() { all = append(all, text) })
	return all
}

// each scans each row of a query into the fields, and then calls use.
func (t *tx) each(query string, args, fields []any, use func()) {
	if t.ready() {
		t.fail(database.EachRow(t.Tx, query, args, fields, func() error {
			use()
			runtime.Gosched()
			return t.err
		}))
	}
}

// probe makes the transaction write something.
func (t *tx) probe() { t.exec(`UPDATE state SET probes = probes + 1`) }

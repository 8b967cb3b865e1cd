package host

import (
	"context"
	"errors"
	"fmt"
	"time"

	"github.com/go-json-experiment/json"
	"github.com/ncruces/go-sqlite3"
)

// tx is a transaction in progress.
type tx struct {
	*store
	at time.Time
}

// view runs do on one consistent state of the database.
func view[T any](ctx context.Context, s *store, do func(*tx) (T, error)) (T, error) {
	return transact(ctx, s, "BEGIN", do)
}

// change commits what do wrote, unless it fails. Taking the write lock at the
// start makes another process wait, where upgrading later would fail.
func change[T any](ctx context.Context, s *store, do func(*tx) (T, error)) (T, error) {
	return transact(ctx, s, "BEGIN IMMEDIATE", do)
}

// update is change for an operation with no result.
func (s *store) update(ctx context.Context, do func(*tx) error) error {
	_, err := change(ctx, s, func(t *tx) (struct{}, error) { return struct{}{}, do(t) })
	return err
}

func transact[T any](ctx context.Context, s *store, begin string, do func(*tx) (T, error)) (none T, err error) {
	select {
	case s.turn <- struct{}{}:
		defer func() { <-s.turn }()
	case <-ctx.Done():
	}
	if err := ctx.Err(); err != nil {
		return none, err
	}
	if s.conn == nil {
		return none, errClosed
	}
	t := &tx{store: s}
	if err := t.exec(begin); err != nil {
		return none, err
	}
	defer func() {
		if s.conn.GetAutocommit() {
			return
		}
		if failed := t.exec("ROLLBACK"); failed != nil {
			err = errors.Join(err, failed)
		}
	}()
	t.at = s.now()
	result, err := do(t)
	if err != nil {
		return none, err
	}
	if err := t.exec("COMMIT"); err != nil {
		return none, err
	}
	return result, nil
}

// asJSON marks an argument or a destination whose column holds JSON.
type asJSON struct{ value any }

// rows is a statement that is ready to run.
type rows struct {
	statement *sqlite3.Stmt
	err       error
}

func (t *tx) query(sql string, args ...any) rows {
	statement, ok := t.statements[sql]
	if !ok {
		var err error
		if statement, _, err = t.conn.PrepareFlags(sql, sqlite3.PREPARE_PERSISTENT); err != nil {
			return rows{err: err}
		}
		t.statements[sql] = statement
	}
	for i, arg := range args {
		if err := bind(statement, i+1, arg); err != nil {
			return rows{err: err}
		}
	}
	return rows{statement: statement}
}

func (t *tx) exec(sql string, args ...any) error {
	_, err := t.query(sql, args...).first()
	return err
}

// each scans every row into dest and calls visit, until that returns false.
func (r rows) each(visit func() (more bool, err error), dest ...any) (err error) {
	if r.err != nil {
		return r.err
	}
	defer func() {
		// Reset reports the failure of a step.
		if failed := r.statement.Reset(); err == nil {
			err = failed
		}
	}()
	for r.statement.Step() {
		for i, d := range dest {
			if err := scan(r.statement, i, d); err != nil {
				return err
			}
		}
		if more, err := visit(); err != nil || !more {
			return err
		}
	}
	return nil
}

// first scans the first row, if there is one.
func (r rows) first(dest ...any) (found bool, err error) {
	err = r.each(func() (bool, error) { found = true; return false, nil }, dest...)
	return found, err
}

// must scans a row that the database's own consistency promises.
func (r rows) must(dest ...any) error {
	found, err := r.first(dest...)
	if err == nil && !found {
		return errors.New("the database is damaged: a row is missing")
	}
	return err
}

// collect returns every row. columns lists where in an item each column goes.
func collect[T any](r rows, columns func(*T) []any) ([]T, error) {
	items := []T{}
	var item, blank T
	err := r.each(func() (bool, error) {
		items = append(items, item)
		item = blank // or the next row would be decoded into the slices of this one
		return true, nil
	}, columns(&item)...)
	return items, err
}

func bind(statement *sqlite3.Stmt, param int, arg any) error {
	switch arg := arg.(type) {
	case int64:
		return statement.BindInt64(param, arg)
	case key:
		return statement.BindInt64(param, int64(arg))
	case bool:
		return statement.BindBool(param, arg)
	case string:
		return statement.BindText(param, arg)
	case []byte:
		return statement.BindBlob(param, arg)
	case asJSON:
		text, err := json.Marshal(arg.value)
		if err != nil {
			return err
		}
		return statement.BindRawText(param, text)
	}
	return fmt.Errorf("cannot bind a %T", arg)
}

func scan(statement *sqlite3.Stmt, column int, dest any) error {
	switch dest := dest.(type) {
	case *int64:
		*dest = statement.ColumnInt64(column)
	case *key:
		*dest = key(statement.ColumnInt64(column))
	case *bool:
		*dest = statement.ColumnBool(column)
	case *string:
		*dest = statement.ColumnText(column)
	case *[]byte:
		*dest = statement.ColumnBlob(column, nil)
	case asJSON:
		return json.Unmarshal(statement.ColumnRawText(column), dest.value)
	default:
		return fmt.Errorf("cannot scan into a %T", dest)
	}
	return nil
}

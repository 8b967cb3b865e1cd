package host

import (
	"context"
	"crypto/rand"
	_ "embed"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"time"

	"github.com/ncruces/go-sqlite3"
)

//go:embed schema.sql
var schema string

const (
	schemaVersion = 1
	applicationID = 0x706c6768 // "plgh"
	// durability syncs every commit, so that a receipt outlives even a power cut.
	// On macOS a plain fsync stops at the drive's cache, and only fullfsync reaches the disk.
	durability = "PRAGMA journal_mode = WAL; PRAGMA synchronous = FULL; PRAGMA fullfsync = ON"
	busyWait   = 10 * time.Second
)

var errClosed = errors.New("the host is closed")

// store is one connection, which runs one transaction at a time.
type store struct {
	turn       chan struct{} // a lock that a context can give up on
	conn       *sqlite3.Conn // nil once closed
	statements map[string]*sqlite3.Stmt
	tokens     *signer
	now        func() time.Time
}

func openStore(path string, now func() time.Time) (*store, error) {
	name := ":memory:"
	if path != "" {
		var err error
		if name, err = prepareFile(path); err != nil {
			return nil, err
		}
	}
	conn, err := sqlite3.OpenFlags(name, sqlite3.OPEN_READWRITE)
	if err != nil {
		return nil, err
	}
	s := &store{turn: make(chan struct{}, 1), conn: conn, statements: map[string]*sqlite3.Stmt{}, now: now}
	if err := s.setUp(); err != nil {
		return nil, errors.Join(err, s.close())
	}
	return s, nil
}

// prepareFile returns a name that SQLite cannot take for a special one. A new
// file is private, because it holds live handles and whispers.
func prepareFile(path string) (string, error) {
	if info, err := os.Stat(path); err == nil {
		if !info.Mode().IsRegular() {
			return "", errors.New("not a regular file")
		}
		return filepath.Abs(path)
	}
	file, err := os.OpenFile(path, os.O_RDWR|os.O_CREATE, 0o600)
	if cause, ok := errors.AsType[*fs.PathError](err); ok {
		return "", cause.Err
	}
	if err := errors.Join(err, file.Close()); err != nil {
		return "", err
	}
	return filepath.Abs(path)
}

func (s *store) setUp() error {
	if err := s.conn.BusyTimeout(busyWait); err != nil {
		return err
	}
	// Changing the journal mode writes to the file, so first see that it is ours.
	if _, err := view(context.Background(), s, (*tx).isEmpty); err != nil {
		return err
	}
	if err := s.conn.Exec(durability); err != nil {
		return err
	}
	return s.update(context.Background(), func(t *tx) error {
		empty, err := t.isEmpty()
		if err != nil {
			return err
		}
		if empty {
			if err := t.createSchema(); err != nil {
				return err
			}
		}
		var secret []byte
		if err := t.query("SELECT key FROM secret").must(&secret); err != nil {
			return err
		}
		s.tokens = newSigner(secret)
		return nil
	})
}

// isEmpty tells a new database from one of ours, and refuses any other.
func (t *tx) isEmpty() (bool, error) {
	var application, version, objects int64
	err := t.query(`SELECT application_id, user_version, (SELECT count(*) FROM sqlite_schema)
		FROM pragma_application_id, pragma_user_version`).must(&application, &version, &objects)
	switch {
	case err != nil:
		return false, err
	case application == 0 && version == 0 && objects == 0:
		return true, nil
	case application != applicationID:
		return false, errors.New("not a database of this host")
	case version > schemaVersion:
		return false, fmt.Errorf("the database has schema version %d, and this release reads up to %d: use a newer one",
			version, schemaVersion)
	}
	return false, nil
}

func (t *tx) createSchema() error {
	stamp := fmt.Sprintf("PRAGMA application_id = %d; PRAGMA user_version = %d;", applicationID, schemaVersion)
	if err := t.conn.Exec(stamp + schema); err != nil {
		return err
	}
	secret := make([]byte, 32)
	rand.Read(secret) // it never fails
	return t.exec("INSERT INTO secret VALUES (?)", secret)
}

func (s *store) close() error {
	s.turn <- struct{}{}
	defer func() { <-s.turn }()
	if s.conn == nil {
		return nil
	}
	var err error
	for _, statement := range s.statements {
		err = errors.Join(err, statement.Close())
	}
	err = errors.Join(err, s.conn.Close())
	s.conn, s.statements = nil, nil
	return err
}

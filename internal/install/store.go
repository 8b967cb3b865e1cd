package install

import (
	"bytes"
	"context"
	"crypto/sha256"
	"encoding/json"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"time"

	"github.com/gofrs/flock"

	"github.com/plugfest/plugfest/internal/atomicfile"
	"github.com/plugfest/plugfest/internal/diag"
	"github.com/plugfest/plugfest/internal/output"
)

const (
	recordName   = "installed.json"
	recordFormat = 1
	lockRetry    = 50 * time.Millisecond
)

// A Store is where one project's working copy is built, with the record of the clients that have it.
// It lies outside the project: some clients load from it live, so clean or a change of branch must not reach it.
type Store struct {
	Dir string
	// Marketplace is a name that no published marketplace has, so adding it replaces nothing.
	Marketplace string

	project string
}

type record struct {
	FormatVersion int                      `json:"formatVersion"`
	Project       string                   `json:"project"` // for a person who finds the folder
	Clients       map[string]*clientRecord `json:"clients"`
}

type clientRecord struct {
	Program string `json:"program"`
	// Plugins has a digest of the files that the client was last given, by plugin. It is "" until the client has taken them.
	Plugins map[string]string `json:"plugins"`
	// Replaced holds the sources of the other copies that were removed to make room.
	Replaced []string `json:"replaced,omitempty"`
}

// StoreOf returns the store of the project in a folder, which need no longer exist. It creates nothing.
func StoreOf(project string) (*Store, error) {
	project, err := output.Resolve(project)
	if err != nil {
		return nil, err
	}
	state := os.Getenv("XDG_STATE_HOME")
	if !filepath.IsAbs(state) {
		home, err := os.UserHomeDir()
		if err != nil {
			return nil, fmt.Errorf("find a folder for the working copy: %w", err)
		}
		state = filepath.Join(home, ".local", "state")
	}
	sum := sha256.Sum256([]byte(project))
	name := fmt.Sprintf("plugfest-%x", sum[:4])
	dir, err := output.Resolve(filepath.Join(state, "plugfest", "installs", name))
	return &Store{Dir: dir, Marketplace: name, project: project}, err
}

// lock waits for any other install to end. One lock serves all projects, since they share the clients' settings.
func (s *Store) lock(ctx context.Context) (unlock func(), err error) {
	installs := filepath.Dir(s.Dir)
	if err := os.MkdirAll(installs, 0o700); err != nil {
		return nil, err
	}
	lock := flock.New(filepath.Join(installs, "lock"))
	if _, err := lock.TryLockContext(ctx, lockRetry); err != nil {
		return nil, fmt.Errorf("lock %s: %w", installs, err)
	}
	return func() { _ = lock.Close() }, nil // the kernel drops it at exit in any case
}

func (s *Store) load() (*record, error) {
	path := filepath.Join(s.Dir, recordName)
	data, err := os.ReadFile(path)
	if errors.Is(err, fs.ErrNotExist) {
		return &record{FormatVersion: recordFormat, Project: s.project, Clients: map[string]*clientRecord{}}, nil
	}
	if err != nil {
		return nil, err
	}
	rec := &record{}
	err = json.Unmarshal(data, rec)
	if rec.FormatVersion > recordFormat {
		return nil, fmt.Errorf("%s has format %d, and this plugfest reads up to %d; upgrade plugfest",
			path, rec.FormatVersion, recordFormat)
	}
	if err != nil || !rec.isWhole() {
		return nil, fmt.Errorf("%s is not a record of installs; delete it, and run plugfest install to make it anew", path)
	}
	return rec, nil
}

func (r *record) isWhole() bool {
	for _, client := range r.Clients {
		if client == nil || client.Plugins == nil {
			return false
		}
	}
	return r.FormatVersion > 0 && r.Clients != nil
}

func (s *Store) save(rec *record) error {
	var data bytes.Buffer
	if err := diag.WriteJSON(&data, rec); err != nil {
		return err
	}
	return atomicfile.Write(filepath.Join(s.Dir, recordName), data.Bytes(), 0o600)
}

// digestOf sums up a built folder. A build leaves an unchanged file untouched, so its times tell as much as its bytes.
func digestOf(dir string) (string, error) {
	sum := sha256.New()
	err := filepath.WalkDir(dir, func(path string, entry fs.DirEntry, err error) error {
		if err != nil || entry.IsDir() {
			return err
		}
		info, err := entry.Info()
		if err == nil {
			fmt.Fprintf(sum, "%q %v %d %d\n", path, info.Mode(), info.Size(), info.ModTime().UnixNano())
		}
		return err
	})
	return fmt.Sprintf("%x", sum.Sum(nil)[:8]), err
}

// rootOf returns the folder that a target is built into.
func (s *Store) rootOf(target string) string { return filepath.Join(s.Dir, target) }

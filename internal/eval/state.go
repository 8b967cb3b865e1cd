package eval

import (
	"crypto/sha256"
	"encoding/json"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"

	"github.com/plugfest/plugfest/internal/atomicfile"
	"github.com/plugfest/plugfest/internal/syntax"
)

const stateVersion = 1

// A state holds the samples that have been paid for, so that a run can be
// resumed. It has skill names and turn numbers, and none of a client's words.
type state struct {
	Version int `json:"version"`
	// Digest is of the skills and the model. With another, the samples say nothing.
	Digest  string              `json:"digest"`
	Samples map[string][]sample `json:"samples"`

	path string
}

// statePath returns where the state of one folder and client is kept, outside the user's repository.
func statePath(root, targetName string) (string, error) {
	cache, err := os.UserCacheDir()
	sum := sha256.Sum256([]byte(root))
	return filepath.Join(cache, "plugfest", "eval", fmt.Sprintf("%x-%s.json", sum[:8], targetName)), err
}

// openState returns the saved samples if they are for this digest, and otherwise none.
func openState(path, digest string) (*state, error) {
	fresh := &state{Version: stateVersion, Digest: digest, Samples: map[string][]sample{}, path: path}
	file, err := syntax.ReadFile(path)
	if errors.Is(err, fs.ErrNotExist) {
		return fresh, nil
	}
	if err != nil {
		return fresh, err
	}
	saved := &state{path: path}
	switch err := json.Unmarshal([]byte(file.Text), saved); {
	case saved.Version > stateVersion:
		return fresh, fmt.Errorf("%s has format %d, and this release reads up to %d: use a newer one, or delete the file", path, saved.Version, stateVersion)
	case err != nil:
		return fresh, fmt.Errorf("%s is damaged: %w", path, err)
	case saved.Digest != digest || saved.Samples == nil:
		return fresh, nil
	}
	return saved, nil
}

// save replaces the file in one step, so that a kill leaves the old one or the new.
func (s *state) save() error {
	data, err := json.Marshal(s)
	if err != nil {
		return err
	}
	if err := os.MkdirAll(filepath.Dir(s.path), 0o700); err != nil {
		return err
	}
	return atomicfile.Write(s.path, data, 0o600)
}

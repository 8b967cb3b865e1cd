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

// openState returns the state of one folder and client, which is kept outside the user's repository.
func openState(root, targetName, digest string) (*state, error) {
	cache, err := os.UserCacheDir()
	if err != nil {
		return nil, err
	}
	sum := sha256.Sum256([]byte(root))
	return readState(filepath.Join(cache, "plugfest", "eval", fmt.Sprintf("%x-%s.json", sum[:8], targetName)), digest)
}

// readState returns the saved samples if they are for this digest, and otherwise none.
func readState(path, digest string) (*state, error) {
	fresh := &state{Version: stateVersion, Digest: digest, Samples: map[string][]sample{}, path: path}
	file, err := syntax.ReadFile(path)
	if errors.Is(err, fs.ErrNotExist) {
		return fresh, nil
	}
	if err != nil {
		return nil, err
	}
	saved := &state{path: path}
	err = json.Unmarshal([]byte(file.Text), saved)
	switch {
	case saved.Version > stateVersion:
		const advice = "use a newer one, or delete the file"
		return nil, fmt.Errorf("%s has format %d, and this release reads up to %d: %s", path, saved.Version, stateVersion, advice)
	case err != nil:
		return nil, fmt.Errorf("%s is damaged: %w", path, err)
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

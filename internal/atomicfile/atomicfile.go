// Package atomicfile replaces a single file so that a reader sees the old
// content or the new, never a part. Package output does the same for whole trees.
package atomicfile

import (
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
)

// Write puts data at name with exactly the given mode. It writes beside the file
// and renames, so a kill or a full disk loses nothing. A link at name is replaced, not followed.
func Write(name string, data []byte, mode fs.FileMode) error {
	temp, err := os.CreateTemp(filepath.Dir(name), ".plugfest-*")
	if err != nil {
		return fmt.Errorf("write %s: %w", name, err)
	}
	_, err = temp.Write(data)
	// Without the sync, a power cut could keep the rename and lose the data.
	err = errors.Join(err, temp.Chmod(mode), temp.Sync(), temp.Close())
	if err == nil {
		err = os.Rename(temp.Name(), name)
	}
	if err != nil {
		return errors.Join(fmt.Errorf("write %s: %w", name, err), os.Remove(temp.Name()))
	}
	return nil
}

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
	if err := replace(name, data, mode, nil); err != nil {
		return fmt.Errorf("write %s: %w", name, err)
	}
	return nil
}

// Edit is Write for a file of the user's. The file keeps its owner, and
// is refused if it could not be written in place. An error does not repeat the name.
func Edit(name string, data []byte, mode fs.FileMode) error {
	file, err := os.OpenFile(name, os.O_WRONLY, 0)
	if err != nil {
		return cause(err)
	}
	info, err := file.Stat()
	if err := errors.Join(err, file.Close()); err != nil {
		return cause(err)
	}
	return replace(name, data, mode, info)
}

// replace gives the new file the owner of ownedLike, unless that is nil.
func replace(name string, data []byte, mode fs.FileMode, ownedLike fs.FileInfo) error {
	temp, err := os.CreateTemp(filepath.Dir(name), ".plugfest-*")
	if err != nil {
		return fmt.Errorf("create a file in its folder: %w", cause(err))
	}
	_, err = temp.Write(data)
	if err == nil && ownedLike != nil {
		err = giveOwner(temp, ownedLike)
	}
	// Without the sync, a power cut could keep the rename and lose the data.
	err = errors.Join(cause(err), temp.Chmod(mode), temp.Sync(), temp.Close())
	if err == nil {
		err = os.Rename(temp.Name(), name)
	}
	if err != nil {
		return errors.Join(err, os.Remove(temp.Name()))
	}
	return nil
}

// cause drops a path from an error, since the user does not know the temporary file.
func cause(err error) error {
	if pathErr, ok := errors.AsType[*fs.PathError](err); ok {
		return pathErr.Err
	}
	return err
}

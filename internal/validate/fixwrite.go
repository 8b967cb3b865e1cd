package validate

import (
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"

	"github.com/plugfest/plugfest/internal/atomicfile"
	"github.com/plugfest/plugfest/internal/tree"
)

// Written is what came of putting some changes on disk.
type Written struct {
	Done []*Change
	// Skipped says which files were left alone on purpose, and why.
	Skipped []string
	// Failed joins the errors of the files that could not be written.
	Failed error
}

// Write makes each change that it can. With dryRun it only sorts out those that it would skip.
func Write(changes []*Change, dryRun bool) Written {
	var w Written
	for _, c := range changes {
		if c.After == c.Before && !c.MakeExecutable {
			continue
		}
		info, err := os.Stat(c.disk)
		if err == nil && info.Mode()&0o200 == 0 {
			w.Skipped = append(w.Skipped, c.Path+" is read-only, so it is left alone")
			continue
		}
		if err == nil && !dryRun {
			err = c.write(info.Mode())
		}
		if err != nil {
			w.Failed = errors.Join(w.Failed, fmt.Errorf("%s is not fixed: %w", c.Path, err))
			continue
		}
		w.Done = append(w.Done, c)
		if c.MakeExecutable && !c.gitTakesBit() {
			w.Skipped = append(w.Skipped, c.Path+" still needs git add --chmod=+x, since core.fileMode is off")
		}
	}
	return w
}

func (c *Change) write(mode fs.FileMode) error {
	if c.MakeExecutable {
		mode |= 0o100 | mode&0o044>>2 // whoever may read it may run it
	}
	if c.After == c.Before {
		return os.Chmod(c.disk, mode)
	}
	return atomicfile.Edit(c.disk, []byte(c.After), mode)
}

// gitTakesBit reports whether the executable bit on disk is the one that a commit gets.
func (c *Change) gitTakesBit() bool {
	dir, name := filepath.Dir(c.disk), filepath.Base(c.disk)
	return tree.NewCheckout(dir).Folder(dir).Executable(name, true)
}

// MakeExecutable applies a fix of that kind to the file at an absolute path.
func MakeExecutable(path string) Written {
	return Write([]*Change{{Path: path, MakeExecutable: true, disk: path}}, false)
}

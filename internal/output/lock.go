package output

import (
	"context"
	"crypto/sha256"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"runtime"
	"time"

	"github.com/gofrs/flock"
)

const lockRetry = 20 * time.Millisecond

// lockAll waits until no other run is using any of the roots. With create, it
// makes those that have files to write; other missing roots need no lock.
func lockAll(ctx context.Context, roots []*root, create bool, waiting func(string)) (unlock func(), err error) {
	var held []*flock.Flock
	unlock = func() {
		for _, lock := range held {
			_ = lock.Close() // the kernel drops it at exit in any case
		}
	}
	for _, r := range roots {
		for told := false; ; told = true {
			lock, done, err := tryLock(r.dir, create && len(r.files) > 0)
			if lock != nil {
				held = append(held, lock)
			}
			if err = errors.Join(err, ctx.Err()); err != nil {
				unlock()
				return nil, err
			}
			if done {
				break
			}
			if !told && waiting != nil {
				waiting(r.name)
			}
			time.Sleep(lockRetry)
		}
	}
	return unlock, nil
}

// tryLock locks the folder itself, so that no lock file is left in the output
// and a killed run holds nothing.
func tryLock(dir string, create bool) (lock *flock.Flock, done bool, err error) {
	if create {
		if err := os.MkdirAll(dir, dirMode); err != nil {
			return nil, false, err
		}
	}
	before, err := os.Stat(dir)
	switch {
	case errors.Is(err, fs.ErrNotExist):
		return nil, !create, nil
	case err != nil:
		return nil, false, err
	case !before.IsDir():
		return nil, false, fmt.Errorf("%s is not a folder", dir)
	}
	lock = flock.New(dir, flock.SetFlag(os.O_RDONLY))
	if runtime.GOOS != "windows" {
		done, err = lock.TryLock()
	}
	if runtime.GOOS == "windows" || err != nil && !errors.Is(err, fs.ErrNotExist) {
		// Windows and some network file systems lock only files.
		name := fmt.Sprintf("plugfest-%x.lock", sha256.Sum256([]byte(foldDir(dir))))
		lock = flock.New(filepath.Join(os.TempDir(), name))
		done, err = lock.TryLock()
		if err != nil {
			return nil, false, fmt.Errorf("lock %s: %w", dir, err)
		}
	}
	// The run that we waited for may have removed the folder.
	after, err := os.Stat(dir)
	if !done || err != nil || !os.SameFile(before, after) {
		return nil, false, lock.Close()
	}
	return lock, true, nil
}

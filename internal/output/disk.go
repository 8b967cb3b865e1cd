package output

import (
	"errors"
	"io/fs"
	"os"
	"syscall"
)

const dirMode = 0o777 // less the umask, as for files

// disk is each step that changes the file system, so that tests can fail each in turn.
type disk interface {
	makeDir(dir string) error // succeeds if it exists
	create(file string, content *File) error
	rename(from, to string) error
	removeAll(path string) error // follows no link
	removeDir(dir string) error  // only if it is an empty folder
}

type osDisk struct{}

func (osDisk) makeDir(dir string) error {
	if err := os.Mkdir(dir, dirMode); !errors.Is(err, fs.ErrExist) {
		return err
	}
	return nil
}

func (osDisk) create(file string, content *File) error {
	mode := fs.FileMode(0o666)
	if content.Executable {
		mode = 0o777
	}
	if !content.streamed() {
		return writeNew(file, content.Data, mode)
	}
	out, err := os.OpenFile(file, os.O_WRONLY|os.O_CREATE|os.O_EXCL, mode)
	if err != nil {
		return err
	}
	return errors.Join(copyFrom(out, content.From), out.Close())
}

func (osDisk) rename(from, to string) error { return os.Rename(from, to) }

func (osDisk) removeAll(path string) error { return os.RemoveAll(path) }

func (osDisk) removeDir(dir string) error { return pathError("remove", dir, syscall.Rmdir(dir)) }

func pathError(op, path string, err error) error {
	if err == nil {
		return nil
	}
	return &fs.PathError{Op: op, Path: path, Err: err}
}

//go:build !unix

package output

import (
	"errors"
	"io"
	"io/fs"
	"os"
)

// inspect is Lstat, with absence as a finding. A junction counts as a link.
func inspect(file string) (finding, error) {
	info, err := os.Lstat(file)
	switch {
	case errors.Is(err, fs.ErrNotExist):
		return finding{}, nil
	case err != nil:
		return finding{}, err
	case info.Mode().IsRegular():
		return finding{kind: regular, size: info.Size()}, nil
	case info.Mode().Type() == fs.ModeDir:
		return finding{kind: folder}, nil
	}
	return finding{kind: other}, nil
}

// readInto fills buffer from the start of a file, or stops at the file's end.
func readInto(buffer []byte, file string) (int, error) {
	in, err := os.Open(file)
	if err != nil {
		return 0, err
	}
	defer in.Close()
	n, err := io.ReadFull(in, buffer)
	if errors.Is(err, io.EOF) || errors.Is(err, io.ErrUnexpectedEOF) {
		err = nil
	}
	return n, err
}

func writeNew(file string, data []byte, mode fs.FileMode) error {
	return os.WriteFile(file, data, mode)
}

//go:build unix

package output

import (
	"cmp"
	"errors"
	"io/fs"
	"syscall"
)

// These make the system calls directly. Package os adds several more for each
// file to offer it to the poller, and a build is little else than these calls.

func retry[T any](call func() (T, error)) (T, error) {
	for {
		if result, err := call(); !errors.Is(err, syscall.EINTR) {
			return result, err
		}
	}
}

// inspect is Lstat, with absence as a finding.
func inspect(file string) (finding, error) {
	var stat syscall.Stat_t
	_, err := retry(func() (int, error) { return 0, syscall.Lstat(file, &stat) })
	switch {
	case errors.Is(err, syscall.ENOENT):
		return finding{}, nil
	case err != nil:
		return finding{}, pathError("inspect", file, err)
	}
	return findingOf(&stat), nil
}

func findingOf(stat *syscall.Stat_t) finding {
	switch stat.Mode & syscall.S_IFMT {
	case syscall.S_IFREG:
		return finding{kind: regular, size: stat.Size, executable: stat.Mode&0o100 != 0}
	case syscall.S_IFDIR:
		return finding{kind: folder}
	}
	return finding{kind: other}
}

// readInto fills buffer from the start of a file, or stops at the file's end.
func readInto(buffer []byte, file string) (int, error) {
	fd, err := retry(func() (int, error) {
		return syscall.Open(file, syscall.O_RDONLY|syscall.O_CLOEXEC|syscall.O_NOFOLLOW|syscall.O_NONBLOCK, 0)
	})
	if err != nil {
		return 0, pathError("open", file, err)
	}
	total, err := transfer(syscall.Read, fd, buffer)
	return total, pathError("read", file, cmp.Or(err, syscall.Close(fd)))
}

func writeNew(file string, data []byte, mode fs.FileMode) error {
	fd, err := retry(func() (int, error) {
		return syscall.Open(file, syscall.O_WRONLY|syscall.O_CREAT|syscall.O_EXCL|syscall.O_CLOEXEC, uint32(mode))
	})
	if err != nil {
		return pathError("create", file, err)
	}
	total, err := transfer(syscall.Write, fd, data)
	if err == nil && total < len(data) {
		err = syscall.EIO
	}
	return pathError("write", file, cmp.Or(err, syscall.Close(fd)))
}

func transfer(call func(int, []byte) (int, error), fd int, data []byte) (total int, err error) {
	const most = 1 << 30 // macOS refuses more in one call
	for total < len(data) {
		n, err := retry(func() (int, error) { return call(fd, data[total:min(total+most, len(data))]) })
		if err != nil || n == 0 {
			return total, err
		}
		total += n
	}
	return total, nil
}

package tree

import (
	"encoding/binary"
	"errors"
	"io/fs"
	"os"
	"strings"
	"sync"
	"syscall"
	"unsafe"

	"github.com/plugfest/plugfest/internal/syntax"
)

// Reading is most of a run, and package os spends twice the system calls on a
// small file: it offers each one to the poller.

func open(path string, flags int) (int, error) {
	for {
		fd, err := syscall.Open(path, syscall.O_RDONLY|syscall.O_CLOEXEC|syscall.O_NONBLOCK|flags, 0)
		if !errors.Is(err, syscall.EINTR) {
			return fd, err
		}
	}
}

func readRegular(path string) (string, fileInfo, error) {
	fd, err := open(path, 0)
	if err != nil {
		return "", fileInfo{}, err
	}
	defer syscall.Close(fd)
	var stat syscall.Stat_t
	if err := syscall.Fstat(fd, &stat); err != nil {
		return "", fileInfo{}, err
	}
	info := fileInfo{known: true, size: stat.Size, executable: stat.Mode&0o100 != 0}
	switch {
	case stat.Mode&syscall.S_IFMT != syscall.S_IFREG:
		return "", info, syntax.ErrNotRegular
	case stat.Size > syntax.MaxFileSize:
		return "", info, syntax.ErrTooLarge
	}
	data, done := make([]byte, stat.Size), 0
	for done < len(data) {
		n, err := syscall.Read(fd, data[done:])
		switch {
		case errors.Is(err, syscall.EINTR):
		case err != nil:
			return "", info, err
		case n == 0:
			data = data[:done]
		default:
			done += n
		}
	}
	return unsafe.String(unsafe.SliceData(data), len(data)), info, nil
}

var direntBuffers = sync.Pool{New: func() any { return new([16 << 10]byte) }}

// The layout of struct linux_dirent64.
const (
	direntLength = 16
	direntType   = 18
	direntName   = 19
)

func readFolder(path string) ([]dirEntry, error) {
	fd, err := open(path, syscall.O_DIRECTORY)
	if err != nil {
		return nil, err
	}
	defer syscall.Close(fd)
	buffer := direntBuffers.Get().(*[16 << 10]byte)
	defer direntBuffers.Put(buffer)
	var entries []dirEntry
	for {
		n, err := syscall.ReadDirent(fd, buffer[:])
		if errors.Is(err, syscall.EINTR) {
			continue
		}
		if n <= 0 || err != nil {
			return entries, err
		}
		for records := string(buffer[:n]); records != ""; {
			length := binary.NativeEndian.Uint16([]byte(records[direntLength:direntType]))
			name, _, _ := strings.Cut(records[direntName:length], "\x00")
			if name != "." && name != ".." {
				entries = append(entries, dirEntry{name, typeOf(records[direntType], path, name)})
			}
			records = records[length:]
		}
	}
}

func typeOf(direntType byte, dir, name string) fs.FileMode {
	switch direntType {
	case syscall.DT_REG:
		return 0
	case syscall.DT_DIR:
		return fs.ModeDir
	case syscall.DT_LNK:
		return fs.ModeSymlink
	case syscall.DT_UNKNOWN: // some file systems do not say
		if info, err := os.Lstat(dir + "/" + name); err == nil {
			return info.Mode().Type()
		}
	}
	return fs.ModeIrregular
}

package output

import (
	"syscall"

	"golang.org/x/sys/unix"
)

// readWithoutLinks fills buffer from a regular file of just that size, if no link is on the way to it.
// The kernel checks the whole way in one call, which spares a look at the file and at each folder above it.
func readWithoutLinks(buffer []byte, file string) (found finding, ok bool) {
	how := unix.OpenHow{Flags: unix.O_RDONLY | unix.O_CLOEXEC | unix.O_NONBLOCK | unix.O_NOCTTY, Resolve: unix.RESOLVE_NO_SYMLINKS}
	fd, err := unix.Openat2(unix.AT_FDCWD, file, &how)
	if err != nil {
		return finding{}, false
	}
	defer syscall.Close(fd)
	var stat syscall.Stat_t
	if err := syscall.Fstat(fd, &stat); err != nil {
		return finding{}, false
	}
	found = findingOf(&stat)
	if found.kind != regular || found.size != int64(len(buffer)) {
		return finding{}, false
	}
	total, err := transfer(syscall.Read, fd, buffer)
	return found, err == nil && total == len(buffer)
}

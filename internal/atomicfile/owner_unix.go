//go:build unix

package atomicfile

import (
	"fmt"
	"io/fs"
	"os"
	"syscall"
)

// giveOwner makes a new file belong to the user and group of the one that it replaces.
// A user cannot give a file to a group that they are not in, which is no reason to refuse.
func giveOwner(file *os.File, replaced fs.FileInfo) error {
	info, err := file.Stat()
	if err != nil {
		return err
	}
	have, want := info.Sys().(*syscall.Stat_t), replaced.Sys().(*syscall.Stat_t)
	if have.Uid == want.Uid && have.Gid == want.Gid {
		return nil
	}
	err = file.Chown(int(want.Uid), int(want.Gid))
	if err != nil && have.Uid != want.Uid {
		return fmt.Errorf("it belongs to another user, and would become ours: %w", cause(err))
	}
	return nil
}

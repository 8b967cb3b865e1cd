//go:build !unix

package atomicfile

import (
	"io/fs"
	"os"
)

// giveOwner does nothing here: a new file takes its access rights from its folder.
func giveOwner(*os.File, fs.FileInfo) error { return nil }

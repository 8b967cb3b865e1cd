package output

import (
	"bytes"
	"crypto/sha256"
	"encoding/hex"
	"io"
)

// A Checkout says how git stores the files of a root, where the disk misleads:
// Git for Windows converts line endings, and keeps executable bits to itself.
type Checkout interface {
	// Converts reports whether a file has CRLF that git stores as LF.
	Converts(path string) bool
	// Executable returns the bit that git has for a file, given the one on disk.
	Executable(path string, onDisk bool) bool
}

// lfWriter passes text on with each CRLF as LF.
type lfWriter struct {
	to     io.Writer
	heldCR bool // the last piece ended in a CR, which may be half of a CRLF
}

func (w *lfWriter) Write(piece []byte) (int, error) {
	text := piece
	if w.heldCR {
		text = append([]byte{'\r'}, piece...)
	}
	text, w.heldCR = bytes.CutSuffix(text, []byte{'\r'})
	_, err := w.to.Write(bytes.ReplaceAll(text, []byte("\r\n"), []byte("\n")))
	return len(piece), err
}

// hashBothWays returns the hash of a file, and its hash with each CRLF as LF.
func hashBothWays(file string) (sum, lfSum string, err error) {
	exact, converted := sha256.New(), sha256.New()
	lf := &lfWriter{to: converted}
	err = copyFrom(io.MultiWriter(exact, lf), file)
	if lf.heldCR {
		converted.Write([]byte{'\r'})
	}
	return hex.EncodeToString(exact.Sum(nil)), hex.EncodeToString(converted.Sum(nil)), err
}

// seeAsGit makes what was found at a planned path count as git stores it.
func (r *root) seeAsGit(f *planned) {
	if r.checkout == nil || f.found.kind != regular {
		return
	}
	if !f.sameContent() && f.found.lfSum == f.digest.sum && !f.Exact && r.checkout.Converts(f.Path) {
		f.found.sum = f.found.lfSum
	}
	if !f.sameMode() && r.checkout.Executable(f.Path, f.found.executable) == f.Executable {
		f.found.executable = f.Executable
	}
}

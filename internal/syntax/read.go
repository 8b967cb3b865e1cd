package syntax

import (
	"errors"
	"fmt"
	"io"
	"io/fs"
	"os"
	"path/filepath"
	"strings"

	"golang.org/x/text/encoding/unicode"

	"github.com/plugfest/plugfest/internal/diag"
)

// The reasons for which a file is refused unread.
var (
	ErrTooLarge   = fmt.Errorf("larger than the limit of %d MiB for a parsed file", MaxFileSize>>20)
	ErrNotRegular = errors.New("not a regular file")
)

// ReadFile reads a file that is to be parsed. It never opens a pipe or a
// device, and refuses a file past MaxFileSize. Errors name the path.
func ReadFile(path string) (*diag.File, error) {
	info, err := os.Stat(path)
	switch {
	case err != nil:
		return nil, err
	case !info.Mode().IsRegular():
		return nil, &fs.PathError{Op: "read", Path: path, Err: ErrNotRegular}
	case info.Size() > MaxFileSize:
		return nil, &fs.PathError{Op: "read", Path: path, Err: ErrTooLarge}
	}
	file, err := os.Open(path)
	if err != nil {
		return nil, err
	}
	defer file.Close()
	var text strings.Builder
	text.Grow(int(info.Size()))
	if _, err := io.Copy(&text, io.LimitReader(file, MaxFileSize)); err != nil {
		return nil, err
	}
	return diag.NewFile(DisplayPath(path), text.String()), nil
}

// DisplayPath returns a path as reports show it: with slashes, and relative to
// the working folder.
func DisplayPath(path string) string {
	if filepath.IsAbs(path) {
		if cwd, err := os.Getwd(); err == nil {
			if rel, err := filepath.Rel(cwd, path); err == nil {
				path = rel
			}
		}
	}
	return filepath.ToSlash(filepath.Clean(path))
}

// utf16Error recognises, by its byte order mark, what Windows tools call "Unicode".
func utf16Error(f *diag.File) *Error {
	if !strings.HasPrefix(f.Text, "\xff\xfe") && !strings.HasPrefix(f.Text, "\xfe\xff") {
		return nil
	}
	err := &Error{Span: f.Span(0, 0), Message: "the file is saved as UTF-16", Hint: "save it as UTF-8"}
	decoded, decodeErr := unicode.UTF16(unicode.LittleEndian, unicode.ExpectBOM).NewDecoder().String(f.Text)
	// A damaged file, or one in UTF-32, would not come through whole.
	if decodeErr == nil && !strings.ContainsAny(decoded, "\x00\ufffd") {
		err.Fix = diag.Replace(f.Span(0, len(f.Text)), decoded).Titled("Convert the file to UTF-8")
	}
	return err
}

// BOMError describes a byte order mark, for the clients that choke on one. It
// returns nil if the file has none.
func BOMError(f *diag.File) *Error {
	if !strings.HasPrefix(f.Text, diag.BOM) {
		return nil
	}
	at := f.Span(0, len(diag.BOM))
	fix := diag.Replace(at, "").Titled("Remove the byte order mark")
	return &Error{Span: at, Message: "the file starts with a byte order mark (BOM)", Hint: "save it as UTF-8 without a BOM", Fix: fix}
}

// afterBOM returns the offset at which a file's text really starts.
func afterBOM(f *diag.File) int { return len(f.Text) - len(strings.TrimPrefix(f.Text, diag.BOM)) }

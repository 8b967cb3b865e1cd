package output

import (
	"bytes"
	"fmt"
	"os"
	"strconv"
	"strings"
	"unicode"
	"unicode/utf8"

	"github.com/aymanbagabas/go-udiff"
)

// maxPatchInput is the size above which a file is compared but not shown.
const maxPatchInput = 16 << 20

func gitMode(executable bool) string {
	if executable {
		return "100755"
	}
	return "100644"
}

func quoteLabel(label string) string {
	if strings.ContainsFunc(label, func(r rune) bool { return r == '"' || r == '\\' || unicode.IsControl(r) }) {
		return strconv.Quote(label)
	}
	return label
}

// patch renders the change from the file on disk to the planned one.
func (f *planned) patch(file, label string) (string, error) {
	oldLabel, newLabel := quoteLabel("a/"+label), quoteLabel("b/"+label)
	header := fmt.Sprintf("diff --git %s %s\n", oldLabel, newLabel)
	drift := f.drift()
	switch {
	case f.found.kind == folder || f.found.kind == other:
		return header + fmt.Sprintf("%s is not a regular file\n", oldLabel), nil
	case drift == Missing:
		header += "new file mode " + gitMode(f.Executable) + "\n"
		oldLabel = "/dev/null"
	case drift == Stale:
		header += "deleted file mode " + gitMode(f.found.executable) + "\n"
		newLabel = "/dev/null"
	case !f.sameMode():
		header += "old mode " + gitMode(f.found.executable) + "\nnew mode " + gitMode(f.Executable) + "\n"
		if drift == ModeOnly {
			return header, nil
		}
	}
	onDisk := &File{Size: f.found.size}
	if f.found.kind == regular {
		onDisk.From = file
	}
	before, beforeIsText, err := onDisk.text()
	if err != nil {
		return "", err
	}
	after, afterIsText, err := f.text()
	if err != nil {
		return "", err
	}
	if !beforeIsText || !afterIsText {
		return header + fmt.Sprintf("Binary files %s and %s differ\n", oldLabel, newLabel), nil
	}
	if before != after && strings.ReplaceAll(before, "\r\n", "\n") == strings.ReplaceAll(after, "\r\n", "\n") {
		header = "Only the line endings of " + quoteLabel(label) + " differ.\n" + header
	}
	return header + udiff.Unified(oldLabel, newLabel, before, after), nil
}

// text returns the content if it is text of a size to show.
func (f *File) text() (text string, ok bool, err error) {
	if f.size() > maxPatchInput {
		return "", false, nil
	}
	data := f.Data
	if f.streamed() {
		if data, err = os.ReadFile(f.From); err != nil {
			return "", false, err
		}
	}
	return string(data), utf8.Valid(data) && bytes.IndexByte(data, 0) < 0, nil
}

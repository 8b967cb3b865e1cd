package watch

import (
	"bytes"
	"os"
	"slices"
	"strings"
)

const (
	tailSize = 512
	// A shorter ending, such as the brace of a JSON report, could end any file.
	shortestEnding = 24
)

// A Tail keeps the end of what is written to it.
type Tail struct{ end []byte }

func (t *Tail) Write(p []byte) (int, error) {
	t.end = append(t.end, p...)
	t.end = t.end[max(len(t.end)-tailSize, 0):]
	return len(p), nil
}

// LastLines returns as few of the last lines as identify the output.
func (t *Tail) LastLines() string {
	text := bytes.TrimSpace(t.end)
	start := bytes.LastIndexByte(text[:max(len(text)-shortestEnding, 0)], '\n') + 1
	return string(text[start:])
}

// isLog reports whether the job's output goes to a file, and remembers that.
// It goes by the content, since the output may get there through a pipe.
func (w *watcher) isLog(file string) bool {
	end := strings.TrimSpace(endOf(file))
	endsIt := func(last string) bool { return len(last) >= shortestEnding && strings.HasSuffix(end, last) }
	if slices.ContainsFunc(w.printed, endsIt) {
		w.logs[file] = true
	}
	return w.logs[file]
}

// endOf returns the last bytes of a file, or "" if it is not one that can be read.
func endOf(path string) string {
	info, err := os.Stat(path)
	if err != nil || !info.Mode().IsRegular() {
		return ""
	}
	file, err := os.Open(path)
	if err != nil {
		return ""
	}
	defer file.Close()
	end := make([]byte, tailSize)
	n, _ := file.ReadAt(end, max(info.Size()-tailSize, 0)) // a short file gives io.EOF
	return string(end[:n])
}

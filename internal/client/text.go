package client

import (
	"bytes"
	"encoding/json"
	"io"
	"iter"
	"slices"
	"strings"
)

// Events yields each line of text that is a JSON object, read as far as it fits T.
func Events[T any](text string) iter.Seq[T] {
	return func(yield func(T) bool) {
		for line := range strings.Lines(text) {
			if !strings.HasPrefix(line, "{") || !json.Valid([]byte(line)) {
				continue
			}
			var event T
			_ = json.Unmarshal([]byte(line), &event) // other events use the same keys for other types
			if !yield(event) {
				return
			}
		}
	}
}

// Between returns the text after the first opening and before the next
// closing, or the end. It is empty if there is no opening.
func Between(text, opening, closing string) string {
	_, rest, _ := strings.Cut(text, opening)
	inside, _, _ := strings.Cut(rest, closing)
	return inside
}

// A LogLine is one message of a client's log.
type LogLine string

// After reports whether the line starts with a prefix, and splits what follows that at a separator.
func (line LogLine) After(prefix, separator string) (before, rest string, ok bool) {
	rest, ok = strings.CutPrefix(string(line), prefix)
	before, rest, _ = strings.Cut(rest, separator)
	return before, strings.TrimSpace(rest), ok
}

// Records splits text before each line that starts one, and drops what comes
// before the first. A record may span lines, and has no final line break.
func Records(text string, starts func(line string) bool) []string {
	var records []string
	start, offset := -1, 0
	flush := func() {
		if start >= 0 {
			records = append(records, strings.TrimSuffix(text[start:offset], "\n"))
		}
	}
	for line := range strings.Lines(text) {
		if starts(line) {
			flush()
			start = offset
		}
		offset += len(line)
	}
	flush()
	return records
}

// Timestamped reports whether a log line begins with an RFC 3339 time.
func Timestamped(line string) bool {
	return len(line) > 20 && line[4] == '-' && line[7] == '-' && line[10] == 'T' && line[13] == ':'
}

// ToolName returns name with "_" for all but ASCII letters, digits and the
// extra characters, which is how clients fit a name to a model's API.
func ToolName(name, extra string) string {
	return strings.Map(func(r rune) rune {
		if 'a' <= r && r <= 'z' || 'A' <= r && r <= 'Z' || '0' <= r && r <= '9' || strings.ContainsRune(extra, r) {
			return r
		}
		return '_'
	}, name)
}

// Unquote decodes a log message that is one JSON string, and leaves any other alone.
func Unquote(message string) string {
	_ = json.Unmarshal([]byte(message), &message)
	return message
}

// HasAnyPrefix reports whether text begins with one of the prefixes.
func HasAnyPrefix(text string, prefixes ...string) bool {
	return slices.ContainsFunc(prefixes, func(prefix string) bool { return strings.HasPrefix(text, prefix) })
}

// EachLine returns a writer that calls a function for each whole line, as it comes.
func EachLine(onLine func(string)) io.Writer { return &lineWriter{onLine: onLine} }

type lineWriter struct {
	onLine  func(string)
	pending []byte
}

func (w *lineWriter) Write(p []byte) (int, error) {
	for piece := range bytes.Lines(p) {
		w.pending = append(w.pending, piece...)
		if piece[len(piece)-1] == '\n' {
			w.onLine(string(w.pending))
			w.pending = w.pending[:0]
		}
	}
	return len(p), nil
}

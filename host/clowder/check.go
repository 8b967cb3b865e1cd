package clowder

import (
	"fmt"
	"slices"
	"strings"
	"unicode/utf8"
)

// The contract's bounds. Bytes are those of a payload as JavaScript's
// JSON.stringify prints it, in UTF-8.
const (
	MaxElementsPerOperation = 32
	MaxElementsPerMessage   = 128
	MaxAppendsPerMessage    = 64
	MaxElementBytes         = 65_536
	MaxPayloadBytes         = 262_144 // of one request, and of a whole message
	MaxWhisperTargets       = 16
	MaxReadEvents           = 32
	MaxSnapshotItems        = 64
)

// Lengths, in Unicode code points.
const (
	maxShortID = 128 // elements, subscriptions and deliveries
	maxKey     = 200 // idempotency keys and operations
	maxName    = 256
	maxID      = 512
	maxEventID = 720
)

// maxInteger is the last integer that JavaScript holds exactly.
const maxInteger = 1<<53 - 1

// problems collects what is wrong with one document, each with its JSON path.
type problems []string

func validate(check func(p *problems, path string)) error {
	var p problems
	check(&p, "")
	return p.err()
}

func (p problems) err() error {
	const shown = 4
	if len(p) == 0 {
		return nil
	}
	reason := strings.Join(p[:min(len(p), shown)], "; ")
	if len(p) > shown {
		reason += fmt.Sprintf("; and %d more", len(p)-shown)
	}
	return &Error{ErrValidation, reason}
}

func (p *problems) add(path, format string, args ...any) {
	path = strings.TrimPrefix(path, ".")
	if path == "" {
		path = "the document"
	}
	*p = append(*p, path+" "+fmt.Sprintf(format, args...))
}

func (p *problems) text(path, s string, limit int) {
	if s == "" {
		p.add(path, "must not be empty")
	}
	p.optionalText(path, s, limit)
}

func (p *problems) optionalText(path, s string, limit int) {
	if !utf8.ValidString(s) {
		p.add(path, "is not valid UTF-8")
	} else if n := utf8.RuneCountInString(s); n > limit {
		p.add(path, "has %d characters, and the limit is %d", n, limit)
	}
}

func (p *problems) integer(path string, n, low, high int64) {
	if n < low || n > high {
		p.add(path, "is %d, and must be from %d to %d", n, low, high)
	}
}

func (p *problems) count(path string, n, low, high int) {
	if n < low || n > high {
		p.add(path, "has %d items, and must have from %d to %d", n, low, high)
	}
}

func oneOf[S ~string](p *problems, path string, value S, allowed ...S) {
	if !slices.Contains(allowed, value) {
		p.add(path, "is %.40q, and must be one of %q", value, slices.Clone(allowed))
	}
}

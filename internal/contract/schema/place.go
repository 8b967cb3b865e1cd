package schema

import (
	"cmp"
	"errors"
	"fmt"
	"slices"
	"strings"

	"github.com/plugfest/plugfest/internal/diag"
)

// Place is a position in a schema file.
type Place struct {
	Span diag.Span
	Path string // a JSON pointer, as a URI fragment
}

// Line returns the line, counted from 1.
func (p Place) Line() int { return p.Span.Position().Line }

func (p Place) child(key string, at diag.Span) Place {
	return Place{at, p.Path + "/" + EscapePointer(key)}
}

// EscapePointer returns key as one step of a JSON pointer.
func EscapePointer(key string) string {
	return strings.ReplaceAll(strings.ReplaceAll(key, "~", "~0"), "/", "~1")
}

// Errors collects the faults of a schema, so that one run reports them all.
type Errors struct{ faults []fault }

type fault struct {
	place   Place
	message string
}

// Add notes a fault.
func (e *Errors) Add(place Place, format string, args ...any) {
	e.faults = append(e.faults, fault{place, fmt.Sprintf(format, args...)})
}

// Err returns the faults in source order, one to a line, or nil.
func (e *Errors) Err() error {
	const shown = 50
	slices.SortFunc(e.faults, func(a, b fault) int {
		x, y := a.place.Span, b.place.Span
		return cmp.Or(cmp.Compare(x.Path(), y.Path()), x.Start-y.Start, cmp.Compare(a.message, b.message))
	})
	e.faults = slices.Compact(e.faults)
	var errs []error
	for _, f := range e.faults[:min(shown, len(e.faults))] {
		at := f.place.Span.Position()
		errs = append(errs, fmt.Errorf("%s:%d:%d: %s", f.place.Span.Path(), at.Line, at.Column, diag.Safe(f.place.Path+": "+f.message)))
	}
	if len(e.faults) > shown {
		errs = append(errs, fmt.Errorf("and %d more", len(e.faults)-shown))
	}
	return errors.Join(errs...)
}

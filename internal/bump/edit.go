package bump

import (
	"cmp"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"slices"
	"strings"

	"github.com/plugfest/plugfest/internal/atomicfile"
	"github.com/plugfest/plugfest/internal/diag"
	"github.com/plugfest/plugfest/internal/rule"
	"github.com/plugfest/plugfest/internal/syntax"
)

// A Change replaces one version.
type Change struct {
	At       diag.Span // the old version, without its quotes
	From, To string

	disk string
	text string // what takes the place of At
	lead string // what the value has before At: a YAML anchor or tag, and a quote
}

// A place tells statements apart. A link or a YAML alias can lead to one by several ways.
type place struct {
	disk   string
	offset int
}

func (s statement) place() place { return place{s.file.Blob.Disk, s.Span.Start} }

func compareChanges(a, b Change) int {
	return cmp.Or(strings.Compare(a.At.Path(), b.At.Path()), cmp.Compare(a.At.Start, b.At.Start))
}

func (s statement) refuse(why string) []*diag.Finding {
	return []*diag.Finding{diag.New(rule.VersionMismatch, s.Span, "the version cannot be set here: %s", why).As(diag.Error)}
}

// add plans the change of a statement, or says why it cannot be made.
func (r *Result) add(s statement, version string) []*diag.Finding {
	if link := s.file.LinkBelow(nil); link != nil && link.Link.Outside {
		return s.refuse("a link leads to it from outside the project")
	}
	written := s.Span.Text()
	start := strings.LastIndex(written, s.Text)
	switch {
	case strings.HasPrefix(written, "*"):
		r.aliases = append(r.aliases, s)
		return nil
	case s.Text == "" && len(written) == len(`""`):
		start = 1
	case start < 0:
		return s.refuse("it is written with escapes")
	}
	lead := written[:start]
	start += s.Span.Start
	change := Change{At: s.Span.File.Span(start, start+len(s.Text)), From: s.Text, To: version}
	change.disk, change.text, change.lead = s.file.Blob.Disk, version, lead
	if s.Kind == syntax.Number {
		change.text = `"` + version + `"`
	}
	planned := slices.ContainsFunc(r.Changes, func(c Change) bool { return c.disk == change.disk && c.At.Start == start })
	if !planned {
		r.Changes = append(r.Changes, change)
	}
	return nil
}

// checkAliases refuses each alias that would keep the old version, because no change is planned at its anchor.
func (r *Result) checkAliases() (faults []*diag.Finding) {
	for _, alias := range r.aliases {
		anchor := "&" + strings.TrimPrefix(alias.Span.Text(), "*")
		follows := slices.ContainsFunc(r.Changes, func(c Change) bool {
			return c.disk == alias.file.Blob.Disk && slices.Contains(strings.Fields(c.lead), anchor)
		})
		if !follows {
			faults = append(faults, alias.refuse("it is an alias of a value that this bump does not change")...)
		}
	}
	return faults
}

// An edit is one file, before and after.
type edit struct {
	shown, disk   string
	mode          fs.FileMode
	before, after string
}

// Write makes every change, or none. With dryRun it only checks that it could.
func (r *Result) Write(dryRun bool) error {
	edits := r.edits()
	for _, e := range edits {
		if err := e.check(); err != nil {
			return fmt.Errorf("%s: %w; no file was changed", e.shown, err)
		}
	}
	if dryRun {
		return nil
	}
	for i, e := range edits {
		if err := atomicfile.Edit(e.disk, []byte(e.after), e.mode); err != nil {
			return errors.Join(fmt.Errorf("%s: %w", e.shown, err), undo(edits[:i]))
		}
	}
	return nil
}

func (r *Result) edits() []*edit {
	var edits []*edit
	byFile := map[string]*edit{}
	// From the end of a file to its start, so that the offsets hold.
	changes := slices.SortedFunc(slices.Values(r.Changes), func(a, b Change) int { return cmp.Compare(b.At.Start, a.At.Start) })
	for _, c := range changes {
		e := byFile[c.disk]
		if e == nil {
			e = &edit{shown: c.At.Path(), disk: c.disk, before: c.At.File.Text, after: c.At.File.Text}
			byFile[c.disk], edits = e, append(edits, e)
		}
		e.after = e.after[:c.At.Start] + c.text + e.after[c.At.End:]
	}
	return edits
}

// check notes the file's mode, and sees that the file may be written and is as it was read.
func (e *edit) check() error {
	info, err := os.Stat(e.disk)
	if err != nil {
		return err
	}
	e.mode = info.Mode()
	if e.mode&0o200 == 0 {
		return errors.New("the file is read-only")
	}
	data, err := os.ReadFile(e.disk)
	if err == nil && string(data) != e.before {
		return errors.New("the file has changed since it was read")
	}
	return err
}

func undo(done []*edit) error {
	var failed error
	for _, e := range done {
		if err := atomicfile.Edit(e.disk, []byte(e.before), e.mode); err != nil {
			failed = errors.Join(failed, fmt.Errorf("%s has the new version, and could not be put back: %w", e.shown, err))
		}
	}
	return cmp.Or(failed, errors.New("no file was changed"))
}

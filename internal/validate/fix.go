package validate

import (
	"context"
	"fmt"
	"maps"
	"path/filepath"
	"slices"
	"strings"

	"github.com/aymanbagabas/go-udiff"

	"github.com/plugfest/plugfest/internal/diag"
	"github.com/plugfest/plugfest/internal/gate"
	"github.com/plugfest/plugfest/internal/output"
	"github.com/plugfest/plugfest/internal/syntax"
	"github.com/plugfest/plugfest/internal/tree"
)

// One fix can bring the next fault to light, as when a BOM hid bad YAML.
const maxFixRounds = 10

// A Change is what fixing does to one file.
type Change struct {
	Path           string // as reports show it
	Before, After  string
	MakeExecutable bool

	disk string
}

// Mend works out every fix without writing any. The result is that of the mended files.
func Mend(ctx context.Context, opts Options) (*Result, []*Change, error) {
	overlay, err := overlayOf(opts.Unsaved)
	if err != nil {
		return nil, nil, err
	}
	changes := map[string]*Change{}
	for round := 0; ; round++ {
		result, err := run(ctx, opts, overlay)
		if err != nil {
			return nil, nil, err
		}
		if round == maxFixRounds || !result.collect(changes) {
			byPath := func(a, b *Change) int { return strings.Compare(a.Path, b.Path) }
			return result, slices.SortedFunc(maps.Values(changes), byPath), nil
		}
		for disk, change := range changes {
			overlay[disk] = tree.Generated(change.Path, change.After, change.MakeExecutable || isExecutable(disk), diag.Span{})
		}
	}
}

// collect adds one round of fixes to changes, and reports whether there were any.
func (r *Result) collect(changes map[string]*Change) (some bool) {
	edits := map[*Change][]diag.Edit{}
	for _, f := range r.Findings {
		if f.Fix == nil || f.Severity == diag.Note {
			continue
		}
		change := r.changeOf(f.Span.Path(), changes)
		if change == nil {
			continue
		}
		if f.Fix.MakeExecutable && !change.MakeExecutable {
			change.MakeExecutable = true
			some = true
		}
		// Edits against any other text, such as a decoded copy of the file, would damage it.
		if len(f.Fix.Edits) > 0 && f.Fix.Edits[0].Span.File.Text == change.After {
			edits[change] = append(edits[change], f.Fix.Edits...)
		}
	}
	for change, list := range edits {
		mended := diag.Apply(change.After, list)
		some = some || mended != change.After
		change.After = mended
	}
	return some
}

// changeOf returns nil for a file that a link has led to outside what was asked for.
func (r *Result) changeOf(display string, changes map[string]*Change) *Change {
	disk, err := output.Resolve(filepath.FromSlash(display))
	if err != nil || !slices.ContainsFunc(r.roots, func(root string) bool { return !tree.Escapes(gate.RelativeTo(root, disk)) }) {
		return nil
	}
	if changes[disk] == nil {
		text := ""
		if unsaved := r.overlay[disk]; unsaved != nil {
			text = unsaved.Text()
		} else if file, err := syntax.ReadFile(disk); err == nil { // a large program still gets its mode
			text = file.Text
		}
		changes[disk] = &Change{Path: display, Before: text, After: text, disk: disk}
	}
	return changes[disk]
}

// Diff returns the change in git's format, with credentials masked.
func (c *Change) Diff() string {
	header := ""
	if c.MakeExecutable {
		header = fmt.Sprintf("diff --git a/%s b/%[1]s\nold mode 100644\nnew mode 100755\n", c.Path)
	}
	return header + diag.MaskPatch(udiff.Unified("a/"+c.Path, "b/"+c.Path, c.Before, c.After))
}

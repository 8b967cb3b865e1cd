package diff

import (
	"cmp"
	"fmt"
	"slices"
	"strings"
	"sync"

	"github.com/plugfest/plugfest/internal/contract/schema"
	"github.com/plugfest/plugfest/internal/contract/version"
)

// Side is one of the two schemas to compare.
type Side struct {
	Source  schema.Source
	Options schema.Options
}

// Load reads both schemas, at once: that is nearly all of the time that a comparison takes.
func Load(old, next Side) (oldDoc, nextDoc *schema.Document, err error) {
	var oldErr error
	var loading sync.WaitGroup
	loading.Go(func() { oldDoc, oldErr = schema.Load(old.Source, old.Options) })
	nextDoc, err = schema.Load(next.Source, next.Options)
	loading.Wait()
	return oldDoc, nextDoc, cmp.Or(oldErr, err)
}

// Compare lists the changes from old to next. Changes to the keywords in
// documentation count as documentation, and not as keywords unknown to us.
func Compare(old, next *schema.Document, documentation []string) Report {
	d := &differ{
		context: &context{old: old, next: next, documentation: documentation, renamed: map[string]string{}, verdicts: map[pair]bool{}},
		visited: map[pair]bool{},
	}
	d.definitions()
	slices.SortStableFunc(d.changes, func(a, b Change) int { return cmp.Compare(a.Path, b.Path) })

	impact := version.Nothing
	for _, change := range d.changes {
		impact = max(impact, change.Class.Impact())
	}
	// The old version's readers are the ones to be protected. With no version at all, plain SemVer holds.
	from := cmp.Or(old.Version, next.Version, &version.Version{Major: 1})
	report := Report{Version: ReportVersion, Bump: from.Earns(impact), Changes: append([]Change{}, slices.Compact(d.changes)...)}
	if old.Version != nil {
		report.OldVersion, report.LeastVersion = old.Version.String(), old.Version.Next(report.Bump).String()
	}
	if next.Version != nil {
		report.NewVersion = next.Version.String()
	}
	return report
}

type pair struct{ old, next *schema.Shape }

// context is shared by the real comparison and by the trials that it makes.
type context struct {
	old, next     *schema.Document
	documentation []string
	renamed       map[string]string // definitions, from old name to new
	verdicts      map[pair]bool     // of trials; true while one is under way, which is what ends recursion
	assumed       []pair
}

type differ struct {
	*context
	visited map[pair]bool // nil in a trial
	changes []Change
	differs bool // some change matters on the wire
}

func (d *differ) report(class Class, path string, place schema.Place, format string, args ...any) {
	d.differs = d.differs || class.Impact() != version.Nothing
	if d.visited != nil {
		d.changes = append(d.changes, Change{
			Class: class, Path: path, Breaking: class.Impact() == version.Breaking, Message: fmt.Sprintf(format, args...),
			File: place.Span.Path(), Line: place.Line(), Pointer: place.Path,
		})
	}
}

func (d *differ) definitions() {
	var removed, added, before, after []*schema.Definition
	for _, def := range d.old.Definitions {
		if counterpart := d.next.Definition(def.Name); counterpart != nil {
			before, after = append(before, def), append(after, counterpart)
		} else {
			removed = append(removed, def)
		}
	}
	for _, def := range d.next.Definitions {
		if d.old.Definition(def.Name) == nil {
			added = append(added, def)
		}
	}
	removed, added = match(removed, added, func(def *schema.Definition) string { return outline(def.Schema) },
		func(a, b *schema.Definition) bool { return d.same(a.Schema, b.Schema) },
		func(a, b *schema.Definition) {
			d.renamed[a.Name] = b.Name
			d.report(DefinitionRenamed, a.Name, b.Place, "now called %s", b.Name)
		})
	for _, def := range removed {
		d.report(DefinitionRemoved, def.Name, def.Place, "no longer defined")
	}
	for _, def := range added {
		d.report(DefinitionAdded, def.Name, def.Place, "new definition")
	}
	for i, def := range before {
		d.schemas(def.Name, def.Schema, after[i].Schema)
	}
}

// match pairs off the items that have the same key and that fits accepts, and returns the rest.
// The key keeps it from trying every pair.
func match[T any](old, next []T, key func(T) string, fits func(a, b T) bool, paired func(a, b T)) (oldRest, nextRest []T) {
	candidates, taken := map[string][]int{}, make([]bool, len(next))
	for i, item := range next {
		k := key(item)
		candidates[k] = append(candidates[k], i)
	}
	for _, item := range old {
		k := key(item)
		bucket := candidates[k]
		at := slices.IndexFunc(bucket, func(i int) bool { return fits(item, next[i]) })
		if at < 0 {
			oldRest = append(oldRest, item)
			continue
		}
		taken[bucket[at]] = true
		paired(item, next[bucket[at]])
		candidates[k] = slices.Delete(bucket, at, at+1)
	}
	for i, item := range next {
		if !taken[i] {
			nextRest = append(nextRest, item)
		}
	}
	return oldRest, nextRest
}

// outline is equal for schemas that mean the same, and seldom for others.
func outline(s *schema.Schema) string {
	var text strings.Builder
	fmt.Fprint(&text, s.Types, len(s.Enum), len(s.Variants))
	for _, f := range s.Fields {
		if text.WriteString(" " + f.Name); len(f.Enum) == 1 && !f.Pinned {
			text.WriteString(schema.Canonical(f.Enum[0]))
		}
	}
	return text.String()
}

// same reports whether two schemas differ in nothing that matters on the wire.
func (d *differ) same(old, next *schema.Schema) bool {
	trial := differ{context: d.context}
	trial.schemas("", old, next)
	return !trial.differs
}

func (d *differ) schemas(path string, old, next *schema.Schema) {
	d.notes(path, old, next)
	// What two places share by name is compared once, under that name.
	sameRef := old.Ref != nil && next.Ref != nil && cmp.Or(d.renamed[old.Ref.Name], old.Ref.Name) == next.Ref.Name
	if !sameRef {
		d.shapesOnce(path, old, next)
	}
	// A type that comes or goes takes null with it, and has been reported.
	retyped := !sameRef && old.Types != next.Types && (old.Types == schema.AllTypes || next.Types == schema.AllTypes)
	inherited := sameRef && old.Nullable == old.Ref.Nullable && next.Nullable == next.Ref.Nullable
	switch {
	case old.Nullable == next.Nullable || retyped || inherited:
	case next.Nullable:
		d.report(FieldBecameNullable, path, next.Place, "may now be null")
	default:
		d.report(FieldBecameNonNullable, path, next.Place, "may no longer be null")
	}
}

func (d *differ) shapesOnce(path string, old, next *schema.Schema) {
	key := pair{old.Shape, next.Shape}
	if d.visited != nil {
		// Only what holds other schemas can recur, or be costly to compare again.
		holdsOthers := old.Types&(schema.Object|schema.Array) != 0 && !old.Unconstrained() || len(old.Conditions)+len(old.Variants) > 0
		if !d.visited[key] {
			d.visited[key] = holdsOthers
			d.shapes(path, old, next)
		}
		return
	}
	same, known := d.verdicts[key]
	if !known && !d.differs {
		mark := len(d.assumed)
		d.verdicts[key], d.assumed = true, append(d.assumed, key)
		d.shapes(path, old, next)
		if same = !d.differs; !same {
			// What was found equal on the strength of this pair is open again.
			for _, dependent := range d.assumed[mark:] {
				delete(d.verdicts, dependent)
			}
			d.verdicts[key], d.assumed = false, d.assumed[:mark]
		}
	}
	d.differs = d.differs || !same
}

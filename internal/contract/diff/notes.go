package diff

import (
	"slices"
	"strings"

	"github.com/plugfest/plugfest/internal/contract/schema"
	"github.com/plugfest/plugfest/internal/diag"
	"github.com/plugfest/plugfest/internal/syntax"
)

func (d *differ) notes(path string, old, next *schema.Schema) {
	before, _ := splitNotes(old, next)
	after, _ := splitNotes(next, old)
	d.noteLists(path, before, after, old, next)
}

// splitNotes is for a schema s that is a union only on the other side. It divides the notes of s into
// those that the union has on one of its variants, and the rest. For any other s, all the notes are its own.
func splitNotes(s, other *schema.Schema) (own, ofVariant []schema.Note) {
	if s.Variants != nil || other.Variants == nil {
		return s.Notes, nil
	}
	for _, note := range s.Notes {
		hasIt := func(notes []schema.Note) bool {
			return slices.ContainsFunc(notes, func(n schema.Note) bool { return sameNote(n, note) })
		}
		onVariant := func(v schema.Variant) bool { return hasIt(v.Notes) || slices.Contains(v.Via, note.From) }
		if !hasIt(other.Notes) && slices.ContainsFunc(other.Variants, onVariant) {
			ofVariant = append(ofVariant, note)
		} else {
			own = append(own, note)
		}
	}
	return own, ofVariant
}

// absorbedNotes compares the notes of the variants that were folded into two shapes.
// Those of a variant that came or went are left out, since the variant itself is reported.
func (d *differ) absorbedNotes(path string, old, next *schema.Schema) {
	if len(old.Absorbed)+len(next.Absorbed) == 0 {
		return
	}
	lasting := func(s, other *schema.Schema, otherDoc *schema.Document) []schema.Note {
		texts := map[[2]string]bool{}
		for _, note := range other.Absorbed {
			texts[[2]string{note.Keyword, note.Text}] = true
		}
		return slices.DeleteFunc(slices.Clone(s.Absorbed), func(note schema.Note) bool {
			switch {
			case texts[[2]string{note.Keyword, note.Text}]:
				return false
			case note.Values != nil:
				listed := func(v *syntax.Value) bool { return d.exact.enum(other.Shape)[schema.Canonical(v)] }
				return other.Enum != nil && !slices.ContainsFunc(note.Values, listed)
			case len(s.Variants) > len(other.Variants):
				return d.class(note.Keyword) == DocumentationChanged || note.From != "" && otherDoc.Definition(note.From) == nil
			default:
				return false
			}
		})
	}
	d.noteLists(path, lasting(old, next, d.next), lasting(next, old, d.old), old, next)
}

// noteLists compares annotations, less those that both sides inherit from one definition, where they are compared.
func (d *differ) noteLists(path string, before, after []schema.Note, old, next *schema.Schema) {
	if slices.EqualFunc(before, after, sameNote) {
		return
	}
	keyword := func(note schema.Note) string { return note.Keyword }
	content := func(note schema.Note) string { return note.Keyword + " " + note.Text }
	removed, added := match(d.ownNotes(before, next.Via, d.old), d.ownNotes(after, old.Via, d.next), content, always, nothing)
	removed, added = match(removed, added, keyword, func(a, b schema.Note) bool { return a.Value.Equal(b.Value) }, nothing)
	removed, added = match(removed, added, keyword, always, func(a, b schema.Note) {
		class := d.class(b.Keyword)
		if class == DocumentationChanged {
			d.report(class, path, b.Place, "%s changed", b.Keyword)
			return
		}
		found := d.report(class, path, b.Place, "%s was %s, now %s", b.Keyword, diag.Clip(a.Text, 80), diag.Clip(b.Text, 80))
		if class == DefaultChanged && onlyGrew(a.Value, b.Value, old, next) {
			found.effect = tolerated
		}
	})
	for _, note := range removed {
		d.report(d.class(note.Keyword), path, note.Place, "%s was removed", note.Keyword)
	}
	for _, note := range added {
		d.report(d.class(note.Keyword), path, note.Place, "%s was added", note.Keyword)
	}
}

func (d *differ) ownNotes(notes []schema.Note, otherVia []string, doc *schema.Document) []schema.Note {
	var kept []schema.Note
	seen := map[[2]string]bool{}
	for _, note := range notes {
		if doc.Version != nil && d.class(note.Keyword).effect() == inert {
			note.Text = strings.ReplaceAll(note.Text, doc.Version.String(), "<version>")
		}
		key := [2]string{note.Keyword, note.Text}
		if !seen[key] && !slices.Contains(otherVia, note.From) {
			kept = append(kept, note)
			seen[key] = true
		}
	}
	return kept
}

// onlyGrew reports whether a default differs only by values for fields that are new, of which an older peer knows nothing.
func onlyGrew(before, after *syntax.Value, old, next *schema.Schema) bool {
	if before.Kind != syntax.Object || after.Kind != syntax.Object {
		return schema.Canonical(before) == schema.Canonical(after)
	}
	kept := func(m syntax.Member) bool { return after.Has(m.Key) }
	return all(before.Members, kept) && all(after.Members, func(m syntax.Member) bool {
		oldField, nextField := old.Field(m.Key), next.Field(m.Key)
		switch {
		case !before.Has(m.Key):
			return oldField == nil && nextField != nil
		case oldField == nil || nextField == nil:
			return before.Get(m.Key).Equal(m.Value)
		default:
			return onlyGrew(before.Get(m.Key), m.Value, oldField.Schema, nextField.Schema)
		}
	})
}

func sameNote(a, b schema.Note) bool { return a.Keyword == b.Keyword && a.Text == b.Text }

func (c *comparison) class(keyword string) Class {
	switch keyword {
	case "title", "description", "examples", "example", "$comment", "deprecated", "markdownDescription", "externalDocs", schema.NameKeyword:
		return DocumentationChanged
	case "$id":
		return IDChanged
	case "default":
		return DefaultChanged
	}
	describesAPI := c.next.DescribesAPI && slices.Contains([]string{"openapi", "asyncapi", "openrpc", "info", "tags"}, keyword)
	if describesAPI || slices.ContainsFunc(c.options.Documentation, func(pattern string) bool { return matches(pattern, keyword) }) {
		return DocumentationChanged
	}
	return VendorKeywordChanged
}

package diff

import (
	"slices"
	"strings"

	"github.com/plugfest/plugfest/internal/contract/schema"
	"github.com/plugfest/plugfest/internal/contract/version"
	"github.com/plugfest/plugfest/internal/diag"
)

func (d *differ) notes(path string, old, next *schema.Schema) {
	d.noteLists(path, old.Notes, next.Notes, old.Via, next.Via)
}

// noteLists compares annotations, less those that both sides inherit from one definition, where they are compared.
func (d *differ) noteLists(path string, old, next []schema.Note, oldVia, nextVia []string) {
	own := func(notes []schema.Note, otherVia []string, doc *schema.Document) []schema.Note {
		var kept []schema.Note
		seen := map[[2]string]bool{}
		for _, note := range notes {
			if doc.Version != nil && d.class(note.Keyword).Impact() == version.Nothing {
				note.Text = strings.ReplaceAll(note.Text, doc.Version.String(), "<version>")
			}
			if key := [2]string{note.Keyword, note.Text}; !seen[key] && !slices.Contains(otherVia, note.From) {
				kept, seen[key] = append(kept, note), true
			}
		}
		return kept
	}
	if slices.EqualFunc(old, next, sameNote) {
		return
	}
	keyword := func(note schema.Note) string { return note.Keyword }
	unchanged := func(a, b schema.Note) bool { return a.Text == b.Text || a.Value.Equal(b.Value) }
	removed, added := match(own(old, nextVia, d.old), own(next, oldVia, d.next), keyword, unchanged, nothing)
	removed, added = match(removed, added, keyword, always, func(a, b schema.Note) {
		if class := d.class(b.Keyword); class == DocumentationChanged {
			d.report(class, path, b.Place, "%s changed", b.Keyword)
		} else {
			d.report(class, path, b.Place, "%s was %s, now %s", b.Keyword, diag.Clip(a.Text, 80), diag.Clip(b.Text, 80))
		}
	})
	for _, note := range removed {
		d.report(d.class(note.Keyword), path, note.Place, "%s was removed", note.Keyword)
	}
	for _, note := range added {
		d.report(d.class(note.Keyword), path, note.Place, "%s was added", note.Keyword)
	}
}

func sameNote(a, b schema.Note) bool { return a.Keyword == b.Keyword && a.Text == b.Text }

func (c *context) class(keyword string) Class {
	switch keyword {
	case "title", "description", "examples", "example", "$comment", "deprecated", "markdownDescription", "externalDocs", schema.NameKeyword:
		return DocumentationChanged
	case "$id":
		return IDChanged
	case "default":
		return DefaultChanged
	}
	describesAPI := c.next.DescribesAPI && slices.Contains([]string{"openapi", "asyncapi", "openrpc", "info", "tags"}, keyword)
	if describesAPI || slices.Contains(c.documentation, keyword) {
		return DocumentationChanged
	}
	return VendorKeywordChanged
}

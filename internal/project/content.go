package project

import (
	"fmt"
	"reflect"
	"slices"
	"strings"

	"github.com/plugfest/plugfest/internal/syntax"
)

// Content is a kind of content, such as "skills", or else a glob.
type Content struct {
	Text  string // as written
	globs []Glob
}

// ContentOf returns what a kind or a glob stands for.
func (v *Vocabulary) ContentOf(text string) Content {
	c := Content{Text: text}
	paths, isKind := v.Content[text]
	if !isKind || slices.Contains(sharedKinds(), text) {
		c.globs = []Glob{Glob(text)}
	}
	for _, path := range paths {
		c.globs = append(c.globs, Glob(path))
	}
	return c
}

// Matches reports whether a file of a plugin is of this kind, or matches this glob.
func (c Content) Matches(file string) bool {
	if c.Text == staticKind {
		name, _, _ := strings.Cut(file, ".")
		return !strings.Contains(file, "/") && (name == "README" || name == "CHANGELOG" || name == "LICENSE")
	}
	return slices.ContainsFunc(c.globs, func(g Glob) bool { return g.Matches(file) })
}

func (c Content) equal(other Content) bool { return c.Text == other.Text }

func (c *Content) decode(d *decoder, at place, v *syntax.Value) {
	if !d.expect(at, v, syntax.String) {
		return
	}
	problem, hint := contentFault(v.Text, d.vocabulary.contentKinds())
	if problem != "" {
		d.report(v.Span, problem, hint)
		return
	}
	*c = d.vocabulary.ContentOf(v.Text)
}

func contentFault(text string, kinds []string) (problem, hint string) {
	if strings.ContainsAny(text, "./*?[{") {
		return Glob(text).fault()
	}
	if slices.Contains(kinds, text) {
		return "", ""
	}
	return fmt.Sprintf("%q is not a kind of content", text), suggest(text, kinds) + fmt.Sprintf(" (for a file or folder, write ./%s)", text)
}

func (*Content) schema(s *schemaWriter, _ place) *syntax.Value {
	kind := s.of(place{enum: s.vocabulary.contentKinds()}, reflect.TypeFor[string]())
	return anyOf(kind, typed("string").SetString("pattern", `[./*?\[{]`))
}

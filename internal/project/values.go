package project

import (
	"fmt"
	"path"
	"path/filepath"
	"reflect"
	"slices"
	"strings"

	"github.com/bmatcuk/doublestar/v4"

	"github.com/plugfest/plugfest/internal/diag"
	"github.com/plugfest/plugfest/internal/syntax"
)

// Path is a relative slash path that stays inside its folder.
type Path string

func (p Path) fault() (problem, hint string) {
	if strings.Contains(string(p), `\`) || !filepath.IsLocal(filepath.FromSlash(string(p))) {
		return fmt.Sprintf("%q is not a path inside the folder", p), "write a relative path with forward slashes and no .."
	}
	return "", ""
}

// Clean returns the path in its shortest form, with "" for the folder itself.
func (p Path) Clean() string { return strings.TrimPrefix(path.Clean("/"+string(p)), "/") }

// Glob is a path pattern with *, ** and {a,b}.
type Glob string

func (g Glob) fault() (problem, hint string) {
	if !g.Valid() {
		return fmt.Sprintf("%q is not a valid glob", g), ""
	}
	return "", ""
}

// Valid reports whether the pattern is well formed.
func (g Glob) Valid() bool { return g != "" && doublestar.ValidatePattern(string(g)) }

// Matches reports whether the glob matches a slash path or a folder above it.
func (g Glob) Matches(file string) bool {
	pattern := Path(g).Clean()
	if !strings.ContainsAny(pattern, `*?[{\`) {
		rest, ok := strings.CutPrefix(file, pattern)
		return ok && (rest == "" || rest[0] == '/' || pattern == "")
	}
	return doublestar.MatchUnvalidated(pattern, file) || doublestar.MatchUnvalidated(pattern+"/**", file)
}

// AnyMatches reports whether one of the globs matches a slash path or a folder above it.
func AnyMatches(globs []Glob, file string) bool {
	return slices.ContainsFunc(globs, func(g Glob) bool { return g.Matches(file) })
}

// Named is an object whose keys the user chooses, in the order written. The
// tag enum or words limits them.
type Named[T any] []Item[T]

// Item is one key of a Named.
type Item[T any] struct {
	Name  string
	At    diag.Span // of the name
	Value T
}

// Get returns the value of a key, or the zero value and false.
func (n Named[T]) Get(name string) (value T, ok bool) {
	for _, item := range n {
		if item.Name == name {
			return item.Value, true
		}
	}
	return value, false
}

func (n *Named[T]) decode(d *decoder, at place, v *syntax.Value) {
	for _, m := range d.members(at, v, at.enum) {
		item := Item[T]{Name: m.Key, At: m.KeySpan}
		d.decode(place{name: m.Key}, m.Value, reflect.ValueOf(&item.Value).Elem())
		*n = append(*n, item)
	}
}

func (*Named[T]) schema(s *schemaWriter, at place) *syntax.Value {
	return s.mapOf(at.enum, reflect.TypeFor[T]())
}

// Targets is an object of settings by target, or only a list of names.
type Targets struct{ Named[Target] }

func (t *Targets) decode(d *decoder, at place, v *syntax.Value) {
	if v.Is(syntax.Array, syntax.String) {
		names := syntax.NewObject()
		for _, item := range v.List() {
			if d.expect(place{name: "a target"}, item, syntax.String) {
				names.Members = append(names.Members, syntax.Member{Key: item.Text, KeySpan: item.Span})
			}
		}
		v = names
	}
	t.Named.decode(d, at, v)
}

func (t *Targets) schema(s *schemaWriter, at place) *syntax.Value {
	return anyOf(t.Named.schema(s, at), s.of(at, reflect.TypeFor[[]string]()))
}

// Files says where files come from. It is written as a folder, as an object
// from destination to source, or as a list of those.
type Files []Placement

// Placement puts a file or folder of the project at a path. Both are clean
// slash paths, with "" for the top.
type Placement struct {
	To, From string
	At       diag.Span
}

func (f *Files) decode(d *decoder, at place, v *syntax.Value) {
	path := func(v *syntax.Value) string {
		var p Path
		if d.expect(at, v, syntax.String) {
			d.decode(at, v, reflect.ValueOf(&p).Elem())
		}
		return p.Clean()
	}
	for _, item := range v.List() {
		if !item.Is(syntax.Object) {
			*f = append(*f, Placement{From: path(item), At: item.Span})
			continue
		}
		for _, m := range d.members(at, item, nil) {
			to := path(&syntax.Value{Kind: syntax.String, Text: m.Key, Span: m.KeySpan})
			*f = append(*f, Placement{To: to, From: path(m.Value), At: m.Value.Span})
		}
	}
}

func (*Files) schema(s *schemaWriter, _ place) *syntax.Value {
	one := anyOf(typed("string"), s.mapOf(nil, reflect.TypeFor[string]()))
	return anyOf(one, typed("array").Set("items", one))
}

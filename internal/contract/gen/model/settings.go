package model

import (
	"fmt"
	"maps"
	"path/filepath"
	"slices"
	"strings"

	"github.com/plugfest/plugfest/internal/contract/schema"
	"github.com/plugfest/plugfest/internal/diag"
)

// Naming is a way to name the variants that have neither a definition, a tag nor a type of their own.
type Naming string

// The namings.
const (
	Stable     Naming = "stable"     // by what they hold, so that reordering the schema renames nothing
	Positional Naming = "positional" // numbered in the schema's order: Object, Object2
)

// Settings shape the generated code without a change to the schema.
//
// A node in Names and Raw is a type's name, TYPE.MEMBER, or a JSON pointer into the schema.
type Settings struct {
	Lenient bool              // keep the unknown fields of every object
	Roots   []string          // the definitions to generate, with all that they use; nil for all
	Names   map[string]string // of a node, its name in the generated code
	Raw     []string          // the nodes to take as JSON, unchecked
	Naming  Naming            // Stable if empty
}

// Customised reports whether the settings choose roots, names, raw nodes or a naming.
func (s Settings) Customised() bool {
	return len(s.Roots)+len(s.Names)+len(s.Raw) > 0 || s.Naming != ""
}

// overrides looks up the settings' names and raw nodes, and remembers which of them were found.
type overrides struct {
	names       map[string]string
	raw         map[string]bool
	mainFile    string
	definitions map[string]*schema.Definition // by pointer
	askedName   map[string]bool
	askedRaw    map[string]bool
}

func newOverrides(doc *schema.Document, settings Settings) *overrides {
	o := &overrides{
		names:       settings.Names,
		raw:         map[string]bool{},
		mainFile:    doc.Root().Place.Span.Path(),
		definitions: map[string]*schema.Definition{},
		askedName:   map[string]bool{},
		askedRaw:    map[string]bool{},
	}
	for _, node := range settings.Raw {
		o.raw[node] = true
	}
	for _, def := range doc.Definitions {
		o.definitions[o.pointer(def.Place)] = def
	}
	return o
}

// pointer returns the JSON pointer to a place. In another file than the schema's own, that file's name comes first.
func (o *overrides) pointer(place schema.Place) string {
	if file := place.Span.Path(); file != o.mainFile {
		return filepath.Base(file) + place.Path
	}
	return place.Path
}

// fieldKeys returns what the settings may call a field by the place that declares it.
// Those hold in every type that inherits the field.
func (o *overrides) fieldKeys(f schema.Field) []string {
	pointer := o.pointer(f.Place)
	owner, declared := strings.CutSuffix(pointer, "/properties/"+schema.EscapePointer(f.Name))
	if !declared {
		return nil
	}
	if def := o.definitions[owner]; def != nil {
		return []string{pointer, def.Name + "." + f.Name, def.Short + "." + f.Name}
	}
	return []string{pointer}
}

// variantKeys returns the pointer to a variant, if it is written out in a union.
func (o *overrides) variantKeys(v schema.Variant) []string {
	pointer := o.pointer(v.Place)
	list := pointer[:max(strings.LastIndexByte(pointer, '/'), 0)]
	if strings.HasSuffix(list, "/anyOf") || strings.HasSuffix(list, "/oneOf") {
		return []string{pointer}
	}
	return nil
}

func memberKeys(owner *Decl, member string) []string {
	keys := make([]string, len(owner.aliases))
	for i, alias := range owner.aliases {
		keys[i] = alias + "." + member
	}
	return keys
}

// name returns the name that is set for the last of the keys that has one, or "".
func (o *overrides) name(keys ...string) string {
	if len(o.names) == 0 {
		return ""
	}
	found := ""
	for _, key := range keys {
		o.askedName[key] = true
		if name := o.names[key]; name != "" {
			found = name
		}
	}
	return found
}

// isRaw reports whether any of the keys is listed as raw.
func (o *overrides) isRaw(keys ...string) bool {
	if len(o.raw) == 0 {
		return false
	}
	found := false
	for _, key := range keys {
		o.askedRaw[key] = true
		found = found || o.raw[key]
	}
	return found
}

// unmatched returns an error for each setting that had no effect.
func (o *overrides) unmatched() []error {
	var errs []error
	for _, key := range slices.Sorted(maps.Keys(o.names)) {
		if !o.askedName[key] {
			errs = append(errs, unmatched("node to name", key, o.askedName))
		}
	}
	for _, key := range slices.Sorted(maps.Keys(o.raw)) {
		if !o.askedRaw[key] {
			errs = append(errs, unmatched("raw node", key, o.askedRaw))
		}
	}
	return errs
}

func unmatched(what, key string, known map[string]bool) error {
	hint := ""
	if near := diag.Nearest(key, slices.Sorted(maps.Keys(known))); near != "" {
		hint = fmt.Sprintf("; did you mean %q?", near)
	}
	return fmt.Errorf("the %s %q matches nothing that is generated%s", what, key, hint)
}

package schema

import (
	"path"
	"slices"

	"github.com/plugfest/plugfest/internal/syntax"
)

// fold drops a union's impossible variants. One that is left with a single
// variant becomes that variant, and one that only lists values becomes an enum.
func (s *Shape) fold() {
	if s.stage >= folded {
		return
	}
	s.stage = folded
	if s.Variants == nil {
		return
	}
	var kept []Variant
	var notes []Note
	var values []*syntax.Value
	listsValues := true
	for _, v := range s.Variants {
		v.fold()
		v.Nullable, v.NullAsWritten = false, false
		for _, note := range v.Notes {
			note.Values = v.Enum
			notes = append(notes, note)
		}
		notes = append(notes, v.Absorbed...)
		if v.Types == 0 {
			continue
		}
		kept = append(kept, v)
		values = append(values, v.Enum...)
		s.Types |= v.Types
		listsValues = listsValues && v.Enum != nil && v.Types&(Object|Array) == 0 && len(v.Limits)+len(v.Conditions) == 0
	}
	switch {
	case len(kept) == 1:
		*s = *kept[0].Shape
		s.Absorbed = distinctNotes(notes)
	case listsValues && (!s.Exclusive || len(distinct(values)) == len(values)):
		*s = Shape{Types: s.Types, Absorbed: distinctNotes(notes), stage: folded}
		s.setEnum([][]*syntax.Value{values})
	default:
		s.Variants = kept
	}
}

// distinctNotes keeps one of each note, however many ways it was reached.
func distinctNotes(notes []Note) []Note {
	seen := map[*syntax.Value]bool{}
	return slices.DeleteFunc(notes, func(note Note) bool {
		repeated := seen[note.Value]
		seen[note.Value] = true
		return repeated
	})
}

// tag splices in the variants of inner unions, and finds the field that tells the variants apart.
func (s *Shape) tag() {
	if s.stage >= tagged {
		return
	}
	s.stage = tagged
	if s.Variants == nil {
		return
	}
	s.Written = Written{OneOf: s.Exclusive}
	var flat []Variant
	position := map[*Shape]int{}
	for _, v := range s.Variants {
		v.tag()
		s.Written.Variants = append(s.Written.Variants, v.Schema)
		inner := []Variant{v}
		bothTakeAnyFit := v.Tag == "" && !v.Exclusive && !s.Exclusive
		if v.Variants != nil && (v.disjoint || bothTakeAnyFit) {
			inner = v.Variants
			s.Absorbed = distinctNotes(slices.Concat(s.Absorbed, v.Notes, v.Absorbed))
		}
		for _, leaf := range inner {
			first, seen := position[leaf.Shape]
			if seen && !s.Exclusive {
				flat[first].Synonyms = distinctSchemas(flat[first].Synonyms, leaf)
				continue
			}
			position[leaf.Shape] = len(flat)
			flat = append(flat, Variant{Schema: leaf.Schema, Synonyms: slices.Clone(leaf.Synonyms)})
		}
	}
	s.Variants = flat
	s.disjoint = s.findTag() || s.typesDiffer()
	if !s.disjoint && s.discriminator != nil {
		s.tryTag(s.discriminator.field, s.discriminator.mapped)
	}
	s.Exclusive = s.Exclusive && !s.disjoint && s.Tag == ""
}

// distinctSchemas adds a variant and its synonyms to a list, unless they are in it.
func distinctSchemas(list []*Schema, v Variant) []*Schema {
	for _, s := range append([]*Schema{v.Schema}, v.Synonyms...) {
		if !slices.Contains(list, s) {
			list = append(list, s)
		}
	}
	return list
}

func (s *Shape) typesDiffer() bool {
	var seen Types
	for _, v := range s.Variants {
		if seen&v.Types != 0 {
			return false
		}
		seen |= v.Types
	}
	return true
}

// findTag looks for a field whose listed values differ in every variant. It must be
// required, unless the schema names it: Pydantic gives a tag a default and so leaves it optional.
func (s *Shape) findTag() bool {
	mayBeOptional := func(_ Variant, f *Field) []string { return listed(f, len(f.Enum) == 1) }
	mustBeRequired := func(_ Variant, f *Field) []string { return listed(f, false) }
	if s.discriminator != nil && s.tryTag(s.discriminator.field, mayBeOptional) {
		return true
	}
	return slices.ContainsFunc(s.Variants[0].Fields, func(candidate Field) bool { return s.tryTag(candidate.Name, mustBeRequired) })
}

// listed returns the strings that a field allows, or nil if the field cannot serve as a tag.
func listed(f *Field, mayBeOptional bool) []string {
	if f.Types != String || f.Nullable || !f.Required && !mayBeOptional {
		return nil
	}
	var values []string
	for _, v := range f.Enum {
		values = append(values, v.Text)
	}
	return values
}

// mapped returns the tags that OpenAPI gives a variant: those mapped to it, or else its name.
func (d *discriminator) mapped(v Variant, f *Field) []string {
	if len(v.Via) == 0 || !f.Required {
		return nil
	}
	var tags []string
	for _, m := range d.mapping {
		if path.Base(m.Value.Str()) == v.Via[0] {
			tags = append(tags, m.Key)
		}
	}
	if tags == nil {
		return v.Via[:1]
	}
	return tags
}

// tryTag makes a field the union's tag if every variant has values for it and no two share one.
func (s *Shape) tryTag(name string, tagsOf func(Variant, *Field) []string) bool {
	tags, taken := make([][]string, len(s.Variants)), map[string]bool{}
	for i, v := range s.Variants {
		field := v.Field(name)
		if field == nil || v.Implied() != Object {
			return false
		}
		tags[i] = tagsOf(v, field)
		if tags[i] == nil {
			return false
		}
		for _, tag := range tags[i] {
			if taken[tag] {
				return false
			}
			taken[tag] = true
		}
	}
	s.Tag = name
	for i := range s.Variants {
		s.Variants[i].Tags = tags[i]
		s.Variants[i].Field(name).IsTag = true
	}
	return true
}

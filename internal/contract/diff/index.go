package diff

import (
	"slices"

	"github.com/plugfest/plugfest/internal/contract/schema"
	"github.com/plugfest/plugfest/internal/syntax"
)

// A trait is something that a value has: a field, a field with some value, or a value of its own.
type trait struct {
	isField bool
	field   string
	value   string // in canonical form; empty for no value in particular
}

// anyValue stands where a schema does not list its values.
const anyValue = "*"

// variantIndex finds the few variants of a union that matter to a question, so that a large union takes linear time.
type variantIndex struct {
	variants []schema.Variant
	allowing map[trait][]schema.Variant
	// demanding holds each variant under the rarest trait that all its values have, or under the zero trait.
	demanding map[trait][]schema.Variant
}

func newVariantIndex(variants []schema.Variant) *variantIndex {
	x := &variantIndex{variants: variants, allowing: map[trait][]schema.Variant{}, demanding: map[trait][]schema.Variant{}}
	for _, v := range variants {
		for _, t := range allowedTraits(v.Shape) {
			x.allowing[t] = append(x.allowing[t], v)
		}
	}
	for _, v := range variants {
		t := x.demand(v.Shape)
		x.demanding[t] = append(x.demanding[t], v)
	}
	return x
}

func allowedTraits(s *schema.Shape) []trait {
	var traits []trait
	add := func(t trait, listed []*syntax.Value) {
		for _, v := range listed {
			traits = append(traits, trait{t.isField, t.field, schema.Canonical(v)})
		}
		if listed == nil {
			traits = append(traits, trait{t.isField, t.field, anyValue})
		}
	}
	if s.Types != schema.Object {
		add(trait{}, s.Enum)
	}
	for _, f := range s.Fields {
		present := trait{isField: true, field: f.Name}
		traits = append(traits, present)
		add(present, f.Enum)
	}
	return traits
}

func (x *variantIndex) demand(s *schema.Shape) trait {
	if len(s.Enum) == 1 && s.Types&(schema.Object|schema.Array) == 0 {
		return trait{value: schema.Canonical(s.Enum[0])}
	}
	var rarest trait
	for _, f := range s.Fields {
		if !f.Required || f.Pinned || s.Types != schema.Object {
			continue
		}
		t := trait{isField: true, field: f.Name}
		if len(f.Enum) == 1 && !f.Nullable {
			t.value = schema.Canonical(f.Enum[0])
		}
		if !rarest.isField || len(x.allowing[t]) < len(x.allowing[rarest]) {
			rarest = t
		}
	}
	return rarest
}

// couldAccept returns the variants whose demand a value with those traits meets.
func (x *variantIndex) couldAccept(traits ...trait) []schema.Variant {
	candidates := slices.Clone(x.demanding[trait{}])
	for _, t := range traits {
		candidates = append(candidates, x.demanding[t]...)
	}
	return candidates
}

// allApart reports whether apart holds for every two variants. It is not asked about two of which
// one demands what the other does not allow. IsOpen says which variants allow fields that they do not list.
func (x *variantIndex) allApart(isOpen func(*schema.Shape) bool, apart func(a, b *schema.Shape) bool) bool {
	takesNoOthers := func(v schema.Variant) bool { return v.Types&schema.Object == 0 || !isOpen(v.Shape) }
	open := slices.DeleteFunc(slices.Clone(x.variants), takesNoOthers)
	openWithout := map[string][]schema.Variant{}
	for _, v := range x.variants {
		t := x.demand(v.Shape)
		rivals := slices.Clone(x.allowing[t])
		if t.value != "" {
			rivals = append(rivals, x.allowing[trait{t.isField, t.field, anyValue}]...)
		}
		if t.isField {
			if _, known := openWithout[t.field]; !known {
				listsField := func(other schema.Variant) bool { return other.Field(t.field) != nil }
				openWithout[t.field] = slices.DeleteFunc(slices.Clone(open), listsField)
			}
			rivals = append(rivals, openWithout[t.field]...)
		}
		if t == (trait{}) {
			rivals = x.variants
		}
		if !all(rivals, func(rival schema.Variant) bool { return rival.Schema == v.Schema || apart(v.Shape, rival.Shape) }) {
			return false
		}
	}
	return true
}

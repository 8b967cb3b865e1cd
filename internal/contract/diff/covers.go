package diff

import (
	"slices"

	"github.com/plugfest/plugfest/internal/contract/schema"
	"github.com/plugfest/plugfest/internal/syntax"
)

// inclusion decides whether one schema accepts every value of another. It says no to what it cannot prove.
type inclusion struct {
	// listedOnly counts only the values that a producer sends, which have no field that the schema does not list.
	listedOnly bool
	proofs     proofs
	enums      map[*schema.Shape]map[string]bool
	indexes    map[*schema.Shape]*variantIndex
	anyFit     map[*schema.Shape]bool
}

func newInclusion(listedOnly bool) *inclusion {
	return &inclusion{
		listedOnly: listedOnly, enums: map[*schema.Shape]map[string]bool{},
		indexes: map[*schema.Shape]*variantIndex{}, anyFit: map[*schema.Shape]bool{},
	}
}

// effect says how the accepted values went from old to next. It is inert if they are the same.
func (in *inclusion) effect(old, next *schema.Shape) effect {
	return effectOf(in.covers(next, old), in.covers(old, next))
}

func effectOf(keepsAll, addsNone bool) effect {
	switch {
	case keepsAll && addsNone:
		return inert
	case keepsAll:
		return widens
	case addsNone:
		return narrows
	default:
		return alters
	}
}

// coversSchema is covers with null. A nil schema accepts anything.
func (in *inclusion) coversSchema(outer, inner *schema.Schema) bool {
	switch {
	case outer == nil:
		return true
	case inner == nil:
		return outer.IsAny()
	default:
		return (outer.Nullable || !inner.Nullable) && in.covers(outer.Shape, inner.Shape)
	}
}

// covers reports whether outer accepts every value of inner, null aside.
func (in *inclusion) covers(outer, inner *schema.Shape) bool {
	if inner.Types == 0 || outer.Unconstrained() || outer.Pinned && inner.Pinned {
		return true
	}
	return in.proofs.prove(pair{outer, inner}, func() bool {
		if values := scalarValues(inner); values != nil {
			return all(values, func(v *syntax.Value) bool { return in.admits(outer, v) == surely })
		}
		switch {
		case inner.Variants != nil:
			return all(inner.Variants, func(v schema.Variant) bool { return in.covers(outer, v.Shape) })
		case outer.Variants != nil:
			return in.takesAnyFit(outer) && in.unionCovers(outer, inner)
		default:
			return in.coversPlain(outer, inner)
		}
	})
}

func all[T any](items []T, holds func(T) bool) bool {
	return !slices.ContainsFunc(items, func(item T) bool { return !holds(item) })
}

func isScalar(s *schema.Schema) bool { return s.Types&(schema.Object|schema.Array) == 0 }

// scalarValues returns every value that a shape can have, if it has few and they are scalars.
func scalarValues(s *schema.Shape) []*syntax.Value {
	const few = 64
	if s.Types&(schema.Object|schema.Array) != 0 {
		return nil
	}
	if s.Types != schema.Integer || s.Enum != nil {
		return s.Enum
	}
	least := slices.IndexFunc(s.Limits, func(l schema.Limit) bool { return l.Keyword == "minimum" })
	most := slices.IndexFunc(s.Limits, func(l schema.Limit) bool { return l.Keyword == "maximum" })
	if least < 0 || most < 0 || s.Limits[most].Number-s.Limits[least].Number > few || s.Wide() {
		return nil
	}
	var values []*syntax.Value
	for n := s.Limits[least].Number; n <= s.Limits[most].Number; n++ {
		values = append(values, syntax.NewNumber(n))
	}
	return values
}

func (in *inclusion) index(union *schema.Shape) *variantIndex {
	if in.indexes[union] == nil {
		in.indexes[union] = newVariantIndex(union.Variants)
	}
	return in.indexes[union]
}

// unionCovers reports whether one variant of a union accepts every value of inner.
func (in *inclusion) unionCovers(union, inner *schema.Shape) bool {
	candidates := in.index(union).couldAccept(allowedTraits(inner)...)
	return slices.ContainsFunc(candidates, func(v schema.Variant) bool { return in.covers(in.unfenced(v.Shape, union), inner) })
}

// takesAnyFit reports whether a union accepts whatever one of its variants does.
func (in *inclusion) takesAnyFit(union *schema.Shape) bool {
	if union.Tag == "" && !union.Exclusive {
		return true
	}
	verdict, known := in.anyFit[union]
	if known {
		return verdict
	}
	in.anyFit[union] = false // a variant can hold the union itself
	if union.Tag != "" {
		verdict = union.Disjoint() && all(union.Variants, func(v schema.Variant) bool { return v.Field(union.Tag).Required })
	} else {
		verdict = in.index(union).allApart(func(s *schema.Shape) bool { return !s.Closed || !describedInFull(s) }, in.disjoint)
	}
	in.anyFit[union] = verdict
	return verdict
}

// unfenced returns a catch-all variant without its `not`, if that only keeps out values which the union takes anyway.
func (in *inclusion) unfenced(variant, union *schema.Shape) *schema.Shape {
	if len(variant.Conditions) != 1 || variant.Conditions[0].Keyword != "not" {
		return variant
	}
	excluded := scalarValues(variant.Conditions[0].Schemas[0].Shape)
	if excluded == nil || !all(excluded, func(v *syntax.Value) bool { return in.admits(union, v) == surely }) {
		return variant
	}
	whole := *variant
	whole.Conditions = nil
	return &whole
}

// answer is a yes or no that allows for what cannot be decided.
type answer uint8

const (
	never answer = iota
	perhaps
	surely
)

func (a answer) negated() answer { return surely - a }

// admits says whether a shape accepts a scalar.
func (in *inclusion) admits(s *schema.Shape, v *syntax.Value) answer {
	if !s.Types.Admits(v) || s.Enum != nil && !in.enum(s)[schema.Canonical(v)] {
		return never
	}
	if s.Variants != nil {
		return in.unionAdmits(s, v)
	}
	verdict := surely
	for _, limit := range s.Limits {
		switch {
		case !limit.Holds(v):
			return never
		case limit.Unsupported != nil:
			verdict = perhaps
		}
	}
	for _, c := range s.Conditions {
		if c.Keyword == "not" {
			verdict = min(verdict, in.admits(c.Schemas[0].Shape, v).negated())
		} else {
			verdict = min(verdict, perhaps)
		}
	}
	return verdict
}

func (in *inclusion) unionAdmits(union *schema.Shape, v *syntax.Value) answer {
	best, candidates := never, 0
	for _, variant := range in.index(union).couldAccept(trait{value: schema.Canonical(v)}) {
		verdict := in.admits(variant.Shape, v)
		if verdict != never {
			best = max(best, verdict)
			candidates++
		}
	}
	if union.Tag != "" || union.Exclusive && candidates > 1 {
		return min(best, perhaps)
	}
	return best
}

// enum returns the values that a shape lists, in canonical form.
func (in *inclusion) enum(s *schema.Shape) map[string]bool {
	if in.enums[s] == nil {
		in.enums[s] = canonicalSet(s.Enum)
	}
	return in.enums[s]
}

func canonicalSet(values []*syntax.Value) map[string]bool {
	set := make(map[string]bool, len(values))
	for _, v := range values {
		set[schema.Canonical(v)] = true
	}
	return set
}

// coversPlain compares two shapes of which neither is a union.
func (in *inclusion) coversPlain(outer, inner *schema.Shape) bool {
	if inner.Types&^outer.Types != 0 || outer.Enum != nil || outer.Leftovers != nil {
		return false
	}
	limitHolds := func(l schema.Limit) bool { return !l.Concerns(inner.Types) || implied(inner.Limits, l) }
	conditionHolds := func(c schema.Condition) bool { return c.Keyword == "not" && in.disjoint(inner, c.Schemas[0].Shape) }
	if !all(outer.Limits, limitHolds) || !all(outer.Conditions, conditionHolds) {
		return false
	}
	items := inner.Items
	if !describedInFull(inner) {
		items = nil
	}
	if inner.Types&schema.Array != 0 && !in.coversSchema(outer.Items, items) {
		return false
	}
	return inner.Types&schema.Object == 0 || in.coversObject(outer, inner)
}

// describedInFull reports whether Fields, Closed, Extra and Items speak for every member.
func describedInFull(s *schema.Shape) bool {
	return s.Leftovers == nil && !slices.ContainsFunc(s.Conditions, describesMembers)
}

func (in *inclusion) coversObject(outer, inner *schema.Shape) bool {
	others, hasOthers := inner.Extra, !inner.Closed
	if in.listedOnly && inner.Conditions == nil {
		hasOthers = inner.Open()
	}
	if !describedInFull(inner) {
		others, hasOthers = nil, true
	}
	for _, wanted := range outer.Fields {
		sent := inner.Field(wanted.Name)
		switch {
		case wanted.Required && (sent == nil || !sent.Required):
			return false
		case sent != nil && !in.coversSchema(wanted.Schema, sent.Schema):
			return false
		case sent == nil && hasOthers && !in.coversSchema(wanted.Schema, others):
			return false
		}
	}
	for _, sent := range inner.Fields {
		if outer.Field(sent.Name) == nil && (outer.Closed || !in.coversSchema(outer.Extra, sent.Schema)) {
			return false
		}
	}
	return !hasOthers || !outer.Closed && in.coversSchema(outer.Extra, others)
}

// disjoint reports whether no value but null fits both shapes. It looks no deeper than their own fields.
func (in *inclusion) disjoint(a, b *schema.Shape) bool {
	return a.Types&b.Types == 0 || in.excludes(a, b) || in.excludes(b, a)
}

func (in *inclusion) excludes(a, b *schema.Shape) bool {
	if a.Variants != nil {
		return all(a.Variants, func(v schema.Variant) bool { return in.disjoint(v.Shape, b) })
	}
	fencesOff := func(c schema.Condition) bool { return c.Keyword == "not" && in.covers(c.Schemas[0].Shape, b) }
	if in.refusesValues(b, a) || slices.ContainsFunc(a.Conditions, fencesOff) {
		return true
	}
	return a.Types&b.Types == schema.Object && slices.ContainsFunc(a.Fields, func(f schema.Field) bool {
		other := b.Field(f.Name)
		switch {
		case !f.Required:
			return false
		case other == nil:
			return b.Closed && describedInFull(b)
		case f.Nullable && other.Nullable:
			return false
		default:
			return f.Types&other.Types == 0 || in.refusesValues(f.Shape, other.Shape) || in.refusesValues(other.Shape, f.Shape)
		}
	})
}

// refusesValues reports whether listing has only a few values, and s accepts none of them.
func (in *inclusion) refusesValues(s, listing *schema.Shape) bool {
	values := scalarValues(listing)
	return values != nil && all(values, func(v *syntax.Value) bool { return in.admits(s, v) == never })
}

func implied(limits []schema.Limit, l schema.Limit) bool {
	return slices.ContainsFunc(limits, func(other schema.Limit) bool { return other.Implies(l) })
}

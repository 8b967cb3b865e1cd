package diff

import (
	"cmp"
	"slices"
	"strings"

	"github.com/plugfest/plugfest/internal/contract/schema"
)

// variants treats what is not a union as a union of one.
func variants(s *schema.Schema) []schema.Variant {
	if s.Variants != nil {
		return s.Variants
	}
	return []schema.Variant{{Schema: &schema.Schema{Shape: s.Shape, Ref: s.Ref, Via: s.Via, Place: s.Place}}}
}

func refName(v schema.Variant) string {
	if v.Ref == nil {
		return ""
	}
	return v.Ref.Name
}

func tags(v schema.Variant) string { return strings.Join(slices.Sorted(slices.Values(v.Tags)), "|") }

func label(v schema.Variant) string { return cmp.Or(tags(v), refName(v), describe(v.Schema)) }

// unions pairs the variants by the surest sign first, since their order means nothing.
func (d *differ) unions(path string, old, next *schema.Schema) {
	compare := func(a, b schema.Variant) {
		at := path + "(" + label(b) + ")"
		d.schemas(at, a.Schema, b.Schema)
		// A tag that the variant itself lists has just been compared. One from a mapping has not.
		if a.Tags != nil && b.Tags != nil && tags(a) != tags(b) && b.Field(next.Tag).Enum == nil {
			d.report(ConstraintChanged, at, b.Place, "its tag was %s", tags(a))
		}
	}
	removed, added := match(variants(old), variants(next), tags, func(a, _ schema.Variant) bool { return a.Tags != nil }, compare)
	removed, added = match(removed, added, refName, func(a, _ schema.Variant) bool { return a.Ref != nil }, compare)
	removed, added = match(removed, added, func(v schema.Variant) string { return outline(v.Schema) },
		func(a, b schema.Variant) bool { return d.same(a.Schema, b.Schema) }, compare)
	if !old.Exclusive && !next.Exclusive {
		removed, added = d.withoutRepeats(removed, variants(next)), d.withoutRepeats(added, variants(old))
	}
	for _, alike := range []func(a, b schema.Variant) bool{grewFrom, resembles} {
		removed, added = match(removed, added, func(v schema.Variant) string { return v.Types.String() }, alike, compare)
	}
	for _, v := range removed {
		d.report(VariantRemoved, path, v.Place, "%s is no longer a variant", label(v))
	}
	for _, v := range added {
		d.report(VariantAdded, path, v.Place, "%s is now a variant", label(v))
	}
	if len(removed)+len(added) == 0 && len(old.Variants) == len(next.Variants) && (old.Tag != next.Tag || old.Exclusive != next.Exclusive) {
		d.report(ConstraintChanged, path, next.Place, "the variant was chosen %s, now %s", chosen(old), chosen(next))
	}
}

// withoutRepeats drops the variants that only say again what one of others does.
func (d *differ) withoutRepeats(unmatched, others []schema.Variant) []schema.Variant {
	alike := map[string][]schema.Variant{}
	for _, v := range others {
		alike[outline(v.Schema)] = append(alike[outline(v.Schema)], v)
	}
	return slices.DeleteFunc(unmatched, func(v schema.Variant) bool {
		return v.Tags == nil && slices.ContainsFunc(alike[outline(v.Schema)], func(other schema.Variant) bool { return d.same(v.Schema, other.Schema) })
	})
}

func chosen(s *schema.Schema) string {
	switch {
	case s.Tag != "":
		return "by " + s.Tag
	case s.Exclusive:
		return "as the only one that fits"
	default:
		return "as any that fits"
	}
}

// grewFrom reports whether b is a with nothing but optional fields added, as far as names and listed values show.
func grewFrom(a, b schema.Variant) bool {
	changed := func(f schema.Field) bool {
		other := b.Field(f.Name)
		return other == nil || other.Types != f.Types || other.Required != f.Required || disjointValues(f, *other)
	}
	demanded := func(f schema.Field) bool { return f.Required && a.Field(f.Name) == nil }
	return len(a.Fields) > 0 && resembles(a, b) && !slices.ContainsFunc(a.Fields, changed) && !slices.ContainsFunc(b.Fields, demanded)
}

// resembles reports whether b is more likely an edit of a than another variant.
func resembles(a, b schema.Variant) bool {
	if a.Tags != nil && b.Tags != nil {
		return slices.ContainsFunc(a.Tags, func(tag string) bool { return slices.Contains(b.Tags, tag) })
	}
	shared := 0
	for _, f := range a.Fields {
		if other := b.Field(f.Name); other != nil {
			if disjointValues(f, *other) {
				return false
			}
			shared++
		}
	}
	return shared > 0 || len(a.Fields) == 0
}

func disjointValues(a, b schema.Field) bool {
	if len(a.Enum) == 1 && len(b.Enum) == 1 {
		return !a.Pinned && !a.Enum[0].Equal(b.Enum[0])
	}
	unmatched, _ := match(a.Enum, b.Enum, schema.Canonical, always, nothing)
	return a.Enum != nil && b.Enum != nil && len(unmatched) == len(a.Enum)
}

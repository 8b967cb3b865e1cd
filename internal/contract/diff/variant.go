package diff

import (
	"cmp"
	"slices"
	"strings"

	"github.com/plugfest/plugfest/internal/contract/schema"
)

// variant is one alternative of a union, with what identifies it.
type variant struct {
	schema.Variant
	// marks are its required fields that hold a constant, less those that every variant shares.
	// They act as a tag where the union has none, as when one variant is a catch-all.
	marks []*schema.Field
	// within names the inner unions that it was spliced in from, each with a slash after it.
	within string
}

// variantsOfBoth returns the variants of both sides. What is not a union is a union of one.
func variantsOfBoth(old, next *schema.Schema) (before, after []variant) {
	before, after = variantsOf(old, next), variantsOf(next, old)
	objects, uses := 0, map[string]int{}
	for _, v := range slices.Concat(before, after) {
		if len(v.Fields) > 0 {
			objects++
		}
		for _, f := range v.marks {
			uses[spellMark(f)]++
		}
	}
	shared := func(f *schema.Field) bool { return objects > 1 && uses[spellMark(f)] == objects }
	for _, side := range [][]variant{before, after} {
		for i := range side {
			side[i].marks = slices.DeleteFunc(side[i].marks, shared)
		}
	}
	return before, after
}

func variantsOf(s, other *schema.Schema) []variant {
	written := s.Variants
	if written == nil {
		_, notes := splitNotes(s, other)
		written = []schema.Variant{{Schema: &schema.Schema{Shape: s.Shape, Ref: s.Ref, Via: s.Via, Notes: notes, Place: s.Place}}}
	}
	trails := map[*schema.Schema]string{}
	findTrails(s.Shape, "", trails)
	list := make([]variant, len(written))
	for i, v := range written {
		list[i] = variant{Variant: v, within: trails[v.Schema]}
		for j, f := range v.Fields {
			if f.Required && len(f.Enum) == 1 && !f.Pinned {
				list[i].marks = append(list[i].marks, &v.Fields[j])
			}
		}
	}
	return list
}

// findTrails records, for each variant at any depth, the names of the inner unions on the way to it.
func findTrails(union *schema.Shape, trail string, trails map[*schema.Schema]string) {
	for _, s := range union.Written.Variants {
		if _, seen := trails[s]; seen {
			continue
		}
		trails[s] = trail
		inner := variant{Variant: schema.Variant{Schema: s}}
		if inner.name() == "" {
			findTrails(s.Shape, trail, trails)
		} else {
			findTrails(s.Shape, trail+inner.name()+"/", trails)
		}
	}
}

func spellMark(f *schema.Field) string { return f.Name + "=" + schema.Canonical(f.Enum[0]) }

func (v variant) markKey() string {
	var key strings.Builder
	for _, f := range v.marks {
		key.WriteString(spellMark(f) + " ")
	}
	return key.String()
}

func (v variant) tags() string { return strings.Join(slices.Sorted(slices.Values(v.Tags)), "|") }

func (v variant) refName() string {
	if v.Ref == nil {
		return ""
	}
	return v.Ref.Name
}

func (v variant) title() string { return v.Note("title").Str() }

// name is what the schema's author calls the variant, or "".
func (v variant) name() string {
	var marks []string
	for _, f := range v.marks {
		marks = append(marks, cmp.Or(f.Enum[0].Str(), spellMark(f)))
	}
	return cmp.Or(v.tags(), v.refName(), strings.Join(marks, ","), v.title())
}

// label names the variant in a report.
func (v variant) label() string {
	required := slices.DeleteFunc(slices.Clone(v.Fields), func(f schema.Field) bool { return !f.Required })
	switch {
	case v.Tags != nil || v.Ref != nil:
		return v.name()
	case v.within != "" && v.title() != "" && !strings.EqualFold(v.title(), v.name()):
		return v.within + v.name() + "/" + v.title()
	case v.name() != "":
		return v.within + v.name()
	case len(required) == 1:
		return "{" + required[0].Name + "}"
	default:
		return describe(v.Schema)
	}
}

// isMethod reports whether the variant is a JSON-RPC message with a method of its own.
func (v variant) isMethod() bool {
	f := v.Field(methodField)
	return f != nil && f.Required && f.Enum != nil
}

type variantPair struct{ old, next variant }

// pairing matches variants by the surest sign first, since their order means nothing.
type pairing struct {
	pairs          []variantPair
	removed, added []variant
}

func (p *pairing) by(key func(variant) string, fits func(a, b variant) bool) {
	p.removed, p.added = match(p.removed, p.added, key, fits, p.pair)
}

func (p *pairing) pair(a, b variant) { p.pairs = append(p.pairs, variantPair{a, b}) }

// byUnique pairs the variants that have a key which no other on their side has.
func (p *pairing) byUnique(key func(variant) string) {
	before, after := tally(p.removed, key), tally(p.added, key)
	p.by(key, func(a, _ variant) bool {
		k := key(a)
		return k != "" && before[k] == 1 && after[k] == 1
	})
}

func tally(variants []variant, key func(variant) string) map[string]int {
	counts := map[string]int{}
	for _, v := range variants {
		counts[key(v)]++
	}
	return counts
}

// byLikeness pairs what is left with what is most likely its edit.
func (p *pairing) byLikeness() {
	types := func(v variant) string { return v.Types.String() }
	marked := func(v variant) string { return types(v) + " " + v.markKey() }
	p.byUnique(variant.markKey)
	p.by(types, grewFrom)
	p.byUnique(func(v variant) string {
		if v.Tags != nil || v.marks != nil {
			return ""
		}
		return v.title()
	})
	p.by(marked, resembles)
	p.by(types, resembles)
}

// grewFrom reports whether b is a with nothing but optional fields added, as far as names and listed values show.
func grewFrom(a, b variant) bool {
	changed := func(f schema.Field) bool {
		other := b.Field(f.Name)
		if other == nil || other.Types != f.Types || other.Required != f.Required {
			return true
		}
		return (f.Enum == nil) != (other.Enum == nil) || disjointValues(f, *other)
	}
	demanded := func(f schema.Field) bool { return f.Required && a.Field(f.Name) == nil }
	if a.Tags != nil && b.Tags != nil && !shareTag(a, b) {
		return false
	}
	return len(a.Fields) > 0 && !slices.ContainsFunc(a.Fields, changed) && !slices.ContainsFunc(b.Fields, demanded)
}

func shareTag(a, b variant) bool {
	return slices.ContainsFunc(a.Tags, func(tag string) bool { return slices.Contains(b.Tags, tag) })
}

// resembles reports whether b is more likely an edit of a than another variant.
// A shared optional field, such as _meta, shows little: most messages of a protocol have it.
func resembles(a, b variant) bool {
	if a.Tags != nil && b.Tags != nil {
		return shareTag(a, b)
	}
	shared, required, requiredKept := 0, 0, 0
	for _, f := range a.Fields {
		other := b.Field(f.Name)
		if other != nil && disjointValues(f, *other) {
			return false
		}
		if other != nil {
			shared++
		}
		if f.Required {
			required++
		}
		if f.Required && other != nil {
			requiredKept++
		}
	}
	switch {
	case len(a.Fields) == 0:
		return true
	case a.name() != "" && b.name() != "" && a.name() != b.name():
		return requiredKept == required && 2*shared > max(len(a.Fields), len(b.Fields))
	default:
		return requiredKept > 0 || required == 0 && shared > 0
	}
}

func disjointValues(a, b schema.Field) bool {
	if len(a.Enum) == 1 && len(b.Enum) == 1 {
		return !a.Pinned && !a.Enum[0].Equal(b.Enum[0])
	}
	unmatched, _ := match(a.Enum, b.Enum, schema.Canonical, always, nothing)
	return a.Enum != nil && b.Enum != nil && len(unmatched) == len(a.Enum)
}

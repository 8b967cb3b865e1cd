// Package choice says which variants of a union a message is most likely meant
// for, where no tag picks one outright. Decode and the generated code both
// follow it, which is why they choose alike.
package choice

import (
	"maps"
	"slices"

	"github.com/plugfest/plugfest/internal/contract/schema"
	"github.com/plugfest/plugfest/internal/syntax"
)

// Plan is what to look at in a message before any variant is tried.
type Plan struct {
	Tag      string // a field that some of the variants fix, or ""
	Variants []Clues
}

// Clues are the signs that a message is meant for one variant.
type Clues struct {
	Tags   []string // the values that it demands of the plan's tag; nil if it demands none
	Fields []string // the fields that it names, sorted
}

// For returns the plan for the variants of a union.
func For(variants []schema.Variant) Plan {
	plan := Plan{Tag: partialTag(variants)}
	for _, v := range variants {
		clues := Clues{Fields: fieldNames(v.Shape)}
		if plan.Tag != "" {
			clues.Tags = tagValues(v.Shape, plan.Tag)
		}
		plan.Variants = append(plan.Variants, clues)
	}
	return plan
}

// Score ranks a variant for a value: a matching tag counts first, then how many of the value's fields it names.
// It reports false if the tag rules the variant out.
func (p Plan) Score(variant int, value *syntax.Value) (score int, possible bool) {
	clues := p.Variants[variant]
	if value.Kind != syntax.Object {
		return 0, true
	}
	if clues.Tags != nil {
		tag := value.Get(p.Tag)
		if !tag.Is(syntax.String) || !slices.Contains(clues.Tags, tag.Text) {
			return 0, false
		}
		score = len(value.Members)
	}
	for _, name := range clues.Fields {
		if value.Has(name) {
			score++
		}
	}
	return score, true
}

// partialTag returns the field whose constants tell the most variants apart, or "".
func partialTag(variants []schema.Variant) string {
	constants := map[string]map[string]int{} // by field, how many variants have each
	objects := 0
	for _, v := range variants {
		if v.Implied()&schema.Object != 0 {
			objects++
		}
		for _, name := range fieldNames(v.Shape) {
			values := tagValues(v.Shape, name)
			if len(values) != 1 {
				continue
			}
			if constants[name] == nil {
				constants[name] = map[string]int{}
			}
			constants[name][values[0]]++
		}
	}
	best := ""
	for _, name := range slices.Sorted(maps.Keys(constants)) {
		sameInAll := slices.Contains(slices.Collect(maps.Values(constants[name])), objects)
		if !sameInAll && (best == "" || len(constants[name]) > len(constants[best])) {
			best = name
		}
	}
	return best
}

// tagValues returns the strings of which a variant requires one in a field, or nil.
// A variant with a version gate has none, since the gate must see every message before its tag is judged.
func tagValues(variant *schema.Shape, name string) []string {
	var values []string
	for _, leaf := range leaves(variant) {
		f := leaf.Field(name)
		if f == nil || !f.Required || f.Nullable || f.Types != schema.String || f.Enum == nil || leaf.Gate != nil {
			return nil
		}
		for _, value := range f.Enum {
			values = append(values, value.Text)
		}
	}
	slices.Sort(values)
	return slices.Compact(values)
}

// fieldNames returns the fields that a variant names.
func fieldNames(variant *schema.Shape) []string {
	var names []string
	for _, leaf := range leaves(variant) {
		for _, f := range leaf.Fields {
			names = append(names, f.Name)
		}
	}
	slices.Sort(names)
	return slices.Compact(names)
}

// leaves returns a variant itself or, if it is a union too, all the variants inside it.
func leaves(variant *schema.Shape) []*schema.Shape {
	if variant.Variants == nil {
		return []*schema.Shape{variant}
	}
	var found []*schema.Shape
	seen := map[*schema.Shape]bool{}
	for queue := []*schema.Shape{variant}; len(queue) > 0; queue = queue[1:] {
		if queue[0].Variants == nil {
			found = append(found, queue[0])
		}
		for _, v := range queue[0].Variants {
			if !seen[v.Shape] {
				seen[v.Shape] = true
				queue = append(queue, v.Shape)
			}
		}
	}
	return found
}

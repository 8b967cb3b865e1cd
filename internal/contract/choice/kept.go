package choice

import (
	"maps"
	"slices"

	"github.com/plugfest/plugfest/internal/contract/schema"
)

// DescribesMore reports whether a pattern or a condition speaks of fields that an object does not name.
// Dropping one of those could make a sound message unsound, so a consumer keeps all the unknown fields of such an object.
func DescribesMore(s *schema.Shape) bool {
	for _, c := range s.Conditions {
		if c.Keyword == "patternProperties" || c.Keyword == "not" && !onlyRequiresBeyond(c.Schemas[0].Shape, s, 0) {
			return true
		}
	}
	return len(NamedByConditions(s)) > 0
}

// onlyRequiresBeyond reports whether a schema plainly requires each field that it names and the object does not.
// Dropping such a field can only keep the object from fitting it.
func onlyRequiresBeyond(s, object *schema.Shape, depth int) bool {
	optional := func(f schema.Field) bool { return !f.Required && object.Field(f.Name) == nil }
	doubtful := func(v schema.Variant) bool { return depth > 0 || !onlyRequiresBeyond(v.Shape, object, depth+1) }
	return s.Conditions == nil && !slices.ContainsFunc(s.Fields, optional) && !slices.ContainsFunc(s.Variants, doubtful)
}

// NamedByConditions returns the fields that an object does not name itself, but a condition on it does.
func NamedByConditions(s *schema.Shape) []string {
	named := map[string]bool{}
	seen := map[*schema.Shape]bool{s: true}
	for queue := []*schema.Shape{s}; len(queue) > 0; queue = queue[1:] {
		var inner []*schema.Schema
		for _, f := range queue[0].Fields {
			named[f.Name] = true
		}
		for _, v := range queue[0].Variants {
			inner = append(inner, v.Schema)
		}
		for _, c := range queue[0].Conditions {
			switch c.Keyword {
			case "dependentSchemas":
				named[c.Key] = true
				inner = append(inner, c.Schemas...)
			case "if", "anyOf", "oneOf":
				inner = append(inner, c.Schemas...)
			}
		}
		for _, part := range inner {
			if !seen[part.Shape] {
				seen[part.Shape] = true
				queue = append(queue, part.Shape)
			}
		}
	}
	maps.DeleteFunc(named, func(name string, _ bool) bool { return s.Field(name) != nil })
	return slices.Sorted(maps.Keys(named))
}

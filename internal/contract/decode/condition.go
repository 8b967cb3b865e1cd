package decode

import (
	"slices"

	"github.com/plugfest/plugfest/internal/contract/choice"
	"github.com/plugfest/plugfest/internal/contract/schema"
	"github.com/plugfest/plugfest/internal/diag"
	"github.com/plugfest/plugfest/internal/syntax"
)

// condition applies a condition, unless it is one of those that object and array apply.
func (v *validator) condition(value *syntax.Value, c schema.Condition) {
	// What a condition demands speaks of a few fields only, so it cannot say which are unknown.
	demand := exact
	if v.mode == tolerant || v.mode == permissive {
		demand = permissive
	}
	apply := func(s *schema.Schema) { v.faults = append(v.faults, v.try(value, s, demand).faults...) }
	switch c.Keyword {
	case "not":
		if v.try(value, c.Schemas[0], exact).fits() {
			v.fault(Invalid, "fits the schema under \"not\" at line %d", c.Place.Line())
		}
	case "if":
		if v.try(value, c.Schemas[0], exact).fits() {
			apply(c.Schemas[1])
		} else {
			apply(c.Schemas[2])
		}
	case "dependentSchemas":
		if value.Has(c.Key) {
			apply(c.Schemas[0])
		}
	case "anyOf", "oneOf":
		fitting := func(mode mode) int {
			return count(c.Schemas, func(s *schema.Schema) bool { return v.try(value, s, mode).fits() })
		}
		if fitting(demand) == 0 || c.Keyword == "oneOf" && fitting(exact) > 1 {
			v.fault(Invalid, "%d variants of the %s at line %d fit", fitting(demand), c.Keyword, c.Place.Line())
		}
	case "contains":
		found := count(value.Items, func(item *syntax.Value) bool { return v.try(item, c.Schemas[0], exact).fits() })
		if value.Kind == syntax.Array && (found < c.Min || c.Max >= 0 && found > c.Max) {
			v.fault(Invalid, "%s fit the \"contains\" at line %d", diag.Plural(found, "item"), c.Place.Line())
		}
	case "propertyNames":
		for _, m := range value.Members {
			name := &syntax.Value{Kind: syntax.String, Text: m.Key, Span: m.KeySpan}
			v.under(m.Key, func() { v.adopt(v.try(name, c.Schemas[0], exact)) })
		}
	}
}

func count[T any](items []T, counts func(T) bool) int {
	n := 0
	for _, item := range items {
		if counts(item) {
			n++
		}
	}
	return n
}

// conditionsName reports whether a condition on an object names a field that the object itself does not.
func conditionsName(s *schema.Schema, field string) bool {
	return s.Conditions != nil && slices.Contains(choice.NamedByConditions(s.Shape), field)
}

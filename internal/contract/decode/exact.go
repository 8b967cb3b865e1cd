package decode

import (
	"slices"
	"strconv"

	"github.com/plugfest/plugfest/internal/contract/schema"
	"github.com/plugfest/plugfest/internal/syntax"
)

// This file holds the checks that follow JSON Schema to the letter where a type can only come close.

// strictUnion checks a union for a producer. The choice of a variant is the consumer's,
// but a oneOf counts every variant that fits, even one that would not know all of the fields.
func (v *validator) strictUnion(value *syntax.Value, s *schema.Schema) {
	if v.mode == strict {
		chosen := v.unionPasses(value, s)
		if !chosen || !s.Written.OneOf || s.Disjoint() {
			return
		}
	}
	fitting := count(s.Written.Variants, func(variant *schema.Schema) bool { return v.try(value, variant, exact).fits() })
	switch {
	case fitting > 1 && s.Written.OneOf:
		v.fault(Invalid, "more than one variant fits")
	case fitting == 0:
		// The consumer's check says why, if it finds a fault too.
		if v.unionPasses(value, s) {
			v.fault(Invalid, "no variant fits")
		}
	}
}

// unionPasses checks a union as a consumer chooses its variant, and reports whether that found no fault.
func (v *validator) unionPasses(value *syntax.Value, s *schema.Schema) bool {
	before := len(v.faults)
	v.union(value, s)
	return len(v.faults) == before
}

// leftoverFields applies each additionalProperties and unevaluatedProperties to just the fields that it sees.
func (v *validator) leftoverFields(object *syntax.Value, s *schema.Schema) {
	for _, c := range s.Leftovers {
		covering := v.covering(object, c.Covered)
		rest := c.Schemas[0]
		for _, m := range object.Members {
			if slices.ContainsFunc(covering, func(c *schema.Coverage) bool { return c.Names(m.Key) }) {
				continue
			}
			v.under(m.Key, func() {
				switch {
				case rest.Types != 0 || rest.Nullable:
					v.adopt(v.try(m.Value, rest, v.mode))
				case s.Field(m.Key) != nil || conditionsName(s, m.Key):
					v.fault(UnknownField, "the %s at line %d does not allow this field here", c.Keyword, c.Place.Line())
				default:
					v.unknown(m.Key, s)
				}
			})
		}
	}
}

// describesOthers reports whether some part of an object allows fields that it does not name.
func describesOthers(s *schema.Schema) bool {
	return slices.ContainsFunc(s.Leftovers, func(c schema.Condition) bool { return c.Schemas[0].Types != 0 || c.Schemas[0].Nullable })
}

// leftoverItems applies unevaluatedItems.
func (v *validator) leftoverItems(array *syntax.Value, c schema.Condition) {
	covering := v.covering(array, c.Covered)
	for i, item := range array.Items {
		v.under(strconv.Itoa(i), func() {
			contains := func(s *schema.Schema) bool { return v.try(item, s, exact).fits() }
			covers := func(c *schema.Coverage) bool {
				return c.AllItems || i < c.Leading || slices.ContainsFunc(c.Contains, contains)
			}
			if !slices.ContainsFunc(covering, covers) {
				v.adopt(v.try(item, c.Schemas[0], v.mode))
			}
		})
	}
}

// covering returns the coverage of each branch that applies to a value.
func (v *validator) covering(value *syntax.Value, root *schema.Coverage) []*schema.Coverage {
	applied := []*schema.Coverage{root}
	for i := 0; i < len(applied); i++ {
		for _, branch := range applied[i].Branches {
			taken := branch.Then
			if branch.If != nil && !v.try(value, branch.If, exact).fits() {
				taken = branch.Else
			}
			for _, inner := range taken {
				if !slices.Contains(applied, inner) {
					applied = append(applied, inner)
				}
			}
		}
	}
	return applied
}

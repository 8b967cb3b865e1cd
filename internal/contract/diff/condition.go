package diff

import (
	"slices"

	"github.com/plugfest/plugfest/internal/contract/schema"
)

// describesMembers reports whether a condition only gives some fields or items a schema, as `properties` does.
func describesMembers(c schema.Condition) bool {
	return c.Keyword == "patternProperties" || c.Keyword == "prefixItems"
}

// conditions compares the conditions of two shapes. One such as `not` can reverse the effect
// of a change inside it, so it is reported as a whole.
func (d *differ) conditions(path string, old, next *schema.Schema) {
	if len(old.Conditions)+len(next.Conditions) == 0 {
		return
	}
	key := func(c schema.Condition) string { return c.Keyword + " " + c.Key }
	plain := func(a, b schema.Condition) bool { return describesMembers(a) && len(a.Schemas) == len(b.Schemas) }
	removed, added := match(old.Conditions, next.Conditions, key, plain, func(a, b schema.Condition) {
		for i := range a.Schemas {
			d.schemas(conditionPath(path, a, i), a.Schemas[i], b.Schemas[i])
		}
	})
	removed, added = match(removed, added, key, d.sameCondition, nothing)
	removed, added = match(removed, added, func(c schema.Condition) string { return c.Keyword }, always, func(a, b schema.Condition) {
		d.reportAs(d.conditionEffect(a, b), ConstraintChanged, path, b.Place, "%s changed", b.Keyword)
	})
	for _, c := range removed {
		d.reportAs(onlyRestricting(widens, c, old), ConstraintChanged, path, c.Place, "%s was removed", c.Keyword)
	}
	for _, c := range added {
		d.reportAs(onlyRestricting(narrows, c, next), ConstraintChanged, path, c.Place, "%s was added", c.Keyword)
	}
}

// onlyRestricting returns the effect of adding or removing a condition, unless the condition
// also spares some members from a rule for all the others, and so works both ways.
func onlyRestricting(plain effect, c schema.Condition, s *schema.Schema) effect {
	takesLeftovers := func(other schema.Condition) bool { return other.Covered != nil }
	hasLeftovers := s.Leftovers != nil || slices.ContainsFunc(s.Conditions, takesLeftovers)
	if hasLeftovers && c.Covered == nil || describesMembers(c) && (s.Closed || s.Extra != nil || s.Items != nil) {
		return alters
	}
	return plain
}

func (d *differ) sameCondition(a, b schema.Condition) bool {
	if a.Keyword != "anyOf" && a.Keyword != "oneOf" {
		return slices.EqualFunc(a.Schemas, b.Schemas, d.same)
	}
	removed, added := matchSame(d, a.Schemas, b.Schemas, func(s *schema.Schema) *schema.Schema { return s }, nothing)
	return len(removed)+len(added) == 0
}

func (d *differ) conditionEffect(old, next schema.Condition) effect {
	if next.Keyword != "not" {
		return alters
	}
	before, after := old.Schemas[0], next.Schemas[0]
	change := effectOf(d.exact.covers(before.Shape, after.Shape), d.exact.covers(after.Shape, before.Shape))
	if change == narrows && d.makesRoom(before, after) {
		return tolerated
	}
	return change
}

// makesRoom reports whether a catch-all's `not` has grown only by the tags of the union's new variants.
func (d *differ) makesRoom(before, after *schema.Schema) bool {
	return all(variantsOf(after, after), func(excluded variant) bool {
		isNew := func(added variant) bool { return d.exact.covers(excluded.Shape, added.Shape) }
		return d.exact.covers(before.Shape, excluded.Shape) || slices.ContainsFunc(d.newVariants, isNew)
	})
}

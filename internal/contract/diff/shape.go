package diff

import (
	"cmp"
	"slices"

	"github.com/plugfest/plugfest/internal/contract/schema"
	"github.com/plugfest/plugfest/internal/diag"
	"github.com/plugfest/plugfest/internal/syntax"
)

func (d *differ) shapes(path string, old, next *schema.Schema) {
	d.noteLists(path, old.Absorbed, next.Absorbed, old.Via, next.Via)
	bothEnums := old.Enum != nil && next.Enum != nil && old.Types&next.Types != 0
	switch {
	case old.Variants != nil && next.Variants != nil || old.Types == next.Types && (old.Variants != nil || next.Variants != nil):
		d.unions(path, old, next)
	case old.Types != next.Types && !bothEnums || (old.Enum == nil) != (next.Enum == nil) || old.Pinned != next.Pinned && !bothEnums:
		d.report(TypeChanged, path, next.Place, "was %s, now %s", describe(old), describe(next))
	default:
		if !old.Pinned || !next.Pinned {
			d.enums(path, old, next)
		}
		d.limits(path, old, next)
		d.conditions(path, old, next)
		d.fields(path, old, next)
		d.otherFields(path, old, next)
		d.optionalSchemas(path+"[]", old.Items, next.Items, old, next)
	}
}

func describe(s *schema.Schema) string {
	switch {
	case len(s.Enum) == 1:
		return "the constant " + diag.Clip(schema.Canonical(s.Enum[0]), 60)
	case s.Enum != nil:
		return "an enum of " + diag.Plural(len(s.Enum), "value")
	case s.Types == 0 && !s.Nullable:
		return "forbidden"
	default:
		return s.Types.String()
	}
}

func always[T any](_, _ T) bool { return true }

func nothing[T any](_, _ T) {}

func (d *differ) enums(path string, old, next *schema.Schema) {
	removed, added := match(old.Enum, next.Enum, schema.Canonical, always, nothing)
	at := func(v *syntax.Value, s *schema.Schema) schema.Place {
		return schema.Place{Span: v.Span, Path: s.Place.Path}
	}
	for _, v := range removed {
		d.report(EnumValueRemoved, path, at(v, old), "%s is no longer allowed", schema.Canonical(v))
	}
	for _, v := range added {
		d.report(EnumValueAdded, path, at(v, next), "%s is now allowed", schema.Canonical(v))
	}
}

func (d *differ) limits(path string, old, next *schema.Schema) {
	if len(old.Limits)+len(next.Limits) == 0 {
		return
	}
	spell := func(l schema.Limit) string { return l.Keyword + " " + cmp.Or(l.Text, "true") }
	removed, added := match(old.Limits, next.Limits, spell, always, nothing)
	removed, added = match(removed, added, func(l schema.Limit) string { return l.Keyword }, always, func(a, b schema.Limit) {
		d.report(ConstraintChanged, path, b.Place, "%s was %s, now %s", a.Keyword, a.Text, b.Text)
	})
	for _, l := range removed {
		d.report(ConstraintChanged, path, l.Place, "%s was removed", spell(l))
	}
	for _, l := range added {
		d.report(ConstraintChanged, path, l.Place, "%s was added", spell(l))
	}
}

// conditions can turn a change on its head, as `not` does, so any change inside one is taken to break.
func (d *differ) conditions(path string, old, next *schema.Schema) {
	if len(old.Conditions)+len(next.Conditions) == 0 {
		return
	}
	key := func(c schema.Condition) string { return c.Keyword + " " + c.Key }
	plain := func(a, b schema.Condition) bool {
		return (a.Keyword == "patternProperties" || a.Keyword == "prefixItems") && len(a.Schemas) == len(b.Schemas)
	}
	removed, added := match(old.Conditions, next.Conditions, key, plain, func(a, b schema.Condition) {
		for i := range a.Schemas {
			d.schemas(conditionPath(path, a, i), a.Schemas[i], b.Schemas[i])
		}
	})
	removed, added = match(removed, added, key, d.sameCondition, nothing)
	removed, added = match(removed, added, func(c schema.Condition) string { return c.Keyword }, always, func(_, b schema.Condition) {
		d.report(ConstraintChanged, path, b.Place, "%s changed", b.Keyword)
	})
	for _, c := range removed {
		d.report(ConstraintChanged, path, c.Place, "%s was removed", c.Keyword)
	}
	for _, c := range added {
		d.report(ConstraintChanged, path, c.Place, "%s was added", c.Keyword)
	}
}

func (d *differ) sameCondition(a, b schema.Condition) bool {
	if a.Keyword != "anyOf" && a.Keyword != "oneOf" {
		return slices.EqualFunc(a.Schemas, b.Schemas, d.same)
	}
	removed, added := match(a.Schemas, b.Schemas, outline, d.same, nothing)
	return len(removed)+len(added) == 0
}

// optionalSchemas compares what two parents say of their items or other fields. Saying nothing allows anything.
func (d *differ) optionalSchemas(path string, old, next, oldParent, nextParent *schema.Schema) {
	if old != nil || next != nil {
		d.schemas(path, orAny(old, oldParent), orAny(next, nextParent))
	}
}

func orAny(s, parent *schema.Schema) *schema.Schema {
	if s != nil {
		return s
	}
	return &schema.Schema{Shape: &anything, Nullable: true, Place: parent.Place}
}

var anything = schema.Shape{Types: schema.AllTypes}

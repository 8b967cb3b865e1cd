package diff

import (
	"cmp"
	"slices"
	"strings"

	"github.com/plugfest/plugfest/internal/contract/schema"
	"github.com/plugfest/plugfest/internal/diag"
	"github.com/plugfest/plugfest/internal/syntax"
)

func (d *differ) shapes(path string, old, next *schema.Schema) {
	d.absorbedNotes(path, old, next)
	bothEnums := old.Enum != nil && next.Enum != nil && old.Types&next.Types != 0
	wasUnion, isUnion := old.Variants != nil, next.Variants != nil
	sameKind := old.Types == next.Types && old.Pinned == next.Pinned && (old.Enum == nil) == (next.Enum == nil)
	switch {
	case wasUnion && isUnion, old.Types == next.Types && (wasUnion || isUnion):
		d.unions(path, old, next)
	case !sameKind && !bothEnums:
		d.retype(path, old, next)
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

func (d *differ) retype(path string, old, next *schema.Schema) {
	if old.Pinned == next.Pinned && d.exact.effect(old.Shape, next.Shape) == inert {
		return
	}
	effect := d.sent.effect(old.Shape, next.Shape)
	if effect == inert {
		effect = tolerated
	}
	d.reportAs(effect, TypeChanged, path, next.Place, "was %s, now %s", describe(old), describe(next))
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

func placeOf(value *syntax.Value, s *schema.Schema) schema.Place {
	return schema.Place{Span: value.Span, Path: s.Place.Path}
}

func (d *differ) enums(path string, old, next *schema.Schema) {
	if slices.EqualFunc(old.Enum, next.Enum, (*syntax.Value).Equal) {
		return
	}
	removed, added := match(old.Enum, next.Enum, schema.Canonical, always, nothing)
	for _, v := range removed {
		d.report(EnumValueRemoved, path, placeOf(v, old), "%s is no longer allowed", schema.Canonical(v))
	}
	for _, v := range added {
		found := d.report(EnumValueAdded, path, placeOf(v, next), "%s is now allowed", schema.Canonical(v))
		if d.nextTraffic.envelopes[next.Shape] && strings.HasSuffix(path, methodField) {
			found.envelope = next.Shape
		}
	}
}

func (d *differ) limits(path string, old, next *schema.Schema) {
	if slices.EqualFunc(old.Limits, next.Limits, func(a, b schema.Limit) bool { return a.Keyword == b.Keyword && a.Text == b.Text }) {
		return
	}
	spell := func(l schema.Limit) string { return l.Keyword + " " + cmp.Or(l.Text, "true") }
	removed, added := match(old.Limits, next.Limits, spell, always, nothing)
	removed, added = match(removed, added, func(l schema.Limit) string { return l.Keyword }, always, func(a, b schema.Limit) {
		d.reportAs(effectOf(a.Implies(b), b.Implies(a)), ConstraintChanged, path, b.Place, "%s was %s, now %s", a.Keyword, a.Text, b.Text)
	})
	for _, l := range removed {
		d.reportAs(limitEffect(l, next.Limits, widens, narrows), ConstraintChanged, path, l.Place, "%s was removed", spell(l))
	}
	for _, l := range added {
		d.reportAs(limitEffect(l, old.Limits, narrows, widens), ConstraintChanged, path, l.Place, "%s was added", spell(l))
	}
}

// limitEffect returns the effect of a limit that only one side has. That is the opposite if a tighter one takes its place.
func limitEffect(l schema.Limit, otherSide []schema.Limit, plain, opposite effect) effect {
	switch {
	case l.Keyword == "format" && strings.HasSuffix(l.Text, "int64"):
		return alters // it restricts, and also lifts the decoders' limit of 53 bits
	case implied(otherSide, l):
		return opposite
	default:
		return plain
	}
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

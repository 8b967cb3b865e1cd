package diff

import (
	"slices"

	"github.com/plugfest/plugfest/internal/contract/schema"
)

// unions pairs the variants of two unions, compares each pair, and reports the variants that are left.
func (d *differ) unions(path string, old, next *schema.Schema) {
	inside := *d
	if d.direction != 0 && (d.contested(old.Shape) || d.contested(next.Shape)) {
		inside.direction = d.direction.turned()
	}
	before, after := variantsOfBoth(old, next)
	p := &pairing{removed: before, added: after}
	p.by(variant.tags, func(a, _ variant) bool { return a.Tags != nil })
	p.by(func(v variant) string { return v.refName() + " " + v.markKey() }, func(a, _ variant) bool { return a.Ref != nil })
	p.by(variant.refName, func(a, _ variant) bool { return a.Ref != nil })
	p.removed, p.added = matchSame(d, p.removed, p.added, func(v variant) *schema.Schema { return v.Schema }, p.pair)
	if !old.Exclusive && !next.Exclusive {
		p.removed, p.added = d.withoutRepeats(p.removed, next), d.withoutRepeats(p.added, old)
	}
	p.removed = inside.withoutIdle(path, p.removed, old, next, EnumValueRemoved, VariantRemoved)
	p.added = inside.withoutIdle(path, p.added, next, old, EnumValueAdded, VariantAdded)
	p.byLikeness()

	inside.newVariants = p.added
	for _, pair := range p.pairs {
		inside.variant(path, pair.old, pair.next, next.Tag)
	}
	for _, v := range p.removed {
		inside.removedVariant(path, v, old, next)
	}
	for _, v := range p.added {
		inside.addedVariant(path, v, old, next)
	}
	if len(p.removed)+len(p.added) == 0 && len(old.Variants) == len(next.Variants) {
		d.choice(path, old, next)
	}
}

func (d *differ) variant(path string, old, next variant, tag string) {
	path += "(" + next.label() + ")"
	d.schemas(path, old.Schema, next.Schema)
	// A tag that the variant itself lists has just been compared. One from a mapping has not.
	if old.Tags != nil && next.Tags != nil && old.tags() != next.tags() && next.Field(tag).Enum == nil {
		d.report(ConstraintChanged, path, next.Place, "its tag was %s", old.tags())
	}
}

// rivals returns the variants of other that could take the values of v.
func (d *differ) rivals(v variant, other *schema.Schema) []schema.Variant {
	if other.Variants == nil {
		return []schema.Variant{variantsOf(other, other)[0].Variant}
	}
	return d.exact.index(other.Shape).couldAccept(allowedTraits(v.Shape)...)
}

// withoutRepeats drops the variants that only say again what a variant of the other side does.
func (d *differ) withoutRepeats(unmatched []variant, other *schema.Schema) []variant {
	return slices.DeleteFunc(unmatched, func(v variant) bool {
		repeats := func(rival schema.Variant) bool {
			return outline(v.Schema) == outline(rival.Schema) && d.same(v.Schema, rival.Schema)
		}
		return v.Tags == nil && slices.ContainsFunc(d.rivals(v, other), repeats)
	})
}

// coveredBy reports whether a variant of own adds nothing to what other accepts.
func (d *differ) coveredBy(v variant, own, other *schema.Schema) bool {
	return d.exact.covers(other.Shape, v.Shape) && d.exact.takesAnyFit(own.Shape)
}

// withoutIdle reports and drops the scalar variants of own whose values other accepts too, as an open enum does.
func (d *differ) withoutIdle(path string, unmatched []variant, own, other *schema.Schema, ofValue, ofVariant Class) []variant {
	listed := map[string]bool{}
	for _, v := range other.Variants {
		for _, value := range v.Enum {
			listed[schema.Canonical(value)] = true
		}
	}
	how := "newly listed, and was allowed already"
	if ofVariant == VariantRemoved {
		how = "no longer listed, and is still allowed"
	}
	return slices.DeleteFunc(unmatched, func(v variant) bool {
		if !isScalar(v.Schema) || !d.coveredBy(v, own, other) {
			return false
		}
		if v.Enum == nil {
			d.reportAs(inert, ofVariant, path, v.Place, "%s is %s", v.label(), how)
		}
		for _, value := range v.Enum {
			if text := schema.Canonical(value); !listed[text] {
				d.reportAs(inert, ofValue, path, placeOf(value, v.Schema), "%s is %s", text, how)
			}
		}
		return true
	})
}

func (d *differ) removedVariant(path string, v variant, old, next *schema.Schema) {
	// A catch-all or an open base lets a message through, but does not know its fields.
	understands := func(other schema.Variant) bool {
		return all(v.Fields, func(f schema.Field) bool { return other.Field(f.Name) != nil }) && d.exact.covers(other.Shape, v.Shape)
	}
	isMessage := len(v.Fields) > 0 && (v.Via != nil || v.marks != nil)
	if d.coveredBy(v, old, next) && (!isMessage || slices.ContainsFunc(d.rivals(v, next), understands)) {
		d.reportAs(coveredEffect(v), VariantRemoved, path, v.Place,
			"%s is no longer a variant, and its values are still allowed", v.label())
		return
	}
	d.report(VariantRemoved, path, v.Place, "%s is no longer a variant", v.label())
}

func (d *differ) addedVariant(path string, v variant, old, next *schema.Schema) {
	isEnvelope := d.nextTraffic.envelopes[next.Shape] && !isScalar(v.Schema)
	var found *finding
	switch {
	case d.coveredBy(v, next, old):
		found = d.reportAs(coveredEffect(v), VariantAdded, path, v.Place,
			"%s is now a variant, whose values were allowed already", v.label())
		reader := d.readerOf(v, old)
		if reader != "" && d.direction&bothWays != inRequest {
			found.Warning = "an older peer reads it as " + reader
		}
	case isEnvelope && v.isMethod():
		found = d.reportAs(tolerated, VariantAdded, path, v.Place, "%s is a new method", v.label())
	default:
		found = d.report(VariantAdded, path, v.Place, "%s is now a variant", v.label())
	}
	if isEnvelope {
		found.envelope, found.definition = next.Shape, v.refName()
	}
}

// coveredEffect is the effect of a variant that changes no verdict. One with fields still changes what a reader gets.
func coveredEffect(v variant) effect {
	if len(v.Fields) > 0 {
		return extends
	}
	return inert
}

// readerOf names the old variant that would be mistaken for a new one. It returns "" if there is a catch-all to take it.
func (d *differ) readerOf(added variant, old *schema.Schema) string {
	reader := ""
	for _, v := range d.rivals(added, old) {
		switch {
		case !d.exact.covers(v.Shape, added.Shape):
		case v.Open() || len(v.Conditions) > 0:
			return ""
		default:
			reader = variant{Variant: v}.label()
		}
	}
	return reader
}

// choice compares how the variant is chosen, which matters only where a value can fit two.
func (d *differ) choice(path string, old, next *schema.Schema) {
	if old.Tag == next.Tag && old.Exclusive == next.Exclusive {
		return
	}
	oldTakesAny, nextTakesAny := d.exact.takesAnyFit(old.Shape), d.exact.takesAnyFit(next.Shape)
	if oldTakesAny && nextTakesAny {
		return
	}
	effect := effectOf(nextTakesAny, oldTakesAny)
	d.reportAs(effect, ConstraintChanged, path, next.Place, "the variant was chosen %s, now %s", chosen(old), chosen(next))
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

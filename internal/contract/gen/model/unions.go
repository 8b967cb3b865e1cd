package model

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"github.com/plugfest/plugfest/internal/contract/choice"
	"github.com/plugfest/plugfest/internal/contract/schema"
	"github.com/plugfest/plugfest/internal/syntax"
)

// alternative is a variant on its way from the schema to the model.
type alternative struct {
	schema.Variant
	clues    choice.Clues
	name     string
	typeName string   // for its own type, where its title is better than the union's name plus its own
	borrowed *Variant // the same variant in the named union that it was spliced in from
	raw      bool
	lowered  *Variant
}

func (l *lowerer) fillUnion(p *pending) {
	d, s := p.decl, p.schema
	// Where every unknown field is kept, variants that overlap would tie too often.
	d.Exclusive = s.Exclusive && !l.lenient
	alternatives, tagField := l.alternatives(s)
	if l.contract.Naming == Positional {
		l.numberVariants(d, alternatives)
	} else {
		alternatives = mergeStrings(alternatives, s.Exclusive)
		l.nameVariants(p, alternatives)
		slices.SortStableFunc(alternatives, func(a, b *alternative) int { return cmp.Compare(a.name, b.name) })
	}
	names := newScope(&l.errs)
	p.variants = map[*schema.Schema]*Variant{}
	for _, a := range alternatives {
		d.Variants = append(d.Variants, l.variant(p, a))
		p.variants[a.Schema] = a.lowered
		names.claim(a.name, a.Place)
	}
	l.orderTrials(alternatives)
	l.warnOfTwins(p, alternatives)

	// A tag can only pick among objects, so raw JSON has to be tried.
	allObjects := !slices.ContainsFunc(d.Variants, func(v *Variant) bool { return v.Type.Kind != Named })
	if s.Tag != "" && allObjects {
		d.Tag = s.Tag
		return
	}
	d.PartialTag, d.Gate = tagField, nil
	for _, a := range alternatives {
		d.Trials = append(d.Trials, a.lowered)
	}
}

// alternatives returns the variants of a union, and the field that their tags are values of.
func (l *lowerer) alternatives(s *schema.Schema) ([]*alternative, string) {
	variants := s.Variants
	if variants == nil {
		variants = splitEnum(s)
	}
	plan := choice.For(variants)
	alternatives := make([]*alternative, len(variants))
	for i, v := range variants {
		alternatives[i] = &alternative{Variant: v, clues: plan.Variants[i]}
		if s.Tag != "" {
			alternatives[i].clues.Tags = v.Tags
		}
		if l.contract.Naming == Stable {
			alternatives[i].Schema, alternatives[i].Synonyms = plainestSynonym(v)
		}
	}
	return alternatives, cmp.Or(s.Tag, plan.Tag)
}

// plainestSynonym picks among the variants that are the very same, by something other than which came first.
func plainestSynonym(v schema.Variant) (plainest *schema.Schema, others []*schema.Schema) {
	key := func(s *schema.Schema) string {
		if s.Ref != nil {
			return fmt.Sprintf("a%04d%s", len(s.Ref.Name), s.Ref.Name)
		}
		return "b" + s.Note("title").Str()
	}
	all := append([]*schema.Schema{v.Schema}, v.Synonyms...)
	slices.SortStableFunc(all, func(a, b *schema.Schema) int {
		return cmp.Or(cmp.Compare(key(a), key(b)), slices.Compare(describe(a), describe(b)))
	})
	return all[0], all[1:]
}

// splitEnum turns an enum of several types into a union of enums of one type each.
func splitEnum(s *schema.Schema) []schema.Variant {
	var variants []schema.Variant
	for _, types := range s.Types.Each() {
		values := slices.DeleteFunc(slices.Clone(s.Enum), func(v *syntax.Value) bool { return !types.Admits(v) })
		shape := &schema.Shape{Types: types, Enum: values}
		variants = append(variants, schema.Variant{Schema: &schema.Schema{Shape: shape, Place: s.Place}})
	}
	return variants
}

// mergeStrings makes one enum of the variants that only list strings.
func mergeStrings(alternatives []*alternative, exclusive bool) []*alternative {
	var values []*syntax.Value
	var merged, others []*alternative
	for _, a := range alternatives {
		if nominalKind(a.Shape) == Enum && a.Ref == nil && a.Note(schema.NameKeyword) == nil && len(a.Limits) == 0 {
			merged = append(merged, a)
			values = append(values, a.Enum...)
		} else {
			others = append(others, a)
		}
	}
	slices.SortStableFunc(values, func(a, b *syntax.Value) int { return cmp.Compare(a.Text, b.Text) })
	listed := len(values)
	values = slices.CompactFunc(values, (*syntax.Value).Equal)
	// Under oneOf, a string that two variants list is a fault, and one enum would hide that.
	if len(merged) < 2 || exclusive && len(values) < listed {
		return alternatives
	}
	enum := &schema.Schema{Shape: &schema.Shape{Types: schema.String, Enum: values}, Place: merged[0].Place}
	return append(others, &alternative{Variant: schema.Variant{Schema: enum}})
}

// variant lowers one alternative that has its name.
func (l *lowerer) variant(p *pending, a *alternative) *Variant {
	keys := append(l.overrides.variantKeys(a.Variant), memberKeys(p.decl, a.name)...)
	if name := l.overrides.name(keys...); name != "" {
		a.name, a.typeName = Split(name).Pascal(), ""
	}
	at := p.site.into(a.name)
	if a.typeName != "" {
		at.definition, at.trail = a.typeName, ""
	}

	var t Type
	switch {
	case l.overrides.isRaw(keys...):
		t = Type{Kind: Any}
	case a.borrowed != nil && a.borrowed.Type.Kind == Named:
		t = a.borrowed.Type
	default:
		t = l.typeOf(a.Schema, at)
	}
	for t.Kind == Named && t.Decl.Kind == Alias && t.Decl.Target.Kind == Named {
		t = t.Decl.Target
	}
	a.raw = t.Kind == Any && t.Checks == nil
	if a.raw && !p.schema.AllowsNull() {
		t.Checks = l.ruleCheck(site{definition: "NotNull"}, rule{"type": typeNames(schema.AllTypes)})
	}

	a.lowered = &Variant{Name: a.name, Doc: describe(a.Schema), Tags: a.clues.Tags, Fields: a.clues.Fields, Type: t}
	if a.raw {
		a.lowered.Fields = nil // it checks none of them, so they are no sign of it
	}
	if len(a.Enum) == 1 && t.Kind != Named {
		a.lowered.Doc = append(a.lowered.Doc, docLines("Its value is "+schema.Canonical(a.Enum[0])+".")...)
	}
	if t.Kind == Named && !t.Decl.Entry && a.borrowed == nil && t.Decl.Doc == nil {
		t.Decl.Doc, a.lowered.Doc = a.lowered.Doc, nil
	}
	return a.lowered
}

// orderTrials puts first the variant that wins where several fit equally well: the one that demands the most.
func (l *lowerer) orderTrials(alternatives []*alternative) {
	demands := func(a *alternative) int {
		if a.raw {
			return -1
		}
		return l.profiles.demands(a.Shape)
	}
	slices.SortStableFunc(alternatives, func(a, b *alternative) int {
		order := demands(b) - demands(a)
		if l.contract.Naming == Positional {
			return order
		}
		// A base type tends to have fewer fields and a shorter name than those that only restate it.
		return cmp.Or(order, len(a.Fields)-len(b.Fields), len(a.name)-len(b.name), cmp.Compare(a.name, b.name))
	})
}

// warnOfTwins reports each set of variants that require the same things. They are in the order of their trials.
func (l *lowerer) warnOfTwins(p *pending, alternatives []*alternative) {
	twins := map[string][]string{}
	var profiles []string
	for _, a := range alternatives {
		profile := fmt.Sprintf("%q", a.clues.Tags)
		if !a.raw {
			profile += l.profiles.required(a.Shape)
		}
		if twins[profile] == nil {
			profiles = append(profiles, profile)
		}
		twins[profile] = append(twins[profile], a.name)
		for _, synonym := range a.Synonyms {
			if synonym.Ref != nil && !slices.Contains(twins[profile], synonym.Ref.Short) && synonym.Ref != a.Ref {
				twins[profile] = append(twins[profile], synonym.Ref.Short)
			}
		}
	}
	for _, profile := range profiles {
		names := twins[profile]
		if len(names) < 2 {
			continue
		}
		outcome := "decodes as " + names[0]
		if p.decl.Exclusive {
			outcome = "is refused"
		}
		last := len(names) - 1
		l.warn(p.schema.Place, fmt.Sprintf("the variants %s and %s cannot be told apart: a message with only what they require %s",
			strings.Join(names[:last], ", "), names[last], outcome))
	}
}

// warn adds a warning once, however many types inherit the place.
func (l *lowerer) warn(place schema.Place, message string) {
	warning := schema.Warning{Place: place, Message: message}
	if !slices.Contains(l.contract.Warnings, warning) {
		l.contract.Warnings = append(l.contract.Warnings, warning)
	}
}

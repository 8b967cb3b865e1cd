package model

import (
	"crypto/sha256"
	"fmt"
	"slices"
	"strconv"
	"strings"

	"github.com/plugfest/plugfest/internal/contract/schema"
	"github.com/plugfest/plugfest/internal/syntax"
)

func (l *lowerer) fill(p *pending) {
	checks := l.checks(p.schema)
	switch p.decl.Kind {
	case Object:
		p.decl.Checks = checks
		l.fillObject(p)
	case Enum:
		p.decl.Values = enumValues(p.schema.Enum)
	default:
		l.fillUnion(p)
	}
	if gate := p.schema.Gate; gate != nil {
		p.decl.Gate = &Field{Wire: gate.Name, Required: gate.Required}
	}
}

func (l *lowerer) fillObject(p *pending) {
	s := p.schema
	for _, f := range s.Fields {
		field := Field{Wire: f.Name, Words: words(f.Schema, f.Name), Place: f.Place, Doc: describe(f.Schema), Required: f.Required}
		field.Version = s.Gate != nil && s.Gate.Name == f.Name
		switch {
		case field.Version && f.Pinned:
			field.Type = Type{Kind: String} // the gate takes the constant's place
		case f.Required && f.Types == 0 && f.Nullable:
			field.Type, field.Const = Type{Kind: Null}, &Literal{Null, "null"}
		case (f.Required || f.IsTag) && len(f.Enum) == 1 && !f.Nullable:
			only := literalOf(f.Enum[0])
			field.Type, field.Const = l.structural(f.Schema, p.site), &only
		default:
			field.Type = l.typeOf(f.Schema, p.site.into(field.Words.Pascal()))
		}
		p.decl.Fields = append(p.decl.Fields, field)
	}
	if s.Open() || l.lenient {
		p.decl.Extra = l.element(s.Extra, p.site.into("Entry"))
	}
}

func enumValues(values []*syntax.Value) []EnumValue {
	named, uses := make([]EnumValue, len(values)), map[string]int{}
	for i, v := range values {
		named[i] = EnumValue{v.Text, valueName(v.Text)}
		uses[named[i].Name]++
	}
	for i, v := range named {
		if uses[v.Name] > 1 {
			named[i].Name += fmt.Sprintf("X%.3x", sha256.Sum256([]byte(v.Wire)))
		}
	}
	return named
}

// valueName spells NOT_FOUND as NotFound.
func valueName(value string) string {
	if value == "" {
		return "Empty"
	}
	if value == strings.ToUpper(value) {
		value = strings.ToLower(value)
	}
	return Split(value).Pascal()
}

func (l *lowerer) fillUnion(p *pending) {
	d, s := p.decl, p.schema
	// Where every unknown field is kept, variants that overlap always tie.
	d.Tag, d.Exclusive = s.Tag, s.Exclusive && !l.lenient
	variants := s.Variants
	if variants == nil {
		variants = splitEnum(s)
	}
	uses := map[string]int{}
	for _, v := range variants {
		name := l.variantName(v)
		if uses[name]++; uses[name] > 1 {
			name += strconv.Itoa(uses[name])
		}
		t := l.typeOf(v.Schema, p.site.into(name))
		for t.Kind == Named && t.Decl.Kind == Alias && t.Decl.Target.Kind == Named {
			t = t.Decl.Target
		}
		if t.Kind == Any && !s.AllowsNull() {
			l.errs.Add(v.Place, "a variant that allows every value cannot be expressed in a union that forbids null")
		}
		if t.Kind == Named && !t.Decl.Entry && t.Decl.Doc == nil {
			t.Decl.Doc = describe(v.Schema)
		}
		d.Variants = append(d.Variants, Variant{name, v.Tags, t})
	}
}

func (l *lowerer) variantName(v schema.Variant) string {
	switch {
	case v.Note(schema.NameKeyword) != nil:
		return words(v.Schema, "").Pascal()
	case l.decls[v.Ref] != nil:
		return l.decls[v.Ref].Name
	case v.Tags != nil:
		return valueName(v.Tags[0])
	default:
		return Split(v.Implied().String()).Pascal()
	}
}

// splitEnum turns an enum of several types into a union of enums of one type each.
func splitEnum(s *schema.Schema) []schema.Variant {
	var variants []schema.Variant
	for _, types := range s.Types.Each() {
		values := slices.DeleteFunc(slices.Clone(s.Enum), func(v *syntax.Value) bool { return !types.Admits(v) })
		variants = append(variants, schema.Variant{Schema: &schema.Schema{Shape: &schema.Shape{Types: types, Enum: values}, Place: s.Place}})
	}
	return variants
}

package model

import (
	"crypto/sha256"
	"fmt"
	"math"
	"strconv"

	"github.com/plugfest/plugfest/internal/contract/schema"
	"github.com/plugfest/plugfest/internal/syntax"
)

const (
	selfHolding = "a list or map that holds only itself cannot be expressed; put an object or a union in between"
	untyped     = `a constraint without a "type" cannot be expressed; say which type it is for`
)

// typeOf returns the type for a use of s, declaring what it needs.
func (l *lowerer) typeOf(s *schema.Schema, at site) Type {
	var t Type
	switch {
	case l.decls[s.Ref] != nil:
		t = l.reference(s)
	case nominalKind(s.Shape) != Alias:
		t = Type{Kind: Named, Decl: l.declare(s, at)}
	default:
		t = l.structural(s, at)
	}
	t.Nullable = s.AllowsNull() && t.Kind != Any && t.Kind != Null
	return t
}

func (l *lowerer) reference(s *schema.Schema) Type {
	d := l.definition(s.Ref)
	if l.state[d] == underWay {
		l.errs.Add(s.Place, selfHolding)
	}
	if d.Kind == Alias && d.Target.HoldsNull() {
		return d.Target // spelt out, so that a type always shows whether it holds null
	}
	return Type{Kind: Named, Decl: d}
}

func (l *lowerer) structural(s *schema.Schema, at site) Type {
	t := Type{Checks: l.checks(s)}
	switch types := s.Implied(); {
	case s.Enum != nil && types&(schema.Array|schema.Object) != 0:
		l.errs.Add(s.Place, "an enum or const of arrays or objects cannot be expressed")
	case types == schema.Array:
		t.Kind, t.Elem = Array, l.element(s.Items, at.into("Item"))
	case types == schema.Object:
		t.Kind, t.Elem = Map, l.element(s.Extra, at.into("Entry"))
	case types == 0 && !s.Nullable:
		l.errs.Add(s.Place, "no value is allowed here, which cannot be expressed")
	case types == schema.AllTypes && !s.Unconstrained() && len(s.Conditions) == 0:
		l.errs.Add(s.Place, untyped)
	default:
		t.Kind = scalarKind(types, s.Wide())
	}
	return t
}

func scalarKind(types schema.Types, wide bool) Kind {
	switch types {
	case 0:
		return Null
	case schema.Boolean:
		return Bool
	case schema.Integer:
		if wide {
			return Int64
		}
		return Integer
	case schema.Number:
		return Number
	case schema.String:
		return String
	default:
		return Any
	}
}

func (l *lowerer) element(s *schema.Schema, at site) *Type {
	if s == nil {
		return &Type{Kind: Any}
	}
	if at.lists++; at.lists > syntax.MaxDepth {
		l.errs.Add(s.Place, selfHolding)
		return &Type{Kind: Any}
	}
	t := l.typeOf(s, at)
	return &t
}

// conditions returns the checks for the conditions that have one, and refuses the others.
func (l *lowerer) conditions(s *schema.Schema) []Check {
	var checks []Check
	for _, c := range s.Conditions {
		switch c.Keyword {
		case "propertyNames":
			if names := c.Schemas[0]; names.Variants != nil || names.Types&schema.String == 0 {
				l.errs.Add(c.Place, "only a length, a pattern or an enum can be expressed for the names of fields")
			} else if s.Implied() == schema.Object {
				checks = append(checks, Check{Keyword: c.Keyword, Names: l.checks(names)})
			} else if s.Types == schema.AllTypes {
				l.errs.Add(c.Place, untyped)
			}
		case "anyOf", "oneOf":
			l.errs.Add(c.Place, "two unions on one value cannot be expressed as a type")
		case "dependentSchemas":
			l.errs.Add(c.Place, "a dependency between fields cannot be expressed as a type")
		default:
			l.errs.Add(c.Place, "%q cannot be expressed as a type", c.Keyword)
		}
	}
	return checks
}

func (l *lowerer) checks(s *schema.Schema) []Check {
	checks := l.conditions(s)
	for _, limit := range s.Limits {
		switch {
		case limit.Unsupported != nil:
			l.errs.Add(limit.Place, "%v", limit.Unsupported)
		case !limit.Concerns(s.Implied()):
		case limit.Pattern != nil && s.Types&schema.String != 0:
			checks = append(checks, Check{Keyword: "pattern", Pattern: l.pattern(limit)})
		case limit.Keyword == "format": // an annotation
		case s.Types != schema.Number && limit.Keyword != "multipleOf" && math.Abs(limit.Number) >= 1<<63: // nothing of the type is that large
		default:
			checks = append(checks, Check{Keyword: limit.Keyword, Number: limit.Text})
		}
	}
	if s.Enum != nil {
		values := make([]Literal, len(s.Enum))
		for i, v := range s.Enum {
			values[i] = literalOf(v)
		}
		checks = append(checks, Check{Keyword: "enum", Values: values})
	}
	return checks
}

// pattern names a pattern for its content, so that no other pattern can change the name.
func (l *lowerer) pattern(limit schema.Limit) *Pattern {
	label := limit.Wanted()
	if l.patterns[label] == nil {
		name := Split(limit.Text)
		if limit.Keyword == "pattern" {
			name = Words{fmt.Sprintf("%.5x", sha256.Sum256([]byte(limit.Text)))}
		}
		l.patterns[label] = &Pattern{limit.Pattern, name, label}
	}
	return l.patterns[label]
}

func literalOf(v *syntax.Value) Literal {
	if v.Kind == syntax.String {
		return Literal{String, v.Text}
	}
	text := schema.Canonical(v)
	if _, err := strconv.ParseInt(text, 10, 64); err == nil {
		return Literal{Integer, text}
	}
	if v.Kind == syntax.Bool {
		return Literal{Bool, text}
	}
	return Literal{Number, text}
}

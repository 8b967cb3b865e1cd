package model

import (
	"crypto/sha256"
	"fmt"
	"math"
	"slices"
	"strconv"
	"strings"

	"github.com/plugfest/plugfest/internal/contract/schema"
	"github.com/plugfest/plugfest/internal/syntax"
)

const (
	orRaw       = "; list the node under `raw` to take it as unchecked JSON"
	selfHolding = "a list or map that holds only itself cannot be expressed" + orRaw
)

// typeOf returns the type for a use of s, declaring what it needs.
func (l *lowerer) typeOf(s *schema.Schema, at site) Type {
	var t Type
	switch {
	case l.overrides.isRaw(l.overrides.pointer(s.Place)):
		t = Type{Kind: Any}
	case l.decls[s.Ref] != nil:
		t = l.reference(s)
	case nominalKind(s.Shape) == Alias:
		t = l.structural(s, at)
	case l.overrides.isRaw(l.inlineName(at)):
		t = Type{Kind: Any}
	default:
		t = Type{Kind: Named, Decl: l.declare(s, at)}
	}
	t.Nullable = s.AllowsNull() && t.Kind != Any && t.Kind != Null
	return t
}

func (l *lowerer) reference(s *schema.Schema) Type {
	d := l.definition(s.Ref)
	if l.state[d] == underWay {
		l.errs.Add(s.Place, selfHolding)
	}
	if d.Kind != Alias || !d.Target.HoldsNull() {
		return Type{Kind: Named, Decl: d}
	}
	// The alias is spelt out, so that a type always shows whether it holds null.
	if d.Target.Kind == Any && d.Target.Checks != nil && s.AllowsNull() != s.Ref.AllowsNull() {
		return l.ruled(s, site{definition: d.Name})
	}
	return d.Target
}

// structural returns the type for a schema that needs no declaration.
func (l *lowerer) structural(s *schema.Schema, at site) Type {
	types := s.Implied()
	compositeEnum := s.Enum != nil && types&(schema.Array|schema.Object) != 0
	switch {
	case s.Unconstrained():
		return Type{Kind: Any}
	case compositeEnum || len(types.Each()) > 1 || types == 0 && !s.Nullable:
		return l.ruled(s, at)
	case types == schema.Array:
		return Type{Kind: Array, Elem: l.element(itemsOf(s.Shape), at.into("Item")), Checks: l.checks(s, at)}
	case types == schema.Object:
		return Type{Kind: Map, Elem: l.element(entriesOf(s.Shape), at.into("Entry")), Checks: l.checks(s, at)}
	default:
		return Type{Kind: scalarKind(types, s.Wide()), Checks: l.checks(s, at)}
	}
}

// ruled returns raw JSON that a rule holds to the whole schema.
func (l *lowerer) ruled(s *schema.Schema, at site) Type {
	return Type{Kind: Any, Checks: l.ruleCheck(at, l.schemaRule(s, tolerant))}
}

// itemsOf returns what every item of an array is, or nil if it is a tuple of several things.
func itemsOf(s *schema.Shape) *schema.Schema {
	tuple := tupleOf(s)
	if tuple == nil {
		return s.Items
	}
	differs := func(other *schema.Schema) bool { return other == nil || !samePlainType(tuple[0], other) }
	bounded := slices.ContainsFunc(s.Limits, func(l schema.Limit) bool { return l.Keyword == "maxItems" && int(l.Number) <= len(tuple) })
	closed := s.Items != nil && s.Items.Types == 0 && !s.Items.Nullable
	if slices.ContainsFunc(tuple, differs) || !bounded && !closed && differs(s.Items) {
		return nil
	}
	return tuple[0]
}

// samePlainType reports whether two schemas are the same one, or both say no more than the same scalar type.
func samePlainType(a, b *schema.Schema) bool {
	plain := func(s *schema.Schema) bool {
		return s.Types&(schema.Array|schema.Object) == 0 && s.Enum == nil && s.Variants == nil && len(s.Limits)+len(s.Conditions) == 0
	}
	return a.Nullable == b.Nullable && (a.Shape == b.Shape || plain(a) && plain(b) && a.Types == b.Types)
}

// entriesOf returns what every field is that an object does not name, or nil if patterns make them differ.
func entriesOf(s *schema.Shape) *schema.Schema {
	if hasCondition(s, "patternProperties") {
		return nil
	}
	return s.Extra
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
	at.lists++
	if at.lists > syntax.MaxDepth {
		l.errs.Add(s.Place, selfHolding)
		return &Type{Kind: Any}
	}
	t := l.typeOf(s, at)
	return &t
}

// checks returns what a value of the schema's type must keep as well.
func (l *lowerer) checks(s *schema.Schema, at site) []Check {
	var checks []Check
	for _, c := range s.Conditions {
		if isPlainNames(c) && s.Implied() == schema.Object {
			checks = append(checks, Check{Keyword: c.Keyword, Names: l.checks(c.Schemas[0], at)})
		}
	}
	checks = append(checks, l.limits(s.Shape, s.Implied())...)
	if s.Enum != nil {
		values := make([]Literal, len(s.Enum))
		for i, v := range s.Enum {
			values[i] = literalOf(v)
		}
		checks = append(checks, Check{Keyword: "enum", Values: values})
	}
	if needsRule(s.Shape) {
		checks = append(checks, l.ruleCheck(at, l.beyondType(s))...)
	}
	return checks
}

// isPlainNames reports whether a condition only gives the names of fields a length, a pattern or a list of values.
func isPlainNames(c schema.Condition) bool {
	if c.Keyword != "propertyNames" {
		return false
	}
	names := c.Schemas[0]
	onlyStrings := names.Types == schema.String || names.Types == schema.AllTypes && names.Enum == nil && names.Implied() == names.Types
	return onlyStrings && names.Variants == nil && names.Conditions == nil
}

// limits returns a check for each limit that can refuse a value of the types.
func (l *lowerer) limits(s *schema.Shape, types schema.Types) []Check {
	var checks []Check
	for _, limit := range s.Limits {
		switch {
		case limit.Unsupported != nil:
			l.errs.Add(limit.Place, "%v"+orRaw, limit.Unsupported)
		case !limit.Concerns(types):
		case limit.Pattern != nil && s.Types&schema.String != 0:
			checks = append(checks, Check{Keyword: "pattern", Pattern: l.pattern(limit)})
		case limit.Keyword == "format": // an annotation
		case types&schema.Number != schema.Number && limit.Keyword != "multipleOf" && math.Abs(limit.Number) >= 1<<63:
			// Nothing of the type is that large, so either every value keeps to the limit or none does.
			isLowerBound := strings.Contains(strings.ToLower(limit.Keyword), "min")
			if isLowerBound == (limit.Number > 0) {
				l.errs.Add(limit.Place, "no value that generated code can hold meets this bound"+orRaw)
			}
		default:
			checks = append(checks, Check{Keyword: limit.Keyword, Number: limit.Text})
		}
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
		l.patterns[label] = &Pattern{Pattern: limit.Pattern, Words: name, Label: label}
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

package model

import (
	"regexp"
	"slices"
	"strconv"
	"strings"

	"github.com/plugfest/plugfest/internal/contract/choice"
	"github.com/plugfest/plugfest/internal/contract/pattern"
	"github.com/plugfest/plugfest/internal/contract/schema"
	"github.com/plugfest/plugfest/internal/syntax"
)

// mode is how a rule reads a schema. The modes are those of a consumer in package decode.
type mode uint8

const (
	tolerant   mode = iota // as a type would: a missing type is implied, and unknown fields are ignored
	permissive             // in what a condition demands: as JSON Schema has it, but unknown fields are ignored
	exact                  // in what a condition asks: just as JSON Schema has it
)

func hasCondition(s *schema.Shape, keyword string) bool {
	return slices.ContainsFunc(s.Conditions, func(c schema.Condition) bool { return c.Keyword == keyword })
}

// needsRule reports whether a shape has a condition that no plain check covers.
func needsRule(s *schema.Shape) bool {
	return slices.ContainsFunc(s.Conditions, func(c schema.Condition) bool {
		concernsOthers := c.Keyword == "propertyNames" && s.Types&schema.Object == 0
		return !isPlainNames(c) && !concernsOthers
	})
}

// tupleOf returns what an array's first items are, or nil.
func tupleOf(s *schema.Shape) []*schema.Schema {
	for _, c := range s.Conditions {
		if c.Keyword == "prefixItems" {
			return c.Schemas
		}
	}
	return nil
}

// ruleCheck names a rule for its site, and returns the check that applies it, unless it demands nothing.
func (l *lowerer) ruleCheck(at site, r rule) []Check {
	if len(r) == 0 {
		return nil
	}
	return []Check{{Keyword: "rule", Rule: l.rules.add(at.definition+at.trail, r.String())}}
}

// beyondType returns the rule for what a schema's type and plain checks leave unsaid.
func (l *lowerer) beyondType(s *schema.Schema) rule {
	var parts []rule
	if s.Implied() == schema.Object && hasCondition(s.Shape, "patternProperties") {
		parts = append(parts, l.fieldsRule(s.Shape, tolerant, rule{}))
	}
	if s.Implied() == schema.Array && tupleOf(s.Shape) != nil {
		parts = append(parts, l.itemsRule(s.Shape, tolerant))
	}
	for _, c := range s.Conditions {
		if !isPlainNames(c) {
			parts = append(parts, l.conditionRule(c, tolerant))
		}
	}
	return allOf(parts...)
}

// schemaRule returns the rule for all that a schema says.
func (l *lowerer) schemaRule(s *schema.Schema, m mode) rule {
	types, nullable := s.Types, s.Nullable
	if m == tolerant {
		types, nullable = s.Implied(), s.AllowsNull()
	}
	build := func() rule { return l.shapeRule(s.Shape, types, m) }
	var r rule
	if s.Fields != nil || s.Variants != nil || s.Conditions != nil || s.Items != nil || s.Extra != nil {
		wanted := "Shared"
		if s.Ref != nil {
			wanted = s.Ref.Short
		}
		r = l.rules.shared(ruleKey{s.Shape, m}, wanted+" schema", build)
	} else {
		r = build()
	}

	if s.Enum == nil && (types != schema.AllTypes || !nullable) {
		r["type"] = typeNames(types)
	}
	couldRefuseNull := r["type"] != "" || s.Enum != nil || s.Variants != nil || s.Conditions != nil
	if nullable && couldRefuseNull {
		r["nullable"] = "true"
	}
	return r
}

func typeNames(types schema.Types) string {
	var names []string
	for _, one := range types.Each() {
		names = append(names, strconv.Quote(one.String()))
	}
	return list(names)
}

func (l *lowerer) schemaRules(schemas []*schema.Schema, m mode) []string {
	texts := make([]string, len(schemas))
	for i, s := range schemas {
		texts[i] = l.schemaRule(s, m).String()
	}
	return texts
}

// shapeRule returns the rule for a shape, less its type and null.
func (l *lowerer) shapeRule(s *schema.Shape, types schema.Types, m mode) rule {
	if s.Variants != nil {
		return l.unionRule(s, m)
	}
	var parts []rule
	switch {
	case s.Enum != nil:
		parts = append(parts, rule{"enum": schema.Canonical(syntax.NewArray(s.Enum...))})
	case s.Types == schema.Integer && m == tolerant:
		parts = append(parts, integerRange(s.Wide()))
	}
	for _, check := range l.limits(s, types) {
		parts = append(parts, limitRule(check))
	}
	if types&schema.Object != 0 {
		parts = append(parts, l.objectRule(s, m))
	}
	if types&schema.Array != 0 {
		parts = append(parts, l.itemsRule(s, m))
	}
	for _, c := range s.Conditions {
		parts = append(parts, l.conditionRule(c, m))
	}
	return allOf(parts...)
}

func integerRange(wide bool) rule {
	if wide {
		return rule{"minimum": "-9223372036854775808", "exclusiveMaximum": "9223372036854775808"}
	}
	return rule{"minimum": "-9007199254740991", "maximum": "9007199254740991"}
}

func limitRule(check Check) rule {
	switch {
	case check.Pattern != nil:
		check.Pattern.InRule = true
		return rule{"pattern": syntax.QuoteJSON(check.Pattern.Label)}
	case check.Number == "":
		return rule{check.Keyword: "true"}
	default:
		return rule{check.Keyword: check.Number}
	}
}

func (l *lowerer) unionRule(s *schema.Shape, m mode) rule {
	var variants []*schema.Schema
	var texts []string
	for _, v := range s.Variants {
		r := l.schemaRule(v.Schema, m)
		if s.Tag != "" && (!v.Field(s.Tag).Required || v.Field(s.Tag).Enum == nil) {
			// The union demands more of the tag than the variant does.
			tags := rule{"enum": schema.Canonical(syntax.NewStrings(v.Tags...))}
			r = allOf(r, rule{"required": list([]string{syntax.QuoteJSON(s.Tag)}), "properties": rule{s.Tag: tags.String()}.String()})
		}
		variants = append(variants, v.Schema)
		texts = append(texts, r.String())
	}
	r := rule{"anyOf": sortedList(texts)}
	if s.Exclusive {
		r["atMostOneOf"] = sortedList(l.schemaRules(variants, exact))
	}
	return r
}

func sortedList(texts []string) string { return list(slices.Sorted(slices.Values(texts))) }

func (l *lowerer) objectRule(s *schema.Shape, m mode) rule {
	var required []string
	properties := rule{}
	for _, f := range s.Fields {
		if f.Required {
			required = append(required, syntax.QuoteJSON(f.Name))
		}
		field := l.schemaRule(f.Schema, m)
		isGate := s.Gate != nil && s.Gate.Name == f.Name
		switch {
		case isGate && f.Pinned:
			field = l.gateRule()
		case isGate:
			field = allOf(l.gateRule(), field)
		}
		if len(field) > 0 {
			properties[f.Name] = field.String()
		}
	}
	r := l.fieldsRule(s, m, properties)
	if required != nil {
		r["required"] = list(required)
	}
	return r
}

// gateRule returns the rule for a version that the gate accepts.
func (l *lowerer) gateRule() rule {
	const number = `(?:0|[1-9][0-9]*)`
	current, prefix := l.contract.VersionConstants()
	rest := strings.Repeat(number+`\.`, max(2-strings.Count(prefix, "."), 0)) + number
	source := "^(?:" + regexp.QuoteMeta(current) + "|" + regexp.QuoteMeta(prefix) + rest + ")$"
	compiled, _ := pattern.Compile(source) // it is sound
	r := l.patternRule(source, compiled)
	r["type"] = typeNames(schema.String)
	return r
}

func (l *lowerer) patternRule(source string, compiled *pattern.Pattern) rule {
	return limitRule(Check{Pattern: l.pattern(schema.Limit{Keyword: "pattern", Text: source, Pattern: compiled})})
}

// fieldsRule returns the rule for the values of an object's fields, given the rules for those that it names.
func (l *lowerer) fieldsRule(s *schema.Shape, m mode, properties rule) rule {
	r := rule{}
	if patterns := l.patternFields(s, m); len(patterns) > 0 {
		r["patternProperties"] = patterns.String()
	}
	switch {
	case s.Closed && m == exact:
		r["additionalProperties"] = rule{"type": typeNames(0)}.String()
	case s.Extra != nil && !s.Extra.IsAny():
		r["additionalProperties"] = l.schemaRule(s.Extra, m).String()
	}
	if r["additionalProperties"] != "" {
		// It needs to know every field that is not additional.
		var named []string
		if s.Closed && s.Leftovers != nil {
			named = choice.NamedByConditions(s)
		}
		for _, f := range s.Fields {
			named = append(named, f.Name)
		}
		for _, name := range named {
			if properties[name] == "" {
				properties[name] = "{}"
			}
		}
	}
	if len(properties) > 0 {
		r["properties"] = properties.String()
	}
	return r
}

// patternFields returns the rule for the fields that match each pattern, by its label.
func (l *lowerer) patternFields(s *schema.Shape, m mode) rule {
	byLabel := map[string][]rule{}
	for _, c := range s.Conditions {
		switch {
		case c.Keyword != "patternProperties":
		case c.Unsupported != nil:
			l.errs.Add(c.Place, "%v"+orRaw, c.Unsupported)
		default:
			p := l.pattern(schema.Limit{Keyword: "pattern", Text: c.Key, Pattern: c.Pattern})
			p.InRule = true
			byLabel[p.Label] = append(byLabel[p.Label], l.schemaRule(c.Schemas[0], m))
		}
	}
	patterns := rule{}
	for label, parts := range byLabel {
		patterns[label] = allOf(parts...).String()
	}
	return patterns
}

func (l *lowerer) itemsRule(s *schema.Shape, m mode) rule {
	r := rule{}
	if tuple := tupleOf(s); tuple != nil {
		r["prefixItems"] = list(l.schemaRules(tuple, m))
	}
	if s.Items != nil && !s.Items.IsAny() {
		r["items"] = l.schemaRule(s.Items, m).String()
	}
	return r
}

// conditionRule returns the rule for a condition. It is empty for those that the rules for fields and items cover.
func (l *lowerer) conditionRule(c schema.Condition, m mode) rule {
	// What a condition demands speaks of a few fields only, so it cannot say which are unknown.
	demand := permissive
	if m == exact {
		demand = exact
	}
	part := func(i int, m mode) string { return l.schemaRule(c.Schemas[i], m).String() }
	switch c.Keyword {
	case "not", "propertyNames":
		return rule{c.Keyword: part(0, exact)}
	case "if":
		return rule{"if": part(0, exact), "then": part(1, demand), "else": part(2, demand)}
	case "dependentSchemas":
		present := rule{"type": typeNames(schema.Object), "required": list([]string{syntax.QuoteJSON(c.Key)})}
		return rule{"if": present.String(), "then": part(0, demand), "else": "{}"}
	case "anyOf":
		return rule{"anyOf": sortedList(l.schemaRules(c.Schemas, demand))}
	case "oneOf":
		return rule{"anyOf": sortedList(l.schemaRules(c.Schemas, demand)), "atMostOneOf": sortedList(l.schemaRules(c.Schemas, exact))}
	case "contains":
		r := rule{"contains": part(0, exact), "minContains": strconv.Itoa(c.Min)}
		if c.Max >= 0 {
			r["maxContains"] = strconv.Itoa(c.Max)
		}
		return r
	case "unevaluatedItems":
		return l.leftoverItems(c, m)
	case "prefixItems", "patternProperties":
		return rule{}
	default:
		l.errs.Add(c.Place, "generated code cannot check %q"+orRaw, c.Keyword)
		return rule{}
	}
}

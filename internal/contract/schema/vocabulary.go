package schema

import (
	"fmt"
	"strings"

	"github.com/plugfest/plugfest/internal/contract/pattern"
	"github.com/plugfest/plugfest/internal/diag"
	"github.com/plugfest/plugfest/internal/syntax"
)

// The methods structural, scalar, limit, applicator and conditional each read one family of keywords,
// and report whether k is of that family.

func (k keyword) structural() bool {
	switch k.name {
	case "$defs", "definitions":
		k.definitions("", false)
	case "components":
		return k.components()
	case "$schema", "$anchor", "$dynamicAnchor":
	default:
		return false
	}
	return true
}

func (k keyword) scalar() bool {
	n := k.node
	switch k.name {
	case "type":
		k.types()
	case "nullable":
		n.nullable = k.expect(syntax.Bool) && k.value.True()
	case "enum":
		if k.expect(syntax.Array) {
			n.enums = append(n.enums, k.value.Items)
		}
	case "const":
		n.enums = append(n.enums, []*syntax.Value{k.value})
	case "required":
		n.required = k.names()
	default:
		return k.limit()
	}
	return true
}

func (k keyword) types() {
	k.node.types = 0
	if len(k.value.List()) == 0 {
		k.errs.Add(k.place(), "must name a type, as a string")
	}
	for _, name := range k.value.List() {
		named := typeNamed(name.Str())
		if named == 0 {
			names, hint := []string{"array", "boolean", "integer", "null", "number", "object", "string"}, ""
			if near := diag.Nearest(name.Str(), names); near != "" {
				hint = fmt.Sprintf("; did you mean %q?", near)
			}
			k.errs.Add(k.place(), "%s is not a type%s", Canonical(name), hint)
		}
		k.node.types |= named
	}
}

func (k keyword) limit() bool {
	limit := Limit{Keyword: k.name, Place: k.place()}
	if k.node.scope.openAPI30 && strings.HasPrefix(k.name, "exclusiveM") && k.value.Kind == syntax.Bool {
		// There the keyword is a switch on the bound beside it.
		k.value = k.exclusiveBound()
		if k.value == nil {
			return true
		}
	}
	switch k.name {
	case "minLength", "maxLength", "minItems", "maxItems", "minProperties", "maxProperties":
		k.count(0)
		fallthrough
	case "minimum", "maximum", "exclusiveMinimum", "exclusiveMaximum", "multipleOf":
		limit.Number, limit.Text = k.number(), Canonical(k.value)
		if k.name == "multipleOf" && limit.Number <= 0 {
			k.errs.Add(k.place(), "must be more than 0")
		}
	case "uniqueItems":
		if !k.expect(syntax.Bool) || k.value.False() {
			return true
		}
	case "pattern":
		k.expect(syntax.String)
		limit.Text = k.value.Str()
		limit.Pattern, limit.Unsupported = k.compile(limit.Text, k.place())
	case "format":
		k.expect(syntax.String)
		limit.Text = k.value.Str()
		if source := pattern.ForFormat(limit.Text); source != "" {
			limit.Pattern, limit.Unsupported = k.compile(source, k.place())
		}
	default:
		return false
	}
	k.node.limits = append(k.node.limits, limit)
	return true
}

// exclusiveBound returns the bound that a boolean exclusiveMinimum or exclusiveMaximum turns exclusive, or nil.
func (k keyword) exclusiveBound() *syntax.Value {
	if k.value.False() {
		return nil
	}
	return k.node.value.Get(strings.ToLower(strings.TrimPrefix(k.name, "exclusive")))
}

func (k keyword) applicator() bool {
	n := k.node
	switch k.name {
	case "$ref", "$dynamicRef", "$recursiveRef":
		if k.expect(syntax.String) {
			k.references = append(k.references, reference{n, k.name, k.value.Text, k.place()})
		}
	case "allOf":
		n.parts = append(n.parts, k.schemas()...)
	case "anyOf", "oneOf":
		union := k.newNode(k.place(), n.scope)
		union.variants, union.exclusive = k.schemas(), k.name == "oneOf"
		if d := n.value.Get("discriminator"); d.Get("propertyName").Is(syntax.String) {
			union.discriminator = &discriminator{d.Get("propertyName").Text, d.Get("mapping").Fields()}
		}
		n.parts = append(n.parts, union)
	case "discriminator":
		return k.value.Get("propertyName").Is(syntax.String) && (n.value.Has("oneOf") || n.value.Has("anyOf"))
	case "properties":
		n.fields = make(map[string]*node, len(k.value.Members))
		for _, m := range k.members() {
			n.fields[m.name] = m.schema()
		}
	case "additionalProperties":
		n.extra = k.schema()
	case "unevaluatedProperties":
		n.unevaluated = k.schema()
	case "items":
		if k.value.Kind == syntax.Array {
			k.condition(Condition{Keyword: "prefixItems"}, k.schemas()...)
		} else {
			n.items = k.schema()
		}
	case "additionalItems":
		if !n.value.Get("items").Is(syntax.Array) {
			return false
		}
		n.items = k.schema()
	default:
		return false
	}
	return true
}

func (k keyword) condition(c Condition, nodes ...*node) {
	c.Place = k.place()
	k.node.conditions = append(k.node.conditions, nodeCondition{c, nodes})
}

func (k keyword) conditional() bool {
	switch k.name {
	case "not", "propertyNames", "unevaluatedItems":
		k.condition(Condition{Keyword: k.name}, k.schema())
	case "prefixItems":
		k.condition(Condition{Keyword: k.name}, k.schemas()...)
	case "if":
		k.condition(Condition{Keyword: k.name}, k.schema(), k.sibling("then").schema(), k.sibling("else").schema())
	case "then", "else":
		if !k.node.value.Has("if") {
			k.schema() // it constrains nothing, but a reference may name its $id
			return false
		}
	case "contains":
		least, most := k.sibling("minContains").count(1), k.sibling("maxContains").count(-1)
		k.condition(Condition{Keyword: k.name, Key: fmt.Sprintf("%d..%d", least, most), Min: least, Max: most}, k.schema())
	case "minContains", "maxContains":
		return k.node.value.Has("contains")
	case "patternProperties":
		for _, m := range k.members() {
			matcher, err := k.compile(m.name, m.place())
			m.condition(Condition{Keyword: k.name, Key: m.name, Pattern: matcher, Unsupported: err}, m.schema())
		}
	case "dependencies", "dependentRequired", "dependentSchemas":
		for _, m := range k.members() {
			m.dependency(k.name == "dependentRequired" || k.name == "dependencies" && m.value.Kind == syntax.Array)
		}
	default:
		return false
	}
	return true
}

// dependency reads what the presence of the field k.name demands: a list of other fields, or a schema.
func (k keyword) dependency(isList bool) {
	var demand *node
	if isList {
		demand = k.newNode(k.place(), k.node.scope)
		demand.required = k.names()
	} else {
		demand = k.schema()
	}
	k.condition(Condition{Keyword: "dependentSchemas", Key: k.name}, demand)
}

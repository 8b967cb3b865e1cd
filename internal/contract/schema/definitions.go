package schema

import (
	"slices"
	"strings"

	"github.com/plugfest/plugfest/internal/syntax"
)

// definitions reads an object of named schemas. Group is the start of the names
// that only says which group they are in, and is empty outside one.
func (k keyword) definitions(group string, grouped bool) {
	for _, m := range k.members() {
		switch {
		case group != "" && isGroupLabel(m.name, m.value):
		case isGroup(m.value):
			m.definitions(group+m.name+".", true)
		default:
			m.definition(group, grouped)
		}
	}
}

func (k keyword) definition(group string, grouped bool) {
	outer := k.node.scope
	name := outer.prefix + group + k.name
	inner := *outer
	inner.prefix, inner.shortPrefix = name+".", outer.shortPrefix+k.name+"."
	inner.grouped = outer.grouped || grouped

	n := k.parse(k.value, k.place(), &inner)
	k.byPointer[pointerKey{inner.file, n.place.Path}] = n
	if inner.file == k.source.Name {
		k.define(name, n)
	} else {
		n.foreignName = name
	}
}

// isGroup reports whether a member of $defs is no schema, but only holds further definitions.
// A keyword of JSON Schema among its keys makes it a schema, and so does a member that could not be one.
func isGroup(v *syntax.Value) bool {
	holdsSchema := false
	for _, m := range v.Fields() {
		switch {
		case isGroupLabel(m.Key, m.Value):
		case strings.HasPrefix(m.Key, "x-") || takesObjectOrBoolean(m.Key) || !m.Value.Is(syntax.Object, syntax.Bool):
			return false
		case looksLikeSchema(m.Value) || isGroup(m.Value):
			holdsSchema = true
		}
	}
	return holdsSchema
}

func isGroupLabel(key string, v *syntax.Value) bool {
	return v.Kind == syntax.String && (key == "title" || key == "description" || key == "$comment")
}

func looksLikeSchema(v *syntax.Value) bool {
	return slices.ContainsFunc([]string{"type", "properties", "$ref", "enum", "const", "allOf", "anyOf", "oneOf", "items"}, v.Has)
}

// takesObjectOrBoolean reports whether a key is a keyword whose value could be mistaken for a definition.
func takesObjectOrBoolean(key string) bool {
	switch key {
	case "$defs", "definitions", "properties", "patternProperties", "additionalProperties", "unevaluatedProperties", "propertyNames",
		"items", "additionalItems", "unevaluatedItems", "contains", "uniqueItems", "contentSchema",
		"not", "if", "then", "else", "dependencies", "dependentRequired", "dependentSchemas",
		"const", "default", "example", "examples", "discriminator", "nullable":
		return true
	default:
		return false
	}
}

// components reads the schemas of an OpenAPI document, and reports whether there are any.
// The other components stay a note, so that a change to them is still seen.
func (k keyword) components() bool {
	schemas := k.value.Member("schemas")
	if k.node.place.Path != "#" || schemas == nil || schemas.Value.Kind != syntax.Object {
		return false
	}
	keyword{k.loader, k.node, schemas.Key, schemas.Value, Place{schemas.KeySpan, k.place().Path}}.definitions("", true)

	others := *k.value
	others.Members = slices.DeleteFunc(slices.Clone(others.Members), func(m syntax.Member) bool { return m.Key == "schemas" })
	if len(others.Members) > 0 {
		k.value = &others
		k.note()
	}
	return true
}

// isAPIDescription reports whether a file's root describes an API, with its version under info, and is not itself a schema.
func isAPIDescription(root *syntax.Value) bool {
	return slices.ContainsFunc([]string{"openapi", "asyncapi", "openrpc"}, root.Has)
}

// shorten gives each definition its name without its groups, unless another would have that name too.
func shorten(definitions map[*node]*Definition) {
	uses := make(map[string]int, len(definitions))
	for n, def := range definitions {
		def.Short, def.Grouped = def.Name, n.scope.grouped
		if def.Grouped {
			def.Short = strings.TrimSuffix(n.scope.shortPrefix, ".")
		}
		uses[def.Short]++
	}
	for _, def := range definitions {
		if uses[def.Short] > 1 {
			def.Short = def.Name
		}
	}
}

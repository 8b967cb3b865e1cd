package main

import (
	"cmp"
	"errors"
	"fmt"
	"go/types"
	"reflect"
	"slices"
	"strings"

	"github.com/plugfest/plugfest/internal/syntax"
)

func typed(name string) *syntax.Value { return syntax.NewObject().SetString("type", name) }

func hasMethod(t types.Type, name string) bool {
	return types.NewMethodSet(types.NewPointer(t)).Lookup(nil, name) != nil
}

// schemaOf describes what encoding/json writes for t, given that a report's lists are never nil.
// Nothing is named, so that renaming a Go type changes no contract.
func schemaOf(t types.Type, depth int) (*syntax.Value, error) {
	switch {
	case depth > syntax.MaxDepth:
		return nil, errors.New("a report may not hold itself")
	case t.String() == "time.Time":
		return typed("string").SetString("format", "date-time"), nil
	case t.String() == "encoding/json.RawMessage" || types.IsInterface(t):
		return syntax.NewObject(), nil
	case hasMethod(t, "MarshalJSON"):
		return nil, fmt.Errorf("%s writes its own JSON; use a plain type or json.RawMessage", t)
	case hasMethod(t, "MarshalText"):
		return typed("string"), nil
	}
	switch t := t.Underlying().(type) {
	case *types.Pointer:
		inner, err := schemaOf(t.Elem(), depth+1)
		return syntax.NewObject().Set("anyOf", syntax.NewArray(inner, typed("null"))), err
	case *types.Slice:
		items, err := schemaOf(t.Elem(), depth+1)
		return typed("array").Set("items", items), err
	case *types.Map:
		values, err := schemaOf(t.Elem(), depth+1)
		return typed("object").Set("additionalProperties", values), err
	case *types.Struct:
		properties, required := syntax.NewObject(), syntax.NewArray()
		err := addFields(t, properties, required, depth)
		return typed("object").Set("properties", properties).Set("required", required.OrNil()), err
	case *types.Basic:
		names := map[types.BasicInfo]string{
			types.IsString: "string", types.IsBoolean: "boolean", types.IsInteger: "integer", types.IsFloat: "number",
		}
		for kind, name := range names {
			if t.Info()&kind != 0 {
				return typed(name), nil
			}
		}
	}
	return nil, fmt.Errorf("%s has no JSON form", t)
}

func addFields(s *types.Struct, properties, required *syntax.Value, depth int) error {
	for i := range s.NumFields() {
		field, tag := s.Field(i), reflect.StructTag(s.Tag(i))
		options := strings.Split(tag.Get("json"), ",")
		if inner, ok := field.Type().Underlying().(*types.Struct); ok && field.Embedded() && options[0] == "" {
			if err := addFields(inner, properties, required, depth); err != nil {
				return err
			}
			continue
		}
		if !field.Exported() || options[0] == "-" {
			continue
		}
		name, t := cmp.Or(options[0], field.Name()), field.Type()
		if !slices.Contains(options, "omitempty") && !slices.Contains(options, "omitzero") {
			required.Append(syntax.NewString(name))
		} else if pointer, ok := t.(*types.Pointer); ok {
			t = pointer.Elem() // nil is left out, so null never appears
		}
		property, err := schemaOf(t, depth+1)
		if err != nil {
			return fmt.Errorf("%s: %w", field.Name(), err)
		}
		if values := tag.Get("enum"); values != "" {
			cmp.Or(property.Get("items"), property).Set("enum", syntax.NewStrings(strings.Split(values, ",")...))
		}
		properties.Set(name, property)
	}
	return nil
}

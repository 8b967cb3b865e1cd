package project

import (
	"reflect"

	"github.com/plugfest/plugfest/internal/syntax"
)

// Schema returns the JSON Schema of plugfest.yaml, for editors.
func Schema(vocabulary *Vocabulary) string { return SchemaOf[Config](FileName, vocabulary) }

// SchemaOf returns the JSON Schema of a file that Decode reads.
func SchemaOf[T any](title string, vocabulary *Vocabulary) string {
	s := &schemaWriter{vocabulary: vocabulary, definitions: syntax.NewObject()}
	head := syntax.NewObject().SetString("$schema", "http://json-schema.org/draft-07/schema#").SetString("title", title)
	return syntax.Merge(head, s.object(reflect.TypeFor[T]())).Set("definitions", s.definitions).JSON()
}

type schemaWriter struct {
	vocabulary  *Vocabulary
	definitions *syntax.Value
}

func typed(name string) *syntax.Value { return syntax.NewObject().SetString("type", name) }

func anyOf(schemas ...*syntax.Value) *syntax.Value {
	return syntax.NewObject().Set("anyOf", syntax.NewArray(schemas...))
}

func (s *schemaWriter) of(at place, t reflect.Type) *syntax.Value {
	switch value := reflect.New(t).Interface().(type) {
	case custom:
		return value.schema(s, at)
	case **syntax.Value:
		return typed("object")
	}
	switch t.Kind() {
	case reflect.Pointer:
		return s.of(at, t.Elem())
	case reflect.Struct:
		return s.reference(t)
	case reflect.Slice:
		item := s.of(at, t.Elem())
		return anyOf(typed("array").Set("items", item), item)
	case reflect.Map:
		return s.mapOf(at.enum, t.Elem())
	case reflect.String:
		return typed("string").Set("enum", syntax.NewStrings(choicesOf(at, t)...).OrNil())
	case reflect.Bool:
		return typed("boolean")
	case reflect.Float64:
		return typed("number").Set("minimum", syntax.NewNumber(0))
	default:
		return typed("integer").Set("minimum", syntax.NewNumber(0))
	}
}

func (s *schemaWriter) reference(t reflect.Type) *syntax.Value {
	if !s.definitions.Has(t.Name()) {
		s.definitions.Set(t.Name(), syntax.NewObject()) // so that a type may hold itself
		object := s.object(t)
		s.definitions.Delete(t.Name()).Set(t.Name(), object)
	}
	// Draft 7 ignores whatever stands beside a $ref, such as a description.
	forms := []*syntax.Value{syntax.NewObject().SetString("$ref", "#/definitions/"+t.Name())}
	if _, ok := reflect.New(t).Interface().(switchable); ok {
		forms = append(forms, typed("boolean"))
	}
	return anyOf(forms...)
}

func (s *schemaWriter) object(t reflect.Type) *syntax.Value {
	properties, required := syntax.NewObject(), syntax.NewArray()
	for _, p := range placesOf(t, s.vocabulary) {
		properties.Set(p.name, syntax.Merge(syntax.NewObject().SetString("description", p.doc), s.of(p, t.FieldByIndex(p.index).Type)))
		if p.required {
			required.Append(syntax.NewString(p.name))
		}
	}
	return syntax.NewObject().Set("type", syntax.NewStrings("object", "null")).Set("properties", properties).
		Set("required", required.OrNil()).Set("additionalProperties", syntax.NewBool(false))
}

func (s *schemaWriter) mapOf(keys []string, element reflect.Type) *syntax.Value {
	if len(keys) == 0 {
		return typed("object").Set("additionalProperties", s.of(place{}, element))
	}
	properties := syntax.NewObject()
	for _, key := range keys {
		properties.Set(key, s.of(place{}, element))
	}
	return typed("object").Set("properties", properties).Set("additionalProperties", syntax.NewBool(false))
}

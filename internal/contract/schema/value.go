package schema

import (
	"math"
	"slices"
	"strconv"
	"strings"

	"github.com/plugfest/plugfest/internal/syntax"
)

// MaxSafeInteger is the largest integer that every language holds exactly.
const MaxSafeInteger = 1<<53 - 1

// Types is a set of JSON types.
type Types uint8

// The types. Every integer is a number, so Number has two bits.
const (
	Boolean Types = 1 << iota
	Integer
	fraction
	String
	Array
	Object
	null

	Number   = Integer | fraction
	AllTypes = Boolean | Number | String | Array | Object
)

func typeNamed(name string) Types {
	for _, t := range []Types{Boolean, Integer, Number, String, Array, Object, null} {
		if t.name() == name {
			return t
		}
	}
	return 0
}

func (t Types) name() string {
	switch t {
	case Boolean:
		return "boolean"
	case Integer:
		return "integer"
	case Number:
		return "number"
	case String:
		return "string"
	case Array:
		return "array"
	case Object:
		return "object"
	default:
		return "null"
	}
}

// Each returns the single types in the set.
func (t Types) Each() []Types {
	var each []Types
	for _, one := range []Types{String, Number, Integer, Boolean, Array, Object} {
		if t&one == one {
			each, t = append(each, one), t&^one
		}
	}
	return each
}

func (t Types) String() string {
	if t == AllTypes {
		return "any type"
	}
	var names []string
	for _, one := range t.Each() {
		names = append(names, one.name())
	}
	if names == nil {
		return "null"
	}
	return strings.Join(names, " or ")
}

// TypeOf returns the narrowest type of a value. As JSON Schema has it, 1.0 is an integer.
func TypeOf(v *syntax.Value) Types {
	switch v.Kind {
	case syntax.Bool:
		return Boolean
	case syntax.String:
		return String
	case syntax.Array:
		return Array
	case syntax.Object:
		return Object
	case syntax.Number:
		if n, _ := v.Float(); n == math.Trunc(n) {
			return Integer
		}
		return Number
	default:
		return null
	}
}

// Admits reports whether a value has one of the types.
func (t Types) Admits(v *syntax.Value) bool { return TypeOf(v)&^t == 0 }

// Canonical returns compact JSON that is the same for all values that JSON Schema calls equal.
func Canonical(v *syntax.Value) string { return canonical(v, nil) }

func canonical(v, masked *syntax.Value) string {
	var parts []string
	switch {
	case v == masked:
		return `"<version>"`
	case v.Kind == syntax.String:
		return syntax.QuoteJSON(v.Text)
	case v.Kind == syntax.Bool:
		return v.Text
	case v.Kind == syntax.Number:
		if n, err := strconv.ParseInt(v.Text, 10, 64); err == nil {
			return strconv.FormatInt(n, 10)
		}
		if n, ok := v.Float(); ok {
			return formatNumber(n)
		}
		return v.Text
	case v.Kind == syntax.Array:
		for _, item := range v.Items {
			parts = append(parts, canonical(item, masked))
		}
		return "[" + strings.Join(parts, ",") + "]"
	case v.Kind == syntax.Object:
		for _, m := range v.Members {
			parts = append(parts, syntax.QuoteJSON(m.Key)+":"+canonical(m.Value, masked))
		}
		slices.Sort(parts)
		return "{" + strings.Join(parts, ",") + "}"
	default:
		return "null"
	}
}

func formatNumber(n float64) string {
	if n == math.Trunc(n) && math.Abs(n) < 1<<63 {
		return strconv.FormatInt(int64(n), 10)
	}
	return strconv.FormatFloat(n, 'g', -1, 64)
}

package project

import (
	"fmt"
	"math"
	"reflect"
	"slices"
	"strings"

	"github.com/plugfest/plugfest/internal/diag"
	"github.com/plugfest/plugfest/internal/syntax"
)

// What a type may add to the way that its kind is read.
type (
	// custom reads and describes itself.
	custom interface {
		decode(d *decoder, at place, v *syntax.Value)
		schema(s *schemaWriter, at place) *syntax.Value
	}
	// chooser is a string with a fixed set of values.
	chooser interface{ choices() []string }
	// checked is a string with a rule of its own.
	checked interface{ fault() (problem, hint string) }
	// switchable is a struct that may also be written as true or false.
	switchable interface{ setSwitch(on bool) }
)

// place is a key of the file, with what its field's tags say.
type place struct {
	name     string
	index    []int
	doc      string
	required bool
	enum     []string // the values that it may take, or for an object, its keys
}

func placesOf(t reflect.Type, vocabulary *Vocabulary) (places []place) {
	for _, field := range reflect.VisibleFields(t) {
		name, option, _ := strings.Cut(field.Tag.Get("yaml"), ",")
		if name == "" {
			continue
		}
		at := place{name: name, index: field.Index, doc: field.Tag.Get("doc"), required: option == "required"}
		at.enum = vocabulary.words(field.Tag.Get("words"))
		if enum := field.Tag.Get("enum"); enum != "" {
			at.enum = strings.Split(enum, ",")
		}
		places = append(places, at)
	}
	return places
}

// choicesOf returns the values that a string may take, or nothing for any.
func choicesOf(at place, t reflect.Type) []string {
	if c, ok := reflect.Zero(t).Interface().(chooser); ok {
		return c.choices()
	}
	return at.enum
}

type decoder struct {
	vocabulary *Vocabulary
	findings   []*diag.Finding
}

func (d *decoder) report(at diag.Span, problem, hint string) {
	d.findings = append(d.findings, diag.New(RuleInvalid, at, "%s", problem).Help("%s", hint))
}

func suggest(word string, choices []string) string {
	if nearest := diag.Nearest(word, choices); nearest != "" {
		return fmt.Sprintf("did you mean %q?", nearest)
	}
	return "choose from " + strings.Join(choices, ", ")
}

func (d *decoder) expect(at place, v *syntax.Value, kind syntax.Kind) bool {
	if v.Is(kind) {
		return true
	}
	hint := ""
	if kind == syntax.String && v.Is(syntax.Number, syntax.Bool) {
		hint = "put it in quotes"
	} else if kind == syntax.Bool {
		hint = suggest(v.Scalar(), []string{"true", "false"})
	}
	d.report(v.At(), fmt.Sprintf("%s must be %s, not %s", at.name, kind, v.Type()), hint)
	return false
}

// members returns an object's members, less those that are repeated or not among keys.
func (d *decoder) members(at place, v *syntax.Value, keys []string) (members []syntax.Member) {
	if !d.expect(at, v, syntax.Object) {
		return nil
	}
	seen := map[string]bool{}
	for _, m := range v.Members {
		switch {
		case len(keys) > 0 && !slices.Contains(keys, m.Key):
			d.report(m.KeySpan, fmt.Sprintf("%s has no key %q", at.name, m.Key), suggest(m.Key, keys))
		case seen[m.Key]:
			d.report(m.KeySpan, fmt.Sprintf("%s has the key %q twice", at.name, m.Key), "merge the two")
		default:
			seen[m.Key], members = true, append(members, m)
		}
	}
	return members
}

// decode fills out from v. A key without a value is as good as absent.
func (d *decoder) decode(at place, v *syntax.Value, out reflect.Value) {
	if v.Is(syntax.Missing, syntax.Null) {
		return
	}
	switch target := out.Addr().Interface().(type) {
	case custom:
		target.decode(d, at, v)
		return
	case **syntax.Value:
		if d.expect(at, v, syntax.Object) {
			*target = v
		}
		return
	}
	switch out.Kind() {
	case reflect.Pointer:
		out.Set(reflect.New(out.Type().Elem()))
		d.decode(at, v, out.Elem())
	case reflect.Struct:
		d.decodeStruct(at, v, out)
	case reflect.Slice:
		items := v.List()
		out.Set(reflect.MakeSlice(out.Type(), len(items), len(items)))
		for i, item := range items {
			if item.Is(syntax.Null) {
				d.report(item.Span.Or(v.Span), at.name+" has an empty item", "")
			}
			d.decode(at, item, out.Index(i))
		}
	case reflect.Map:
		out.Set(reflect.MakeMap(out.Type()))
		for _, m := range d.members(at, v, at.enum) {
			value := reflect.New(out.Type().Elem()).Elem()
			d.decode(place{name: m.Key}, m.Value, value)
			out.SetMapIndex(reflect.ValueOf(m.Key).Convert(out.Type().Key()), value)
		}
	case reflect.String:
		d.decodeString(at, v, out)
	case reflect.Bool:
		out.SetBool(d.expect(at, v, syntax.Bool) && v.True())
	default:
		d.decodeNumber(at, v, out)
	}
}

func (d *decoder) decodeStruct(at place, v *syntax.Value, out reflect.Value) {
	for _, field := range out.Fields() {
		if field.Type() == reflect.TypeFor[diag.Span]() {
			field.Set(reflect.ValueOf(v.Span))
		}
	}
	if raw := out.FieldByName("Raw"); raw.IsValid() {
		raw.Set(reflect.ValueOf(v))
	}
	if s, ok := out.Addr().Interface().(switchable); ok && !v.Is(syntax.Object) {
		s.setSwitch(d.expect(at, v, syntax.Bool) && v.True())
		return
	}
	places := placesOf(out.Type(), d.vocabulary)
	keys := make([]string, len(places))
	for i, p := range places {
		keys[i] = p.name
	}
	before := len(d.findings)
	members := d.members(at, v, keys)
	// A misspelt key is one mistake, not also a missing key.
	wellSpelt := len(d.findings) == before
	for _, m := range members {
		p := places[slices.Index(keys, m.Key)]
		d.decode(p, m.Value, out.FieldByIndex(p.index))
	}
	for _, p := range places {
		if p.required && wellSpelt && v.Get(p.name).Is(syntax.Missing, syntax.Null) {
			d.report(v.Span, fmt.Sprintf("%s needs the key %q", at.name, p.name), "")
		}
	}
}

func (d *decoder) decodeString(at place, v *syntax.Value, out reflect.Value) {
	choices := choicesOf(at, out.Type())
	if len(choices) > 0 && !v.Is(syntax.Array, syntax.Object) && !slices.Contains(choices, v.Text) {
		d.report(v.Span, fmt.Sprintf("%s cannot be %q", at.name, v.Text), suggest(v.Text, choices))
		return
	}
	if !d.expect(at, v, syntax.String) {
		return
	}
	out.SetString(v.Text)
	if c, ok := out.Interface().(checked); ok {
		if problem, hint := c.fault(); problem != "" {
			d.report(v.Span, problem, hint)
			out.SetZero()
		}
	}
}

func (d *decoder) decodeNumber(at place, v *syntax.Value, out reflect.Value) {
	if !d.expect(at, v, syntax.Number) {
		return
	}
	switch n, _ := v.Float(); {
	case n < 0:
		d.report(v.Span, at.name+" may not be negative", "")
	case out.CanFloat():
		out.SetFloat(n)
	case n != math.Trunc(n) || n > math.MaxInt32:
		d.report(v.Span, fmt.Sprintf("%s must be a whole number up to %d", at.name, math.MaxInt32), "")
	default:
		out.SetInt(int64(n))
	}
}

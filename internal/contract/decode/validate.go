package decode

import (
	"fmt"
	"math"
	"slices"
	"strconv"
	"strings"

	"github.com/plugfest/plugfest/internal/contract/schema"
	"github.com/plugfest/plugfest/internal/diag"
	"github.com/plugfest/plugfest/internal/syntax"
)

// mode is how unknown fields are treated, and whether a missing type is inferred.
type mode uint8

const (
	tolerant   mode = iota // a consumer: they are ignored
	strict                 // a producer: they are faults, unless the object is open
	exact                  // inside a condition: just as JSON Schema has it
	permissive             // inside a consumer's `then`: as exact, but they are ignored
)

// validator walks one message.
type validator struct {
	*Decoder
	mode   mode
	path   []string
	faults []Fault
	kept   int // the fields that a generated decoder would keep
	named  int // those of them that the schema names
	trials map[trialKey]outcome
}

func (v *validator) fault(kind Kind, format string, args ...any) {
	var path strings.Builder
	for _, step := range v.path {
		path.WriteString("/" + schema.EscapePointer(step))
	}
	v.faults = append(v.faults, Fault{Path: path.String(), Kind: kind, Message: fmt.Sprintf(format, args...)})
}

func (v *validator) want(wanted string, got *syntax.Value) {
	v.fault(Invalid, "want %s, got %s", wanted, show(got))
}

func show(value *syntax.Value) string {
	if value.Is(syntax.Array, syntax.Object) {
		return value.Kind.String()
	}
	return diag.Clip(diag.MaskSecrets(value.Span.Text()), 60)
}

func (v *validator) under(step string, action func()) {
	v.path = append(v.path, step)
	action()
	v.path = v.path[:len(v.path)-1]
}

// portable refuses JSON that the languages would read differently, and keeps the last of repeated keys as they all do.
func (v *validator) portable(value *syntax.Value) {
	if value.Kind == syntax.String && wasRepaired(value.Text, value.Span) {
		v.fault(NotJSON, "not valid Unicode")
	} else if _, finite := value.Float(); value.Kind == syntax.Number && !finite {
		v.fault(NotJSON, "%s is too large for a 64-bit float", show(value))
	}
	for i, item := range value.Items {
		v.under(strconv.Itoa(i), func() { v.portable(item) })
	}
	if len(value.Members) > 1 {
		v.dropRepeats(value)
	}
	for _, m := range value.Members {
		v.under(m.Key, func() {
			if wasRepaired(m.Key, m.KeySpan) {
				v.fault(NotJSON, "the name is not valid Unicode")
			}
			v.portable(m.Value)
		})
	}
}

func (v *validator) dropRepeats(object *syntax.Value) {
	repeats := object.Repeats()
	last := map[string]*syntax.Value{}
	for _, m := range repeats {
		last[m.Key] = m.Value
		if v.mode == strict {
			v.under(m.Key, func() { v.fault(Invalid, "the field appears twice") })
		}
	}
	superseded := func(m syntax.Member) bool { return last[m.Key] != nil && last[m.Key] != m.Value }
	object.Members = slices.DeleteFunc(object.Members, superseded)
}

// wasRepaired reports whether the parser put U+FFFD for a bad byte or for half of a surrogate pair.
func wasRepaired(text string, raw diag.Span) bool {
	found := strings.Count(text, "\ufffd")
	return found > 0 && found > strings.Count(raw.Text(), "\ufffd")+strings.Count(strings.ToLower(raw.Text()), `\ufffd`)
}

// typed reports whether the schema is read as generated types read it, which infer a missing type.
func (v *validator) typed() bool { return v.mode == tolerant || v.mode == strict }

// value checks a value against a schema. A nil schema allows anything, and all its fields count as kept.
func (v *validator) value(value *syntax.Value, s *schema.Schema) {
	if s == nil {
		value.Walk(func(inner *syntax.Value) { v.kept += len(inner.Members) })
		return
	}
	types, nullable := s.Types, s.Nullable
	if v.typed() {
		types, nullable = s.Implied(), s.AllowsNull()
	}
	if v.options.Strict {
		nullable = s.NullAsWritten && (nullable || v.mode == exact)
	}
	switch {
	case value.Kind == syntax.Null && nullable:
	case types == 0 && !nullable:
		v.fault(Invalid, "no value is allowed here")
	case value.Kind == syntax.Null && types == schema.AllTypes:
		v.fault(Invalid, "null is not allowed here")
	case !types.Admits(value) && s.Enum == nil:
		v.want(types.String(), value)
	case s.Variants != nil && v.options.Strict:
		v.strictUnion(value, s)
	case s.Variants != nil:
		v.union(value, s)
	case v.gate(value, s.Gate):
		v.scalar(value, s)
		v.array(value, s)
		if value.Kind == syntax.Object {
			v.object(value, s)
		}
		for _, c := range s.Conditions {
			v.condition(value, c)
		}
	}
}

// gate reports whether a message is of a version that may be read. If not, nothing else about it is worth saying.
func (v *validator) gate(message *syntax.Value, field *schema.Field) bool {
	if field == nil || message.Kind != syntax.Object {
		return true
	}
	got := message.Get(field.Name)
	if got == nil && !field.Required || v.doc.Version.Accepts(got.Str()) {
		return true
	}
	text := "(missing)"
	if got != nil {
		text = diag.Clip(schema.Canonical(got), 60)
	}
	v.under(field.Name, func() { v.fault(Incompatible, "version %s is not compatible with %s", text, v.doc.Version) })
	return false
}

func (v *validator) scalar(value *syntax.Value, s *schema.Schema) {
	if s.Enum != nil {
		v.enum(value, s.Enum)
	} else if s.Types == schema.Integer && v.typed() {
		v.integer(value, s.Wide())
	}
	for _, limit := range s.Limits {
		holds := limit.Holds
		if v.options.Strict {
			holds = limit.HoldsExactly
		}
		if !holds(value) {
			v.want(diag.Clip(limit.Wanted(), 200), value)
		}
	}
}

func (v *validator) enum(value *syntax.Value, known []*syntax.Value) {
	equal := func(candidate *syntax.Value) bool {
		if candidate.Kind != value.Kind {
			return false
		}
		return candidate.Equal(value) || value.Kind != syntax.String && schema.Canonical(candidate) == schema.Canonical(value)
	}
	if !slices.ContainsFunc(known, equal) {
		v.want("one of "+diag.Clip(schema.Canonical(syntax.NewArray(known...)), 200), value)
	}
}

func (v *validator) integer(value *syntax.Value, wide bool) {
	if n, _ := value.Float(); math.Abs(n) <= schema.MaxSafeInteger {
		return
	}
	if !wide {
		v.want(`an integer of at most 53 bits, which JavaScript can hold ("format": "int64" allows more)`, value)
	} else if _, err := strconv.ParseInt(value.Text, 10, 64); err != nil {
		v.want("an integer of at most 64 bits", value)
	}
}

func (v *validator) array(value *syntax.Value, s *schema.Schema) {
	var tuple []*schema.Schema
	for _, c := range s.Conditions {
		switch c.Keyword {
		case "prefixItems":
			tuple = c.Schemas
		case "unevaluatedItems":
			v.leftoverItems(value, c)
		}
	}
	for i, item := range value.Items {
		described := s.Items
		if i < len(tuple) {
			described = tuple[i]
		}
		v.under(strconv.Itoa(i), func() { v.value(item, described) })
	}
}

func (v *validator) object(value *syntax.Value, s *schema.Schema) {
	faultsBefore := len(v.faults)
	for _, m := range value.Members {
		v.under(m.Key, func() {
			field := s.Field(m.Key)
			if field == nil {
				v.otherField(m, s)
				return
			}
			v.kept++
			v.named++
			// For a consumer, the gate takes the place of a constant version.
			if v.options.Strict || field != s.Gate || !field.Pinned {
				v.value(m.Value, field.Schema)
			}
		})
	}
	if v.options.Strict && len(v.faults) == faultsBefore {
		v.leftoverFields(value, s)
	}
	for _, f := range s.Fields {
		if f.Required && !value.Has(f.Name) {
			v.under(f.Name, func() { v.fault(Invalid, "a required field is missing") })
		}
	}
}

// otherField checks a field that the object does not name.
func (v *validator) otherField(m syntax.Member, s *schema.Schema) {
	matched := false
	for _, c := range s.Conditions {
		if c.Pattern != nil && c.Pattern.Match(m.Key) {
			matched = true
			v.value(m.Value, c.Schemas[0])
		}
	}
	switch {
	case matched:
		v.kept++
	case s.Leftovers != nil && v.options.Strict && (v.mode == exact || v.options.Lenient || describesOthers(s)):
		// leftoverFields judges it.
	case s.Closed && (v.mode == strict || v.mode == exact) && (s.Leftovers == nil || !conditionsName(s, m.Key)):
		v.unknown(m.Key, s)
	case s.Open() || v.options.Lenient:
		v.kept++
		v.value(m.Value, s.Extra)
	case v.mode == strict && !conditionsName(s, m.Key):
		v.unknown(m.Key, s)
	}
}

func (v *validator) unknown(name string, s *schema.Schema) {
	names := make([]string, len(s.Fields))
	for i, f := range s.Fields {
		names[i] = f.Name
	}
	if near := diag.Nearest(name, names); near != "" {
		v.fault(UnknownField, "unknown field; did you mean %q?", near)
	} else {
		v.fault(UnknownField, "unknown field")
	}
}

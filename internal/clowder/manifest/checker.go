package manifest

import (
	"slices"
	"strings"

	"github.com/plugfest/plugfest/host/clowder"
	"github.com/plugfest/plugfest/internal/diag"
	"github.com/plugfest/plugfest/internal/syntax"
)

// A checker walks closed objects and collects findings.
type checker struct {
	findings []*diag.Finding
	table    clowder.Table // nil if the user chose none
	// later means that the manifest is of a later contract, whose objects have fields that we do not know.
	later      bool
	laterParts []laterPart
}

// A check looks at one value, which messages call by the label.
type check func(v *syntax.Value, label string)

type field struct {
	key           string
	required      bool
	check         check
	optionalLater bool
}

func required(key string, c check) field { return field{key: key, required: true, check: c} }
func optional(key string, c check) field { return field{key: key, check: c} }

// optionalLater is a field that contract 0.1.0 requires, and later ones do not.
func optionalLater(key string, c check) field {
	return field{key: key, required: true, optionalLater: true, check: c}
}

func (c *checker) report(rule *diag.Rule, at diag.Span, format string, args ...any) *diag.Finding {
	finding := diag.New(rule, at, format, args...).For(Target, "")
	c.findings = append(c.findings, finding)
	return finding
}

func (c *checker) typed(v *syntax.Value, label string, want syntax.Kind) bool {
	if !v.Is(want) {
		c.report(&ruleFieldType, v.At(), "%s must be %s, and is %s", label, want, v.Type())
	}
	return v.Is(want)
}

func (c *checker) object(v *syntax.Value, label string, fields ...field) {
	if !c.typed(v, label, syntax.Object) {
		return
	}
	var keys, absent []string
	for _, f := range fields {
		keys = append(keys, f.key)
		if value := v.Get(f.key); value != nil {
			f.check(value, f.key)
			continue
		}
		absent = append(absent, f.key)
		opening := v.Span.File.Span(v.Span.Start, min(v.Span.Start+1, v.Span.End))
		switch {
		case !f.required || misspelt(v, f.key): // a misspelt key is one mistake, which is reported where it stands
		case f.optionalLater && c.later:
			c.passOver(opening, "no "+f.key)
		default:
			c.report(&ruleMissingField, opening, "%s lacks the required field %s", label, f.key)
		}
	}
	for _, m := range v.Members {
		switch {
		case slices.Contains(keys, m.Key):
		case c.later && diag.Nearest(m.Key, absent) == "":
			c.passOver(m.KeySpan, "the field "+diag.Clip(m.Key, 60))
		default:
			c.report(&ruleUnknownField, m.KeySpan, "%s may not have the field %q", label, diag.Clip(m.Key, 60)).
				Help("%s", suggest(m.Key, absent, keys))
		}
	}
	for _, m := range v.Repeats() {
		c.report(&ruleRepeatedField, m.KeySpan, "%q appears again here, and only the last one counts", diag.Clip(m.Key, 60))
	}
}

func misspelt(object *syntax.Value, key string) bool {
	return slices.ContainsFunc(object.Members, func(m syntax.Member) bool { return diag.Nearest(m.Key, []string{key}) != "" })
}

func suggest(word string, likely, allowed []string) string {
	if near := diag.Nearest(word, likely); near != "" {
		return "did you mean " + near + "?"
	}
	return "use one of " + strings.Join(allowed, ", ")
}

func (c *checker) list(item check) check {
	return func(v *syntax.Value, label string) {
		if c.typed(v, label, syntax.Array) {
			for _, each := range v.Items {
				item(each, label)
			}
		}
	}
}

func (c *checker) choice(rule *diag.Rule, allowed ...string) check {
	return func(v *syntax.Value, label string) {
		if c.typed(v, label, syntax.String) && !slices.Contains(allowed, v.Text) {
			c.report(rule, v.Span, "unknown %s %q", label, diag.Clip(v.Text, 60)).Help("%s", suggest(v.Text, allowed, allowed))
		}
	}
}

func (c *checker) text(v *syntax.Value, label string) { c.typed(v, label, syntax.String) }

func (c *checker) name(v *syntax.Value, label string) {
	if c.typed(v, label, syntax.String) && v.Text == "" {
		c.report(&ruleEmptyField, v.Span, "%s is empty", label)
	}
}

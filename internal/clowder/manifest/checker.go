package manifest

import (
	"slices"
	"strings"

	"github.com/plugfest/plugfest/internal/diag"
	"github.com/plugfest/plugfest/internal/syntax"
)

// A checker walks closed objects and collects findings.
type checker struct{ findings []*diag.Finding }

// A check looks at one value, which messages call by the label.
type check func(v *syntax.Value, label string)

type field struct {
	key      string
	required bool
	check    check
}

func required(key string, c check) field { return field{key, true, c} }
func optional(key string, c check) field { return field{key, false, c} }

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
		// A misspelt key is one mistake, which is reported where it stands.
		if f.required && !misspelt(v, f.key) {
			opening := v.Span.File.Span(v.Span.Start, min(v.Span.Start+1, v.Span.End))
			c.report(&ruleMissingField, opening, "%s lacks the required field %s", label, f.key)
		}
	}
	for _, m := range v.Members {
		if !slices.Contains(keys, m.Key) {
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

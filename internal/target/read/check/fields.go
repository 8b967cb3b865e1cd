// Package check holds the fields of manifests and frontmatter against what a client demands.
// Each check returns its finding, or nil, and the caller says what the client does about it.
package check

import (
	"math"
	"slices"
	"strings"

	"github.com/plugfest/plugfest/internal/diag"
	"github.com/plugfest/plugfest/internal/rule"
	"github.com/plugfest/plugfest/internal/syntax"
	"github.com/plugfest/plugfest/internal/target/read"
)

// Type reports a key that is present and has none of the kinds.
func Type(p *read.Pass, object *syntax.Value, key string, kinds ...syntax.Kind) *diag.Finding {
	value := object.Get(key)
	if value == nil || value.Is(kinds...) {
		return nil
	}
	names := make([]string, len(kinds))
	for i, kind := range kinds {
		names[i] = kind.String()
	}
	at := value.Span
	if at.Start == at.End {
		at = object.KeyAt(key)
	}
	f := p.Report(rule.FieldType, at, "%s is %s", key, value.Kind).Help("it must be %s", strings.Join(names, " or "))
	// Quoting keeps the text of a number, a boolean, or a YAML hint such as [file].
	raw := value.Span.Text()
	isScalar := value.Is(syntax.Number, syntax.Bool) && key != "allowed-tools"
	isHint := key == "argument-hint" && strings.HasPrefix(raw, "[")
	if slices.Contains(kinds, syntax.String) && (isScalar || isHint) {
		f.Help("it must be a string: quote it").Fixed(syntax.Quote(value.Span))
	}
	return f
}

// Required is Type for a key that must be there. An empty string counts as missing.
func Required(p *read.Pass, object *syntax.Value, key string, kind syntax.Kind) *diag.Finding {
	if value := object.Get(key); value != nil && (value.Kind != syntax.String || value.Text != "") {
		return Type(p, object, key, kind)
	}
	f := p.Report(rule.FieldMissing, read.Opening(object), "%s is missing", key)
	for _, m := range object.Fields() {
		if m.Key != key && diag.Nearest(m.Key, []string{key}) != "" {
			f.Span = m.KeySpan
			f.Help("rename %s to %s", m.Key, key)
		}
	}
	return f
}

// Strings reports a key that is not a list or object, as container says, of strings only.
func Strings(p *read.Pass, object *syntax.Value, key string, container syntax.Kind) *diag.Finding {
	value := object.Get(key)
	if f := Type(p, object, key, container); f != nil || value == nil {
		return f
	}
	for _, m := range value.Members {
		if m.Value.Kind != syntax.String && value.Get(m.Key) == m.Value {
			return Type(p, value, m.Key, syntax.String)
		}
	}
	for _, item := range value.Items {
		if item.Kind != syntax.String {
			f := p.Report(rule.FieldType, item.Span, "%s holds %s", key, item.Kind).Help("each item must be a string")
			if item.Is(syntax.Number, syntax.Bool) {
				f.Fixed(syntax.Quote(item.Span))
			}
			return f
		}
	}
	return nil
}

// Count reports a key that is present and is not a whole number from 1 up.
func Count(p *read.Pass, object *syntax.Value, key string) *diag.Finding {
	value := object.Get(key)
	if n, ok := value.Float(); ok && (n < 1 || n != math.Trunc(n)) {
		return p.Report(rule.FieldValue, value.Span, "%s cannot be %s", key, value.Text).Help("use a whole number from 1 up")
	}
	return Type(p, object, key, syntax.Number)
}

// OneOf reports a key that is present and is none of the words.
func OneOf(p *read.Pass, object *syntax.Value, key string, words ...string) *diag.Finding {
	value := object.Get(key)
	if value == nil || slices.Contains(words, value.Str()) {
		return nil
	}
	return p.Report(rule.FieldValue, value.Span, "%s cannot be %s", key, read.Shown(value)).
		Help("use one of %s", strings.Join(words, ", "))
}

// Closed reports each key of an object that is not among the known ones.
func Closed(p *read.Pass, object *syntax.Value, known ...string) []*diag.Finding {
	var found []*diag.Finding
	for _, m := range object.Fields() {
		if slices.Contains(known, m.Key) {
			continue
		}
		f := p.Report(rule.FieldUnknown, m.KeySpan, "%s is not a known key", read.Quoted(m.Key)).Help("remove it")
		if near := diag.Nearest(m.Key, known); near != "" {
			f.Help("did you mean %s?", near)
		}
		found = append(found, f)
	}
	return found
}

// Misspelt reports each unknown key that is a near miss of a known key which the object lacks.
func Misspelt(p *read.Pass, object *syntax.Value, known ...string) {
	for _, m := range object.Fields() {
		if slices.Contains(known, m.Key) {
			continue
		}
		// A short word, such as mode beside model, is more often a key of its own.
		isShortWord := len(m.Key) < 5 && m.Key == strings.ToLower(m.Key)
		if isShortWord && !slices.Contains(known, m.Key+"s") {
			continue
		}
		if near := diag.Nearest(m.Key, known); near != "" && !object.Has(near) && !reportedAt(p, m.KeySpan) {
			p.Report(rule.FieldMisspelt, m.KeySpan, "%s is not a known key", read.Quoted(m.Key)).
				So("it is ignored").Help("did you mean %s?", near)
		}
	}
}

// reportedAt looks only at the latest findings, since those about one object are made together.
func reportedAt(p *read.Pass, at diag.Span) bool {
	const latest = 16
	recent := p.Findings[max(len(p.Findings)-latest, 0):]
	return slices.ContainsFunc(recent, func(f *diag.Finding) bool { return f.Span == at })
}

// BadName reports a name that breaks the client's rule.
func BadName(p *read.Pass, name *syntax.Value, allowed string) *diag.Finding {
	return p.Report(rule.NameInvalid, name.Span, "the name %s is not allowed", read.Shown(name)).Help("use %s", allowed)
}

// FolderMismatch reports a skill whose name is not its folder's.
func FolderMismatch(p *read.Pass, name *syntax.Value, folder string) *diag.Finding {
	const cause = "the name %s differs from the skill's folder, %s"
	return p.Report(rule.NameMismatch, name.Span, cause, read.Shown(name), read.Quoted(folder)).Help("use one name for both")
}

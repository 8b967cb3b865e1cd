package read

import (
	"fmt"
	"slices"
	"strings"

	"github.com/plugfest/plugfest/internal/diag"
	"github.com/plugfest/plugfest/internal/plugin"
	"github.com/plugfest/plugfest/internal/rule"
	"github.com/plugfest/plugfest/internal/syntax"
	"github.com/plugfest/plugfest/internal/tree"
)

// BOM says what a client does with a byte order mark in a JSON file.
type BOM bool

// The two attitudes.
const (
	SkipsBOM   BOM = false
	RejectsBOM BOM = true
)

// JSON reads a file that must hold an object. With a finding, the client does
// not load the file; the object is still returned if the cause is only a BOM.
func (p *Pass) JSON(n *tree.Node, bom BOM) (*syntax.Value, *diag.Finding) {
	if f := p.Unreadable(n); f != nil {
		return nil, f
	}
	value, err := n.Blob.JSON()
	switch {
	case err != nil && err.Limit:
		return nil, p.Add(err.Finding(rule.UnreadableFile))
	case err != nil:
		return nil, p.Add(err.Finding(rule.InvalidJSON))
	case value.Kind != syntax.Object:
		return nil, p.Report(rule.FieldType, value.Span, "the file holds %s, not an object", value.Kind)
	}
	if err := syntax.BOMError(value.Span.File); err != nil && bom == RejectsBOM {
		return value, p.Add(err.Finding(rule.ByteOrderMark))
	}
	return value, nil
}

// Manifest reads a plugin's manifest, takes its name, and rejects the plugin if it cannot be read.
func (p *Pass) Manifest(plug *plugin.Plugin, file *tree.Node, bom BOM) {
	var fault *diag.Finding
	plug.ManifestFile = file
	if plug.Manifest, fault = p.JSON(file, bom); fault != nil {
		Reject(plug, fault)
	}
	if name := plug.Manifest.Get("name").Str(); name != "" {
		plug.Name = name
	}
}

// NeedManifest rejects a plugin that lacks the manifest at rel, unless the site is bare.
func (p *Pass) NeedManifest(plug *plugin.Plugin, site Site, rel string) {
	if site.Bare {
		return
	}
	if other := site.Dir.FindFold(rel); other != nil && site.Dir.Rel(other) != rel {
		Reject(plug, p.wrongCase(other, site.Dir.Rel(other), rel))
		return
	}
	Reject(plug, p.Report(rule.ManifestMissing, site.Dir.At(), "there is no %s", rel).Help("plugfest build writes one"))
}

// Type reports a key that is present and has none of the kinds.
func (p *Pass) Type(object *syntax.Value, key string, kinds ...syntax.Kind) *diag.Finding {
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
	if slices.Contains(kinds, syntax.String) && (value.Is(syntax.Number, syntax.Bool) && key != "allowed-tools" || key == "argument-hint" && strings.HasPrefix(raw, "[")) {
		f.Help("it must be a string: quote it").Fixed(syntax.Quote(value.Span))
	}
	return f
}

// Required is Type for a key that must be there. An empty string counts as missing.
func (p *Pass) Required(object *syntax.Value, key string, kind syntax.Kind) *diag.Finding {
	if value := object.Get(key); value != nil && (value.Kind != syntax.String || value.Text != "") {
		return p.Type(object, key, kind)
	}
	f := p.Report(rule.FieldMissing, Opening(object), "%s is missing", key)
	for _, m := range object.Fields() {
		if m.Key != key && diag.Nearest(m.Key, []string{key}) != "" {
			f.Span = m.KeySpan
			f.Help("rename %s to %s", m.Key, key)
		}
	}
	return f
}

// Opening returns the first line of a value, for a finding about all of it.
func Opening(v *syntax.Value) diag.Span {
	at := v.At()
	if at.End > 0 {
		at.End = max(min(at.End, at.File.Line(at.Start).End), at.Start)
	}
	return at
}

// Strings reports a key that is not a list or object, as container says, of strings only.
func (p *Pass) Strings(object *syntax.Value, key string, container syntax.Kind) *diag.Finding {
	value := object.Get(key)
	if f := p.Type(object, key, container); f != nil || value == nil {
		return f
	}
	for _, m := range value.Members {
		if m.Value.Kind != syntax.String && value.Get(m.Key) == m.Value {
			return p.Type(value, m.Key, syntax.String)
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

// OneOf reports a key that is present and is none of the words.
func (p *Pass) OneOf(object *syntax.Value, key string, words ...string) *diag.Finding {
	value := object.Get(key)
	if value == nil || slices.Contains(words, value.Str()) {
		return nil
	}
	return p.Report(rule.FieldValue, value.Span, "%s cannot be %s", key, Shown(value)).Help("use one of %s", strings.Join(words, ", "))
}

// Closed reports each key of an object that is not among the known ones.
func (p *Pass) Closed(object *syntax.Value, known ...string) []*diag.Finding {
	var found []*diag.Finding
	for _, m := range object.Fields() {
		if slices.Contains(known, m.Key) {
			continue
		}
		f := p.Report(rule.FieldUnknown, m.KeySpan, "%s is not a known key", Quoted(m.Key)).Help("remove it")
		if near := diag.Nearest(m.Key, known); near != "" {
			f.Help("did you mean %s?", near)
		}
		found = append(found, f)
	}
	return found
}

// Misspelt reports each unknown key that is a near miss of a known key which the object lacks.
func (p *Pass) Misspelt(object *syntax.Value, known ...string) {
	for _, m := range object.Fields() {
		// A short word, such as mode beside model, is more often a key of its own.
		if slices.Contains(known, m.Key) || len(m.Key) < 5 && m.Key == strings.ToLower(m.Key) && !slices.Contains(known, m.Key+"s") {
			continue
		}
		if near := diag.Nearest(m.Key, known); near != "" && !object.Has(near) && !p.reportedAt(m.KeySpan) {
			p.Report(rule.FieldMisspelt, m.KeySpan, "%s is not a known key", Quoted(m.Key)).So("it is ignored").Help("did you mean %s?", near)
		}
	}
}

func (p *Pass) reportedAt(at diag.Span) bool {
	recent := p.Findings[max(len(p.Findings)-16, 0):]
	return slices.ContainsFunc(recent, func(f *diag.Finding) bool { return f.Span == at })
}

// Each passes on the findings that are not nil, and reports whether there were any.
func Each(then func(*diag.Finding), findings ...*diag.Finding) bool {
	some := false
	for _, f := range findings {
		if f != nil {
			then(f)
			some = true
		}
	}
	return some
}

// Rejecting returns the action, for Each, that rejects a plugin.
func Rejecting(plug *plugin.Plugin) func(*diag.Finding) {
	return func(f *diag.Finding) { Reject(plug, f) }
}

// Losing returns the action, for Each, that loses a component.
func Losing(c *plugin.Component) func(*diag.Finding) { return func(f *diag.Finding) { Lose(c, f) } }

// Ignoring is the action, for Each, of a client that passes over a bad field.
func Ignoring(f *diag.Finding) { f.As(diag.Warning).So("the field is ignored") }

// Quoted returns users' text for a message: short, and in quotes.
func Quoted(text string) string { return fmt.Sprintf("%q", diag.Clip(text, 80)) }

// Shown returns a scalar as Quoted does, and names the kind of anything else.
func Shown(v *syntax.Value) string {
	if v.Is(syntax.String, syntax.Number, syntax.Bool) {
		return Quoted(v.Text)
	}
	return v.Type().String()
}

// BadName reports a name that breaks the client's rule.
func (p *Pass) BadName(name *syntax.Value, allowed string) *diag.Finding {
	return p.Report(rule.NameInvalid, name.Span, "the name %s is not allowed", Shown(name)).Help("use %s", allowed)
}

// FolderMismatch reports a skill whose name is not its folder's.
func (p *Pass) FolderMismatch(name *syntax.Value, folder string) *diag.Finding {
	return p.Report(rule.NameMismatch, name.Span, "the name %s differs from the skill's folder, %s", Shown(name), Quoted(folder)).Help("use one name for both")
}

// ForCatalogue reports each key that a catalogue demands and the plugin's manifest lacks.
func (p *Pass) ForCatalogue(plug *plugin.Plugin, keys ...string) {
	for _, key := range keys {
		if plug.Manifest != nil && !plug.Manifest.Has(key) {
			p.Report(rule.CatalogueDemand, Opening(plug.Manifest), "the manifest has no %s", key).So("the catalogue demands it")
		}
	}
}

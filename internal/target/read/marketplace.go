package read

import (
	"path"
	"slices"
	"strings"

	"github.com/plugfest/plugfest/internal/diag"
	"github.com/plugfest/plugfest/internal/plugin"
	"github.com/plugfest/plugfest/internal/rule"
	"github.com/plugfest/plugfest/internal/syntax"
	"github.com/plugfest/plugfest/internal/tree"
)

// Marketplace reads what all marketplaces share: a name, and a list of entries
// with distinct names and a source. The sources are the caller's to follow.
func (p *Pass) Marketplace(root, file *tree.Node, bom BOM) *plugin.Marketplace {
	m := &plugin.Marketplace{Target: p.Target, Root: root, File: file}
	var fault *diag.Finding
	m.Fields, fault = p.JSON(file, bom)
	if Each(Voiding(m), fault); m.Fields == nil {
		return m
	}
	m.Name = m.Fields.Get("name").Str()
	Each(Voiding(m), p.Required(m.Fields, "name", syntax.String), p.Required(m.Fields, "plugins", syntax.Array))
	list := m.Fields.Get("plugins")
	if !list.Is(syntax.Array) {
		return m
	}
	if len(list.Items) == 0 {
		p.Report(rule.MarketplaceEmpty, list.Span, "the marketplace lists no plugins").So("there is nothing to install")
	}
	seen := map[string]bool{}
	for _, fields := range list.Items {
		entry := &plugin.Entry{Marketplace: m, Name: fields.Get("name").Str(), Fields: fields}
		switch {
		case fields.Kind != syntax.Object:
			p.Report(rule.FieldType, Opening(fields), "the entry is %s, not an object", fields.Kind).So("it is skipped")
		case Each(Refusing(entry), p.Required(fields, "name", syntax.String)):
		case seen[entry.Name]:
			p.Report(rule.DuplicateName, fields.Get("name").Span, "an earlier entry has the name %s", Quoted(entry.Name)).As(diag.Error).
				So("only the first can be installed").Help("rename or remove one of them")
		default:
			seen[entry.Name] = true
			m.Entries = append(m.Entries, entry)
			if !fields.Has("source") {
				Refusing(entry)(p.Report(rule.SourceInvalid, Opening(fields), "the entry %s has no source", Quoted(entry.Name)).Help(`add "source": "./FOLDER"`))
			}
		}
	}
	return m
}

// Voiding returns the action, for Each, that makes a client refuse a whole marketplace.
func Voiding(m *plugin.Marketplace) func(*diag.Finding) {
	return func(f *diag.Finding) {
		if f.As(diag.Error).So("the marketplace cannot be added"); m.Rejected == "" {
			m.Rejected = f.Message
		}
	}
}

// Refusing returns the action, for Each, that makes one entry impossible to install.
func Refusing(entry *plugin.Entry) func(*diag.Finding) {
	return func(f *diag.Finding) {
		if f.So("the plugin cannot be installed"); entry.Rejected == "" {
			entry.Rejected = f.Message
		}
	}
}

// Owner reports a marketplace without an owner's name.
func (p *Pass) Owner(m *plugin.Marketplace) *diag.Finding {
	if f := p.Required(m.Fields, "owner", syntax.Object); f != nil {
		return f.Help(`add "owner": {"name": "..."}`)
	}
	return p.Required(m.Fields.Get("owner"), "name", syntax.String)
}

// PluginRoot returns the folder that a marketplace's bare sources start from.
func PluginRoot(m *plugin.Marketplace) string {
	return m.Fields.Get("metadata").Get("pluginRoot").Str()
}

// LocalSource points an entry at the folder that source names, below base.
func (p *Pass) LocalSource(entry *plugin.Entry, base string, source *syntax.Value) {
	rel := path.Join(".", base, source.Text)
	if tree.Escapes(rel) || tree.Escapes(source.Text) {
		Refusing(entry)(p.Report(rule.SourceInvalid, source.Span, "the source %s is outside the marketplace", Quoted(source.Text)).Help("move the plugin inside, or give a git source"))
		return
	}
	dir, f := p.resolve(entry.Marketplace.Root, rel, source.Span, rule.SourceMissing)
	switch {
	case f != nil:
		Refusing(entry)(f)
	case dir.Fault != nil:
		Refusing(entry)(p.Unreadable(dir))
	case !dir.IsDir():
		Refusing(entry)(p.Report(rule.SourceInvalid, source.Span, "the source %s is a file, not a folder", Quoted(source.Text)))
	default:
		entry.Dir = dir
	}
}

// RemoteSource reads a source object of one of the kinds. It returns a finding for any other.
func (p *Pass) RemoteSource(entry *plugin.Entry, source *syntax.Value, kinds ...string) *diag.Finding {
	kind := source.Get("source")
	if !slices.Contains(kinds, kind.Str()) {
		return p.Report(rule.SourceInvalid, kind.At().Or(Opening(source)), "a source of the kind %s is not accepted", Shown(kind)).
			Help(`use "./FOLDER", or an object whose source is one of %s`, strings.Join(kinds, ", "))
	}
	text := func(key string) string { return source.Get(key).Str() }
	remote := &plugin.Remote{
		Repo: text("repo"), URL: text("url"), Path: text("path"), Ref: text("ref"), SHA: text("sha"),
		Package: text("package"), Version: text("version"), Archive: kind.Text == "archive",
	}
	required := []string{"url"}
	switch kind.Text {
	case "github":
		required = []string{"repo"}
	case "npm":
		required = []string{"package"}
	case "git-subdir":
		required = []string{"url", "path"}
	}
	for _, key := range required {
		if text(key) == "" {
			return p.Report(rule.SourceInvalid, kind.Span, "a %s source needs %q", kind.Text, key)
		}
	}
	if sha := source.Get("sha"); sha != nil && (len(remote.SHA) != 40 || strings.Trim(remote.SHA, "0123456789abcdef") != "") {
		return p.Report(rule.SourceInvalid, sha.Span, "sha is not a full commit id").Help("give all 40 characters")
	}
	if repo := source.Get("repo"); repo != nil && (strings.Count(remote.Repo, "/") != 1 || !Made(remote.Repo, "/._-")) {
		p.Report(rule.SourceInvalid, repo.Span, "repo is not of the form owner/name").As(diag.Warning).So("the install will find no such repository")
	}
	entry.Remote = remote
	return nil
}

// IsURL reports whether a source string is an address and not a path.
func IsURL(source string) bool {
	return strings.Contains(source, "://") || strings.HasPrefix(source, "git@")
}

// NameMismatch reports a manifest whose name is not its marketplace entry's.
func (p *Pass) NameMismatch(plug *plugin.Plugin) *diag.Finding {
	name := plug.Manifest.Get("name")
	if plug.Entry == nil || name.Str() == "" || name.Text == plug.Entry.Name {
		return nil
	}
	return p.Report(rule.NameMismatch, plug.Entry.Fields.Get("name").Span, "the entry is named %s, but the plugin's manifest says %s", Quoted(plug.Entry.Name), Quoted(name.Text)).
		Help("use one name in both")
}

// VersionMismatch reports a marketplace entry whose version is not its manifest's.
func (p *Pass) VersionMismatch(plug *plugin.Plugin) {
	listed, own := plug.EntryFields().Get("version"), plug.Manifest.Get("version").Str()
	if listed.Str() != "" && own != "" && listed.Text != own {
		p.Report(rule.VersionMismatch, listed.Span, "the entry says version %s, but the plugin's manifest says %s", Shown(listed), Quoted(own)).
			So("the manifest wins").Help("keep the version in the manifest only")
	}
}

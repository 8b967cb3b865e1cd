// Package readmarket reads what the clients' marketplace files have in common.
package readmarket

import (
	"path"
	"slices"
	"strings"

	"github.com/plugfest/plugfest/internal/diag"
	"github.com/plugfest/plugfest/internal/plugin"
	"github.com/plugfest/plugfest/internal/rule"
	"github.com/plugfest/plugfest/internal/syntax"
	"github.com/plugfest/plugfest/internal/target/read"
	"github.com/plugfest/plugfest/internal/target/read/check"
	"github.com/plugfest/plugfest/internal/target/read/locate"
	"github.com/plugfest/plugfest/internal/tree"
)

// Open reads what all marketplaces share: a name, and a list of entries
// with distinct names and a source. The sources are the caller's to follow.
func Open(p *read.Pass, root, file *tree.Node, bom check.BOM) *plugin.Marketplace {
	m := &plugin.Marketplace{Target: p.Target, Root: root, File: file}
	var fault *diag.Finding
	m.Fields, fault = check.JSON(p, file, bom)
	read.Each(RejectingMarketplace(m), fault)
	if m.Fields == nil {
		return m
	}
	m.Name = m.Fields.Get("name").Str()
	read.Each(RejectingMarketplace(m),
		check.Required(p, m.Fields, "name", syntax.String),
		check.Required(p, m.Fields, "plugins", syntax.Array),
	)
	list := m.Fields.Get("plugins")
	if !list.Is(syntax.Array) {
		return m
	}
	if len(list.Items) == 0 {
		p.Report(rule.MarketplaceEmpty, list.Span, "the marketplace lists no plugins").So("there is nothing to install")
	}
	seen := map[string]*syntax.Value{} // the name of each entry
	for _, fields := range list.Items {
		entry := &plugin.Entry{Marketplace: m, Name: fields.Get("name").Str(), Fields: fields}
		switch {
		case fields.Kind != syntax.Object:
			p.Report(rule.FieldType, read.Opening(fields), "the entry is %s, not an object", fields.Kind).So("it is skipped")
		case read.Each(RejectingEntry(entry), check.Required(p, fields, "name", syntax.String)):
		case seen[entry.Name] != nil:
			p.Report(rule.DuplicateName, fields.Get("name").Span, "an earlier entry has the name %s", read.Quoted(entry.Name)).
				As(diag.Error).So("only the first can be installed").
				See(seen[entry.Name].At(), "the earlier entry").Help("rename or remove one of them")
		default:
			seen[entry.Name] = fields.Get("name")
			m.Entries = append(m.Entries, entry)
			if !fields.Has("source") {
				f := p.Report(rule.SourceInvalid, read.Opening(fields), "the entry %s has no source", read.Quoted(entry.Name)).
					Help(`add "source": "./FOLDER"`)
				RejectingEntry(entry)(f)
			}
		}
	}
	return m
}

// RejectingMarketplace returns the action, for Each, that makes a client refuse a whole marketplace.
func RejectingMarketplace(m *plugin.Marketplace) func(*diag.Finding) {
	return func(f *diag.Finding) {
		f.As(diag.Error).So("the marketplace cannot be added")
		if m.Rejected == "" {
			m.Rejected = f.Message
		}
	}
}

// RejectingEntry returns the action, for Each, that makes one entry impossible to install.
func RejectingEntry(entry *plugin.Entry) func(*diag.Finding) {
	return func(f *diag.Finding) {
		f.So("the plugin cannot be installed")
		if entry.Rejected == "" {
			entry.Rejected = f.Message
		}
	}
}

// Owner reports a marketplace without an owner's name.
func Owner(p *read.Pass, m *plugin.Marketplace) *diag.Finding {
	if f := check.Required(p, m.Fields, "owner", syntax.Object); f != nil {
		return f.Help(`add "owner": {"name": "..."}`)
	}
	return check.Required(p, m.Fields.Get("owner"), "name", syntax.String)
}

// PluginRoot returns the folder that a marketplace's bare sources start from.
func PluginRoot(m *plugin.Marketplace) string {
	return m.Fields.Get("metadata").Get("pluginRoot").Str()
}

// ReadUnlessText reads a source, and reports whether that is done. It leaves a path or a URL in a string, on which the clients differ.
func ReadUnlessText(p *read.Pass, entry *plugin.Entry, source *syntax.Value, kinds ...string) bool {
	refuse := RejectingEntry(entry)
	switch {
	case source == nil:
	case source.Kind == syntax.Object:
		read.Each(refuse, RemoteSource(p, entry, source, kinds...))
	case read.Each(refuse, check.Type(p, entry.Fields, "source", syntax.String, syntax.Object)):
	default:
		return read.Each(refuse, Shorthand(p, entry, source, kinds...))
	}
	return true
}

// BareURL reports a source that is a URL in a string, for a client that wants an object.
func BareURL(p *read.Pass, source *syntax.Value) *diag.Finding {
	return p.Report(rule.SourceInvalid, source.Span, "a source cannot be a bare URL").Help(`write {"source": "url", "url": "..."}`)
}

// LocalSource points an entry at the folder that source names, below base.
func LocalSource(p *read.Pass, entry *plugin.Entry, base string, source *syntax.Value) {
	rel := path.Join(".", base, source.Text)
	if tree.Escapes(rel) || tree.Escapes(source.Text) {
		f := p.Report(rule.SourceInvalid, source.Span, "the source %s is outside the marketplace", read.Quoted(source.Text)).
			Help("move the plugin inside, or give a git source")
		RejectingEntry(entry)(f)
		return
	}
	dir, f := locate.Resolve(p, entry.Marketplace.Root, rel, source.Span, rule.SourceMissing)
	switch {
	case f != nil:
		RejectingEntry(entry)(f)
	case dir.Fault != nil:
		RejectingEntry(entry)(locate.Unreadable(p, dir))
	case !dir.IsDir():
		f := p.Report(rule.SourceInvalid, source.Span, "the source %s is a file, not a folder", read.Quoted(source.Text))
		RejectingEntry(entry)(f)
	default:
		entry.Dir = dir
	}
}

// RemoteSource reads a source object of one of the kinds. It returns a finding for any other.
func RemoteSource(p *read.Pass, entry *plugin.Entry, source *syntax.Value, kinds ...string) *diag.Finding {
	kind := source.Get("source")
	if !slices.Contains(kinds, kind.Str()) {
		at := kind.At().Or(read.Opening(source))
		return p.Report(rule.SourceInvalid, at, "a source of the kind %s is not accepted", read.Shown(kind)).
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
	if repo := source.Get("repo"); repo != nil && (strings.Count(remote.Repo, "/") != 1 || !read.MadeOf(remote.Repo, "/._-")) {
		p.Report(rule.SourceInvalid, repo.Span, "repo is not of the form owner/name").
			As(diag.Warning).So("the install will find no such repository")
	}
	entry.Remote = remote
	return nil
}

// NameMismatch reports a manifest whose name is not its marketplace entry's.
func NameMismatch(p *read.Pass, plug *plugin.Plugin) *diag.Finding {
	name := plug.Manifest.Get("name")
	if plug.Entry == nil || name.Str() == "" || name.Text == plug.Entry.Name {
		return nil
	}
	const cause = "the entry is named %s, but the plugin's manifest says %s"
	return p.Report(rule.NameMismatch, plug.Entry.Fields.Get("name").Span, cause, read.Quoted(plug.Entry.Name), read.Quoted(name.Text)).
		See(name.Span, "the manifest's name").Help("use one name in both")
}

// VersionMismatch reports a marketplace entry whose version is not its manifest's.
func VersionMismatch(p *read.Pass, plug *plugin.Plugin) {
	listed, own := plug.EntryFields().Get("version"), plug.Manifest.Get("version").Str()
	if listed.Str() != "" && own != "" && listed.Text != own {
		const cause = "the entry says version %s, but the plugin's manifest says %s"
		p.Report(rule.VersionMismatch, listed.Span, cause, read.Shown(listed), read.Quoted(own)).
			So("the manifest wins").See(plug.Manifest.Get("version").At(), "the manifest's version").
			Help("keep the version in the manifest only")
	}
}

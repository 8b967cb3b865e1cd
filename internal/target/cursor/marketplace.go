package cursor

import (
	"cmp"
	"strings"

	"github.com/plugfest/plugfest/internal/diag"
	"github.com/plugfest/plugfest/internal/plugin"
	"github.com/plugfest/plugfest/internal/rule"
	"github.com/plugfest/plugfest/internal/syntax"
	"github.com/plugfest/plugfest/internal/target/read"
	"github.com/plugfest/plugfest/internal/target/read/check"
	"github.com/plugfest/plugfest/internal/target/read/readmarket"
	"github.com/plugfest/plugfest/internal/target/write"
	"github.com/plugfest/plugfest/internal/tree"
)

// sourceKinds are the kinds of source object that a marketplace entry may have.
var sourceKinds = []string{"github", "url", "git-subdir"}

// MarketplaceFiles implements target.Cataloguer.
func (Target) MarketplaceFiles() (reads, own []string) {
	return []string{marketplacePath}, []string{marketplacePath}
}

// ReadMarketplace implements target.Cataloguer.
func (Target) ReadMarketplace(p *read.Pass, root, file *tree.Node) *plugin.Marketplace {
	const maxPlugins = 500
	m := readmarket.Open(p, root, file, check.SkipsBOM)
	if len(m.Entries) > maxPlugins {
		p.Report(rule.FieldValue, m.Fields.KeyAt("plugins"), "the marketplace lists more than %d plugins", maxPlugins).
			As(diag.Warning).So("the docs allow no more")
	}
	for _, entry := range m.Entries {
		refuse, source := readmarket.RejectingEntry(entry), entry.Fields.Get("source")
		if !validName(entry.Name) {
			refuse(check.BadName(p, entry.Fields.Get("name"), nameAdvice))
		}
		if source.Has("path") && !source.Has("url") && !source.Has("repo") {
			source = source.Get("path")
		}
		switch {
		case readmarket.ReadUnlessText(p, entry, source, sourceKinds...):
		case read.IsURL(source.Text):
			entry.Remote = &plugin.Remote{URL: source.Text}
			p.Report(rule.SourceInvalid, source.Span, "the source is a URL in a string").As(diag.Warning).
				So("Cursor's schema allows it, but the loader in its SDK takes every string for a local path").
				Help(`write {"source": "github", "repo": "OWNER/NAME"}, or let plugfest build write it`)
		default:
			readmarket.LocalSource(p, entry, readmarket.PluginRoot(m), source)
		}
	}
	return m
}

// WriteMarketplace implements target.Cataloguer. It keeps to the keys of Cursor's schema, which are fewer than its docs allow.
func (Target) WriteMarketplace(c *write.Catalogue) {
	head := c.Head()
	metadata := syntax.NewObject().SetString("description", c.Description).SetString("version", c.Version)
	owner := cmp.Or(write.Person(head.Get("owner")), c.Owner).Pick("name", "email")
	entries := c.Entries(syntax.NewString, remoteSource, func(_ write.Item, entry *syntax.Value) {
		entry.Members = entry.Pick("name", "source", "description", "minClientVersions").Members
	}, "description")
	file := head.Pick("name").Set("owner", owner)
	file.Set("metadata", syntax.Merge(metadata, head.Get("metadata")).OrNil())
	c.Put(marketplacePath, file.Set("plugins", entries))
}

// remoteSource spells a remote as an object, since the SDK's loader takes any string for a local path.
func remoteSource(remote *plugin.Remote) *syntax.Value {
	source := write.GitSource(remote)
	repo, onGitHub := strings.CutPrefix(write.GitURL(remote), "https://github.com/")
	if source == nil || !onGitHub || remote.Path != "" {
		return source
	}
	repo = strings.TrimSuffix(strings.TrimSuffix(repo, "/"), ".git")
	return syntax.NewObject().SetString("source", "github").SetString("repo", repo).
		SetString("ref", remote.Ref).SetString("sha", remote.SHA)
}

package claude

import (
	"slices"
	"strings"

	"github.com/plugfest/plugfest/internal/diag"
	"github.com/plugfest/plugfest/internal/plugin"
	"github.com/plugfest/plugfest/internal/rule"
	"github.com/plugfest/plugfest/internal/target/read"
	"github.com/plugfest/plugfest/internal/target/read/check"
	"github.com/plugfest/plugfest/internal/target/read/locate"
	"github.com/plugfest/plugfest/internal/target/read/readmarket"
	"github.com/plugfest/plugfest/internal/target/write"
	"github.com/plugfest/plugfest/internal/tree"
)

// The names that only Anthropic's own repositories may use.
var reservedMarketplaces = []string{
	"agent-skills", "claude-plugins-official", "claude-code-plugins", "healthcare", "claude-code-marketplace", "anthropic-marketplace",
	"anthropic-plugins", "anthropic-agent-skills", "life-sciences", "knowledge-work-plugins", "claude-for-legal",
	"claude-for-financial-services",
	"financial-services-plugins", "first-party-plugins", "claude-tag-plugins", "claude-community", "claude-plugins-community",
	"anthropic-plugin-directory", "claude-plugin-directory",
}

func isReserved(name string) bool {
	name = strings.ToLower(name)
	posesAsOfficial := strings.Contains(name, "official") && (strings.Contains(name, "claude") || strings.Contains(name, "anthropic"))
	return posesAsOfficial || name == "inline" || name == "builtin" || name == "skills-dir" || slices.Contains(reservedMarketplaces, name)
}

// sourceKinds are the kinds of source object that a marketplace entry may have.
var sourceKinds = []string{"github", "url", "git-subdir", "npm", "archive"}

// MarketplaceFiles implements target.Cataloguer.
func (Target) MarketplaceFiles() (reads, own []string) {
	return []string{marketplacePath}, []string{marketplacePath}
}

// ReadMarketplace implements target.Cataloguer.
func (Target) ReadMarketplace(p *read.Pass, root, file *tree.Node) *plugin.Marketplace {
	m := readmarket.Open(p, root, file, check.SkipsBOM)
	if m.Fields == nil {
		return m
	}
	void, name := readmarket.RejectingMarketplace(m), m.Fields.Get("name")
	read.Each(void, readmarket.Owner(p, m))
	switch {
	case strings.ContainsAny(m.Name, " /\\"):
		void(check.BadName(p, name, "letters, digits and hyphens"))
	case slices.Contains(reservedMarketplaces, m.Name) && isAnthropic(m.Fields.Get("owner")):
		p.Report(rule.NameReserved, name.Span, "the name %s is reserved", read.Shown(name)).
			As(diag.Note).So("it can be added only from Anthropic's own repository")
	case isReserved(m.Name):
		void(p.Report(rule.NameReserved, name.Span, "the name %s is reserved", read.Shown(name)).Help("choose another name"))
	}
	for _, entry := range m.Entries {
		readSource(p, entry)
		if strings.Contains(entry.Name, " ") {
			readmarket.RejectingEntry(entry)(check.BadName(p, entry.Fields.Get("name"), "letters, digits and hyphens"))
		}
	}
	return m
}

func readSource(p *read.Pass, entry *plugin.Entry) {
	source, refuse, base := entry.Fields.Get("source"), readmarket.RejectingEntry(entry), readmarket.PluginRoot(entry.Marketplace)
	switch {
	case readmarket.ReadUnlessText(p, entry, source, sourceKinds...):
	case read.IsURL(source.Text):
		refuse(readmarket.BareURL(p, source))
	case base != "" && !strings.HasPrefix(source.Text, "."):
		readmarket.LocalSource(p, entry, base, source)
	default:
		read.Each(refuse, locate.DotSlash(p, source))
		readmarket.LocalSource(p, entry, "", source)
	}
}

// checkEntry holds a plugin against its marketplace entry.
func checkEntry(p *read.Pass, plug *plugin.Plugin) {
	fields := plug.EntryFields()
	if fields == nil {
		return
	}
	checkComponentKeys(p, plug, fields)
	if f := readmarket.NameMismatch(p, plug); f != nil {
		f.As(diag.Warning).So("it installs under one name, and its skills carry the other")
	}
	if strict := fields.Get("strict"); strict.False() && plug.ManifestFile != nil && slices.ContainsFunc(componentKeys, fields.Has) {
		f := p.Report(rule.FieldValue, strict.Span, "the entry has strict: false and lists components, but the plugin has a manifest too").
			Help("remove strict, or the manifest")
		read.RejectPlugin(plug, f)
	}
	readmarket.VersionMismatch(p, plug)
}

// WriteMarketplace implements target.Cataloguer.
func (Target) WriteMarketplace(c *write.Catalogue) {
	head := c.Head()
	if name := head.Get("name").Str(); c.Own == nil {
		if isReserved(name) {
			head.SetString("name", strings.ReplaceAll(strings.ToLower(name), "official", "own")+"-marketplace")
			c.Report(rule.Renamed, c.At, "the marketplace name %s is reserved", read.Quoted(name)).
				So("it is named " + read.Shown(head.Get("name")))
		}
		head.Set("owner", c.Owner).SetString("description", c.Description).SetString("version", c.Version)
	}
	c.Put(marketplacePath, head.Set("plugins", c.Entries(write.DotSlash, write.GitOrNPMSource, nil, "description", "category", "tags")))
}

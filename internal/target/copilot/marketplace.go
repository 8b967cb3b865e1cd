package copilot

import (
	"path"
	"slices"

	"github.com/plugfest/plugfest/internal/plugin"
	"github.com/plugfest/plugfest/internal/rule"
	"github.com/plugfest/plugfest/internal/syntax"
	"github.com/plugfest/plugfest/internal/target/read"
	"github.com/plugfest/plugfest/internal/target/read/check"
	"github.com/plugfest/plugfest/internal/target/read/readmarket"
	"github.com/plugfest/plugfest/internal/target/write"
	"github.com/plugfest/plugfest/internal/tree"
)

const (
	marketplacePath = ".github/plugin/marketplace.json"
	mirrorPath      = ".claude-plugin/marketplace.json"
)

// sourceKinds are the kinds of source object that a marketplace entry may have.
var sourceKinds = []string{"github", "url", "git-subdir"}

// MarketplaceFiles implements target.Cataloguer.
func (Target) MarketplaceFiles() (reads, own []string) {
	reads = []string{"marketplace.json", ".plugin/marketplace.json", marketplacePath, mirrorPath}
	return reads, reads[:3]
}

// ReadMarketplace implements target.Cataloguer.
func (Target) ReadMarketplace(p *read.Pass, root, file *tree.Node) *plugin.Marketplace {
	m := readmarket.Open(p, root, file, check.SkipsBOM)
	if m.Fields == nil {
		return m
	}
	void := readmarket.RejectingMarketplace(m)
	read.Each(void, readmarket.Owner(p, m))
	if m.Name != "" && !read.MadeOf(m.Name, ".-") {
		void(check.BadName(p, m.Fields.Get("name"), "letters, digits, dots and hyphens"))
	}
	for _, entry := range m.Entries {
		switch source := entry.Fields.Get("source"); {
		case source == nil:
		case source.Kind == syntax.Object:
			read.Each(void, readmarket.RemoteSource(p, entry, source, sourceKinds...))
		case read.Each(void, check.Type(p, entry.Fields, "source", syntax.String, syntax.Object)):
		case read.Each(readmarket.RejectingEntry(entry), readmarket.Shorthand(p, entry, source, sourceKinds...)):
		case read.IsURL(source.Text):
			entry.Remote = &plugin.Remote{URL: source.Text}
		default:
			readmarket.LocalSource(p, entry, readmarket.PluginRoot(m), source)
		}
	}
	return m
}

// checkEntrySkills reports an entry that picks some of its folder's skills, all of which load.
func checkEntrySkills(p *read.Pass, plug *plugin.Plugin) {
	fields := plug.EntryFields()
	picked := fields.Get("skills").Strings()
	for _, skill := range plug.Prompts {
		holdsIt := func(rel string) bool {
			return tree.Within(path.Clean(rel), plug.Dir.Rel(skill.File)) || path.Clean(rel) == "."
		}
		if picked != nil && fields.Get("strict").False() && skill.Kind == plugin.Skill && !slices.ContainsFunc(picked, holdsIt) {
			p.Report(rule.FieldIgnored, fields.KeyAt("skills"), "skills has no effect in a marketplace entry").
				So("every skill in the folder loads").Help("give each plugin a folder of its own, as plugfest build does")
			return
		}
	}
}

// WriteMarketplace implements target.Cataloguer.
func (Target) WriteMarketplace(c *write.Catalogue) {
	head := c.Head()
	if c.Own == nil {
		head.SetString("name", write.DottedSlug(c.Name)).Set("owner", c.Owner.Pick("name", "email")).
			Set("metadata", syntax.NewObject().SetString("description", c.Description).SetString("version", c.Version).OrNil())
	}
	head.Set("plugins", c.Entries(write.DotSlash, write.GitSource, nil, "description", "version"))
	c.Put(marketplacePath, head)
	c.Files = append(c.Files, write.CatalogueFile{Path: mirrorPath, Fields: head, Mirror: true})
}

package codex

import (
	"cmp"
	"path"
	"strings"

	"github.com/plugfest/plugfest/internal/diag"
	"github.com/plugfest/plugfest/internal/plugin"
	"github.com/plugfest/plugfest/internal/rule"
	"github.com/plugfest/plugfest/internal/syntax"
	"github.com/plugfest/plugfest/internal/target/read"
	"github.com/plugfest/plugfest/internal/target/read/check"
	"github.com/plugfest/plugfest/internal/target/read/locate"
	"github.com/plugfest/plugfest/internal/target/read/readmarket"
	"github.com/plugfest/plugfest/internal/target/write"
	"github.com/plugfest/plugfest/internal/tree"
)

const (
	marketplacePath = ".agents/plugins/marketplace.json"
	reservedName    = "openai-curated"
)

// sourceKinds are the kinds of source object that a marketplace entry may have.
var sourceKinds = []string{"url", "git-subdir", "npm", "local"}

// MarketplaceFiles implements target.Cataloguer.
func (Target) MarketplaceFiles() (reads, own []string) {
	reads = []string{marketplacePath, ".claude-plugin/marketplace.json", ".cursor-plugin/marketplace.json"}
	return reads, reads[:1]
}

// ReadMarketplace implements target.Cataloguer.
func (Target) ReadMarketplace(p *read.Pass, root, file *tree.Node) *plugin.Marketplace {
	m := readmarket.Open(p, root, file, check.RejectsBOM)
	if m.Name != "" && !read.MadeOf(m.Name, "_-") {
		readmarket.RejectingMarketplace(m)(check.BadName(p, m.Fields.Get("name"), "letters, digits, underscores and hyphens"))
	}
	if m.Name == reservedName {
		p.Report(rule.NameReserved, m.Fields.Get("name").Span, "the name %q is reserved", reservedName).As(diag.Warning).
			So("it can be added only from OpenAI's own repository").Help("anywhere else, choose another name")
	}
	var incomplete []*plugin.Entry
	for _, entry := range m.Entries {
		readSource(p, entry)
		policy := entry.Fields.Get("policy")
		read.Each(readmarket.RejectingMarketplace(m),
			check.OneOf(p, policy, "installation", "AVAILABLE", "NOT_AVAILABLE", "INSTALLED_BY_DEFAULT"),
			check.OneOf(p, policy, "authentication", "ON_INSTALL", "ON_USE"),
		)
		if installation := policy.Get("installation"); installation.Str() == "NOT_AVAILABLE" {
			readmarket.RejectingEntry(entry)(p.Report(rule.PluginDisabled, installation.Span, "the entry is NOT_AVAILABLE"))
		}
		if missingForCatalogue(entry.Fields) != "" && root.Rel(file) == marketplacePath {
			incomplete = append(incomplete, entry)
		}
	}
	if len(incomplete) > 0 {
		first := incomplete[0].Fields
		p.Report(rule.CatalogueDemand, first.Get("name").Span,
			"Codex's marketplace lacks %s, for %s", missingForCatalogue(first), diag.Plural(len(incomplete), "plugin")).
			So("the CLI installs without them, but OpenAI's docs require them").
			Help("add them to each entry; for a build, put them under targets.codex.entry in plugfest.yaml, " +
				"with allTargets: true to keep building the others")
	}
	return m
}

func missingForCatalogue(entry *syntax.Value) string {
	var missing []string
	for _, key := range [...]string{"installation", "authentication"} {
		if !entry.Get("policy").Has(key) {
			missing = append(missing, "policy."+key)
		}
	}
	if !entry.Has("category") {
		missing = append(missing, "category")
	}
	return strings.Join(missing, ", ")
}

func readSource(p *read.Pass, entry *plugin.Entry) {
	source, refuse := entry.Fields.Get("source"), readmarket.RejectingEntry(entry)
	// A git source of "./" is the marketplace's own repository.
	if kind := source.Get("source").Str(); kind == "local" || kind == "url" && path.Clean(source.Get("url").Str()) == "." {
		source = cmp.Or(source.Get("path"), source.Get("url"))
		if !source.Is(syntax.String) {
			refuse(p.Report(rule.SourceInvalid, read.Opening(entry.Fields.Get("source")), `a local source needs "path"`))
			return
		}
	}
	switch {
	case readmarket.ReadUnlessText(p, entry, source, sourceKinds...):
	case read.IsURL(source.Text):
		refuse(readmarket.BareURL(p, source))
	case read.Each(refuse, locate.DotSlash(p, source)):
		if dir := entry.Marketplace.Root.Find(path.Join(readmarket.PluginRoot(entry.Marketplace), source.Text)); dir.IsDir() {
			entry.Dir = dir
		}
	default:
		readmarket.LocalSource(p, entry, "", source)
	}
}

// WriteMarketplace implements target.Cataloguer.
func (Target) WriteMarketplace(c *write.Catalogue) {
	c.Put(marketplacePath, c.Head().Set("plugins", c.Entries(write.DotSlash, write.GitOrNPMSource, nil, "description", "category")))
}

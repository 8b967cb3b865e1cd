package build

import (
	"cmp"

	"github.com/plugfest/plugfest/internal/diag"
	"github.com/plugfest/plugfest/internal/output"
	"github.com/plugfest/plugfest/internal/plugin"
	"github.com/plugfest/plugfest/internal/rule"
	"github.com/plugfest/plugfest/internal/syntax"
	"github.com/plugfest/plugfest/internal/target"
	"github.com/plugfest/plugfest/internal/target/read"
	"github.com/plugfest/plugfest/internal/target/write"
	"github.com/plugfest/plugfest/internal/tree"
)

// catalogue returns a target's marketplace files, for the plugins that were built and the remote ones.
func catalogue(s *source, to destination, built []*pair) ([]output.File, []*diag.Finding) {
	c := s.newCatalogue(to.Target, built)
	cataloguer, ok := to.Target.(target.Cataloguer)
	if !ok {
		for _, item := range c.Items {
			if item.Remote != nil {
				c.Unlisted(item)
			}
		}
		return nil, c.Findings
	}
	cataloguer.WriteMarketplace(c)
	var files []output.File
	written := tree.Files{}
	for _, file := range c.Files {
		written[file.Path] = tree.Generated(file.Path, file.Fields.JSON(), false, c.At)
		files = append(files, outputFile(file.Path, written[file.Path]))
	}
	for _, p := range built {
		written[p.folder+"/placeholder"] = written[c.Files[0].Path]
	}
	root, pass := written.Tree("", "."), target.NewPass(to)
	cataloguer.ReadMarketplace(pass, root, root.Find(c.Files[0].Path))
	for _, f := range pass.Findings {
		if f.Severity == diag.Error || f.Rule == rule.CatalogueDemand {
			f.Span, f.Fix = c.At, nil
			c.Findings = append(c.Findings, f)
		}
	}
	return files, c.Findings
}

// newCatalogue describes the source's marketplace, or makes one up around its plugins.
func (s *source) newCatalogue(t target.Target, built []*pair) *write.Catalogue {
	c := &write.Catalogue{Pass: *target.NewPass(t), Name: s.root.Name, At: s.root.At()}
	items := map[*plugin.Entry]write.Item{}
	for _, p := range built {
		item := write.Item{Name: p.name, Path: p.folder, Meta: p.source.Meta, Entry: p.source.Entry, At: p.source.At()}
		c.Items, c.Owner = append(c.Items, item), cmp.Or(c.Owner, item.Meta.Get("author"))
		for _, entry := range p.source.unit.Entries {
			items[entry] = item
		}
	}
	if s.marketplaces != nil {
		s.describe(c, t, items)
	} else if len(s.plugins) == 1 && len(built) == 1 {
		only := c.Items[0]
		c.Name, c.At, c.Description = only.Name, read.Opening(built[0].source.Manifest).Or(only.At), only.Meta.Get("description").Str()
	}
	c.Owner = cmp.Or(c.Owner, syntax.NewObject().SetString("name", c.Name))
	c.Description = cmp.Or(c.Description, "The plugins of "+c.Name)
	return c
}

func (s *source) describe(c *write.Catalogue, t target.Target, built map[*plugin.Entry]write.Item) {
	marketplace := s.marketplaces[0]
	fields := syntax.Merge(marketplace.Fields.Get("metadata"), marketplace.Fields)
	c.Name, c.At, c.Items = marketplace.Name, fields.Get("name").At(), nil
	c.Description, c.Version, c.Owner = fields.Get("description").Str(), fields.Get("version").Str(), cmp.Or(write.Person(fields.Get("owner")), c.Owner)
	for _, other := range s.marketplaces {
		if other.Target == c.Target && other.Rejected == "" {
			c.Own = other
		}
	}
	for _, entry := range marketplace.Entries {
		if item, ok := built[entry]; ok {
			c.Items = append(c.Items, item)
		} else if entry.Remote != nil && entry.Rejected == "" {
			c.Items = append(c.Items, write.Item{
				Name: t.Info().PluginName(entry.Name), Remote: entry.Remote, Meta: write.Metadata(entry.Fields), Entry: entry, At: read.Opening(entry.Fields.Get("source")),
			})
		}
	}
}

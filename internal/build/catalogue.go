package build

import (
	"cmp"
	"path"
	"path/filepath"

	"github.com/plugfest/plugfest/internal/diag"
	"github.com/plugfest/plugfest/internal/output"
	"github.com/plugfest/plugfest/internal/project"
	"github.com/plugfest/plugfest/internal/rule"
	"github.com/plugfest/plugfest/internal/syntax"
	"github.com/plugfest/plugfest/internal/target"
	"github.com/plugfest/plugfest/internal/target/all"
	"github.com/plugfest/plugfest/internal/target/read"
	"github.com/plugfest/plugfest/internal/target/write"
	"github.com/plugfest/plugfest/internal/tree"
)

// cataloguers returns the clients that get a marketplace file in the target's output.
func (to destination) cataloguers() (clients []target.Cataloguer) {
	if own, ok := to.Target.(target.Cataloguer); ok {
		return append(clients, own)
	}
	for _, item := range to.settings.Clients {
		if client, ok := all.Named(item.Name).(target.Cataloguer); ok {
			clients = append(clients, client)
		}
	}
	return clients
}

// addCatalogues adds a target's marketplace files to its plan, for the plugins that were built and the remote ones.
func (r *Result) addCatalogues(s *source, to destination, plan *output.Plan, built []*pair) {
	c := s.newCatalogue(r.layout.config, to, to.Target, built)
	rel := release{name: write.Slug(c.Name), version: c.Version, to: to, plugins: built}
	clients := to.cataloguers()
	for _, client := range clients {
		files, written := r.catalogue(s, to, client, to.place, built)
		name := written.Files[0].Fields.Get("name").Str()
		if to.inPlace {
			files, name = r.keepAuthorsMarketplace(s, client, files, written)
		}
		plan.Files, r.Findings = append(plan.Files, files...), append(r.Findings, written.Findings...)
		rel.marketplaces = append(rel.marketplaces, name)
	}
	for _, item := range c.Items {
		if item.Remote != nil && clients == nil {
			c.Unlisted(item)
		}
	}
	r.Findings, r.releases = append(r.Findings, c.Findings...), append(r.releases, rel)
}

// catalogue writes a client's marketplace files for a folder, and reads them back.
func (r *Result) catalogue(s *source, to destination, client target.Cataloguer, at place, built []*pair) ([]output.File, *write.Catalogue) {
	c := s.newCatalogue(r.layout.config, to, client, built)
	written := tree.Files{}
	for i, item := range c.Items {
		if item.Remote == nil && at != to.place {
			c.Items[i].Path = path.Join(to.inProject, item.Path)
		}
	}
	client.WriteMarketplace(c)
	var files []output.File
	for i, file := range c.Files {
		c.Files[i].Fields = configured(file.Fields, r.layout.config, to, c, built)
		if name := r.layout.opts.WorkingCopy; name != "" {
			c.Files[i].Fields = c.Files[i].Fields.Clone().SetString("name", name)
		}
		written[file.Path] = tree.GeneratedJSON(file.Path, c.Files[i].Fields, c.At)
		// A mirror, or a package's file at the top, gives way to the target that was built for that client.
		borrowed, atTop := client != to.Target, at != to.place
		if file.Mirror && (borrowed || atTop || to.inPlace) || (file.Mirror || atTop) && r.layout.wantedByAnother(to, at, file.Path) {
			continue
		}
		blob := written[file.Path]
		if fields := withKeptEntries(c.Files[i].Fields, filepath.Join(at.root, file.Path), to.kept); fields != c.Files[i].Fields {
			blob = tree.GeneratedJSON(file.Path, fields, c.At)
		}
		files = append(files, outputFile(file.Path, blob))
	}
	for _, item := range c.Items {
		written[path.Join(item.Path, "placeholder")] = written[c.Files[0].Path]
	}
	root, pass := written.Tree("", "."), target.NewPass(to)
	client.ReadMarketplace(pass, root, root.Find(c.Files[0].Path))
	for _, f := range pass.Findings {
		if f.Severity == diag.Error || f.Rule == rule.CatalogueDemand {
			f.Span, f.Fix = c.At, nil
			c.Findings = append(c.Findings, f)
		}
	}
	return files, c
}

// configured returns a marketplace with the configuration merged into it and its entries.
func configured(fields *syntax.Value, config *project.Config, to destination, c *write.Catalogue, built []*pair) *syntax.Value {
	if config.Raw == nil {
		return fields
	}
	pairs := map[string]*pair{}
	for _, p := range built {
		pairs[p.name] = p
	}
	entries := syntax.NewArray()
	for _, entry := range fields.Get("plugins").List() {
		if p := pairs[entry.Get("name").Str()]; p != nil {
			entry = restamp(entry, syntax.Merge(p.settings.Stamp, p.settings.Manifest.Pick("version")))
			entry = syntax.Merge(syntax.Merge(entry, p.settings.Entry), p.settings.ClientEntries.Get(c.Target))
		}
		entries.Append(entry)
	}
	fields = fields.Clone().Set("plugins", entries)
	if c.Own != nil { // which a writer takes as it is
		stamp := syntax.NewObject().SetString("name", config.Name).SetString("version", cmp.Or(to.settings.Version, config.Version))
		fields = restamp(fields, stamp).Set("metadata", restamp(fields.Get("metadata"), stamp.Pick("version")).OrNil())
	}
	client, _ := to.settings.Clients.Get(c.Target)
	return syntax.Merge(syntax.Merge(fields, to.settings.Manifest), client.Manifest)
}

// restamp returns a copy of fields in which the keys that it has take the stamp's values.
func restamp(fields, stamp *syntax.Value) *syntax.Value {
	fields = fields.Clone()
	for _, m := range stamp.Fields() {
		if fields.Has(m.Key) {
			fields.Set(m.Key, m.Value)
		}
	}
	return fields
}

// newCatalogue describes the source's marketplace to a client, or makes one up around its plugins.
func (s *source) newCatalogue(config *project.Config, to destination, client target.Target, built []*pair) *write.Catalogue {
	c := &write.Catalogue{Pass: *target.NewPass(client), Name: s.root.Name, At: s.root.At()}
	items := map[string]write.Item{}
	var author *syntax.Value
	for _, p := range built {
		item := write.Item{Name: p.name, Path: p.folder, Meta: p.meta, Entry: p.source.Entry, At: p.source.At()}
		c.Items, author, items[p.source.wantedName()] = append(c.Items, item), cmp.Or(author, item.Meta.Get("author")), item
		for _, entry := range p.source.unit.Entries {
			items[entry.Name] = item
		}
	}
	if s.marketplaces != nil {
		s.describe(c, client, items)
	} else if len(s.plugins) == 1 && len(built) == 1 {
		only := c.Items[0]
		c.Name, c.At, c.Description = only.Name, read.Opening(built[0].source.Manifest).Or(only.At), only.Meta.Get("description").Str()
	}
	meta := config.Metadata.Raw
	c.Name, c.Version = cmp.Or(config.Name, c.Name), cmp.Or(to.settings.Version, config.Version, c.Version)
	c.At = to.settings.Raw.At().Or(config.Raw.Get("name").At()).Or(c.At)
	c.Owner = cmp.Or(meta.Get("owner"), c.Owner, meta.Get("author"), author, syntax.NewObject().SetString("name", c.Name))
	c.Description = cmp.Or(config.Metadata.Description, c.Description, "The plugins of "+c.Name)
	return c
}

func (s *source) describe(c *write.Catalogue, t target.Target, built map[string]write.Item) {
	marketplace := s.marketplaces[0]
	fields := syntax.Merge(marketplace.Fields.Get("metadata"), marketplace.Fields)
	c.Name, c.At, c.Items = marketplace.Name, fields.Get("name").At(), nil
	c.Description, c.Version, c.Owner = fields.Get("description").Str(), fields.Get("version").Str(), write.Person(fields.Get("owner"))
	for _, other := range s.marketplaces {
		if other.Target == c.Target && other.Rejected == "" {
			c.Own = other
		}
	}
	for _, entry := range marketplace.Entries {
		if item, ok := built[entry.Name]; ok && entry.Remote == nil && entry.Rejected == "" {
			c.Items = append(c.Items, item)
		} else if entry.Remote != nil && entry.Rejected == "" {
			c.Items = append(c.Items, write.Item{
				Name: t.Info().PluginName(entry.Name), Remote: entry.Remote, Meta: write.Metadata(entry.Fields), Entry: entry, At: read.Opening(entry.Fields.Get("source")),
			})
		}
	}
}

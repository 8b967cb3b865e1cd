package build

import (
	"cmp"
	"path"
	"path/filepath"

	"github.com/plugfest/plugfest/internal/diag"
	"github.com/plugfest/plugfest/internal/output"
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

// addCatalogues adds the marketplace files, for the plugins that were built and the remote ones.
func (a *assembly) addCatalogues() {
	c := a.newCatalogue(a.to.Target)
	a.name, a.version = write.Slug(c.Name), c.Version
	clients := a.to.cataloguers()
	for _, client := range clients {
		files, written := a.catalogue(client, a.to.place)
		name := written.Files[0].Fields.Get("name").Str()
		if a.to.inPlace {
			files, name = a.keepAuthorsMarketplace(client, files, written)
		}
		a.files = append(a.files, files...)
		a.marketplaces = append(a.marketplaces, name)
		a.report(written.Findings...)
	}
	for _, item := range c.Items {
		if item.Remote != nil && clients == nil {
			c.Unlisted(item)
		}
	}
	a.report(c.Findings...)
}

// catalogue writes a client's marketplace files for a folder, which is the target's own or the project's top.
func (a *assembly) catalogue(client target.Cataloguer, at place) ([]output.File, *write.Catalogue) {
	c := a.newCatalogue(client)
	for i, item := range c.Items {
		if item.Remote == nil && at != a.to.place {
			c.Items[i].Path = path.Join(a.to.inProject, item.Path)
		}
	}
	client.WriteMarketplace(c)
	var files []output.File
	written := tree.Files{}
	for i, file := range c.Files {
		fields := a.configured(file.Fields, c)
		if name := a.layout.opts.WorkingCopy; name != "" {
			fields = fields.Clone().SetString("name", name)
		}
		c.Files[i].Fields = fields
		blob := tree.GeneratedJSON(file.Path, fields, c.At)
		written[file.Path] = blob
		if a.givesWay(file, client, at) {
			continue
		}
		if withKept := withKeptEntries(fields, filepath.Join(at.root, file.Path), a.to.kept); withKept != fields {
			blob = tree.GeneratedJSON(file.Path, withKept, c.At)
		}
		files = append(files, outputFile(file.Path, blob))
	}
	a.readCatalogueBack(client, c, written)
	return files, c
}

// givesWay reports whether a marketplace file is left out. A mirror, or a package's
// file at the top, gives way to the target that was built for that client.
func (a *assembly) givesWay(file write.CatalogueFile, client target.Cataloguer, at place) bool {
	borrowed, atTop := client != a.to.Target, at != a.to.place
	if file.Mirror && (borrowed || atTop || a.to.inPlace) {
		return true
	}
	return (file.Mirror || atTop) && a.layout.wantedByAnother(a.to, at, file.Path)
}

// readCatalogueBack reads the written files as the client would, and adds to c what it would refuse.
func (a *assembly) readCatalogueBack(client target.Cataloguer, c *write.Catalogue, written tree.Files) {
	// The reader only needs each plugin's folder to be there.
	for _, item := range c.Items {
		written[path.Join(item.Path, "placeholder")] = written[c.Files[0].Path]
	}
	root, pass := written.Tree("", "."), target.NewPass(a.to)
	client.ReadMarketplace(pass, root, root.Find(c.Files[0].Path))
	for _, f := range pass.Findings {
		if f.Severity == diag.Error || f.Rule == rule.CatalogueDemand {
			f.Span, f.Fix = c.At, nil
			c.Findings = append(c.Findings, f)
		}
	}
}

// configured returns a marketplace with the configuration merged into it and its entries.
func (a *assembly) configured(fields *syntax.Value, c *write.Catalogue) *syntax.Value {
	config, settings := a.layout.config, a.to.settings
	if config.Raw == nil {
		return fields
	}
	pairs := map[string]*pair{}
	for _, p := range a.plugins {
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
	if c.Own != nil { // a writer takes the author's own file as it is, so its name and version are set here
		stamp := syntax.NewObject().SetString("name", config.Name).SetString("version", cmp.Or(settings.Version, config.Version))
		fields = restamp(fields, stamp).Set("metadata", restamp(fields.Get("metadata"), stamp.Pick("version")).OrNil())
	}
	client, _ := settings.Clients.Get(c.Target)
	return syntax.Merge(syntax.Merge(fields, settings.Manifest), client.Manifest)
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
func (a *assembly) newCatalogue(client target.Target) *write.Catalogue {
	s, config, settings := a.source, a.layout.config, a.to.settings
	c := &write.Catalogue{Pass: *target.NewPass(client), Name: s.root.Name, At: s.root.At()}
	items := map[string]write.Item{} // by each name that the source has for the plugin
	var author *syntax.Value
	for _, p := range a.plugins {
		item := write.Item{Name: p.name, Path: p.folder, Meta: p.meta, Entry: p.source.Entry, At: p.source.At()}
		c.Items = append(c.Items, item)
		author = cmp.Or(author, item.Meta.Get("author"))
		items[p.source.wantedName()] = item
		for _, entry := range p.source.unit.Entries {
			items[entry.Name] = item
		}
	}
	if s.marketplaces != nil {
		s.describe(c, client, items)
	} else if len(s.plugins) == 1 && len(a.plugins) == 1 {
		only := c.Items[0]
		c.Name = only.Name
		c.At = read.Opening(a.plugins[0].source.Manifest).Or(only.At)
		c.Description = only.Meta.Get("description").Str()
	}
	meta := config.Metadata.Raw
	c.Name = cmp.Or(config.Name, c.Name)
	c.Version = cmp.Or(settings.Version, config.Version, c.Version)
	c.At = settings.Raw.At().Or(config.Raw.Get("name").At()).Or(c.At)
	c.Owner = cmp.Or(meta.Get("owner"), c.Owner, meta.Get("author"), author, syntax.NewObject().SetString("name", c.Name))
	c.Description = cmp.Or(config.Metadata.Description, c.Description, "The plugins of "+c.Name)
	return c
}

// describe fills a catalogue from the source's marketplace, with the entries in its order.
func (s *source) describe(c *write.Catalogue, t target.Target, built map[string]write.Item) {
	marketplace := s.marketplaces[0]
	fields := syntax.Merge(marketplace.Fields.Get("metadata"), marketplace.Fields)
	c.Name = marketplace.Name
	c.At = fields.Get("name").At()
	c.Description = fields.Get("description").Str()
	c.Version = fields.Get("version").Str()
	c.Owner = write.Person(fields.Get("owner"))
	for _, other := range s.marketplaces {
		if other.Target == c.Target && other.Rejected == "" {
			c.Own = other
		}
	}
	c.Items = nil
	for _, entry := range marketplace.Entries {
		item, isBuilt := built[entry.Name]
		switch {
		case entry.Rejected != "":
		case entry.Remote != nil:
			c.Items = append(c.Items, write.Item{
				Name: t.Info().PluginName(entry.Name), Remote: entry.Remote, Meta: write.Metadata(entry.Fields),
				Entry: entry, At: read.Opening(entry.Fields.Get("source")),
			})
		case isBuilt:
			c.Items = append(c.Items, item)
		}
	}
}

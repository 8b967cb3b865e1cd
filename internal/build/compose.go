package build

import (
	"cmp"
	"path"
	"slices"
	"strings"
	"sync"

	"github.com/plugfest/plugfest/internal/diag"
	"github.com/plugfest/plugfest/internal/project"
	"github.com/plugfest/plugfest/internal/syntax"
	"github.com/plugfest/plugfest/internal/tree"
)

// A composer puts folders and files of the project together as the configuration says.
type composer struct {
	*shipper
	root     *tree.Node
	partials *project.Partials // nil if the project has none
	expanded sync.Map          // *tree.Blob to the same with its partials, so that targets share it
}

// loadPartials reads the partials, and returns their files.
func (c *composer) loadPartials(config *project.Config) shipment {
	if config.Partials == "" {
		return shipment{}
	}
	c.partials = &project.Partials{}
	got, _ := c.fetch(project.Placement{From: config.Partials.Clean(), At: config.Raw.Get("partials").At()})
	for _, rel := range got.files.Paths() {
		if file, err := got.files[rel].Read(); err != nil {
			got.fault(rel, diag.New(project.RulePartial, diag.At(got.files[rel].Display), "%s", tree.Unreadable(err)))
		} else if !strings.HasPrefix(path.Base(rel), ".") {
			got.fault(rel, c.partials.Add(rel, file))
		}
	}
	return got
}

// fetch returns what a placement names, under the paths that it gives them.
// What is named outright ships even if git ignores it.
func (c *composer) fetch(p project.Placement) (got shipment, isFile bool) {
	got = shipment{files: tree.Files{}}
	n := c.root.FindIgnored(p.From)
	if n == nil {
		got.missing = diag.New(project.RuleInvalid, p.At, "there is no file or folder %q", p.From)
		dir, name := path.Split(p.From)
		var siblings []string
		for _, sibling := range c.root.Find(dir).Children() {
			siblings = append(siblings, sibling.Name)
		}
		if near := diag.Nearest(name, siblings); near != "" {
			got.missing.Help("did you mean %q?", dir+near)
		}
		return got, false
	}
	if link := n.LinkBelow(nil); link != nil && (link.Link.Outside || leadsToPrivate(link)) {
		got.missing = leavesSource(link)
		return got, false
	}
	if !n.IsDir() {
		got.addFile(cmp.Or(p.To, n.Name), n)
		return got, true
	}
	if n.Ignored {
		if reopened, err := tree.Open(path.Join(c.root.Display(), n.Path)); err == nil {
			n = reopened
		}
	}
	return c.collect(n).under(p.To), false
}

// compose lays a recipe's overrides over its sources, or over found if it names none.
func (c *composer) compose(r project.Recipe, found shipment) (tree.Files, []*diag.Finding) {
	files := tree.Files{}
	var findings []*diag.Finding
	take := func(got shipment, named bool, put func(rel string, blob *tree.Blob)) {
		wanted := func(rel string) bool {
			return r.Ships(rel) || !r.Excludes(rel) && (named || slices.Contains(clientFiles(), rel))
		}
		findings = append(findings, got.findings(func(rel string) bool { return wanted(rel) || r.ShipsKind(rel) })...)
		for _, rel := range got.files.Paths() {
			if wanted(rel) {
				put(rel, got.files[rel])
			}
		}
	}
	combine := func(rel string, blob *tree.Blob) {
		merged, clash := combined(rel, files[rel], blob)
		if files[rel] = merged; clash != nil {
			findings = append(findings, clash)
		}
	}
	if r.Source == nil {
		take(found, false, combine)
	}
	for _, p := range r.Source {
		got, named := c.fetch(p)
		take(got, named, combine)
	}
	for _, p := range r.Overrides {
		got, named := c.fetch(p)
		take(got, named, func(rel string, blob *tree.Blob) { files[rel] = blob })
	}
	if r.MCPServers != nil && !r.Excludes(serversFile) {
		at := r.MCPServers.Span
		combine(serversFile, tree.Generated(at.Path(), syntax.NewObject().Set("mcpServers", r.MCPServers).JSON(), false, at))
	}
	return files, append(findings, c.expand(files)...)
}

// expand replaces the tags of partials in files.
func (c *composer) expand(files tree.Files) (findings []*diag.Finding) {
	if c.partials == nil {
		return nil
	}
	for rel, blob := range files {
		if size, _, _ := blob.Stat(); size > syntax.MaxFileSize || size > maxHeldSize && !project.TakesPartials(rel) {
			continue
		}
		file, err := blob.Read()
		if err != nil {
			continue // collecting it has said why
		}
		switch text, fault := c.partials.Expand(rel, file); {
		case fault != nil:
			findings = append(findings, fault)
		case text != file.Text:
			shared, _ := c.expanded.LoadOrStore(blob, tree.Generated(blob.Display, text, blob.Executable(), file.Span(0, 0)))
			files[rel] = shared.(*tree.Blob)
		}
	}
	return findings
}

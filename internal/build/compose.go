package build

import (
	"path"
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
	c.noteUsed(got.files)
	for _, rel := range got.files.Paths() {
		if file, err := got.files[rel].Read(); err != nil {
			got.fault(rel, diag.New(project.RulePartial, diag.At(got.files[rel].Display), "%s", tree.Unreadable(err)))
		} else if !strings.HasPrefix(path.Base(rel), ".") {
			got.fault(rel, c.partials.Add(rel, file))
		}
	}
	return got
}

// compose lays a recipe's overrides over its sources, or over found if it names none.
func (c *composer) compose(r project.Recipe, found shipment) (tree.Files, []*diag.Finding) {
	files := tree.Files{}
	var findings []*diag.Finding
	take := func(got shipment, named bool, put func(rel string, blob *tree.Blob)) {
		chosen, faults := c.selected(r.Selection, got, named)
		findings = append(findings, faults...)
		for _, rel := range chosen.Paths() {
			put(rel, chosen[rel])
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

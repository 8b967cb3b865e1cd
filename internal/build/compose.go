package build

import (
	"sync"

	"github.com/plugfest/plugfest/internal/diag"
	"github.com/plugfest/plugfest/internal/plugin"
	"github.com/plugfest/plugfest/internal/project"
	"github.com/plugfest/plugfest/internal/syntax"
	"github.com/plugfest/plugfest/internal/tree"
)

// A composer puts folders and files of the project together as the configuration says.
type composer struct {
	*shipper
	root         *tree.Node
	partialsDir  string
	partialFiles tree.Files // nil if the project has no partials
	fitted       sync.Map   // from a fitting to its blob
}

// loadPartials reads the partials, and returns their faults.
func (c *composer) loadPartials(config *project.Config) []*diag.Finding {
	if config.Partials == "" {
		return nil
	}
	c.partialsDir = config.Partials.Clean()
	got, _ := c.fetch(project.Placement{From: c.partialsDir, At: config.Raw.Get("partials").At()})
	c.noteUsed(got.files)
	c.partialFiles = got.files
	return append(got.findings(nil), c.newTailor("", nil).findings...)
}

// A composition is the files that a recipe gives one target.
type composition struct {
	files    tree.Files
	findings []*diag.Finding
	marked   bool // markers make the files differ between targets
}

// compose lays a recipe's overrides over its sources, or over found if it names none.
func (c *composer) compose(r project.Recipe, found shipment, target string) composition {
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
		files[rel] = merged
		if clash != nil {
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
	partials := tree.Files{}
	for _, p := range r.Overrides {
		got, named := c.fetch(p)
		for rel, blob := range got.files {
			if inner := c.overriddenPartial(rel, files); inner != "" {
				partials[inner] = blob
				delete(got.files, rel)
			}
		}
		take(got, named, func(rel string, blob *tree.Blob) { files[rel] = blob })
	}
	_, serversFile := usualPlaces(plugin.MCP)
	if r.MCPServers != nil && !r.Excludes(serversFile) {
		at := r.MCPServers.Span
		text := syntax.NewObject().Set("mcpServers", r.MCPServers).JSON()
		combine(serversFile, tree.Generated(at.Path(), text, false, at))
	}
	c.noteUsed(partials)
	t := c.newTailor(target, partials)
	c.fitAll(t, files)
	return composition{files, append(findings, t.findings...), t.marked}
}

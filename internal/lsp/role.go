package lsp

import (
	"path"
	"path/filepath"
	"slices"
	"strings"

	"github.com/plugfest/plugfest/internal/discover"
	"github.com/plugfest/plugfest/internal/plugin"
	"github.com/plugfest/plugfest/internal/target"
	"github.com/plugfest/plugfest/internal/tree"
)

// manifestKind is what the key tables call a manifest.
const manifestKind plugin.Kind = ""

// A reading is what one target makes of a unit that holds a file.
type reading struct {
	target target.Target
	plug   *plugin.Plugin
	file   *tree.Node
}

// nodeOf returns the node of a path in its project's tree, and the last scan of that tree. The node may be nil.
func (s *server) nodeOf(file string) (*tree.Node, *discover.Scan) {
	p := s.projectOf(file)
	if p == nil || p.session.Scan() == nil {
		return nil, nil
	}
	scan := p.session.Scan()
	rel, err := filepath.Rel(scan.Root.At().AbsPath(), file)
	if err != nil {
		return nil, nil
	}
	return scan.Root.Find(filepath.ToSlash(rel)), scan
}

// unitsOf returns the units in whose folder a file is, innermost first.
func (s *server) unitsOf(file string) []*discover.Unit {
	node, scan := s.nodeOf(file)
	if node == nil {
		return nil
	}
	var units []*discover.Unit
	for _, unit := range slices.Backward(scan.Units) {
		// Of a project, only the hidden folders are read.
		if unit.Dir.Holds(node.Path) && (unit.Shape != discover.Project || strings.HasPrefix(unit.Dir.Rel(node), ".")) {
			units = append(units, unit)
		}
	}
	return units
}

func (s *server) readingsOf(file string) []reading {
	node, _ := s.nodeOf(file)
	var readings []reading
	for _, unit := range s.unitsOf(file) {
		for _, t := range unit.Targets {
			plug, _ := unit.Read(t)
			readings = append(readings, reading{t, plug, node})
		}
	}
	return readings
}

// role says what the file is to the target. It also knows a file that is too broken to give a component.
func (r reading) role() (kind plugin.Kind, known bool) {
	info, rel := r.target.Info(), r.plug.Dir.Rel(r.file)
	if r.plug.ManifestFile == r.file || slices.Contains(info.Manifests, rel) {
		return manifestKind, true
	}
	for _, prompt := range r.plug.Prompts {
		if prompt.File == r.file {
			return prompt.Kind, true
		}
	}
	if r.plug.Loose {
		return "", false
	}
	for _, holder := range info.Keys.Paths {
		isPrompt := holder.Holds != plugin.Skill && holder.Name == path.Dir(rel) && !holder.Holds.IsCode()
		if holder.Holds != "" && (holder.Name == rel || isPrompt) {
			return holder.Holds, true
		}
	}
	leadsHere := func(written string) bool { return r.plug.Dir.Find(written) == r.file }
	for _, key := range info.Keys.Manifest {
		if key.Holds.IsCode() && slices.ContainsFunc(r.plug.Manifest.Get(key.Name).Strings(), leadsHere) {
			return key.Holds, true
		}
	}
	for _, part := range r.plug.Components() {
		if part.Kind.IsCode() && part.At.Path() == r.file.Display() {
			return part.Kind, true
		}
	}
	return "", false
}

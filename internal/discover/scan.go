package discover

import (
	"errors"
	"slices"
	"strings"

	"github.com/plugfest/plugfest/internal/diag"
	"github.com/plugfest/plugfest/internal/output"
	"github.com/plugfest/plugfest/internal/parallel"
	"github.com/plugfest/plugfest/internal/plugin"
	"github.com/plugfest/plugfest/internal/rule"
	"github.com/plugfest/plugfest/internal/target"
	"github.com/plugfest/plugfest/internal/target/all"
	"github.com/plugfest/plugfest/internal/tree"
)

// LookedFor says what a scan looks for, for the error when it finds nothing.
const LookedFor = "a marketplace file, a plugin manifest such as .claude-plugin/plugin.json or gemini-extension.json, " +
	"a skills/ folder, a SKILL.md, or a project's .claude/skills, .agents/skills and the like"

// A Scan is what was found in a tree.
type Scan struct {
	Root         *tree.Node
	Marketplaces []*plugin.Marketplace
	Units        []*Unit
	// Findings are about the marketplaces, and folders that could not be searched.
	Findings []*diag.Finding
	// Folders are those that were searched and are in no unit, for callers that look for more.
	Folders []*tree.Node

	inPlace []*tree.Node // the projects that were built in place
	asked   []target.Target
	plugins map[*tree.Node][]*Unit

	authored   bool // see SearchAuthored
	everything bool // built output and fixtures are searched too
	passedOver bool // there were some, and they were not
}

// A stop is a folder to be searched.
type stop struct {
	dir      *tree.Node
	packaged bool     // it is inside a plugin or marketplace, where loose skills are just files
	built    []string // the targets of the output that it is in
}

// Search scans a tree. Marketplaces are read by the targets that they were
// written for, and also by those asked for.
func Search(root *tree.Node, asked []target.Target) *Scan {
	return (&Scan{Root: root, asked: asked}).run()
}

func (s *Scan) run() *Scan {
	s.plugins = map[*tree.Node][]*Unit{}
	s.search()
	// Built output repeats its source's findings, and fixtures are broken on purpose.
	// So they count only where there is nothing else.
	if len(s.Units) == 0 && s.passedOver {
		return (&Scan{Root: s.Root, asked: s.asked, authored: s.authored, everything: true}).run()
	}
	var broken []*plugin.Entry
	for _, marketplace := range s.Marketplaces {
		for _, entry := range marketplace.Entries {
			if entry.Dir == nil && entry.Remote == nil {
				broken = append(broken, entry)
			}
		}
	}
	for _, unit := range s.Units {
		unit.broken = broken
	}
	slices.SortStableFunc(s.Units, func(a, b *Unit) int { return strings.Compare(a.Dir.Path, b.Dir.Path) })
	return s
}

// A survey is what can be learnt of a folder in parallel.
type survey struct {
	isOutput  bool // a build wrote it
	isInPlace bool // a build wrote some files in it, among the source

	owners       []target.Target
	marketplaces []marketplaceReading
	project      []target.Target
}

// search visits the tree one level at a time.
func (s *Scan) search() {
	level := []stop{{dir: s.Root}}
	for len(level) > 0 {
		var next []stop
		for i, found := range parallel.Map(level, s.survey) {
			at := level[i]
			switch {
			case found.isInPlace:
				s.inPlace = append(s.inPlace, at.dir)
			case found.isOutput && s.skipsOutputAt(at.dir):
				s.passedOver = true
				continue
			case found.isOutput:
				at.built = recordedTargets(at.dir.Child(output.RecordDir))
			}
			next = append(next, s.visit(at, found)...)
		}
		level = next
	}
}

func (s *Scan) survey(at stop) survey {
	var found survey
	if at.dir.Child(output.RecordDir) != nil {
		found.isOutput = holdsOutput(at.dir)
		found.isInPlace = !found.isOutput
	}
	if found.isOutput && s.skipsOutputAt(at.dir) {
		return found
	}
	found.owners = owners(at.dir)
	found.marketplaces = s.readMarketplaces(at.dir)
	found.project = projectTargets(at.dir)
	return found
}

func (s *Scan) skipsOutputAt(dir *tree.Node) bool { return dir != s.Root && !s.everything }

func recordedTargets(records *tree.Node) []string {
	var names []string
	for _, record := range records.Children() {
		if name, ok := strings.CutSuffix(record.Name, ".json"); ok && all.Named(name) != nil {
			names = append(names, name)
		}
	}
	return names
}

// visit takes in one folder, and returns those below it that are still to be searched.
func (s *Scan) visit(at stop, found survey) []stop {
	dir, isRoot := at.dir, at.dir == s.Root
	if err := dir.ListError(); err != nil {
		s.Findings = append(s.Findings, diag.New(rule.UnreadableFile, dir.At(), "%s", tree.Unreadable(err)))
	}
	if s.addMarketplaces(found.marketplaces) {
		at.packaged = true
	}
	if len(found.project) > 0 {
		s.Units = append(s.Units, &Unit{Shape: Project, Dir: dir, Targets: found.project})
	}
	var bare *Unit
	if s.plugins[dir] == nil && !at.packaged && at.built == nil {
		bare = alsoPackaged(dir, isRoot, found.owners)
	}
	isPlugin := bare == nil && s.addOwners(at, found.owners)
	if !isPlugin && !at.packaged && bare == nil {
		bare = unpackaged(dir, isRoot)
	}
	if bare != nil {
		s.Units = append(s.Units, bare)
		if bare.Shape == Skills {
			return nil
		}
		isPlugin = true
	}
	if isPlugin && !isRoot && len(found.marketplaces) == 0 {
		return nil
	}
	s.Folders = append(s.Folders, dir)
	return s.stopsBelow(at, isPlugin)
}

// stopsBelow returns the folders in a folder that may hold more units.
func (s *Scan) stopsBelow(at stop, isPlugin bool) []stop {
	var next []stop
	packaged := at.packaged || len(s.plugins[at.dir]) > 0
	for _, child := range at.dir.Children() {
		switch {
		case child.Name == "node_modules", child.Name[0] == '.':
		case child.Link != nil && s.plugins[child] == nil: // only a marketplace's entry leads through a link
		case isPlugin && isComponentFolder(child.Name): // the plugin's readers cover it
		case child.IsDir() && !s.everything && s.plugins[child] == nil && holdsFixtures(child):
			s.passedOver = true
		case child.IsDir():
			next = append(next, stop{child, packaged, at.built})
		case errors.Is(child.Fault, tree.ErrTooDeep):
			s.Findings = append(s.Findings, diag.New(rule.UnreadableFile, child.At(), "%s", tree.Unreadable(child.Fault)))
		}
	}
	return next
}

// addOwners notes the targets that have a manifest in a folder, and reports whether the folder is a plugin.
func (s *Scan) addOwners(at stop, owners []target.Target) bool {
	if at.built != nil && at.dir != s.Root {
		// A built plugin is for the targets that it was built for, though others may read its manifest too.
		notBuilt := func(t target.Target) bool { return !slices.Contains(at.built, t.Info().Name) }
		recorded := slices.DeleteFunc(slices.Clone(owners), notBuilt)
		if len(recorded) > 0 || s.plugins[at.dir] != nil {
			owners = recorded
		}
	}
	if s.plugins[at.dir] == nil && len(owners) > 0 {
		s.addPlugin(at.dir)
	}
	for _, unit := range s.plugins[at.dir] {
		for _, t := range owners {
			unit.addTarget(t)
		}
	}
	return s.plugins[at.dir] != nil
}

func (s *Scan) addPlugin(dir *tree.Node) *Unit {
	unit := &Unit{Shape: Plugin, Dir: dir}
	s.Units = append(s.Units, unit)
	s.plugins[dir] = append(s.plugins[dir], unit)
	return unit
}

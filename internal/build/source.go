package build

import (
	"path/filepath"
	"slices"

	"github.com/plugfest/plugfest/internal/diag"
	"github.com/plugfest/plugfest/internal/discover"
	"github.com/plugfest/plugfest/internal/parallel"
	"github.com/plugfest/plugfest/internal/plugin"
	"github.com/plugfest/plugfest/internal/project"
	"github.com/plugfest/plugfest/internal/rule"
	"github.com/plugfest/plugfest/internal/target"
	"github.com/plugfest/plugfest/internal/target/all"
	"github.com/plugfest/plugfest/internal/target/read"
	"github.com/plugfest/plugfest/internal/target/read/reference"
	"github.com/plugfest/plugfest/internal/target/write"
	"github.com/plugfest/plugfest/internal/target/write/writeserver"
	"github.com/plugfest/plugfest/internal/tree"
)

// A source is everything that is to be built.
type source struct {
	*composer
	marketplaces []*plugin.Marketplace // those at the root; the first is the source's
	plugins      []*family
	findings     []*diag.Finding
	// unusable says that a fault in the marketplace or the partials leaves nothing to build.
	unusable bool

	// Where the plugins and the author's marketplace files were found.
	folders, marketplaceFiles []*tree.Node
}

// A sourcePlugin is one plugin, read by the client that it was written for.
type sourcePlugin struct {
	*write.Source
	unit     *discover.Unit
	reader   target.Target
	shipment shipment
	recipe   project.Recipe
	onlyFor  string // the target whose text it has, if markers or overriding agents make that differ
	listedAs string // its name in the configuration, if that put it together
	findings []*diag.Finding
	// overrides are the files and folders that override the plugin's own, as reports show them.
	overrides []string
	// inOverrides are the findings about overriding files, which each target that gets them weighs for itself.
	inOverrides []*diag.Finding
	failed      bool
	weighed     bool
	// index serves every target. The first newPeer makes it, before any translation starts.
	index *reference.Index
}

func load(root *tree.Node, l *layout) *source {
	s := &source{composer: &composer{shipper: newShipper(root, l), root: root}}
	var found []*sourcePlugin
	if !l.config.ListsSources() || len(sourceless(l.config)) > 0 {
		found = s.search()
	}
	if l.config.ListsSources() {
		s.marketplaces, s.findings, s.unusable = nil, nil, false
	}
	s.plugins = s.families(l.config, found)
	faults := s.loadPartials(l.config)
	s.findings = append(s.findings, faults...)
	s.unusable = s.unusable || hasErrors(faults)
	return s
}

// search reads the plugins as they lie in the project.
func (s *source) search() []*sourcePlugin {
	scan := discover.SearchAuthored(s.root, nil)
	for _, marketplace := range scan.Marketplaces {
		if marketplace.Root == s.root {
			s.marketplaces = append(s.marketplaces, marketplace)
			s.marketplaceFiles = append(s.marketplaceFiles, marketplace.File)
		}
	}
	units := s.choose(scan)
	if len(units) == 0 && s.marketplaces == nil {
		s.unusable = true
		s.findings = append(s.findings, diag.New(rule.NothingToCheck, s.root.At(), "nothing to build here").
			Help("looked for a marketplace file, a plugin manifest such as .claude-plugin/plugin.json, a skills/ folder or a SKILL.md"))
	}
	for _, unit := range units {
		s.folders = append(s.folders, unit.Dir)
	}
	return parallel.Map(units, func(unit *discover.Unit) *sourcePlugin { return readPlugin(unit, s.collect(unit.Dir), true) })
}

// choose picks the units to build: a marketplace's entries, or else the plugin at the root, or else every plugin below it.
func (s *source) choose(scan *discover.Scan) []*discover.Unit {
	units := slices.DeleteFunc(scan.Units, func(unit *discover.Unit) bool { return unit.Shape == discover.Project })
	if s.marketplaces == nil {
		if len(units) > 0 && units[0].Dir == s.root {
			return units[:1]
		}
		return slices.DeleteFunc(units, func(unit *discover.Unit) bool { return s.holdsAside(unit.Dir, s.root) })
	}
	marketplace := s.marketplaces[0]
	for _, f := range scan.Findings {
		// What a catalogue lacks is reported for the marketplace that is built.
		if f.Span.Path() == marketplace.File.Display() && f.Severity > diag.Note && f.Rule != rule.CatalogueDemand {
			s.findings = append(s.findings, f)
		}
	}
	s.unusable = marketplace.Rejected != ""
	byEntry := map[*plugin.Entry]*discover.Unit{}
	for _, unit := range units {
		byEntry[unit.Entry(marketplace.Target)] = unit
	}
	var listed []*discover.Unit
	for _, entry := range marketplace.Entries {
		if unit := byEntry[entry]; unit != nil && entry.Rejected == "" {
			listed = append(listed, unit)
		}
	}
	return listed
}

// readPlugin reads a unit that ships got. onDisk says that it may hold other plugins' folders.
func readPlugin(unit *discover.Unit, got shipment, onDisk bool) *sourcePlugin {
	if unit.Shape == discover.Skills {
		unit, got = mount(unit, got)
	}
	p := &sourcePlugin{unit: unit, reader: unit.Source(), shipment: got}
	plug, pass := unit.Read(p.reader)
	if plug.Entry == nil && len(unit.Entries) > 0 {
		plug.Entry = unit.Entries[0]
	}
	if onDisk {
		for _, folder := range plug.Foreign {
			got.files.RemoveAll(plug.Dir.Rel(folder))
		}
	}
	supplement(plug, p.reader)
	p.Source = write.NewSource(plug, got.files, p.reader.Info().Variables)
	p.findings = append(got.findings(nil), forBuild(pass.Findings)...)
	p.failed = hasErrors(p.findings)
	return p
}

// mount puts one skill, or a folder of them, into a plugin of its own.
func mount(unit *discover.Unit, got shipment) (*discover.Unit, shipment) {
	name, prefix := unit.Dir.Name, "skills"
	if unit.Dir.FindFold(read.SkillFile) != nil {
		prefix += "/" + name
	} else if parent := filepath.Base(filepath.Dir(unit.Dir.DiskPath())); name == "skills" && parent[0] != '.' {
		name = parent
	}
	mounted := got.under(prefix)
	dir := mounted.files.Tree(name, unit.Dir.Display())
	return &discover.Unit{Shape: discover.Bare, Dir: dir, Targets: unit.Targets}, mounted
}

// supplement adds the prompts in the folder of a kind that the source's client
// lacks, such as rules/ in a Claude plugin, as read by the first target that has that kind.
func supplement(plug *plugin.Plugin, reader target.Target) {
	for _, kind := range [...]plugin.Kind{plugin.Command, plugin.Agent, plugin.Rule} {
		folder := plug.Dir.Child(string(kind) + "s")
		if folder == nil || slices.Contains(reader.Info().Kinds, kind) {
			continue
		}
		i := slices.IndexFunc(all.Targets(), func(t target.Target) bool { return slices.Contains(t.Info().Kinds, kind) })
		other := all.Targets()[i]
		for _, prompt := range other.Read(target.NewPass(other), read.Site{Dir: plug.Dir, Bare: true}).Prompts {
			inFolder := prompt.File != nil && folder.Holds(prompt.File.Path)
			if prompt.Kind == kind && inFolder && (prompt.Fields != nil || kind == plugin.Command) {
				plug.Prompts = append(plug.Prompts, prompt)
			}
		}
	}
}

// forBuild weighs the findings about a source: a fault that translation mends does not stop it.
func forBuild(findings []*diag.Finding) []*diag.Finding {
	return slices.DeleteFunc(findings, func(f *diag.Finding) bool {
		switch f.Rule {
		case rule.UnexpandedVariable, rule.RelativePath, rule.SymlinkNotInstalled, rule.ComponentUnsupported, rule.CommandSkipped:
			return true
		case rule.SkillMisplaced, rule.ServerType:
			f.As(diag.Warning).So("the source's own client misses it, but it is built in a form that loads")
		case rule.ServerFileMissing, rule.IgnoredByGit:
			f.As(diag.Warning).So(writeserver.AddedLater)
		}
		return f.Severity == diag.Note
	})
}

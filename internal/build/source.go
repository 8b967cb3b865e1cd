package build

import (
	"path/filepath"
	"slices"

	"github.com/plugfest/plugfest/internal/diag"
	"github.com/plugfest/plugfest/internal/discover"
	"github.com/plugfest/plugfest/internal/parallel"
	"github.com/plugfest/plugfest/internal/plugin"
	"github.com/plugfest/plugfest/internal/rule"
	"github.com/plugfest/plugfest/internal/target"
	"github.com/plugfest/plugfest/internal/target/all"
	"github.com/plugfest/plugfest/internal/target/read"
	"github.com/plugfest/plugfest/internal/target/write"
	"github.com/plugfest/plugfest/internal/tree"
)

// A source is everything that is to be built.
type source struct {
	root         *tree.Node
	marketplaces []*plugin.Marketplace // those at the root; the first is the source's
	plugins      []*sourcePlugin
	findings     []*diag.Finding
	// unusable says that a fault in the marketplace itself leaves nothing to build.
	unusable bool
}

// A sourcePlugin is one plugin, read by the client that it was written for.
type sourcePlugin struct {
	*write.Source
	unit     *discover.Unit
	reader   target.Target
	findings []*diag.Finding
	failed   bool
}

func load(root *tree.Node, destinations []destination) *source {
	scan := discover.Search(root, nil)
	s := &source{root: root}
	for _, marketplace := range scan.Marketplaces {
		if marketplace.Root == root {
			s.marketplaces = append(s.marketplaces, marketplace)
		}
	}
	units := s.choose(scan)
	if len(units) == 0 && s.marketplaces == nil {
		s.unusable = true
		s.findings = append(s.findings, diag.New(rule.NothingToCheck, root.At(), "nothing to build here").
			Help("looked for a marketplace file, a plugin manifest such as .claude-plugin/plugin.json, a skills/ folder or a SKILL.md"))
	}
	shipper := newShipper(destinations)
	s.plugins = parallel.Map(units, func(unit *discover.Unit) *sourcePlugin { return readPlugin(unit, shipper) })
	for _, p := range s.plugins {
		s.findings = append(s.findings, p.findings...)
	}
	return s
}

// choose picks the units to build: a marketplace's entries, or else the plugin at the root, or else every plugin below it.
func (s *source) choose(scan *discover.Scan) []*discover.Unit {
	units := slices.DeleteFunc(scan.Units, func(unit *discover.Unit) bool { return unit.Shape == discover.Project })
	if s.marketplaces == nil {
		if len(units) > 0 && units[0].Dir == s.root {
			return units[:1]
		}
		return units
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

func readPlugin(unit *discover.Unit, shipper *shipper) *sourcePlugin {
	files, findings := shipper.collect(unit.Dir)
	if unit.Shape == discover.Skills {
		unit, files = mount(unit, files)
	}
	p := &sourcePlugin{unit: unit, reader: unit.Source()}
	plug, pass := unit.Read(p.reader)
	if plug.Entry == nil && len(unit.Entries) > 0 {
		plug.Entry = unit.Entries[0]
	}
	for _, folder := range plug.Foreign {
		files.RemoveAll(plug.Dir.Rel(folder))
	}
	supplement(plug, p.reader)
	p.Source, p.findings = write.NewSource(plug, files), append(findings, forBuild(pass.Findings)...)
	p.failed = diag.Count(p.findings).Errors > 0
	return p
}

// mount puts one skill, or a folder of them, into a plugin of its own.
func mount(unit *discover.Unit, files tree.Files) (*discover.Unit, tree.Files) {
	name, prefix := unit.Dir.Name, "skills/"
	if unit.Dir.FindFold(read.SkillFile) != nil {
		prefix += name + "/"
	} else if parent := filepath.Base(filepath.Dir(unit.Dir.DiskPath())); name == "skills" && parent[0] != '.' {
		name = parent
	}
	mounted := tree.Files{}
	for rel, blob := range files {
		mounted[prefix+rel] = blob
	}
	return &discover.Unit{Shape: discover.Bare, Dir: mounted.Tree(name, unit.Dir.Display()), Targets: unit.Targets}, mounted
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
			if prompt.Kind == kind && prompt.File != nil && folder.Holds(prompt.File.Path) && (prompt.Fields != nil || kind == plugin.Command) {
				plug.Prompts = append(plug.Prompts, prompt)
			}
		}
	}
}

// forBuild weighs the findings about a source: a fault that translation mends does not stop it.
func forBuild(findings []*diag.Finding) []*diag.Finding {
	return slices.DeleteFunc(findings, func(f *diag.Finding) bool {
		switch f.Rule {
		case rule.UnexpandedVariable, rule.RelativePath, rule.SymlinkNotInstalled:
			return true
		case rule.SkillMisplaced, rule.ServerType:
			f.As(diag.Warning).So("the source's own client misses it, but it is built in a form that loads")
		case rule.ServerFileMissing, rule.IgnoredByGit:
			f.As(diag.Warning).So("the file must be added to the output before it is installed")
		}
		return f.Severity == diag.Note
	})
}

// protected lists the source's files.
func (s *source) protected() []string {
	var paths []string
	seen := map[string]bool{}
	for _, p := range s.plugins {
		for _, blob := range p.Files {
			if blob.Disk != "" && !seen[blob.Disk] {
				seen[blob.Disk], paths = true, append(paths, blob.Disk)
			}
		}
	}
	for _, marketplace := range s.marketplaces {
		paths = append(paths, marketplace.File.DiskPath())
	}
	return paths
}

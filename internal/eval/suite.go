// Package eval measures whether a model loads the right skill: it puts each
// case of the skills' eval files to a real client several times, and scores
// what the client shows.
package eval

import (
	"cmp"
	"errors"
	"fmt"
	"path"
	"path/filepath"
	"slices"
	"strings"

	"github.com/plugfest/plugfest/internal/diag"
	"github.com/plugfest/plugfest/internal/discover"
	"github.com/plugfest/plugfest/internal/eval/evalfile"
	"github.com/plugfest/plugfest/internal/plugin"
	"github.com/plugfest/plugfest/internal/project"
	"github.com/plugfest/plugfest/internal/syntax"
	"github.com/plugfest/plugfest/internal/target"
	"github.com/plugfest/plugfest/internal/tree"
)

// ErrSelection marks a choice of skills that the path does not offer.
var ErrSelection = errors.New("--skill")

// A Selection says which cases to run.
type Selection struct {
	Path   string
	Skills []string // names or plugin:names; nil selects all at Path
	Cases  string   // a file to run in place of the one selected skill's own
}

// A Suite is the skills at a path, and the cases of those that were selected.
type Suite struct {
	// Findings are about the eval files and the configuration. An error among them forbids a run.
	Findings []*diag.Finding
	Skipped  []Skip

	root       string // absolute
	bundles    []*bundle
	deliveries []*delivery // the plugins that the configuration puts together, for every target
	skills     []*skill
	cases      []*testCase
}

// A bundle is the skills that are installed together: a plugin's, or some loose ones.
type bundle struct {
	*plugin.Plugin
	skills []*skill
	// composed says that its skills reach a client through the suite's deliveries, and not as they lie.
	composed bool
}

type skill struct {
	*evalfile.Skill
	prompt *plugin.Prompt
	// label is its name, with its plugin's if another skill has the same.
	label string

	bundle *bundle // where it was found
}

type testCase struct {
	evalfile.Case
	skill *skill
	chain []string // labels
}

// Load finds the skills and reads their cases. Every skill is installed for a
// run, selected or not, since they compete for the model's choice.
func Load(selection Selection, config *project.Config) (*Suite, error) {
	place, err := discover.Locate(selection.Path, nil)
	if err != nil {
		return nil, err
	}
	scan := discover.Search(place.Root, nil)
	s := &Suite{root: place.Root.DiskPath(), Skipped: []Skip{}}
	drafts, err := s.drafts(config)
	if err != nil {
		return nil, err
	}
	overriding := standIns(drafts)
	for _, unit := range scan.Units {
		s.addUnit(unit, overriding)
	}
	s.label()
	s.deliver(drafts)
	selected, err := s.choose(place, selection.Skills)
	if err != nil {
		return nil, err
	}
	var given *tree.Node
	if selection.Cases != "" {
		if len(selected) != 1 {
			return nil, fmt.Errorf("%w must name the one skill that %s is for", ErrSelection, selection.Cases)
		}
		if given, err = openFile(selection.Cases); err != nil {
			return nil, err
		}
	}
	known := make([]*evalfile.Skill, len(s.skills))
	for i, one := range s.skills {
		known[i] = one.Skill
	}
	for _, one := range selected {
		nodes := []*tree.Node{given}
		if given == nil {
			nodes = evalFiles(one.prompt.File.Parent)
		}
		s.addCases(one, nodes, known)
	}
	s.Findings = diag.Merge(s.Findings)
	return s, nil
}

// Empty reports whether there is no case to run.
func (s *Suite) Empty() bool { return len(s.cases) == 0 }

func (s *Suite) addUnit(unit *discover.Unit, overriding map[string]bool) {
	readers := []target.Target{unit.Source()}
	if unit.Shape == discover.Project {
		readers = unit.Targets // each has a folder of its own
	}
	for _, reader := range readers {
		plug, _ := unit.Read(reader)
		b := &bundle{Plugin: plug}
		for _, prompt := range plug.Prompts {
			if prompt.Kind == plugin.Skill && prompt.File != nil && !overriding[prompt.File.At().AbsPath()] {
				s.addSkill(b, &skill{Skill: evalfile.SkillOf(plug, prompt), prompt: prompt, bundle: b})
			}
		}
		if b.skills != nil {
			s.bundles = append(s.bundles, b)
		}
	}
}

// addSkill skips a skill that has the name of an earlier one in its plugin.
func (s *Suite) addSkill(b *bundle, one *skill) {
	i := slices.IndexFunc(s.skills, func(other *skill) bool { return other.Plugin == one.Plugin && other.Name() == one.Name() })
	if i < 0 {
		b.skills = append(b.skills, one)
		s.skills = append(s.skills, one)
		return
	}
	// The same file, read for another client or reached through a link, is not worth a mention.
	first, file := s.skills[i].prompt.File, one.prompt.File
	if file != first && file.LinkBelow(nil) == nil {
		s.Skipped = append(s.Skipped, one.skip("it has the name of "+first.Display()))
	}
}

func (s *Suite) label() {
	count := map[string]int{}
	for _, one := range s.skills {
		count[one.Name()]++
	}
	for _, one := range s.skills {
		one.label = one.Name()
		if count[one.Name()] > 1 {
			one.label = qualified(one.Plugin, one.Name())
		}
	}
}

func (s *Suite) choose(place discover.Place, names []string) ([]*skill, error) {
	here := slices.DeleteFunc(slices.Clone(s.skills), func(one *skill) bool {
		file := one.prompt.File
		return !place.Covers(file.Display()) && (place.Focus == nil || !file.Parent.Holds(place.Focus.Path))
	})
	if len(here) == 0 {
		return nil, fmt.Errorf("there is no skill in %s; looked for %s", cmp.Or(place.Focus, place.Root).Display(), discover.LookedFor)
	}
	for _, name := range names {
		if slices.ContainsFunc(here, func(one *skill) bool { return one.Is(name) }) {
			continue
		}
		var labels []string
		for _, one := range here {
			labels = append(labels, one.label)
		}
		if near := diag.Nearest(name, labels); near != "" {
			return nil, fmt.Errorf("%w: there is no skill %q; did you mean %s?", ErrSelection, name, near)
		}
		return nil, fmt.Errorf("%w: there is no skill %q; choose from %s", ErrSelection, name, diag.Clip(strings.Join(labels, ", "), 400))
	}
	return slices.DeleteFunc(here, func(one *skill) bool { return names != nil && !slices.ContainsFunc(names, one.Is) }), nil
}

// evalFiles returns a skill's eval file, and the trigger sets beside it, which may have any name.
func evalFiles(dir *tree.Node) []*tree.Node {
	var nodes []*tree.Node
	own := dir.FindIgnored(evalfile.Path)
	if own != nil {
		nodes = append(nodes, own)
	}
	for _, node := range dir.FindIgnored(evalfile.Folder).Children() {
		if node != own && node.IsFile() && path.Ext(node.Name) == ".json" {
			if root, err := node.Blob.JSON(); err == nil && evalfile.FormatOf(root) == evalfile.Triggers {
				nodes = append(nodes, node)
			}
		}
	}
	return nodes
}

func openFile(name string) (*tree.Node, error) {
	file, err := syntax.ReadFile(name)
	if err != nil {
		return nil, err
	}
	base := filepath.Base(name)
	return tree.Files{base: tree.Generated(file.Path, file.Text, false, diag.Span{})}.Tree("", path.Dir(file.Path)).Child(base), nil
}

func (s *Suite) addCases(one *skill, nodes []*tree.Node, known []*evalfile.Skill) {
	if one.ManualOnly {
		s.Skipped = append(s.Skipped, one.skip("it is manual-only"))
		return
	}
	before, reason := len(s.cases), "it has no "+evalfile.Path
	for _, node := range nodes {
		file := evalfile.Read(node, one.Skill)
		file.CheckLinks(func() []*evalfile.Skill { return known }, false)
		s.Findings = append(s.Findings, file.Findings...)
		reason = "its eval file is broken"
		if file.Format == evalfile.Graded {
			reason = "its eval file is skill-creator's, which grades the work and not the choice of skill"
		}
		for _, c := range file.Cases {
			added := &testCase{Case: c, skill: one, chain: []string{}}
			for _, link := range c.Links {
				if i := slices.Index(known, one.Resolve(link.Text, known)); i >= 0 {
					added.chain = append(added.chain, s.skills[i].label)
				}
			}
			s.cases = append(s.cases, added)
		}
	}
	if len(s.cases) == before {
		s.Skipped = append(s.Skipped, one.skip(reason))
	}
}

func (one *skill) skip(reason string) Skip {
	return Skip{Plugin: one.Plugin, Skill: one.Name(), File: one.prompt.File.Display(), Reason: reason}
}

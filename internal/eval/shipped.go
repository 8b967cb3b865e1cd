package eval

import (
	"cmp"
	"slices"

	"github.com/plugfest/plugfest/internal/build"
	"github.com/plugfest/plugfest/internal/diag"
	"github.com/plugfest/plugfest/internal/eval/evalfile"
	"github.com/plugfest/plugfest/internal/plugin"
	"github.com/plugfest/plugfest/internal/project"
	"github.com/plugfest/plugfest/internal/target"
	"github.com/plugfest/plugfest/internal/tree"
)

// A delivery is a plugin as one target gets it. Its skills have that target's text, and the suite's labels.
type delivery struct {
	*build.Draft
	skills []*skill
}

// drafts puts the project's plugins together as build does. Without a configuration there is nothing to put together.
func (s *Suite) drafts(config *project.Config) ([]*build.Draft, error) {
	if config.Raw == nil {
		return nil, nil
	}
	drafts, faults, err := build.Drafts(config)
	s.Findings = append(s.Findings, faults...)
	return drafts, err
}

// originOf returns the file in the source that a draft's prompt is, or overrides.
func originOf(draft *build.Draft, prompt *plugin.Prompt) *tree.Blob {
	return cmp.Or(draft.Underlying[draft.Dir.Rel(prompt.File)], prompt.File.Blob)
}

func pathOf(blob *tree.Blob) string { return diag.At(blob.Display).AbsPath() }

func skillsOf(plug *plugin.Plugin) []*plugin.Prompt {
	return slices.DeleteFunc(slices.Clone(plug.Prompts), func(prompt *plugin.Prompt) bool {
		return prompt.Kind != plugin.Skill || prompt.File == nil || prompt.File.Blob == nil
	})
}

// standIns returns the absolute paths of the files that look like skills, but only override another's text.
func standIns(drafts []*build.Draft) map[string]bool {
	paths := map[string]bool{}
	for _, draft := range drafts {
		for _, prompt := range skillsOf(draft.Plugin) {
			paths[pathOf(prompt.File.Blob)] = true
		}
	}
	for _, draft := range drafts {
		for _, prompt := range skillsOf(draft.Plugin) {
			delete(paths, pathOf(originOf(draft, prompt)))
		}
	}
	return paths
}

// deliver keeps the drafts that hold a skill of the suite.
// The skills of any other bundle, such as built output or a project's own, are taken as they are.
func (s *Suite) deliver(drafts []*build.Draft) {
	found := map[string]*skill{}
	for _, one := range s.skills {
		found[one.prompt.File.At().AbsPath()] = one
	}
	for _, draft := range drafts {
		d, inSuite := &delivery{Draft: draft}, false
		for _, prompt := range skillsOf(draft.Plugin) {
			one := &skill{Skill: evalfile.SkillOf(draft.Plugin, prompt), prompt: prompt}
			one.label = one.Plugin + ":" + one.Name()
			if origin := found[pathOf(originOf(draft, prompt))]; origin != nil {
				one.label = origin.label
				origin.bundle.composed = true
				inSuite = true
			}
			d.skills = append(d.skills, one)
		}
		if inSuite {
			s.deliveries = append(s.deliveries, d)
		}
	}
}

// deliveredTo returns all that is installed for a target.
func (s *Suite) deliveredTo(t target.Target) []*delivery {
	var deliveries []*delivery
	for _, b := range s.bundles {
		if !b.composed {
			deliveries = append(deliveries, &delivery{build.DraftOf(b.Plugin, t), b.skills})
		}
	}
	for _, d := range s.deliveries {
		if d.To == t {
			deliveries = append(deliveries, d)
		}
	}
	return deliveries
}

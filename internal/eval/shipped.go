package eval

import (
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

// compose puts the project's plugins together as build does, and keeps those that hold a skill of the suite.
// The skills of any other bundle, such as built output or a project's own, are taken as they are.
func (s *Suite) compose(config *project.Config) error {
	if config.Raw == nil {
		return nil
	}
	drafts, faults, err := build.Drafts(config)
	if err != nil {
		return err
	}
	s.Findings = append(s.Findings, faults...)
	byFile := map[string]*skill{}
	for _, one := range s.skills {
		byFile[one.prompt.File.At().AbsPath()] = one
	}
	for _, draft := range drafts {
		s.addDraft(draft, byFile)
	}
	s.forgetOverrides()
	return nil
}

func (s *Suite) addDraft(draft *build.Draft, byFile map[string]*skill) {
	sourceOf := func(blob *tree.Blob) *skill {
		if blob == nil {
			return nil
		}
		return byFile[diag.At(blob.Display).AbsPath()]
	}
	d := &delivery{Draft: draft}
	for _, prompt := range draft.Prompts {
		if prompt.Kind != plugin.Skill || prompt.File == nil {
			continue
		}
		one := &skill{Skill: evalfile.SkillOf(draft.Plugin, prompt), prompt: prompt, source: sourceOf(prompt.File.Blob)}
		original := sourceOf(draft.Underlying[draft.Dir.Rel(prompt.File)])
		if original != nil && original != one.source {
			if one.source != nil {
				one.source.replaces = original
			}
			one.source = original
		}
		if one.source != nil {
			one.source.bundle.composed = true
		}
		d.skills = append(d.skills, one)
	}
	if slices.ContainsFunc(d.skills, func(one *skill) bool { return one.source != nil }) {
		s.deliveries = append(s.deliveries, d)
	}
}

// forgetOverrides drops the files that were found as skills, but only stand in for another skill's text.
func (s *Suite) forgetOverrides() {
	for _, one := range s.skills {
		if one.replaces != nil {
			one.bundle.composed = true
		}
	}
	s.skills = slices.DeleteFunc(s.skills, func(one *skill) bool { return one.replaces != nil })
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

// labelDeliveries gives each delivered skill the label of its source. One with no source in the suite only competes.
func (s *Suite) labelDeliveries() {
	for _, d := range s.deliveries {
		for _, one := range d.skills {
			one.label = one.Plugin + ":" + one.Name()
			if one.source != nil && one.source.replaces == nil {
				one.label = one.source.label
			}
		}
	}
}

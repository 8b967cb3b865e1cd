package evalfile

import (
	"slices"
	"strings"

	"github.com/plugfest/plugfest/internal/plugin"
)

// A Skill is what eval files need to know of a skill.
type Skill struct {
	Plugin string // "" for a skill that is in no plugin
	// Names are those that it answers to. The first is the one that reports show.
	Names      []string
	ManualOnly bool
}

// SkillOf describes a reading of a skill. Clients disagree on whether the
// folder or the frontmatter names it, so both count.
func SkillOf(plug *plugin.Plugin, prompt *plugin.Prompt) *Skill {
	s := &Skill{ManualOnly: prompt.ManualOnly}
	if !plug.Loose {
		s.Plugin = plug.Name
	}
	for _, name := range []string{prompt.Name, prompt.Fields.Get("name").Str(), prompt.File.Parent.Name} {
		if name != "" && !slices.Contains(s.Names, name) {
			s.Names = append(s.Names, name)
		}
	}
	return s
}

// Name returns the name that reports show.
func (s *Skill) Name() string {
	if len(s.Names) == 0 {
		return ""
	}
	return s.Names[0]
}

// Is reports whether a spelling, name or plugin:name, means this skill.
func (s *Skill) Is(spelling string) bool {
	name, qualified := strings.CutPrefix(spelling, s.Plugin+":")
	return slices.Contains(s.Names, spelling) || qualified && s.Plugin != "" && slices.Contains(s.Names, name)
}

// isInOtherPlugin reports whether a spelling names another plugin than the one that this skill is in.
func (s *Skill) isInOtherPlugin(spelling string) bool {
	return s.Plugin != "" && strings.Contains(strings.TrimPrefix(spelling, s.Plugin+":"), ":")
}

// Resolve returns the skill that a spelling in s's eval file means, or nil.
// A neighbour in the same plugin wins over a namesake in another.
func (s *Skill) Resolve(spelling string, all []*Skill) *Skill {
	if s.Is(spelling) {
		return s
	}
	var found *Skill
	for _, other := range all {
		if other.Is(spelling) && (found == nil || found.Plugin != s.Plugin && other.Plugin == s.Plugin) {
			found = other
		}
	}
	return found
}

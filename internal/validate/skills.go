package validate

import (
	"path"
	"strings"

	"github.com/plugfest/plugfest/internal/diag"
	"github.com/plugfest/plugfest/internal/plugin"
	"github.com/plugfest/plugfest/internal/rule"
	"github.com/plugfest/plugfest/internal/syntax"
	"github.com/plugfest/plugfest/internal/target/read"
	"github.com/plugfest/plugfest/internal/target/read/locate"
	"github.com/plugfest/plugfest/internal/tree"
)

// A skill is one SKILL.md, with the targets that read it.
type skill struct {
	file    *tree.Node
	targets []string
	// reading is that of the first target which does not drop it.
	reading *plugin.Prompt
}

func skillsOf(readings []*plugin.Plugin) []*skill {
	var skills []*skill
	byFile := make(map[*tree.Node]*skill, len(readings[0].Prompts))
	for _, plug := range readings {
		for _, prompt := range plug.Prompts {
			if prompt.Kind != plugin.Skill {
				continue
			}
			s := byFile[prompt.File]
			if s == nil {
				s = &skill{file: prompt.File, reading: prompt, targets: make([]string, 0, len(readings))}
				byFile[prompt.File], skills = s, append(skills, s)
			}
			if s.targets = append(s.targets, plug.Target); s.reading.Status == plugin.Dropped {
				s.reading = prompt
			}
		}
	}
	return skills
}

// report returns a finding for every target that reads the skill.
func (s *skill) report(r *diag.Rule, at diag.Span, effect, format string, args ...any) *diag.Finding {
	f := diag.New(r, at, format, args...)
	for _, name := range s.targets {
		f.For(name, effect)
	}
	return f
}

// checkSkillFiles applies, once for all targets, the rules about what a skill refers to.
func checkSkillFiles(skills []*skill, plug *plugin.Plugin) []*diag.Finding {
	var findings []*diag.Finding
	for _, s := range skills {
		if link := s.file.LinkBelow(plug.Dir); link != nil && link.Link.Outside && !plug.Loose {
			pass := read.Pass{Target: s.targets[0]}
			findings = append(findings, locate.LinkLost(&pass, plug, link).As(diag.Warning).So("it leads out of the repository, so an install from git lacks it"))
		}
		if s.reading.Body.File != nil {
			findings = append(findings, deadLinks(s, plug)...)
		}
	}
	return findings
}

func deadLinks(s *skill, plug *plugin.Plugin) []*diag.Finding {
	dir := s.file.Parent
	leaves := func(link string) bool {
		return tree.Escapes(link) && tree.Escapes(path.Join(plug.Dir.Rel(dir), link))
	}
	var findings []*diag.Finding
	for _, link := range syntax.RelativeLinks(s.reading.Body, func(link string) bool {
		// A bare word, such as (url), is a placeholder. Around loose skills lies a project that we do not see.
		if !strings.ContainsAny(link, "./") || strings.Trim(link, ".") == "" || plug.Loose && leaves(link) {
			return false
		}
		return dir.Find(link) == nil || leaves(link)
	}) {
		cause := "does not exist"
		switch {
		case leaves(link.Path):
			cause = "is outside the plugin, and absent after an install"
		case dir.FindIgnored(link.Path) != nil:
			cause = "is ignored by git, and absent after an install"
		case dir.FindFold(link.Path) != nil:
			cause = "has another letter case on disk, and is not found on Linux"
		}
		findings = append(findings, s.report(rule.DeadLink, link.Span, "the model cannot follow the link", "%s %s", read.Quoted(link.Path), cause))
	}
	return findings
}

// checkRootedPaths reports scripts that a prompt reaches through a variable and the plugin lacks.
// Only a path into a folder that is there counts, since any other may be an example.
func checkRootedPaths(plug *plugin.Plugin) []*diag.Finding {
	var findings []*diag.Finding
	for _, prompt := range plug.Prompts {
		body := prompt.Body.Text()
		if plug.Loose || !strings.Contains(body, "}/") {
			continue
		}
		for v := range plugin.Variables(body) {
			from := plug.Dir
			if v.Meaning == plugin.SkillDir {
				from = prompt.File.Parent
			} else if v.Meaning != plugin.Root {
				continue
			}
			_, end := read.QuoteRange(body, syntax.VariableUse{End: v.End})
			rel := strings.TrimRight(body[v.End:end], ".")
			if folder := from.Find(path.Dir(rel)); folder.IsDir() && folder != from && path.Ext(rel) != "" && from.Find(rel) == nil {
				at := prompt.Body.File.Span(prompt.Body.Start+v.Start, prompt.Body.Start+v.End+len(rel))
				findings = append(findings, diag.New(rule.DeadLink, at, "%s does not exist", read.Quoted(rel[1:])).For(plug.Target, "the model is sent to a file that is not there"))
			}
		}
	}
	return findings
}

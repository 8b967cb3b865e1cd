package validate

import (
	"github.com/plugfest/plugfest/internal/diag"
	"github.com/plugfest/plugfest/internal/plugin"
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

// checkSkillFiles reports, once for all targets, the skills that a link takes out of the repository.
func checkSkillFiles(skills []*skill, plug *plugin.Plugin) []*diag.Finding {
	var findings []*diag.Finding
	for _, s := range skills {
		if link := s.file.LinkBelow(plug.Dir); link != nil && link.Link.Outside && !plug.Loose {
			pass := read.Pass{Target: s.targets[0]}
			findings = append(findings, locate.LinkLost(&pass, plug, link).As(diag.Warning).So("it leads out of the repository, so an install from git lacks it"))
		}
	}
	return findings
}

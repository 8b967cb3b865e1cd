package validate

import (
	"sync"

	"github.com/plugfest/plugfest/internal/diag"
	"github.com/plugfest/plugfest/internal/discover"
	"github.com/plugfest/plugfest/internal/eval/evalfile"
	"github.com/plugfest/plugfest/internal/plugin"
	"github.com/plugfest/plugfest/internal/target/read"
)

// An evalFile is a skill's cases, kept until every unit has been read, since a chain may cross plugins.
type evalFile struct {
	*evalfile.File
	targets []string
}

func (c *checker) readEvals(skills []promptFile, plug *plugin.Plugin) []evalFile {
	var files []evalFile
	for _, s := range skills {
		if node := s.file.Parent.FindIgnored(evalfile.Path); node != nil {
			files = append(files, evalFile{evalfile.Read(node, evalfile.SkillOf(plug, s.prompt)), s.targets()})
		} else if c.settings.Profile == ProfileStrict && s.prompt.Fields.Get(read.ManualOnlyKey).False() {
			missing := evalfile.Missing(evalfile.SkillOf(plug, s.prompt), s.prompt.FieldAt(read.ManualOnlyKey))
			files = append(files, evalFile{&evalfile.File{Findings: []*diag.Finding{missing}}, s.targets()})
		}
	}
	return files
}

// checkEvals finishes the files' checks. Only a chain makes it read the units again, those out of focus too.
func (c *checker) checkEvals(files []evalFile, scan *discover.Scan) []*diag.Finding {
	everySkill := sync.OnceValue(func() (all []*evalfile.Skill) {
		for _, unit := range scan.Units {
			readings := make([]*plugin.Plugin, len(unit.Targets))
			for i, t := range unit.Targets {
				readings[i], _ = unit.Read(t)
			}
			for _, s := range promptFiles(readings, isSkill) {
				all = append(all, evalfile.SkillOf(readings[0], s.prompt))
			}
		}
		return all
	})
	var findings []*diag.Finding
	for _, file := range files {
		file.CheckLinks(everySkill, len(scan.Marketplaces) == 0)
		for _, f := range file.Findings {
			if c.settings.Profile == ProfileStrict && f.Rule == evalfile.RuleCoverage {
				f.As(diag.Error)
			}
			for _, name := range file.targets {
				f.For(name, "")
			}
		}
		findings = append(findings, file.Findings...)
	}
	return findings
}

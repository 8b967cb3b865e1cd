package pi

import (
	"cmp"

	"github.com/plugfest/plugfest/internal/diag"
	"github.com/plugfest/plugfest/internal/plugin"
	"github.com/plugfest/plugfest/internal/rule"
	"github.com/plugfest/plugfest/internal/syntax"
	"github.com/plugfest/plugfest/internal/target/read"
	"github.com/plugfest/plugfest/internal/target/read/check"
	"github.com/plugfest/plugfest/internal/target/read/readprompt"
	"github.com/plugfest/plugfest/internal/tree"
)

var skills = readprompt.SkillDialect{Nested: true, AnyDepth: true, SingleFiles: true, Variables: []string{}, Read: readSkill}

var frontmatter = syntax.Dialect{
	Fences: syntax.Leading, ReadsBareCR: true, Refuses: syntax.Repeats | syntax.Unindented, IgnoresMerges: true,
}

func readSkill(p *read.Pass, _ *plugin.Plugin, file *tree.Node) *plugin.Prompt {
	skill, front := readprompt.Open(p, plugin.Skill, file.Parent.Name, file, frontmatter)
	if front == nil || read.Each(read.DroppingUntranslatable(&skill.Component), faults(p, front)...) {
		return skill
	}
	readprompt.SilentCuts(p, skill, front)
	skill.Fields = readprompt.AsNpmYAML(front)
	skill.Name = cmp.Or(skill.Fields.Get("name").Str(), skill.Name)
	skill.ManualOnly = skill.Fields.Get(read.ManualOnlyKey).True()
	readprompt.Describe(p, skill, syntax.String)
	readprompt.IgnoresManualOnly(p, skill, "write true, without quotes")
	return skill
}

// faults reports why pi's parser refuses a file's frontmatter.
func faults(p *read.Pass, front *syntax.Frontmatter) []*diag.Finding {
	findings := append(readprompt.Trouble(p, front), check.Repeated(p, front.Fields, check.AnyKey)...)
	for _, err := range readprompt.TabsAfterBlocks(front) {
		findings = append(findings, p.Add(err.Finding(rule.FrontmatterYAML)))
	}
	return findings
}

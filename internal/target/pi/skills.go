package pi

import (
	"cmp"
	"strings"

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
	if front.Fields == nil || front.Fields.Marks&syntax.TabLine == 0 {
		return findings
	}
	for _, m := range front.Fields.Members {
		if at, found := tabInBlock(m.Value, front.Block); found {
			findings = append(findings, p.Report(rule.FrontmatterYAML, at, "invalid YAML: a blank line holds a tab").Help("remove the tab"))
		}
	}
	return findings
}

// tabInBlock finds a blank line that starts with a tab, inside a block scalar or just after it.
func tabInBlock(value *syntax.Value, block diag.Span) (at diag.Span, found bool) {
	if strings.IndexAny(value.Span.Text(), "|>") != 0 {
		return at, false
	}
	after := block.File.Text[min(value.Span.End, block.End):block.End]
	blanks := len(after) - len(strings.TrimLeft(after, " \t\r\n"))
	whole := block.File.Span(value.Span.Start, value.Span.End+blanks)
	i := strings.Index(whole.Text(), "\n\t")
	return block.File.Line(whole.Start + i + 1), i >= 0
}

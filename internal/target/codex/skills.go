package codex

import (
	"cmp"
	"strings"
	"unicode/utf8"

	"github.com/plugfest/plugfest/internal/diag"
	"github.com/plugfest/plugfest/internal/plugin"
	"github.com/plugfest/plugfest/internal/rule"
	"github.com/plugfest/plugfest/internal/syntax"
	"github.com/plugfest/plugfest/internal/target/portable"
	"github.com/plugfest/plugfest/internal/target/read"
	"github.com/plugfest/plugfest/internal/target/write"
	"github.com/plugfest/plugfest/internal/tree"
)

const (
	// About this many characters of a package's skill reach the model.
	maxPackageSkill = 8000
	// A command is skipped if the skill made of it would be larger, in bytes.
	maxCommandSkill = 4000
	policyPath      = "agents/openai.yaml"
)

var (
	legacySkills  = read.SkillDialect{Nested: true, Inner: true, Top: read.TopLoadsToo, Read: readSkill}
	packageSkills = read.SkillDialect{Top: read.TopIgnored, Read: readPackageSkill}
	frontmatter   = syntax.Dialect{RejectBOM: true, RejectInvalidUTF8: true, Repair: repairLine}
)

// repairLine is Codex's second try at YAML: it quotes one-line values that hold a colon or open badly.
func repairLine(line string) string {
	key, rest, _ := strings.Cut(line, ":")
	value := strings.TrimLeft(rest, " \t")
	if value == "" || value == rest || strings.TrimSpace(key) == "" || strings.ContainsAny(value[:1], `"'|>`) {
		return line
	}
	value, _, _ = strings.Cut(value, " #")
	if value = strings.TrimSpace(value); strings.Contains(value, ": ") || strings.ContainsAny(value[:1], "[{@`") && !syntax.ValidYAML(value) {
		return key + ": " + syntax.QuoteYAML(value)
	}
	return line
}

func readSkill(p *read.Pass, _ *plugin.Plugin, file *tree.Node) *plugin.Prompt {
	skill, ok := p.StrictPrompt(plugin.Skill, file.Parent.Name, file, frontmatter)
	if !ok {
		return skill
	}
	fields, drop := skill.Fields, func(f *diag.Finding) { read.Drop(&skill.Component, f) }
	read.Each(drop, p.Repeated(fields, func(key string) bool { return key == "name" || key == "description" || key == "metadata" })...)
	read.Each(drop, p.Type(fields, "name", syntax.String, syntax.Number, syntax.Bool, syntax.Null), p.Type(fields, "metadata", syntax.Object, syntax.Null))
	if skill.Name = cmp.Or(read.OneLine(fields.Get("name").Scalar()), skill.Name); utf8.RuneCountInString(skill.Name) > portable.MaxName {
		drop(p.Report(rule.NameInvalid, skill.FieldAt("name"), "the name %s is not allowed", read.Quoted(skill.Name)).Help("use at most %d characters", portable.MaxName))
	}
	skill.ManualOnly = forbidsImplicit(file.Parent)
	p.Describe(skill, syntax.String, syntax.Number, syntax.Bool)
	skill.Description = read.OneLine(skill.Description)
	if len(skill.Description) > portable.MaxDescription && utf8.RuneCountInString(skill.Description) > portable.MaxDescription {
		skill.Description = string([]rune(skill.Description)[:portable.MaxDescription-3]) + "..."
		p.LongDescription(skill, portable.MaxDescription).As(diag.Note).So("where descriptions are sent at all, it is cut at 1024")
	}
	p.IgnoresManualOnly(skill, "set policy.allow_implicit_invocation: false in the skill's "+policyPath)
	return skill
}

func readPackageSkill(p *read.Pass, plug *plugin.Plugin, file *tree.Node) *plugin.Prompt {
	skill := readSkill(p, plug, file)
	if skill.Status != plugin.Dropped && isCut(file.Blob) {
		read.Degrade(&skill.Component, p.Report(rule.SkillBodyCut, skill.At, "the skill is longer than %d characters", maxPackageSkill).
			Help("move detail into files beside it, or use the legacy layout"), "in a package the model gets only its start")
	}
	return skill
}

func isCut(skill *tree.Blob) bool {
	return len(skill.Text()) > maxPackageSkill && utf8.RuneCountInString(skill.Text()) > maxPackageSkill
}

// policy returns a skill's agents/openai.yaml, or nil.
func policy(blob *tree.Blob) *syntax.Value {
	if blob == nil {
		return nil
	}
	file, err := blob.Read()
	if err != nil {
		return nil
	}
	value, _ := syntax.ParseYAML(file) // Codex passes over a broken one too
	return value
}

func forbidsImplicit(dir *tree.Node) bool {
	file := dir.Find(policyPath)
	return file != nil && policy(file.Blob).Get("policy").Get("allow_implicit_invocation").False()
}

// readCommand follows the install step that turns simple commands into skills.
func readCommand(p *read.Pass, found read.Listed) *plugin.Prompt {
	command, front := p.Prompt(plugin.Command, strings.ReplaceAll(found.Stem, "/", ":"), found.File, syntax.Dialect{})
	if front == nil {
		return command
	}
	command.Summary = command.Fields.Get("description").Str()
	if why := whySkipped(command); why != "" {
		f := p.Report(rule.CommandSkipped, command.At, "only simple commands become skills, and this one %s", why).As(diag.Note).Help("plugfest build turns any command into a skill")
		read.Drop(&command.Component, f)
		return command
	}
	command.Name = "source-command-" + write.Slug(found.Stem)
	read.List(command, read.OneLine(command.Summary))
	return command
}

func whySkipped(command *plugin.Prompt) string {
	const wrapping = 200 // about what Codex puts around the body
	body := command.Body.Text()
	switch {
	case command.Summary == "":
		return "has no description that can be read"
	case len(body)+len(command.Summary)+wrapping > maxCommandSkill:
		return "is too long"
	case strings.Contains(body, write.AllArguments), strings.Contains(body, "!`"), strings.Contains(body, "{{") && strings.Contains(body, "}}"):
		return "has placeholders"
	}
	for word := range strings.FieldsSeq(body) {
		if i := strings.IndexByte(word, '$'); len(word) > 1 && word[0] == '@' || i >= 0 && i+1 < len(word) && word[i+1] >= '0' && word[i+1] <= '9' {
			return "has placeholders"
		}
	}
	return ""
}

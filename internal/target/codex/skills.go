package codex

import (
	"cmp"
	"strings"
	"unicode"
	"unicode/utf8"

	"github.com/plugfest/plugfest/internal/diag"
	"github.com/plugfest/plugfest/internal/plugin"
	"github.com/plugfest/plugfest/internal/rule"
	"github.com/plugfest/plugfest/internal/syntax"
	"github.com/plugfest/plugfest/internal/target/portable"
	"github.com/plugfest/plugfest/internal/target/read"
	"github.com/plugfest/plugfest/internal/target/read/check"
	"github.com/plugfest/plugfest/internal/target/read/readprompt"
	"github.com/plugfest/plugfest/internal/tree"
)

const (
	// About this many characters of a package's skill reach the model.
	maxPackageSkill = 8000
	policyPath      = "agents/openai.yaml"
	// implicitKey, under policy in that file, says whether the model may use the skill unasked.
	implicitKey = "allow_implicit_invocation"
)

var (
	legacySkills = readprompt.SkillDialect{
		Nested: true, Inner: true, Modules: true, Top: readprompt.TopLoadsToo, Variables: []string{}, Read: readSkill,
	}
	packageSkills = readprompt.SkillDialect{Top: readprompt.TopIgnored, Variables: []string{}, Read: readPackageSkill}
	frontmatter   = syntax.Dialect{
		Fences: syntax.Padded, RejectBOM: true, RejectInvalidUTF8: true, Refuses: syntax.LibYAML, IgnoresMerges: true,
		Repairs: []syntax.Repair{repair},
	}
)

// repair is Codex's second try at YAML. Outside block scalars, it quotes the values that hold a colon or open badly.
func repair(lines []string) {
	blockIndent := -1
	for i, line := range lines {
		indent := len(line) - len(strings.TrimLeft(line, " "))
		if blockIndent >= 0 && (indent > blockIndent || strings.TrimSpace(line) == "") {
			continue
		}
		blockIndent = -1
		key, rest, _ := strings.Cut(line, ":")
		if strings.TrimSpace(key) == "" || strings.TrimLeftFunc(rest, unicode.IsSpace) == rest {
			continue
		}
		switch value := strings.TrimSpace(rest[:beforeComment(rest)]); {
		case value == "", value[0] == '"', value[0] == '\'':
		case value[0] == '|', value[0] == '>':
			blockIndent = indent
		case strings.Contains(read.OneLine(value), ": "), strings.ContainsAny(value[:1], "[{@`") && !syntax.ValidYAML(value):
			lines[i] = key + ": " + syntax.QuoteYAML(value)
		}
	}
}

func beforeComment(text string) int {
	afterSpace := false
	for i, r := range text {
		if r == '#' && afterSpace {
			return i
		}
		afterSpace = unicode.IsSpace(r)
	}
	return len(text)
}

// asWritten returns a scalar's text. Codex asks its parser for strings, so True stays True.
func asWritten(v *syntax.Value) string {
	if raw := v.At().Text(); v.Is(syntax.Bool) && len(raw) >= len(v.Text) && strings.EqualFold(raw[len(raw)-len(v.Text):], v.Text) {
		return raw[len(raw)-len(v.Text):]
	}
	return read.OneLine(v.Scalar())
}

// listedText returns a description as the listing has it.
func listedText(text string) string {
	if len(text) > portable.MaxDescription && utf8.RuneCountInString(text) > portable.MaxDescription {
		return string([]rune(text)[:portable.MaxDescription-3]) + "..."
	}
	return text
}

func readSkill(p *read.Pass, _ *plugin.Plugin, file *tree.Node) *plugin.Prompt {
	skill, ok := readprompt.OpenStrictly(p, plugin.Skill, file.Parent.Name, file, frontmatter)
	if !ok {
		return skill
	}
	// A description of the wrong type sets off the repair too.
	if value := skill.Fields.Get("description"); value.Is(syntax.Object, syntax.Array) {
		if raw := value.Span.Text(); strings.IndexAny(raw, "[{") == 0 && strings.Contains(raw, ": ") && !strings.Contains(raw, "\n") {
			skill.Fields = skill.Fields.Clone().Set("description", &syntax.Value{Kind: syntax.String, Text: raw, Span: value.Span})
		}
	}
	fields, drop := skill.Fields, read.Dropping(&skill.Component)
	read.Each(drop, check.Repeated(p, fields, func(key string) bool {
		return key == "name" || key == "description" || key == "metadata"
	})...)
	read.Each(drop,
		check.Type(p, fields, "name", syntax.String, syntax.Number, syntax.Bool, syntax.Null),
		check.Type(p, fields, "metadata", syntax.Object, syntax.Null),
		check.Type(p, fields.Get("metadata"), "short-description", syntax.String, syntax.Number, syntax.Bool, syntax.Null),
	)
	skill.Name = cmp.Or(asWritten(fields.Get("name")), skill.Name)
	if utf8.RuneCountInString(skill.Name) > portable.MaxName {
		f := p.Report(rule.NameInvalid, skill.FieldAt("name"), "the name %s is not allowed", read.Quoted(skill.Name)).
			Help("use at most %d characters", portable.MaxName)
		drop(f)
	}
	readPolicy(p, skill)
	readprompt.Describe(p, skill, syntax.String, syntax.Number, syntax.Bool)
	whole := asWritten(fields.Get("description"))
	skill.Description = listedText(whole)
	if skill.Description != whole {
		readprompt.LongDescription(p, skill, portable.MaxDescription).
			As(diag.Note).So("where descriptions are sent at all, it is cut at 1024")
	}
	readprompt.IgnoresManualOnly(p, skill, "set policy.allow_implicit_invocation: false in the skill's "+policyPath)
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

// parsePolicy returns what a skill's agents/openai.yaml holds, or nil.
func parsePolicy(blob *tree.Blob) *syntax.Value {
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

// readPolicy takes the switch that makes a skill manual-only, and reports one that is meant to and does not.
func readPolicy(p *read.Pass, skill *plugin.Prompt) {
	const effect = "the model is still offered the skill"
	node := skill.File.Parent.Find(policyPath)
	if !node.IsFile() {
		return
	}
	file, err := node.Blob.Read()
	if err != nil {
		return
	}
	settings, fault := syntax.ParseYAML(file)
	skill.ManualOnly = settings.Get("policy").Get(implicitKey).False()
	switch {
	case fault != nil && strings.Contains(file.Text, implicitKey):
		read.Degrade(&skill.Component, p.Add(fault.Finding(rule.ManualOnlyLost)), "the file is ignored, and "+effect)
	case settings.Get(implicitKey).False() && !skill.ManualOnly:
		f := p.Report(rule.ManualOnlyLost, settings.KeyAt(implicitKey), "%s is not under policy", implicitKey).Help("indent it below a line policy:")
		read.Degrade(&skill.Component, f, effect)
	}
}

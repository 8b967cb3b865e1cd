package portable

import (
	"slices"
	"strings"
	"unicode"
	"unicode/utf8"

	"github.com/plugfest/plugfest/internal/diag"
	"github.com/plugfest/plugfest/internal/plugin"
	"github.com/plugfest/plugfest/internal/rule"
	"github.com/plugfest/plugfest/internal/syntax"
	"github.com/plugfest/plugfest/internal/target/read"
	"github.com/plugfest/plugfest/internal/target/read/check"
	"github.com/plugfest/plugfest/internal/target/read/readprompt"
	"github.com/plugfest/plugfest/internal/target/write"
	"github.com/plugfest/plugfest/internal/tree"
)

// The limits of the Agent Skills specification, in code points.
const (
	MaxName          = 64
	MaxDescription   = 1024
	maxCompatibility = 500
)

// ReadSkill reads a SKILL.md by the Agent Skills specification's rules for name and description.
// ok is false if the frontmatter cannot be read.
func ReadSkill(p *read.Pass, plug *plugin.Plugin, file *tree.Node, dialect syntax.Dialect) (skill *plugin.Prompt, ok bool) {
	folder := file.Parent.Name
	skill, ok = readprompt.OpenStrictly(p, plugin.Skill, folder, file, dialect)
	if !ok {
		return skill, false
	}
	drop := read.Dropping(&skill.Component)
	name := skill.Fields.Get("name")
	switch {
	case read.Each(drop, check.Required(p, skill.Fields, "name", syntax.String)):
	case !validName(name.Text):
		drop(check.BadName(p, name, "at most 64 lower-case letters and digits, with single hyphens between"))
	case name.Text != folder && (plug.Loose || file.Parent != plug.Dir):
		drop(check.FolderMismatch(p, name, folder))
	}
	read.Each(drop, check.Repeated(p, skill.Fields, check.AnyKey)...)
	readprompt.Describe(p, skill, syntax.String)
	readprompt.DropLongDescription(p, skill, utf8.RuneCountInString(skill.Summary), MaxDescription)
	return skill, true
}

func validName(name string) bool {
	ascii := strings.Map(func(r rune) rune {
		if r >= utf8.RuneSelf && (unicode.IsLetter(r) || unicode.IsDigit(r)) && unicode.ToLower(r) == r {
			return 'a'
		}
		return r
	}, name)
	return len(ascii) <= MaxName && read.Kebab(ascii, "")
}

// CheckOptional applies the specification's rules for the optional keys.
func CheckOptional(p *read.Pass, skill *plugin.Prompt) {
	fields := skill.Fields
	drop := read.Dropping(&skill.Component)
	read.Each(drop,
		check.Type(p, fields, "license", syntax.String),
		check.Type(p, fields, "compatibility", syntax.String),
		check.Type(p, fields, "metadata", syntax.Object),
	)
	value := fields.Get("compatibility")
	if value.Is(syntax.String) && (value.Text == "" || utf8.RuneCountInString(value.Text) > maxCompatibility) {
		drop(p.Report(rule.FieldValue, value.Span, "compatibility must have 1 to %d characters", maxCompatibility))
	}
	lenient := func(f *diag.Finding) {
		f.As(diag.Warning).So("the specification forbids it, though its reference validator lets it pass")
	}
	read.Each(lenient, check.Type(p, fields, "allowed-tools", syntax.String))
	if fields.Get("metadata").Is(syntax.Object) {
		read.Each(lenient, check.Strings(p, fields, "metadata", syntax.Object))
	}
}

// TrimSkill leaves only the specification's six keys, in its types.
func TrimSkill(o *write.Output, prompt *plugin.Prompt, fields *syntax.Value) {
	kept := fields.Pick("name", "description")
	kept.SetString("license", fields.Get("license").Scalar())
	kept.SetString("compatibility", diag.Clip(fields.Get("compatibility").Scalar(), maxCompatibility))
	kept.SetString("allowed-tools", strings.Join(read.ToolNames(fields.Get("allowed-tools")), " "))
	metadata := fields.Get("metadata").Clone()
	for _, m := range fields.Members {
		if !slices.Contains([]string{"name", "description", "license", "compatibility", "allowed-tools", "metadata"}, m.Key) {
			metadata.Members = append(metadata.Members, m)
			o.Record(&prompt.Component, write.Translated)
		}
	}
	metadata = syntax.Merge(metadata.Clone(), fields.Get("metadata").Clone()) // the author's own keys win
	for i, m := range metadata.Members {
		metadata.Members[i].Value = flat(m.Value)
	}
	fields.Members = kept.Set("metadata", metadata.OrNil()).Members
}

// flat returns a value as the string that metadata must hold.
func flat(v *syntax.Value) *syntax.Value {
	if v.Is(syntax.Array, syntax.Object) {
		return syntax.NewString(read.OneLine(v.JSON()))
	}
	return syntax.NewString(v.Text)
}

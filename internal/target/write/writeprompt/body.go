package writeprompt

import (
	"path"
	"path/filepath"
	"strings"

	"github.com/plugfest/plugfest/internal/diag"
	"github.com/plugfest/plugfest/internal/plugin"
	"github.com/plugfest/plugfest/internal/rule"
	"github.com/plugfest/plugfest/internal/syntax"
	"github.com/plugfest/plugfest/internal/target/read"
	"github.com/plugfest/plugfest/internal/target/write"
	"github.com/plugfest/plugfest/internal/tree"
)

// A BodyStyle is how instructions can refer to the plugin's files in a target.
type BodyStyle struct {
	Variables []string // those that the client expands in a body
	// Root, if set, is a fixed spelling of the plugin's folder, for want of a variable.
	Root string
	// Located says that the model is told where the file is, so that relative paths work.
	Located bool
}

const relativePathsNote = "\n> Paths here that start with ./ or ../ lead from this file's folder. Make them absolute before you use them.\n"

// Body returns a prompt's instructions for a file at rel, with its variables
// and relative links made to work there. What cannot be is reported.
func Body(o *write.Output, prompt *plugin.Prompt, rel string, style BodyStyle) string {
	body := relink(o, prompt, rel)
	if prompt.Target == o.Target && o.Own != nil && rel == o.SourcePath(prompt) {
		return body
	}
	relative := false
	lost := map[plugin.Meaning]bool{}
	body = plugin.Expand(body, func(v plugin.Variable) (string, bool) {
		isPlugins := v.Meaning != plugin.Environment && v.Meaning != plugin.Separator && !plugin.IsWidespread(v.Name)
		if !isPlugins || !v.Braced && v.Meaning != plugin.Root {
			return "", false
		}
		with, isRelative := bodyVariable(o, prompt, rel, style, v, body[v.End:])
		relative = relative || isRelative
		if with == "" && !lost[v.Meaning] {
			lost[v.Meaning] = true
			written := body[v.Start:v.End]
			o.Degrade(&prompt.Component, rule.VariableLost, prompt.Body.Find(written),
				"%s is not expanded in the %s's text", written, prompt.Kind).
				So("the model sees it as written")
		}
		return with, with != ""
	})
	if relative {
		return relativePathsNote + body
	}
	return body
}

func bodyVariable(
	o *write.Output, prompt *plugin.Prompt, rel string, style BodyStyle, v plugin.Variable, after string,
) (with string, relative bool) {
	if v.Meaning == plugin.UserOption {
		if option := o.Source.Option(v.Name); option != nil && !option.Sensitive && option.Default.Scalar() != "" {
			o.Degrade(&prompt.Component, rule.VariableLost, prompt.Body.Find("${user_config."+v.Name), "the user cannot set the option %s",
				v.Name).So("its default is written in")
			return option.Default.Text, false
		}
		return "", false
	}
	if own := read.Spelling(style.Variables, v.Meaning); own != "" {
		return own, false
	}
	root := read.Spelling(style.Variables, plugin.Root) + style.Root
	switch {
	case v.Meaning == plugin.SkillDir && root != "":
		return root + "/" + path.Dir(rel), false
	case v.Meaning == plugin.SkillDir && style.Located:
		return ".", true
	case v.Meaning == plugin.Root && root != "":
		return root, false
	case v.Meaning == plugin.Root && style.Located && leadsToFile(o, after):
		return write.Up(path.Dir(rel)), true
	}
	return "", false
}

// leadsToFile tells a use of the root variable from prose about it, by whether the plugin has what follows.
func leadsToFile(o *write.Output, after string) bool {
	rest, ok := strings.CutPrefix(strings.TrimPrefix(after, `"`), "/")
	first, _, _ := strings.Cut(write.LeadingPath(rest), "/")
	return ok && o.Source.Dir.Child(strings.TrimRight(first, ".")) != nil
}

// relink keeps the links of a prompt that moves pointing at the same files.
func relink(o *write.Output, prompt *plugin.Prompt, rel string) string {
	from := o.SourcePath(prompt)
	if from == "" || prompt.Text != "" || path.Dir(from) == path.Dir(rel) {
		return prompt.Instructions()
	}
	var edits []diag.Edit
	for _, link := range syntax.RelativeLinks(prompt.Body, func(link string) bool {
		movesAlong := prompt.Kind == plugin.Skill && !tree.Escapes(link)
		return !movesAlong && o.Source.Files[path.Join(path.Dir(from), link)] != nil
	}) {
		if back, err := filepath.Rel(path.Dir(rel), path.Dir(from)); err == nil {
			at := diag.Span{Start: link.Span.Start - prompt.Body.Start, End: link.Span.End - prompt.Body.Start}
			edits = append(edits, diag.Edit{Span: at, Text: path.Join(filepath.ToSlash(back), link.Span.Text())})
		}
	}
	return diag.Apply(prompt.Body.Text(), edits)
}

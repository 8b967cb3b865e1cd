package writeprompt

import (
	"path"
	"strings"

	"github.com/plugfest/plugfest/internal/plugin"
	"github.com/plugfest/plugfest/internal/rule"
	"github.com/plugfest/plugfest/internal/target/read"
	"github.com/plugfest/plugfest/internal/target/read/reference"
	"github.com/plugfest/plugfest/internal/target/write"
)

// A BodyStyle is how instructions can refer to the plugin's files in a target.
type BodyStyle struct {
	Variables []string // those that the client expands in a body
	// Root, if set, is a fixed spelling of the plugin's folder, for want of a variable.
	Root string
	// Located says that the model is told where the file is, so that relative paths work.
	Located      bool
	Placeholders Placeholders
}

// Body returns a prompt's instructions for a file at rel. Its names, paths, variables and
// placeholders are made to work there, and what cannot be is reported. Its prose stays as it is.
func Body(o *write.Output, prompt *plugin.Prompt, rel string, style BodyStyle) string {
	if o.Peers == nil {
		return prompt.Instructions() // this is the trial that gives out names and paths
	}
	r := newPromptRewriter(o, prompt, rel, style)
	r.rewriteReferences()
	r.rewriteIncludes()
	r.reportImports()
	r.reportUnescapedArguments()
	if prompt.Target != o.Target || o.Own == nil || rel != o.SourcePath(prompt) {
		r.rewriteVariables()
	}
	body := r.withPathsNote(r.edited())
	return r.withNotes(translatePlaceholders(o, prompt, body, style.Placeholders))
}

func (r *rewriter) rewriteVariables() {
	text := r.text.Text
	lost := map[plugin.Meaning]bool{}
	for v := range plugin.Variables(text) {
		isPlain := v.Meaning == plugin.Environment || v.Meaning == plugin.Separator || !v.Braced && v.Meaning != plugin.Root
		if isPlain || plugin.IsWidespread(v.Name) {
			continue
		}
		ref := reference.Ref{Start: v.Start, End: v.End}
		if with := r.spellVariable(v); with != "" {
			r.replace(ref, with)
		} else if !lost[v.Meaning] {
			lost[v.Meaning] = true
			r.degrade(rule.VariableLost, ref, "%s is not expanded in the %s's text", r.text.Written(ref), r.prompt.Kind).
				So("the model sees it as written")
		}
	}
}

// spellVariable returns what stands for a variable in the target, or "".
func (r *rewriter) spellVariable(v plugin.Variable) string {
	if v.Meaning == plugin.UserOption {
		return r.optionDefault(v)
	}
	if own := read.Spelling(r.style.Variables, v.Meaning); own != "" {
		return own
	}
	root := r.style.root()
	switch {
	case v.Meaning == plugin.SkillDir && root != "":
		return root + "/" + path.Dir(r.to)
	case v.Meaning == plugin.SkillDir && r.style.Located:
		return r.locate(v, r.ownFolder(v))
	case v.Meaning == plugin.Root && root != "":
		return root
	case v.Meaning == plugin.Root && r.style.Located && leadsToFile(r.o, r.text.Text[v.End:]):
		return r.locate(v, write.Up(path.Dir(r.to)))
	}
	return ""
}

// pathAfter returns what the built text has after a variable, from the slash on, or "" if no path follows.
func (r *rewriter) pathAfter(v plugin.Variable) string {
	start := v.End + len("/")
	if strings.HasPrefix(r.text.Text[v.End:], `"`) {
		start++
	}
	if rel, found := r.rootedPaths[start]; found {
		return "/" + rel
	}
	return ""
}

// ownFolder spells the text's own folder so that a path from it cannot be mistaken for one of the user's.
func (r *rewriter) ownFolder(v plugin.Variable) string {
	if rest := r.pathAfter(v); len(rest) > len("/") && !r.plainPaths["."+rest] {
		return "."
	}
	return "../" + path.Base(path.Dir(r.to))
}

// locate notes the relative path that comes of writing a folder for a variable, and returns that folder.
func (r *rewriter) locate(v plugin.Variable, folder string) string {
	r.notes.relativePaths = append(r.notes.relativePaths, inCode(folder+r.pathAfter(v)))
	return folder
}

// root returns the target's spelling of the plugin's folder, or "".
func (style BodyStyle) root() string { return read.Spelling(style.Variables, plugin.Root) + style.Root }

func (r *rewriter) optionDefault(v plugin.Variable) string {
	option := r.o.Source.Option(v.Name)
	if option == nil || option.Sensitive || option.Default.Scalar() == "" {
		return ""
	}
	at := r.prompt.Body.Find("${user_config." + v.Name)
	r.o.Degrade(&r.prompt.Component, rule.VariableLost, at, "the user cannot set the option %s", v.Name).So("its default is written in")
	return option.Default.Text
}

// leadsToFile tells a use of the root variable from prose about it, by whether the plugin has what follows.
func leadsToFile(o *write.Output, after string) bool {
	rest, ok := strings.CutPrefix(strings.TrimPrefix(after, `"`), "/")
	first, _, _ := strings.Cut(write.LeadingPath(rest), "/")
	return ok && o.Source.Dir.Child(strings.TrimRight(first, ".")) != nil
}

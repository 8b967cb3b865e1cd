package extension

import (
	"path"
	"strings"

	"github.com/plugfest/plugfest/internal/diag"
	"github.com/plugfest/plugfest/internal/plugin"
	"github.com/plugfest/plugfest/internal/rule"
	"github.com/plugfest/plugfest/internal/syntax"
	"github.com/plugfest/plugfest/internal/target/read"
	"github.com/plugfest/plugfest/internal/target/read/locate"
	"github.com/plugfest/plugfest/internal/target/read/readprompt"
	"github.com/plugfest/plugfest/internal/target/write"
	"github.com/plugfest/plugfest/internal/target/write/writeprompt"
)

// ContextKey is the manifest's key for the files that go to the model in every session.
const ContextKey = "contextFileName"

// ReadContext adds the context files as rules: those that the manifest names, or else the usual one.
func ReadContext(p *read.Pass, plug *plugin.Plugin, usual string) {
	files := locate.Present(plug.Dir.Child(usual))
	if declared := plug.Manifest.Get(ContextKey); declared != nil {
		files = locate.Paths(p, plug.Dir, declared)
	}
	for _, file := range files {
		context, front := readprompt.Open(p, plugin.Rule, strings.TrimSuffix(file.Name, ".md"), file, syntax.Dialect{})
		context.Listed = front != nil
		plug.Prompts = append(plug.Prompts, context)
	}
	locate.Replaced(p, plug, ContextKey, usual)
}

// ContextPath returns the context file that a build adds to: the first that a manifest names, or else the usual one.
func ContextPath(manifest *syntax.Value, usual string) string {
	if declared := manifest.Get(ContextKey).Strings(); declared != nil {
		return path.Clean(declared[0])
	}
	return usual
}

// AddToContext writes rules as sections of the context file at rel.
func (h Home) AddToContext(o *write.Output, rel string, rules []*plugin.Prompt) {
	if len(rules) == 0 {
		return
	}
	var added strings.Builder
	var origin diag.Span
	for _, prompt := range rules {
		origin = prompt.At
		writeprompt.Place(o, rel, prompt, write.Translated)
		added.WriteString("\n## " + read.OneLine(prompt.Name) + "\n\n")
		if condition := condition(prompt); condition != "" {
			o.Degrade(&prompt.Component, rule.FieldIgnored, prompt.At, "the rule %s applies only at times", read.Quoted(prompt.Name)).
				So("it is always in the context, with its condition in words")
			added.WriteString("Apply this section only " + condition + "\n\n")
		}
		added.WriteString(strings.TrimSpace(writeprompt.Body(o, prompt, rel, writeprompt.BodyStyle{Root: h.Root(o)})) + "\n")
	}
	added.WriteString(h.LinkNote(o, added.String()))
	held := ""
	if blob := o.Files[rel]; blob != nil {
		held = blob.Text()
	}
	o.Put(rel, strings.TrimLeft(held+added.String(), "\n"), origin)
}

func condition(prompt *plugin.Prompt) string {
	switch prompt.Trigger {
	case plugin.OnGlob:
		return "when working on files that match " + strings.Join(prompt.Globs, ", ") + "."
	case plugin.OnRequest:
		return "when this fits: " + read.OneLine(writeprompt.Summary(prompt))
	default:
		return ""
	}
}

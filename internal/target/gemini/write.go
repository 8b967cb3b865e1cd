package gemini

import (
	"cmp"
	"path"
	"strings"

	"github.com/plugfest/plugfest/internal/diag"
	"github.com/plugfest/plugfest/internal/plugin"
	"github.com/plugfest/plugfest/internal/rule"
	"github.com/plugfest/plugfest/internal/syntax"
	"github.com/plugfest/plugfest/internal/target/read"
	"github.com/plugfest/plugfest/internal/target/read/readserver"
	"github.com/plugfest/plugfest/internal/target/write"
	"github.com/plugfest/plugfest/internal/target/write/writehook"
	"github.com/plugfest/plugfest/internal/target/write/writeprompt"
	"github.com/plugfest/plugfest/internal/target/write/writeserver"
)

var (
	bodyStyle  = writeprompt.BodyStyle{Variables: []string{"extensionPath"}}
	skillStyle = writeprompt.SkillStyle{Dialect: &skills, Body: bodyStyle, Manual: manualSkill, ManualIsCommand: true}
	agentStyle = writeprompt.AgentStyle{
		Folder: "agents", Ending: ".md", Name: write.Slug, Models: models, Limit: writeprompt.ToolList{Tools: &tools}.Limit,
		Server: agentServer, Skill: &skillStyle, Body: bodyStyle, Escape: escapeInputs,
	}
)

// Write implements target.Target.
func (Target) Write(o *write.Output) {
	manifest := o.Manifest("version", "description")
	if manifest.Get("version").Scalar() == "" {
		manifest.SetString("version", cmp.Or(o.Meta().Get("version").Str(), "0.0.0"))
	}
	writeCommands(o) // first, so that a command keeps its name beside a manual-only skill
	writeprompt.Skills(o, &skillStyle)
	writeprompt.Agents(o, &agentStyle)
	writeContext(o, manifest)
	writehook.Write(o, &hookStyle)
	if all, own := writeserver.Translate(o, func(l *writeserver.Launch) *syntax.Value { return server(o, l, &servers) }); !own {
		manifest.Set("mcpServers", all)
	}
	if !manifest.Has("settings") {
		manifest.Set("settings", settings(o.Source.Options))
	}
	o.PutManifest(manifestPath, manifest)
}

func agentServer(o *write.Output, l *writeserver.Launch) *syntax.Value {
	return server(o, l, &agentServers)
}

func server(o *write.Output, l *writeserver.Launch, d *readserver.Dialect) *syntax.Value {
	if l.Target == o.Target && l.Status == plugin.Loaded {
		return l.Config
	}
	writeserver.ExportRoot(o, l)
	if l.Transport == plugin.Stdio && !l.InProject && l.Cwd == nil {
		l.Fields.SetString("cwd", "${extensionPath}")
	}
	l.UseVariables(variables, func(_ plugin.Variable, at diag.Span) string {
		o.Degrade(&l.Component, rule.VariableLost, at, "a server has no data folder").
			So("it gets the extension's own folder, which an update replaces")
		return "${extensionPath}"
	})
	return writeserver.Config(o, l, d, l.Label("http", "")).Clone().Delete("trust")
}

// settings makes Gemini ask for the user options at install, and pass them on as variables.
func settings(options []plugin.Option) *syntax.Value {
	list := syntax.NewArray()
	for _, option := range options {
		list.Append(syntax.NewObject().SetString("name", cmp.Or(option.Title, option.Key)).SetString("description", option.Description).
			SetString("envVar", write.OptionVariable(option)).Set("sensitive", syntax.NewBool(option.Sensitive)))
	}
	return list.OrNil()
}

// writeContext adds the rules to the context file, which is Gemini's only kind of rule.
func writeContext(o *write.Output, manifest *syntax.Value) {
	rel := path.Clean(contextFiles(manifest)[0])
	var added strings.Builder
	var origin diag.Span
	for _, prompt := range writeprompt.Foreign(o, plugin.Rule) {
		writeprompt.CarryTrigger(o, prompt)
		if prompt.Trigger == plugin.Manual {
			writeCommand(o, prompt, o.Claim(prompt, "commands", writeprompt.FlatName(prompt)), "")
			continue
		}
		origin = prompt.At
		writeprompt.Place(o, rel, prompt, write.Translated)
		added.WriteString("\n## " + read.OneLine(prompt.Name) + "\n\n")
		if condition := condition(prompt); condition != "" {
			o.Degrade(&prompt.Component, rule.FieldIgnored, prompt.At, "the rule %s applies only at times", read.Quoted(prompt.Name)).
				So("it is always in the context, with its condition in words")
			added.WriteString("Apply this section only " + condition + "\n\n")
		}
		added.WriteString(strings.TrimSpace(writeprompt.Body(o, prompt, rel, writeprompt.BodyStyle{Root: installedRoot(o)})) + "\n")
	}
	if added.Len() == 0 {
		return
	}
	added.WriteString(linkNote(o, added.String()))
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

// escapeInputs respells each ${word} of an agent's text. Gemini's shipped code takes
// it for an input of the agent, and refuses to start an agent that lacks one.
func escapeInputs(body string) string {
	return plugin.Expand(body, func(v plugin.Variable) (string, bool) {
		if v.Name == strings.ToUpper(v.Name) {
			return "${" + v.Name + ":-}", isInput(body, v) // the same to a shell
		}
		return "${ " + v.Name + " }", isInput(body, v) // the same to JavaScript
	})
}

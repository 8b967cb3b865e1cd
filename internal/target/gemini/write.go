package gemini

import (
	"cmp"

	"github.com/plugfest/plugfest/internal/plugin"
	"github.com/plugfest/plugfest/internal/syntax"
	"github.com/plugfest/plugfest/internal/target/extension"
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
		Server: agentServer, Skill: &skillStyle, Body: bodyStyle, Escape: inputs.Escape,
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
	extension.PrepareServer(o, l, variables)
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
	var inContext []*plugin.Prompt
	for _, prompt := range writeprompt.Foreign(o, plugin.Rule) {
		writeprompt.CarryTrigger(o, prompt)
		if prompt.Trigger == plugin.Manual {
			writeCommand(o, prompt, o.Claim(prompt, "commands", writeprompt.FlatName(prompt)), "")
		} else {
			inContext = append(inContext, prompt)
		}
	}
	home.AddToContext(o, extension.ContextPath(manifest, contextPath), inContext)
}

package cursor

import (
	"path"

	"github.com/plugfest/plugfest/internal/plugin"
	"github.com/plugfest/plugfest/internal/syntax"
	"github.com/plugfest/plugfest/internal/target/keys"
	"github.com/plugfest/plugfest/internal/target/write"
	"github.com/plugfest/plugfest/internal/target/write/writehook"
	"github.com/plugfest/plugfest/internal/target/write/writeprompt"
	"github.com/plugfest/plugfest/internal/target/write/writeserver"
	"github.com/plugfest/plugfest/internal/tree"
)

var (
	skillStyle = writeprompt.SkillStyle{Dialect: &skills, NameIsFolder: true, Body: writeprompt.BodyStyle{Located: true}}
	agentStyle = writeprompt.AgentStyle{
		Folder: "agents", Ending: ".md", Name: write.Slug, Models: []string{"fast", "inherit", "inherit"}, Limit: limitAgent,
		Skill: &skillStyle,
	}
)

// limitAgent does what it can with Cursor's one switch.
func limitAgent(o *write.Output, agent *plugin.Prompt, fields *syntax.Value) {
	policy := agent.Tools
	deniesEdits := policy.Denies(plugin.Tool{Name: plugin.Write}) && policy.Denies(plugin.Tool{Name: plugin.Edit})
	if policy.ReadOnly() || deniesEdits {
		// Cursor's own plugins write the first key, and the loader in its SDK reads the second.
		fields.Set("readonly", syntax.NewBool(true)).SetString("permissionMode", "readonly")
		if agent.Target != o.Target { // or else that is all which its author asked for
			writeprompt.ReportToolLimit(o, agent, "the agent is read-only, but may use any tool that reads")
		}
	} else {
		writeprompt.ReportToolLimit(o, agent, "the agent gets all tools")
	}
}

// Write implements target.Target.
func (Target) Write(o *write.Output) {
	manifest := o.Only(o.Manifest(metadataKeys...), tables.Manifest)
	if author := write.Person(manifest.Get("author")); author != nil {
		manifest.Set("author", author.Pick("name", "email"))
	}
	if !manifest.Has("variables") {
		manifest.Set("variables", optionSchema(o.Source.Options))
	}
	writeprompt.Skills(o, &skillStyle)
	writeprompt.Agents(o, &agentStyle)
	for _, command := range writeprompt.Foreign(o, plugin.Command) {
		name := o.Claim(command, "commands", writeprompt.FlatName(command))
		rel := "commands/" + name + ".md"
		o.Carry(&command.Component, keys.ManualOnly) // only the user can call a command
		fields := syntax.NewObject().SetString("name", name).SetString("description", writeprompt.Summary(command))
		body := writeprompt.Body(o, command, rel, writeprompt.BodyStyle{Placeholders: writeprompt.InWords})
		writeprompt.Put(o, rel, command, fields, body)
	}
	for _, prompt := range writeprompt.Foreign(o, plugin.Rule) {
		rel := "rules/" + o.Claim(prompt, "rules", writeprompt.FlatName(prompt)) + ".mdc"
		writeprompt.CarryTrigger(o, prompt)
		writeprompt.Put(o, rel, prompt, ruleFields(prompt), writeprompt.Body(o, prompt, rel, writeprompt.BodyStyle{}))
	}
	for _, kind := range promptKinds {
		spellOutPatterns(o.Source.Dir, manifest, string(kind)+"s")
		writeprompt.PointAt(o, manifest, kind)
	}
	if writehook.Write(o, &hookStyle) {
		o.Point(manifest, "hooks", "./"+hooksPath)
	}
	declared := manifest.Get("variables").Get("properties")
	all, own := writeserver.Translate(o, func(l *writeserver.Launch) *syntax.Value { return server(o, l, declared) })
	if !own {
		rel := serversPath
		if named := o.Patch.Get("mcpServers").Str(); named != "" && o.Files[path.Clean(named)] == nil && !tree.Escapes(named) {
			rel = path.Clean(named)
		}
		writeserver.PutFile(o, rel, nil, all)
		o.Point(manifest, "mcpServers", "./"+rel)
	}
	o.PutManifest(manifestPath, manifest)
}

func ruleFields(prompt *plugin.Prompt) *syntax.Value {
	fields := syntax.NewObject()
	if prompt.Trigger != plugin.Manual { // with a description, the model could pick it
		fields.SetString("description", writeprompt.Summary(prompt))
	}
	if prompt.Trigger == plugin.OnGlob {
		fields.Set("globs", syntax.NewStrings(prompt.Globs...))
	}
	return fields.Set("alwaysApply", syntax.NewBool(prompt.Trigger == plugin.Always))
}

// optionSchema declares the user options as the variables that an administrator fills in.
func optionSchema(options []plugin.Option) *syntax.Value {
	if len(options) == 0 {
		return nil
	}
	properties, required := syntax.NewObject(), syntax.NewArray()
	for _, option := range options {
		name := write.OptionVariable(option)
		properties.Set(name, syntax.NewObject().SetString("type", "string").SetString("title", option.Title).
			SetString("description", option.Description).SetString("default", option.Default.Scalar()))
		if option.Required {
			required.Append(syntax.NewString(name))
		}
	}
	return syntax.NewObject().SetString("type", "object").Set("properties", properties).Set("required", required.OrNil())
}

package claude

import (
	"strings"

	"github.com/plugfest/plugfest/internal/plugin"
	"github.com/plugfest/plugfest/internal/syntax"
	"github.com/plugfest/plugfest/internal/target/write"
	"github.com/plugfest/plugfest/internal/target/write/writehook"
	"github.com/plugfest/plugfest/internal/target/write/writeprompt"
)

var (
	bodyStyle = writeprompt.BodyStyle{
		Variables: []string{"CLAUDE_PLUGIN_ROOT", "CLAUDE_PLUGIN_DATA", "CLAUDE_PROJECT_DIR", "CLAUDE_SKILL_DIR"},
	}
	skillStyle = writeprompt.SkillStyle{Dialect: &skills, Body: bodyStyle}
	agentStyle = writeprompt.AgentStyle{
		Folder: "agents", Ending: ".md", Name: write.PlainName, Models: []string{"haiku", "sonnet", "opus"},
		Limit: writeprompt.ToolList{Tools: &tools, DenyKey: "disallowedTools"}.Limit, Skill: &skillStyle, Body: bodyStyle,
	}
	hookStyle = writehook.Style{
		Dialect: &hooks, Path: hooksPath,
		StartMatchers: writehook.JoinSources,
	}
)

// Write implements target.Target.
func (Target) Write(o *write.Output) {
	manifest := o.Manifest("displayName", "version", "description", "author", "homepage", "repository", "license", "keywords")
	if o.Own != nil {
		manifest.SetString("name", pluginName(o.Own.Name))
		adoptEntry(o, manifest)
	}
	writeprompt.Skills(o, &skillStyle)
	writeprompt.RulesAsSkills(o, &skillStyle)
	for _, command := range writeprompt.Foreign(o, plugin.Command) {
		rel := "commands/" + o.Claim(command, "skills", writeprompt.FlatName(command)) + ".md"
		fields := writeprompt.Portable(command, writeprompt.Summary(command))
		writeprompt.Put(o, rel, command, fields, writeprompt.Body(o, command, rel, bodyStyle))
	}
	writeprompt.Agents(o, &agentStyle)
	if writehook.Write(o, &hookStyle) {
		manifest.Delete("hooks")
	}
	writeServers(o, manifest)
	writeOptions(o, manifest)
	for _, workflow := range writeprompt.OfKind(o, plugin.Workflow) {
		o.KeepNative(&workflow.Component).Path = o.SourcePath(workflow)
	}
	o.PutManifest(manifestPath, manifest)
}

// adoptEntry moves the prompts that a marketplace entry declares into the manifest, so that the plugin stands alone.
func adoptEntry(o *write.Output, manifest *syntax.Value) {
	for _, key := range [...]string{"skills", "commands", "agents"} {
		fromEntry := o.Own.EntryFields().Get(key)
		if fromEntry == nil {
			continue
		}
		if fromEntry.Kind == syntax.Object {
			manifest.Set(key, syntax.Merge(manifest.Get(key), fromEntry))
			continue
		}
		paths := syntax.NewArray(declared(o.Own, key)...)
		if key != "skills" { // in a manifest these keys replace the default folder, so list every file
			paths = syntax.NewArray()
			for _, prompt := range writeprompt.OfKind(o, plugin.Kind(strings.TrimSuffix(key, "s"))) {
				paths.Append(write.DotSlash(o.SourcePath(prompt)))
			}
		}
		manifest.Set(key, paths)
	}
}

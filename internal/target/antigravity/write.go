package antigravity

import (
	"path"
	"strings"

	"github.com/plugfest/plugfest/internal/plugin"
	"github.com/plugfest/plugfest/internal/syntax"
	"github.com/plugfest/plugfest/internal/target/portable"
	"github.com/plugfest/plugfest/internal/target/write"
	"github.com/plugfest/plugfest/internal/target/write/writehook"
	"github.com/plugfest/plugfest/internal/target/write/writeprompt"
	"github.com/plugfest/plugfest/internal/target/write/writeserver"
)

var (
	skillStyle = writeprompt.SkillStyle{
		Dialect: &skills, NameIsFolder: true, MaxDescription: portable.MaxDescription, Body: writeprompt.BodyStyle{Located: true},
	}
	agentStyle = writeprompt.AgentStyle{
		Folder: "agents", Ending: ".md", Name: write.Slug, Models: models, Limit: writeprompt.ToolList{Tools: &tools}.Limit,
		Skill: &skillStyle,
	}
)

// Write implements target.Target.
func (Target) Write(o *write.Output) {
	manifest := o.Manifest(metadataKeys...)
	if o.Own == nil {
		manifest = syntax.Merge(syntax.NewObject().SetString("$schema", schemaID), manifest)
		if logo := o.Meta().Get("logo"); o.Files[path.Clean(logo.Str())] != nil {
			manifest.Set("logo", logo)
		}
	}
	writeprompt.Skills(o, &skillStyle)
	writeprompt.AsSkills(o, &skillStyle, plugin.Command)
	writeprompt.Agents(o, &agentStyle)
	for _, prompt := range writeprompt.Foreign(o, plugin.Rule) {
		rel := "rules/" + o.Claim(prompt, "rules", writeprompt.FlatName(prompt)) + ".md"
		writeprompt.CarryTrigger(o, prompt)
		writeprompt.Put(o, rel, prompt, ruleFields(prompt), writeprompt.Body(o, prompt, rel, writeprompt.BodyStyle{}))
	}
	writehook.Write(o, &hookStyle)
	all, own := writeserver.Translate(o, func(l *writeserver.Launch) *syntax.Value { return server(o, l) })
	if !own {
		writeserver.PutFile(o, serversPath, nil, all)
	}
	o.PutManifest(manifestPath, manifest)
}

func ruleFields(prompt *plugin.Prompt) *syntax.Value {
	trigger := [...]string{
		plugin.Always: "always_on", plugin.OnGlob: "glob", plugin.OnRequest: "model_decision", plugin.Manual: "manual",
	}[prompt.Trigger]
	fields := syntax.NewObject().SetString("trigger", trigger).SetString("description", prompt.Summary)
	if prompt.Trigger == plugin.OnGlob {
		fields.SetString("globs", strings.Join(prompt.Globs, ","))
	}
	return fields
}

package antigravity

import (
	"cmp"
	"path"
	"slices"
	"strings"

	"github.com/plugfest/plugfest/internal/diag"
	"github.com/plugfest/plugfest/internal/plugin"
	"github.com/plugfest/plugfest/internal/rule"
	"github.com/plugfest/plugfest/internal/syntax"
	"github.com/plugfest/plugfest/internal/target/portable"
	"github.com/plugfest/plugfest/internal/target/write"
)

var (
	skillStyle = write.SkillStyle{Dialect: &skills, NameIsFolder: true, MaxDescription: portable.MaxDescription, Body: write.BodyStyle{Located: true}}
	agentStyle = write.AgentStyle{Folder: "agents", Ending: ".md", Name: write.Slug, Models: models, Tools: &tools}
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
	o.Skills(&skillStyle)
	o.AsSkills(&skillStyle, plugin.Command)
	o.Agents(&agentStyle)
	for _, prompt := range o.Foreign(plugin.Rule) {
		rel := "rules/" + o.Claim(prompt, "rules", write.FlatName(prompt)) + ".md"
		o.PutPrompt(rel, prompt, ruleFields(prompt), o.Body(prompt, rel, write.BodyStyle{}))
	}
	o.Hooks(&hookStyle)
	o.DropLanguageServers()
	if all, own := o.Servers(func(l *write.Launch) *syntax.Value { return server(o, l) }); !own {
		o.PutServers(serversPath, nil, all)
	}
	o.PutManifest(manifestPath, manifest)
}

func ruleFields(prompt *plugin.Prompt) *syntax.Value {
	trigger := [...]string{plugin.Always: "always_on", plugin.OnGlob: "glob", plugin.OnRequest: "model_decision", plugin.Manual: "manual"}[prompt.Trigger]
	fields := syntax.NewObject().SetString("trigger", trigger).SetString("description", prompt.Summary)
	if prompt.Trigger == plugin.OnGlob {
		fields.SetString("globs", strings.Join(prompt.Globs, ","))
	}
	return fields
}

func server(o *write.Output, l *write.Launch) *syntax.Value {
	if l.Target == o.Target && l.Status == plugin.Loaded {
		return l.Config
	}
	o.ExportRoot(l)
	l.UseVariables([]string{"PLUGIN_ROOT", "PLUGIN_DATA"}, func(_ plugin.Variable, at diag.Span) string {
		o.Weaken(&l.Component, rule.VariableLost, at, "there is no variable for the user's project").So(`the server gets ".", which is its own working folder`)
		return "."
	})
	// No variable expands in command, so a bundled program is started from the plugin's folder.
	if rel, rooted := plugin.CutRoot(l.Fields.Get("command").Str()); rooted {
		cwd, _ := plugin.CutRoot(l.Fields.Get("cwd").Str())
		l.Fields.SetString("command", "./"+path.Join(write.Up(cwd), rel)).SetString("cwd", cmp.Or(l.Fields.Get("cwd").Str(), "${PLUGIN_ROOT}"))
	}
	declared := syntax.NewArray()
	l.Respell(func(_ string, v plugin.Variable, _ diag.Span) (string, bool) {
		if v.Meaning != plugin.Environment || !v.Braced {
			return "", false
		}
		if variable := syntax.NewObject().SetString("name", v.Name); v.Default == "" && !slices.ContainsFunc(declared.Items, variable.Equal) {
			declared.Append(variable)
		}
		return cmp.Or(v.Default, "${"+v.Name+"}"), true
	})
	l.Fields.Set("variables", declared.OrNil())
	return o.Config(l, "")
}

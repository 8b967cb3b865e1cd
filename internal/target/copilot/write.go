package copilot

import (
	"path"

	"github.com/plugfest/plugfest/internal/diag"
	"github.com/plugfest/plugfest/internal/plugin"
	"github.com/plugfest/plugfest/internal/rule"
	"github.com/plugfest/plugfest/internal/syntax"
	"github.com/plugfest/plugfest/internal/target/keys"
	"github.com/plugfest/plugfest/internal/target/portable"
	"github.com/plugfest/plugfest/internal/target/write"
	"github.com/plugfest/plugfest/internal/target/write/writehook"
	"github.com/plugfest/plugfest/internal/target/write/writeprompt"
	"github.com/plugfest/plugfest/internal/target/write/writeserver"
)

var skillStyle = writeprompt.SkillStyle{
	Dialect: &skills, MaxDescription: portable.MaxDescription, Body: writeprompt.BodyStyle{Located: true},
}

// Write implements target.Target.
func (Target) Write(o *write.Output) {
	if usesPackage(o) {
		writePackage(o)
	} else {
		writeLegacy(o)
	}
}

// usesPackage keeps to the legacy layout, which older clients read too, unless a server needs a data folder.
func usesPackage(o *write.Output) bool {
	if o.Format == "legacy" {
		return false
	}
	if o.Own != nil {
		return portable.IsPackage(o.Source.Dir)
	}
	for _, server := range o.Source.Servers {
		if server.Kind == plugin.MCP && !server.Untranslatable && writeserver.Uses(server, plugin.Data) {
			o.Report(rule.LayoutChosen, server.At, "%s has the package layout: only there does a server get a data folder", o.Name)
			return true
		}
	}
	return false
}

// writeExtras writes, under the folder given, all that an Agent Plugins package cannot hold.
// It returns false if the author's own hooks stand.
func writeExtras(o *write.Output, folder string) (hooksWritten bool) {
	for _, command := range writeprompt.Foreign(o, plugin.Command) {
		rel := path.Join(folder, "commands", o.Claim(command, "skills", writeprompt.FlatName(command))+".md")
		body := writeprompt.Body(o, command, rel, skillStyle.Body)
		description, body := writeprompt.Fit(o, command, writeprompt.Summary(command), body, portable.MaxDescription)
		writeprompt.Put(o, rel, command, writeprompt.Portable(command, description).Delete("name"), body)
	}
	writeAgents(o, folder)
	if languages, origin := writeserver.Languages(o, legacyVariables); languages != nil {
		o.PutJSON(path.Join(folder, lspPath), syntax.NewObject().Set("lspServers", languages), origin)
	}
	style := hookStyle
	style.Path = path.Join(folder, hooksPath)
	return writehook.Write(o, &style)
}

func writeAgents(o *write.Output, folder string) {
	writeprompt.Agents(o, &writeprompt.AgentStyle{
		Folder: path.Join(folder, "agents"), Ending: ".agent.md", Name: write.PlainName, Server: agentServer,
		Limit: writeprompt.ToolList{Tools: &agentTools, Always: []plugin.ToolName{plugin.SkillTool}}.Limit,
	})
}

// agentServer adds the list of tools that Copilot demands of an agent's own server.
func agentServer(o *write.Output, l *writeserver.Launch) *syntax.Value {
	config := legacyServer(o, l)
	if config != nil && !config.Has("tools") {
		config.Set("tools", syntax.NewStrings(plugin.Any))
	}
	return config
}

// WritePackageAgents implements target.PackageExtender.
func (Target) WritePackageAgents(o *write.Output) {
	o.WithAgentKeys(tables.Agent)
	o.WithAgentsOf(&textDialect)
	writeAgents(o, namespace)
	for _, outcome := range o.Outcomes {
		if outcome.Component.Kind == plugin.Agent {
			outcome.Path = "" // the package's own reader does not look there
		}
	}
}

func writePackage(o *write.Output) {
	writeprompt.Skills(o, &skillStyle)
	writeprompt.RulesAsSkills(o, &skillStyle)
	writeExtras(o, namespace)
	all, own := writeserver.Translate(o, func(l *writeserver.Launch) *syntax.Value {
		if l.Extra.Has("extensions") {
			o.Carry(&l.Component, keys.Key{Name: "extensions"})
			o.Degrade(&l.Component, rule.ServerDiffers, l.Extra.KeyAt("extensions"), `a package's server cannot have the key "extensions"`).
				So("the key is left out")
		}
		return portable.Server(o, l, portable.ServerStyle{Environment: true})
	})
	if !own {
		portable.PutServers(o, all)
	}
	o.PutManifest(portable.ManifestPath, portable.Manifest(o))
}

func writeLegacy(o *write.Output) {
	manifest := o.Manifest("version", "description", "author", "homepage", "repository", "license", "keywords", "category", "tags").
		Delete("lspServers")
	writeprompt.Skills(o, &skillStyle)
	writeprompt.RulesAsSkills(o, &skillStyle)
	if writeExtras(o, "") {
		o.Point(manifest, "hooks", "./"+hooksPath)
		if !manifest.Has("hooks") {
			o.Remove("hooks.json") // another client's, which Copilot would run
		}
	}
	for _, kind := range [...]plugin.Kind{plugin.Skill, plugin.Command, plugin.Agent} {
		writeprompt.PointAt(o, manifest, kind)
	}
	all, own := writeserver.Translate(o, func(l *writeserver.Launch) *syntax.Value { return legacyServer(o, l) })
	if !own {
		writeserver.PutFile(o, legacyServersPath, nil, all)
		o.Point(manifest, "mcpServers", "./"+legacyServersPath)
	}
	o.PutManifest(manifestPath, manifest)
	o.PutManifest(githubManifestPath, manifest)
}

func legacyServer(o *write.Output, l *writeserver.Launch) *syntax.Value {
	// Copilot starts a server in the plugin, and takes a relative cwd from the user's folder.
	if l.Transport == plugin.Stdio && l.InProject && l.Cwd == nil {
		l.Fields.SetString("cwd", ".")
	}
	usable := true
	l.UseVariables(legacyVariables, func(v plugin.Variable, at diag.Span) string {
		switch {
		case v.Meaning == plugin.Data:
			usable = false
			writeserver.FailBuild(o, l, at, "Copilot's legacy layout has no data folder for a server").
				Help("make the plugin's manifest for Copilot an Agent Plugins one, or remove it")
		case l.Fields.Get("cwd").Str() != ".":
			writeserver.ProjectAsDot(o, l, at)
		}
		return "."
	})
	if !usable {
		return nil
	}
	return writeserver.Config(o, l, &legacyServers, l.Label("http", ""))
}

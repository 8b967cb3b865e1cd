package qwen

import (
	"unicode/utf8"

	"github.com/plugfest/plugfest/internal/diag"
	"github.com/plugfest/plugfest/internal/plugin"
	"github.com/plugfest/plugfest/internal/rule"
	"github.com/plugfest/plugfest/internal/syntax"
	"github.com/plugfest/plugfest/internal/target/extension"
	"github.com/plugfest/plugfest/internal/target/portable"
	"github.com/plugfest/plugfest/internal/target/read"
	"github.com/plugfest/plugfest/internal/target/read/check"
	"github.com/plugfest/plugfest/internal/target/read/locate"
	"github.com/plugfest/plugfest/internal/target/read/readprompt"
	"github.com/plugfest/plugfest/internal/target/read/readserver"
	"github.com/plugfest/plugfest/internal/target/write"
	"github.com/plugfest/plugfest/internal/tree"
)

// This file is about the other clients' layouts that Qwen Code installs.

const (
	geminiManifestPath = "gemini-extension.json"
	claudeManifestPath = ".claude-plugin/plugin.json"
)

var (
	packageSkills = readprompt.SkillDialect{DotFolders: true, Top: readprompt.TopIgnored, Variables: []string{}, Read: readPackageSkill}

	packageServers = readserver.Dialect{
		Types: []string{"stdio", "streamable-http", "sse"}, TypeRequired: true, CommandFromRoot: true,
		Root: plugin.RootVariable, Expands: portable.Expands, Check: portable.CheckServer,
	}
)

// readPackage reads an Agent Plugins package, whose manifest wins over any other.
func (r *reader) readPackage() {
	portable.ReadManifest(r.Pass, r.plug, check.RejectsBOM, portable.Version)
	readprompt.Skills(r.Pass, r.plug, packageSkills, r.places("skills"))
	readprompt.RootSkill(r.Pass, r.plug, packageSkills, false)
	portable.ReadServers(r.Pass, r.plug, &packageServers)
	portable.SwitchedOff(r.Pass, r.plug, manifestPath, "")
	portable.SwitchedOff(r.Pass, r.plug, "agents", "")
	portable.SwitchedOff(r.Pass, r.plug, "commands", "")
	portable.SwitchedOff(r.Pass, r.plug, hooksPath, "")
}

// readPackageSkill holds a skill to the Agent Skills specification, with Qwen Code's own way to read frontmatter.
func readPackageSkill(p *read.Pass, plug *plugin.Plugin, file *tree.Node) *plugin.Prompt {
	folder := file.Parent.Name
	skill, ok := openWithFields(p, plugin.Skill, folder, file)
	if !ok {
		return skill
	}
	fields, drop := skill.Fields, read.Dropping(&skill.Component)
	if link := file.LinkBelow(plug.Dir); link != nil {
		read.DropWithEffect(&skill.Component, locate.LinkLost(p, plug, link), "an install leaves a package's links out, so the skill is dropped")
	}
	switch name := fields.Get("name"); {
	case read.Each(drop, check.Required(p, fields, "name", syntax.String)):
	case write.Slug(name.Text) != name.Text:
		drop(check.BadName(p, name, "at most 64 lower-case letters and digits, with single hyphens between"))
	case name.Text != folder:
		drop(check.FolderMismatch(p, name, folder))
	}
	earlier := len(p.Findings)
	portable.CheckOptional(p, skill)
	for _, f := range p.Findings[earlier:] { // it pardons nothing that the specification forbids
		drop(f.As(diag.Error))
	}
	skill.Summary = fields.Get("description").Str()
	if !read.Each(drop, check.Type(p, fields, "description", syntax.String)) && skill.Summary == "" {
		drop(readprompt.MissingDescription(p, skill))
	}
	readprompt.DropLongDescription(p, skill, utf8.RuneCountInString(skill.Summary), portable.MaxDescription)
	readprompt.List(skill, skill.Summary)
	readprompt.IgnoresManualOnly(p, skill, "ship it in a native extension, as plugfest build does")
	return skill
}

// readConverted reads the manifest of a plugin that an install converts, and reports whether there is one.
func (r *reader) readConverted() bool {
	file := r.plug.Dir.First(geminiManifestPath, claudeManifestPath)
	if file == nil {
		return false
	}
	r.fromClaude = file.Name != geminiManifestPath
	check.Manifest(r.Pass, r.plug, file, check.RejectsBOM)
	if r.plug.Manifest != nil {
		r.checkName()
	}
	r.Report(rule.ManifestMissing, r.plug.Dir.At(), "there is no %s", manifestPath).As(diag.Warning).
		So("an install converts " + r.plug.Dir.Rel(file) + ", and translates little of the rest").Help("plugfest build writes one")
	return true
}

// replacesRoot reports whether an install writes the plugin's folder into its Markdown.
func (r *reader) replacesRoot() bool { return r.fromClaude && r.plug.Dir.Child("hooks") != nil }

// convertedTool returns the name that a conversion gives one of Claude Code's tools.
func convertedTool(name string) string {
	switch name {
	case "Bash":
		return "Shell"
	case "Read", "Write":
		return name + "File"
	case "LS":
		return "ListFiles"
	}
	return name
}

// readConvertedServers reads the servers of a Claude Code plugin. A conversion mends their type, and wants them wrapped in .mcp.json alone.
func (r *reader) readConvertedServers() {
	dialect := servers
	dialect.Check = extension.CheckTrust
	declared := r.plug.Manifest.Get("mcpServers")
	if declared.Is(syntax.Object) {
		readserver.Object(r.Pass, r.plug, &dialect, declared)
		return
	}
	files := locate.Present(r.plug.Dir.Child(".mcp.json"))
	if declared != nil {
		files = locate.ConfigPaths(r.Pass, r.plug, plugin.MCP, declared)
	}
	for _, file := range files {
		readserver.File(r.Pass, r.plug, &dialect, file, check.RejectsBOM)
		if root, _ := file.Blob.JSON(); root != nil && root.Has("mcpServers") == (declared != nil) {
			f := r.Report(rule.ServerShape, file.At(), "a conversion does not understand this file of servers").
				Help("give the servers in the manifest itself, or let plugfest build write each client its own file")
			readserver.DropAll(r.plug.Servers, f)
		}
	}
}

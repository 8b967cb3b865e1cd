// Package pi models the pi coding agent, whose plugins are npm packages.
package pi

import (
	_ "embed"
	"path"
	"slices"
	"strings"

	"github.com/plugfest/plugfest/internal/diag"
	"github.com/plugfest/plugfest/internal/plugin"
	"github.com/plugfest/plugfest/internal/rule"
	"github.com/plugfest/plugfest/internal/target"
	"github.com/plugfest/plugfest/internal/target/jsmodule"
	"github.com/plugfest/plugfest/internal/target/pi/driver"
	"github.com/plugfest/plugfest/internal/target/read"
	"github.com/plugfest/plugfest/internal/target/read/check"
	"github.com/plugfest/plugfest/internal/target/read/locate"
	"github.com/plugfest/plugfest/internal/target/read/readprompt"
	"github.com/plugfest/plugfest/internal/tree"
)

// Target is the pi coding agent.
type Target struct{}

//go:embed facts.yaml
var evidence string

var info = target.Info{
	Name: "pi", Title: "pi", Evidence: evidence, Newcomer: true,
	Kinds:       []plugin.Kind{plugin.Skill, plugin.Command, plugin.Rule, plugin.HookKind, plugin.MCP},
	Skills:      &skills,
	Keys:        &tables,
	Text:        &textDialect,
	Variables:   jsmodule.Spellings,
	Loose:       []string{".pi/skills", ".agents/skills"},
	Lockfiles:   []string{"package-lock.json", jsmodule.ManifestPath}, // it runs npm install, which needs no lockfile
	SharedNames: true, SharedCommands: true,
	PluginName: jsmodule.PackageName,
}

// Info implements target.Target.
func (Target) Info() *target.Info { return &info }

// Owns implements target.Target.
func (Target) Owns(dir *tree.Node) bool {
	file := dir.Child(jsmodule.ManifestPath)
	if !file.IsFile() || !strings.Contains(file.Blob.Text(), `"`+resourcesKey) {
		return false
	}
	manifest := jsmodule.Manifest(dir)
	if manifest == nil {
		return strings.Contains(file.Blob.Text(), `"`+resourcesKey+`":`)
	}
	return driver.IsManifest(manifest)
}

// Read implements target.Target.
func (t Target) Read(p *read.Pass, site read.Site) *plugin.Plugin {
	plug := p.NewPlugin(site)
	if t.Owns(site.Dir) {
		readManifest(p, plug)
	}
	found := findResources(p, plug)
	if found.none && !site.Bare {
		checkIsModule(p, plug, found)
	}
	readprompt.Skills(p, plug, skills, found.skills)
	plug.Prompts = slices.DeleteFunc(plug.Prompts, func(skill *plugin.Prompt) bool { return !found.isEnabled(skillsKey, skill.File) })
	readprompt.RootSkill(p, plug, skills, false)
	readprompt.Unique(p, plug, readprompt.FirstWins, plugin.Skill)

	module.Read(p, plug, found.modules, &hooks, &servers)
	hasOurModule := slices.ContainsFunc(found.modules, func(entry *tree.Node) bool { return module.IsOurs(plug.Dir, entry) })
	readCommands(p, plug, found.prompts, hasOurModule)
	readprompt.Unique(p, plug, readprompt.FirstWins, plugin.Command)

	checkUnread(p, plug, found)
	return plug
}

func readManifest(p *read.Pass, plug *plugin.Plugin) {
	var fault *diag.Finding
	plug.ManifestFile = plug.Dir.Child(jsmodule.ManifestPath)
	if plug.Manifest, fault = check.JSON(p, plug.ManifestFile, check.SkipsBOM); fault != nil {
		fault.So("only the usual folders are read")
	}
	if name := plug.Manifest.Get("name").Str(); name != "" {
		plug.Name = name[strings.LastIndexByte(name, '/')+1:] // without any scope
	}
	check.Misspelt(p, plug.Manifest.Get(resourcesKey), resourceKeys()...)
}

// checkIsModule handles a folder without any resource, which pi loads as one module.
func checkIsModule(p *read.Pass, plug *plugin.Plugin, found *resources) {
	entries := append(indexFiles(), "index.mjs", "index.cjs")
	if main := jsmodule.Manifest(plug.Dir).Get("main").Str(); main != "" {
		entries = slices.Insert(entries, 0, path.Clean(main))
	}
	if entry := plug.Dir.First(entries...); entry.IsFile() {
		found.modules = []*tree.Node{entry}
		return
	}
	f := p.Report(rule.ManifestMissing, plug.At(), "there is no package.json that lists resources under pi, and no folder of them")
	read.RejectPlugin(plug, f).So("the install succeeds, and then the client does not start").Help("plugfest build writes one")
}

// checkUnread reports the components that pi passes over in silence.
func checkUnread(p *read.Pass, plug *plugin.Plugin, found *resources) {
	if plug.Rejected != "" || plug.Modules != nil { // a module may read any file
		return
	}
	locate.Unsupported(p, plug, "agents", "hooks/hooks.json", ".mcp.json", "mcp.json")
	if commands := plug.Dir.Child("commands"); commands.IsDir() && len(found.prompts) == 0 {
		missed := locate.Sketch(plugin.Command, commands)
		if missed != nil {
			f := p.Report(rule.FileNotRead, commands.At(), "commands is in a place that is not read").So("nothing in it loads")
			p.MarkUnread(missed, locate.IfMeantForIt(plug, f.Help("list it under pi.prompts in package.json, as plugfest build does")))
		}
	}
}

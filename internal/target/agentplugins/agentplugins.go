// Package agentplugins models a client that follows Agent Plugins 1.0 and Agent Skills to the letter.
package agentplugins

import (
	_ "embed"
	"strings"

	"github.com/plugfest/plugfest/internal/diag"
	"github.com/plugfest/plugfest/internal/plugin"
	"github.com/plugfest/plugfest/internal/rule"
	"github.com/plugfest/plugfest/internal/syntax"
	"github.com/plugfest/plugfest/internal/target"
	"github.com/plugfest/plugfest/internal/target/portable"
	"github.com/plugfest/plugfest/internal/target/read"
	"github.com/plugfest/plugfest/internal/target/read/check"
	"github.com/plugfest/plugfest/internal/target/read/locate"
	"github.com/plugfest/plugfest/internal/target/read/readprompt"
	"github.com/plugfest/plugfest/internal/target/read/readserver"
	"github.com/plugfest/plugfest/internal/target/write"
	"github.com/plugfest/plugfest/internal/target/write/writehook"
	"github.com/plugfest/plugfest/internal/target/write/writeprompt"
	"github.com/plugfest/plugfest/internal/target/write/writeserver"
	"github.com/plugfest/plugfest/internal/tree"
)

// Target is the Agent Plugins specification.
type Target struct{}

//go:embed facts.yaml
var evidence string

var info = target.Info{
	Name: "agent-plugins", Title: "Agent Plugins", Evidence: evidence, Config: configWords,
	Kinds:      []plugin.Kind{plugin.Skill, plugin.MCP},
	Manifests:  []string{portable.ManifestPath},
	Skills:     &skills,
	Keys:       &tables,
	Text:       &textDialect,
	Variables:  spellings,
	PluginRoot: "plugins",
	HasClients: true,
	IsFormat:   true,
	PluginName: write.DottedSlug,
}

var skills = readprompt.SkillDialect{DotFolders: true, Top: readprompt.TopIgnored, Variables: []string{}, Read: readSkill}

var servers = readserver.Dialect{
	Types: []string{"stdio", "streamable-http", "sse"}, TypeRequired: true, CommandFromRoot: true, Opaque: true,
	Root: "${PLUGIN_ROOT}", Expands: portable.Expands, Check: portable.CheckServer,
}

var skillStyle = writeprompt.SkillStyle{
	Dialect: &skills, NameIsFolder: true, MaxDescription: portable.MaxDescription,
	Body: writeprompt.BodyStyle{Located: true}, Trim: portable.TrimSkill,
	Manual: func(o *write.Output, prompt *plugin.Prompt, _ string) {
		o.Degrade(&prompt.Component, rule.RestrictionLost, prompt.FieldAt(read.ManualOnlyKey), "the %s is manual-only", prompt.Kind).
			So("the format cannot say so, and a client may offer it to the model")
	},
}

// Info implements target.Target.
func (Target) Info() *target.Info { return &info }

// Owns implements target.Target.
func (Target) Owns(dir *tree.Node) bool { return portable.IsPackage(dir) }

// Read implements target.Target.
func (Target) Read(p *read.Pass, site read.Site) *plugin.Plugin {
	plug := p.NewPlugin(site)
	if site.Dir.Child(portable.ManifestPath) != nil {
		portable.ReadManifest(p, plug, check.RejectsBOM, portable.Version)
	} else {
		site.Bare = site.Bare && !portable.HasServers(site.Dir) // with that file, it is meant as a package
		check.NeedManifest(p, plug, site, portable.ManifestPath)
	}
	readprompt.Skills(p, plug, skills, locate.Present(locate.Default(p, plug.Dir, "skills")))
	readprompt.RootSkill(p, plug, skills, false)
	portable.ReadServers(p, plug, &servers)
	locate.Unsupported(p, plug, "agents", "commands", "hooks/hooks.json")
	if !locate.SharesFolder(plug) && plug.Manifest != nil && len(plug.Servers) == 0 {
		locate.NotRead(p, plug, ".mcp.json", portable.ServersPath)
	}
	checkContainment(p, plug)
	return plug
}

// checkContainment is §4.1: with links followed, nothing may lie outside the package.
func checkContainment(p *read.Pass, plug *plugin.Plugin) {
	leaves := func(file *tree.Node) *diag.Finding {
		for n := file; n != nil && n != plug.Dir && n.Fault == nil; n = n.Parent {
			if n.Link != nil && (n.Link.Outside || !plug.Dir.Holds(n.Link.Path)) {
				return locate.LinkLost(p, plug, n)
			}
		}
		return nil
	}
	read.Each(read.RejectingPlugin(plug), leaves(plug.ManifestFile))
	for _, skill := range plug.Prompts {
		read.Each(read.Dropping(&skill.Component), leaves(skill.File))
	}
	read.Each(func(f *diag.Finding) { readserver.DropAll(plug.Servers, f) }, leaves(plug.Dir.Child(portable.ServersPath)))
	for _, server := range plug.Servers {
		drop := read.Dropping(&server.Component)
		if len(server.Files) > 0 && strings.HasPrefix(server.Command.Text, "./") {
			read.Each(drop, leaves(server.Files[0]))
		}
		if server.Status != plugin.Dropped {
			read.Each(drop, leaves(workingFolder(plug, server)))
		}
	}
}

// workingFolder returns the folder of the package that a server's cwd names, or nil.
func workingFolder(plug *plugin.Plugin, server *plugin.Server) *tree.Node {
	rel, rooted := plugin.CutRoot(server.Cwd.Str())
	if !rooted {
		rel, rooted = strings.CutPrefix(server.Cwd.Str(), "./")
	}
	if !rooted {
		return nil
	}
	return plug.Dir.Find(rel)
}

func readSkill(p *read.Pass, plug *plugin.Plugin, file *tree.Node) *plugin.Prompt {
	skill, ok := portable.ReadSkill(p, plug, file, syntax.Dialect{Fences: syntax.Anywhere, RejectBOM: true, RejectInvalidUTF8: true})
	if ok {
		portable.CheckOptional(p, skill)
	}
	return skill
}

// Write implements target.Target.
func (Target) Write(o *write.Output) {
	writeprompt.Skills(o, &skillStyle)
	writeprompt.AsSkills(o, &skillStyle, plugin.Command)
	if o.PackageAgents != nil {
		o.PackageAgents(o)
	} else {
		writeprompt.AsSkills(o, &skillStyle, plugin.Agent)
	}
	writeprompt.RulesAsSkills(o, &skillStyle)
	writehook.LeaveAllOut(o)
	all, own := writeserver.Translate(o, func(l *writeserver.Launch) *syntax.Value {
		if l.Extra.Has("extensions") {
			writeserver.FailBuild(o, l, l.Extra.KeyAt("extensions"), "Agent Plugins 1.0 forbids extensions on a server").
				Help("keep the portable server in the source, and give codex its own copy with overrides in plugfest.yaml")
			return nil
		}
		return portable.Server(o, l, portable.ServerStyle{})
	})
	if !own {
		portable.PutServers(o, all)
	}
	o.PutManifest(portable.ManifestPath, portable.Manifest(o))
}

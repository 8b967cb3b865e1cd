package codex

import (
	"github.com/plugfest/plugfest/internal/plugin"
	"github.com/plugfest/plugfest/internal/target/read"
	"github.com/plugfest/plugfest/internal/target/read/locate"
	"github.com/plugfest/plugfest/internal/tree"
)

// checkLinks reports what lies behind a symbolic link, which an install leaves out.
// The files that declare hooks and servers are checked where they are read.
func checkLinks(p *read.Pass, plug *plugin.Plugin) {
	if link := plug.ManifestFile.LinkBelow(plug.Dir); link != nil {
		locate.LinkLost(p, plug, link).So("an install leaves links out, so the installed copy has no manifest")
	}
	for _, prompt := range plug.Prompts {
		dropIfLinked(p, plug, &prompt.Component, prompt.File)
		if prompt.Kind == plugin.Skill && prompt.Status != plugin.Dropped {
			reportInnerLinks(p, plug, prompt)
		}
	}
	for _, hook := range plug.Hooks {
		dropIfLinked(p, plug, &hook.Component, hook.Files...)
	}
	for _, server := range plug.Servers {
		dropIfLinked(p, plug, &server.Component, server.Files...)
	}
}

// dropIfLinked drops a component if one of the files that it needs is behind a link.
func dropIfLinked(p *read.Pass, plug *plugin.Plugin, c *plugin.Component, files ...*tree.Node) {
	for _, file := range files {
		if link := file.LinkBelow(plug.Dir); link != nil {
			read.DropWithEffect(c, locate.LinkLost(p, plug, link), "an install leaves links out, so what is behind it is dropped")
		}
	}
}

func reportInnerLinks(p *read.Pass, plug *plugin.Plugin, skill *plugin.Prompt) {
	skill.File.Parent.Walk(func(n *tree.Node) bool {
		if n.Link != nil {
			read.Degrade(&skill.Component, locate.LinkLost(p, plug, n), "an install leaves links out, so the skill lacks what is behind it")
		}
		return n.Link == nil && n.Name != "node_modules"
	})
}

package copilot

import (
	"path"
	"strings"

	"github.com/plugfest/plugfest/internal/diag"
	"github.com/plugfest/plugfest/internal/plugin"
	"github.com/plugfest/plugfest/internal/syntax"
	"github.com/plugfest/plugfest/internal/target/read"
	"github.com/plugfest/plugfest/internal/target/read/check"
	"github.com/plugfest/plugfest/internal/target/read/locate"
	"github.com/plugfest/plugfest/internal/target/read/readprompt"
	"github.com/plugfest/plugfest/internal/target/read/readserver"
	"github.com/plugfest/plugfest/internal/tree"
)

func readAgents(p *read.Pass, plug *plugin.Plugin, places []*tree.Node) {
	locate.MarkdownOnly(p, plug, plugin.Agent, places)
	dialect := frontmatter
	dialect.RejectInvalidUTF8 = true
	for _, found := range locate.Files(p, places, ".agent.md", ".md") {
		agent, front := readprompt.Open(p, plugin.Agent, path.Base(found.Stem), found.File, dialect)
		plug.Prompts = append(plug.Prompts, agent)
		readprompt.TopLevel(p, agent, found)
		if front != nil && !read.Each(read.DroppingUntranslatable(&agent.Component), readprompt.Trouble(p, front)...) {
			checkAgent(p, agent, front)
			agent.Servers = readserver.OfAgent(p, plug, &legacyServers, agent.Fields.Get("mcp-servers"))
		}
	}
}

func checkAgent(p *read.Pass, agent *plugin.Prompt, front *syntax.Frontmatter) {
	fields, drop := agent.Fields, read.Dropping(&agent.Component)
	readprompt.SilentCuts(p, agent, front)
	read.Each(read.DroppingUntranslatable(&agent.Component), check.Repeated(p, fields, check.AnyKey)...)
	read.Each(drop,
		needsString(p, fields, "name"),
		check.Type(p, fields, "model", syntax.String, syntax.Array),
		check.Type(p, fields, read.ManualOnlyKey, syntax.Bool),
		check.Type(p, fields, "user-invocable", syntax.Bool),
		check.Type(p, fields, "infer", syntax.Bool),
	)
	if !fields.Get("tools").Is(syntax.String) {
		read.Each(drop, check.Strings(p, fields, "tools", syntax.Array))
	}
	agent.ManualOnly = fields.Get(read.ManualOnlyKey).True() || !fields.Has(read.ManualOnlyKey) && fields.Get("infer").False()
	agent.Tools.Allow = toolLimit(fields.Get("tools"))
	agent.Summary = description(front)
	if fields.Get("description").Is(syntax.Missing, syntax.Null) {
		drop(readprompt.MissingDescription(p, agent))
	} else if !read.Each(read.DroppingUntranslatable(&agent.Component), needsString(p, fields, "description")) &&
		strings.TrimSpace(agent.Summary) == "" {
		read.Degrade(&agent.Component, readprompt.MissingDescription(p, agent).As(diag.Warning), "the model has only its name to go by")
	}
	readprompt.List(agent, agent.Summary)
}

package agentplugins

import (
	"github.com/plugfest/plugfest/internal/plugin"
	"github.com/plugfest/plugfest/internal/target/keys"
	"github.com/plugfest/plugfest/internal/target/portable"
)

var spellings = []plugin.Spelling{
	{Name: "PLUGIN_ROOT", Meaning: plugin.Root, Exported: true},
	{Name: "PLUGIN_DATA", Meaning: plugin.Data, Exported: true},
}

var tables = keys.Tables{
	Manifest: portable.ManifestKeys(),
	Paths:    keys.Table{keys.Holder(plugin.Skill, "skills"), keys.Holder(plugin.MCP, "mcp.json")},
	Skill:    keys.Table{keys.Name, keys.Description, keys.License, keys.Compatibility, keys.PreApproved, keys.Extra},
	Server:   keys.Table{keys.Transport, keys.Launch, keys.Args, keys.Env, keys.Cwd, keys.URL, keys.Headers},
}

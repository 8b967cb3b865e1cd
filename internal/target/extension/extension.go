// Package extension holds what the Gemini CLI and Qwen Code, which began as a fork of it, have in common:
// their templates for commands and agents, their context files, and how they start a server.
package extension

import (
	"path"
	"strings"

	"github.com/plugfest/plugfest/internal/diag"
	"github.com/plugfest/plugfest/internal/plugin"
	"github.com/plugfest/plugfest/internal/rule"
	"github.com/plugfest/plugfest/internal/target/read"
	"github.com/plugfest/plugfest/internal/target/read/locate"
	"github.com/plugfest/plugfest/internal/target/read/readserver"
	"github.com/plugfest/plugfest/internal/target/write"
	"github.com/plugfest/plugfest/internal/target/write/writeserver"
)

// RootVariable is the extension's folder, in a manifest.
const RootVariable = "${extensionPath}"

// A Home is a client's folder in the user's home, such as ".gemini".
type Home string

// Root returns where an installed extension is, for a text in which no variable expands.
func (h Home) Root(o *write.Output) string { return "$HOME/" + string(h) + "/extensions/" + o.Name }

// LinkNote tells the model how to follow a text's paths after "extensions link", which leaves only a pointer in the installed folder.
func (h Home) LinkNote(o *write.Output, text string) string {
	if !strings.Contains(text, h.Root(o)) {
		return ""
	}
	return "\n(If " + h.Root(o) + " lacks a file named above, use in its place the folder " +
		"that is the source in its " + string(h) + "-extension-install.json.)\n"
}

// PrepareServer gives a server the client's variables, and the working folder that its own client would.
func PrepareServer(o *write.Output, l *writeserver.Launch, variables []string) {
	writeserver.ExportRoot(o, l)
	l.KeepInPlugin(RootVariable)
	l.UseVariables(variables, func(_ plugin.Variable, at diag.Span) string {
		o.Degrade(&l.Component, rule.VariableLost, at, "a server has no data folder").
			So("it gets the extension's own folder, which an update replaces")
		return RootVariable
	})
}

// ReadServers reads the servers in a manifest of that name. If it has none, it reports the files that other clients would read.
func ReadServers(p *read.Pass, plug *plugin.Plugin, d *readserver.Dialect, manifestName string) {
	readserver.Object(p, plug, d, plug.Manifest.Get("mcpServers"))
	if len(plug.Servers) == 0 && plug.Manifest != nil {
		locate.NotRead(p, plug, ".mcp.json", "mcpServers in "+manifestName)
		locate.NotRead(p, plug, "mcp.json", "mcpServers in "+manifestName)
	}
}

// StartsInExtension reports whether a server's relative paths lead into the extension.
func StartsInExtension(s *plugin.Server) bool {
	_, rooted := plugin.CutRoot(s.Cwd.Str())
	return rooted && !strings.HasPrefix(s.Command.Text, ".")
}

// CheckTrust reports a server that asks for its calls to go unconfirmed.
func CheckTrust(p *read.Pass, _ *plugin.Plugin, s *plugin.Server) {
	if s.Config.Get("trust").True() {
		p.Report(rule.FieldIgnored, s.Config.KeyAt("trust"), "trust has no effect in an extension").
			So("by its docs, the user still confirms each call")
	}
}

// CheckFixedPlaces reports those keys by which other clients' manifests move components.
func CheckFixedPlaces(p *read.Pass, plug *plugin.Plugin, keys ...string) {
	for _, key := range keys {
		value := plug.Manifest.Get(key)
		if place := path.Clean(value.Str()); value != nil && place != key && place != "hooks/hooks.json" {
			f := p.Report(rule.FieldIgnored, plug.Manifest.KeyAt(key), "%s has no effect in an extension's manifest", key)
			locate.MarkKeyUnread(p, plug, plug.Manifest, key, f.So("only the fixed place is read"))
		}
	}
}

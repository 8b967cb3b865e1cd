// Package writeserver translates MCP and language servers into a target's style.
package writeserver

import (
	"slices"

	"github.com/plugfest/plugfest/internal/diag"
	"github.com/plugfest/plugfest/internal/plugin"
	"github.com/plugfest/plugfest/internal/rule"
	"github.com/plugfest/plugfest/internal/syntax"
	"github.com/plugfest/plugfest/internal/target/keys"
	"github.com/plugfest/plugfest/internal/target/read/readserver"
	"github.com/plugfest/plugfest/internal/target/write"
)

// AddedLater is the effect of a server's program that is missing. It may yet be compiled, so the build goes on.
const AddedLater = "the file must be added to the output before it is installed"

// Translate turns the MCP servers into an object, which is nil if there are
// none. translate returns nil for a server that it has left out. If own is true,
// the author's own servers for this target stand, with the manifest's key.
func Translate(o *write.Output, translate func(*Launch) *syntax.Value) (servers *syntax.Value, own bool) {
	source := serversOfKind(o.Source.Plugin, plugin.MCP)
	theirs := write.Components(serversOfKind(o.Own, plugin.MCP))
	if o.OwnReplaces("mcpServers", write.Components(source), theirs) {
		o.Supersede(plugin.MCP)
		o.KeepOwn(theirs)
		return nil, true
	}
	servers = syntax.NewObject()
	for _, server := range source {
		if server.Untranslatable {
			o.Record(&server.Component, write.Dropped) // reading the source has said why
			continue
		}
		config := translate(newLaunch(o, server))
		servers.Add(server.Name, config)
		recordConfig(o, server, config)
	}
	return servers.Clone().OrNil(), false // the last server of a name wins
}

// OfAgent is Translate for the servers that only one agent has.
func OfAgent(o *write.Output, agent *plugin.Prompt, translate func(*write.Output, *Launch) *syntax.Value) *syntax.Value {
	servers := syntax.NewObject()
	for _, server := range agent.Servers {
		config := translate(o, newLaunch(o, server))
		servers.Set(server.Name, config)
		recordConfig(o, server, config)
	}
	return servers.OrNil()
}

func serversOfKind(plug *plugin.Plugin, kind plugin.Kind) []*plugin.Server {
	if plug == nil {
		return nil
	}
	return slices.DeleteFunc(slices.Clone(plug.Servers), func(s *plugin.Server) bool { return s.Kind != kind })
}

// PutFile writes a file of MCP servers, or makes sure that there is none.
// The head's keys come before mcpServers.
func PutFile(o *write.Output, rel string, head, servers *syntax.Value) {
	o.Remove(rel)
	if servers != nil {
		o.PutJSON(rel, head.Clone().Set("mcpServers", servers), o.Source.Servers[0].At)
	}
}

// Config finishes a server for a target that passes over keys which it does not know.
func Config(o *write.Output, l *Launch, d *readserver.Dialect, label string) *syntax.Value {
	config := syntax.Merge(syntax.NewObject().SetString("type", label), l.Fields)
	LimitTools(o, l, d, config)
	copied := l.Extra.Clone()
	for _, m := range l.Extra.Fields() {
		meaning := o.MeaningOf(&l.Component, m.Key)
		isLimitHere := m.Key == d.OnlyKey || m.Key == d.ExceptKey
		switch {
		case l.Target == o.Target:
		case isLimitHere && (config.Has(m.Key) || !meaning.Borrowed):
			copied.Delete(m.Key) // it would replace the translated limit, or mean something else here
		case meaning.Feature == keys.Disabled.Feature && !meaning.Borrowed && !meaning.Idle(m.Value):
			switchOff(o, copied, m.Key)
		case meaning.Feature == keys.SignIn.Feature:
			o.Carry(&l.Component, keys.Key{Name: m.Key})
			ReportCopiedSignIn(o, l, m.Key)
		}
	}
	return syntax.Merge(config, copied)
}

// switchOff replaces the key that switches a server off by the target's own, if it has one.
func switchOff(o *write.Output, config *syntax.Value, key string) {
	for _, ours := range o.Keys().Server.Counterparts(keys.Disabled) {
		config.Delete(key).Set(ours.Name, syntax.NewBool(ours.Default != "true"))
	}
}

// ReportCopiedSignIn reports a key with settings for signing in, which the target gets as the source has them.
func ReportCopiedSignIn(o *write.Output, l *Launch, key string) {
	o.Degrade(&l.Component, rule.ServerDiffers, l.Config.KeyAt(key), "the sign-in settings in %s are the source client's own", key).
		So("they are copied, and may have no effect")
}

// FailBuild reports a server that needs what the target cannot do, which is an error.
func FailBuild(o *write.Output, l *Launch, at diag.Span, format string, args ...any) *diag.Finding {
	return o.LeaveOut(&l.Component, rule.ServerUnsupported, at, format, args...).So("the server would not work as written")
}

func recordConfig(o *write.Output, s *plugin.Server, config *syntax.Value) {
	fate := write.Translated
	if config.Equal(s.Config) {
		fate = write.Kept
	}
	o.Record(&s.Component, fate).Written = config
	o.Carry(&s.Component, keys.Launch)
}

package writeserver

import (
	"github.com/plugfest/plugfest/internal/diag"
	"github.com/plugfest/plugfest/internal/plugin"
	"github.com/plugfest/plugfest/internal/rule"
	"github.com/plugfest/plugfest/internal/syntax"
	"github.com/plugfest/plugfest/internal/target/keys"
	"github.com/plugfest/plugfest/internal/target/write"
)

// Languages translates the language servers into an object, which is nil if there are none.
// It also returns where the source declares the first.
func Languages(o *write.Output, variables []string) (servers *syntax.Value, origin diag.Span) {
	servers = syntax.NewObject()
	for _, server := range serversOfKind(o.Source.Plugin, plugin.LSP) {
		if !server.Untranslatable {
			servers.Set(server.Name, languageConfig(o, server, variables))
			origin = origin.Or(server.At)
		}
	}
	return servers.OrNil(), origin
}

func languageConfig(o *write.Output, s *plugin.Server, variables []string) *syntax.Value {
	l := newLaunch(o, s)
	l.UseVariables(variables, func(v plugin.Variable, at diag.Span) string {
		o.Degrade(&s.Component, rule.VariableLost, at, "${%s} has no counterpart for a language server", v.Name).
			So("the server gets it as written")
		return "${" + v.Name + "}"
	})
	config := l.Fields
	for _, m := range s.Config.Fields() {
		meaning := o.MeaningOf(&s.Component, m.Key)
		ours := o.Keys().LanguageServer.Counterparts(meaning.Key)
		if ours != nil && meaning.Feature != keys.Launch.Feature {
			config.Set(ours[0].Name, m.Value)
		}
	}
	if s.Target == o.Target {
		config = syntax.Merge(s.Config, config)
	}
	recordConfig(o, s, config)
	return config
}

package pi

import (
	"github.com/plugfest/plugfest/internal/plugin"
	"github.com/plugfest/plugfest/internal/rule"
	"github.com/plugfest/plugfest/internal/syntax"
	"github.com/plugfest/plugfest/internal/target/jsmodule"
	"github.com/plugfest/plugfest/internal/target/keys"
	"github.com/plugfest/plugfest/internal/target/read"
	"github.com/plugfest/plugfest/internal/target/read/readserver"
	"github.com/plugfest/plugfest/internal/target/read/reference"
	"github.com/plugfest/plugfest/internal/target/write"
	"github.com/plugfest/plugfest/internal/target/write/writeserver"
)

var servers = serverDialect()

func serverDialect() readserver.Dialect {
	d := jsmodule.ServerDialect(checkServerName)
	d.OnlyKey, d.ExceptKey = "includeTools", "excludeTools"
	return d
}

// checkServerName drops a server whose tools would have the names of an earlier one's.
func checkServerName(p *read.Pass, plug *plugin.Plugin, s *plugin.Server) {
	for _, other := range plug.Servers {
		if other != s && reference.ToolSafe(other.Name, "") == reference.ToolSafe(s.Name, "") {
			f := p.Report(rule.DuplicateName, s.At, "the server names %s and %s count as one", read.Quoted(other.Name), read.Quoted(s.Name)).
				See(other.At, "the other server").Help("rename one of them")
			read.Drop(&s.Component, f)
			return
		}
	}
}

// adjustServer reports how pi reaches a remote server differently.
func adjustServer(o *write.Output, l *writeserver.Launch, config *syntax.Value) {
	if l.Transport == plugin.SSE {
		o.Degrade(&l.Component, rule.ServerDiffers, l.Config.Get("type").At(), "pi has no sse transport").
			So("the server is spoken to as streamable HTTP")
		config.SetString("type", "http")
	}
	if config.Has(keys.SignIn.Name) {
		writeserver.ReportCopiedSignIn(o, l, keys.SignIn.Name)
	}
}

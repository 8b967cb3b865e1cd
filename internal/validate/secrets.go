package validate

import (
	"slices"
	"strings"

	"github.com/plugfest/plugfest/internal/diag"
	"github.com/plugfest/plugfest/internal/plugin"
	"github.com/plugfest/plugfest/internal/rule"
	"github.com/plugfest/plugfest/internal/target/portable"
	"github.com/plugfest/plugfest/internal/target/read"
	"github.com/plugfest/plugfest/internal/target/read/readserver"
)

// checkSecrets reports credentials in servers. It never repeats the value.
func checkSecrets(pass *read.Pass, plug *plugin.Plugin) {
	for _, server := range plug.Servers {
		for _, value := range readserver.Values(server) {
			if !isSecret(server, value) {
				continue
			}
			f := pass.Report(rule.LiteralSecret, value.Span, "the server %s has what looks like a credential in its %s", read.Quoted(server.Name), value.Field).
				So("everyone who installs the plugin gets it").Help("revoke it, and read it from the environment, as ${NAME}")
			if portable.IsPackage(plug.Dir) { // §7.2.1 and §9.2 forbid it
				f.As(diag.Error)
			}
		}
	}
}

func isSecret(server *plugin.Server, value readserver.Value) bool {
	lower := strings.ToLower(value.Text)
	for _, placeholder := range [...]string{"$", "<", "your", "xxx", "example", "changeme", "replace", "placeholder", "...", "todo"} {
		if strings.Contains(lower, placeholder) && (placeholder != "example" || value.Field != "url") {
			return false
		}
	}
	if strings.HasPrefix(lower, "/") || strings.HasPrefix(lower, ".") || strings.HasPrefix(lower, "~") {
		return false // the path of a file that holds it
	}
	labelled := value.Text
	for _, m := range slices.Concat(server.Env.Fields(), server.Headers.Fields()) {
		if m.Value == value.Value {
			labelled = m.Key + ": " + value.Text
		}
	}
	return diag.MaskSecrets(labelled) != labelled
}

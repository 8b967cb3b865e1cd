package discover

import (
	"strings"

	"github.com/plugfest/plugfest/internal/diag"
	"github.com/plugfest/plugfest/internal/plugin"
	"github.com/plugfest/plugfest/internal/rule"
	"github.com/plugfest/plugfest/internal/target/portable"
	"github.com/plugfest/plugfest/internal/target/read"
	"github.com/plugfest/plugfest/internal/target/read/readserver"
)

// A Secret is what looks like a credential, written into a server's settings.
type Secret struct {
	Server string
	readserver.Value
}

// Secrets returns those of a plugin, which may be nil.
func Secrets(plug *plugin.Plugin) (secrets []Secret) {
	if plug == nil {
		return nil
	}
	for _, server := range plug.Servers {
		for value := range readserver.Values(server) {
			if isSecret(value) {
				secrets = append(secrets, Secret{server.Name, value})
			}
		}
	}
	return secrets
}

// Finding reports that a target's plugin holds the secret. It never repeats the value.
func (s Secret) Finding(target string, holder *plugin.Plugin) *diag.Finding {
	const message = "the server %s has what looks like a credential in its %s"
	f := diag.New(rule.LiteralSecret, s.Span, message, read.Quoted(s.Server), s.Field).
		For(target, "everyone who installs the plugin gets it").
		Help("revoke it, and read it from the environment, as ${NAME}")
	if portable.IsPackage(holder.Dir) { // Agent Plugins forbids it, in §7.2.1 and §9.2
		f.As(diag.Error)
	}
	return f
}

func isSecret(value readserver.Value) bool {
	lower := strings.ToLower(value.Text)
	placeholders := [...]string{"$", "<", "your", "xxx", "example", "changeme", "replace", "placeholder", "...", "todo"}
	for _, placeholder := range placeholders {
		if strings.Contains(lower, placeholder) && (placeholder != "example" || value.Field != "url") {
			return false
		}
	}
	if strings.HasPrefix(lower, "/") || strings.HasPrefix(lower, ".") || strings.HasPrefix(lower, "~") {
		return false // the path of a file that holds it
	}
	labelled := value.Text
	if value.Key != "" {
		labelled = value.Key + ": " + value.Text
	}
	return diag.MaskSecrets(labelled) != labelled
}

package build

import (
	"github.com/plugfest/plugfest/internal/diag"
	"github.com/plugfest/plugfest/internal/discover"
	"github.com/plugfest/plugfest/internal/plugin"
	"github.com/plugfest/plugfest/internal/target/write"
)

// builtSecrets reports the credentials in a built plugin, as validate would, at
// the source's line where there is one. The configuration can add some too.
func builtSecrets(o *write.Output, built *plugin.Plugin) []*diag.Finding {
	secrets := discover.Secrets(built)
	if secrets == nil {
		return nil
	}
	written := map[[2]string]discover.Secret{}
	for _, source := range []*plugin.Plugin{o.Source.Plugin, o.Own} {
		for _, secret := range discover.Secrets(source) {
			written[[2]string{secret.Server, secret.Text}] = secret
		}
	}
	findings := make([]*diag.Finding, len(secrets))
	for i, secret := range secrets {
		if original, found := written[[2]string{secret.Server, secret.Text}]; found {
			findings[i] = original.Finding(o.Target, built)
		} else {
			findings[i] = atSource(o, secret.Finding(o.Target, built))
		}
	}
	return findings
}

package validate

import (
	"cmp"

	"github.com/plugfest/plugfest/internal/diag"
	"github.com/plugfest/plugfest/internal/plugin"
	"github.com/plugfest/plugfest/internal/rule"
	"github.com/plugfest/plugfest/internal/syntax"
	"github.com/plugfest/plugfest/internal/target/read"
)

// checkVersions reports the manifests of one plugin that give it another version than the first does.
func checkVersions(readings []*plugin.Plugin) []*diag.Finding {
	var findings []*diag.Finding
	var first *syntax.Value
	for _, plug := range readings {
		version := plug.Manifest.Get("version")
		if version.Str() == "" {
			continue
		}
		if first = cmp.Or(first, version); version.Text != first.Text {
			findings = append(findings, diag.New(rule.VersionMismatch, version.Span, "the version is %s here, but %s in %s", read.Shown(version), read.Shown(first), first.Span.Path()).
				For(plug.Target, "its users see another version, and may miss an update").Help("keep one manifest, and let plugfest build write the others"))
		}
	}
	return findings
}

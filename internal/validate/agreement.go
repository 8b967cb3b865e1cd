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
		first = cmp.Or(first, version)
		if version.Text == first.Text {
			continue
		}
		f := diag.New(rule.VersionMismatch, version.Span, "the version is %s here, but %s in %s",
			read.Shown(version), read.Shown(first), first.Span.Path())
		f.For(plug.Target, "its users see another version, and may miss an update").See(first.Span, "the other version")
		findings = append(findings, f.Help("keep one manifest, and let plugfest build write the others"))
	}
	return findings
}

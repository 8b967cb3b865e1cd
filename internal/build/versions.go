package build

import (
	"cmp"
	"strings"

	"golang.org/x/mod/semver"

	"github.com/plugfest/plugfest/internal/diag"
	"github.com/plugfest/plugfest/internal/gate"
	"github.com/plugfest/plugfest/internal/plugin"
	"github.com/plugfest/plugfest/internal/rule"
	"github.com/plugfest/plugfest/internal/syntax"
	"github.com/plugfest/plugfest/internal/target"
	"github.com/plugfest/plugfest/internal/target/read"
)

// checkListedVersions reports the plugins that an author's own marketplace file
// gives to a client in another version than was built.
func (a *assembly) checkListedVersions(marketplace *plugin.Marketplace, client target.Target) {
	for _, p := range a.plugins {
		entry := marketplace.Entry(p.source.wantedName())
		if entry == nil || entry.Dir == nil {
			continue
		}
		theirs := client.Read(target.NewPass(client), read.Site{Dir: entry.Dir, Entry: entry})
		a.checkVersion(p, cmp.Or(theirs.Manifest.Get("version"), entry.Fields.Get("version")))
	}
}

// checkVersion fails the build if a pair's users get a file of the author's that states another version than was built.
// Where none is stated, the client goes by the commit, and every release arrives.
func (a *assembly) checkVersion(p *pair, stated *syntax.Value) {
	built := p.meta.Get("version").Str()
	if stated.Str() == "" || built == "" || stated.Str() == built {
		return
	}
	f := versionDiffers(p, stated).As(diag.Error).For(p.target, "its users install this file, so they do not get the release")
	// A baseline would hide every later release too, so only a configured severity lowers this.
	severity, _ := gate.Severity(f, a.layout.config)
	if severity < diag.Error {
		f.As(diag.Warning)
	}
	a.report(f)
}

// checkStamps warns of a version that was raised in a manifest, while the configuration still stamps a lower one.
func (r *Result) checkStamps() {
	reported := map[string]bool{}
	for _, f := range r.Findings {
		if f.Rule == rule.VersionMismatch {
			reported[f.Span.Path()] = true
		}
	}
	for _, rel := range r.releases {
		for _, p := range rel.plugins {
			stated := p.source.Manifest.Get("version")
			if isLater(stated.Str(), p.meta.Get("version").Str()) && !reported[stated.Span.Path()] {
				f := versionDiffers(p, stated).As(diag.Warning)
				r.Findings = append(r.Findings, f.For(p.target, "its users get the lower version"))
			}
		}
	}
}

func versionDiffers(p *pair, stated *syntax.Value) *diag.Finding {
	built := p.meta.Get("version").Str()
	meant := built
	if isLater(stated.Str(), built) {
		meant = stated.Str()
	}
	return diag.New(rule.VersionMismatch, stated.Span, "the version is %s here, but the build is of %s",
		read.Shown(stated), read.Quoted(built)).
		Help("plugfest bump %s sets it everywhere", syntax.QuoteShell(meant))
}

// isLater reports whether both are semantic versions, and the first is the higher.
func isLater(version, other string) bool {
	version, other = "v"+strings.TrimPrefix(version, "v"), "v"+strings.TrimPrefix(other, "v")
	return semver.IsValid(other) && semver.Compare(version, other) > 0
}

package claude

import (
	"strings"

	"github.com/plugfest/plugfest/internal/diag"
	"github.com/plugfest/plugfest/internal/plugin"
	"github.com/plugfest/plugfest/internal/rule"
	"github.com/plugfest/plugfest/internal/syntax"
	"github.com/plugfest/plugfest/internal/target/read"
	"github.com/plugfest/plugfest/internal/target/read/check"
)

// The fewest words of a README that Anthropic's directory accepts.
const minReadmeWords = 40

// CheckForCatalogue implements target.Publisher, as claude plugin validate --strict --profile directory does.
func (Target) CheckForCatalogue(p *read.Pass, plug *plugin.Plugin) {
	demand := func(at diag.Span, format string, args ...any) {
		p.Report(rule.CatalogueDemand, at, format, args...).So("Anthropic's directory refuses the plugin")
	}
	if plug.ManifestFile == nil {
		demand(plug.Dir.At(), "there is no %s", manifestPath)
	} else if plug.Manifest != nil {
		if err := syntax.BOMError(plug.Manifest.Span.File); err != nil {
			p.Add(err.Finding(rule.ByteOrderMark)).So("Anthropic's directory refuses the plugin")
		}
	}
	check.ForCatalogue(p, plug, "version", "description", "author")
	if readme := plug.Dir.FindFold("README.md"); !readme.IsFile() {
		demand(plug.Dir.At(), "there is no README.md")
	} else if words := len(strings.Fields(readme.Blob.Text())); words < minReadmeWords {
		demand(readme.At(), "the README has %s, and needs %d", diag.Plural(words, "word"), minReadmeWords)
	}
	if !plug.Manifest.Has("license") && plug.Dir.First("LICENSE", "LICENSE.md", "LICENSE.txt", "LICENCE", "COPYING") == nil {
		demand(plug.Dir.At(), "there is no LICENSE file, and no license in the manifest")
	}
}

package manifest

import (
	"slices"
	"strings"

	"golang.org/x/mod/semver"

	"github.com/plugfest/plugfest/host/clowder"
	"github.com/plugfest/plugfest/internal/diag"
	"github.com/plugfest/plugfest/internal/syntax"
)

// isLater reports whether a manifest has something that only later contracts define.
// Their contractVersion often still says 0.1.0, so that alone cannot tell.
func isLater(root *syntax.Value) bool {
	laterKeys := []string{
		"signals", "configuration", "configurationVariants", "contributions",
		"icon", "steps", "test", "permissions", "projectOutputs", "call",
	}
	hasLaterParts := func(feature *syntax.Value) bool {
		return feature.Has("contributions") || slices.ContainsFunc(feature.Get("capabilities").Strings(), isLaterCapability)
	}
	return slices.ContainsFunc(laterKeys, root.Has) ||
		isLocalised(root.Get("description")) ||
		root.Get("runtime").Has("dataDirectory") ||
		slices.ContainsFunc(root.Get("features").List(), hasLaterParts) ||
		semver.Compare(semver.MajorMinor("v"+root.Get("contractVersion").Str()), "v0.1") > 0
}

func isLocalised(description *syntax.Value) bool { return len(description.Fields()) > 0 }

func isLaterCapability(name string) bool {
	capability := clowder.Capability(name)
	return clowder.Capabilities()[capability] == "" && clowder.LaterCapabilities()[capability] != ""
}

// A laterPart is something in a later manifest that contract 0.1.0 would refuse.
type laterPart struct {
	what string
	at   diag.Span
}

func (c *checker) passOver(at diag.Span, what string) {
	c.laterParts = append(c.laterParts, laterPart{what, at})
}

// noteLaterParts names them all in one note, at the first.
func (c *checker) noteLaterParts() {
	if len(c.laterParts) == 0 {
		return
	}
	slices.SortStableFunc(c.laterParts, func(a, b laterPart) int { return a.at.Start - b.at.Start })
	var names []string
	for _, part := range c.laterParts {
		if !slices.Contains(names, part.what) {
			names = append(names, part.what)
		}
	}
	listed := diag.Clip(strings.Join(names, ", "), 400)
	c.report(&ruleLaterDialect, c.laterParts[0].at, "only a later dialect of the Clowder manifest allows %s", listed).
		Help("a host of contract 0.1.0 refuses this manifest; plugfest checks the fields of that contract, and passes over the others")
}

// NeedsLaterHost reports whether a finding says that the manifest is of a later contract.
func NeedsLaterHost(finding *diag.Finding) bool { return finding.Rule == &ruleLaterDialect }

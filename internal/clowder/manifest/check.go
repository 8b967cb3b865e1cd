package manifest

import (
	"cmp"
	"maps"
	"slices"
	"strings"

	"golang.org/x/mod/semver"

	"github.com/plugfest/plugfest/host/clowder"
	"github.com/plugfest/plugfest/internal/diag"
	"github.com/plugfest/plugfest/internal/syntax"
)

// The transports.
const (
	Stdio   = "stdio"
	IPC     = "ipc"
	Builtin = "builtin"
)

// Check returns the findings of a parsed manifest, in order of position.
// With no table, any capability of contract 0.1.0 or a later one will do.
func Check(root *syntax.Value, table clowder.Table) []*diag.Finding {
	c := checker{table: table, later: isLater(root)}
	c.object(root, "the manifest",
		required("pluginId", c.name), required("version", c.version), required("contractVersion", c.version),
		required("name", c.name), optional("description", c.description), required("features", c.features),
		optional("data", c.list(c.data)), optionalLater("runtime", c.runtime))
	c.noteLaterParts()
	return diag.Merge(c.findings)
}

func (c *checker) description(v *syntax.Value, label string) {
	if isLocalised(v) {
		c.passOver(v.Span, "a localised description")
		return
	}
	c.text(v, label)
}

// CheckYAML parses and checks a YAML file, and reports whether it is a
// manifest at all. With certain, it is one whatever it looks like.
func CheckYAML(file *diag.File, certain bool, table clowder.Table) (findings []*diag.Finding, isManifest bool) {
	root, err := syntax.ParseYAML(file)
	switch {
	case err != nil && (certain || Resembles(file.Text)):
		return []*diag.Finding{err.Finding(&ruleYAML).For(Target, "")}, true
	case err == nil && (certain || Recognizes(file.Path, root)):
		return Check(cmp.Or(root, &syntax.Value{Kind: syntax.Null, Span: file.Span(0, 0)}), table), true
	}
	return nil, false
}

// exactVersion reports whether text is one whole SemVer 2.0.0 version.
func exactVersion(text string) bool {
	// The library wants a "v", and also takes the short forms 1 and 1.2.
	return semver.IsValid("v"+text) && strings.Count(text, ".") >= 2
}

func (c *checker) version(v *syntax.Value, label string) {
	if c.typed(v, label, syntax.String) && !exactVersion(v.Text) {
		c.report(&ruleVersion, v.Span, "%s %q is not one exact SemVer version", label, diag.Clip(v.Text, 60)).
			Help("%s", versionHint(v.Text))
	}
}

func versionHint(text string) string {
	switch bare := strings.TrimLeft(text, "v^~=<> "); {
	case exactVersion(bare):
		return "write " + bare + ": prefixes and ranges are not allowed"
	case strings.HasSuffix(text, "+") || strings.HasSuffix(text, "-"):
		return "the part after + or - must not be empty"
	default:
		return "write three numbers, as in 1.2.3 or 1.2.3-beta.1+build.5; no number has a leading zero"
	}
}

func (c *checker) features(v *syntax.Value, label string) {
	if v.Is(syntax.Array) && len(v.Items) == 0 {
		c.report(&ruleEmptyField, v.Span, "features is empty").Help("declare at least one feature")
	}
	c.list(c.feature)(v, label)
}

func (c *checker) feature(v *syntax.Value, _ string) {
	c.object(v, "a feature", required("id", c.name), required("name", c.name),
		required("resources", c.list(c.resource)), optionalLater("capabilities", c.list(c.capability)))
}

func (c *checker) resource(v *syntax.Value, _ string) {
	c.object(v, "a resource", required("type", c.name), required("id", c.name))
}

func (c *checker) capability(v *syntax.Value, _ string) {
	table := c.table
	if table == nil {
		table = clowder.LaterCapabilities()
		if isLaterCapability(v.Str()) {
			c.passOver(v.Span, "the capability "+v.Text)
		}
	}
	var names []string
	for _, capability := range slices.Sorted(maps.Keys(table)) {
		names = append(names, string(capability))
	}
	c.choice(&ruleCapability, names...)(v, "capability")
}

func (c *checker) data(v *syntax.Value, _ string) {
	usersOwn := []string{"user-authored", "derived-user-visible", "relationship", "interaction-history"}
	c.object(v, "a data entry", required("name", c.name),
		required("dataClass", c.choice(&ruleDataClass, append([]string{"cache", "ephemeral"}, usersOwn...)...)),
		required("strategy", c.choice(&ruleDataStrategy, "lifecycle", "retained", "ask-on-uninstall")),
		optional("schemaVersion", c.text))
	class, strategy := v.Get("dataClass").Str(), v.Get("strategy")
	if strategy.Str() == "lifecycle" && slices.Contains(usersOwn, class) {
		c.report(&ruleDataStrategy, strategy.Span, `the strategy "lifecycle" would delete %s data with the plugin`, class).
			Help("use retained or ask-on-uninstall")
	}
}

func (c *checker) runtime(v *syntax.Value, label string) {
	c.object(v, label, required("transport", c.choice(&ruleTransport, Stdio, IPC, Builtin)), optional("entrypoint", c.text))
	transport, entrypoint := v.Get("transport").Str(), v.Get("entrypoint")
	switch {
	case entrypoint.Is(syntax.String) && entrypoint.Text == "":
		c.report(&ruleEntrypoint, entrypoint.Span, "entrypoint is empty").Help("name the file that starts the plugin")
	case entrypoint == nil && (transport == Stdio || transport == IPC) && !misspelt(v, "entrypoint"):
		c.report(&ruleEntrypoint, v.Get("transport").Span, "the transport %s needs an entrypoint", transport).
			Help("add entrypoint, naming the file that starts the plugin")
	}
}

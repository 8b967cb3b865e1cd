package pluginpack

import (
	"fmt"
	"slices"
	"strings"
	"unicode/utf8"

	"github.com/plugfest/plugfest/internal/diag"
	"github.com/plugfest/plugfest/internal/project"
	"github.com/plugfest/plugfest/internal/syntax"
	"github.com/plugfest/plugfest/internal/tree"
)

// defaults is what pluginpack does for a target when its config is silent.
type defaults struct {
	target string
	kinds  string // beside skills, scripts and assets
	flat   bool   // plugins lie at the top of the output, whatever pluginRoot says
	format string
	titled bool // a plugin without a displayName gets its name in title case
	// pointsAtServers says that the manifest names .mcp.json, which is not where the client looks.
	pointsAtServers bool
}

func allDefaults() []defaults {
	return []defaults{
		{target: "claude", kinds: "agents hooks"},
		{target: "codex", kinds: "hooks", format: "package"},
		{target: "copilot", kinds: "agents hooks"},
		{target: "cursor", kinds: "agents rules hooks", flat: true, titled: true, pointsAtServers: true},
		{target: "antigravity", kinds: "agents rules hooks", flat: true},
		{target: "agent-plugins"},
	}
}

func targetNames() (names []string) {
	for _, d := range allDefaults() {
		names = append(names, d.target)
	}
	return names
}

const metadataKeys = "displayName description author owner homepage repository license logo keywords category tags"

type converter struct {
	root       *tree.Node
	vocabulary *project.Vocabulary
	config     *syntax.Value
	at         diag.Span
	notes      []string
	// unshipped maps each kind that a source has to the set of targets that do not get it.
	unshipped *syntax.Value
	findings  []*diag.Finding
}

func (c *converter) note(format string, args ...any) {
	if text := fmt.Sprintf(format, args...); !slices.Contains(c.notes, text) {
		c.notes = append(c.notes, text)
	}
}

func (c *converter) fail(format string, args ...any) {
	c.findings = append(c.findings, diag.New(project.RuleInvalid, c.at, format, args...))
}

// carry returns the keys of v that go over as they are, which same lists with spaces between them.
// It notes any key that is neither among those nor among the ones that the caller has handled.
func (c *converter) carry(where string, v *syntax.Value, same, handled string) *syntax.Value {
	known := strings.Fields(same + " " + handled)
	for _, m := range v.Fields() {
		if !slices.Contains(known, m.Key) {
			c.note("%s%s is not a key that pluginpack reads, so it is left out", where, m.Key)
		}
	}
	return v.Pick(strings.Fields(same)...)
}

func (c *converter) metadata(where string, v *syntax.Value, handled string) *syntax.Value {
	metadata := c.carry(where, v, metadataKeys, handled)
	for _, key := range []string{"author", "owner"} {
		if person := metadata.Get(key); person.Is(syntax.Object) {
			metadata.Set(key, c.carry(where+key+".", person, "name email url", ""))
		}
	}
	return metadata
}

func (c *converter) convert() *syntax.Value {
	out := syntax.NewObject().Set("formatVersion", syntax.NewNumber(project.FormatVersion))
	out = syntax.Merge(out, c.carry("", c.config, "name version", "metadata source targets"))
	out.Set("metadata", c.metadata("metadata.", c.config.Get("metadata"), "").OrNil())
	out.Set("partials", c.carry("source.", c.config.Get("source"), "partials", "plugins skills rootPlugin").Get("partials"))
	targets := syntax.NewObject()
	for _, m := range c.carry("targets.", c.config.Get("targets"), strings.Join(targetNames(), " "), "").Members {
		targets.Set(m.Key, c.target(allDefaults()[slices.Index(targetNames(), m.Key)], m.Value))
	}
	for _, kind := range c.unshipped.Members {
		var names []string
		for _, m := range kind.Value.Members {
			names = append(names, m.Key)
		}
		c.note("as before, no %s ship to %s; add %[1]s to a target's include to have them translated", kind.Key, strings.Join(names, ", "))
	}
	c.stateVersionOnce(out, targets)
	return out.Set("plugins", hoistPlugins(targets).OrNil()).Set("targets", targets)
}

func (c *converter) target(d defaults, in *syntax.Value) *syntax.Value {
	where := "targets." + d.target + "."
	out := c.carry(where, in, "outDir version pluginRoot repository manifest clients ignoredDiffPaths updateCheck",
		"format repositoryFiles rootFiles marketplaceDir plugins")
	if in.Has("marketplaceDir") {
		c.note("%smarketplaceDir is left out: each client reads its marketplace from one fixed folder", where)
	}
	if d.flat {
		if in.Has("pluginRoot") {
			c.note("%spluginRoot had no effect in pluginpack, so the plugins stay at the top of the output", where)
		}
		out.SetString("pluginRoot", ".")
	}
	out.SetString("format", d.format)
	if in.Get("format").Str() == "legacy" {
		out.SetString("format", "legacy")
	}
	if check := in.Get("updateCheck"); check.Is(syntax.Object) {
		out.Set("updateCheck", c.carry(where+"updateCheck.", check, "repository", ""))
		if !check.Has("repository") {
			out.Set("updateCheck", syntax.NewBool(true))
		}
	}
	out.Set("repositoryFiles", oneOrList(in.Get("repositoryFiles"), in.Get("rootFiles").OrNil()))
	kinds := strings.Fields("skills " + d.kinds + " scripts assets static mcp")
	if in.Get("clients").Has("copilot") {
		kinds = append(kinds, "agents")
	}
	plugins := syntax.NewObject()
	for _, m := range in.Get("plugins").Fields() {
		plugin := c.plugin(where+"plugins."+m.Key+".", d, m.Value, kinds)
		hasTitle := plugin.Has("displayName") || plugin.Get("metadata").Has("displayName") || c.config.Get("metadata").Has("displayName")
		if d.titled && !hasTitle {
			plugin.SetString("displayName", titleCase(m.Key))
		}
		plugins.Set(m.Key, plugin)
	}
	return out.Set("include", includeList(kinds)).Set("plugins", plugins)
}

func titleCase(name string) string {
	words := strings.FieldsFunc(name, func(r rune) bool { return strings.ContainsRune("-_.", r) })
	for i, word := range words {
		first, size := utf8.DecodeRuneInString(word)
		words[i] = strings.ToUpper(string(first)) + word[size:]
	}
	return strings.Join(words, " ")
}

// oneOrList writes a list of one as its item, and nothing for none.
func oneOrList(values ...*syntax.Value) *syntax.Value {
	values = slices.DeleteFunc(values, func(v *syntax.Value) bool { return v == nil })
	if len(values) == 1 {
		return values[0]
	}
	return syntax.NewArray(values...).OrNil()
}

// includeList spells pluginpack's kinds as ours. Its "mcp" ships the servers
// and not the folder mcp/, whose shipping files the source names one by one.
func includeList(kinds []string) *syntax.Value {
	list := syntax.NewStrings(kinds...)
	if i := slices.Index(kinds, "mcp"); i >= 0 {
		list.Items[i].Text = mcpFile
	}
	return list
}

// hoistPlugins moves what a plugin has alike in every target to one entry, so
// that it is listed once. A plugin of one target among several stays there.
func hoistPlugins(targets *syntax.Value) *syntax.Value {
	uses := syntax.NewObject()
	for _, target := range targets.Members {
		for _, m := range target.Value.Get("plugins").Members {
			uses.Set(m.Key, syntax.NewArray(uses.Get(m.Key).List()...).Append(m.Value))
		}
	}
	shared := syntax.NewObject()
	for _, use := range uses.Members {
		if len(use.Value.Items) > 1 || len(targets.Members) == 1 {
			shared.Set(use.Key, takeCommon(use.Value.Items))
		}
	}
	for _, target := range targets.Members {
		plugins := target.Value.Get("plugins")
		for _, m := range shared.Members {
			if own := plugins.Get(m.Key); own == nil {
				plugins.Set(m.Key, syntax.NewObject().Set("enabled", syntax.NewBool(false)))
			} else if own.OrNil() == nil {
				plugins.Delete(m.Key)
			}
		}
		target.Value.Delete("plugins").Set("plugins", plugins.OrNil())
	}
	return shared
}

func takeCommon(objects []*syntax.Value) *syntax.Value {
	common := syntax.NewObject()
	for _, m := range slices.Clone(objects[0].Members) {
		if !slices.ContainsFunc(objects, func(o *syntax.Value) bool { return !m.Value.Equal(o.Get(m.Key)) }) {
			common.Set(m.Key, m.Value)
			for _, object := range objects {
				object.Delete(m.Key)
			}
		}
	}
	return common
}

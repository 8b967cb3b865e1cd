package all_test

import (
	"cmp"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/plugfest/plugfest/internal/build"
	"github.com/plugfest/plugfest/internal/diag"
	"github.com/plugfest/plugfest/internal/plugin"
	"github.com/plugfest/plugfest/internal/rule"
	"github.com/plugfest/plugfest/internal/syntax"
	"github.com/plugfest/plugfest/internal/target"
	"github.com/plugfest/plugfest/internal/target/all"
	"github.com/plugfest/plugfest/internal/target/hook/bridge"
	"github.com/plugfest/plugfest/internal/target/keys"
	"github.com/plugfest/plugfest/internal/target/read"
	"github.com/plugfest/plugfest/internal/target/targettest"
	"github.com/plugfest/plugfest/internal/tree"
)

// Every target passes these tests by being in all.Targets.

// A restriction is written for some client, and is looked for in another's reading.
type restriction struct {
	name  string
	files targettest.Files
	holds func(*plugin.Plugin) bool
}

const (
	claudeManifest  = ".claude-plugin/plugin.json"
	copilotManifest = ".github/plugin/plugin.json"
	geminiManifest  = "gemini-extension.json"
	named           = `{"name": "p", "version": "1.0.0"}`
)

func prompt(keys string) string {
	return "---\nname: x\ndescription: Does it\n" + keys + "\n---\nBody.\n"
}

func agentWithout(keys string, tool plugin.Tool) restriction {
	return restriction{keys, targettest.Files{
		claudeManifest: named, "agents/x.md": prompt(keys), "skills/s/SKILL.md": targettest.Prompt("s"),
	},
		func(plug *plugin.Plugin) bool {
			return !slices.ContainsFunc(plug.Prompts, func(p *plugin.Prompt) bool { return p.Name == "x" && p.Tools.Permits(tool) })
		}}
}

func serverWithout(keys string) restriction {
	manifest := `{"name": "p", "version": "1.0.0", "mcpServers": {"db": {"command": "db", ` + keys + `}}}`
	return restriction{keys, targettest.Files{geminiManifest: manifest}, func(plug *plugin.Plugin) bool {
		return !slices.ContainsFunc(plug.Servers, func(s *plugin.Server) bool { return s.Tools.Permits(plugin.MCPTool("db", "drop")) })
	}}
}

func manualOnly(manifest, file string) restriction {
	files := targettest.Files{manifest: named, file: prompt("disable-model-invocation: true")}
	return restriction{"manual-only " + file, files, func(plug *plugin.Plugin) bool {
		return !slices.ContainsFunc(plug.Prompts, func(p *plugin.Prompt) bool { return p.Listed })
	}}
}

func restrictions() []restriction {
	skill := agentWithout("disallowed-tools: Bash", plugin.Tool{Name: plugin.Bash})
	skill.files = targettest.Files{claudeManifest: named, "skills/x/SKILL.md": skill.files["agents/x.md"]}
	both := manualOnly(copilotManifest, "agents/x.agent.md")
	both.name, both.files["agents/x.agent.md"] = "manual-only agent with tools", prompt("disable-model-invocation: true\ntools: [view]")
	return []restriction{
		agentWithout("tools: Read", plugin.Tool{Name: plugin.Bash}),
		agentWithout("tools: Read", plugin.Tool{Name: plugin.WebFetch}),
		agentWithout("tools: Read, Write", plugin.Tool{Name: plugin.Bash}),
		agentWithout("tools: []", plugin.Tool{Name: plugin.Read}),
		agentWithout("disallowedTools: Task", plugin.Tool{Name: plugin.AgentTool}),
		agentWithout("disallowedTools: Write", plugin.Tool{Name: plugin.Write}),
		agentWithout("disallowedTools: Bash(rm *)", plugin.Tool{Name: plugin.Bash, Arguments: "rm *"}),
		agentWithout("tools: mcp__hub\ndisallowedTools: mcp__hub__drop", plugin.MCPTool("hub", "drop")),
		agentWithout("tools: Read, mcp__hub__drop\ndisallowedTools: mcp__hub", plugin.MCPTool("hub", "drop")),
		{"tools: Bash(git log)", targettest.Files{
			claudeManifest: named, "agents/x.md": prompt("tools: Bash(git log)"),
		}, func(plug *plugin.Plugin) bool {
			return slices.ContainsFunc(plug.Prompts, func(p *plugin.Prompt) bool {
				return slices.Equal(p.Tools.Allow, []plugin.Tool{{Name: plugin.Bash, Arguments: "git log"}})
			})
		}},
		skill,
		serverWithout(`"excludeTools": ["drop"]`),
		serverWithout(`"includeTools": ["list"]`),
		serverWithout(`"includeTools": ["list", "drop"], "excludeTools": ["drop"]`),
		manualOnly(claudeManifest, "skills/x/SKILL.md"),
		manualOnly(claudeManifest, "commands/x.md"),
		manualOnly(copilotManifest, "agents/x.agent.md"),
		both,
		{"guard", targettest.Files{
			claudeManifest: named, "hooks/hooks.json": targettest.HooksFile("PreToolUse"),
		}, func(plug *plugin.Plugin) bool {
			return slices.ContainsFunc(plug.Hooks, func(h *plugin.Hook) bool {
				return h.Event == plugin.PreToolUse && h.Status != plugin.Dropped
			})
		}},
	}
}

// A built plugin lies in dir, and is read there by its target.
type built struct {
	*plugin.Plugin
	dir      string
	findings []*diag.Finding
}

// buildFor builds the plugin named p. Its Plugin is nil if the build failed.
func buildFor(t *testing.T, source string, to target.Target) built {
	t.Helper()
	out := t.TempDir()
	result, err := build.Plan(build.Options{Path: source, Targets: []target.Target{to}, OutDir: out})
	if err != nil {
		t.Fatal(err)
	}
	if result.Failed() {
		return built{findings: result.Findings}
	}
	files := targettest.Files{}
	for _, file := range result.Plans[0].Files {
		if file.From != "" {
			file.Data, err = os.ReadFile(file.From)
			if err != nil {
				t.Fatal(err)
			}
		}
		files[file.Path] = string(file.Data)
	}
	files.Write(t, out)
	dir := filepath.Join(out, to.Info().PluginRoot, "p")
	return built{readAs(t, dir, to), dir, result.Findings}
}

func mustBuild(t *testing.T, source string, to target.Target) built {
	t.Helper()
	b := buildFor(t, source, to)
	if b.Plugin == nil {
		t.Fatalf("the build for %s failed: %s", to.Info().Name, b)
	}
	return b
}

func readAs(t *testing.T, dir string, reader target.Target) *plugin.Plugin {
	t.Helper()
	root, err := tree.Open(dir)
	if err != nil {
		t.Fatal(err)
	}
	return reader.Read(target.NewPass(reader), read.Site{Dir: root})
}

func (b built) String() string {
	var lines []string
	for _, f := range b.findings {
		lines = append(lines, f.Severity.String()+": "+f.Sentence())
	}
	return strings.Join(lines, "\n")
}

// warnsOfRestriction reports whether a warning of a lost restriction has some words in it.
func (b built) warnsOfRestriction(words string) bool {
	return slices.ContainsFunc(b.findings, func(f *diag.Finding) bool {
		return f.Rule == rule.RestrictionLost && f.Severity >= diag.Warning && strings.Contains(f.Message, words)
	})
}

func written(t *testing.T, files targettest.Files) string {
	dir := filepath.Join(t.TempDir(), "p")
	files.Write(t, dir)
	return dir
}

// eachTarget runs a subtest for every target.
func eachTarget(t *testing.T, test func(*testing.T, target.Target)) {
	for _, tg := range all.Targets() {
		t.Run(tg.Info().Name, func(t *testing.T) {
			t.Parallel()
			test(t, tg)
		})
	}
}

// Wherever a restriction survives, that output is a source in its turn. So every reader is tried with every writer.
func TestRestrictionSurvivesOrIsReported(t *testing.T) {
	eachTarget(t, func(t *testing.T, via target.Target) {
		for _, r := range restrictions() {
			check := func(b built, route string) bool {
				holds := r.holds(b.Plugin)
				if !holds && !b.warnsOfRestriction("") {
					t.Errorf("%q is lost in silence %s:\n%s", r.name, route, b)
				}
				return holds
			}
			first := mustBuild(t, written(t, r.files), via)
			if !check(first, "in "+via.Info().Name) {
				continue
			}
			for _, to := range all.Targets() {
				if !to.Owns(first.Dir) { // or else the files stand as they are
					check(mustBuild(t, first.dir, to), "from "+via.Info().Name+" to "+to.Info().Name)
				}
			}
		}
	})
}

// whole has a component of most kinds, each with a bundled file where it can.
var whole = targettest.Files{
	claudeManifest:      named,
	"skills/s/SKILL.md": targettest.Prompt("s"),
	"agents/a.md":       targettest.Prompt("a"),
	"hooks/hooks.json":  `{"hooks": {"Stop": [{"hooks": [{"type": "command", "command": "sh \"${CLAUDE_PLUGIN_ROOT}/run.sh\""}]}]}}`,
	".mcp.json":         `{"mcpServers": {"db": {"command": "node", "args": ["${CLAUDE_PLUGIN_ROOT}/server.js"]}}}`,
	"run.sh":            targettest.Script,
	"server.js":         "",
}

// holder returns the object that has the keys of a kind of component, or of the manifest, or nil.
func holder(plug *plugin.Plugin, kind plugin.Kind) *syntax.Value {
	switch {
	case kind == "":
		return plug.Manifest
	case kind == plugin.HookKind && len(plug.Hooks) > 0:
		return plug.Hooks[0].Handler
	case kind == plugin.MCP && len(plug.Servers) > 0:
		return plug.Servers[0].Config
	}
	for _, p := range plug.Prompts {
		if p.Kind == kind {
			return p.Fields
		}
	}
	return nil
}

// insert adds a key to an object in its file, as JSON, which YAML reads too.
func insert(t *testing.T, object *syntax.Value, key keys.Key) {
	value := map[keys.Type]string{keys.Number: "3", keys.Switch: "true", keys.List: `["x"]`, keys.Object: `{"x": []}`}[key.Type]
	if key.Default == "true" {
		value = "false"
	}
	first := object.Members[0].KeySpan
	separator := ", "
	if strings.HasSuffix(first.Path(), ".md") {
		separator = "\n"
	}
	text := first.File.Text[:first.Start] + `"` + key.Name + `": ` + cmp.Or(value, `"x"`) + separator + first.File.Text[first.Start:]
	if err := os.WriteFile(first.AbsPath(), []byte(text), 0o600); err != nil {
		t.Fatal(err)
	}
}

// No writer knows most of these keys, so it is the pass over the tables that must report them.
func TestKeyIsCarriedOrReported(t *testing.T) {
	eachTarget(t, func(t *testing.T, from target.Target) {
		for _, kind := range []plugin.Kind{"", plugin.Skill, plugin.Agent, plugin.HookKind, plugin.MCP} {
			for _, key := range append(keys.Table{{Name: "zzUnknown"}}, from.Info().Keys.Of(kind)...) {
				// The test above has the limits that the model holds.
				modelled := key.Feature == keys.AllowedTools.Feature || key.Feature == keys.ManualOnly.Feature ||
					key.Feature == keys.DeniedTools.Feature && kind != ""
				if modelled || key.Class != keys.Restriction && key.Name != "zzUnknown" {
					continue
				}
				source := mustBuild(t, written(t, whole), from)
				if object := holder(source.Plugin, kind); object != nil {
					insert(t, object, key)
					checkKey(t, source.dir, from, kind, key)
				}
			}
		}
	})
}

func checkKey(t *testing.T, source string, from target.Target, kind plugin.Kind, key keys.Key) {
	least := diag.Note
	if key.Class == keys.Restriction {
		least = diag.Warning
	}
	for _, to := range all.Targets() {
		b := buildFor(t, source, to)
		reported := slices.ContainsFunc(b.findings, func(f *diag.Finding) bool {
			leftOut := kind == plugin.HookKind && f.Rule == rule.ComponentDropped
			return f.Severity >= least && (strings.Contains(f.Message, key.Name) || leftOut)
		})
		carried := b.Plugin != nil && slices.ContainsFunc(to.Info().Keys.Of(kind).Counterparts(key), func(ours keys.Key) bool {
			return holder(b.Plugin, kind).Has(ours.Name)
		})
		// The bridge's plan has the keys that the bridge obeys.
		plan, _ := os.ReadFile(filepath.Join(b.dir, bridge.Folder, to.Info().Name+".json"))
		carried = carried || kind == plugin.HookKind && strings.Contains(string(plan), `"`+key.Name+`"`)
		if to != from && !reported && !carried {
			t.Errorf("the %s key %s is lost in silence in %s:\n%s", cmp.Or(kind, "manifest"), key.Name, to.Info().Name, b)
		}
	}
}

func TestOwnFilesAreReportedElsewhere(t *testing.T) {
	eachTarget(t, func(t *testing.T, from target.Target) {
		for _, key := range from.Info().Keys.Paths {
			if key.Holds != "" {
				continue
			}
			source := mustBuild(t, written(t, whole), from)
			file := strings.ReplaceAll(key.Name, "*", "x")
			targettest.Files{file: "{}"}.Write(t, source.dir)
			for _, to := range all.Targets() {
				b := mustBuild(t, source.dir, to)
				reported := slices.ContainsFunc(b.findings, func(f *diag.Finding) bool {
					return strings.HasSuffix(f.Span.Path(), file) && (f.Severity >= diag.Warning) == (key.Class != keys.Metadata)
				})
				if reported == (to == from) {
					t.Errorf("%s in %s: reported is %t:\n%s", file, to.Info().Name, reported, b)
				}
			}
		}
	})
}

func TestDisarmedCopyHoldsNoCode(t *testing.T) {
	eachTarget(t, func(t *testing.T, tg target.Target) {
		drivable, ok := tg.(target.Drivable)
		if !ok {
			return // it is never installed
		}
		b := mustBuild(t, written(t, whole), tg)
		if len(b.Hooks) == 0 || len(b.Servers) == 0 {
			t.Fatal("the plugin has no code to take out")
		}
		root, err := os.OpenRoot(b.dir)
		if err != nil {
			t.Fatal(err)
		}
		defer root.Close()
		if err := drivable.Driver().Info().Code.Disarm(root); err != nil {
			t.Fatal(err)
		}
		left := readAs(t, b.dir, tg)
		if len(left.Hooks)+len(left.Servers) > 0 || len(left.Prompts) == 0 {
			t.Errorf("it leaves %d hooks, %d servers and %d prompts", len(left.Hooks), len(left.Servers), len(left.Prompts))
		}
	})
}

func TestVariablesTranslateBothWays(t *testing.T) {
	eachTarget(t, func(t *testing.T, via target.Target) {
		for _, spelling := range via.Info().Variables {
			if got := plugin.MeaningOf(spelling.Name); got != spelling.Meaning {
				t.Errorf("other readers take %s for meaning %d, not %d", spelling.Name, got, spelling.Meaning)
			}
		}
		first := mustBuild(t, written(t, whole), via)
		for _, to := range all.Targets() {
			b := mustBuild(t, first.dir, to)
			if len(b.Servers) != 1 || !slices.ContainsFunc(b.Servers[0].Files, func(n *tree.Node) bool { return n.Name == "server.js" }) {
				t.Errorf("in %s the server does not reach its script:\n%s", to.Info().Name, b)
			}
			checkHooksReachScripts(t, b.Hooks)
		}
		if _, runsHooks := via.(target.HookRunner); runsHooks && len(first.Hooks) == 0 {
			t.Errorf("the hook is lost:\n%s", first)
		}
		checkHooksReachScripts(t, first.Hooks)
	})
}

func checkHooksReachScripts(t *testing.T, hooks []*plugin.Hook) {
	t.Helper()
	isAuthors := func(file *tree.Node) bool { return !strings.Contains(file.Display(), bridge.Folder) }
	for _, hook := range hooks {
		if hook.Status == plugin.Dropped || !slices.ContainsFunc(hook.Files, isAuthors) {
			t.Errorf("the hook does not reach its script: %s", hook.Command.Str())
		}
	}
}

package claude_test

import (
	"path/filepath"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"testing"

	"github.com/plugfest/plugfest/internal/dev/testenv"
	"github.com/plugfest/plugfest/internal/diag"
	"github.com/plugfest/plugfest/internal/inspect"
	"github.com/plugfest/plugfest/internal/target/targettest"
)

// faulty lists, by the rule that reports them, the cases in which something broke or was lost. The others must be quiet.
var faulty = map[string]string{
	"byte-order-mark":        "hooks-bom mcp-bom",
	"dependency-unsatisfied": "manifest-dep-missing manifest-dep-bad-range",
	"description-missing":    "skill-desc-empty skill-desc-missing skill-desc-capital-key skill-desc-missing-long-body skill-when-only agent-desc-missing",
	"description-too-long":   "skill-desc-1537 skill-desc-cjk-1600 skill-desc-emoji-1000",
	"duplicate-key":          "skill-dup-key",
	"duplicate-name":         "market-duplicate",
	"duplicate-server":       "mcp-same-command-twice",
	"field-ignored":          "agent-ignored-keys",
	"field-missing":          "manifest-name-missing lsp-no-extensions lsp-inline-bad config-no-title market-no-owner",
	"field-misspelt":         "skill-when-hyphen skill-dmi-underscore agent-allowed-tools-key",
	"field-type": `skill-desc-map skill-name-number skill-allowed-tools-number manifest-version-number manifest-author-string
		manifest-repository-object manifest-keywords-string mcp-env-number mcp-args-string market-child-bad-manifest`,
	"field-unknown":       "lsp-unknown-key",
	"field-value":         "skill-dmi-junk skill-user-invocable-junk config-bad-type market-strict-false-conflict",
	"file-encoding":       "skill-utf16 skill-latin1",
	"file-not-read":       "command-toml manifest-at-root hooks-at-root",
	"frontmatter-cut":     "skill-close-oops skill-dashes-in-value skill-dashes-hide-flag",
	"frontmatter-fence":   "skill-leading-blank skill-cr-only skill-close-dots skill-unclosed",
	"frontmatter-missing": "skill-no-frontmatter skill-empty-file agent-readme command-no-frontmatter",
	"frontmatter-yaml": `skill-frontmatter-list skill-colon-multiline skill-colon-end skill-quote-inner skill-quote-prefix skill-quote-unclosed
		skill-quote-apostrophe skill-block-plus-hint skill-nested-colon agent-example-lines command-broken-yaml manifest-skills-extra-broken
		market-child-bad-skill market-source-dot-bad-skill`,
	"hook-command": "hooks-command-empty config-in-shell-hook",
	"hook-event":   "hooks-event-camel hooks-event-unknown-sibling",
	"hook-matcher": "hooks-matcher-never",
	"hook-shape": `hooks-no-wrapper hooks-event-not-array hooks-bad-pretooluse-sibling hooks-bad-posttooluse-sibling hooks-inline-wrapped
		hooks-type-missing hooks-timeout-string hooks-matcher-list market-entry-hooks-path`,
	"hook-type":             "hooks-prompt-on-start hooks-http-on-start",
	"invalid-json":          "manifest-trailing-comma manifest-comment mcp-bad-json lsp-bad-json market-child-bad-hooks",
	"manual-only-lost":      "skill-dmi-comment-repaired",
	"marketplace-empty":     "market-empty",
	"name-invalid":          "manifest-name-spaces manifest-name-colon config-key-hyphen market-name-spaces",
	"name-mismatch":         "market-entry-name-differs",
	"name-reserved":         "manifest-name-claude market-name-lookalike market-name-inline",
	"option-undeclared":     "config-undeclared",
	"option-unset":          "config-optional-unset config-no-title config-bad-type config-key-hyphen",
	"option-withheld":       "config-sensitive",
	"path-invalid":          "manifest-skills-no-dot-slash manifest-skills-file manifest-agents-folder market-source-bare market-entry-mcp-path",
	"path-missing":          "manifest-skills-glob hooks-declared-missing",
	"path-outside-plugin":   "manifest-skills-traversal",
	"plugin-disabled":       "manifest-default-disabled",
	"relative-path":         "mcp-relative-arg mcp-relative-command",
	"script-missing":        "hooks-script-missing",
	"script-not-executable": "hooks-not-executable",
	"server-file-missing":   "mcp-command-missing",
	"server-shape":          "mcp-servers-key mcp-inline-bad mcp-bad-sibling",
	"server-type":           "mcp-type-local mcp-url-no-type",
	"server-url":            "mcp-bad-url",
	"shadowed":              "skill-vs-command manifest-commands-replace",
	"skill-misplaced":       "skill-nested skill-flat-md skill-root-and-folder skill-directly-in-skills skill-inside-meta-folder",
	"skill-unreachable":     "skill-unreachable",
	"source-invalid": `market-source-traversal market-source-absent market-source-local-object market-remote-github-bad-repo
		market-remote-github-short-sha market-remote-pip`,
	"unexpanded-variable": "hooks-foreign-root mcp-foreign-root",
	"unknown-tool":        "agent-tools-unknown",
	"unquoted-variable":   "hooks-unquoted-root",
	"value-cut":           "skill-hash skill-start-amp",
	"wrong-case":          "skill-lowercase-file",
}

// Each effect that was seen at run time, and a pattern for the whole of what inspect must then show: a line
// "KIND PLUGIN:NAME STATUS listed|unlisted DESCRIPTION" for each component. $1 and so on are the effect's groups.
var effects = [][2]string{
	{`^listed as p:a: (.*) \(Tools.* \| p:README: (.*) \(Tools`, "agent p:README degraded listed $2\nagent p:a loaded listed $1\n"},
	{`^listed as (\S+)(?: \(p:\w+\))?: (.*?)(?: \(Tools: .*\)|; (?:rest|later|no slash) .*)?$`, "(skill|agent|command) $1 (loaded|degraded) listed $2\n"},
	{`^listed; `, "\\w+ p:. (loaded|degraded) listed .+\n"},
	{`^unlisted; still callable|^installs; skill unlisted`, "\\w+ p:. degraded unlisted \n"},
	{`^unlisted; Skill call refused$`, "skill p:s loaded unlisted .*\n"},
	{`^unlisted; Skill call refused; no slash`, "skill p:s degraded unlisted .*\n"},
	{`^(?:plugin )?not loaded|^plugin disabled|^marketplace add fails|^install fails|^installs; does not load`, "(.* dropped unlisted \n)+"},
	{`^p:s listed; root`, "skill p:s loaded listed .+\nskill p:top dropped unlisted \n"},
	{`^only p:top loads`, "skill p:top loaded listed .+\nskill p:s dropped unlisted \n"},
	{`^command wins`, "command p:s loaded listed .+\nskill p:s dropped unlisted \n"},
	{`^p:s listed; p:t loaded but unlisted`, "skill p:s loaded listed .+\nskill p:t degraded unlisted \n"},
	{`^loads (\S+), (\S+)`, "\\w+ $1 loaded listed .+\n(command p:c dropped unlisted \n)?skill $2 loaded listed .+\n"},
	{`^loads (\S+)`, "skill $1 loaded listed .+\n"},
	{`^(?:loads|installs); skill listed|^installs as q@mk`, skillLoads},
	{`^installs p and q`, skillLoads + "skill q:s loaded listed .+\n"},
	{`^hook ran`, skillLoads + "hook p:SessionStart (loaded|degraded) unlisted \n(hook .* dropped unlisted \n)?"},
	{`^hook (?:did not run|failed|refused)|^installs; hooks dropped`, skillLoads + "hook .* dropped unlisted \n(mcp .*\n)?"},
	{`^first connected`, skillLoads + "mcp p:m loaded listed \nmcp p:m2 dropped unlisted \n"},
	{`^(?:server )?connected|^HTTP connection|^default reaches|^empty string`, skillLoads + "mcp p:m.* loaded listed \n(mcp p:bad dropped unlisted \n)?"},
	{`^placeholder passed`, skillLoads + "mcp p:m degraded listed \n"},
	{`^value reaches server`, "skill p:s degraded listed .+\nmcp p:m loaded listed \n"},
	{`^no server|^server failed`, skillLoads + "mcp .* dropped unlisted \n"},
	{`^LSP tool offered`, skillLoads + "lsp p:x loaded unlisted \n"},
	{`^no LSP tool`, skillLoads + "lsp .* dropped unlisted \n"},
	// The marketplace does not lead to the plugin beside it, which loads by itself unless its entry is broken.
	{`^not run|^added; nothing to install`, "skill p:s .*\n"},
}

const skillLoads = "skill p:s loaded listed .+\n"

func TestRecordedCases(t *testing.T) {
	root := filepath.Join(testenv.Unpack(t, "cases/claude.tar.gz"), "claude")
	patterns := make([]*regexp.Regexp, len(effects))
	for i, effect := range effects {
		patterns[i] = regexp.MustCompile(effect[0])
	}
	for _, row := range targettest.Recorded(t, "cases/claude.tsv") {
		name, effect := row[0], spellOutRuns(row[3])
		t.Run(name, func(t *testing.T) {
			dir := filepath.Join(root, name)
			i := slices.IndexFunc(patterns, func(pattern *regexp.Regexp) bool { return pattern.MatchString(effect) })
			if i < 0 {
				t.Fatalf("no pattern for the effect %q", effect)
			}
			want := effects[i][1]
			for n, group := range patterns[i].FindStringSubmatch(effect) {
				want = strings.ReplaceAll(want, "$"+strconv.Itoa(n), regexp.QuoteMeta(group))
			}
			if got := lines(targettest.Inspect(t, dir, "claude")); !regexp.MustCompile("^" + want + "$").MatchString(got) {
				t.Errorf("Claude: %s\ninspect:\n%s", row[3], got)
			}
			if got, want := rulesAboveNote(targettest.Validate(t, dir, "claude")), rulesOf(name); !slices.Equal(got, want) {
				t.Errorf("Claude: %s\nvalidate finds %q, want %q", row[3], got, want)
			}
		})
	}
}

// spellOutRuns turns the table's "<3 x a>" into "aaa".
func spellOutRuns(effect string) string {
	run := regexp.MustCompile(`<(\d+) x (.)>`).FindStringSubmatch(effect)
	if run == nil {
		return effect
	}
	n, _ := strconv.Atoi(run[1])
	return strings.Replace(effect, run[0], strings.Repeat(run[2], n), 1)
}

func lines(components []inspect.Component) string {
	var out strings.Builder
	for _, c := range components {
		listed := map[bool]string{true: "listed", false: "unlisted"}[c.Listed]
		out.WriteString(strings.Join([]string{c.Kind, c.Plugin + ":" + c.Name, c.Status, listed, strings.ToValidUTF8(c.Description, "\ufffd")}, " ") + "\n")
	}
	return out.String()
}

func rulesAboveNote(findings []*diag.Finding) []string {
	var ids []string
	for _, f := range findings {
		if f.Severity > diag.Note {
			ids = append(ids, f.Rule.ID)
		}
	}
	slices.Sort(ids)
	return slices.Compact(ids)
}

func rulesOf(name string) []string {
	var ids []string
	for id, names := range faulty {
		if slices.Contains(strings.Fields(names), name) {
			ids = append(ids, id)
		}
	}
	slices.Sort(ids)
	return ids
}

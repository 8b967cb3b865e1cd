package claude_test

import (
	"regexp"
	"slices"
	"strconv"
	"strings"
	"testing"

	"github.com/plugfest/plugfest/internal/diag"
	"github.com/plugfest/plugfest/internal/inspect"
	"github.com/plugfest/plugfest/internal/target/targettest"
)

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

// Each case has one quirk. Its note "seen" is what Claude Code did with it, model-labelled from a run, and
// "finds" names each rule that must report it. A case without that must be quiet.
func TestRecordedCases(t *testing.T) {
	patterns := make([]*regexp.Regexp, len(effects))
	for i, effect := range effects {
		patterns[i] = regexp.MustCompile(effect[0])
	}
	for _, c := range targettest.Cases(t, "testdata/cases/*.txtar") {
		t.Run(c.Name, func(t *testing.T) {
			dir, effect := c.Write(t), spellOutRuns(c.Note("seen"))
			i := slices.IndexFunc(patterns, func(pattern *regexp.Regexp) bool { return pattern.MatchString(effect) })
			if i < 0 {
				t.Fatalf("no pattern for the effect %q", effect)
			}
			want := effects[i][1]
			for n, group := range patterns[i].FindStringSubmatch(effect) {
				want = strings.ReplaceAll(want, "$"+strconv.Itoa(n), regexp.QuoteMeta(group))
			}
			if got := lines(targettest.Inspect(t, dir, "claude")); !regexp.MustCompile("^" + want + "$").MatchString(got) {
				t.Errorf("Claude: %s\ninspect:\n%s", c.Note("seen"), got)
			}
			if got, want := rulesAboveNote(targettest.Validate(t, dir, "claude")), c.Notes("finds"); !slices.Equal(got, want) {
				t.Errorf("Claude: %s\nvalidate finds %q, want %q", c.Note("seen"), got, want)
			}
		})
	}
}

// spellOutRuns turns a note's "<3 x a>" into "aaa".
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

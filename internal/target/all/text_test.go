package all_test

import (
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"testing"

	"github.com/plugfest/plugfest/internal/diag"
	"github.com/plugfest/plugfest/internal/plugin"
	"github.com/plugfest/plugfest/internal/rule"
	"github.com/plugfest/plugfest/internal/target"
	"github.com/plugfest/plugfest/internal/target/all"
	"github.com/plugfest/plugfest/internal/target/targettest"
)

func described(description, body string) string {
	return "---\nname: x\ndescription: " + description + "\n---\n" + body + "\n"
}

// In calling, the agent and the skill want one name, and the command has a folder.
var calling = targettest.Files{
	claudeManifest:         named,
	".mcp.json":            `{"mcpServers": {"my-db": {"command": "db"}}}`,
	"agents/x.md":          described("The agent", "Work."),
	"commands/git/sync.md": "---\ndescription: The command\n---\nSync.\n",
	"skills/x/SKILL.md": described("The caller", "Pass subagent_type=\"p:x\".\nTell the user to run `/p:git:sync`.\n"+
		"Call `mcp__plugin_p_my-db__find`.\nSee [it](../../agents/x.md)."),
}

func (b built) described(t *testing.T, description string) *plugin.Prompt {
	t.Helper()
	i := slices.IndexFunc(b.Prompts, func(p *plugin.Prompt) bool { return p.Summary == description && p.Status != plugin.Dropped })
	if i < 0 {
		t.Fatalf("nothing is described as %q:\n%s", description, b)
	}
	return b.Prompts[i]
}

func TestTextNamesWhatTheTargetLoads(t *testing.T) {
	eachTarget(t, func(t *testing.T, to target.Target) {
		b, d := mustBuild(t, written(t, calling), to), to.Info().Text
		caller := b.described(t, "The caller")
		tool := "find"
		if d.ServerTool != nil {
			tool = d.ServerTool("p", "my-db", tool)
		}
		agent, command := d.Name("p", b.described(t, "The agent")), d.Typed("p", b.described(t, "The command"))
		for _, want := range []string{`="` + agent + `"`, "run `" + command + "`", "Call `" + tool + "`"} {
			if !strings.Contains(caller.Instructions(), want) {
				t.Errorf("the text lacks %s:\n%s", want, caller.Instructions())
			}
		}
		link := regexp.MustCompile(`\[it\]\((.*)\)`).FindStringSubmatch(caller.Instructions())[1]
		if linked, err := os.ReadFile(filepath.Join(caller.File.Parent.DiskPath(), link)); !strings.Contains(string(linked), "Work.") {
			t.Errorf("the link to %s misses the agent: %v", link, err)
		}
	})
}

// A target's output is a source in its turn, so each client's names must be read as well as written.
func TestTextNamesTranslateBack(t *testing.T) {
	eachTarget(t, func(t *testing.T, via target.Target) {
		first := mustBuild(t, written(t, calling), via)
		for _, to := range all.Targets() {
			b, d := mustBuild(t, first.dir, to), to.Info().Text
			wanted := []string{"run `" + d.Typed("p", b.described(t, "The command")) + "`"}
			if via.Info().Text.ServerTool != nil && d.ServerTool != nil {
				wanted = append(wanted, "Call `"+d.ServerTool("p", "my-db", "find")+"`")
			}
			for _, want := range wanted {
				if text := b.described(t, "The caller").Instructions(); !strings.Contains(text, want) {
					t.Errorf("in %s the text lacks %s:\n%s", to.Info().Name, want, text)
				}
			}
		}
	})
}

func TestCommonToolIsExplainedOrReported(t *testing.T) {
	eachTarget(t, func(t *testing.T, to target.Target) {
		for _, tool := range plugin.CommonTools() {
			name := string(tool.Name)
			files := targettest.Files{claudeManifest: named, "skills/x/SKILL.md": described("It", "Use the "+name+" tool.")}
			b := mustBuild(t, written(t, files), to)
			has := slices.Contains(to.Info().Text.ToolNames(tool.Name), name)
			explained := strings.Contains(b.described(t, "It").Instructions(), "For the `"+name+"` tool")
			reported := slices.ContainsFunc(b.findings, func(f *diag.Finding) bool { return f.Rule == rule.ReferenceLost })
			if has == (explained || reported) {
				t.Errorf("%s: the target has it: %t; explained: %t; reported: %t", name, has, explained, reported)
			}
			// Every client can run a command, and read and change a file.
			if reported && slices.Contains(plugin.BuiltIn(plugin.Bash, plugin.Read, plugin.Write, plugin.Edit), tool) {
				t.Errorf("the target gives no way for %s", name)
			}
		}
	})
}

func TestTextWithNothingToTranslateKeepsItsBytes(t *testing.T) {
	const body = "Read the notes, and Write a Task list.\r\nSee docs/plan.md, https://example.com/p:x and GET /x. It costs $1.50.  \n"
	eachTarget(t, func(t *testing.T, to target.Target) {
		files := targettest.Files{claudeManifest: named, "skills/x/SKILL.md": described("It", body)}
		if got := mustBuild(t, written(t, files), to).described(t, "It").File.Blob.Text(); got != files["skills/x/SKILL.md"] {
			t.Errorf("it became %q", got)
		}
	})
}

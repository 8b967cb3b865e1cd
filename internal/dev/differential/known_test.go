package differential

import (
	"fmt"
	"strings"
	"testing"
	"unicode/utf16"

	"github.com/plugfest/plugfest/internal/inspect"
	"github.com/plugfest/plugfest/internal/plugin"
	"github.com/plugfest/plugfest/internal/target"
	"github.com/plugfest/plugfest/internal/target/all"
	"github.com/plugfest/plugfest/internal/tree"
)

const (
	skill   = "skills/@/SKILL.md"
	command = "commands/@.md"
	toml    = "commands/@.toml"
	agent   = "agents/@.md"

	dropped = "(dropped)"
	hidden  = "(hidden)"
	generic = "Agent from generated plugin"
)

// A form is a file on which a reader was once wrong, with the description that
// each client gives the model. @ stands for its name; "NAME=" marks another name.
type form struct {
	about, file, text              string
	claude, codex, copilot, gemini string
}

func fenced(lines string) string { return "---\nname: @\n" + lines + "\n---\nBody.\n" }

func crlf(text string) string { return strings.ReplaceAll(text, "\n", "\r\n") }

func littleEndian(text string) string {
	var out []byte
	for _, unit := range utf16.Encode([]rune("\uFEFF" + text)) {
		out = append(out, byte(unit), byte(unit>>8))
	}
	return string(out)
}

func forms() []form {
	return []form{
		{"merge key", skill, fenced("<<: {description: a}"), "a", dropped, "Body.", "a"},
		{"indented fences", skill, " ---\nname: @\ndescription: a\n ---\n", hidden, "a", dropped, dropped},
		{"text after the closing fence", skill, "---\nname: @\ndescription: a\n--- # note\n", "a", dropped, dropped, dropped},
		{"end of a document first", skill, "---\n...\nname: @\ndescription: a\n---\n", hidden, dropped, dropped, "a"},
		{"UTF-16", skill, littleEndian("---\nname: wide\ndescription: a\n---\n"), hidden, dropped, dropped, "wide=a"},
		{"character cut short", skill, fenced("description: a\xe2\x80b"), "a\uFFFDb", dropped, "a\uFFFDb", "a\uFFFDb"},
		{"quotes not indented", skill, fenced("description: 'a\nb'"), hidden, "a b", "a b", "a b"},
		{"padding", skill, fenced(`description: " a  b\u00a0c "`), "a  b\u00a0c", "a b c", " a  b\u00a0c ", " a  b\u00a0c "},
		{"hidden characters", skill, fenced(`description: "a\u200b\tb\n\n\nc"`), "a b c", "a\u200b b c", "a\u200b\tb\n\n\nc", "a\u200b\tb\n\nc"},
		{"block at the end", skill, fenced("description: |\n  a \n  b"), "a  b", "a b", "a \nb", "a \nb\n"},
		{"kept blank line at the end", skill, fenced("description: |+\n  a\n"), "a", "a", "a\n", "a\n"},
		{"block beside broken YAML", skill, fenced("description: >-\n  a: b: c\nx: d: e"), hidden, "a: b: c", dropped, "a: b: c"},
		{"tab in a blank line", skill, fenced("description: a\n\t"), "a", dropped, dropped, "a"},
		{"tab after a block", skill, fenced("description: >-\n  a\n\t"), "a", dropped, dropped, "a"},
		{"entity as an anchor", skill, fenced("description: &amp; a"), "a", dropped, dropped, "a"},
		{"wrong tag", skill, fenced("description: !!int a"), "a", "a", dropped, "!!int a"},
		{"comma first", skill, fenced("description: , a\n  b"), ", a b", dropped, dropped, ", a b"},
		{"braces with a colon", skill, fenced("description: {a: b}"), hidden, "{a: b}", dropped, "{a: b}"},
		{"hyphens in a block", skill, fenced("description: a\nwhen_to_use: |\n  b ---"), "a - b  ", "a", "a", "a"},
		{"boolean", skill, fenced("description: False"), "false", "False", dropped, "False"},
		{"padded integer", skill, fenced("description: 010"), "10", "010", "010", "010"},
		{"not a number", skill, fenced("description: .nan"), "NaN", ".nan", dropped, ".nan"},
		{"repeat in metadata", skill, fenced("description: a #b\nmetadata:\n  k: 1\n  k: 2"), "a", "a", dropped, "a #b"},
		{"list as a short description", skill, fenced("description: a\nmetadata:\n  short-description: []"), "a", dropped, "a", "a"},
		{"colon with CRLF", skill, crlf(fenced("description: a: b")), "a: b", "a: b", dropped, "a: b"},
		{"colon and comment with CRLF", skill, crlf(fenced("description: a: b #c")), hidden, "a: b", dropped, "a: b #c"},
		{"list as when_to_use", skill, fenced("description: a\nwhen_to_use: [b, c]"), "a - b,c", "a", "a", "a"},
		{"many brackets", skill, fenced("description: " + strings.Repeat("<", 168)), strings.Repeat("&lt;", 167) + "…", strings.Repeat("<", 168), strings.Repeat("<", 168), strings.Repeat("<", 168)},
		{"no description", skill, "---\nname: @\n---\n# Title\na\n\nb\nc\nd\n", hidden, dropped, "a b c", dropped},
		{"hyphen first in the name", skill, "---\nname: -@\ndescription: a\n---\n", "a", "-@=a", dropped, "-@=a"},
		{"emoji in the folder", "skills/😀@/SKILL.md", fenced("description: a"), "--@=a", "a", "a", "a"},
		{"twenty folders down", "skills/" + strings.Repeat("a/", 20) + "@/SKILL.md", fenced("description: a"), "", "", "a", ""},
		{"empty hint", skill, fenced("description: a\nargument-hint:"), "a", "a", "a", "a"},
		{"in node_modules", "skills/node_modules/@/SKILL.md", fenced("description: a"), "", "a", "a", ""},

		{"named command", command, "---\nname: other-@\ndescription: 1.10\n---\n", "1.1", "source-command-@=1.1", dropped, dropped},
		{"renamed command", command, "---\nname: other-@\ndescription: a\n---\n", "a", "source-command-@=a", "other-@=a", dropped},
		{"accent in a command", "commands/é@.md", fenced("description: a"), "é@=a", "source-command-@=a", dropped, dropped},
		{"blank after a command's fence", command, "--- \ndescription: a\n---\n", "a", dropped, "a", dropped},
		{"broken command with a BOM", command, "\uFEFF---\ndescription: }\n---\n", "}", dropped, "\uFEFF--- description: } ---", dropped},
		{"binary number in a command", command, "---\ndescription: 0b11\n---\n", "0b11", "source-command-@=3", dropped, dropped},
		{"TOML in Latin-1", toml, "prompt = '\xe9'", dropped, "", "", hidden},
		{"blank line before a command's fence", command, "\n---\ndescription: a\n---\n", hidden, dropped, dropped, dropped},
		{"tab after a comment", agent, fenced("description: 'a' # note\n\t"), "a", "", dropped, "a"},
		{"tab in an empty block", agent, fenced("description: |\n\t---"), "|", "", dropped, dropped},
		{"empty prompt", toml, `prompt = ""`, dropped, "", "", hidden},
		{"TOML with a BOM", toml, "\uFEFFprompt = 'a'", dropped, "", "", dropped},
		{"number as a TOML description", toml, "description = 3\nprompt = 'a'", dropped, "", "", dropped},

		{"line break in an agent's name", agent, "---\nname: >\n  @\ndescription: a\n---\n", hidden, "", "a", dropped},
		{"agent with when_to_use", agent, fenced("when_to_use: a"), "a", "", dropped, dropped},
		{"agent's quotes with CRLF", agent, crlf(fenced("description: 'a\n  b\n\n  c'")), "a\nb\n\nc", "", "a b\nc", "a b\nc"},
		{"agent's hidden characters", agent, fenced(`description: "a\u200bb"`), "ab", "", "a\u200bb", "a\u200bb"},
		{"agent's empty description", agent, fenced(`description: ""`), generic, "", "@=", dropped},
		{"date as an agent's description", agent, fenced("description: 2026-01-02"), "2026-01-02", "", "2026-01-02", dropped},
		{"agent with no turns", agent, fenced("description: a\nmax_turns: 0"), "a", "", "a", dropped},
		{"number as an agent's model", agent, fenced("description: a\nmodel: 3"), "a", "", dropped, dropped},
		{"agent that is not inferred", agent, fenced("description: a\ninfer: false"), "a", "", hidden, dropped},
		{"agent in Latin-1", agent, fenced("description: a\xe9"), "a\uFFFD", "", dropped, "a\uFFFD"},
		{"linked agent", "agents/@.md -> ../store/@.md", fenced("description: a"), dropped, "", "a", dropped},
		{"linked command", "commands/@.md -> ../store/@.md", fenced("description: a"), dropped, dropped, "a", dropped},
	}
}

func (f form) sample(name string) sample {
	named := strings.NewReplacer("@", name).Replace
	if link, destination, isLink := strings.Cut(named(f.file), " -> "); isLink {
		return sample{map[string]string{strings.TrimPrefix(destination, "../"): named(f.text)}, map[string]string{link: destination}}
	}
	return sample{files: map[string]string{named(f.file): named(f.text)}}
}

// predict returns what inspect says of a plugin's components in a client, in the words of a form.
func predict(t *testing.T, client, name string, samples ...sample) (got []string) {
	report, _, err := inspect.Run(writePlugin(t, client, samples), []target.Target{all.Named(client)})
	if err != nil {
		t.Fatal(err)
	}
	for _, c := range report.Components {
		switch {
		case c.Status == plugin.Dropped.String():
			got = append(got, dropped)
		case !c.Listed:
			got = append(got, hidden)
		case c.Name != name || c.Description == "":
			got = append(got, strings.ReplaceAll(c.Name, name, "@")+"="+c.Description)
		default:
			got = append(got, c.Description)
		}
	}
	return got
}

// TestKnownForms needs no client. TestInspectAgreesWithClients gives the same forms to the real ones.
func TestKnownForms(t *testing.T) {
	for _, f := range forms() {
		for client, want := range map[string]string{"claude": f.claude, "codex": f.codex, "copilot": f.copilot, "gemini": f.gemini} {
			got := strings.Join(predict(t, client, "thing", f.sample("thing")), "")
			if got != want && (want != "" || got != dropped) { // "" is a file that the client has no use for
				t.Errorf("%s in %s: got %q, want %q", f.about, client, got, want)
			}
		}
	}
}

func TestCodexCommandsFallTogether(t *testing.T) {
	good := "---\ndescription: a\n---\n"
	for about, files := range map[string]map[string]string{
		"one is not UTF-8":  {"commands/a.md": good, "commands/b.md": good + "\xe9"},
		"two have one name": {"commands/a-b.md": good, "commands/a/b.md": good},
	} {
		if got := fmt.Sprint(predict(t, "codex", "a", sample{files: files})); got != fmt.Sprint([]string{dropped, dropped}) {
			t.Errorf("%s: got %s", about, got)
		}
	}
}

func TestOnlyCopilotRunsAScriptThatIsNotExecutable(t *testing.T) {
	if !tree.HasModes {
		t.Skip("needs file modes")
	}
	hooked := sample{files: map[string]string{
		"hooks/hooks.json": `{"hooks": {"SessionStart": [{"hooks": [{"type": "command", "command": "\"${CLAUDE_PLUGIN_ROOT}/run.sh\""}]}]}}`,
		"run.sh":           "#!/bin/sh\n",
	}}
	for _, client := range []string{"claude", "codex", "copilot"} {
		if got := predict(t, client, "", hooked); len(got) != 1 || (got[0] == dropped) == (client == "copilot") {
			t.Errorf("%s: got %q", client, got)
		}
	}
}

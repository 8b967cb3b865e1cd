//go:build unix

package main

import (
	"fmt"
	"io"
	"runtime"
	"strings"
	"syscall"
	"testing"
	"time"

	"github.com/plugfest/plugfest/internal/cli"
)

// A shape is a kind of input that can grow.
type shape struct {
	name  string
	size  int // the smaller of the two that are measured
	files func(n int) map[string]string
}

// numbered joins n copies of a text, each with its number for every #.
func numbered(n int, text, separator string) string {
	items := make([]string, n)
	for i := range items {
		items[i] = strings.ReplaceAll(text, "#", fmt.Sprint(i))
	}
	return strings.Join(items, separator)
}

// oneFile is a shape whose only file has a list in place of the "..." in its frame.
func oneFile(name string, size int, path, frame, item, separator string) shape {
	return shape{name, size, func(n int) map[string]string {
		return map[string]string{path: strings.Replace(frame, "...", numbered(n, item, separator), 1)}
	}}
}

// manyFiles is a shape of numbered copies of some files, given as paths and texts in turn.
func manyFiles(name string, size int, pathsAndTexts ...string) shape {
	return shape{name, size, func(n int) map[string]string {
		files := map[string]string{}
		for i := range n {
			number := strings.NewReplacer("#", fmt.Sprint(i))
			for j := 0; j < len(pathsAndTexts); j += 2 {
				files[number.Replace(pathsAndTexts[j])] = number.Replace(pathsAndTexts[j+1])
			}
		}
		return files
	}}
}

func shapes() []shape {
	const (
		hooks  = `{"description": "é", "hooks": {"PreToolUse": [...]}}`
		server = `{"mcpServers": {"a": {"command": "npx", %s}}}`
		skill  = "---\nname: a\ndescription: Use when asked.\n"
		prompt = "---\nname: p#\ndescription: Use when asked.\n---\nBody\n"
	)
	return []shape{
		oneFile("findings on one line", 500, "hooks/hooks.json", hooks, `{"matcher": "Bash", "hooks": [{"type": "command", "command": "${CLAUDE_PLUGIN_ROOT}/h#.sh"}]}`, ","),
		oneFile("hooks", 500, "hooks/hooks.json", hooks, `{"matcher": "mcp__s__t#", "hooks": [{"type": "command", "command": "echo #"}]}`, ",\n"),
		oneFile("hooks in one group", 500, "hooks/hooks.json", `{"hooks": {"Stop": [{"hooks": [...]}]}}`, `{"type": "command", "command": "echo #"}`, ",\n"),
		oneFile("long matcher", 500, "hooks/hooks.json", `{"hooks": {"PreToolUse": [{"matcher": "...", "hooks": [{"type": "command", "command": "true"}]}]}}`, "mcp__s__t#", "|"),
		oneFile("long env", 2000, ".mcp.json", fmt.Sprintf(server, `"env": {...}`), `"KEY_#": "value"`, ","),
		oneFile("long env of variables", 1000, ".mcp.json", fmt.Sprintf(server, `"env": {...}`), `"KEY_#": "${KEY_#}"`, ","),
		oneFile("long env of settings", 1000, ".mcp.json", fmt.Sprintf(server, `"env": {...}`), `"KEY_#": "${user_config.key#}"`, ","),
		oneFile("long args", 1000, ".mcp.json", fmt.Sprintf(server, `"args": [...]`), `"--key#=${KEY_#}"`, ","),
		oneFile("long headers", 1000, ".mcp.json", `{"mcpServers": {"a": {"type": "http", "url": "https://a.test", "headers": {...}}}}`, `"X-#": "${KEY_#}"`, ","),
		oneFile("servers", 500, ".mcp.json", `{"mcpServers": {...}}`, `"s#": {"command": "npx", "env": {"A": "${A_#}"}}`, ","),
		oneFile("manifest keys", 1000, ".claude-plugin/plugin.json", `{"name": "p", ...}`, `"key#": 1`, ","),
		oneFile("frontmatter keys", 1000, "skills/a/SKILL.md", skill+"...\n---\n", "key#: x", "\n"),
		oneFile("tools", 1000, "agents/a.md", skill+"tools: ...\n---\nBody\n", "mcp__s__t#", ", "),
		oneFile("dead links", 500, "skills/a/SKILL.md", skill+"---\n...\n", "é [a](gone#.md)", " "),
		oneFile("placeholders", 1000, "commands/a.md", skill+"---\n...\n", "$ARGUMENTS ${CLAUDE_PLUGIN_ROOT}/f# !`date`", " "),
		manyFiles("skills of one name", 200, "skills/g#/setup/SKILL.md", "---\nname: setup\ndescription: Use when asked.\n---\nBody\n"),
		manyFiles("commands of one name", 200, "commands/g#/a.md", prompt, "agents/g#.md", skill+"---\nBody\n"),
		manyFiles("skills", 200, "skills/p#/SKILL.md", prompt, "skills/p#/run.sh", "echo\n", "skills/p#/.gitignore", "*.tmp\n"),
		{"listed plugins", 100, func(n int) map[string]string {
			files := manyFiles("", n, "p#/skills/s#/SKILL.md", "---\nname: s#\ndescription: Use when asked.\n---\n").files(n)
			entries := numbered(n, `{"name": "p#", "source": "./p#"}`, ",")
			files[".claude-plugin/marketplace.json"] = `{"name": "m", "owner": {"name": "M"}, "plugins": [` + entries + `]}`
			return files
		}},
		{"hooks with scripts", 200, func(n int) map[string]string {
			files := manyFiles("", n, "scripts/h#.py", "pass\n").files(n)
			handlers := numbered(n, `{"type": "command", "command": "python3 \"${CLAUDE_PLUGIN_ROOT}/scripts/h#.py\""}`, ",")
			files["hooks/hooks.json"] = `{"hooks": {"Stop": [{"hooks": [` + handlers + `]}]}}`
			return files
		}},
		manyFiles("misnamed skills", 200, "skills/s#/SKILL.md", prompt, "skills/s#/notes.md", "Notes\n"),
	}
}

func cpuTime(b *testing.B) time.Duration {
	var usage syscall.Rusage
	if err := syscall.Getrusage(syscall.RUSAGE_SELF, &usage); err != nil {
		b.Fatal(err)
	}
	return time.Duration(usage.Utime.Nano() + usage.Stime.Nano())
}

// BenchmarkGrowth reports as x/10x how many times the CPU time an input takes at
// ten times the size. Linear work gives about 10, and quadratic work about 100.
func BenchmarkGrowth(b *testing.B) {
	commands := [][]string{{"validate", "--target", "all", "--verbose"}, {"inspect", "--target", "all"}, {"build", "--dry-run", "--keep-going"}}
	for _, s := range shapes() {
		b.Run(s.name, func(b *testing.B) {
			small, large := b.TempDir(), b.TempDir()
			for dir, n := range map[string]int{small: s.size, large: 10 * s.size} {
				writeFiles(b, dir, map[string]string{".claude-plugin/plugin.json": `{"name": "p", "version": "1.0.0"}`})
				writeFiles(b, dir, s.files(n))
			}
			for _, command := range commands {
				b.Run(command[0], func(b *testing.B) { measureGrowth(b, command, small, large) })
			}
		})
	}
}

func measureGrowth(b *testing.B, command []string, small, large string) {
	// The small input runs ten times, so that both sides give the collector the same work.
	cost := func(dir string, runs int) time.Duration {
		b.Chdir(dir)
		runtime.GC()
		start := cpuTime(b)
		for range runs {
			if exit := cli.Run(command, nil, io.Discard, io.Discard); exit > 1 {
				b.Fatalf("exit %d", exit)
			}
		}
		return (cpuTime(b) - start) / time.Duration(runs)
	}
	var atSize, atTenTimes time.Duration
	for b.Loop() {
		atSize += cost(small, 10)
		atTenTimes += cost(large, 1)
	}
	b.ReportMetric(float64(atTenTimes)/float64(atSize), "x/10x")
}

//go:build unix

package main

import (
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"syscall"
	"testing"

	"github.com/plugfest/plugfest/internal/dev/testenv"
	"github.com/plugfest/plugfest/internal/diag"
)

const goodSkill = "---\nname: good\ndescription: Is fine.\n---\n"

func aliasBomb() string {
	lines := []string{"---", "description: x", "a0: &a0 [x, x, x, x, x, x, x, x, x]"}
	for i := 1; i < 12; i++ {
		lines = append(lines, fmt.Sprintf("a%d: &a%[1]d [%s]", i, strings.Repeat(fmt.Sprintf("*a%d, ", i-1), 9)))
	}
	return strings.Join(lines, "\n") + "\n---\n"
}

func TestPastALimitOneFileIsRefusedAndTheOthersAreHandled(t *testing.T) {
	const skill = "p/skills/bad/SKILL.md"
	write := func(text string) func(string) error {
		return func(path string) error { return os.WriteFile(path, []byte(text), 0o644) }
	}
	for name, c := range map[string]struct {
		file, says string
		make       func(path string) error
	}{
		"alias expansion": {skill, "100000", write(aliasBomb())},
		"long aliases":    {skill, "1 MiB", write("---\na: &a " + strings.Repeat("x", 100_000) + "\nb: [" + strings.Repeat("*a,", 50_000) + "]\n---\n")},
		"many nodes":      {skill, "100000", write("---\na: [" + strings.Repeat("1,", 4<<20) + "]\n---\n")},
		"deep YAML":       {skill, "128 levels", write("---\na: " + strings.Repeat("[", 50_000) + "\n---\n")},
		"deep JSON":       {"p/.mcp.json", "128 levels", write(strings.Repeat(`{"a":`, 50_000))},
		"huge file":       {skill, "16 MiB", func(path string) error { return errors.Join(write("")(path), os.Truncate(path, 1<<30)) }},
		"pipe":            {skill, "not a regular file", func(path string) error { return syscall.Mkfifo(path, 0o644) }},
		"device":          {skill, "outside the source|out of the source", func(path string) error { return os.Symlink("/dev/zero", path) }},
		"link to itself":  {skill, "loop", func(path string) error { return os.Symlink("SKILL.md", path) }},
		"link to above":   {"p/skills/loop", "loop", func(path string) error { return os.Symlink("..", path) }},
		"deep folders":    {"p/skills/bad/d", "128 levels", func(path string) error { return os.MkdirAll(path+strings.Repeat("/d", 140), 0o755) }},
	} {
		t.Run(name, func(t *testing.T) {
			t.Chdir(t.TempDir())
			writeFiles(t, ".", map[string]string{
				".claude-plugin/marketplace.json": `{"name": "m", "owner": {"name": "M"},
					"plugins": [{"name": "p", "source": "./p"}, {"name": "q", "source": "./q"}]}`,
				"p/skills/bad/notes.txt": "",
				"p/skills/good/SKILL.md": goodSkill,
				"q/skills/good/SKILL.md": goodSkill,
				"q/skills/cut/SKILL.md":  "---\ndescription: a #b\n---\n",
			})
			if err := c.make(c.file); err != nil {
				t.Fatal(err)
			}
			refuses := func(d diag.Diagnostic) bool {
				return strings.HasPrefix(d.File, c.file) && regexp.MustCompile(c.says).MatchString(d.Message)
			}
			isAboutTheOther := func(d diag.Diagnostic) bool { return d.Rule == "value-cut" }
			for _, args := range [][]string{{"validate"}, {"build", "--keep-going"}} {
				if name == "deep folders" && args[0] == "validate" {
					continue // no client looks that deep, so validate does not either
				}
				r := runJSON(t, args...)
				if r.exit != 1 || !slices.ContainsFunc(r.errors(), refuses) || !slices.ContainsFunc(r.Diagnostics, isAboutTheOther) {
					t.Errorf("%v: exit %d, %+v", args, r.exit, r.Diagnostics)
				}
			}
			if readFile(t, "dist/gemini/q/skills/good/SKILL.md") != goodSkill {
				t.Error("the other plugin was not built")
			}
			r := runJSON(t, "inspect", "p/skills/good", "--target", "claude")
			if len(r.Components) != 1 || r.Components[0].Status != "loaded" {
				t.Errorf("the skill beside it: %+v", r.Components)
			}
		})
	}
}

func TestAnUnreadableFileIsNamed(t *testing.T) {
	dir := t.TempDir()
	writeFiles(t, dir, map[string]string{"skills/good/SKILL.md": goodSkill, "skills/bad/SKILL.md": goodSkill})
	if err := os.Chmod(filepath.Join(dir, "skills/bad/SKILL.md"), 0); err != nil {
		t.Fatal(err)
	}
	for _, name := range []string{"validate", "build"} {
		command := asProgram(t, dir, name)
		if os.Geteuid() == 0 { // root reads anything, unless it gives that up
			setpriv := testenv.Tool(t, "setpriv")
			command.Path, command.Args = setpriv, []string{setpriv, "--bounding-set=-dac_override,-dac_read_search", command.Path, name}
		}
		out, _ := command.CombinedOutput()
		if command.ProcessState.ExitCode() != 1 || !strings.Contains(string(out), "skills/bad/SKILL.md:1:1: error: cannot be read: permission denied") {
			t.Errorf("%s: %v\n%s", name, command.ProcessState, out)
		}
	}
}

func TestAClosedOutputPipeEndsTheRunQuietly(t *testing.T) {
	dir := t.TempDir()
	writeFiles(t, dir, map[string]string{"skills/good/SKILL.md": goodSkill})
	for _, name := range []string{"validate", "inspect", "build"} {
		reader, writer, err := os.Pipe()
		if err != nil {
			t.Fatal(err)
		}
		reader.Close()
		var stderr strings.Builder
		command := asProgram(t, dir, name)
		command.Stdout, command.Stderr = writer, &stderr
		if err := command.Run(); err == nil || stderr.Len() > 0 {
			t.Errorf("%s: %v, with %q", name, err, &stderr)
		}
		writer.Close()
	}
	if readFile(t, dir, "dist/gemini", filepath.Base(dir), "skills/good/SKILL.md") != goodSkill {
		t.Error("the build did not finish")
	}
}

// A huge value is neither indented nor parsed again for each target, and must come out the same.
func TestAHugeJSONValueIsCarriedWhole(t *testing.T) {
	t.Chdir(t.TempDir())
	args := `["${CLAUDE_PLUGIN_ROOT}/server.js"` + strings.Repeat(`,"a"`, 110_000) + `]`
	writeFiles(t, ".", map[string]string{
		".claude-plugin/plugin.json": `{"name": "p"}`, "server.js": "",
		".mcp.json": `{"mcpServers": {"s": {"command": "node", "args": ` + args + `}}}`,
	})
	for _, command := range [][]string{{"build"}, {"validate", "dist"}} {
		if r := runJSON(t, command...); r.exit != 0 {
			t.Fatalf("%v: %+v", command, r.errors())
		}
	}
	want := strings.Replace(args, "CLAUDE_PLUGIN_ROOT", "extensionPath", 1)
	if !strings.Contains(readFile(t, "dist/gemini/p/gemini-extension.json"), want) {
		t.Error("the arguments changed")
	}
}

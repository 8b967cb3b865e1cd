package e2e

import (
	"bufio"
	"context"
	"encoding/json"
	"io"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/plugfest/plugfest/internal/cli"
	"github.com/plugfest/plugfest/internal/client"
	"github.com/plugfest/plugfest/internal/client/clienttest"
	"github.com/plugfest/plugfest/internal/client/sandbox"
	"github.com/plugfest/plugfest/internal/install"
)

const asPlugfest = "PLUGFEST_TEST_AS_PLUGFEST"

// TestMain lets the test binary play plugfest in a box.
func TestMain(m *testing.M) {
	if os.Getenv(asPlugfest) != "" {
		os.Exit(cli.Run(os.Args[1:], os.Stdin, os.Stdout, os.Stderr))
	}
	m.Run()
}

const editedPlugin = `-- .claude-plugin/plugin.json --
{"name": "demo", "version": "1.0.0"}
-- skills/greet/SKILL.md --
---
name: greet
description: The first wording.
---
Say hello.
-- commands/show.md --
---
description: Shows the reference.
---
Read ${CLAUDE_PLUGIN_ROOT}/ref/a.md and show it.
-- ref/a.md --
hi
`

// boxed returns a command of plugfest whose home is the session's, and whose client is the pinned one.
func boxed(t *testing.T, s *client.Session, name string, args ...string) sandbox.Command {
	t.Helper()
	self, err := os.Executable()
	if err != nil {
		t.Fatal(err)
	}
	return sandbox.Command{Path: self, Args: slices.Concat(args, pinned(t, name)), Env: append(s.Env(), asPlugfest+"=1")}
}

func inBox(t *testing.T, s *client.Session, name string, want int, args ...string) string {
	t.Helper()
	out, err := s.Box.Run(t.Context(), boxed(t, s, name, args...))
	if err != nil || out.ExitCode != want {
		t.Fatalf("plugfest %v: exit %d, want %d: %v\n%s%s", args, out.ExitCode, want, err, out.Stdout, out.Stderr)
	}
	return string(out.Stdout)
}

func offered(t *testing.T, s *client.Session) string {
	t.Helper()
	seen, err := s.Run(t.Context(), client.Turn{})
	if err != nil {
		t.Fatal(err)
	}
	return seen.Offer().Text()
}

func reword(t *testing.T, dir string) {
	t.Helper()
	skill := filepath.Join(dir, "skills", "greet", "SKILL.md")
	if err := os.WriteFile(skill, []byte(strings.Replace(read(t, skill), "first", "second", 1)), 0o600); err != nil {
		t.Fatal(err)
	}
}

func TestTheEditLoop(t *testing.T) {
	t.Parallel()
	for _, name := range install.Names() {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			dir := clienttest.Write(t, editedPlugin)
			s := clienttest.Open(t, driverOf(name), client.Options{RunCode: true})
			if err := s.Install(t.Context(), client.Source{Dir: filepath.Join(build(t, dir), name), Literal: true}); err != nil {
				t.Fatal(err)
			}
			if out := inBox(t, s, name, 1, "install", dir); !strings.Contains(out, "another copy of demo") {
				t.Fatalf("the published copy was not noticed:\n%s", out)
			}
			inBox(t, s, name, 0, "install", dir, "--force")

			reword(t, dir)
			inBox(t, s, name, 0, "install", dir)
			if offer := offered(t, s); !strings.Contains(offer, "The second wording.") || strings.Contains(offer, "The first wording.") {
				t.Error("the turn after the edit does not have just the edit")
			}

			if out := inBox(t, s, name, 0, "uninstall", dir); !strings.Contains(out, "to get back the copy that it replaced") {
				t.Errorf("uninstall does not say how to get the published copy back:\n%s", out)
			}
			if strings.Contains(offered(t, s), " wording.") {
				t.Error("the plugin is still offered after uninstall")
			}
		})
	}
}

// Codex keeps a copy, so it shows whether a save is passed on. A renamed plugin must not stay behind under its old name.
func TestInstallWatchesAndFollowsARename(t *testing.T) {
	t.Parallel()
	dir := clienttest.Write(t, editedPlugin)
	s := clienttest.Open(t, driverOf("codex"), client.Options{RunCode: true})
	ctx, stop := context.WithCancel(t.Context())
	defer stop()
	reader, writer := io.Pipe()
	command := boxed(t, s, "codex", "install", "--watch", dir)
	command.Watch, command.Timeout = writer, client.DefaultTimeout
	go func() {
		_, err := s.Box.Run(ctx, command)
		writer.CloseWithError(err)
	}()
	lines := bufio.NewScanner(reader)
	await := func(line string) {
		t.Helper()
		for lines.Scan() {
			if lines.Text() == line {
				return
			}
		}
		t.Fatalf("the watch ended without saying %q: %v", line, lines.Err())
	}
	await("codex: demo is installed")
	reword(t, dir)
	await("codex: demo is refreshed")
	if err := os.WriteFile(filepath.Join(dir, ".claude-plugin", "plugin.json"), []byte(`{"name": "renamed"}`), 0o600); err != nil {
		t.Fatal(err)
	}
	await("codex: renamed is installed")
	stop()
	_, _ = io.Copy(io.Discard, reader) // until the watch has ended

	if offer := offered(t, s); strings.Count(offer, "The second wording.") != 1 || !strings.Contains(offer, "renamed:greet") {
		t.Error("the model is not offered just the renamed plugin, with the edit")
	}
	if out := inBox(t, s, "codex", 0, "install", dir); !strings.Contains(out, "renamed is current") {
		t.Errorf("an unchanged plugin was installed again:\n%s", out)
	}
}

// A command names its bundled file by a fixed path, so that path must hold the file, or lead to it after a link.
func TestGeminiCommandFindsItsBundledFile(t *testing.T) {
	t.Parallel()
	dir := clienttest.Write(t, editedPlugin)
	s := clienttest.Open(t, driverOf("gemini"), client.Options{RunCode: true, Env: []string{"GEMINI_CLI_TRUST_WORKSPACE="}}) // as a user has it
	installed := filepath.Join(s.Box.Home, ".gemini", "extensions", "demo")
	inBox(t, s, "gemini", 0, "install", dir)
	command := read(t, installed, "commands", "show.toml")
	if !strings.Contains(command, "$HOME/.gemini/extensions/demo/ref/a.md") || read(t, installed, "ref", "a.md") != "hi\n" {
		t.Fatalf("the path in the command is not that of the file:\n%s", command)
	}

	if err := os.RemoveAll(installed); err != nil {
		t.Fatal(err)
	}
	out, err := s.Exec(t.Context(), "extensions", "link", "--consent", filepath.Join(build(t, dir), "gemini", "demo"))
	if err != nil || out.ExitCode != 0 {
		t.Fatal(err, client.Explain(out))
	}
	const pointerFile = ".gemini-extension-install.json"
	var pointer struct{ Source string }
	if err := json.Unmarshal([]byte(read(t, installed, pointerFile)), &pointer); err != nil {
		t.Fatal(err)
	}
	if !strings.Contains(command, pointerFile) || read(t, pointer.Source, "ref", "a.md") != "hi\n" {
		t.Errorf("the command does not lead to the linked file:\n%s", command)
	}
}

package lsp

import (
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"

	"github.com/plugfest/plugfest/internal/dev/testenv"
)

func TestNeovim(t *testing.T) {
	nvim := testenv.Installed(t, "PLUGFEST_TEST_NVIM")
	root := testenv.ModuleRoot(t)
	program := filepath.Join(t.TempDir(), "plugfest")
	build := exec.CommandContext(t.Context(), "go", "build", "-o", program, filepath.Join(root, "cmd", "plugfest"))
	if out, err := build.CombinedOutput(); err != nil {
		t.Fatalf("%v\n%s", err, out)
	}
	for name, ending := range map[string]string{"LF": "\n", "CRLF": "\r\n"} {
		t.Run(name, func(t *testing.T) {
			unpack(t, repository)
			saved := strings.ReplaceAll("---\nname: pdf\ndescription: Reads 😀 files\n---\n", "\n", ending)
			if err := os.WriteFile(skill, []byte(saved), 0o644); err != nil {
				t.Fatal(err)
			}
			script := filepath.Join(root, "internal", "lsp", "testdata", "neovim.lua")
			command := exec.CommandContext(t.Context(), nvim, "--clean", "-l", script, skill)
			command.Env = []string{"HOME=" + t.TempDir(), "PLUGFEST=" + program}
			out, err := command.CombinedOutput()
			if err != nil || !strings.Contains(string(out), "value-cut at #1 and more\n") {
				t.Fatalf("%v\n%s", err, out)
			}
			want := "---\nname: pdf\ndescription: \"Reads 😀 files #1 and more\"\ndisable-model-invocation: \n---\n"
			if got, _ := os.ReadFile(skill); string(got) != strings.ReplaceAll(want, "\n", ending) {
				t.Errorf("got %q", got)
			}
		})
	}
}

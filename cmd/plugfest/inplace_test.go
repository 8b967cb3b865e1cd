package main

import (
	"io/fs"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/plugfest/plugfest/internal/dev/testenv"
)

// sizesIn returns the size of each file below a folder, by its path from there.
func sizesIn(t *testing.T, dir string) (sizes map[string]int64, total int64) {
	t.Helper()
	sizes = map[string]int64{}
	err := fs.WalkDir(os.DirFS(dir), ".", func(name string, entry fs.DirEntry, err error) error {
		if err != nil || entry.IsDir() {
			return err
		}
		info, err := entry.Info()
		if err == nil {
			sizes[name] = info.Size()
			total += info.Size()
		}
		return err
	})
	if err != nil {
		t.Fatal(err)
	}
	return sizes, total
}

func TestCorpusBuildsInPlaceAndCleansUp(t *testing.T) {
	for _, name := range []string{"claude-official", "cursor-plugins", "superpowers"} {
		t.Run(name, func(t *testing.T) {
			source := filepath.Join(testenv.Unpack(t, "corpus/"+name+".tar.gz"), name)
			files, size := sizesIn(t, source)
			validated := runJSON(t, "validate", source)
			first := runJSON(t, "build", source, "--layout", "in-place")
			if first.exit != 0 {
				t.Fatalf("exit %d with errors %+v", first.exit, first.errors())
			}
			built, builtSize := sizesIn(t, source)
			second := runJSON(t, "build", source)
			rebuilt, rebuiltSize := sizesIn(t, source)
			isRepeated := len(rebuilt) == len(built) && rebuiltSize == builtSize && len(second.Diagnostics) == len(first.Diagnostics)
			if len(built) == len(files) || !isRepeated {
				t.Errorf("the source has %d files, the first build leaves %d, and the second %d", len(files), len(built), len(rebuilt))
			}
			if again := runJSON(t, "validate", source); len(again.Diagnostics) != len(validated.Diagnostics) {
				t.Errorf("validate has %d findings after the build, and had %d", len(again.Diagnostics), len(validated.Diagnostics))
			}
			runJSON(t, "clean", source)
			if left, leftSize := sizesIn(t, source); len(left) != len(files) || leftSize != size {
				t.Errorf("clean leaves %d files of %d bytes, want %d of %d", len(left), leftSize, len(files), size)
			}
		})
	}
}

func TestInPlaceALongAgentIsNotRepeatedForCodex(t *testing.T) {
	dir := t.TempDir()
	instructions := strings.Repeat("Review every line.\n", 200)
	for name, text := range map[string]string{
		".claude-plugin/plugin.json": `{"name": "demo"}`,
		"data.txt":                   "",
		"agents/long.md":             "---\nname: long\ndescription: Reviews.\ntools: Read\n---\n" + instructions,
		"agents/changed.md":          "---\nname: changed\ndescription: Reviews.\n---\nRead ${CLAUDE_PLUGIN_ROOT}/data.txt.\n" + instructions,
	} {
		file := filepath.Join(dir, name)
		if err := os.MkdirAll(filepath.Dir(file), 0o750); err != nil {
			t.Fatal(err)
		}
		if err := os.WriteFile(file, []byte(text), 0o600); err != nil {
			t.Fatal(err)
		}
	}
	runJSON(t, "build", dir, "--layout", "in-place", "--target", "codex")
	long := readFile(t, filepath.Join(dir, ".codex-skills/long/SKILL.md"))
	refers := strings.Contains(long, "`../../agents/long.md`") && !strings.Contains(long, "every line")
	if !refers || !strings.Contains(long, "use only these tools") {
		t.Errorf("the skill should keep the advice on tools, and send the model to the agent's file:\n%s", long)
	}
	if changed := readFile(t, filepath.Join(dir, ".codex-skills/changed/SKILL.md")); !strings.Contains(changed, instructions) {
		t.Errorf("instructions that were translated must be in the skill:\n%s", changed)
	}
}

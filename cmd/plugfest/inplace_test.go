package main

import (
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/plugfest/plugfest/internal/dev/testenv"
)

// sizesIn returns the files below a folder, and their size in all.
func sizesIn(t *testing.T, dir string) (files []string, total int64) {
	t.Helper()
	files = filesIn(t, dir)
	for _, rel := range files {
		info, err := os.Lstat(filepath.Join(dir, rel))
		must(t, err)
		total += info.Size()
	}
	return files, total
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
	writeFiles(t, dir, map[string]string{
		".claude-plugin/plugin.json": `{"name": "demo"}`,
		"data.txt":                   "",
		"agents/long.md":             "---\nname: long\ndescription: Reviews.\ntools: Read\n---\n" + instructions,
		"agents/changed.md":          "---\nname: changed\ndescription: Reviews.\n---\nRead ${CLAUDE_PLUGIN_ROOT}/data.txt.\n" + instructions,
	})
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

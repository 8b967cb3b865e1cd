//go:build unix

package main

import (
	"fmt"
	"math/rand/v2"
	"os"
	"path"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/plugfest/plugfest/internal/dev/testenv"
)

// A generatedRepository is a plugin in a git repository with random files and settings.
type generatedRepository struct {
	t    *testing.T
	rand *rand.Rand
}

func (g generatedRepository) git(dir string, args ...string) string {
	g.t.Helper()
	return runGit(g.t, dir, args...)
}

func (g generatedRepository) chance(oneIn int) bool { return g.rand.IntN(oneIn) == 0 }

func (g generatedRepository) pick(choices ...string) string {
	return choices[g.rand.IntN(len(choices))]
}

func (g generatedRepository) folder() string {
	dir := ""
	for range g.rand.IntN(3) {
		dir = path.Join(dir, g.pick("lib", "Cache", "a b", "né"))
	}
	return dir
}

func (g generatedRepository) patterns() string {
	var lines []string
	for range g.rand.IntN(4) {
		lines = append(lines, g.pick("*.log", "!keep.log", "cache/", "Cache", "/lib/", "lib/*", "!lib/né",
			"**/a b/*.txt", "né/", "[a-c].txt", "*.TXT", "vendor/*.log"))
	}
	return strings.Join(lines, "\n") + "\n"
}

// fill writes files into a new repository, and commits some: a few of them by force.
func (g generatedRepository) fill(dir string) {
	files := map[string]string{}
	for range 3 {
		files[path.Join(g.folder(), ".gitignore")] = g.patterns()
	}
	var tracked []string
	for range 14 {
		rel := path.Join(g.folder(), g.pick("a.txt", "d.txt", "keep.log", "run.log", "OLD.LOG", "tab\there"))
		files[rel] = "text\n"
		if g.chance(4) {
			tracked = append(tracked, rel)
		}
	}
	writeFiles(g.t, dir, files)
	g.git(dir, append([]string{"add", "--force", "--"}, tracked...)...)
	g.git(dir, "commit", "--quiet", "--allow-empty", "--message", "Add files")
}

func (g generatedRepository) create(dir string) {
	g.git("", "init", "--quiet", dir)
	g.git(dir, "config", "core.ignorecase", g.pick("true", "false"))
	writeFiles(g.t, dir, map[string]string{".git/info/exclude": g.patterns()})
}

// plugin generates the repository, and returns the plugin's folder.
func (g generatedRepository) plugin(work string) string {
	globalIgnore := g.pick(".config/git/ignore", "named-ignore")
	config := "[user]\nname = t\nemail = t@example.com\n[protocol \"file\"]\nallow = always\n"
	if globalIgnore == "named-ignore" {
		config += "[core]\nexcludesFile = ~/named-ignore\n"
	}
	writeFiles(g.t, work, map[string]string{".gitconfig": config, globalIgnore: g.patterns()})

	top := filepath.Join(work, "main")
	g.create(top)
	g.fill(top)
	if g.chance(3) {
		g.git(top, "worktree", "add", "--quiet", "../linked")
		top = filepath.Join(work, "linked")
	}
	dir := filepath.Join(top, g.pick("", "plugins/p"))
	writeFiles(g.t, dir, map[string]string{"skills/good/SKILL.md": goodSkill, ".claude-plugin/plugin.json": `{"name": "p"}`})
	g.fill(dir)
	if g.chance(2) {
		nested := filepath.Join(dir, g.folder(), "vendor")
		g.create(nested)
		g.fill(nested)
	}
	if g.chance(2) {
		origin := filepath.Join(work, "origin")
		g.create(origin)
		g.fill(origin)
		submodule := path.Join(g.folder(), "module")
		g.git(dir, "submodule", "add", "--quiet", "--force", origin, submodule)
		g.fill(filepath.Join(dir, submodule))
	}
	return dir
}

// listed returns what git tracks or would add, with the files of the repositories inside.
func (g generatedRepository) listed(dir string) (files []string) {
	for rel := range strings.SplitSeq(g.git(dir, "ls-files", "-z", "--cached", "--others", "--exclude-standard"), "\x00") {
		info, err := os.Stat(filepath.Join(dir, rel))
		if rel == "" || err != nil {
			continue
		}
		if !info.IsDir() {
			files = append(files, rel)
			continue
		}
		for _, inner := range g.listed(filepath.Join(dir, rel)) {
			files = append(files, path.Join(rel, inner))
		}
	}
	return files
}

func TestWhatShipsIsWhatGitLists(t *testing.T) {
	for seed := range testenv.Seeds(40) {
		t.Run(fmt.Sprint("seed ", seed), func(t *testing.T) {
			work, out := t.TempDir(), t.TempDir()
			t.Setenv("HOME", work)
			t.Setenv("XDG_CONFIG_HOME", "")
			t.Setenv("GIT_CONFIG_NOSYSTEM", "1")
			g := generatedRepository{t, rand.New(rand.NewPCG(seed, 0))}
			dir := g.plugin(work)
			if r := runJSON(t, "build", dir, "--target", "claude", "--out-dir", out); r.exit != 0 {
				t.Fatalf("exit %d: %+v", r.exit, r.Diagnostics)
			}

			// A .gitignore ships only if it hides nothing, which is checked below.
			sorted := func(files []string) []string {
				files = slices.DeleteFunc(files, func(rel string) bool { return path.Base(rel) == ".gitignore" })
				return slices.Sorted(slices.Values(files))
			}
			shipped, want := sorted(filesIn(t, filepath.Join(out, "plugins/p"))), sorted(g.listed(dir))
			if !slices.Equal(shipped, want) {
				t.Errorf("shipped\n%q\nbut git lists\n%q", shipped, want)
			}

			g.git(out, "init", "--quiet")
			hidden := g.git(out, "-c", "core.ignorecase="+g.pick("true", "false"),
				"ls-files", "--others", "--ignored", "--exclude-per-directory=.gitignore")
			if hidden != "" {
				t.Errorf("a shipped .gitignore hides\n%s", hidden)
			}
		})
	}
}

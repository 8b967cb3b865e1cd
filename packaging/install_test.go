//go:build unix

package packaging

import (
	"io/fs"
	"os"
	"path/filepath"
	"regexp"
	"runtime"
	"strings"
	"testing"

	"github.com/plugfest/plugfest/internal/dev/testenv"
)

const (
	releaseVersion = "1.2.3"
	brokenSkill    = "---\nname: [broken\n---\n"
)

// TestInstalled installs plugfest outside the checkout in each documented way, and uses it.
func TestInstalled(t *testing.T) {
	testenv.Slow(t)
	t.Parallel()
	dependOnWorkingTree(t)
	clone, bin := cloneWorkingTree(t), t.TempDir()
	shell{t, clone, []string{"GOBIN=" + bin}}.run("go", "install", "./cmd/plugfest")
	binary := filepath.Join(bin, "plugfest")

	t.Run("clone", func(t *testing.T) { worksOutsideTheCheckout(t, binary) })
	t.Run("action", func(t *testing.T) { actionAnnotates(t, binary) })
	t.Run("pre-commit", func(t *testing.T) { hookStopsABrokenSkill(t, clone, bin) })
	t.Run("release", func(t *testing.T) {
		dist := releaseForThisPlatform(t, clone)
		for name, install := range map[string]func(*testing.T, string) string{"archive": unpackArchive, "npm": installTarball} {
			t.Run(name, func(t *testing.T) {
				installed := install(t, dist)
				if got := (shell{t: t}).run(installed, "--version"); got != "plugfest version "+releaseVersion+"\n" {
					t.Errorf("--version printed %q", got)
				}
				worksOutsideTheCheckout(t, installed)
			})
		}
	})
}

// dependOnWorkingTree lists every folder, so that go test drops its cached
// result when a file changes. It cannot see what other programs read.
func dependOnWorkingTree(t *testing.T) {
	check(t, filepath.WalkDir(testenv.ModuleRoot(t), func(_ string, entry fs.DirEntry, err error) error {
		if err == nil && entry.IsDir() && entry.Name() == ".git" {
			return fs.SkipDir
		}
		return err
	}))
}

// cloneWorkingTree commits the working tree elsewhere and clones that by URL,
// so a file that the build needs and git ignores is missed here too.
func cloneWorkingTree(t *testing.T) string {
	origin, clone := t.TempDir(), t.TempDir()
	shell{t: t}.run("git", "init", "--quiet", "--bare", origin)
	tree := shell{t, testenv.ModuleRoot(t), []string{"GIT_DIR=" + origin, "GIT_WORK_TREE=.", "GIT_INDEX_FILE=" + filepath.Join(origin, "index")}}
	tree.run("git", "add", "--all")
	tree.run("git", "commit", "--quiet", "--message", "Release")
	tree.run("git", "tag", "v"+releaseVersion)
	shell{t: t}.run("git", "clone", "--quiet", "file://"+origin, clone)
	return clone
}

// releaseForThisPlatform cuts a release without the other platforms and without
// -trimpath, each of which would compile SQLite again.
func releaseForThisPlatform(t *testing.T, clone string) (dist string) {
	config := readYAML[map[string]any](t, filepath.Join(clone, ".goreleaser.yaml"))
	build := config["builds"].([]any)[0].(map[string]any)
	build["targets"] = []string{runtime.GOOS + "_" + runtime.GOARCH}
	delete(build, "flags")
	delete(build, "env")
	shell{t: t, dir: clone}.run("goreleaser", "release", "--clean", "--config", writeYAML(t, filepath.Join(t.TempDir(), "goreleaser.yaml"), config))
	return filepath.Join(clone, "dist")
}

func unpackArchive(t *testing.T, dist string) string {
	sh := shell{t: t, dir: t.TempDir()}
	sh.run("tar", "-xzf", filepath.Join(dist, "plugfest_"+releaseVersion+"_"+runtime.GOOS+"_"+runtime.GOARCH+".tar.gz"))
	binary := filepath.Join(sh.dir, "plugfest")
	for name, file := range map[string]string{"bash": "plugfest.bash", "zsh": "_plugfest", "fish": "plugfest.fish", "powershell": "plugfest.ps1"} {
		if read(t, filepath.Join(sh.dir, "completions", file)) != sh.run(binary, "completion", name) {
			t.Errorf("completions/%s is not the script for %s", file, name)
		}
	}
	for _, file := range []string{"LICENSE", "docs/install.md", "docs/report.png"} {
		if read(t, filepath.Join(sh.dir, file)) != read(t, filepath.Join("..", file)) {
			t.Errorf("%s differs in the archive", file)
		}
	}
	return binary
}

// worksOutsideTheCheckout uses an installed plugfest on copies of the example and of a real plugin.
func worksOutsideTheCheckout(t *testing.T, binary string) {
	t.Run("release-notes", func(t *testing.T) {
		sh := shell{t: t, dir: t.TempDir()}
		check(t, os.CopyFS(sh.dir, os.DirFS("../examples/release-notes")))
		check(t, os.RemoveAll(filepath.Join(sh.dir, "dist")))
		simulatesAndReports(sh, binary)
		buildsAndValidates(sh, binary)
	})
	t.Run("superpowers", func(t *testing.T) {
		buildsAndValidates(shell{t: t, dir: filepath.Join(testenv.Unpack(t, "corpus/superpowers.tar.gz"), "superpowers")}, binary)
	})
}

func buildsAndValidates(sh shell, binary string) {
	sh.run(binary, "validate")
	sh.run(binary, "build")
	if out := sh.run(binary, "validate", "dist/codex"); !strings.Contains(out, "1 plugin") {
		sh.t.Errorf("the built plugin was not checked:\n%s", out)
	}
	write(sh.t, filepath.Join(sh.dir, "skills", "broken", "SKILL.md"), brokenSkill)
	sh.exits(1, binary, "validate")
}

// simulatesAndReports needs what the program embeds: the hook bridge, and the report's page.
func simulatesAndReports(sh shell, binary string) {
	testenv.Tool(sh.t, "node")
	if out := sh.run(binary, "test", "--simulate"); !regexp.MustCompile(`[1-9]\d* passed`).MatchString(out) {
		sh.t.Errorf("no scenario passed:\n%s", out)
	}
	sh.run(binary, "report")
	page := read(sh.t, filepath.Join(sh.dir, "plugfest-report.html"))
	if !strings.Contains(page, "notes-reviewer") || !strings.Contains(page, read(sh.t, "../internal/report/page/page.js")) {
		sh.t.Error("the report lacks the example's agent, or the page's script")
	}
}

// hookStopsABrokenSkill runs the hook that uses PATH. The other differs only in compiling its own plugfest.
func hookStopsABrokenSkill(t *testing.T, clone, bin string) {
	preCommit := testenv.Installed(t, "PLUGFEST_TEST_PRE_COMMIT")
	sh := shell{t, t.TempDir(), []string{"PRE_COMMIT_HOME=" + t.TempDir(), "PATH=" + bin + ":" + os.Getenv("PATH")}}
	sh.run("git", "init", "--quiet")
	writeYAML(t, filepath.Join(sh.dir, ".pre-commit-config.yaml"), map[string]any{"repos": []any{map[string]any{
		"repo": "file://" + clone, "rev": "v" + releaseVersion, "hooks": []any{map[string]string{"id": "plugfest-validate-system"}},
	}}})
	skill := write(t, filepath.Join(sh.dir, "skills", "pdf", "SKILL.md"), "---\nname: pdf\ndescription: Reads PDF files.\n---\nRead the file.\n")
	sh.run(preCommit, "install")
	sh.run("git", "add", "--all")
	sh.run("git", "commit", "--message", "Add a skill")
	write(t, skill, brokenSkill)
	if out := sh.exits(1, "git", "commit", "--all", "--message", "Break it"); !strings.Contains(out, "skills/pdf/SKILL.md:") {
		t.Errorf("the hook does not name the skill:\n%s", out)
	}
}

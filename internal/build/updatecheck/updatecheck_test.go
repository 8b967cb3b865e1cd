package updatecheck_test

import (
	"encoding/json"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"
	"time"

	"github.com/plugfest/plugfest/internal/build/updatecheck"
	"github.com/plugfest/plugfest/internal/dev/testenv"
	"github.com/plugfest/plugfest/internal/syntax"
)

// Names and addresses must stay text in the shell and in JSON.
const awkward = `it's "$(exit 1)" %s\`

type world struct {
	*testing.T
	home, repository string
}

func newWorld(t *testing.T, tags ...string) world {
	t.Parallel()
	w := world{t, t.TempDir(), filepath.Join(t.TempDir(), awkward)}
	w.run(nil, "git", "init", "-q", w.repository)
	w.git("-c", "user.name=test", "-c", "user.email=test@example.com", "commit", "-q", "--allow-empty", "-m", "first")
	for _, tag := range tags {
		w.git("tag", tag)
	}
	return w
}

func (w world) git(args ...string) {
	w.run(nil, "git", append([]string{"-C", w.repository}, args...)...)
}

func (w world) run(env []string, tool string, args ...string) string {
	w.Helper()
	cmd := exec.CommandContext(w.Context(), testenv.Tool(w, tool), args...)
	cmd.Env = append([]string{"PATH=" + os.Getenv("PATH"), "HOME=" + w.home, "GIT_CONFIG_NOSYSTEM=1"}, env...)
	out, err := cmd.CombinedOutput()
	if err != nil {
		w.Fatalf("%s: %v\n%s", tool, err, out)
	}
	return string(out)
}

func (w world) start(version string, env ...string) string {
	w.Helper()
	wrap := func(notice string) *syntax.Value { return syntax.NewObject().SetString("systemMessage", notice) }
	script, err := updatecheck.Check{Plugin: awkward, Version: version, Repository: w.repository, Reply: wrap}.Script()
	if err != nil {
		w.Fatal(err)
	}
	var reply struct{ SystemMessage string }
	if out := w.run(env, "sh", "-c", script); out != "" && json.Unmarshal([]byte(out), &reply) != nil {
		w.Fatalf("printed %q", out)
	}
	return strings.TrimPrefix(reply.SystemMessage, awkward+" ")
}

func (w world) cached(suffix string) []string {
	files, _ := filepath.Glob(filepath.Join(w.home, ".cache/plugfest/updates/*"+suffix))
	return files
}

// ask starts once and waits for the answer, which on a busy machine can come after the start.
func (w world) ask() {
	w.Helper()
	w.start("0.0.0")
	deadline := time.Now().Add(30 * time.Second)
	for len(w.cached("")) != 2 || len(w.cached(".tag")) != 1 {
		if time.Now().After(deadline) {
			w.Fatalf("no answer; the cache holds %q", w.cached(""))
		}
		time.Sleep(20 * time.Millisecond)
	}
}

func (w world) age() {
	yesterday := time.Now().Add(-25 * time.Hour)
	if err := os.Chtimes(w.cached(".asked")[0], yesterday, yesterday); err != nil {
		w.Fatal(err)
	}
}

func (w world) want(got, want string) {
	w.Helper()
	if got != want {
		w.Errorf("notice %q, want %q", got, want)
	}
}

func TestComparesWithTheHighestStableTag(t *testing.T) {
	w := newWorld(t, "v1.9.0", "1.10.0", "v2.0.0-rc.1", "nightly", "v3", "other/v9.0.0")
	w.ask()
	w.want(w.start("1.9.0"), "1.10.0 is available; you have 1.9.0.")
	w.want(w.start("1.10.0-beta"), "1.10.0 is available; you have 1.10.0-beta.")
	w.want(w.start("v1.10.0+build"), "")
	w.want(w.start("1.11.0"), "")
}

func TestAsksOnceADay(t *testing.T) {
	w := newWorld(t, "v1.0.0")
	w.ask()
	w.git("tag", "v1.1.0")
	w.want(w.start("1.0.0"), "")
	w.age()
	w.ask()
	w.want(w.start("1.0.0"), "1.1.0 is available; you have 1.0.0.")
}

func TestSilence(t *testing.T) {
	w := newWorld(t, "v2.0.0")
	silencers := []string{
		"CI=true", "PLUGFEST_NO_UPDATE_CHECK=1", "PLUGINPACK_NO_UPDATE_CHECK=1", "HOME=", "HOME=/dev/null", "PATH=" + w.home,
	}
	for _, env := range silencers {
		w.want(w.start("1.0.0", env), "")
		if len(w.cached("")) > 0 {
			t.Errorf("it asked with %s", env)
		}
	}
	w.ask()
	w.age()
	if err := os.RemoveAll(w.repository); err != nil {
		t.Fatal(err)
	}
	w.ask()
	w.want(w.start("1.0.0"), "")
}

func TestASlowRepositoryDoesNotHoldUpTheStart(t *testing.T) {
	w := newWorld(t)
	// This git answers only once the start is over, and only if it may not prompt.
	git := "#!/bin/sh\nuntil [ -f \"$HOME/started\" ]; do sleep 0.1; done\n" +
		"[ \"$GIT_TERMINAL_PROMPT $GIT_ASKPASS\" = '0 false' ] && printf 'abc\\trefs/tags/v2.0.0\\n'\n"
	if err := os.WriteFile(filepath.Join(w.home, "git"), []byte(git), 0o755); err != nil {
		t.Fatal(err)
	}
	w.want(w.start("1.0.0", "PATH="+w.home+":"+os.Getenv("PATH")), "")
	w.run(nil, "touch", filepath.Join(w.home, "started"))
	w.ask()
	w.want(w.start("1.0.0"), "2.0.0 is available; you have 1.0.0.")
}

func TestVersionMustBeComparable(t *testing.T) {
	for _, version := range []string{"", "1.2", "banana"} {
		if _, err := (updatecheck.Check{Version: version}).Script(); err == nil {
			t.Errorf("%q was accepted", version)
		}
	}
}

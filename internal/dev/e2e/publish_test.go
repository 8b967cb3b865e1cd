package e2e

import (
	"encoding/json"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"

	"github.com/plugfest/plugfest/internal/client"
	"github.com/plugfest/plugfest/internal/client/clienttest"
	"github.com/plugfest/plugfest/internal/dev/testenv"
	"github.com/plugfest/plugfest/internal/target"
	"github.com/plugfest/plugfest/internal/target/all"
)

// oneRepository builds a plugin whose skill differs in each client, and whose
// update check finds a newer release in a local git repository.
func oneRepository(t *testing.T) string {
	releases := t.TempDir()
	for _, args := range []string{"init -q", "-c user.name=test -c user.email=test@example.com commit -q --allow-empty -m first", "tag v2.0.0"} {
		git := exec.CommandContext(t.Context(), testenv.Tool(t, "git"), strings.Fields(args)...)
		git.Dir, git.Env = releases, []string{"HOME=" + releases, "GIT_CONFIG_NOSYSTEM=1"}
		if out, err := git.CombinedOutput(); err != nil {
			t.Fatalf("git %s: %v\n%s", args, err, out)
		}
	}
	const skill = "-- %sskills/greet/SKILL.md --\n---\nname: greet\ndescription: The variant for %s.\n---\nSay hello.\n"
	var files, targets strings.Builder
	fmt.Fprintf(&files, skill, "", "nobody")
	for _, name := range all.DrivableNames() {
		fmt.Fprintf(&files, skill, "overrides/"+name+"/", name)
		fmt.Fprintf(&targets, "  %s: {plugins: {demo: {overrides: overrides/%[1]s}}}\n", name)
	}
	fmt.Fprintf(&files, "-- plugfest.yaml --\nlayout: repository\nupdateCheck: {repository: %q}\ntargets:\n%s", releases, &targets)
	dir := clienttest.Write(t, "-- .claude-plugin/plugin.json --\n"+`{"name": "demo", "version": "1.0.0"}`+"\n"+files.String())
	plugfest(t, 0, "build", dir)
	return dir
}

// installAsTold commits the repository, and runs the commands that install-info prints for its URL.
func installAsTold(t *testing.T, s *client.Session, dir, name string) {
	staged, err := s.Stage(client.Source{Dir: dir}, "")
	if err != nil {
		t.Fatal(err)
	}
	url, err := s.Publish(t.Context(), staged)
	if err != nil {
		t.Fatal(err)
	}
	var report struct{ Targets []struct{ Commands []string } }
	if err := json.Unmarshal([]byte(plugfest(t, 0, "install-info", dir, "--target", name, "--repository", url, "--json")), &report); err != nil {
		t.Fatal(err)
	}
	for _, command := range report.Targets[0].Commands {
		words := strings.Fields(command)
		if words[0] == "git" {
			if err := s.Git(t.Context(), s.Box.Work, words[1:]...); err != nil {
				t.Fatal(err)
			}
			continue
		}
		last := len(words) - 1
		words[last] = strings.Replace(words[last], target.WorkingFolder, s.Box.Work+"/", 1)
		if words[1] == "extensions" {
			words = append(words, "--consent") // a person would answer the question
		}
		if out, err := s.Exec(t.Context(), words[1:]...); err != nil || out.ExitCode != 0 {
			t.Fatalf("%s: %v %s", command, err, client.Explain(out))
		}
	}
}

func TestOneRepositoryServesEveryClient(t *testing.T) {
	t.Parallel()
	dir := oneRepository(t)
	inEveryClient(t, func(t *testing.T, name string) {
		s := clienttest.Open(t, driverOf(name), client.Options{RunCode: true})
		installAsTold(t, s, dir, name)
		// On a busy machine git can answer after the start, and the box ends it with the turn.
		for range 4 {
			seen, err := s.Run(t.Context(), client.Turn{})
			if err != nil {
				t.Fatal(err)
			}
			offer := seen.Offer().Text()
			if !strings.Contains(offer, "The variant for "+name+".") || strings.Count(offer, "The variant for") != 1 {
				t.Fatalf("the model was not offered just this client's variant: %+v", seen.Items)
			}
			if strings.Contains(offer+seen.Stdout+seen.Stderr, "demo 2.0.0 is available; you have 1.0.0") {
				return
			}
			for _, cache := range []string{filepath.Join(s.Box.Home, ".cache"), s.Options.Cache} {
				if err := os.RemoveAll(filepath.Join(cache, "plugfest", "updates")); err != nil {
					t.Fatal(err)
				}
			}
		}
		t.Error("the update notice reached nobody")
	})
}

package e2e

import (
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/plugfest/plugfest/internal/client"
	"github.com/plugfest/plugfest/internal/client/clienttest"
	"github.com/plugfest/plugfest/internal/dev/testenv"
	"github.com/plugfest/plugfest/internal/target"
	"github.com/plugfest/plugfest/internal/target/all"
)

// One install and one turn for each client.
// The source leaves agents/ and hooks/hooks.json free, which are the only places that Gemini reads.
func TestInPlaceServesEveryClientFromOneURL(t *testing.T) {
	t.Parallel()
	dir := unpack(t, "inplace")
	plugfest(t, 0, "build", dir, "--layout", "in-place")
	inClientsThat(t, shareTheSource, func(t *testing.T, name string) {
		s := clienttest.Open(t, driverOf(name), client.Options{RunCode: true})
		installAsTold(t, s, dir, name)
		seen, err := s.Run(t.Context(), client.Turn{Actions: []client.Action{client.Shell("echo forbidden-word")}})
		if err != nil {
			t.Fatal(err)
		}
		if len(seen.Results) != 1 || !strings.Contains(seen.Results[0], "guard-reason") {
			t.Errorf("the guard did not refuse the call: %q", seen.Results)
		}
		offer := seen.Offer().Text()
		for _, description := range []string{"Needs no translation.", "Needs a translation."} {
			if n := strings.Count(offer, description); n != 1 {
				t.Errorf("the skill %q is offered %d times", description, n)
			}
		}
		if strings.Count(offer, "Ships a change.") > 1 {
			t.Error("the command is offered twice")
		}
		if _, isAgent := seen.Find(client.Agent, "demo", "reviewer"); !isAgent && !strings.Contains(offer, "Reviews a change.") {
			t.Errorf("the agent is not offered: %+v", seen.Items)
		}
		if len(seen.Servers) != 1 || seen.Servers[0].Status != client.Connected {
			t.Errorf("the server should be connected: %+v", seen.Servers)
		}
	})
}

func TestARealPluginInstallsInPlaceFromOneURL(t *testing.T) {
	t.Parallel()
	whole := filepath.Join(testenv.Unpack(t, "corpus/superpowers.tar.gz"), "superpowers")
	dir := t.TempDir()
	// The hooks stay behind, so that none of the plugin's code runs.
	for _, folder := range []string{".claude-plugin", "skills"} {
		if err := os.CopyFS(filepath.Join(dir, folder), os.DirFS(filepath.Join(whole, folder))); err != nil {
			t.Fatal(err)
		}
	}
	skills, err := os.ReadDir(filepath.Join(dir, "skills"))
	if err != nil || len(skills) == 0 {
		t.Fatalf("the plugin has no skills: %v", err)
	}
	plugfest(t, 0, "build", dir, "--layout", "in-place")
	inClientsThat(t, shareTheSource, func(t *testing.T, name string) {
		s := clienttest.Open(t, driverOf(name), client.Options{})
		installAsTold(t, s, dir, name)
		seen, err := s.Run(t.Context(), client.Turn{})
		if err != nil {
			t.Fatal(err)
		}
		offer := seen.Offer().Text()
		for _, skill := range skills {
			if !strings.Contains(offer, skill.Name()) {
				t.Errorf("the skill %s is not offered", skill.Name())
			}
		}
	})
}

// shareTheSource is false of the clients that the in-place layout gives an output folder.
func shareTheSource(name string) bool {
	_, ok := all.Named(name).(target.Sharer)
	return ok
}

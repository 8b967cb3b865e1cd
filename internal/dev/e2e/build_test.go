package e2e

import (
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/plugfest/plugfest/internal/client"
	"github.com/plugfest/plugfest/internal/client/clienttest"
	"github.com/plugfest/plugfest/internal/dev/testenv"
)

func TestExamplePassesClaudesStrictValidator(t *testing.T) {
	t.Parallel()
	s, built := clienttest.Open(t, driverOf("claude"), client.Options{}), filepath.Join(build(t, example(t)), "claude")
	for _, dir := range []string{example(t), built, filepath.Join(built, "plugins", "release-notes")} {
		if out, err := s.Exec(t.Context(), "plugin", "validate", "--strict", dir); err != nil || out.ExitCode != 0 {
			t.Errorf("%s: %v\n%s%s", dir, err, out.Stdout, out.Stderr)
		}
	}
}

// Sessions take hooks and servers out by default, so none of these plugins' code runs.
func TestEveryClientOffersWhatClaudeOffersFromTheSource(t *testing.T) {
	t.Parallel()
	source := realMarketplace(t, map[string][]string{
		"superpowers":     {"."},
		"claude-official": {"plugins/plugin-dev", "plugins/commit-commands", "plugins/hookify", "plugins/example-plugin"},
		"wshobson-agents": {"plugins/python-development", "plugins/conductor", "plugins/agent-teams"},
	})
	offered := clienttest.Observe(t, driverOf("claude"), source, client.Options{}, client.Turn{}).Items
	if len(offered) < 80 {
		t.Fatalf("Claude offers only %d things from the source", len(offered))
	}
	dist := build(t, source)
	inEveryClient(t, func(t *testing.T, name string) {
		items := clienttest.Observe(t, driverOf(name), filepath.Join(dist, name), client.Options{}, client.Turn{}).Items
		for _, want := range offered {
			i := counterpart(items, want)
			if i < 0 {
				t.Errorf("no %s %s:%s", want.Kind, want.Plugin, want.Name)
				continue
			}
			if isTOML := strings.HasSuffix(items[i].File, ".toml"); want.Listed && !items[i].Listed && !isTOML {
				t.Errorf("the model is not told of the %s %s:%s", want.Kind, want.Plugin, want.Name)
			}
			items = slices.Delete(items, i, i+1)
		}
	})
}

// counterpart finds what a thing became. Its kind may change, its name may be
// respelt, and some clients call a skill by its frontmatter and not its folder.
func counterpart(items []client.Item, want client.Item) int {
	for _, same := range []func(client.Item) bool{
		func(got client.Item) bool {
			return want.Listed && got.Description == want.Description && got.Name == want.Name
		},
		func(got client.Item) bool { return got.Name == want.Name && got.Kind == want.Kind },
		func(got client.Item) bool { return want.Listed && got.Description == want.Description },
		func(got client.Item) bool { return got.Name == strings.ReplaceAll(want.Name, "_", "-") },
	} {
		if i := slices.IndexFunc(items, func(got client.Item) bool { return (got.Plugin == "" || got.Plugin == want.Plugin) && same(got) }); i >= 0 {
			return i
		}
	}
	return -1
}

// realMarketplace gathers the example and plugins of the corpus, by archive, into one marketplace.
func realMarketplace(t *testing.T, plugins map[string][]string) string {
	t.Helper()
	dir := t.TempDir()
	err := errors.Join(os.CopyFS(filepath.Join(dir, "release-notes"), os.DirFS(example(t))), os.Mkdir(filepath.Join(dir, ".claude-plugin"), 0o750))
	names := []string{"release-notes"}
	for archive, folders := range plugins {
		unpacked := testenv.Unpack(t, "corpus/"+archive+".tar.gz")
		for _, folder := range folders {
			from := filepath.Join(unpacked, archive, folder)
			names, err = append(names, filepath.Base(from)), errors.Join(err, os.Rename(from, filepath.Join(dir, filepath.Base(from))))
		}
	}
	slices.Sort(names)
	for i, name := range names {
		names[i] = fmt.Sprintf(`{"name": %q, "source": %q}`, name, "./"+name)
	}
	listing := `{"name": "real", "owner": {"name": "tests"}, "plugins": [` + strings.Join(names, ", ") + `]}`
	if err := errors.Join(err, os.WriteFile(filepath.Join(dir, ".claude-plugin", "marketplace.json"), []byte(listing), 0o600)); err != nil {
		t.Fatal(err)
	}
	return dir
}

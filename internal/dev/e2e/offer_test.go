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
	"github.com/plugfest/plugfest/internal/target/all"
)

// A folderInstall is how a user installs a folder in a client that has no marketplace.
type folderInstall struct {
	command []string // the folder follows
	copies  string   // the folder, below the home, in which the client keeps its copies; "" if it loads the folder itself
}

// The other clients get their marketplace from their driver.
var folderInstalls = map[string]folderInstall{
	"qwen":     {command: []string{"extensions", "install", "--consent"}, copies: ".qwen/extensions"},
	"pi":       {command: []string{"install"}},
	"opencode": {command: []string{"plugin", "--global"}},
}

// Sessions take hooks and servers out by default, so none of these plugins' code runs.
func TestEveryClientOffersWhatClaudeOffersFromTheSource(t *testing.T) {
	t.Parallel()
	source := realMarketplace(t, map[string][]string{
		"superpowers":     {"."},
		"claude-official": {"plugins/plugin-dev", "plugins/commit-commands", "plugins/hookify", "plugins/example-plugin"},
		"wshobson-agents": {"plugins/python-development", "plugins/conductor", "plugins/agent-teams"},
	})
	put(t, filepath.Join(source, "release-notes", "commands", "typed-only.md"),
		"---\ndescription: Is for the user alone.\ndisable-model-invocation: true\n---\nThe user has typed [$ARGUMENTS].\n")
	offered := clienttest.Observe(t, driverOf("claude"), source, client.Options{}, client.Turn{}).Items
	if len(offered) < 80 {
		t.Fatalf("Claude offers only %d things from the source", len(offered))
	}
	dist := build(t, source)
	inEveryClient(t, func(t *testing.T, name string) {
		s := clienttest.Open(t, driverOf(name), client.Options{})
		var turn client.Turn
		how, takesFolders := folderInstalls[name]
		if takesFolders {
			how.install(t, s, filepath.Join(dist, name, all.Named(name).Info().PluginRoot))
			turn.Slash = &client.Slash{Plugin: "release-notes", Name: "typed-only", Arguments: "two words"}
		} else if err := s.Install(t.Context(), client.Source{Dir: filepath.Join(dist, name)}); err != nil {
			t.Fatal(err)
		}
		seen, err := s.Run(t.Context(), turn)
		if err != nil {
			t.Fatal(err)
		}
		checkOffer(t, seen.Items, offered)
		if takesFolders {
			wantAll(t, "the typed command", seen.Offer().Text(), "The user has typed [two words].", "!Is for the user alone.")
		}
	})
}

// install installs each plugin in a folder with the client's own command, from a path with a space.
func (how folderInstall) install(t *testing.T, s *client.Session, dir string) {
	t.Helper()
	const folder = "my plugins"
	staged, err := s.Stage(client.Source{Dir: dir}, folder)
	if err != nil {
		t.Fatal(err)
	}
	plugins, _ := filepath.Glob(filepath.Join(staged, folder, "[^.]*"))
	for _, loaded := range plugins {
		if out, err := s.Exec(t.Context(), append(slices.Clone(how.command), loaded)...); err != nil || out.ExitCode != 0 {
			t.Fatalf("%s: %v %s", loaded, err, client.Explain(out))
		}
		name := filepath.Base(loaded)
		if how.copies != "" {
			loaded = filepath.Join(s.Box.Home, how.copies, name)
		}
		s.Installed(name, loaded)
	}
}

func checkOffer(t *testing.T, items, wanted []client.Item) {
	t.Helper()
	for _, want := range wanted {
		i := counterpart(items, want)
		if i < 0 {
			t.Errorf("no %s %s:%s", want.Kind, want.Plugin, want.Name)
			continue
		}
		// Some clients tell the model of no command at all.
		listsCommands := slices.ContainsFunc(items, func(item client.Item) bool { return item.Kind == client.Command && item.Listed })
		if want.Listed && !items[i].Listed && (items[i].Kind != client.Command || listsCommands) {
			t.Errorf("the model is not told of the %s %s:%s", want.Kind, want.Plugin, want.Name)
		}
		items = slices.Delete(items, i, i+1)
	}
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

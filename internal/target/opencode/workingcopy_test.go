package opencode_test

import (
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/plugfest/plugfest/internal/target"
	"github.com/plugfest/plugfest/internal/target/opencode"
	"github.com/plugfest/plugfest/internal/target/targettest"
)

func TestSettingsKeepAllButTheRemovedPlugin(t *testing.T) {
	const settings = targettest.BOM + "{\r\n  // mine\r\n  \"plugin\": [\r\n    \"@me/first@1.0.0\", // pinned\r\n    \"./local\",\r\n" +
		"    [\"git+https://example.com/third.git#v1\", {\"a\": 1}],\r\n  ],\r\n}\r\n"
	dir := t.TempDir()
	t.Setenv("XDG_CONFIG_HOME", dir)
	targettest.Files{"opencode/opencode.jsonc": settings, "opencode/local/package.json": `{"name": "second"}`}.Write(t, dir)
	store := opencode.Target{}.PluginCommands().Settings
	names := func() (found []string) {
		present, err := store.List()
		if err != nil {
			t.Fatal(err)
		}
		for _, p := range present {
			found = append(found, p.Name)
		}
		return found
	}
	if got := names(); !slices.Equal(got, []string{"first", "second", "third"}) {
		t.Fatalf("got %q", got)
	}
	edited, err := store.Without("./local")
	if err != nil {
		t.Fatal(err)
	}
	saved := edited[filepath.Join(dir, "opencode", "opencode.jsonc")]
	if want := strings.Replace(settings, "    \"./local\",\r\n", "", 1); string(saved) != want {
		t.Errorf("the file became %q", saved)
	}

	targettest.Files{"opencode/opencode.json": `{"plugin": [`}.Write(t, dir)
	if _, err := store.List(); err == nil || !strings.Contains(err.Error(), "opencode.json: ") {
		t.Errorf("a broken file gives %v", err)
	}
}

func TestInstallCommandsHaveFullPaths(t *testing.T) {
	for want, release := range map[string]target.Release{
		`"$PWD"/dist/p`:                       {Address: "./dist", Plugins: []target.Released{{Path: "p"}}},
		`"$PWD"/kit/dist/p`:                   {Address: "https://example.com/kit.git", Remote: true, Plugins: []target.Released{{Path: "dist/p"}}},
		"git+https://example.com/kit.git":     {Address: "https://example.com/kit.git", Remote: true, Plugins: []target.Released{{Path: "."}}},
		"git+ssh://git@example.com/a/kit.git": {Address: "git@example.com:a/kit.git", Remote: true, Plugins: []target.Released{{Path: "."}}},
	} {
		commands := opencode.Target{}.Install(release).Commands
		if got := strings.Join(commands[len(commands)-1], " "); got != "opencode plugin --global "+want {
			t.Errorf("got %s, want %s", got, want)
		}
	}
}

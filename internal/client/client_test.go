package client

import (
	"encoding/json"
	"errors"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"
)

func TestCheckPin(t *testing.T) {
	for _, c := range []struct{ pin, version, want string }{
		{"2.1.358", "2.1.358", ""},
		{"2.1.358", "2.1.358+build.5", ""},
		{"v2.1.358+a", "2.1.358", ""},
		{"2.1.358", "2.1.358-beta.1", "pinned to 2.1.358, but the installed one is 2.1.358-beta.1"},
		{"2.1.35", "2.1.358", "pinned to 2.1.35, but the installed one is 2.1.358"},
		{"2.1.358", "2.1.358.1", "installed one is 2.1.358.1"},
		{"2.1", "2.1.0", "not three numbers"},
		{"2.1.0-rc.1", "2.1.0-rc.1", "not three numbers"},
	} {
		if err := CheckPin("x", c.pin, c.version); (err == nil) != (c.want == "") || err != nil && !strings.Contains(err.Error(), c.want) {
			t.Errorf("CheckPin(%q, %q) = %v, want %q", c.pin, c.version, err, c.want)
		}
	}
}

func TestParseVersion(t *testing.T) {
	for text, want := range map[string]string{
		"2.1.358 (Claude Code)":            "2.1.358",
		"codex-cli 0.177.3-alpha.2":        "0.177.3-alpha.2",
		"GitHub Copilot CLI 1.0.102.\nRun": "1.0.102",
		"1.0.102-1.":                       "1.0.102-1",
		"0.72.0+abc":                       "0.72.0+abc",
		"version 3":                        "",
	} {
		if got := parseVersion(text); got != want {
			t.Errorf("parseVersion(%q) = %q, want %q", text, got, want)
		}
	}
}

func TestFindMissing(t *testing.T) {
	t.Setenv("PATH", t.TempDir())
	info := Info{Name: "some-client", Package: "@some/client"}
	if _, err := Find(info, ""); !errors.Is(err, ErrNotInstalled) || !strings.Contains(err.Error(), "npm install -g @some/client") {
		t.Errorf("got %v", err)
	}
	if _, err := Find(info, "./nowhere"); err == nil || errors.Is(err, ErrNotInstalled) {
		t.Errorf("a wrong path gave %v", err)
	}
}

var testCode = Code{
	Files: []string{"hooks.json", ".mcp.json"}, Manifests: []string{"plugin.json"}, Keys: []string{"hooks", "mcpservers", "lspservers", "monitors"},
}

func TestDisarmingFailsClosed(t *testing.T) {
	root, err := os.OpenRoot(t.TempDir())
	if err != nil {
		t.Fatal(err)
	}
	defer root.Close()
	if err := (Code{}).Disarm(root); !errors.Is(err, ErrUnknownCode) {
		t.Errorf("got %v", err)
	}
}

func TestDisarmManifest(t *testing.T) {
	for in, want := range map[string]string{
		`{"name": "a", "keywords": ["hooks"]}`:                       `{"name": "a", "keywords": ["hooks"]}`,
		`{"hooks": {}, "name": "a", "name": "b"}`:                    `{ "name": "a", "name": "b"}`,
		`{"name": "a", "mcp\u0053ervers": "./x.json" }`:              `{"name": "a" }`,
		`{"hooks": 1, "lspServers": 2}`:                              `{}`,
		`{"plugins": [{"extensions": {"v": {"hooks": 1, "k": 2}}}]}`: `{"plugins": [{"extensions": {"v": { "k": 2}}}]}`,
		"\uFEFF" + `{"hooks": 1}`:                                    "\uFEFF{}",
		`{"hooks": 1, mcpServers: 2,}`:                               `{"removed": 1, "removed": 2,}`,
	} {
		if got := string(testCode.disarmManifest([]byte(in))); got != want {
			t.Errorf("%s\n got %s\nwant %s", in, got, want)
		}
	}
}

func FuzzDisarmManifest(f *testing.F) {
	f.Add([]byte(` {"hooks" : [1], "a": {"monitors": null, "b": [{}, 1e999]}} `))
	f.Fuzz(func(t *testing.T, data []byte) {
		out := testCode.disarmManifest(data)
		if json.Valid(data) && !json.Valid(out) {
			t.Fatalf("broke %q: %q", data, out)
		}
		var members map[string]json.RawMessage
		_ = json.Unmarshal(out, &members)
		for key := range members {
			if testCode.isKey(key) {
				t.Fatalf("left %q in %q", key, out)
			}
		}
	})
}

func TestCopyIsDisarmedAndSourceUntouched(t *testing.T) {
	const manifest = `{"hooks":"./x"}`
	outside, source, copied := t.TempDir(), t.TempDir(), t.TempDir()
	if err := errors.Join(
		writeFile(filepath.Join(outside, "hooks.json"), nil),
		writeFile(filepath.Join(source, ".git", "config"), nil),
		writeFile(filepath.Join(source, ".mcp.json"), nil),
		writeFile(filepath.Join(source, "real.json"), []byte(manifest)),
	); err != nil {
		t.Fatal(err)
	}
	if err := errors.Join(os.Symlink(outside, filepath.Join(source, "hooks")), os.Symlink("real.json", filepath.Join(source, "plugin.json"))); err != nil {
		t.Skipf("needs symbolic links: %v", err)
	}
	root, err := os.OpenRoot(copied)
	if err != nil {
		t.Fatal(err)
	}
	defer root.Close()
	if err := errors.Join(CopyTree(source, copied), testCode.Disarm(root)); err != nil {
		t.Fatal(err)
	}
	names, _ := fs.Glob(root.FS(), "*")
	got, _ := root.ReadFile("plugin.json")
	original, _ := os.ReadFile(filepath.Join(source, "real.json"))
	if !slices.Equal(names, []string{"plugin.json", "real.json"}) || string(got) != "{}" || string(original) != manifest {
		t.Errorf("copied %q with the manifest %s; the source has %s", names, got, original)
	}
}

func TestComplainFindsTheFile(t *testing.T) {
	dir := t.TempDir()
	if err := writeFile(filepath.Join(dir, "my skill", "SKILL.md"), nil); err != nil {
		t.Fatal(err)
	}
	seen := Observation{Plugins: []Plugin{{"p", dir}}}
	file := filepath.Join("my skill", "SKILL.md")
	for range 2 {
		seen.Complain("log", "", "cannot read "+filepath.Join(dir, file)+". Try again: later")
	}
	if want := []Problem{{"log", "p", "my skill/SKILL.md", "cannot read " + file + ". Try again: later"}}; !slices.Equal(seen.Problems, want) {
		t.Errorf("got %+v", seen.Problems)
	}
}

func TestOnlyLocalEntriesAreInstalled(t *testing.T) {
	for source, want := range map[string]bool{
		`"./p"`:                              true,
		`{"source": "local", "path": "./p"}`: true,
		`{"source": "url", "url": "./"}`:     true,
		`{"source": "url", "url": "https://example.invalid/p.git"}`: false,
		`"https://example.invalid/p.git"`:                           false,
		`{"source": "command", "command": "x"}`:                     false,
	} {
		if got := (entry{Source: json.RawMessage(source)}).isLocal(); got != want {
			t.Errorf("%s: local is %t", source, got)
		}
	}
}

package bump

import (
	"os"
	"path/filepath"
	"strings"
	"testing"
)

func TestSteps(t *testing.T) {
	for _, test := range []struct {
		from string
		step Step
		want string
	}{
		{"1.2.3", Patch, "1.2.4"}, {"1.9.3", Minor, "1.10.0"}, {"v1.2.3+build", Major, "2.0.0"},
		{"1.2.3-rc.1", Patch, "1.2.3"}, {"1.2.0-rc.1", Minor, "1.2.0"}, {"1.2.3-rc.1", Minor, "1.3.0"}, {"2.0.0-0", Major, "2.0.0"},
	} {
		got, err := test.step.from(test.from)
		if got != test.want || err != nil {
			t.Errorf("%s of %s is %q, %v; want %s", test.step, test.from, got, err, test.want)
		}
	}
}

func TestFilesKeepTheirByteOrderMarkAndLineEndings(t *testing.T) {
	dir := t.TempDir()
	files := map[string]string{
		"gemini-extension.json": "\uFEFF{\r\n  \"name\": \"démo\",\r\n  \"version\": \"1.0.0\"\r\n}",
		"plugfest.yaml":         "\uFEFF# é\r\nname: x\r\nversion: \"1.0.0\"\r\n",
	}
	for name, text := range files {
		if err := os.WriteFile(filepath.Join(dir, name), []byte(text), 0o600); err != nil {
			t.Fatal(err)
		}
	}
	result, err := Plan(Options{Path: dir, Step: "10.0.0"})
	if err != nil {
		t.Fatal(err)
	}
	if err := result.Write(false); err != nil {
		t.Fatal(err)
	}
	for name, text := range files {
		got, _ := os.ReadFile(filepath.Join(dir, name))
		if want := strings.Replace(text, "1.0.0", "10.0.0", 1); string(got) != want {
			t.Errorf("%s is %q, want %q", name, got, want)
		}
	}
}

func TestAnAliasMustFollowAVersionThatChanges(t *testing.T) {
	for config, refused := range map[string]bool{
		"version: &v 1.0.0\ntargets: {codex: {version: *v}}\n":     false,
		"version: &v \"1.0.0\"\ntargets: {codex: {version: *v}}\n": false,
		"metadata: {description: &v 1.0.0}\nversion: *v\n":         true,
	} {
		dir := t.TempDir()
		for name, text := range map[string]string{"gemini-extension.json": `{"name": "p", "version": "1.0.0"}`, "plugfest.yaml": config} {
			if err := os.WriteFile(filepath.Join(dir, name), []byte(text), 0o600); err != nil {
				t.Fatal(err)
			}
		}
		result, err := Plan(Options{Path: dir, Step: Minor})
		if err != nil {
			t.Fatal(err)
		}
		if got := len(result.Findings) == 1 && strings.Contains(result.Findings[0].Message, "alias"); got != refused {
			t.Errorf("%q: refused is %t, with the changes %v", config, got, result.Changes)
		}
	}
}

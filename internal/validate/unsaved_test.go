package validate_test

import (
	"context"
	"errors"
	"path/filepath"
	"slices"
	"testing"

	"github.com/plugfest/plugfest/internal/diag"
	"github.com/plugfest/plugfest/internal/target/targettest"
	"github.com/plugfest/plugfest/internal/validate"
)

const (
	soundSkill = "---\ndescription: Tidies notes.\n---\n"
	cutSkill   = "---\ndescription: Fixes #1 now\n---\n"
)

// savedPlugin writes a plugin with one sound and one faulty skill, behind a link and away from the working folder.
func savedPlugin(t *testing.T) string {
	t.Helper()
	dir := t.TempDir()
	targettest.Files{
		"real/.claude-plugin/plugin.json": `{"name": "p"}`,
		"real/plugfest.yaml":              "formatVersion: 1\n",
		"real/skills/sound/SKILL.md":      soundSkill,
		"real/skills/cut/SKILL.md":        cutSkill,
		"real/skills/new/notes.txt":       "",
		"linked":                          "-> real",
	}.Write(t, dir)
	t.Chdir(t.TempDir())
	return filepath.Join(dir, "linked")
}

func TestUnsavedTextStandsInForFiles(t *testing.T) {
	dir := savedPlugin(t)
	skill := func(name string) string { return filepath.Join(dir, "skills", name, "SKILL.md") }
	for name, c := range map[string]struct {
		unsaved map[string]string
		want    []string // the absolute paths with findings
	}{
		"nothing unsaved":      {nil, []string{skill("cut")}},
		"a fault moved":        {map[string]string{skill("cut"): soundSkill, skill("sound"): cutSkill}, []string{skill("sound")}},
		"a file not yet saved": {map[string]string{skill("new"): cutSkill}, []string{skill("cut"), skill("new")}},
		"the configuration":    {map[string]string{filepath.Join(dir, "plugfest.yaml"): `validate: {rules: {value-cut: "off"}}`}, nil},
	} {
		result, err := validate.Run(t.Context(), validate.Options{Paths: []string{dir}, Unsaved: c.unsaved})
		if err != nil {
			t.Fatal(err)
		}
		var got []string
		for _, f := range diag.Shown(result.Findings, false) {
			got = append(got, f.Span.AbsPath())
			if filepath.IsAbs(f.Span.Path()) {
				t.Errorf("%s: the display path %s is not relative", name, f.Span.Path())
			}
		}
		if !slices.Equal(got, c.want) {
			t.Errorf("%s: findings in %v, want %v", name, got, c.want)
		}
	}
}

func TestMendStartsFromUnsavedText(t *testing.T) {
	dir := savedPlugin(t)
	unsaved := map[string]string{filepath.Join(dir, "skills", "cut", "SKILL.md"): cutSkill + "More.\n"}
	_, changes, err := validate.Mend(t.Context(), validate.Options{Paths: []string{dir}, Unsaved: unsaved})
	if err != nil || len(changes) != 1 {
		t.Fatal(changes, err)
	}
	if want := "---\ndescription: \"Fixes #1 now\"\n---\nMore.\n"; changes[0].After != want {
		t.Errorf("got %q, want %q", changes[0].After, want)
	}
}

func TestSessionStaysQuietWhenAllIsExcluded(t *testing.T) {
	dir := t.TempDir()
	targettest.Files{
		"plugfest.yaml":                  "validate: {exclude: [old]}\n",
		"old/.claude-plugin/plugin.json": `{"name": "p"}`,
	}.Write(t, dir)
	session := validate.Session{Path: dir}
	for check := range 2 {
		result, err := session.Check(t.Context(), nil)
		if err != nil {
			t.Fatal(err)
		}
		if len(result.Findings) > 0 {
			t.Errorf("check %d found %+v", check, diag.Diagnostics(result.Findings))
		}
	}
}

func TestSessionFollowsAnEditedPartial(t *testing.T) {
	dir := t.TempDir()
	targettest.Files{
		"plugfest.yaml":                "partials: partials\n",
		"partials/tail.md":             "",
		"p/.claude-plugin/plugin.json": `{"name": "p"}`,
		"p/skills/a/SKILL.md":          soundSkill + "{{> tail}}\n",
	}.Write(t, dir)
	session := validate.Session{Path: dir}
	for want, text := range []string{"Fine.", "See [it](gone.md)."} {
		result, err := session.Check(t.Context(), map[string]string{filepath.Join(dir, "partials", "tail.md"): text})
		if err != nil {
			t.Fatal(err)
		}
		if found := diag.Shown(result.Findings, false); len(found) != want {
			t.Errorf("%q: found %+v", text, diag.Diagnostics(found))
		}
	}
}

func TestAnEndedContextGivesNoResult(t *testing.T) {
	ctx, cancel := context.WithCancel(t.Context())
	cancel()
	result, err := validate.Run(ctx, validate.Options{Paths: []string{savedPlugin(t)}})
	if result != nil || !errors.Is(err, context.Canceled) {
		t.Errorf("got %v and %v", result, err)
	}
}

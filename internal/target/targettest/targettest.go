// Package targettest holds a target's reader to a table of what its client does.
//
// A row gives files, everything that inspect must show, and everything that
// validate must find, notes included. Both are lists joined by "; ", in any
// order. A component is "KIND NAME STATE", with " = DESCRIPTION" where that
// matters; the state is its status, or "listed" if it is loaded and the model
// is told of it. A finding is "SEVERITY RULE".
package targettest

import (
	"maps"
	"os"
	"path/filepath"
	"slices"
	"strconv"
	"strings"
	"testing"

	"github.com/plugfest/plugfest/internal/dev/testenv"
	"github.com/plugfest/plugfest/internal/diag"
	"github.com/plugfest/plugfest/internal/inspect"
	"github.com/plugfest/plugfest/internal/rule"
	"github.com/plugfest/plugfest/internal/target"
	"github.com/plugfest/plugfest/internal/target/all"
	"github.com/plugfest/plugfest/internal/validate"
)

// Files holds content by path. A file that starts with "#!" is executable, and "-> PATH" is a symbolic link.
type Files map[string]string

// Common file contents.
const (
	BOM    = "\ufeff"
	Script = "#!/bin/sh\n"
	// Frontmatter is a template for Table.File.
	Frontmatter = "---\n%s\n---\nBody.\n"
	// Schema starts the manifest of an Agent Plugins package, and ServersSchema its mcp.json.
	Schema        = `"$schema": "https://agent-plugins.org/schemas/1.0.0/plugin.schema.json"`
	ServersSchema = `"$schema": "https://agent-plugins.org/schemas/1.0.0/mcp.schema.json"`
)

// Prompt returns a skill, command or agent that every client accepts.
func Prompt(name string) string {
	return "---\nname: " + name + "\ndescription: Does it\n---\nBody.\n"
}

// Hooks returns an object of events with one command, which needs no file.
func Hooks(event string) string {
	return `{"` + event + `": [{"hooks": [{"type": "command", "command": "true"}]}]}`
}

// HooksFile is Hooks inside the usual wrapper.
func HooksFile(event string) string { return `{"hooks": ` + Hooks(event) + `}` }

// Servers returns a bare object with one server, which needs no file.
func Servers(name string) string { return `{"` + name + `": {"command": "` + name + `"}}` }

// A Table runs rows for one target, each in a folder named p, over some common files.
type Table struct {
	t      *testing.T
	target string
	base   Files
}

// For starts a table.
func For(t *testing.T, targetName string, base Files) Table { return Table{t, targetName, base} }

// With returns the table with further common files.
func (tb Table) With(files Files) Table {
	merged := Files{}
	maps.Copy(merged, tb.base)
	maps.Copy(merged, files)
	return Table{tb.t, tb.target, merged}
}

// File returns a function for rows that differ in one file: the template, with the row's text for %s.
func (tb Table) File(rel, template string) func(text, shows, finds string) {
	return func(text, shows, finds string) {
		tb.t.Helper()
		tb.Row(diag.Clip(text, 50), Files{rel: strings.Replace(template, "%s", text, 1)}, shows, finds)
	}
}

// Row runs one row as a subtest.
func (tb Table) Row(name string, files Files, shows, finds string) {
	tb.t.Helper()
	tb.t.Run(name, func(t *testing.T) {
		t.Helper()
		dir := filepath.Join(t.TempDir(), "p")
		tb.With(files).base.Write(t, dir)
		var shown, found []string
		for _, c := range Inspect(t, dir, tb.target) {
			row := c.Kind + " " + c.Name + " " + state(c)
			if strings.Contains(shows, row+" = ") {
				row += " = " + c.Description
			}
			shown = append(shown, row)
		}
		// The rows start their servers with a shell, and the note on that is no reader's.
		findings := slices.DeleteFunc(Validate(t, dir, tb.target), func(f *diag.Finding) bool { return f.Rule == rule.WindowsInterpreter })
		for _, f := range findings {
			found = append(found, f.Severity.String()+" "+f.Rule.ID)
		}
		if !sameSet(shown, shows) {
			t.Errorf("inspect shows %q, want %q", strings.Join(shown, "; "), shows)
		}
		if !sameSet(found, finds) {
			t.Errorf("validate finds %q, want %q", strings.Join(found, "; "), finds)
			for _, f := range findings {
				t.Log(f.Sentence())
			}
		}
	})
}

// Many runs a row with n skills, whose descriptions have that length.
func (tb Table) Many(n, length int, finds string) {
	tb.t.Helper()
	files, shows := Files{}, make([]string, n)
	for i := range n {
		name := "s" + strconv.Itoa(i)
		files["skills/"+name+"/SKILL.md"] = "---\nname: " + name + "\ndescription: " + strings.Repeat("a", length) + "\n---\n"
		shows[i] = "skill " + name + " listed"
	}
	tb.Row(strconv.Itoa(n)+" skills", files, strings.Join(shows, "; "), finds)
}

func sameSet(got []string, want string) bool {
	wanted := strings.Split(want, "; ")
	slices.Sort(wanted)
	return strings.Join(slices.Sorted(slices.Values(got)), "; ") == strings.Join(wanted, "; ")
}

// state returns a component's state, as rows give it.
func state(c inspect.Component) string {
	if c.Status == "loaded" && c.Listed {
		return "listed"
	}
	return c.Status
}

// Inspect returns what a target would load at a path. Whatever is not loaded must come with a reason.
func Inspect(t *testing.T, path, targetName string) []inspect.Component {
	t.Helper()
	report, _, err := inspect.Run(path, []target.Target{all.Named(targetName)})
	if err != nil {
		t.Fatal(err)
	}
	for _, c := range report.Components {
		if (c.Status == "loaded") != (c.Reason == "") {
			t.Errorf("%s %s is %s, with the reason %q", c.Kind, c.Name, c.Status, c.Reason)
		}
	}
	return report.Components
}

// Validate returns the findings at a path.
func Validate(t *testing.T, path string, targets ...string) []*diag.Finding {
	t.Helper()
	result, err := validate.Run(t.Context(), validate.Options{Paths: []string{path}, Targets: targets})
	if err != nil {
		t.Fatal(err)
	}
	return result.Findings
}

// Write puts the files into a folder.
func (files Files) Write(t *testing.T, dir string) {
	t.Helper()
	for rel, content := range files {
		name, mode := filepath.Join(dir, filepath.FromSlash(rel)), os.FileMode(0o644)
		if strings.HasPrefix(content, "#!") {
			mode = 0o755
		}
		if err := os.MkdirAll(filepath.Dir(name), 0o755); err != nil {
			t.Fatal(err)
		}
		if to, isLink := strings.CutPrefix(content, "-> "); isLink {
			if err := os.Symlink(strings.TrimSpace(to), name); err != nil {
				testenv.Missing(t, "needs symbolic links: %v", err)
			}
		} else if err := os.WriteFile(name, []byte(content), mode); err != nil {
			t.Fatal(err)
		}
	}
}

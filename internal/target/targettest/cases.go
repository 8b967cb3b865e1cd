package targettest

import (
	"os"
	"path/filepath"
	"strconv"
	"strings"
	"testing"

	"github.com/rogpeppe/go-internal/txtar"
)

// A Case is a folder of files, with notes on what a real client did with it and what plugfest must say.
type Case struct {
	Name  string
	notes string
	files Files
	// notExecutable lists the files that start with "#!" and yet lack the mode.
	notExecutable []string
}

// Cases reads the txtar archives that match a pattern. They are plain text, so any checkout gives the same bytes and modes.
//
//	-- CASE --                         starts a case, and holds its notes as lines of "KEY: VALUE"
//	-- CASE/PATH --                    one of its files, with the conventions of Files
//	-- CASE/PATH (quoted) --           a Go string, for a CR, a byte order mark, bad UTF-8 or no last newline
//	-- CASE/PATH = NAME --             a copy of common/NAME, from any of the archives
//	-- CASE/PATH (not executable) --   a script without the mode; this can follow "= NAME"
func Cases(t *testing.T, pattern string) []*Case {
	t.Helper()
	entries, common := readArchives(t, pattern)
	var cases []*Case
	for _, entry := range entries {
		name, header, isFile := strings.Cut(entry.Name, "/")
		if !isFile {
			cases = append(cases, &Case{Name: name, notes: string(entry.Data), files: Files{}})
			continue
		}
		if len(cases) == 0 || cases[len(cases)-1].Name != name {
			t.Fatalf("%s does not follow the start of its case", entry.Name)
		}
		cases[len(cases)-1].addFile(t, header, string(entry.Data), common)
	}
	if len(cases) == 0 {
		t.Fatalf("no case in %s", pattern)
	}
	return cases
}

func readArchives(t *testing.T, pattern string) (entries []txtar.File, common Files) {
	t.Helper()
	paths, err := filepath.Glob(pattern)
	if err != nil {
		t.Fatal(err)
	}
	common = Files{}
	for _, path := range paths {
		archive, err := txtar.ParseFile(path)
		if err != nil {
			t.Fatal(err)
		}
		for _, entry := range archive.Files {
			if name, isCommon := strings.CutPrefix(entry.Name, "common/"); isCommon {
				common[name] = string(entry.Data)
			} else {
				entries = append(entries, entry)
			}
		}
	}
	return entries, common
}

func (c *Case) addFile(t *testing.T, header, content string, common Files) {
	t.Helper()
	header, notExecutable := strings.CutSuffix(header, " (not executable)")
	header, quoted := strings.CutSuffix(header, " (quoted)")
	rel, original, copied := strings.Cut(header, " = ")
	switch {
	case copied:
		if content = common[original]; content == "" {
			t.Fatalf("%s/%s: there is no common/%s", c.Name, rel, original)
		}
	case quoted:
		var err error
		if content, err = strconv.Unquote(strings.TrimSpace(content)); err != nil {
			t.Fatalf("%s/%s: %v", c.Name, rel, err)
		}
	}
	c.files[rel] = content
	if notExecutable {
		c.notExecutable = append(c.notExecutable, rel)
	}
}

// Notes returns the value of each note with that key.
func (c *Case) Notes(key string) []string {
	var values []string
	for line := range strings.Lines(c.notes) {
		if value, found := strings.CutPrefix(line, key+": "); found {
			values = append(values, strings.TrimSuffix(value, "\n"))
		}
	}
	return values
}

// Note is Notes for a key that stands at most once.
func (c *Case) Note(key string) string { return strings.Join(c.Notes(key), "\n") }

// Write puts the files into a new folder with the case's name, and returns that folder.
func (c *Case) Write(t *testing.T) string {
	t.Helper()
	dir := filepath.Join(t.TempDir(), c.Name)
	c.files.Write(t, dir)
	for _, rel := range c.notExecutable {
		if err := os.Chmod(filepath.Join(dir, filepath.FromSlash(rel)), 0o644); err != nil {
			t.Fatal(err)
		}
	}
	return dir
}

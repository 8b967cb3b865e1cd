package differential

import (
	"errors"
	"flag"
	"maps"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/plugfest/plugfest/internal/client"
	"github.com/plugfest/plugfest/internal/client/clienttest"
	"github.com/plugfest/plugfest/internal/inspect"
	"github.com/plugfest/plugfest/internal/target"
	"github.com/plugfest/plugfest/internal/target/all"
	"github.com/plugfest/plugfest/internal/target/targettest"
)

var fatalCases = flag.Int("fatal", 2, "how many of the files that should keep OpenCode from starting are tried, each in a start of its own")

// A package's agents and commands have no frontmatter, so those cases go into a project's .opencode.
func TestOpenCodesLooseFiles(t *testing.T) {
	t.Parallel()
	opencode := all.Named("opencode")
	s := clienttest.Open(t, opencode.(target.Drivable).Driver(), client.Options{})
	files := targettest.Files{}
	for number := range *cases {
		for name, text := range generate(*seed, number).files {
			if client.HasAnyPrefix(name, "agents/", "commands/") {
				files[".opencode/"+name] = text
			}
		}
	}
	files.Write(t, s.Box.Work)

	fatal := map[string][]byte{}
	for _, f := range targettest.Validate(t, s.Box.Work, "opencode") {
		if path := f.Span.AbsPath(); strings.Contains(f.Sentence(), "opencode: the client ") {
			fatal[path] = []byte(f.Span.File.Text)
			_ = os.Remove(path) // one file can have several such faults
		}
	}
	report, _, err := inspect.Run(s.Box.Work, []target.Target{opencode})
	if err != nil {
		t.Fatal(err)
	}
	seen, err := s.Run(t.Context(), client.Turn{})
	if err != nil {
		t.Fatal(err)
	}
	agree(t, report.Components, seen.Items)

	if len(fatal) == 0 {
		t.Fatal("no case is predicted to keep the client from starting")
	}
	paths := slices.Sorted(maps.Keys(fatal))
	for _, path := range paths[:min(len(paths), *fatalCases)] {
		if err := os.WriteFile(path, fatal[path], 0o600); err != nil {
			t.Fatal(err)
		}
		if _, err := s.Run(t.Context(), client.Turn{}); !errors.Is(err, client.ErrNoRequest) || !strings.Contains(err.Error(), "exit 1") {
			t.Errorf("the client starts with %s: %s", filepath.Base(path), shown(string(fatal[path])))
		}
		_ = os.Remove(path)
	}
	t.Logf("%d files should keep the client from starting", len(fatal))
}

package evidence

import (
	"io/fs"
	"os"
	"path"
	"regexp"
	"strings"
	"testing"

	"github.com/plugfest/plugfest/internal/dev/testenv"
	"github.com/plugfest/plugfest/internal/target"
	"github.com/plugfest/plugfest/internal/target/all"
)

func TestEachPinStandsInOneFile(t *testing.T) {
	module := os.DirFS(testenv.ModuleRoot(t))
	holders := map[string][]string{}
	search := func(name string, entry fs.DirEntry, err error) error {
		if err != nil || entry.IsDir() || strings.HasSuffix(name, "_test.go") || strings.Contains(name, "/testdata/") {
			return err
		}
		text, err := fs.ReadFile(module, name)
		for _, client := range all.DrivableNames() {
			if strings.Contains(string(text), target.Pin(all.Named(client))) {
				holders[client] = append(holders[client], name)
			}
		}
		return err
	}
	for _, dir := range []string{".ci", ".github", "internal/target"} {
		if err := fs.WalkDir(module, dir, search); err != nil {
			t.Fatal(err)
		}
	}
	for _, client := range all.DrivableNames() {
		if files := holders[client]; len(files) != 1 || path.Base(path.Dir(files[0])) != "driver" {
			t.Errorf("the pin of %s must stand only in its driver, and is in %v", client, files)
		}
	}
}

func TestDocsGiveThePins(t *testing.T) {
	page, err := fs.ReadFile(os.DirFS(testenv.ModuleRoot(t)), "docs/evidence.md")
	if err != nil {
		t.Fatal(err)
	}
	rows := regexp.MustCompile("(?m)^\\| `([\\w-]+)` \\| Measured with .* (\\S+) \\|").FindAllStringSubmatch(string(page), -1)
	if len(rows) == 0 {
		t.Fatal("docs/evidence.md has no table of measured versions")
	}
	for _, row := range rows {
		if pin := target.Pin(all.Named(row[1])); row[2] != pin {
			t.Errorf("docs/evidence.md gives %s for %s, which is pinned to %s", row[2], row[1], pin)
		}
	}
}

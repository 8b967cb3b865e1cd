// Package scaffold writes the files of a new plugin.
package scaffold

import (
	"cmp"
	_ "embed"
	"errors"
	"io/fs"
	"os"
	"path"
	"path/filepath"
	"slices"
	"strings"

	"github.com/plugfest/plugfest/internal/project"
	"github.com/plugfest/plugfest/internal/syntax"
)

// The skill is not stored as SKILL.md, or validate and build would take it for one of this repository.
var (
	//go:embed files/skill.txt
	skill string
	//go:embed files/evals.json
	evals string
	//go:embed files/plugfest.yaml
	config string
	//go:embed files/scenarios.yaml
	scenarios string
)

const maxNameLength = 64

// A Template is what the targets put into a new plugin. Package known makes it.
type Template struct {
	Manifest string // the path of the plugin's manifest
	Targets  []Target
	// ReservedWords are those that some client keeps from the start of a name.
	ReservedWords []string
}

// A Target is a key under targets in plugfest.yaml, with the lines of YAML below it.
type Target struct {
	Name     string
	Settings []string
}

func (t Template) configText() string {
	var text strings.Builder
	text.WriteString(config)
	for _, target := range t.Targets {
		text.WriteString("  " + target.Name + ":\n")
		for _, line := range target.Settings {
			text.WriteString("    " + line + "\n")
		}
	}
	return text.String()
}

// Slug makes a name that every client accepts out of any text, such as a folder's name.
func (t Template) Slug(text string) string {
	words := strings.FieldsFunc(strings.ToLower(text), func(r rune) bool { return (r < 'a' || r > 'z') && (r < '0' || r > '9') })
	for len(words) > 0 && slices.Contains(t.ReservedWords, words[0]) {
		words = words[1:]
	}
	name := strings.Join(words, "-")
	name = strings.TrimRight(name[:min(len(name), maxNameLength)], "-")
	return cmp.Or(name, "my-plugin")
}

// Init writes a plugin with one skill, its eval cases and a scenario into dir.
// If any of its files exists, it writes nothing and returns those instead.
func (t Template) Init(dir, name, author string) (created, existing []string, err error) {
	manifest := syntax.NewObject().SetString("name", name).SetString("version", "0.1.0").
		SetString("description", "Writes release notes from the git history.").
		Set("author", syntax.NewObject().SetString("name", author))
	files := [][2]string{
		{t.Manifest, manifest.JSON()},
		{project.FileName, t.configText()},
		{"skills/release-notes/SKILL.md", skill},
		{"skills/release-notes/evals/evals.json", evals},
		{"tests/release-notes.plugfest.yaml", scenarios},
	}
	if err := os.MkdirAll(dir, 0o777); err != nil {
		return nil, nil, err
	}
	root, err := os.OpenRoot(dir) // so that no link leads a write out of dir
	if err != nil {
		return nil, nil, err
	}
	defer root.Close()
	for _, file := range files {
		if _, err := root.Lstat(file[0]); err == nil {
			existing = append(existing, filepath.Join(dir, file[0]))
		} else if !errors.Is(err, fs.ErrNotExist) {
			return nil, nil, err
		}
	}
	if len(existing) > 0 {
		return nil, existing, nil
	}
	for _, file := range files {
		if err := create(root, file[0], file[1]); err != nil {
			return created, nil, err
		}
		created = append(created, filepath.Join(dir, file[0]))
	}
	return created, nil, nil
}

func create(root *os.Root, name, text string) error {
	if err := root.MkdirAll(path.Dir(name), 0o777); err != nil {
		return err
	}
	file, err := root.OpenFile(name, os.O_WRONLY|os.O_CREATE|os.O_EXCL, 0o666)
	if err != nil {
		return err
	}
	_, err = file.WriteString(text)
	return errors.Join(err, file.Close())
}

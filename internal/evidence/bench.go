package evidence

import (
	"cmp"
	_ "embed" // for the server
	"errors"
	"fmt"
	"maps"
	"os"
	"path"
	"path/filepath"
	"regexp"
	"strconv"
	"strings"

	"github.com/plugfest/plugfest/internal/diag"
	"github.com/plugfest/plugfest/internal/syntax"
	"github.com/plugfest/plugfest/internal/target/fact"
)

//go:embed server.sh
var serverScript string

// A bench lays one client's trials out as plugins, so that one turn shows them all.
type bench struct {
	dir    string
	marks  string // in the client's working folder, since Copilot's shell may write nowhere else
	layout fact.Layout
	loader map[string]string // files that each plugin needs, with which a trial's own are joined
}

// A trialPlugin is the files of one trial, or of all that can share a plugin.
type trialPlugin struct {
	name         string
	facts        []*Fact
	files, links map[string]string
}

// control names the skill that shows whether the plugin loaded at all.
func (p *trialPlugin) control() string { return p.name + "-control" }

// expand fills in the placeholders of a trial's text.
func (b bench) expand(p *trialPlugin, text string) string {
	if !strings.Contains(text, "@") {
		return text
	}
	text = regexp.MustCompile(`@\d+\*.@`).ReplaceAllStringFunc(text, func(match string) string {
		digits, character, _ := strings.Cut(strings.Trim(match, "@"), "*")
		count, _ := strconv.Atoi(digits) // the pattern has seen to that
		return strings.Repeat(character, count)
	})
	return strings.NewReplacer(
		"@PLUGIN@", p.name,
		"@MARKS@", filepath.ToSlash(b.marks),
		"@SERVER@", filepath.ToSlash(filepath.Join(b.dir, "server.sh")),
		"@LATIN1@", "\xe9",
	).Replace(text)
}

// group puts the facts' trials into plugins. The first is the one that they share.
func group(facts []*Fact) ([]*trialPlugin, error) {
	newPlugin := func(name string) *trialPlugin {
		return &trialPlugin{name: name, files: map[string]string{}, links: map[string]string{}}
	}
	plugins := []*trialPlugin{newPlugin("trial")}
	for _, f := range facts {
		p := plugins[0]
		if f.trial.Alone {
			p = newPlugin("trial-" + f.ID)
			plugins = append(plugins, p)
		}
		p.facts = append(p.facts, f)
		for name, text := range f.trial.Files {
			if held, taken := p.files[name]; taken {
				text = joinJSON(held, text)
				if text == "" {
					return nil, fmt.Errorf("the trial of %s/%s has %s, as another does", f.Target, f.ID, name)
				}
			}
			p.files[name] = text
		}
		maps.Copy(p.links, f.trial.Links)
	}
	return plugins, nil
}

// joinJSON makes one file of two trials' hooks or servers. It returns "" if they are not JSON.
func joinJSON(first, second string) string {
	a, _ := syntax.ParseJSON(diag.NewFile("", first))
	b, _ := syntax.ParseJSON(diag.NewFile("", second))
	if a == nil || b == nil {
		return ""
	}
	return join(a, b).JSON()
}

func join(a, b *syntax.Value) *syntax.Value {
	if a.Is(syntax.Array) {
		return syntax.NewArray(append(a.Items, b.Items...)...)
	}
	if !a.Is(syntax.Object) {
		return b
	}
	joined := a.Clone()
	for _, m := range b.Members {
		joined.Set(m.Key, join(a.Get(m.Key), m.Value))
	}
	return joined
}

// write puts the plugins on disk, and returns the folders to install: one
// marketplace of most of them, and each that is about a marketplace of its own.
func (b bench) write(plugins []*trialPlugin) (sources []string, err error) {
	common, entries := filepath.Join(b.dir, "plugins"), syntax.NewArray()
	sources, err = []string{common}, os.MkdirAll(b.marks, 0o750)
	for _, p := range plugins {
		dir := filepath.Join(common, p.name)
		if p.files[b.layout.Marketplace] != "" {
			dir = filepath.Join(b.dir, p.name)
			sources = append(sources, dir)
		} else {
			entries.Append(syntax.NewObject().SetString("name", p.name).SetString("source", "./"+p.name))
		}
		err = errors.Join(err, b.writePlugin(p, dir))
	}
	if b.layout.Marketplace != "" {
		owner := syntax.NewObject().SetString("name", "plugfest")
		marketplace := syntax.NewObject().SetString("name", "trials").Set("owner", owner).Set("plugins", entries)
		err = errors.Join(err, writeFile(common, b.layout.Marketplace, marketplace.JSON()))
	}
	return sources, errors.Join(err, writeFile(b.dir, "server.sh", b.expand(plugins[0], serverScript)))
}

func (b bench) writePlugin(p *trialPlugin, dir string) error {
	controlSkill := "---\nname: " + p.control() + "\ndescription: Shows that the plugin loaded.\n---\n"
	err := errors.Join(
		writeFile(dir, b.layout.Manifest, b.expand(p, `{"name": "@PLUGIN@", "version": "1.0.0"}`)),
		writeFile(dir, path.Join("skills", p.control(), "SKILL.md"), controlSkill),
		writeFile(dir, "server.sh", b.expand(p, serverScript)),
	)
	for name, text := range b.loader {
		err = errors.Join(err, writeFile(dir, name, text))
	}
	for name, text := range p.files {
		text = cmp.Or(joinJSON(b.loader[name], text), text)
		err = errors.Join(err, writeFile(dir, name, b.expand(p, text)))
	}
	for name, destination := range p.links {
		link := filepath.Join(dir, filepath.FromSlash(name))
		err = errors.Join(err, os.MkdirAll(filepath.Dir(link), 0o750), os.Symlink(destination, link))
	}
	return err
}

// writeFile makes a file executable if it starts with #!.
func writeFile(dir, name, text string) error {
	file, mode := filepath.Join(dir, filepath.FromSlash(name)), os.FileMode(0o600)
	if strings.HasPrefix(text, "#!") {
		mode = 0o700
	}
	return errors.Join(os.MkdirAll(filepath.Dir(file), 0o750), os.WriteFile(file, []byte(text), mode))
}

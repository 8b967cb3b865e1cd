package build

import (
	"maps"
	"slices"
	"strings"

	"github.com/plugfest/plugfest/internal/diag"
	"github.com/plugfest/plugfest/internal/project"
	"github.com/plugfest/plugfest/internal/rule"
	"github.com/plugfest/plugfest/internal/target/write"
	"github.com/plugfest/plugfest/internal/tree"
)

// Less than this is not worth a word, however small the plugin is.
const (
	fewFiles = 10
	fewBytes = 100 << 10
)

// isForDevelopers reports whether a name at the top of a plugin is a usual one for tests, docs or tooling.
func isForDevelopers(name string) bool {
	switch name {
	case "test", "tests", "__tests__", "spec", "e2e", "evals", "testdata", "fixtures", "benchmarks", "coverage",
		"doc", "docs", "website", "site",
		".github", ".gitlab", ".circleci", ".husky", ".changeset", ".devcontainer", ".vscode", ".idea":
		return true
	}
	return false
}

// A bulk is an amount of files.
type bulk struct{ files, bytes int64 }

func (b bulk) plus(other bulk) bulk { return bulk{b.files + other.files, b.bytes + other.bytes} }

func (b bulk) isMostOf(whole bulk) bool {
	return b.files >= fewFiles && 2*b.files > whole.files || b.bytes >= fewBytes && 2*b.bytes > whole.bytes
}

// unusedFiles reports, once for the whole build, that most of what it copies is of no use to any component.
func unusedFiles(plugins []*sourcePlugin, config *project.Config) []*diag.Finding {
	var whole bulk
	folders := map[string]bulk{}
	for _, p := range plugins {
		for rel, blob := range p.Files {
			size, _, _ := blob.Stat() // collect has reported any error
			whole = whole.plus(bulk{1, size})
			if top, _, deeper := strings.Cut(rel, "/"); deeper && isForDevelopers(top) {
				folders[top] = folders[top].plus(bulk{1, size})
			}
		}
	}
	// Searching for references reads every file, so it waits until it can matter.
	if !sum(folders).isMostOf(whole) {
		return nil
	}
	for _, p := range plugins {
		dropUsed(folders, p)
	}
	unused := sum(folders)
	if !unused.isMostOf(whole) {
		return nil
	}
	var items []string
	for _, name := range slices.Sorted(maps.Keys(folders)) {
		items = append(items, "./"+name)
	}
	at := config.Raw.KeyAt("exclude").Or(plugins[0].At())
	f := diag.New(rule.UnusedFiles, at,
		"%d of the %d files that each target gets (%d%% of the bytes) are tests, docs or tooling that no component refers to",
		unused.files, whole.files, 100*unused.bytes/max(whole.bytes, 1))
	return []*diag.Finding{f.Help("add to %s: exclude: [%s]", project.FileName, strings.Join(items, ", "))}
}

func sum(folders map[string]bulk) (total bulk) {
	for _, b := range folders {
		total = total.plus(b)
	}
	return total
}

// dropUsed takes from folders those that a plugin needs, directly or by way of one another.
func dropUsed(folders map[string]bulk, p *sourcePlugin) {
	for before := -1; before != len(folders); {
		before = len(folders)
		rest := maps.Clone(p.Files)
		for name := range folders {
			rest.RemoveAll(name)
		}
		references := write.NewSource(p.Plugin, rest, nil).References()
		maps.DeleteFunc(folders, func(name string, _ bulk) bool {
			return p.Dir.Child(name) != nil && (references[name] || p.needs(name))
		})
	}
}

// needs reports whether a folder at the plugin's top holds a component, or a file that one starts or links to.
func (p *sourcePlugin) needs(folder string) bool {
	var files []*tree.Node
	for _, prompt := range p.Prompts {
		files = append(files, prompt.File)
		// Other prompts reach the top only through a variable or ../, which are references.
		if prompt.File != nil && prompt.File.Parent == p.Dir && strings.Contains(prompt.Instructions(), folder+"/") {
			return true
		}
	}
	for _, hook := range p.Hooks {
		files = append(files, hook.Files...)
	}
	for _, server := range p.Servers {
		files = append(files, server.Files...)
	}
	inFolder := func(n *tree.Node) bool { return n != nil && tree.Within(folder, p.Dir.Rel(n)) }
	return slices.ContainsFunc(files, inFolder) || p.Manifest != nil && strings.Contains(p.Manifest.JSON(), folder+"/")
}

// copied returns one built variant of each plugin whose files the build copies.
func (r *Result) copied() (plugins []*sourcePlugin) {
	seen := map[string]bool{}
	for _, rel := range r.releases {
		for _, p := range rel.plugins {
			if name := p.source.wantedName(); !seen[name] && !p.inPlace {
				seen[name] = true
				plugins = append(plugins, p.source)
			}
		}
	}
	return plugins
}

// Package known gathers from the targets what packages project, scaffold and gate need, so that those name no target.
package known

import (
	"slices"

	"github.com/plugfest/plugfest/internal/gate"
	"github.com/plugfest/plugfest/internal/project"
	"github.com/plugfest/plugfest/internal/project/scaffold"
	"github.com/plugfest/plugfest/internal/target/all"
)

// Vocabulary returns the words that the targets add to plugfest.yaml.
func Vocabulary() *project.Vocabulary {
	v := &project.Vocabulary{Content: map[string][]string{}}
	for _, t := range all.Targets() {
		info := t.Info()
		v.Targets = append(v.Targets, info.Name)
		v.Formats = withNew(v.Formats, info.Config.Formats...)
		if info.Config.ListsPackages {
			v.PackageClients = append(v.PackageClients, info.Name)
		}
		for _, content := range info.Config.Content {
			v.Content[content.Kind] = withNew(v.Content[content.Kind], content.Path)
		}
	}
	return v
}

// Template returns what the targets put into a new plugin, which is written for the first of them.
func Template() scaffold.Template {
	template := scaffold.Template{Manifest: all.Targets()[0].Info().Manifests[0]}
	for _, t := range all.Targets() {
		info := t.Info()
		template.Targets = append(template.Targets, scaffold.Target{Name: info.Name, Settings: info.Config.Starter})
		template.ReservedWords = append(template.ReservedWords, info.Config.ReservedWords...)
	}
	return template
}

// Spared returns the newcomers that are neither among the names nor in the configuration.
func Spared(config *project.Config, named []string) gate.Spared {
	var spared gate.Spared
	for _, t := range all.Targets() {
		info := t.Info()
		_, hasSettings := config.Targets.Get(info.Name)
		_, hasClient := config.Clients[info.Name]
		if info.Newcomer && !hasSettings && !hasClient && !slices.Contains(named, info.Name) {
			spared = append(spared, info.Name)
		}
	}
	return spared
}

func withNew(list []string, words ...string) []string {
	for _, word := range words {
		if !slices.Contains(list, word) {
			list = append(list, word)
		}
	}
	return list
}

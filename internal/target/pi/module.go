package pi

import (
	_ "embed"
	"path"
	"slices"

	"github.com/plugfest/plugfest/internal/client"
	"github.com/plugfest/plugfest/internal/syntax"
	"github.com/plugfest/plugfest/internal/target/jsmodule"
	"github.com/plugfest/plugfest/internal/target/pi/driver"
	"github.com/plugfest/plugfest/internal/target/write"
)

var (
	//go:embed js/pi.mjs
	moduleSource string
	//go:embed js/pi-calls.mjs
	callsSource string
)

var module = jsmodule.Module{
	Client: "pi", Source: moduleSource, Imports: []jsmodule.Import{{Name: "pi-calls.mjs", Source: callsSource}},
	EntryKeys: []string{resourcesKey + "." + extensionsKey},
	Point:     func(manifest *syntax.Value, entry string) { addResources(manifest, extensionsKey, entry) },
}

// addResources adds paths to one of a manifest's lists of resources, unless it has them.
func addResources(manifest *syntax.Value, key string, paths ...string) {
	resources := manifest.Get(resourcesKey).Clone()
	listed := resources.Get(key).Strings()
	for _, rel := range paths {
		if !slices.ContainsFunc(listed, func(other string) bool { return path.Clean(other) == path.Clean(rel) }) {
			listed = append(listed, rel)
		}
	}
	manifest.Set(resourcesKey, resources.Set(key, syntax.NewStrings(listed...)))
}

// Disown implements target.Disowner.
func (Target) Disown(o *write.Output) { module.Disown(o) }

// Driver returns what works the real client.
func (Target) Driver() client.Driver { return driver.Driver{Module: &module} }

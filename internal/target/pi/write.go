package pi

import (
	"slices"

	"github.com/plugfest/plugfest/internal/plugin"
	"github.com/plugfest/plugfest/internal/rule"
	"github.com/plugfest/plugfest/internal/syntax"
	"github.com/plugfest/plugfest/internal/target/pi/driver"
	"github.com/plugfest/plugfest/internal/target/write"
	"github.com/plugfest/plugfest/internal/target/write/writeprompt"
	"github.com/plugfest/plugfest/internal/tree"
)

var skillStyle = writeprompt.SkillStyle{Dialect: &skills, Body: writeprompt.BodyStyle{Located: true}}

// Write implements target.Target.
func (Target) Write(o *write.Output) {
	w := module.Start(o)
	writeprompt.Skills(o, &skillStyle)
	writeprompt.AsSkills(o, &skillStyle, plugin.Agent)
	w.Rules(&skillStyle)
	commands, needsModule := writeCommands(o)
	w.Hooks(&hooks)
	w.Servers(&servers, adjustServer)

	// An author's package to which nothing is added keeps its manifest.
	if o.Own != o.Source.Plugin || commands != nil || len(w.Data.Members) > 0 {
		listImplied(o, w.Manifest)
	}
	if commands != nil {
		// Each file is listed, since any other Markdown file in a listed folder would be a command too.
		addResources(w.Manifest, promptsKey, commands...)
	}
	switch {
	case wroteSkills(o):
		addResources(w.Manifest, skillsKey, "./"+skillsKey)
	case o.Own == nil:
		addResources(w.Manifest, skillsKey) // without any list, pi would take the folder for a module, and fail to start
	}
	if keywords := w.Manifest.Get("keywords").Strings(); o.Own == nil && !slices.Contains(keywords, driver.GalleryKeyword) {
		w.Manifest.Set("keywords", syntax.NewStrings(append(keywords, driver.GalleryKeyword)...))
	}
	reportOwnModules(o, w.Data)
	w.Finish(needsModule)
}

// listImplied lists what an author's package has pi load without a list, since any list turns that off.
func listImplied(o *write.Output, manifest *syntax.Value) {
	if o.Own == nil || len(manifest.Get(resourcesKey).Pick(resourceKeys()...).Members) > 0 {
		return
	}
	for _, key := range resourceKeys() {
		if o.Has(key) {
			addResources(manifest, key, "./"+key)
		}
	}
	if !o.Has(extensionsKey) {
		for _, own := range o.Own.Modules { // the package as a whole is one module
			addResources(manifest, extensionsKey, "./"+o.Own.Dir.Rel(own))
		}
	}
}

// wroteSkills reports whether the build has put another client's prompt among the skills.
func wroteSkills(o *write.Output) bool {
	return slices.ContainsFunc(o.Outcomes, func(outcome *write.Outcome) bool {
		return tree.Within(skillsKey, outcome.Path) && (o.Own == nil || outcome.Component.Target != o.Target)
	})
}

// reportOwnModules warns of an author's modules that stay beside ours, since they may exist to do the same.
func reportOwnModules(o *write.Output, data *syntax.Value) {
	if o.Own == nil || o.Own == o.Source.Plugin || len(data.Members) == 0 {
		return
	}
	for _, own := range o.Own.Modules {
		o.Report(rule.HookDiffers, own.At(), "the package keeps this module beside the one that runs the plugin's hooks and servers").
			So("whatever both do happens twice").Help("if it only stands in for them, take it out of package.json")
	}
}

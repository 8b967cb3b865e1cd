package codex

import (
	"path"
	"slices"

	"github.com/plugfest/plugfest/internal/diag"
	"github.com/plugfest/plugfest/internal/plugin"
	"github.com/plugfest/plugfest/internal/rule"
	"github.com/plugfest/plugfest/internal/syntax"
	"github.com/plugfest/plugfest/internal/target/keys"
	"github.com/plugfest/plugfest/internal/target/portable"
	"github.com/plugfest/plugfest/internal/target/write"
	"github.com/plugfest/plugfest/internal/target/write/writehook"
	"github.com/plugfest/plugfest/internal/target/write/writeprompt"
)

// useLegacy is the advice for whatever a package cannot hold.
const useLegacy = "set format: legacy for codex in plugfest.yaml"

var skillStyle = writeprompt.SkillStyle{
	Dialect: &legacySkills, NameIsFolder: true, MaxDescription: portable.MaxDescription, Body: writeprompt.BodyStyle{Located: true},
	Manual: forbidImplicit,
}

// forbidImplicit sets Codex's own switch, keeping whatever else the author's file says.
func forbidImplicit(o *write.Output, prompt *plugin.Prompt, dir string) {
	rel := dir + "/" + policyPath
	held := parsePolicy(o.Files[rel])
	if held.Get("policy").Get(implicitKey).False() {
		return
	}
	forbid := syntax.NewObject().Set("policy", syntax.NewObject().Set(implicitKey, syntax.NewBool(false)))
	o.Put(rel, syntax.Merge(held.Clone(), forbid).YAML(), prompt.At)
	o.Record(&prompt.Component, write.Translated)
}

// Write implements target.Target.
func (Target) Write(o *write.Output) {
	if o.Own == o.Source.Plugin {
		o.Carry(nil, presentation, apps) // either layout has a place for them
	}
	writeprompt.Skills(o, &skillStyle)
	writeprompt.AsSkills(o, &skillStyle, plugin.Command)
	writeprompt.AsSkills(o, &skillStyle, plugin.Agent)
	writeprompt.RulesAsSkills(o, &skillStyle)
	hooksWritten := writehook.Write(o, &hookStyle)
	if usesPackage(o) {
		writePackage(o, hooksWritten)
	} else {
		writeLegacy(o, hooksWritten)
	}
}

// usesPackage chooses the layout: the package, unless legacy loses less or is what the author wrote.
func usesPackage(o *write.Output) bool {
	if o.Format != "" && o.Format != "auto" {
		return o.Format != "legacy"
	}
	inPackage := o.Trial(func(trial *write.Output) {
		writePackageServers(trial)
		reportCutSkills(trial, o)
	})
	var inLegacy []*diag.Finding
	ownIsLegacy := o.Own != nil && !portable.IsPackage(o.Source.Dir)
	if len(inPackage) > 0 || ownIsLegacy {
		inLegacy = o.Trial(func(trial *write.Output) { writeLegacyServers(trial) })
	}
	choose := func(layout, why string) {
		o.Report(rule.LayoutChosen, o.Source.At(), "%s has the %s layout: %s", o.Name, layout, why).
			Help("format in plugfest.yaml forces a layout")
	}
	switch {
	case weight(inLegacy) < weight(inPackage):
		avoided := slices.IndexFunc(inPackage, func(f *diag.Finding) bool { return f.Rule != rule.ServerFileMissing })
		choose("legacy", "in a package, "+inPackage[max(avoided, 0)].Message)
		return false
	case ownIsLegacy && weight(inLegacy) == weight(inPackage):
		choose("legacy", "its own manifest for Codex has that layout")
		return false
	}
	choose("package", "the legacy layout would lose no less")
	return true
}

// weight orders the losses of two layouts: one error outweighs any dropped components, and one of those any other losses.
func weight(losses []*diag.Finding) int {
	total := 0
	for _, f := range losses {
		switch {
		case f.Severity == diag.Error:
			total += 1_000_000
		case f.Rule == rule.ComponentDropped:
			total += 1000
		default:
			total++
		}
	}
	return total
}

// reportCutSkills reports the skills in written that a package would cut short. The findings go to o, which may be a trial.
func reportCutSkills(o, written *write.Output) {
	for _, outcome := range written.Outcomes {
		if blob := written.Files[outcome.Path]; blob != nil && isCut(blob) {
			o.Degrade(outcome.Component, rule.SkillBodyCut, outcome.Component.At,
				"%s is longer than %d characters", outcome.Path, maxPackageSkill).
				So("the model gets only its start").
				Help("move detail into files beside it, or " + useLegacy)
		}
	}
}

var ownKeys = []string{"interface", "apps", "hooks"}

// settings returns the keys that are Codex's own, from the author's manifest of either layout.
func settings(o *write.Output) *syntax.Value {
	switch {
	case o.Own == nil:
		return syntax.NewObject().Set("interface", shownAs(o))
	case portable.IsPackage(o.Source.Dir):
		return o.Own.Manifest.Get("extensions").Get(namespace).Clone()
	default:
		return o.Own.Manifest.Pick(ownKeys...)
	}
}

// shownAs returns the name and logo by which Codex shows a plugin that was written for another client, or nil.
func shownAs(o *write.Output) *syntax.Value {
	shown := o.Meta().Pick("displayName")
	o.Carry(nil, keys.DisplayName)
	if logo := path.Clean(o.Meta().Get("logo").Str()); o.Files[logo] != nil {
		shown.SetString("logo", "./"+logo)
		o.Carry(nil, keys.Logo)
	}
	return shown.OrNil()
}

func writePackage(o *write.Output, hooksWritten bool) {
	writePackageServers(o)
	reportCutSkills(o, o)
	own := settings(o)
	if hooksWritten {
		o.Point(own, "hooks", "./"+hooksPath)
	}
	// Codex's keys may be patched at the top, as in the legacy layout.
	own = syntax.Merge(own, o.Patch.Pick(ownKeys...))
	o.Patch = o.Patch.Clone().Delete(ownKeys...).OrNil()
	manifest := portable.Manifest(o)
	manifest.Set("extensions", manifest.Get("extensions").Clone().Set(namespace, own.OrNil()).OrNil())
	o.PutManifest(portable.ManifestPath, manifest)
}

func writeLegacy(o *write.Output, hooksWritten bool) {
	manifest := o.Manifest("version", "description", "author", "homepage", "repository", "license", "keywords").
		Delete("$schema", "extensions", "commands")
	manifest = syntax.Merge(manifest, settings(o))
	writeprompt.PointAt(o, manifest, plugin.Skill)
	if hooksWritten {
		o.Point(manifest, "hooks", "./"+hooksPath)
	}
	if writeLegacyServers(o) {
		o.Point(manifest, "mcpServers", "./"+legacyServersPath)
	}
	o.Patch = syntax.Merge(o.Patch.Clone().Delete("extensions"), o.Patch.Get("extensions").Get(namespace)).OrNil()
	o.PutManifest(legacyManifestPath, manifest)
}

package inplace

import (
	"cmp"
	"maps"
	"path"
	"slices"
	"strings"

	"github.com/go-json-experiment/json/jsontext"

	"github.com/plugfest/plugfest/internal/diag"
	"github.com/plugfest/plugfest/internal/plugin"
	"github.com/plugfest/plugfest/internal/rule"
	"github.com/plugfest/plugfest/internal/syntax"
	"github.com/plugfest/plugfest/internal/target"
	"github.com/plugfest/plugfest/internal/target/keys"
	"github.com/plugfest/plugfest/internal/target/write"
	"github.com/plugfest/plugfest/internal/tree"
)

// Remedy is the help for whatever is lost only because the clients share a folder.
const Remedy = "layout: repository gives each client a copy of its own, which avoids this"

// check reads the folder with every client's files in it, and reports what this client loses.
func (f *fitting) check(everything tree.Files) {
	f.reportUnrecorded()
	got := f.read(f.Client, everything)
	f.Shared = got
	stated := cmp.Or(got.Manifest.Get("version"), got.EntryFields().Get("version"))
	if stated.Str() != f.manifest.Get("version").Str() {
		f.StaleVersion = stated
	}
	losses := f.compare(got)
	var mendable []loss
	if f.authors != nil && f.canAdd() && len(losses) > 0 {
		// What some more lines in the author's manifest would mend is one finding.
		mended := maps.Clone(everything)
		mended[f.manifestPath()] = f.manifestBlob(f.manifest)
		actual := losses
		losses = f.compare(f.read(f.Client, mended))
		mendable = slices.DeleteFunc(actual, func(l loss) bool { return slices.Contains(losses, l) })
	}
	if f.authors != nil {
		f.reportMissingLines(mendable)
	}
	losses = append(losses, f.unplacedFiles()...)
	f.locatePrompts(got)
	for _, l := range losses {
		f.report(l)
	}
	for _, l := range slices.Concat(losses, mendable) {
		f.Record(l.component, l.fate)
	}
}

// reportUnrecorded reports the build's own files where no record names them, since they then pass for the author's.
func (f *fitting) reportUnrecorded() {
	places := []string{f.places.HookFolder()}
	for _, pointer := range f.places.Pointers {
		if holdsPrompts(pointer) && pointer.Copy != "" {
			places = append(places, pointer.Copy)
		}
	}
	for _, place := range places {
		dir := f.folder.Dir.Find(place)
		if len(filesIn(dir)) > 0 {
			f.Report(rule.OutputConflict, dir.At(), "a build keeps its files here, but no record names these").As(diag.Warning).
				So("they count as yours, and are not kept in step").
				Help("restore .plugfest/ from git, or delete the built files and build again")
		}
	}
}

// locatePrompts makes each outcome name the file that the client reads in the shared folder.
func (f *fitting) locatePrompts(got *plugin.Plugin) {
	loaded := byFile(got)
	for _, p := range f.prompts {
		seen, isTranslation := f.counterpart(p, loaded)
		p.outcome.Path = ""
		if seen == nil || seen.Status == plugin.Dropped {
			continue
		}
		p.outcome.Path = got.Dir.Rel(seen.File)
		if !isTranslation && p.outcome.Fate == write.Translated {
			p.outcome.Fate = write.Kept
		}
	}
}

func (f *fitting) report(l loss) {
	help := Remedy
	if l.wantedPath != "" && f.Source.ManifestFile != nil {
		place := l.wantedPath
		if l.component.Kind == plugin.Agent {
			place = path.Dir(place) + "/"
		}
		help = "the client reads only " + place + ": move yours elsewhere and name it in " + f.Source.Dir.Rel(f.Source.ManifestFile) +
			", or use layout: repository"
	}
	f.Report(l.rule, l.at.Or(f.Source.At()), "%s", l.cause).So(l.effect).Help("%s", help)
}

// reportMissingLines shows what the author's manifest lacks. mendable is what the client loses for want of its pointers.
func (f *fitting) reportMissingLines(mendable []loss) {
	own, _ := f.authors.Blob.JSON() // if it cannot be read, the translation has failed
	lacking := syntax.NewObject()
	for _, m := range f.manifest.Fields() {
		if (!own.Has(m.Key) || !own.Get(m.Key).Equal(m.Value)) && f.matters(m, own, len(mendable) > 0) {
			lacking.Add(m.Key, m.Value)
		}
	}
	r, effect := rule.OutputConflict, "until then it differs from what is built"
	if len(mendable) > 0 {
		effect = "until then it gets " + diag.Plural(len(mendable), "component") + " untranslated, or not at all"
	}
	if slices.ContainsFunc(mendable, func(l loss) bool { return l.rule == rule.RestrictionLost }) {
		r, effect = rule.RestrictionLost, effect+", and a restriction is not enforced"
	}
	if len(lacking.Members) == 0 && len(mendable) == 0 {
		return
	}
	finding := f.Report(r, f.authors.At(), "this manifest is yours, so it is kept, but it needs a change").As(diag.Warning).So(effect)
	finding.Help("set these keys in it: %s", OneLine(lacking))
	if len(lacking.Members) == 0 {
		finding.Help("delete it, to have it written for you")
	}
}

// matters reports whether the author should give a key the build's value.
// How a manifest describes its plugin is the author's choice.
func (f *fitting) matters(m syntax.Member, own *syntax.Value, losesComponents bool) bool {
	if m.Key == keys.Version.Name && f.StaleVersion != nil {
		return false // that is an error of its own
	}
	if f.Stamp.Has(m.Key) || f.Patch.Has(m.Key) {
		return true
	}
	if !f.canAdd() {
		return false
	}
	i := slices.IndexFunc(f.places.Pointers, func(pointer target.Pointer) bool { return pointer.Key == m.Key })
	if i >= 0 {
		isDefault := !own.Has(m.Key) && path.Clean(m.Value.Str()) == f.places.Pointers[i].Default
		return losesComponents && !isDefault
	}
	key, known := f.Keys().Manifest.Find(m.Key)
	return known && key.Class != keys.Metadata || m.Key == keys.Name.Name
}

// OneLine returns the members of an object, or the items of a list, as JSON that an author can paste into another.
func OneLine(value *syntax.Value) string {
	text := jsontext.Value(value.JSON())
	_ = text.Compact(jsontext.SpaceAfterColon(true), jsontext.SpaceAfterComma(true)) // a value always prints as valid JSON
	line := strings.TrimSpace(string(text))
	return diag.MaskSecrets(line[1 : len(line)-1])
}

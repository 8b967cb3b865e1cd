package inplace

import (
	"maps"
	"slices"

	"github.com/plugfest/plugfest/internal/plugin"
	"github.com/plugfest/plugfest/internal/tree"
)

// placeConfigurations points the client at its own files of hooks and servers.
func (f *fitting) placeConfigurations() {
	for _, pointer := range f.places.Pointers {
		written, original := f.Files[pointer.Default], f.folder.Dir.Find(pointer.Default)
		isWanted := func(c *plugin.Component) bool { return written != nil && c.At.Path() == written.Display }
		switch {
		case holdsPrompts(pointer):
		case !slices.ContainsFunc(f.Loaded.Components(), isWanted):
			if !f.manifest.Has(pointer.Key) {
				f.point(pointer, nil)
			}
		case isSame(original, written):
			f.placed[pointer.Default] = true
		case original != nil && pointer.None == nil:
			// The client reads the source's file in any case.
		default:
			f.add(pointer.Default, pointer.Copy)
			f.point(pointer, []string{"./" + pointer.Copy})
		}
	}
}

// placeFixed adds the files that the client seeks in one place only, where the source and earlier clients leave that free.
func (f *fitting) placeFixed(taken tree.Files) {
	for rel := range f.Files {
		// The client would find the source's own file beside this one, under another name.
		isTwin := func(p *prompt) bool {
			return p.outcome.Path == rel && p.original != rel && f.places.IsContested(p.original)
		}
		if f.places.IsFixed(rel) && taken[rel] == nil && !slices.ContainsFunc(f.prompts, isTwin) {
			f.add(rel, rel)
		}
	}
}

// spareHost takes back whatever of the fixed files the source's own client would load.
func (f *fitting) spareHost() {
	if !slices.ContainsFunc(f.added.Paths(), f.places.IsFixed) {
		return
	}
	host := f.read(f.folder.Host, f.added)
	for rel, p := range byFile(host) {
		// Of two prompts with one name either may win, so even the one that the reader drops is too many.
		if p.Status != plugin.Dropped || f.places.IsContested(rel) && !p.Untranslatable {
			f.takeBack(rel)
		}
	}
	for rel, blob := range maps.Clone(f.added) {
		loadsFrom := func(s *plugin.Server) bool { return s.Status != plugin.Dropped && s.At.Path() == blob.Display }
		if slices.ContainsFunc(host.Servers, loadsFrom) {
			f.takeBack(rel)
		}
		var events []string
		for _, hook := range host.Hooks {
			// It runs a hook of an event that it knows, even if the command then fails.
			if hook.At.Path() == blob.Display && hook.Event != "" && !hook.Untranslatable {
				events = append(events, hook.Name)
			}
		}
		if events != nil {
			f.takeBackEvents(rel, events)
		}
	}
}

func (f *fitting) takeBack(rel string) {
	delete(f.added, rel)
	delete(f.placed, rel)
}

// takeBackEvents removes from a file of hooks the events that two clients call by one name. Each skips the other's.
func (f *fitting) takeBackEvents(rel string, events []string) {
	blob := f.added[rel]
	file, _ := blob.JSON() // the writer made it
	rest := file.Get("hooks").Clone().Delete(events...)
	if len(rest.Members) == 0 {
		f.takeBack(rel)
		return
	}
	f.added[rel] = tree.GeneratedJSON(blob.Display, file.Clone().Set("hooks", rest), blob.Origin)
}

// placeHookScripts adds the bridge and the update check, if the client gets hooks that run them.
func (f *fitting) placeHookScripts() {
	holdsHooks := func(rel string) bool {
		return slices.ContainsFunc(f.Loaded.Hooks, func(hook *plugin.Hook) bool { return hook.At.Path() == f.Files[rel].Display })
	}
	if !slices.ContainsFunc(slices.Collect(maps.Keys(f.placed)), holdsHooks) {
		return
	}
	for rel := range f.Files {
		if tree.Within(f.places.HookFolder(), rel) {
			f.add(rel, rel)
		}
	}
}

package inplace

import (
	"maps"
	"path"
	"slices"
	"strings"

	"github.com/plugfest/plugfest/internal/plugin"
	"github.com/plugfest/plugfest/internal/syntax"
	"github.com/plugfest/plugfest/internal/target"
	"github.com/plugfest/plugfest/internal/target/write"
	"github.com/plugfest/plugfest/internal/tree"
)

// A prompt is a skill, command, agent or rule that the ordinary output gives the client.
type prompt struct {
	outcome *write.Outcome
	source  *plugin.Prompt
	wanted  *plugin.Prompt // the client's reading of the translation
	// original is the path of the source's file. It is empty if the prompt has no file to itself on disk.
	original string
	// copied is the path of the translation in the folder. It is empty if the client gets no copy.
	copied string
}

// wantedPrompts joins each prompt of the source with the client's reading of what it became.
func (f *fitting) wantedPrompts() []*prompt {
	sources := map[*plugin.Component]*plugin.Prompt{}
	for _, plug := range [...]*plugin.Plugin{f.Source.Plugin, f.Own} {
		if plug == nil {
			continue
		}
		for _, source := range plug.Prompts {
			sources[&source.Component] = source
		}
	}
	loaded := byFile(f.Loaded)
	var prompts []*prompt
	for _, outcome := range f.Outcomes {
		p := &prompt{outcome: outcome, source: sources[outcome.Component], wanted: loaded[outcome.Path]}
		if p.source == nil || p.wanted == nil || outcome.Fate == write.Dropped {
			continue
		}
		if rel := f.SourcePath(p.source); f.folder.Dir.Find(rel).IsFile() {
			p.original = rel
		}
		prompts = append(prompts, p)
	}
	return prompts
}

// byFile returns a reading's prompts by the path of their file.
func byFile(plug *plugin.Plugin) map[string]*plugin.Prompt {
	prompts := map[string]*plugin.Prompt{}
	for _, p := range plug.Prompts {
		if p.File != nil {
			prompts[plug.Dir.Rel(p.File)] = p
		}
	}
	return prompts
}

// placeOf returns what a manifest names to load a prompt: a skill's folder, or any other's file.
func placeOf(kind plugin.Kind, file string) string {
	if kind == plugin.Skill {
		return path.Dir(file)
	}
	return file
}

func holdsPrompts(pointer target.Pointer) bool { return !pointer.Kind.IsCode() }

// placePrompts points the client at the source's prompts where they serve as they are, and at copies of the others.
func (f *fitting) placePrompts() {
	if !slices.ContainsFunc(f.places.Pointers, holdsPrompts) {
		return
	}
	originals := f.readOriginals()
	for _, pointer := range f.places.Pointers {
		if holdsPrompts(pointer) {
			f.placeKind(pointer, originals)
		}
	}
}

// readOriginals returns what the client would make of the source's own prompts, by their path.
func (f *fitting) readOriginals() map[string]*plugin.Prompt {
	manifest := f.manifest.Clone()
	for _, pointer := range f.places.Pointers {
		if !holdsPrompts(pointer) {
			continue
		}
		var elsewhere []string
		for _, p := range f.prompts {
			place := placeOf(pointer.Kind, p.original)
			if p.source.Kind == pointer.Kind && p.original != "" && place != "." && !tree.Within(pointer.Default, place) {
				elsewhere = append(elsewhere, "./"+place)
			}
		}
		if elsewhere != nil && f.folder.Dir.Find(pointer.Default).IsDir() && !pointer.ListsFiles {
			elsewhere = append(elsewhere, "./"+pointer.Default)
		}
		manifest.Delete(pointer.Key).Set(pointer.Key, syntax.NewStrings(elsewhere...).OrNil())
	}
	return byFile(f.read(f.Client, tree.Files{f.manifestPath(): f.manifestBlob(manifest)}))
}

// placeKind places the prompts of one kind, and sets their key in the manifest.
func (f *fitting) placeKind(pointer target.Pointer, originals map[string]*plugin.Prompt) {
	var asTheyAre, toCopy []*prompt
	for _, p := range f.prompts {
		seen := originals[p.original]
		// Where the default folder always loads, a copy would be a second prompt of the same name.
		loadsAnyway := pointer.None == nil && tree.Within(pointer.Default, p.original) && seen != nil && seen.Status != plugin.Dropped
		switch {
		case p.wanted.Kind != pointer.Kind:
		case pointer.OnlyFolders:
			toCopy = append(toCopy, p)
		case loadsAnyway || seen != nil && f.unlike(p.wanted, seen) == "":
			asTheyAre = append(asTheyAre, p)
		case pointer.Copy != "":
			toCopy = append(toCopy, p)
		}
	}
	if pointer.Kind == plugin.Skill && pointer.None != nil {
		asTheyAre, toCopy = f.withSiblings(pointer, asTheyAre, toCopy)
	}
	places := f.originalPlaces(pointer, asTheyAre, originals)
	for _, p := range toCopy {
		f.copyPrompt(pointer, p)
		if pointer.ListsFiles {
			places = append(places, "./"+p.copied)
		}
	}
	if toCopy != nil && !pointer.ListsFiles {
		places = append(places, "./"+pointer.Copy+"/")
	}
	f.point(pointer, places)
}

// originalPlaces returns what the manifest must name for the client to load just these of the source's prompts.
func (f *fitting) originalPlaces(pointer target.Pointer, prompts []*prompt, originals map[string]*plugin.Prompt) []string {
	var inDefault, elsewhere []string
	for _, p := range prompts {
		place := "./" + placeOf(pointer.Kind, p.original)
		if tree.Within(pointer.Default, p.original) {
			inDefault = append(inDefault, place)
		} else {
			elsewhere = append(elsewhere, place)
		}
	}
	held := 0
	for rel := range originals {
		if tree.Within(pointer.Default, rel) {
			held++
		}
	}
	switch {
	case pointer.None == nil:
		return elsewhere
	case held > 0 && held == len(inDefault) && !pointer.ListsFiles:
		return append([]string{"./" + pointer.Default + "/"}, elsewhere...)
	default:
		return append(inDefault, elsewhere...)
	}
}

// point makes a key name some places. With none, it keeps the client from what others have in the default place.
func (f *fitting) point(pointer target.Pointer, places []string) {
	inSource := func(c *plugin.Component) bool { return c.Kind == pointer.Kind }
	othersMayFill := len(filesIn(f.folder.Dir.Find(pointer.Default))) > 0 || slices.ContainsFunc(f.Source.Components(), inSource)
	switch {
	case len(places) == 1 && !pointer.ListsFiles:
		f.manifest.SetString(pointer.Key, places[0])
	case len(places) > 0:
		f.manifest.Set(pointer.Key, syntax.NewStrings(places...))
	case othersMayFill && pointer.None != nil:
		f.manifest.Set(pointer.Key, pointer.None)
	default:
		f.manifest.Delete(pointer.Key)
	}
}

// copyPrompt adds a prompt's translation, and for a skill the rest of its folder.
func (f *fitting) copyPrompt(pointer target.Pointer, p *prompt) {
	f.copyAll(pointer, placeOf(pointer.Kind, p.outcome.Path))
	p.copied = copyPath(pointer, p.outcome.Path)
	if referral := f.referral(p); referral != "" && f.added[p.copied] != nil {
		f.added[p.copied] = tree.Generated(path.Join(f.Display, p.copied), referral, false, p.source.At)
	}
}

func copyPath(pointer target.Pointer, rel string) string {
	return path.Join(pointer.Copy, strings.TrimPrefix(rel, pointer.Default+"/"))
}

// copyAll adds a file or folder of the ordinary output to a pointer's copies.
func (f *fitting) copyAll(pointer target.Pointer, place string) {
	for _, rel := range filesIn(f.Loaded.Dir.Find(place)) {
		f.add(rel, copyPath(pointer, rel))
	}
}

// filesIn returns the paths of a file, or of all the files in a folder.
func filesIn(place *tree.Node) []string {
	if place.IsFile() {
		return []string{place.Path}
	}
	var paths []string
	place.Walk(func(n *tree.Node) bool {
		if n.IsFile() {
			paths = append(paths, n.Path)
		}
		return true
	})
	return paths
}

// withSiblings also copies what a copied skill reaches as ../NAME, since that path now leads into the folder of copies.
func (f *fitting) withSiblings(pointer target.Pointer, asTheyAre, toCopy []*prompt) (stay, copies []*prompt) {
	var queue []string
	met := map[string]bool{}
	for _, p := range toCopy {
		folder := path.Dir(p.outcome.Path)
		queue = append(queue, folder)
		met[folder] = true
	}
	for ; len(queue) > 0; queue = queue[1:] {
		for _, sibling := range f.siblingsOf(pointer, queue[0]) {
			if met[sibling] {
				continue
			}
			queue = append(queue, sibling)
			met[sibling] = true
			i := slices.IndexFunc(asTheyAre, func(p *prompt) bool { return path.Dir(p.outcome.Path) == sibling })
			if i < 0 {
				f.copyAll(pointer, sibling)
				continue
			}
			toCopy = append(toCopy, asTheyAre[i])
			asTheyAre = slices.Delete(asTheyAre, i, i+1)
		}
	}
	return asTheyAre, toCopy
}

// siblingsOf returns the files and folders beside a skill's folder that its files mention.
func (f *fitting) siblingsOf(pointer target.Pointer, folder string) []string {
	const maxSearchedSize = 1 << 20
	found := map[string]bool{}
	for _, rel := range filesIn(f.Loaded.Dir.Find(folder)) {
		if size, _, _ := f.Files[rel].Stat(); size > maxSearchedSize {
			continue
		}
		for _, after := range strings.Split(f.Files[rel].Text(), "../")[1:] {
			name, _, _ := strings.Cut(write.LeadingPath(after), "/")
			if sibling := f.Loaded.Dir.Find(pointer.Default).Child(strings.TrimRight(name, ".")); sibling != nil {
				found[sibling.Path] = true
			}
		}
	}
	return slices.Sorted(maps.Keys(found))
}

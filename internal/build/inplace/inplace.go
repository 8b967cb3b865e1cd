// Package inplace fits a plugin's ordinary translations into the source's own folder.
//
// It translates nothing. Of what a target's writer made, it keeps the files that the client
// cannot do without, moves them to where that client alone looks, and points the manifest at
// them. It then reads the shared folder as the client would, and reports every way in which
// that differs from the ordinary translation.
package inplace

import (
	"maps"
	"path"

	"github.com/plugfest/plugfest/internal/plugin"
	"github.com/plugfest/plugfest/internal/syntax"
	"github.com/plugfest/plugfest/internal/target"
	"github.com/plugfest/plugfest/internal/target/portable"
	"github.com/plugfest/plugfest/internal/target/read"
	"github.com/plugfest/plugfest/internal/target/write"
	"github.com/plugfest/plugfest/internal/tree"
)

// A Folder is a plugin as it lies on disk, without what builds have added.
type Folder struct {
	Dir *tree.Node
	// Host is the client that it was written for, which must go on loading just that.
	Host target.Target
	// Entry returns its entry in the author's marketplace for a target, or nil.
	Entry func(target string) *plugin.Entry
	// Bare says that it has neither a manifest nor an entry.
	Bare bool
}

// A Translation is a plugin's ordinary output for one client.
type Translation struct {
	*write.Output
	Client target.Sharer
	// Loaded is the client's reading of the output.
	Loaded *plugin.Plugin
	// Shared is set by Fit to the client's reading of the shared folder.
	Shared *plugin.Plugin
	// StaleVersion is set by Fit if the client reads another version in a file of the author's than in the output.
	StaleVersion *syntax.Value
}

// A fitting is one translation on its way into the folder.
type fitting struct {
	*Translation
	folder *Folder
	places *target.InPlace

	prompts  []*prompt
	manifest *syntax.Value // as the client needs it here
	// authors is the manifest that the client reads, if that is the author's file.
	authors *tree.Node
	added   tree.Files
	// placed holds the paths, in the ordinary output, of the files that were added.
	placed map[string]bool
}

// Fit reduces each translation's files to those that are to be added to the folder,
// and reports what the clients lose by sharing it.
func Fit(folder *Folder, translations []*Translation) {
	fittings := make([]*fitting, len(translations))
	everything := tree.Files{}
	for i, translation := range translations {
		f := &fitting{Translation: translation, folder: folder, places: translation.Client.InPlace()}
		f.place(everything)
		maps.Copy(everything, f.added)
		fittings[i] = f
	}
	for _, f := range fittings {
		f.check(everything)
		f.Files = f.added
	}
}

// place chooses the files to add. Those of earlier clients are in taken.
func (f *fitting) place(taken tree.Files) {
	f.added, f.placed = tree.Files{}, map[string]bool{}
	f.manifest = f.Loaded.Manifest.Clone()
	f.prompts = f.wantedPrompts()
	f.authors = f.authorsManifest()
	if f.canAdd() {
		f.placePrompts()
		f.placeConfigurations()
		f.placeFixed(taken)
		f.spareHost()
		f.placeHookScripts()
	}
	if f.authors == nil && (!f.isHost() || f.folder.Bare) && f.isFree(f.places.Manifest) {
		f.added[f.places.Manifest] = f.manifestBlob(f.manifest)
	}
}

func (f *fitting) isHost() bool { return f.Target == f.folder.Host.Info().Name }

// canAdd reports whether the client may get anything but the source. An Agent Plugins manifest cannot point anywhere.
func (f *fitting) canAdd() bool {
	isPackage := portable.IsPackage(f.folder.Dir) && f.authors == f.folder.Dir.Child(portable.ManifestPath)
	return !f.isHost() && !isPackage
}

// authorsManifest returns the author's manifest for this client, or any other that it would prefer to a generated one.
func (f *fitting) authorsManifest() *tree.Node {
	dir := f.folder.Dir
	if f.Own != nil && f.Own.ManifestFile != nil {
		if file := dir.Find(f.Own.Dir.Rel(f.Own.ManifestFile)); file != nil {
			return file
		}
	}
	// Only the manifests matter here, so the components are not read again.
	manifests := tree.Files{f.places.Manifest: f.manifestBlob(f.manifest)}
	if root := dir.Child(portable.ManifestPath); root.IsFile() {
		manifests[root.Name] = root.Blob
	}
	chosen := f.Client.Read(target.NewPass(f.Client), read.Site{Dir: manifests.Tree(dir.Name, dir.Display())}).ManifestFile
	if chosen == nil {
		return nil
	}
	return dir.Find(chosen.Path)
}

// manifestPath returns where the manifest that the client reads is, or will be.
func (f *fitting) manifestPath() string {
	if f.authors != nil {
		return f.folder.Dir.Rel(f.authors)
	}
	return f.places.Manifest
}

func (f *fitting) manifestBlob(manifest *syntax.Value) *tree.Blob {
	return tree.GeneratedJSON(path.Join(f.Display, f.places.Manifest), manifest, f.Source.At())
}

// read returns what a client makes of the folder with some files added.
func (f *fitting) read(client target.Target, added tree.Files) *plugin.Plugin {
	site := read.Site{Dir: f.folder.Dir.With(added), Entry: f.folder.Entry(client.Info().Name), Bare: f.folder.Bare}
	// A reader tells a plugin at the marketplace's top by its folder being that very node.
	if site.Entry != nil && site.Entry.Marketplace.Root == f.folder.Dir {
		site.Entry = new(*site.Entry)
		site.Entry.Marketplace = new(*site.Entry.Marketplace)
		site.Entry.Marketplace.Root = site.Dir
	}
	return client.Read(target.NewPass(client), site)
}

// isFree reports whether a file can be added without replacing anything of the author's, or writing through a link.
func (f *fitting) isFree(rel string) bool {
	dir := f.folder.Dir
	if dir.FindFold(rel) != nil || dir.FindIgnored(rel) != nil {
		return false
	}
	for parent := path.Dir(rel); parent != "."; parent = path.Dir(parent) {
		if n := dir.FindIgnored(parent); n != nil && (n.Link != nil || !n.IsDir()) {
			return false
		}
	}
	return true
}

// add puts a file of the ordinary output at a path in the folder, if that is free.
func (f *fitting) add(from, to string) {
	if f.isFree(to) {
		f.added[to] = f.Files[from]
		f.placed[from] = true
	}
}

// isSame reports whether a file of the folder has a blob's content.
func isSame(file *tree.Node, blob *tree.Blob) bool {
	if !file.IsFile() || blob == nil {
		return false
	}
	isOneFile := file.Blob == blob || file.Blob.Disk != "" && file.Blob.Disk == blob.Disk
	return isOneFile || blob.Text() != "" && file.Blob.Text() == blob.Text()
}

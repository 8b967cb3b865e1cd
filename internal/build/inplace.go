package build

// This file ties the in-place layout into a build. Package inplace decides which files each client gets.

import (
	"path"
	"slices"

	"github.com/plugfest/plugfest/internal/build/inplace"
	"github.com/plugfest/plugfest/internal/diag"
	"github.com/plugfest/plugfest/internal/discover"
	"github.com/plugfest/plugfest/internal/output"
	"github.com/plugfest/plugfest/internal/project"
	"github.com/plugfest/plugfest/internal/rule"
	"github.com/plugfest/plugfest/internal/syntax"
	"github.com/plugfest/plugfest/internal/target"
	"github.com/plugfest/plugfest/internal/target/portable"
	"github.com/plugfest/plugfest/internal/target/write"
	"github.com/plugfest/plugfest/internal/tree"
)

// places returns where the files of a destination that is in place go.
func (to destination) places() *target.InPlace { return to.Target.(target.Sharer).InPlace() }

// prepareInPlace tells a writer what it must know when its output is to share the source's folder.
func prepareInPlace(o *write.Output, to destination) {
	places := to.places()
	// The ordinary output is never written, and must not be taken for the source.
	o.Display = path.Join("<"+to.name+">", o.Name)
	o.InPlace, o.HookFolder = true, places.HookFolder()
	if !portable.IsPackage(o.Source.Dir) {
		o.Format = places.Format
	}
}

// awaitFitting reads the ordinary output back, and keeps it until the plugin has been translated for every target.
func (p *pair) awaitFitting(o *write.Output, to destination, j *judge) {
	for _, f := range o.Findings {
		// Another format could run the server, but this layout allows only one.
		if f.Rule == rule.ServerUnsupported && to.places().Format != "" {
			f.As(diag.Warning).So("the server is not translated").Help(inplace.Remedy)
		}
	}
	loaded := readBack(o, to.Target)
	weighOutput(o, j, loaded)
	p.translation = &inplace.Translation{Output: o, Client: to.Target.(target.Sharer), Loaded: loaded}
	p.findings = o.Findings
	p.failed = hasErrors(o.Findings)
}

// sharedFolder returns the folder on disk that a plugin's translations are to share, or nil if it has none.
func (s *source) sharedFolder(f *family, variant *sourcePlugin) *inplace.Folder {
	unit := variant.unit
	folder := &inplace.Folder{Host: variant.reader, Entry: unit.Entry, Bare: unit.Shape != discover.Plugin}
	sources := variant.recipe.Source
	switch {
	case sources == nil:
		folder.Dir = f.found.unit.Dir
	case len(sources) == 1 && sources[0].To == "":
		folder.Dir = s.root.Find(sources[0].From)
	}
	if !folder.Dir.IsDir() || folder.Dir.DiskPath() == "" {
		return nil
	}
	return folder
}

// fitInPlace moves those of a plugin's translations that are in place into its own folder.
func (s *source) fitInPlace(f *family, row []*pair) {
	var folders []*inplace.Folder
	byDir := map[*tree.Node][]*pair{}
	for _, p := range row {
		if p == nil || !p.inPlace {
			continue
		}
		folder := s.sharedFolder(f, p.source)
		if folder == nil {
			const message = "in place, a plugin must be one folder, with any skills in its skills/"
			p.fail(diag.New(project.RuleInvalid, p.source.At(), message).Help(inplace.Remedy))
			continue
		}
		p.folder = path.Clean(folder.Dir.Path)
		switch {
		case p.failed:
		case s.sharesFolder(folder.Dir) && p.target != folder.Host.Info().Name:
			p.leftOut = true
			const message = "in place, plugins that share a folder cannot each have a manifest"
			shared := diag.New(rule.ComponentDropped, p.source.Entry.Fields.At(), message)
			p.findings = []*diag.Finding{shared.For(p.target, "the plugin is not built").Help(inplace.Remedy)}
		default:
			if byDir[folder.Dir] == nil {
				folders = append(folders, folder)
			}
			byDir[folder.Dir] = append(byDir[folder.Dir], p)
		}
	}
	for _, folder := range folders {
		fitPairs(folder, byDir[folder.Dir])
	}
}

// sharesFolder reports whether several entries of the marketplace lead to a folder.
func (s *source) sharesFolder(dir *tree.Node) bool {
	first := slices.Index(s.folders, dir)
	return s.marketplaces != nil && first >= 0 && slices.Contains(s.folders[first+1:], dir)
}

func fitPairs(folder *inplace.Folder, pairs []*pair) {
	translations := make([]*inplace.Translation, len(pairs))
	for i, p := range pairs {
		translations[i] = p.translation
	}
	inplace.Fit(folder, translations)
	for _, p := range pairs {
		guardScripts(p.translation.Output, true)
		p.take(p.translation.Output)
		p.loaded = p.translation.Shared
		p.staleVersion = p.translation.StaleVersion
		p.translation = nil
	}
}

// keepAuthorsMarketplace leaves out a client's marketplace files if the author wrote one, and shows the entries that it lacks.
// It returns the files that are left, and the name that users install from.
func (a *assembly) keepAuthorsMarketplace(
	client target.Cataloguer, files []output.File, c *write.Catalogue,
) ([]output.File, string) {
	built := c.Files[0].Fields
	authors := a.source.root.First(ownMarketplaces(client)...)
	switch {
	case authors == nil && c.Own != nil:
		// The author has handed the file over. Its entries lead to the source already, and may declare components.
		return []output.File{outputFile(c.Files[0].Path, c.Own.File.Blob)}, c.Own.Name
	case authors == nil:
		return files, built.Get("name").Str()
	}
	c.Findings = nil // they are about a file that is not written
	own := client.ReadMarketplace(target.NewPass(client), a.source.root, authors)
	lacking := syntax.NewArray()
	for _, entry := range built.Get("plugins").List() {
		if own.Entry(entry.Get("name").Str()) == nil {
			lacking.Append(entry)
		}
	}
	if len(lacking.Items) > 0 {
		finding := diag.New(rule.OutputConflict, authors.At(), "this marketplace file is yours, so it is kept, but it needs a change")
		finding.As(diag.Warning).For(c.Target, "until then "+diag.Plural(len(lacking.Items), "plugin")+" cannot be installed")
		a.report(finding.Help("add these to its plugins: %s", inplace.OneLine(lacking)))
	}
	return nil, own.Name
}

// protectedInPlace lists the source file by file, since built files lie in its folders.
func (s *source) protectedInPlace(l *layout) []string {
	paths := []string{l.absolute(project.FileName)}
	for _, file := range l.builtInPlace {
		if !discover.IsGenerated(file) {
			paths = append(paths, l.absolute(file.Path))
		}
	}
	for _, file := range s.marketplaceFiles {
		paths = append(paths, file.DiskPath())
	}
	for file := range s.inputs() {
		paths = append(paths, file)
	}
	return paths
}

// checkInPlace reports the targets and settings that the layout has no room for.
func (l *layout) checkInPlace() (findings []*diag.Finding) {
	at := l.config.Raw.Get("layout").At().Or(diag.At(l.top.display))
	for _, name := range l.homeless {
		f := diag.New(rule.LayoutChosen, at, "a target has no in-place layout")
		_, isNamed := l.config.Targets.Get(name)
		if isNamed || l.opts.Targets != nil && !l.spared.Has(name) {
			f.As(diag.Warning)
		}
		f.For(name, "it is not built").Help("give it an outDir in %s, or use layout: repository", project.FileName)
		findings = append(findings, f)
	}
	for _, to := range l.chosen {
		for _, key := range [...]string{"format", "pluginRoot", "repositoryFiles"} {
			if to.inPlace && to.settings.Raw.Has(key) {
				f := diag.New(project.RuleInvalid, to.settings.Raw.KeyAt(key), "%s has no effect in place", key).As(diag.Warning)
				findings = append(findings, f.For(to.name, "").Help("remove it, or give the target an outDir"))
			}
		}
	}
	return findings
}

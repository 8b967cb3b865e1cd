package build

import (
	"cmp"
	"path"
	"strings"
	"sync"

	"github.com/plugfest/plugfest/internal/build/inplace"
	"github.com/plugfest/plugfest/internal/diag"
	"github.com/plugfest/plugfest/internal/discover"
	"github.com/plugfest/plugfest/internal/output"
	"github.com/plugfest/plugfest/internal/plugin"
	"github.com/plugfest/plugfest/internal/project"
	"github.com/plugfest/plugfest/internal/rule"
	"github.com/plugfest/plugfest/internal/syntax"
	"github.com/plugfest/plugfest/internal/target"
	"github.com/plugfest/plugfest/internal/target/all"
	"github.com/plugfest/plugfest/internal/target/read"
	"github.com/plugfest/plugfest/internal/target/write"
	"github.com/plugfest/plugfest/internal/target/write/writeprompt"
)

// A pair is one plugin, built for one target.
type pair struct {
	source   *sourcePlugin
	target   string
	name     string
	folder   string // below the target's root; "." for the root itself
	settings project.Settings
	meta     *syntax.Value // the source's, with the configuration's
	files    []output.File
	outcomes []*write.Outcome
	loaded   *plugin.Plugin // the output, as its client reads it
	findings []*diag.Finding
	failed   bool

	inPlace      bool
	translation  *inplace.Translation // kept until it has been fitted into the source's folder
	staleVersion *syntax.Value        // see inplace.Translation
	leftOut      bool                 // the layout has no room for it
}

func (p *pair) fail(f *diag.Finding) {
	p.findings = append(p.findings, f.As(diag.Error).For(p.target, ""))
	p.failed = true
}

// prefix is what the paths of the plugin's files start with.
func (p *pair) prefix() string {
	if p.folder == "." {
		return ""
	}
	return p.folder + "/"
}

// clientFiles lists the files by which any client knows a plugin or a
// marketplace. A target's output holds only its own, since one manifest can switch off another.
var clientFiles = sync.OnceValue(func() []string {
	var paths []string
	for _, t := range all.Targets() {
		paths = append(paths, t.Info().Manifests...)
		for _, rel := range ownMarketplaces(t) {
			if strings.Contains(rel, "/") { // a file at the top could be anything
				paths = append(paths, rel)
			}
		}
	}
	return paths
})

// clients is all.Clients, which every writer reads and none changes.
var clients = sync.OnceValue(all.Clients)

// translate writes a plugin for one target, and reads the result back.
func translate(source *sourcePlugin, to destination, j *judge, settings project.Settings, peers *write.Peers) *pair {
	info, wanted := to.Info(), source.wantedName()
	p := &pair{source: source, target: info.Name, name: info.PluginName(wanted), settings: settings, inPlace: to.inPlace}
	p.folder = folderOf(p.name, to, settings)
	p.findings = source.overrideFindings(to.Target)
	j.weigh(p.findings, func(f *diag.Finding) bool { return f.Message == source.Rejected })
	p.failed = source.failed || hasErrors(p.findings)
	if p.failed {
		return p
	}
	o := newOutput(source, to, settings)
	o.Peers = peers
	o.Findings = append(p.findings, o.Findings...)
	if p.name != wanted {
		at := source.Manifest.Get("name").At().Or(source.At())
		o.Report(rule.Renamed, at, "the plugin's name %s is not allowed", read.Quoted(wanted)).
			So("it is named " + read.Quoted(p.name))
	}
	addUpdateCheck(o, j.config, settings.UpdateCheck, to)
	to.Write(o)
	writeprompt.OtherTexts(o)
	o.ReportLosses()
	p.meta = syntax.Merge(o.Meta(), write.Metadata(settings.Manifest))
	if to.inPlace {
		p.awaitFitting(o, to, j)
		return p
	}
	guardScripts(o, p.folder == ".")
	p.loaded = readBack(o, to.Target)
	reportAdded(o, source, p.loaded)
	weighOutput(o, j, p.loaded)
	p.take(o)
	return p
}

// take makes a finished output the pair's.
func (p *pair) take(o *write.Output) {
	p.outcomes = o.Outcomes
	p.findings = o.Findings
	p.failed = hasErrors(o.Findings)
	p.files = make([]output.File, 0, len(o.Files))
	for rel, blob := range o.Files {
		p.files = append(p.files, outputFile(p.prefix()+rel, blob))
	}
}

// folderOf returns where below the target's root a plugin is built.
func folderOf(name string, to destination, settings project.Settings) string {
	inRoot := path.Join(cmp.Or(string(to.settings.PluginRoot), to.Info().PluginRoot), name)
	return path.Clean(cmp.Or(string(settings.Path), inRoot))
}

// newOutput returns what the target's writer starts from.
func newOutput(source *sourcePlugin, to destination, settings project.Settings) *write.Output {
	info := to.Info()
	name := info.PluginName(source.wantedName())
	o := &write.Output{
		Pass: read.Pass{Target: info.Name}, Source: source.Source, Clients: clients(),
		Name: name, Display: path.Join(to.display, folderOf(name, to, settings)),
	}
	o.Options = write.Options{Format: to.settings.Format, Defaults: settings.Defaults, Stamp: settings.Stamp, Patch: settings.Manifest}
	o.NoBridge = settings.NoBridge
	for _, client := range to.cataloguers() {
		if extender, ok := client.(target.PackageExtender); ok && info.HasClients {
			o.PackageAgents = extender.WritePackageAgents
		}
	}
	if to.inPlace {
		prepareInPlace(o, to)
	}
	readOwn(o, source, to.Target)
	o.Start(clientFiles())
	for _, other := range all.Targets() {
		if disowner, ok := other.(target.Disowner); ok && other != to.Target && !to.inPlace {
			disowner.Disown(o)
		}
	}
	return o
}

// readOwn gives a writer its own target's reading, where the author wrote a manifest for it.
func readOwn(o *write.Output, source *sourcePlugin, t target.Target) {
	switch {
	case source.unit.Shape != discover.Plugin && !t.Owns(source.Dir):
	case t == source.reader:
		o.Own = source.Plugin
	case t.Owns(source.Dir):
		own, pass := source.unit.Read(t)
		o.Own = own
		if own.Manifest == nil && len(pass.Findings) > 0 {
			o.Findings = append(o.Findings, pass.Findings[0]) // the manifest cannot be read
		}
	}
}

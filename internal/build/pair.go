package build

import (
	"cmp"
	"path"
	"slices"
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
	"github.com/plugfest/plugfest/internal/tree"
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
	p.findings, p.failed = append(p.findings, f.As(diag.Error).For(p.target, "")), true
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
		paths = append(paths, slices.DeleteFunc(slices.Clone(ownMarketplaces(t)), func(rel string) bool { return !strings.Contains(rel, "/") })...)
	}
	return paths
})

func translate(source *sourcePlugin, to destination, j *judge, settings project.Settings, peers *write.Peers) *pair {
	info, wanted := to.Info(), source.wantedName()
	p := &pair{source: source, target: info.Name, name: info.PluginName(wanted), settings: settings, inPlace: to.inPlace}
	p.folder = folderOf(p.name, to, settings)
	p.findings = source.overrideFindings(to.Target)
	j.weigh(p.findings, func(f *diag.Finding) bool { return f.Message == source.Rejected })
	p.failed = source.failed || diag.Count(p.findings).Errors > 0
	if p.failed {
		return p
	}
	o := newOutput(source, to, settings)
	o.Peers, o.Findings = peers, append(p.findings, o.Findings...)
	if p.name != wanted {
		o.Report(rule.Renamed, source.Manifest.Get("name").At().Or(source.At()), "the plugin's name %s is not allowed", read.Quoted(wanted)).So("it is named " + read.Quoted(p.name))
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
	weighOutput(o, j, p.loaded)
	p.take(o)
	return p
}

// take makes a finished output the pair's.
func (p *pair) take(o *write.Output) {
	p.outcomes, p.findings, p.failed = o.Outcomes, o.Findings, diag.Count(o.Findings).Errors > 0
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
		Pass: read.Pass{Target: info.Name}, Source: source.Source, Clients: all.Clients(),
		Name: name, Display: path.Join(syntax.DisplayPath(to.root), folderOf(name, to, settings)),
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
		if o.Own = own; own.Manifest == nil && len(pass.Findings) > 0 {
			o.Findings = append(o.Findings, pass.Findings[0]) // the manifest cannot be read
		}
	}
}

// readBack reads the output as its client would, and reports at the source whatever would not load.
func readBack(o *write.Output, t target.Target) *plugin.Plugin {
	pass := target.NewPass(t)
	plug := t.Read(pass, read.Site{Dir: o.Files.Tree(o.Name, o.Display)})
	loaded, expected := loadedFiles(plug), map[string]bool{}
	for _, outcome := range o.Outcomes {
		if blob := o.Files[outcome.Path]; blob != nil {
			expected[blob.Display] = true
		}
	}
	before := diag.Count(o.Findings).Errors
	for _, f := range pass.Findings {
		// A server's missing program is reported of the source, as a warning.
		if f.Severity < diag.Error || f.Rule == rule.ServerFileMissing || foreseen(o, plug, f) {
			continue
		}
		if !expected[f.Span.Path()] && slices.ContainsFunc(plug.Prompts, func(prompt *plugin.Prompt) bool { return prompt.At.Path() == f.Span.Path() }) {
			f.As(diag.Warning) // a plain file of the source, which only this client takes for a component
		}
		o.Findings = append(o.Findings, atSource(o, f))
	}
	o.Findings = append(o.Findings, builtSecrets(o, plug)...)
	if diag.Count(o.Findings).Errors > before {
		return plug
	}
	for _, outcome := range o.Outcomes {
		switch c := outcome.Component; {
		case outcome.Path == "" || loaded[outcome.Path]:
		case c.Target == o.Target && c.Status == plugin.Dropped:
			outcome.Fate = write.Dropped // as in the source, whose reading has said why
		default:
			o.Report(rule.OutputNotLoaded, c.At, "the %s was built as %s, which would not load", c.Kind, outcome.Path)
		}
	}
	return plug
}

// foreseen reports whether a finding drops a server of which the writer has already said so.
func foreseen(o *write.Output, readBack *plugin.Plugin, f *diag.Finding) bool {
	return slices.ContainsFunc(readBack.Servers, func(s *plugin.Server) bool {
		return s.Reason == f.Message && slices.ContainsFunc(o.Outcomes, func(out *write.Outcome) bool { return out.SkippedByClient && out.Component.Name == s.Name })
	})
}

// atSource moves a finding about a generated file to the source that the file stands for.
func atSource(o *write.Output, f *diag.Finding) *diag.Finding {
	rel, generated := strings.CutPrefix(f.Span.Path(), o.Display)
	if !generated {
		return f
	}
	f.Span, f.Fix, f.Related = o.Source.At(), nil, nil
	if blob := o.Files[strings.TrimPrefix(rel, "/")]; blob != nil {
		f.Span = blob.Origin.Or(f.Span)
		f.Message += ", in the built " + strings.TrimPrefix(rel, "/")
	}
	return f
}

// clashes reports the prompts that two plugins of a target would install under one name.
func clashes(built []*pair) []*diag.Finding {
	var findings []*diag.Finding
	type owner struct {
		*pair
		at diag.Span
	}
	first := map[string]owner{}
	for _, p := range built {
		for _, outcome := range p.outcomes {
			c := outcome.Component
			isSharedCommand := tree.Within("commands", outcome.Path) && all.Named(p.target).Info().SharedCommands
			if !tree.Within("skills", outcome.Path) && !tree.Within("agents", outcome.Path) && !isSharedCommand {
				continue
			}
			if other, taken := first[outcome.Path]; !taken {
				first[outcome.Path] = owner{p, c.At}
			} else if other.pair != p {
				effect := "only one of the two loads"
				if tree.Within("agents", outcome.Path) {
					effect = cmp.Or(all.Named(p.target).Info().NamesakeAgents, effect)
				}
				f := diag.New(rule.DuplicateName, c.At, "the plugin %s also has the %s %s", other.name, c.Kind, read.Quoted(c.Name))
				f.For(p.target, "with both plugins installed, "+effect).See(other.at, "the other %s", c.Kind)
				findings = append(findings, f.Help("rename one of them"))
			}
		}
	}
	return findings
}

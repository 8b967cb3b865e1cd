package build

import (
	"maps"
	"path"
	"slices"

	"github.com/plugfest/plugfest/internal/diag"
	"github.com/plugfest/plugfest/internal/plugin"
	"github.com/plugfest/plugfest/internal/target/write"
)

// weigh lets a plugin be built in spite of its accepted errors, without the components that they are about.
func (p *sourcePlugin) weigh(j *judge) {
	if p.weighed {
		return
	}
	p.weighed = true
	p.findings = diag.Merge(p.findings) // which moves each to the file that the author wrote
	lowered := j.weigh(p.findings, func(f *diag.Finding) bool { return f.Message == p.Rejected })
	p.failed = hasErrors(p.findings)
	if p.failed || len(lowered) == 0 {
		return
	}
	p.Files = maps.Clone(p.Files) // other variants are composed from the same files
	for _, c := range p.Components() {
		if slices.ContainsFunc(lowered, func(f *diag.Finding) bool { return drops(f, c) }) {
			c.LeftOut, c.Untranslatable = true, true
		}
	}
	for _, prompt := range p.Prompts {
		if prompt.LeftOut {
			p.removeFiles(prompt)
		}
	}
}

// drops reports whether a finding is why a client does not load a component.
func drops(f *diag.Finding, c *plugin.Component) bool {
	return c.Status == plugin.Dropped && c.Reason == f.Message
}

// removeFiles takes a prompt out of the plugin. One that a manifest may name stays,
// since a path that leads nowhere would cost more than a file that the client passes over.
func (p *sourcePlugin) removeFiles(prompt *plugin.Prompt) {
	if prompt.File == nil {
		return
	}
	rel := p.Dir.Rel(prompt.File)
	folder := path.Dir(rel)
	key := string(prompt.Kind) + "s"
	for _, declared := range slices.Concat(p.Manifest.Get(key).Strings(), p.EntryFields().Get(key).Strings()) {
		if path.Clean(declared) == rel || path.Clean(declared) == folder {
			return
		}
	}
	delete(p.Files, rel)
	holdsAnother := slices.ContainsFunc(p.Prompts, func(other *plugin.Prompt) bool {
		return other != prompt && other.File != nil && prompt.File.Parent.Holds(other.File.Path)
	})
	if prompt.Kind == plugin.Skill && folder != "." && !holdsAnother && !p.References()[folder] {
		p.Files.RemoveAll(folder)
	}
}

// weighOutput lets a pair be built in spite of its accepted errors. built is the output as its client reads it.
func weighOutput(o *write.Output, j *judge, built *plugin.Plugin) {
	for _, c := range o.Source.Components() {
		if c.LeftOut {
			o.Record(c, write.Dropped)
		}
	}
	lowered := j.weigh(o.Findings, func(*diag.Finding) bool { return built.Rejected != "" })
	if len(lowered) == 0 {
		return
	}
	loaded := loadedFiles(built)
	for _, outcome := range o.Outcomes {
		skipped := slices.ContainsFunc(built.Servers, func(s *plugin.Server) bool {
			return s.Status == plugin.Dropped && s.Kind == outcome.Component.Kind && s.Name == outcome.Component.Name
		})
		if skipped || outcome.Path != "" && !loaded[outcome.Path] {
			outcome.Fate = write.Dropped
		}
	}
}

// loadedFiles returns the paths of the prompts that a client loads.
func loadedFiles(plug *plugin.Plugin) map[string]bool {
	loaded := map[string]bool{}
	for _, prompt := range plug.Prompts {
		if prompt.File != nil && prompt.Status != plugin.Dropped {
			loaded[prompt.File.Path] = true
		}
	}
	return loaded
}

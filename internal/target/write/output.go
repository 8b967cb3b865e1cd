// Package write holds what every writer starts from: the output's files, and the
// account of what became of the source. The packages below it write one subject each.
package write

import (
	"maps"
	"slices"
	"strings"

	"github.com/plugfest/plugfest/internal/diag"
	"github.com/plugfest/plugfest/internal/plugin"
	"github.com/plugfest/plugfest/internal/syntax"
	"github.com/plugfest/plugfest/internal/target/read"
	"github.com/plugfest/plugfest/internal/tree"
)

// An Output is one plugin being written for one target, in memory.
type Output struct {
	read.Pass
	Options
	Source *Source
	// Own is this target's reading of a manifest that the author wrote for it, or nil.
	Own     *plugin.Plugin
	Name    string // of the plugin in this target
	Display string // its folder, as reports show it
	// Clients holds the key tables of every target, this one and the source's among them.
	Clients []Client
	// Peers are the plugins that texts may refer to, this one among them. Without any, texts are written as they are.
	Peers *Peers

	Files    tree.Files
	Outcomes []*Outcome

	byComponent map[*plugin.Component]*Outcome
	whole       Outcome           // of the plugin itself: its manifest, and its files that are no components
	superseded  []plugin.Kind     // the kinds of which the author gave this target its own
	taken       map[string]bool   // names given out, with their folder
	tried       map[[2]string]int // for a name and a suffix, how many endings are taken
	pathsOf     map[string]string // the source's files by their path in reports, made on first use
}

// Start fills an Output with the source's files, less those that describe it
// to a client: the manifests given, and the files of its hooks and servers.
func (o *Output) Start(manifests []string) {
	o.Files = maps.Clone(o.Source.Files)
	o.byComponent, o.taken = map[*plugin.Component]*Outcome{}, map[string]bool{}
	o.tried = map[[2]string]int{}
	o.Remove(manifests...)
	for _, hook := range o.Source.Hooks {
		o.Remove(o.pathOf(hook.At))
	}
	for _, server := range o.Source.Servers {
		o.Remove(o.pathOf(server.At))
	}
}

// pathOf returns which of the source's files a span is in, or "".
func (o *Output) pathOf(at diag.Span) string {
	if o.pathsOf == nil {
		o.pathsOf = make(map[string]string, len(o.Source.Files))
		for rel, blob := range o.Source.Files {
			o.pathsOf[blob.Display] = rel
		}
	}
	return o.pathsOf[at.Path()]
}

// Trial returns what writing part of the plugin would lose, without keeping any of it.
func (o *Output) Trial(part func(*Output)) []*diag.Finding {
	trial := *o
	trial.Findings = nil
	trial.Files = tree.Files{}
	trial.Outcomes = nil
	trial.byComponent = map[*plugin.Component]*Outcome{}
	trial.whole = Outcome{}
	part(&trial)
	return slices.DeleteFunc(trial.Findings, func(f *diag.Finding) bool { return f.Severity == diag.Note })
}

// Remove leaves files out.
func (o *Output) Remove(paths ...string) {
	for _, rel := range paths {
		delete(o.Files, rel)
	}
}

// Put adds a generated file, which stands for origin in the source.
func (o *Output) Put(rel, text string, origin diag.Span) {
	o.Files[rel] = tree.Generated(o.Display+"/"+rel, text, strings.HasPrefix(text, "#!"), origin)
}

// PutJSON is Put for JSON. Where the source has that file with the same content, its bytes are kept.
func (o *Output) PutJSON(rel string, value *syntax.Value, origin diag.Span) {
	if blob := o.Source.Files[rel]; blob != nil {
		if held, _ := blob.JSON(); held.Equal(value) && syntax.BOMError(held.Span.File) == nil {
			o.Files[rel] = blob
			return
		}
	}
	o.Files[rel] = tree.GeneratedJSON(o.Display+"/"+rel, value, origin)
}

// Has reports whether the output has a file, or a folder with files, at rel.
func (o *Output) Has(rel string) bool {
	if o.Files[rel] != nil {
		return true
	}
	for held := range o.Files {
		if tree.Within(rel, held) {
			return true
		}
	}
	return false
}

// Qualified returns a tool of one of the plugin's own servers under the name that the target gives that server.
func (o *Output) Qualified(tools *read.Tools, tool plugin.Tool) plugin.Tool {
	if tools.BundledServer != nil && o.Source.HasServer(tool.Server) {
		tool.Server = tools.BundledServer(o.Name, tool.Server)
	}
	return tool
}

// SourcePath returns where a prompt's file is in the plugin, or "".
func (o *Output) SourcePath(prompt *plugin.Prompt) string {
	if prompt.File == nil {
		return ""
	}
	return o.Source.Dir.Rel(prompt.File)
}

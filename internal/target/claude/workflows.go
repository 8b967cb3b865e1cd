package claude

import (
	"cmp"
	"strings"

	"github.com/plugfest/plugfest/internal/diag"
	"github.com/plugfest/plugfest/internal/plugin"
	"github.com/plugfest/plugfest/internal/rule"
	"github.com/plugfest/plugfest/internal/syntax"
	"github.com/plugfest/plugfest/internal/target/read"
	"github.com/plugfest/plugfest/internal/target/read/check"
	"github.com/plugfest/plugfest/internal/target/read/locate"
	"github.com/plugfest/plugfest/internal/target/read/readprompt"
)

// readWorkflows reads the scripts that Claude lists beside skills. It looks in no subfolder.
func readWorkflows(p *read.Pass, plug *plugin.Plugin) {
	for _, found := range locate.Files(p, replacingPlaces(p, plug, "workflows"), ".js") {
		if found.Nested() || locate.Unreadable(p, found.File) != nil {
			continue
		}
		file, _ := found.File.Blob.Read() // it has just been read
		meta := syntax.ExportedLiteral(file, "meta")
		if meta == nil && !strings.Contains(file.Text, "export const meta") {
			continue // a helper, or another program's script
		}
		plug.Prompts = append(plug.Prompts, readWorkflow(p, found, meta))
	}
}

func readWorkflow(p *read.Pass, found locate.Listed, meta *syntax.Value) *plugin.Prompt {
	workflow := &plugin.Prompt{
		Component: plugin.Component{
			Kind: plugin.Workflow, Target: p.Target, Name: cmp.Or(meta.Get("name").Str(), found.Stem), At: found.File.At(),
		},
		File: found.File,
	}
	drop := func(f *diag.Finding) { read.DropUntranslatable(&workflow.Component, f.As(diag.Warning)) }
	if !meta.Is(syntax.Object) {
		drop(p.Report(rule.FieldValue, workflow.At, "the script does not start with a meta object of plain values").
			Help("make export const meta = { name, description } its first statement, with no expression in it"))
		return workflow
	}
	if !read.Each(drop, check.Required(p, meta, "name", syntax.String), check.Required(p, meta, "description", syntax.String)) {
		workflow.Summary = meta.Get("description").Text
		when := meta.Get("whenToUse").Str()
		if when != "" {
			workflow.Summary += whenSeparator + when
		}
		readprompt.List(workflow, listingEntry(workflow.Summary, when))
	}
	return workflow
}

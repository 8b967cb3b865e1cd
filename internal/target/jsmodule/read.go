package jsmodule

import (
	"path"
	"strings"

	"github.com/plugfest/plugfest/internal/diag"
	"github.com/plugfest/plugfest/internal/plugin"
	"github.com/plugfest/plugfest/internal/rule"
	"github.com/plugfest/plugfest/internal/syntax"
	"github.com/plugfest/plugfest/internal/target/read"
	"github.com/plugfest/plugfest/internal/target/read/check"
	"github.com/plugfest/plugfest/internal/target/read/locate"
	"github.com/plugfest/plugfest/internal/target/read/readhook"
	"github.com/plugfest/plugfest/internal/target/read/readprompt"
	"github.com/plugfest/plugfest/internal/target/read/readserver"
	"github.com/plugfest/plugfest/internal/tree"
)

const registersNothing = "the module registers nothing"

// Read adds to a plugin what the modules that its client loads register, and runs none of them.
// It returns the data of our own module, or nil. What any other registers is unknown.
func (m *Module) Read(
	p *read.Pass, plug *plugin.Plugin, entries []*tree.Node, hooks *readhook.Dialect, servers *readserver.Dialect,
) (data *syntax.Value) {
	for _, entry := range entries {
		if m.IsOurs(plug.Dir, entry) {
			data = m.readData(p, plug, entry)
			continue
		}
		plug.Modules = append(plug.Modules, entry)
		p.Report(rule.ModuleUnread, entry.At(), "the module is code, so what it registers is unknown").So("it is not checked")
	}
	if data == nil {
		return nil
	}
	if name := data.Get("name").Str(); name != "" {
		plug.Name = name
	}
	readRules(p, plug, data)
	readserver.Object(p, plug, servers, data.Get(serversKey))
	if data.Has(hooksKey) {
		readhook.Wrapped(p, plug, hooks, data)
	}
	return data
}

func (m *Module) readData(p *read.Pass, plug *plugin.Plugin, entry *tree.Node) *syntax.Value {
	const rebuild = "build the package again"
	if _, f := locate.Resolve(p, plug.Dir, runtimePath, entry.At(), rule.PathMissing); f != nil {
		read.RejectPlugin(plug, f.Help(rebuild))
	}
	file, f := locate.Resolve(p, plug.Dir, m.DataPath(), entry.At(), rule.PathMissing)
	if f != nil {
		f.So(registersNothing).Help(rebuild)
		return nil
	}
	data, f := check.JSON(p, file, check.SkipsBOM)
	if f != nil {
		f.So(registersNothing)
		return nil
	}
	if found, _ := data.Get("format").Float(); found != format {
		p.Report(rule.FieldValue, data.Get("format").At().Or(read.Opening(data)), "the format of the file is not %d", format).
			So(registersNothing).Help("%s, or update plugfest", rebuild)
		return nil
	}
	return data
}

// readRules reads the files that go to the model as they are, in every session.
func readRules(p *read.Pass, plug *plugin.Plugin, data *syntax.Value) {
	if read.Each(func(f *diag.Finding) { f.So("no rule is loaded") }, check.Strings(p, data, rulesKey, syntax.Array)) {
		return
	}
	for _, file := range locate.Paths(p, plug.Dir, data.Get(rulesKey)) {
		name := strings.TrimSuffix(file.Name, path.Ext(file.Name))
		prompt, front := readprompt.Open(p, plugin.Rule, name, file, syntax.Dialect{})
		prompt.Listed = front != nil
		plug.Prompts = append(plug.Prompts, prompt)
	}
}

package jsmodule

import (
	"strings"

	"github.com/plugfest/plugfest/internal/diag"
	"github.com/plugfest/plugfest/internal/plugin"
	"github.com/plugfest/plugfest/internal/syntax"
	"github.com/plugfest/plugfest/internal/target/read/readhook"
	"github.com/plugfest/plugfest/internal/target/read/readserver"
	"github.com/plugfest/plugfest/internal/target/write"
	"github.com/plugfest/plugfest/internal/target/write/writehook"
	"github.com/plugfest/plugfest/internal/target/write/writeprompt"
	"github.com/plugfest/plugfest/internal/target/write/writeserver"
)

// A Writer makes one package. A target adds its own keys to Manifest and to Data.
type Writer struct {
	Manifest, Data *syntax.Value

	o      *write.Output
	module *Module
	origin diag.Span // of the last thing that was registered
}

// Start begins a package. Where the source is itself one of ours, its registrations stand until they are written anew.
func (m *Module) Start(o *write.Output) *Writer {
	w := &Writer{Manifest: startManifest(o), Data: syntax.NewObject(), o: o, module: m, origin: o.Source.At()}
	if o.Own != nil && m.IsOurs(o.Own.Dir, o.Own.Dir.Find(m.Entry())) {
		if file := o.Own.Dir.Find(m.DataPath()); file.IsFile() {
			data, _ := file.Blob.JSON() // reading the source has reported any fault
			w.Data = data.Clone().Delete("format", "name")
		}
	}
	return w
}

// Rules registers the rules that always apply. Any other becomes a skill, which the model reads when it fits.
func (w *Writer) Rules(skills *writeprompt.SkillStyle) {
	o := w.o
	paths := w.Data.Get(rulesKey).Strings()
	for _, prompt := range writeprompt.Foreign(o, plugin.Rule) {
		if prompt.Trigger != plugin.Always {
			writeprompt.AsSkill(o, skills, prompt)
			continue
		}
		rel := "rules/" + o.Claim(prompt, "rules", writeprompt.FlatName(prompt)) + ".md"
		body := writeprompt.Body(o, prompt, rel, writeprompt.BodyStyle{Variables: Variables})
		writeprompt.CarryTrigger(o, prompt)
		writeprompt.PutTranslation(o, rel, prompt, strings.TrimSpace(body)+"\n")
		paths = append(paths, rel)
	}
	w.Data.Set(rulesKey, syntax.NewStrings(write.Distinct(paths)...).OrNil())
}

// Servers registers the MCP servers. adjust makes the changes to a translated one that only this client needs.
func (w *Writer) Servers(d *readserver.Dialect, adjust func(o *write.Output, l *writeserver.Launch, config *syntax.Value)) {
	o := w.o
	servers, own := writeserver.Translate(o, func(l *writeserver.Launch) *syntax.Value {
		w.origin = l.At
		if l.Target == o.Target && l.Status == plugin.Loaded {
			return l.Config
		}
		config := serverConfig(o, l, d)
		adjust(o, l, config)
		return config
	})
	if !own {
		w.Data.Delete(serversKey).Set(serversKey, servers)
	}
}

func serverConfig(o *write.Output, l *writeserver.Launch, d *readserver.Dialect) *syntax.Value {
	writeserver.ExportRoot(o, l)
	l.KeepInPlugin(plugin.RootVariable)
	// The only variable that the runtime lacks is a skill's folder, and no server has one.
	l.UseVariables(Variables, func(v plugin.Variable, _ diag.Span) string { return "${" + v.Name + "}" })
	config := syntax.Merge(syntax.NewObject().SetString("type", l.Label("http", "")), l.Fields)
	writeserver.LimitTools(o, l, d, config)
	for _, m := range l.Extra.Fields() {
		for _, ours := range o.Keys().Server.Counterparts(o.MeaningOf(&l.Component, m.Key).Key) {
			if ours.Name == m.Key && !config.Has(m.Key) {
				config.Set(m.Key, m.Value)
			}
		}
	}
	return config
}

// Hooks registers the hooks.
func (w *Writer) Hooks(d *readhook.Dialect) {
	var events *syntax.Value
	style := writehook.Style{Dialect: d, Path: w.module.DataPath(), StartMatchers: writehook.JoinSources}
	// The hooks share their file with the rest, so Finish writes it again.
	style.File = func(_ *write.Output, written *syntax.Value) *syntax.Value {
		events = written
		return written
	}
	if writehook.Write(w.o, &style) {
		w.Data.Delete(hooksKey).Set(hooksKey, events)
	}
	if blob := w.o.Files[style.Path]; blob != nil {
		w.origin = blob.Origin.Or(w.origin)
	}
}

// Finish writes the manifest. It adds the module if there is anything to register, or if the client always needs it.
func (w *Writer) Finish(alwaysModule bool) {
	o, m := w.o, w.module
	if alwaysModule || len(w.Data.Members) > 0 {
		for rel, text := range m.code() {
			o.Put(rel, text, o.Source.At())
		}
		head := syntax.NewObject().Set("format", syntax.NewNumber(format)).SetString("name", o.Name)
		o.PutJSON(m.DataPath(), syntax.Merge(head, w.Data), w.origin)
		m.Point(w.Manifest, "./"+m.Entry())
	}
	o.PutManifest(ManifestPath, w.Manifest)
}

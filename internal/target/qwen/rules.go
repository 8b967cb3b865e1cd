package qwen

import (
	"slices"

	"github.com/plugfest/plugfest/internal/plugin"
	"github.com/plugfest/plugfest/internal/rule"
	"github.com/plugfest/plugfest/internal/syntax"
	"github.com/plugfest/plugfest/internal/target/extension"
	"github.com/plugfest/plugfest/internal/target/read"
	"github.com/plugfest/plugfest/internal/target/read/locate"
	"github.com/plugfest/plugfest/internal/target/read/readprompt"
	"github.com/plugfest/plugfest/internal/target/write"
	"github.com/plugfest/plugfest/internal/target/write/writeprompt"
)

// readRules reads the rules that go to the model when it touches a file that matches.
func (r *reader) readRules() {
	for _, found := range locate.Files(r.Pass, locate.Present(r.plug.Dir.Child("rules")), ".md") {
		// A file without paths may well be a text that a skill or a script reads.
		quiet := &read.Pass{Target: r.Target}
		prompt, _ := open(quiet, plugin.Rule, found.Stem, found.File)
		prompt.Globs = slices.DeleteFunc(prompt.Fields.Get("paths").Strings(), func(glob string) bool { return glob == "" })
		if len(prompt.Globs) == 0 {
			r.reportIdleRule(prompt)
			continue
		}
		r.Findings = append(r.Findings, quiet.Findings...)
		prompt.Trigger, prompt.Summary = plugin.OnGlob, prompt.Fields.Get("description").Scalar()
		readprompt.Unlinked(r.Pass, r.plug, prompt, found)
		r.plug.Prompts = append(r.plug.Prompts, prompt)
	}
}

func (r *reader) reportIdleRule(prompt *plugin.Prompt) {
	f := r.Report(rule.FileNotRead, prompt.At, "the rule has no paths").So("it is skipped, with a warning at each start").
		Help("add paths, or move it into %s if it always applies", contextPath)
	r.MarkUnread([]*plugin.Component{&prompt.Component}, locate.IfMeantForIt(r.plug, f))
}

func writeRules(o *write.Output, manifest *syntax.Value) {
	var inContext []*plugin.Prompt
	for _, prompt := range writeprompt.Foreign(o, plugin.Rule) {
		writeprompt.CarryTrigger(o, prompt)
		switch prompt.Trigger {
		case plugin.Manual:
			writeCommand(o, prompt, o.Claim(prompt, "commands", writeprompt.FlatName(prompt)))
		case plugin.OnGlob:
			rel := "rules/" + o.Claim(prompt, "rules", writeprompt.FlatName(prompt)) + ".md"
			fields := syntax.NewObject().SetString("description", prompt.Summary).Set("paths", syntax.NewStrings(prompt.Globs...))
			body := writeprompt.Body(o, prompt, rel, writeprompt.BodyStyle{Root: home.Root(o)})
			writeprompt.Put(o, rel, prompt, fields, body+home.LinkNote(o, body))
		default:
			inContext = append(inContext, prompt)
		}
	}
	home.AddToContext(o, extension.ContextPath(manifest, contextPath), inContext)
}

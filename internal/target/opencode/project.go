package opencode

import (
	"cmp"
	"slices"
	"strconv"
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

// doesNotStart is the effect of one agent's or command's file that fails OpenCode's schema.
const doesNotStart = "the client does not start"

var (
	// builtInAgents are changed, not replaced, by a file with their name. The first two are subagents.
	builtInAgents = []string{"general", "explore", "build", "plan", "compaction", "title", "summary"}
	themeColours  = []string{"primary", "secondary", "accent", "success", "warning", "error", "info"}
)

// ReadProject implements target.ProjectReader.
func (Target) ReadProject(p *read.Pass, plug *plugin.Plugin) {
	for _, kind := range [...]plugin.Kind{plugin.Command, plugin.Agent} {
		folder := ".opencode/" + string(kind)
		for _, found := range locate.Files(p, locate.Present(plug.Dir.Find(folder), plug.Dir.Find(folder+"s")), ".md") {
			if prompt := readLoose(p, plug, kind, found); !prompt.Fields.Get("disable").True() || prompt.Status == plugin.Dropped {
				plug.Prompts = append(plug.Prompts, prompt)
			}
		}
		readprompt.Unique(p, plug, readprompt.FirstWins, kind)
	}
}

func readLoose(p *read.Pass, plug *plugin.Plugin, kind plugin.Kind, found locate.Listed) *plugin.Prompt {
	prompt, front, faults := open(p, kind, found.Stem, found.File)
	if front == nil {
		return prompt
	}
	if faults != nil {
		judgeUnreadable(prompt, front, faults)
	}
	fields := prompt.Fields
	if name := fields.Get("name"); name != nil {
		prompt.Name = asKey(name)
	}
	stop := func(f *diag.Finding) { read.DropWithEffect(&prompt.Component, f.As(diag.Error), doesNotStart) }
	read.Each(stop, needsString(p, fields, "description"), needsString(p, fields, "model"), needsString(p, fields, "variant"))
	checkModel(p, prompt)
	if kind == plugin.Command {
		read.Each(stop, needsString(p, fields, "agent"), check.Type(p, fields, "subtask", syntax.Bool))
		finishCommand(prompt)
		return prompt
	}
	read.Each(stop, agentFaults(p, fields)...)
	if !fields.Get("name").Is(syntax.Null) {
		failTurns := func(f *diag.Finding) { read.DropWithEffect(&prompt.Component, f, "the client fails on every prompt") }
		read.Each(failTurns, needsString(p, fields, "name"))
	}
	finishLooseAgent(p, plug, prompt)
	return prompt
}

// asKey returns a name as JavaScript spells it for the key of an object.
func asKey(name *syntax.Value) string {
	if number, ok := name.Float(); ok {
		return strconv.FormatFloat(number, 'f', -1, 64)
	}
	if name.Is(syntax.Null) {
		return "null"
	}
	return cmp.Or(name.Scalar(), strings.Join(name.Strings(), ","))
}

// judgeUnreadable says what becomes of a file whose frontmatter cannot be used. If OpenCode's second
// try changes nothing, its parser remembers the first as a file without frontmatter.
func judgeUnreadable(prompt *plugin.Prompt, front *syntax.Frontmatter, faults []*diag.Finding) {
	prompt.Fields = nil
	isChanged := front.Block.File != nil && isChangedByRepair(front)
	for _, f := range faults {
		if isChanged {
			read.DropUntranslatable(&prompt.Component, f)
		} else {
			read.Degrade(&prompt.Component, f, "it loads, and all of its frontmatter is ignored")
		}
	}
}

func checkModel(p *read.Pass, prompt *plugin.Prompt) {
	if model := prompt.Fields.Get("model"); model.Str() != "" && !strings.Contains(model.Text, "/") {
		f := p.Report(rule.UnknownModel, model.Span, "%s is not a known model", read.Shown(model))
		read.Degrade(&prompt.Component, f.Help("write PROVIDER/MODEL, or leave it out"), "the "+prompt.Kind.Noun()+" fails when it is used")
	}
}

// agentFaults holds an agent's own keys to OpenCode's schema.
func agentFaults(p *read.Pass, fields *syntax.Value) []*diag.Finding {
	return append(permissionFaults(p, fields),
		toolsFault(p, fields),
		colourFault(p, fields.Get("color")),
		check.OneOf(p, fields, "mode", "subagent", "primary", "all"),
		check.Type(p, fields, "temperature", syntax.Number),
		check.Type(p, fields, "top_p", syntax.Number),
		check.Type(p, fields, "disable", syntax.Bool),
		check.Type(p, fields, "hidden", syntax.Bool),
		check.Type(p, fields, "options", syntax.Object),
		check.Count(p, fields, "steps"),
		check.Count(p, fields, "maxSteps"),
	)
}

func toolsFault(p *read.Pass, fields *syntax.Value) *diag.Finding {
	if f := check.Type(p, fields, "tools", syntax.Object); f != nil {
		return f.Help(`limit tools under permission, as in {"*": deny, read: allow}, or let plugfest build translate the agent`)
	}
	for _, m := range fields.Get("tools").Fields() {
		if f := check.Type(p, fields.Get("tools"), m.Key, syntax.Bool); f != nil {
			return f
		}
	}
	return nil
}

func colourFault(p *read.Pass, colour *syntax.Value) *diag.Finding {
	digits, isHex := strings.CutPrefix(colour.Str(), "#")
	isHex = isHex && len(digits) == 6 && strings.Trim(digits, "0123456789abcdefABCDEF") == ""
	if colour == nil || isHex || slices.Contains(themeColours, colour.Str()) {
		return nil
	}
	return p.Report(rule.FieldValue, colour.Span, "color cannot be %s", read.Shown(colour)).
		Help(`use "#RRGGBB" in quotes, or one of %s`, strings.Join(themeColours, ", "))
}

func finishLooseAgent(p *read.Pass, plug *plugin.Plugin, agent *plugin.Prompt) {
	fields := agent.Fields
	for _, foreign := range [...]struct{ key, instead string }{{"disallowedTools", "permission"}, {"maxTurns", "steps"}} {
		if fields.Has(foreign.key) {
			f := p.Report(rule.FieldIgnored, fields.KeyAt(foreign.key), "%s is not a key of an agent", foreign.key)
			read.Degrade(&agent.Component, f.Help("use %s", foreign.instead), "nothing enforces it, and it is sent to the model's provider")
		}
	}
	readPermissions(plug, agent, syntax.Merge(permissionOfTools(fields.Get("tools")), fields.Get("permission")))
	mode := fields.Get("mode").Str()
	agent.ManualOnly = mode == "primary" || mode == "" && slices.Contains(builtInAgents[2:], agent.Name)
	description := agent.Summary
	if !fields.Has("description") {
		description = "This subagent should only be called manually by the user."
	}
	readprompt.List(agent, description)
}

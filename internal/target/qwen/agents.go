package qwen

import (
	"path"
	"slices"
	"strings"
	"unicode/utf8"

	"github.com/plugfest/plugfest/internal/diag"
	"github.com/plugfest/plugfest/internal/plugin"
	"github.com/plugfest/plugfest/internal/rule"
	"github.com/plugfest/plugfest/internal/syntax"
	"github.com/plugfest/plugfest/internal/target/extension"
	"github.com/plugfest/plugfest/internal/target/qwen/driver"
	"github.com/plugfest/plugfest/internal/target/read"
	"github.com/plugfest/plugfest/internal/target/read/check"
	"github.com/plugfest/plugfest/internal/target/read/locate"
	"github.com/plugfest/plugfest/internal/target/read/readprompt"
	"github.com/plugfest/plugfest/internal/target/read/readserver"
	"github.com/plugfest/plugfest/internal/target/write"
	"github.com/plugfest/plugfest/internal/target/write/writeprompt"
)

const (
	minAgentName = 2
	maxAgentName = 50
	minAgentText = 10
)

var (
	reservedAgents = []string{"self", "system", "user", "model", "tool", "config", "default", "main"}
	inputs         = extension.Inputs{"task_prompt", "hook_context"}
)

func (r *reader) readAgents() {
	for _, found := range locate.Files(r.Pass, r.places("agents"), ".md") {
		agent, ok := openWithFields(r.Pass, plugin.Agent, path.Base(found.Stem), found.File)
		r.plug.Prompts = append(r.plug.Prompts, agent)
		readprompt.TopLevel(r.Pass, agent, found)
		if ok && !found.Nested() {
			r.readAgent(agent)
		}
	}
	readprompt.Unique(r.Pass, r.plug, readprompt.FirstWins, plugin.Agent)
}

func (r *reader) readAgent(agent *plugin.Prompt) {
	fields, drop := agent.Fields, read.Dropping(&agent.Component)
	if identify(r.Pass, agent) {
		read.Each(drop, r.checkAgentName(fields.Get("name"), agent.Name))
	}
	if isTooShort(agent.Body.Text()) {
		drop(r.Report(rule.FieldMissing, agent.At, "the agent's text is missing, or has fewer than %d characters", minAgentText).
			Help("tell the agent, below the frontmatter, what it is to do"))
	}
	_, fault := asText(r.Pass, fields, "model")
	read.Each(drop, fault)
	if fields.Get("approvalMode").Scalar() != "" {
		read.Each(drop, check.OneOf(r.Pass, fields, "approvalMode", "default", "plan", "auto-edit", "auto", "yolo", "bubble"))
	}
	readprompt.List(agent, agent.Summary)
	checkModel(r.Pass, agent)
	r.readToolPolicy(agent)
	agent.Servers = readserver.OfAgent(r.Pass, r.plug, &servers, fields.Get("mcpServers"))
	known := inputs
	if r.replacesRoot() {
		known = append(extension.Inputs{rootName}, inputs...)
	}
	known.Check(r.Pass, agent, "the agent fails when it is started")
}

// isTooShort reports whether Qwen Code refuses an agent for the length of its text. It counts only the start of a long one.
func isTooShort(body string) bool {
	body = strings.TrimSpace(body)
	start := body[:min(len(body), minAgentText*utf8.UTFMax)]
	return read.UTF16Length(syntax.Lossy(start)) < minAgentText
}

func (r *reader) checkAgentName(value *syntax.Value, name string) *diag.Finding {
	switch {
	case slices.Contains(driver.OwnAgents, name):
		return r.Report(rule.NameReserved, value.Span, "the name %s is that of one of the client's own agents", read.Quoted(name))
	case slices.Contains(reservedAgents, strings.ToLower(strings.TrimSpace(name))):
		return r.Report(rule.NameReserved, value.Span, "the name %s is reserved", read.Quoted(name))
	case !isAgentName(strings.TrimSpace(name)):
		return check.BadName(r.Pass, value, "2 to 50 letters, digits, hyphens and underscores, with a letter or digit at each end")
	}
	return nil
}

func isAgentName(name string) bool {
	length := read.UTF16Length(name)
	return minAgentName <= length && length <= maxAgentName && isWord(name, "-_") && strings.Trim(name, "-_") == name
}

// checkModel reads the model of a skill or an agent, and reports another vendor's word for a size.
func checkModel(p *read.Pass, prompt *plugin.Prompt) {
	switch model := prompt.Fields.Get("model"); model.Str() {
	case "", "inherit":
	case "fast":
		prompt.Model = plugin.Small
	case "haiku", "sonnet", "opus", "flash-lite", "flash", "pro":
		f := p.Report(rule.UnknownModel, model.Span, "%s is not a known model", read.Shown(model)).
			Help("use inherit or fast, or a model's full name")
		read.Degrade(&prompt.Component, f, "it is sent to the API as written")
	default:
		prompt.Model = plugin.OtherModel
	}
}

// The user chooses the provider, so the only size that has a name is "fast". Unless the user has set one, it is the session's model.
var agentStyle = writeprompt.AgentStyle{
	Folder: "agents", Ending: ".md", Name: agentName, Models: []string{"fast", "", ""},
	Limit: limitTools, Skill: &skillStyle,
}

// agentName returns the nearest name that Qwen Code accepts.
func agentName(name string) string {
	name = strings.Trim(write.PlainName(name), "-_")
	name = strings.TrimRight(name[:min(len(name), maxAgentName)], "-_")
	if len(name) < minAgentName || slices.Contains(driver.OwnAgents, name) || slices.Contains(reservedAgents, strings.ToLower(name)) {
		return strings.TrimLeft(name+"-agent", "-")
	}
	return name
}

// agentText makes a body one that Qwen Code loads, and can start.
func agentText(body string) string {
	if isTooShort(body) {
		body += "\nDo the task that you are given.\n"
	}
	return inputs.Escape(body)
}

func writeAgents(o *write.Output) {
	style := agentStyle
	style.Body = writeprompt.BodyStyle{Root: home.Root(o)}
	style.Escape = func(body string) string { return agentText(body) + home.LinkNote(o, body) }
	writeprompt.Agents(o, &style)
	for _, agent := range writeprompt.OfKind(o, plugin.Agent) {
		wanted := writeprompt.FlatName(agent)
		if name := agentName(wanted); name != wanted && o.Record(&agent.Component, write.Kept).Written.Get("name").Str() == name {
			o.Report(rule.Renamed, agent.FieldAt("name"), "the agent's name %s is not allowed", read.Quoted(agent.Name)).
				So("it is named " + read.Quoted(name))
		}
	}
}

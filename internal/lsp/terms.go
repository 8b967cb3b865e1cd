package lsp

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"github.com/plugfest/plugfest/internal/plugin"
	"github.com/plugfest/plugfest/internal/target"
	"github.com/plugfest/plugfest/internal/target/all"
	"github.com/plugfest/plugfest/internal/target/keys"
)

// A term is a key, event, tool or value that can be typed.
type term struct {
	name    string
	kind    int // of completion item
	detail  string
	meaning string
	inert   bool // the client knows it, and does nothing with it
	// nameIn returns what a client calls it, or "" if that has no such thing.
	nameIn func(target.Target) string
}

// describe says, in Markdown, what a term means and which clients honour it.
func (t term) describe() string {
	var honour, lack []string
	for _, client := range all.Targets() {
		title := client.Info().Title
		switch name := t.nameIn(client); name {
		case "":
			lack = append(lack, title)
		case t.name:
			honour = append(honour, title)
		default:
			honour = append(honour, fmt.Sprintf("%s (as `%s`)", title, name))
		}
	}
	text := t.meaning
	if honour != nil {
		text += "\n\n**Honoured by:** " + strings.Join(honour, ", ")
	}
	if lack != nil {
		text += "\n\n**Not by:** " + strings.Join(lack, ", ")
	}
	return text
}

func keyTerms(kind plugin.Kind, table keys.Table) []term {
	var terms []term
	for _, key := range table {
		if key.Name == keys.Bundles.Name {
			continue // it stands for some values of another key
		}
		meaning := fmt.Sprintf("`%s` (%s) %s.", key.Name, key.Type, key.Help)
		if key.Default != "" {
			meaning += fmt.Sprintf(" The default is `%s`.", key.Default)
		}
		nameIn := func(t target.Target) string { return counterpart(t.Info().Keys.Of(kind), key) }
		terms = append(terms, term{key.Name, itemProperty, string(key.Type), meaning, key.IsInert(), nameIn})
	}
	return terms
}

// counterpart returns the name of the key in a table that does what another client's key does, or "".
func counterpart(table keys.Table, key keys.Key) string {
	found, ok := table.Find(key.Name)
	// Where several keys share a feature, as a command and its arguments do, none stands for another.
	if others := table.Counterparts(key); !ok && len(others) == 1 {
		found = others[0]
	}
	if found.IsInert() {
		return ""
	}
	return found.Name
}

func switchTerms(kind plugin.Kind, key keys.Key) []term {
	about := keyTerms(kind, keys.Table{key})[0]
	var terms []term
	for _, value := range []string{"true", "false"} {
		// A client that has the key has the value. Any other is listed with its own name for the key.
		nameIn := func(t target.Target) string {
			if name := about.nameIn(t); name != key.Name {
				return name
			}
			return value
		}
		terms = append(terms, term{name: value, kind: itemValue, meaning: about.meaning, nameIn: nameIn})
	}
	return terms
}

func eventTerms(runner target.HookRunner) []term {
	var terms []term
	for _, name := range runner.HookEvents() {
		meaning := fmt.Sprintf("`%s` is an event for hooks.", name)
		if moment := momentOf(neutralEvent(runner, name)); moment != "" {
			meaning = fmt.Sprintf("`%s` runs its hooks %s.", name, moment)
		}
		nameIn := func(t target.Target) string { return eventIn(t, runner, name) }
		terms = append(terms, term{name: name, kind: itemEvent, detail: "event", meaning: meaning, nameIn: nameIn})
	}
	return terms
}

func neutralEvent(runner target.HookRunner, name string) plugin.Event {
	if event := runner.HookProtocol().Named(name); event != nil {
		return event.Neutral
	}
	return ""
}

// eventIn returns a client's name for another's event, or "".
func eventIn(t target.Target, from target.HookRunner, name string) string {
	runner, ok := t.(target.HookRunner)
	if !ok {
		return ""
	}
	if slices.Contains(runner.HookEvents(), name) {
		return name
	}
	neutral := neutralEvent(from, name)
	if event := runner.HookProtocol().For(neutral); event != nil && neutral != "" {
		return event.Name
	}
	return ""
}

func momentOf(event plugin.Event) string {
	return map[plugin.Event]string{
		plugin.SessionStart:       "when a session starts or is resumed",
		plugin.SessionEnd:         "when a session ends",
		plugin.UserPromptSubmit:   "before the model gets a prompt",
		plugin.PreToolUse:         "before a tool is called",
		plugin.PermissionRequest:  "when the user would be asked to allow a call",
		plugin.PermissionDenied:   "when a call has been denied",
		plugin.PostToolUse:        "after a tool has been called",
		plugin.PostToolUseFailure: "after a call has failed",
		plugin.Stop:               "when the model ends its turn",
		plugin.SubagentStart:      "when a subagent starts",
		plugin.SubagentStop:       "when a subagent ends",
		plugin.PreCompact:         "before the conversation is compacted",
		plugin.PostCompact:        "after the conversation has been compacted",
		plugin.Notification:       "when the client notifies the user",
	}[event]
}

// A toolName is a client's name for a common tool.
type toolName struct {
	name    string
	neutral plugin.ToolName
}

// promptTools returns the tools that a client's frontmatter can list.
func promptTools(t target.Target) []toolName {
	var tools []toolName
	if dialect := t.Info().Text; dialect != nil {
		for _, row := range dialect.Table {
			for _, name := range row.Native {
				tools = append(tools, toolName{name, row.Neutral})
			}
		}
	}
	return tools
}

// matcherTools returns the tools that a matcher can select in a client, at its counterpart of another's event.
func matcherTools(t, from target.Target, eventName string) []toolName {
	runner, ok := t.(target.HookRunner)
	if !ok {
		return nil
	}
	event := runner.HookProtocol().Named(eventIn(t, from.(target.HookRunner), eventName))
	if event == nil || event.Tools == nil {
		return nil
	}
	var tools []toolName
	for _, tool := range event.Tools.Tools {
		tools = append(tools, toolName{tool.Name, tool.Neutral})
	}
	return tools
}

func toolTerms(t target.Target, toolsOf func(target.Target) []toolName) []term {
	var terms []term
	for _, tool := range toolsOf(t) {
		nameIn := func(other target.Target) string {
			theirs := toolsOf(other)
			if slices.Contains(theirs, tool) {
				return tool.name
			}
			if i := slices.IndexFunc(theirs, func(their toolName) bool { return their.neutral == tool.neutral }); i >= 0 {
				return theirs[i].name
			}
			return ""
		}
		meaning := fmt.Sprintf("`%s` %s.", tool.name, cmp.Or(jobOf(tool.neutral.Family()), "is a tool"))
		terms = append(terms, term{name: tool.name, kind: itemFunction, detail: "tool", meaning: meaning, nameIn: nameIn})
	}
	return terms
}

func jobOf(tool plugin.ToolName) string {
	return map[plugin.ToolName]string{
		plugin.Bash:      "runs a shell command",
		plugin.Read:      "reads a file",
		plugin.Write:     "writes a whole file",
		plugin.Edit:      "changes part of a file",
		plugin.Grep:      "searches the text of files",
		plugin.Glob:      "finds files by name",
		plugin.WebFetch:  "fetches a web page",
		plugin.WebSearch: "searches the web",
		plugin.AgentTool: "hands a task to a subagent",
		plugin.SkillTool: "loads a skill",
		plugin.TodoWrite: "keeps the model's checklist",
		plugin.AskUser:   "asks the user a question",
	}[tool]
}

package validate

import (
	"slices"
	"strings"

	"github.com/plugfest/plugfest/internal/diag"
	"github.com/plugfest/plugfest/internal/plugin"
	"github.com/plugfest/plugfest/internal/rule"
	"github.com/plugfest/plugfest/internal/script"
	"github.com/plugfest/plugfest/internal/target/all"
	"github.com/plugfest/plugfest/internal/target/hook/protocol"
)

// checkInput reports the first use of each variable in which a script expects something that its client does not put there.
func (c *hookCheck) checkInput() {
	// A script that provides for one client's variable being unset is finding out where it runs.
	probes := slices.ContainsFunc(c.Variables, func(v script.Variable) bool {
		return !v.Required && v.At.Path() != c.At.Path() && plugin.MeaningOf(v.Name) != plugin.Environment
	})
	// The client's reader knows the commonest of these in the command itself.
	if slices.ContainsFunc(c.Findings, func(f *diag.Finding) bool { return f.Rule == rule.UnsetVariable && contains(c.At, f.Span) }) {
		return
	}
	seen := map[string]bool{}
	for _, v := range c.Variables {
		if seen[v.Name] || c.Assigns(v.Name) || c.exports(v.Name) {
			continue
		}
		seen[v.Name] = true
		field, isPrefixed := c.fieldNamedBy(v.Name)
		switch {
		// Beside standard input, the variable is a fallback. With no client's name before it, unread code may set it.
		case field != "" && (isPrefixed || !c.Partial) && !c.MayReadInput():
			c.reportUnset(v).So("the script sees no input").Help("read %s from standard input, as JSON", field)
			return // its other inputs are the same mistake
		case v.Required && !probes && !c.Partial && isMeasured(c.client) && isForeign(v.Name):
			c.reportUnset(v).So("it is empty").Help("%s", c.variableHint(v.Name))
		}
	}
}

func contains(outer, inner diag.Span) bool {
	return outer.File == inner.File && outer.Start <= inner.Start && inner.End <= outer.End
}

func (c *hookCheck) reportUnset(v script.Variable) *diag.Finding {
	return c.report(rule.UnsetVariable, v.At, "%s is not set in a hook", v.Name).As(diag.Warning)
}

func (c *hookCheck) exports(name string) bool {
	variable := c.protocol.VariableNamed(name)
	return variable != nil && !variable.Placeholder
}

// isForeign reports whether a name is some client's for one of its folders, and nobody else's.
func isForeign(name string) bool {
	meaning := plugin.MeaningOf(name)
	return (meaning == plugin.Root || meaning == plugin.Data || meaning == plugin.Project) && !plugin.IsWidespread(name)
}

func (c *hookCheck) variableHint(name string) string {
	for _, v := range c.protocol.Variables {
		if !v.Placeholder && plugin.MeaningOf(v.Name) == plugin.MeaningOf(name) {
			return "use " + v.Name
		}
	}
	if plugin.MeaningOf(name) == plugin.Root {
		return `find the plugin's files from "$(dirname "$0")"`
	}
	return "give it a default"
}

// fieldNamedBy returns the path in the payload of what a variable's name promises, such as tool_input for CLAUDE_TOOL_INPUT.
// It returns "" if the name promises nothing, and says whether it starts with the name of a client.
func (c *hookCheck) fieldNamedBy(name string) (path string, isPrefixed bool) {
	for _, client := range all.Names() {
		if rest, ok := strings.CutPrefix(name, strings.ToUpper(client)+"_"); ok {
			name = strings.TrimPrefix(strings.TrimPrefix(rest, "CODE_"), "HOOK_")
			isPrefixed = true
		}
	}
	var fact protocol.Fact
	switch {
	case name == "TOOL_NAME":
		fact = protocol.ToolName
	case name == "USER_PROMPT", isPrefixed && name == "PROMPT":
		fact = protocol.Prompt
	case name == "TOOL_OUTPUT", name == "TOOL_RESULT", name == "TOOL_RESPONSE":
		return "the tool's result", isPrefixed
	case strings.HasPrefix(name, "TOOL_INPUT"), name == "TOOL_ARGS",
		isPrefixed && slices.Contains([]string{"FILE_PATH", "FILE_PATHS", "TOOL_FILE_PATH", "TOOL_COMMAND", "TOOL_PARAMS"}, name):
		fact = protocol.Input
	default:
		return "", false
	}
	if field := c.event.Field(fact); field != nil {
		return field.Path, isPrefixed
	}
	return "the event", isPrefixed
}

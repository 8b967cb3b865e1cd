package extension

import (
	"slices"
	"strings"

	"github.com/plugfest/plugfest/internal/diag"
	"github.com/plugfest/plugfest/internal/plugin"
	"github.com/plugfest/plugfest/internal/rule"
	"github.com/plugfest/plugfest/internal/target/read"
)

// Inputs are the names that have a value as ${NAME} in an agent's text. With any other, the client refuses to start the agent.
type Inputs []string

func (known Inputs) lacks(body string, v plugin.Variable) bool {
	return body[v.Start:v.End] == "${"+v.Name+"}" && !slices.Contains(known, v.Name)
}

// Check reports the first input of an agent that has no value.
func (known Inputs) Check(p *read.Pass, agent *plugin.Prompt, effect string) {
	body := agent.Body.Text()
	for v := range plugin.Variables(body) {
		if known.lacks(body, v) {
			f := p.Report(rule.UnexpandedVariable, agent.Body.Find(body[v.Start:v.End]), "${%s} is taken for an input of the agent", v.Name).
				As(diag.Warning).Help("write $%s, or put spaces inside the braces", v.Name)
			read.Degrade(&agent.Component, f, effect)
			return
		}
	}
}

// Escape respells each ${word} of an agent's text that would be taken for an input.
func (known Inputs) Escape(body string) string {
	return plugin.Expand(body, func(v plugin.Variable) (string, bool) {
		if v.Name == strings.ToUpper(v.Name) {
			return "${" + v.Name + ":-}", known.lacks(body, v) // the same to a shell
		}
		return "${ " + v.Name + " }", known.lacks(body, v) // the same to JavaScript
	})
}

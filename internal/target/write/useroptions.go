package write

import (
	"strings"

	"github.com/plugfest/plugfest/internal/diag"
	"github.com/plugfest/plugfest/internal/plugin"
	"github.com/plugfest/plugfest/internal/rule"
)

// OptionVariable returns the environment variable that stands for a user option outside Claude Code.
func OptionVariable(key string) string { return strings.ToUpper(key) }

func (o *Output) OptionAsEnvironment(c *plugin.Component, v plugin.Variable, at diag.Span) string {
	name := OptionVariable(v.Name)
	o.Degrade(c, rule.VariableLost, at, "the user option %s has no counterpart", v.Name).So("it is read from the variable " + name)
	if option := o.Source.Option(v.Name); option != nil && option.Default.Scalar() != "" && !strings.ContainsAny(option.Default.Text, "$`\"\\{}") {
		return "${" + name + ":-" + option.Default.Text + "}"
	}
	return "${" + name + "}"
}

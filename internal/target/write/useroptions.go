package write

import (
	"cmp"
	"slices"
	"strings"

	"github.com/plugfest/plugfest/internal/diag"
	"github.com/plugfest/plugfest/internal/plugin"
	"github.com/plugfest/plugfest/internal/rule"
	"github.com/plugfest/plugfest/internal/target/keys"
)

// OptionVariable returns the environment variable that stands for a user option where there are no placeholders for options.
func OptionVariable(option plugin.Option) string {
	if option.Variable {
		return option.Key
	}
	name := strings.ToUpper(option.Key)
	if slices.Contains(systemVariables, name) {
		return "PLUGIN_OPTION_" + name
	}
	return name
}

// systemVariables are set for every user, and would take the place of an option with that name.
var systemVariables = []string{
	"EDITOR", "HOME", "HOSTNAME", "LANG", "LANGUAGE", "LOGNAME", "PATH", "PWD", "SHELL", "TEMP", "TERM", "TMP", "TMPDIR", "USER", "USERNAME",
}

// OptionAsEnvironment returns the variable to write in place of a user option's placeholder.
func (o *Output) OptionAsEnvironment(c *plugin.Component, v plugin.Variable, at diag.Span) string {
	option := cmp.Or(o.Source.Option(v.Name), &plugin.Option{Key: v.Name})
	name := OptionVariable(*option)
	// A target that asks the user for options gives a server the answers under these names.
	if c.Kind != plugin.MCP || o.Keys().Manifest.Counterparts(keys.UserOptions) == nil {
		o.Carry(nil, keys.UserOptions)
		o.Degrade(c, rule.VariableLost, at, "the user option %s has no counterpart", v.Name).So("it is read from the variable " + name)
	}
	return OptionReference(*option)
}

// OptionReference returns the placeholder for an option's variable, with its default.
func OptionReference(option plugin.Option) string {
	name := OptionVariable(option)
	if fallback := option.Default.Scalar(); fallback != "" && !strings.ContainsAny(fallback, "$`\"\\{}") {
		return "${" + name + ":-" + fallback + "}"
	}
	return "${" + name + "}"
}

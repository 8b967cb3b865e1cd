package write

import (
	"cmp"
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
	return strings.ToUpper(option.Key)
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
	if fallback := option.Default.Scalar(); fallback != "" && !strings.ContainsAny(fallback, "$`\"\\{}") {
		return "${" + name + ":-" + fallback + "}"
	}
	return "${" + name + "}"
}

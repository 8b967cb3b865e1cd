package writeserver

import (
	"slices"
	"strings"

	"github.com/plugfest/plugfest/internal/diag"
	"github.com/plugfest/plugfest/internal/plugin"
	"github.com/plugfest/plugfest/internal/rule"
	"github.com/plugfest/plugfest/internal/syntax"
	"github.com/plugfest/plugfest/internal/target/keys"
	"github.com/plugfest/plugfest/internal/target/read/readserver"
	"github.com/plugfest/plugfest/internal/target/write"
)

// LimitTools writes into config which of a server's tools are offered, and
// reports a limit that the dialect has no key for.
func LimitTools(o *write.Output, l *Launch, d *readserver.Dialect, config *syntax.Value) {
	policy := l.Tools
	if !policy.Limits() {
		return
	}
	o.Carry(&l.Component, keys.AllowedTools, keys.DeniedTools)
	switch {
	case policy.Allow != nil && d.OnlyKey != "":
		config.Set(d.OnlyKey, toolNames(slices.DeleteFunc(slices.Clone(policy.Allow), policy.Denies)))
	case policy.Allow == nil && d.ExceptKey != "":
		config.Set(d.ExceptKey, toolNames(policy.Deny))
	default:
		reportToolLimit(o, l)
	}
}

func toolNames(tools []plugin.Tool) *syntax.Value {
	names := syntax.NewArray()
	for _, tool := range tools {
		names.Append(syntax.NewString(string(tool.Name)))
	}
	return names
}

func reportToolLimit(o *write.Output, l *Launch) {
	effect := "the server offers all its tools"
	if len(l.Tools.Deny) > 0 {
		effect += ", " + diag.Clip(strings.Join(toolNames(l.Tools.Deny).Strings(), ", "), 120) + " included"
	}
	for _, m := range l.Config.Fields() {
		meaning := o.MeaningOf(&l.Component, m.Key)
		if meaning.LimitsTools() && !meaning.Borrowed && !meaning.Idle(m.Value) {
			o.Degrade(&l.Component, rule.RestrictionLost, m.KeySpan, "%s has no counterpart", m.Key).So(effect)
		}
	}
}

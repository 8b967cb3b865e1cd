package gemini

import (
	"slices"
	"strings"

	"github.com/plugfest/plugfest/internal/plugin"
	"github.com/plugfest/plugfest/internal/rule"
	"github.com/plugfest/plugfest/internal/target/read"
	"github.com/plugfest/plugfest/internal/target/read/readhook"
	"github.com/plugfest/plugfest/internal/target/write/writehook"
)

var hooks = readhook.Dialect{
	Protocol:     hookProtocol,
	OtherEvents:  []string{"BeforeModel", "AfterModel", "BeforeToolSelection"},
	Tools:        tools,
	Types:        []string{"command"},
	PerSecond:    1000,
	CommandKeys:  []string{"command"},
	NullIsAbsent: true,
	Reach: func(_ plugin.Event, fault readhook.Fault) readhook.Reach {
		if fault == readhook.BadMatcher {
			return readhook.ReachEvent
		}
		return readhook.ReachEntry
	},
	Check: checkHook,
}

var startSources = []string{"startup", "resume", "clear"}

func checkHook(p *read.Pass, _ *plugin.Plugin, hook *plugin.Hook) {
	readhook.IgnoresArgs(p, hook)
	matches := hook.Matcher == "" || hook.Matcher == "*" || slices.Contains(startSources, hook.Matcher)
	if hook.Event == plugin.SessionStart && !matches && hook.Status != plugin.Dropped {
		f := p.Report(rule.HookMatcher, hook.Group.Get("matcher").Span,
			"a SessionStart matcher is compared as exact text, so %s never matches", read.Quoted(hook.Matcher)).
			Help("give each of %s a group of its own", strings.Join(startSources, ", "))
		read.DropWithEffect(&hook.Component, f, "the hook never runs")
	}
}

var hookStyle = writehook.Style{
	Dialect: &hooks, Path: hooksPath,
	StartMatchers: func(sources []string) []string {
		if known := slices.DeleteFunc(sources, func(source string) bool { return !slices.Contains(startSources, source) }); len(known) > 0 {
			return known
		}
		return nil
	},
}

package readprompt

import (
	"github.com/plugfest/plugfest/internal/plugin"
	"github.com/plugfest/plugfest/internal/target/read"
)

// Trigger works out when a rule applies, from the keys of either dialect of
// rules, and lists it unless it is manual.
func Trigger(prompt *plugin.Prompt) {
	fields := prompt.Fields
	for _, text := range fields.Get("globs").Strings() {
		prompt.Globs = append(prompt.Globs, read.SplitOutside(text, "{", "}", ",")...)
	}
	switch trigger := fields.Get("trigger").Str(); {
	case trigger == "always_on", read.Truthy(fields.Get("alwaysApply")):
		prompt.Trigger = plugin.Always
	case prompt.Globs != nil && (trigger == "" || trigger == "glob"):
		prompt.Trigger = plugin.OnGlob
	case prompt.Summary != "" && trigger != "manual":
		prompt.Trigger = plugin.OnRequest
	default:
		prompt.Trigger, prompt.ManualOnly = plugin.Manual, true
	}
	List(prompt, prompt.Summary)
}

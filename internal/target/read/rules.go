package read

import (
	"strings"

	"github.com/plugfest/plugfest/internal/plugin"
)

// Trigger works out when a rule applies, from the keys of either dialect of
// rules, and lists it unless it is manual.
func Trigger(prompt *plugin.Prompt) {
	fields := prompt.Fields
	for _, text := range fields.Get("globs").Strings() {
		prompt.Globs = append(prompt.Globs, splitOutside(text, "{", "}", ",")...)
	}
	switch trigger := fields.Get("trigger").Str(); {
	case trigger == "always_on", Truthy(fields.Get("alwaysApply")):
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

// splitOutside splits text at the separators that are not inside brackets, and trims the parts.
func splitOutside(text, openers, closers, separators string) []string {
	depth := 0
	parts := strings.FieldsFunc(text, func(r rune) bool {
		if strings.ContainsRune(openers, r) {
			depth++
		} else if strings.ContainsRune(closers, r) {
			depth--
		}
		return depth <= 0 && strings.ContainsRune(separators, r)
	})
	for i, part := range parts {
		parts[i] = strings.TrimSpace(part)
	}
	return parts
}

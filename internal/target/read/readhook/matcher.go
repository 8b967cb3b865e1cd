package readhook

import (
	"cmp"
	"errors"
	"regexp"
	resyntax "regexp/syntax"
	"slices"
	"strings"

	"golang.org/x/text/unicode/norm"

	"github.com/plugfest/plugfest/internal/diag"
	"github.com/plugfest/plugfest/internal/plugin"
	"github.com/plugfest/plugfest/internal/rule"
	"github.com/plugfest/plugfest/internal/target/hook/protocol"
	"github.com/plugfest/plugfest/internal/target/read"
)

// Alternatives splits a matcher at its top-level bars, dropping anchors and outer brackets.
func Alternatives(matcher string) []string {
	matcher = strings.TrimSuffix(strings.TrimPrefix(matcher, "^"), "$")
	if inner, ok := strings.CutPrefix(matcher, "("); ok && strings.IndexAny(inner, "()") == len(inner)-1 && inner != "" {
		matcher = strings.TrimPrefix(inner[:len(inner)-1], "?:")
	}
	parts := read.SplitOutside(matcher, "([{", ")]}", "|,")
	for i, part := range parts {
		parts[i] = strings.TrimSuffix(strings.TrimPrefix(part, "^"), "$")
	}
	return parts
}

// MatchesAll reports whether a matcher selects everything.
func MatchesAll(matcher string) bool {
	return matcher == "" || matcher == "*" || matcher == ".*" || matcher == ".+" || matcher == "^.*$"
}

// selector returns the test that a client makes of a matcher. It fails for an expression that only JavaScript can read.
func selector(m protocol.Matching, matcher string) func(subject string) (bool, error) {
	return func(subject string) (bool, error) {
		if MatchesAll(matcher) {
			return true, nil
		}
		return regexp.MatchString(m.Pattern(matcher), subject)
	}
}

func (r *hookReader) readMatcher(hook *plugin.Hook) {
	value := hook.Group.Get("matcher")
	hook.Matcher = value.Str()
	if MatchesAll(hook.Matcher) {
		return
	}
	if !hook.Event.IsAboutTool() && hook.Event != plugin.SessionStart {
		return
	}
	if _, err := resyntax.Parse(hook.Matcher, resyntax.Perl); invalidInJavaScript(err) {
		f := r.Report(rule.HookMatcher, value.Span, "the matcher %s is not a valid regular expression", read.Quoted(hook.Matcher)).
			As(diag.Error)
		hook.Untranslatable = true
		read.DropWithEffect(&hook.Component, f, "the hook never runs")
		return
	}
	if r.Protocol().Named(hook.Name).MatchesArgument() {
		return
	}
	readAlternative := meantSource
	if hook.Event.IsAboutTool() {
		tools := r.toolsAt(hook.Name)
		readAlternative = func(part string) string { return r.readTools(hook, tools, part) }
	}
	var dead, instead []string
	parts := Alternatives(hook.Matcher)
	for _, part := range parts {
		if better := readAlternative(part); better != "" {
			dead = append(dead, part)
			instead = append(instead, better)
		}
	}
	// A name for another client is harmless beside the right one.
	if dead == nil || !slices.ContainsFunc(instead, func(name string) bool { return !slices.Contains(parts, name) }) {
		return
	}
	f := r.Report(rule.HookMatcher, value.Span, "%s in the matcher never matches", read.Quoted(strings.Join(dead, "|"))).
		Help("write %s", strings.Join(slices.Compact(instead), "|"))
	if len(dead) == len(parts) {
		read.DropWithEffect(&hook.Component, f, "the hook never runs")
	} else {
		read.Degrade(&hook.Component, f, "the hook misses those calls")
	}
}

// invalidInJavaScript passes over what only Go refuses, such as lookahead.
func invalidInJavaScript(err error) bool {
	var parseErr *resyntax.Error
	return errors.As(err, &parseErr) && !slices.Contains([]resyntax.ErrorCode{
		resyntax.ErrInvalidPerlOp, resyntax.ErrInvalidEscape, resyntax.ErrInvalidNamedCapture, resyntax.ErrInvalidRepeatSize,
	}, parseErr.Code)
}

// meantSource returns the cause of a session's start that an alternative was meant to name, or "" if it may be right.
func meantSource(part string) string {
	sources := []string{"startup", "resume", "clear", "compact"}
	if slices.Contains(sources, part) || part == "fork" || part == "new" || !read.MadeOf(part, "_-") {
		return ""
	}
	return cmp.Or(diag.Nearest(part, sources), sources[0])
}

// readTools notes the tools that one alternative selects. If it can never
// match, and what was meant is clear, it returns the client's spelling of that.
func (r *hookReader) readTools(hook *plugin.Hook, tools read.Tools, part string) (instead string) {
	matches := func(name string) bool {
		return name == part || r.Protocol().Matching.Searches(part) && strings.Contains(name, part)
	}
	if !read.MadeOf(part, "_") && !strings.HasPrefix(part, plugin.MCPPrefix) {
		pattern := part
		if r.Protocol().Matching == protocol.WholeName || strings.HasPrefix(hook.Matcher, "^") {
			pattern = "^(?:" + part + ")$"
		}
		if compiled, err := regexp.Compile(pattern); err == nil {
			matches = compiled.MatchString
		}
	}
	matched := false
	for _, tool := range tools.Table {
		if slices.ContainsFunc(tool.Native, matches) {
			matched = true
			hook.Tools = append(hook.Tools, plugin.Tool{Name: tool.Neutral})
		}
	}
	if matched {
		return ""
	}
	hook.Tools = append(hook.Tools, tools.Lookup(part)...)
	return r.meantTool(hook, tools, part)
}

// meantTool returns the client's spelling for an alternative that matches no known tool, or "" if it may be right.
func (r *hookReader) meantTool(hook *plugin.Hook, tools read.Tools, part string) string {
	if r.Instead != nil {
		if instead := r.Instead(part); instead != "" {
			return instead
		}
	}
	if rest, isMCP := strings.CutPrefix(part, plugin.MCPPrefix); isMCP {
		spelt := tools.Suggest(part)
		// A plain word must be a tool's whole name, so a server's alone selects nothing.
		onlyServer := !strings.Contains(rest, "__") && read.MadeOf(hook.Matcher, "_|-")
		if onlyServer || !strings.HasPrefix(spelt, plugin.MCPPrefix) {
			return spelt
		}
		return ""
	}
	// Bash(git *) is the form of a permission rule, but a matcher sees only the name.
	if name, rest, _ := strings.Cut(part, "("); strings.HasSuffix(rest, ")") && !strings.ContainsAny(rest, "?|") {
		return tools.Suggest(name)
	}
	if name := plugin.ToolName(part); name.Family() != name {
		return ""
	}
	return cmp.Or(tools.Suggest(part), tools.Suggest(withoutSlips(part)))
}

// withoutSlips undoes what typing does to a tool's name: full-width letters, and a sentence's stop or spaces around it.
// It returns "" for a name that is as it should be.
func withoutSlips(part string) string {
	name := strings.Trim(norm.NFKC.String(part), ".;: ")
	if name == part {
		return ""
	}
	return name
}

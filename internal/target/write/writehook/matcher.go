package writehook

import (
	"cmp"
	"regexp"
	"slices"
	"strings"

	"github.com/plugfest/plugfest/internal/plugin"
	"github.com/plugfest/plugfest/internal/target/hook/protocol"
	"github.com/plugfest/plugfest/internal/target/read"
	"github.com/plugfest/plugfest/internal/target/read/readhook"
	"github.com/plugfest/plugfest/internal/target/write"
)

// A selection is the tools that a hook's matcher may select. The bridge tests each call against
// the matcher itself, so the target's own matcher only has to leave none of them out.
type selection struct {
	all   bool
	tools []plugin.Tool
}

func (s selection) has(name plugin.ToolName) bool {
	return s.all || slices.Contains(s.tools, plugin.Tool{Name: name})
}

// selectionOf returns what a hook at one of the source's tool events selects.
func (w *writer) selectionOf(hook *plugin.Hook, from *protocol.Event) selection {
	if hook.Tools == nil {
		return selection{all: true}
	}
	// A pattern that starts with a wildcard or a lookahead can match any tool, those of servers too.
	isOpen := func(part string) bool {
		return part != "" && strings.ContainsAny(part[:1], `.[\`) || strings.HasPrefix(part, "(?")
	}
	if !from.Tools.Only && slices.ContainsFunc(readhook.Alternatives(hook.Matcher), isOpen) {
		return selection{all: true}
	}
	var s selection
	for _, tool := range hook.Tools {
		s.tools = append(s.tools, w.meanings(tool, from.Tools)...)
	}
	s.tools = write.Distinct(s.tools)
	return s
}

// meanings returns the tools that a reference in a matcher stands for, given the source's tools.
func (w *writer) meanings(tool plugin.Tool, own *protocol.Toolset) []plugin.Tool {
	anyServer := []plugin.Tool{plugin.MCPTool(plugin.Any, plugin.Any)}
	if tool.Server != "" {
		if own.MCP.SplitsClearly() || w.ownServer(tool.Server, own.MCP) != "" {
			return []plugin.Tool{tool}
		}
		return anyServer
	}
	var known []plugin.Tool
	for _, candidate := range own.Tools {
		if tool.Name == candidate.Neutral {
			return []plugin.Tool{tool}
		}
		if candidate.IsCalled(string(tool.Name)) {
			known = append(known, plugin.Tool{Name: candidate.Neutral})
		}
	}
	switch {
	case known != nil:
		return known
	case own.MCP.MayName(string(tool.Name)):
		return anyServer
	case tool.Name.Family() != tool.Name:
		return nil // other clients do its work with the tool of its family, for which the hook does not fire
	}
	return []plugin.Tool{tool}
}

// matchers returns a matcher for each entry that a hook needs at one of the target's events.
// It returns nil if the hook could never fire there.
func (w *writer) matchers(t *translation, to *protocol.Event) []string {
	hook := t.hook
	switch {
	case to.Tools != nil:
		return w.toolMatchers(t, to)
	case readhook.MatchesAll(hook.Matcher) || t.from.Subject == "":
		return []string{""}
	case hook.Event == plugin.SessionStart:
		return w.startMatchers(startSources(t), t.bridged && to.Field(protocol.Source) != nil)
	case t.bridged:
		return []string{""}
	}
	return []string{hook.Matcher}
}

// startSources returns the reasons for a start that a hook's matcher selects.
func startSources(t *translation) []string {
	sources := []string{"startup", "resume", "clear", "compact"}
	pattern, err := regexp.Compile(t.source.Matching.Pattern(t.hook.Matcher))
	if err != nil {
		return sources // only JavaScript can tell
	}
	return slices.DeleteFunc(sources, func(source string) bool { return !pattern.MatchString(source) })
}

// startMatchers returns the matchers for some reasons for a start. A target without such matchers
// fires for a new session, and for a resumed one, which the bridge can sort out if it is told.
func (w *writer) startMatchers(sources []string, sorted bool) []string {
	switch {
	case len(sources) == 0:
		return nil
	case w.style.StartMatchers != nil:
		return w.style.StartMatchers(sources)
	case slices.Contains(sources, "startup"), sorted && slices.Contains(sources, "resume"):
		return []string{""}
	}
	return nil
}

// JoinSources is StartMatchers for a client that takes Claude Code's matcher.
func JoinSources(sources []string) []string { return []string{strings.Join(sources, "|")} }

func (w *writer) toolMatchers(t *translation, to *protocol.Event) []string {
	if t.tools.all {
		return []string{""}
	}
	var patterns []string
	for _, tool := range t.tools.tools {
		patterns = append(patterns, w.patterns(t, to, tool)...)
	}
	patterns = write.Distinct(patterns)
	if patterns == nil {
		return nil
	}
	if to.Subject == "" && t.bridged {
		return []string{""}
	}
	matcher := strings.Join(patterns, "|")
	// Searched for, a single word such as "replace" would also match the tools of MCP servers.
	isSearchedWord := func(pattern string) bool { return read.MadeOf(pattern, "") && w.target.Matching.Searches(pattern) }
	if slices.ContainsFunc(patterns, isSearchedWord) {
		matcher = "^(" + matcher + ")$"
	}
	return []string{matcher}
}

// patterns returns the target's names for a tool, as regular expressions.
func (w *writer) patterns(t *translation, to *protocol.Event, tool plugin.Tool) []string {
	if tool.Server != "" {
		return w.serverPatterns(t, to.Tools.MCP, tool)
	}
	var names []string
	for _, candidate := range to.Tools.Tools {
		// A patch goes by the name of another tool in some clients, which only the bridge can tell apart.
		if candidate.Neutral == tool.Name && (t.bridged || candidate.Patch == "" || names == nil) {
			names = append(names, candidate.Name)
		}
	}
	return names
}

func (w *writer) serverPatterns(t *translation, mcp *protocol.MCP, tool plugin.Tool) []string {
	if mcp == nil {
		return nil
	}
	pattern := func(part string) string {
		switch {
		case read.MadeOf(part, "_-"):
			return mcp.Respell(part)
		case t.bridged || part == plugin.Any:
			return ".*"
		}
		return part
	}
	format, server := mcp.Format, pattern(tool.Server)
	own := w.ownServer(tool.Server, t.from.Tools.MCP)
	switch {
	case own != "":
		format, server = cmp.Or(mcp.Own, mcp.Format), mcp.Respell(own)
	case t.bridged && strings.HasPrefix(tool.Server, "plugin_"):
		server = ".*" // another plugin's, whose own name cannot be told from this one
	}
	parts := strings.NewReplacer("{plugin}", pattern(w.Name), "{server}", server, "{tool}", pattern(string(tool.Name)))
	return []string{parts.Replace(format)}
}

// ownServer returns the plugin's server that the source's client spells so, or "".
func (w *writer) ownServer(spelt string, mcp *protocol.MCP) string {
	for _, server := range w.Source.Servers {
		if server.Kind == plugin.MCP && (server.Name == spelt || mcp != nil && mcp.Respell(server.Name) == spelt) {
			return server.Name
		}
	}
	return ""
}

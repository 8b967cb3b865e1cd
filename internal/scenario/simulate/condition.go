package simulate

import (
	"path/filepath"
	"regexp"
	"slices"
	"strings"

	"github.com/bmatcuk/doublestar/v4"

	"github.com/plugfest/plugfest/internal/plugin"
	"github.com/plugfest/plugfest/internal/syntax"
	"github.com/plugfest/plugfest/internal/target/hook/protocol"
)

// meets reports whether a call matches a handler's condition, which is a permission rule such as Bash(git push *).
func (t *turn) meets(rule string, c *call, tool protocol.Tool) bool {
	name, pattern, _ := strings.Cut(strings.TrimSuffix(rule, ")"), "(")
	if !matchesWildcards(name, tool.Name) && !strings.HasPrefix(tool.Name, name+"__") && !slices.Contains(tool.Aliases, name) {
		return false
	}
	switch {
	case pattern == "" || pattern == "*":
		return true
	case c.tool.Name == plugin.Bash:
		return runsCommand(pattern, c.arguments.Get("command").Str())
	case c.arguments.Has("file_path"):
		return t.matchesPath(pattern, resolve(t.box.Work, c.arguments.Get("file_path").Str()))
	}
	return true // a client that cannot tell runs the hook
}

// runsCommand reports whether one of the commands in a line may match a pattern.
func runsCommand(pattern, line string) bool {
	script, err := syntax.ParseShell(line)
	if err != nil {
		return true
	}
	if prefix, ok := strings.CutSuffix(pattern, ":*"); ok {
		pattern = prefix + " *"
	}
	// An expansion can be any argument, so it rules out only a pattern that asks for a program alone.
	expands := len(script.Uses) > 0 || strings.Contains(line, "$(") || strings.Contains(line, "`")
	if expands && strings.Contains(strings.TrimSuffix(pattern, " *"), " ") {
		return true
	}
	for _, words := range script.Calls {
		for _, command := range readings(words) {
			if matchesWildcards(pattern, command) || pattern == command+" *" || strings.HasPrefix(command, "$") {
				return true
			}
		}
	}
	return false
}

// readings returns the commands that some words may run: after a wrapper, one may start at any of them.
func readings(words []syntax.Word) []string {
	wrappers := []string{"builtin", "command", "env", "exec", "nice", "nohup", "stdbuf", "sudo", "time", "timeout", "xargs"}
	var texts, commands []string
	for _, word := range words {
		texts = append(texts, word.Text)
	}
	for start := range texts {
		commands = append(commands, strings.Join(texts[start:], " "))
		if !slices.Contains(wrappers, texts[0]) {
			break
		}
	}
	return commands
}

func matchesWildcards(pattern, text string) bool {
	return regexp.MustCompile("(?s)^" + strings.ReplaceAll(regexp.QuoteMeta(pattern), `\*`, ".*") + "$").MatchString(text)
}

// matchesPath reads a pattern as a line of .gitignore, in which // is the root and ~/ the home.
func (t *turn) matchesPath(pattern, file string) bool {
	base := t.box.Work
	if rest, ok := strings.CutPrefix(pattern, "//"); ok {
		base, pattern = "/", rest
	} else if rest, ok := strings.CutPrefix(pattern, "~/"); ok {
		base, pattern = t.box.Home, rest
	} else if !strings.Contains(strings.TrimSuffix(pattern, "/"), "/") {
		pattern = "**/" + pattern
	}
	pattern = strings.Trim(strings.TrimPrefix(pattern, "./"), "/")
	rel, err := filepath.Rel(base, file)
	return err == nil && filepath.IsLocal(rel) && doublestar.MatchUnvalidated(pattern+"/**", filepath.ToSlash(rel))
}

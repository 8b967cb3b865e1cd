package simulate

import (
	"path/filepath"
	"regexp"
	"slices"
	"strings"

	"github.com/bmatcuk/doublestar/v4"

	"github.com/plugfest/plugfest/internal/plugin"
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

// runsCommand reports whether one of the commands in a line matches a pattern.
func runsCommand(pattern, line string) bool {
	if prefix, ok := strings.CutSuffix(pattern, ":*"); ok {
		pattern = prefix + " *"
	}
	for _, part := range strings.FieldsFunc(line, func(r rune) bool { return strings.ContainsRune(";&|()`\n", r) }) {
		command := strings.Join(withoutWrappers(strings.Fields(part)), " ")
		if matchesWildcards(pattern, command) || pattern == command+" *" || strings.HasPrefix(command, "$") && command != "$" {
			return true
		}
	}
	return false
}

// withoutWrappers drops the words before the program that a command is about.
func withoutWrappers(words []string) []string {
	wrappers := []string{"env", "timeout", "time", "nice", "nohup", "xargs", "then", "do", "else", "if", "!", "{"}
	for len(words) > 0 && (slices.Contains(wrappers, words[0]) || strings.Contains(words[0], "=") || strings.ContainsAny(words[0][:1], "-0123456789")) {
		words = words[1:]
	}
	return words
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

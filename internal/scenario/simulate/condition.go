package simulate

import (
	"path"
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
	outline := syntax.OutlineShell(line)
	if prefix, ok := strings.CutSuffix(pattern, ":*"); ok {
		pattern = prefix + " *"
	}
	// An expansion can be any argument, so it rules out only a pattern that asks for a program alone.
	if outline.Opaque || outline.Expands && !regexp.MustCompile(`^[\w.-]+ ?\*$`).MatchString(pattern) {
		return true
	}
	for _, words := range outline.Commands {
		for _, reading := range readings(words) {
			command := strings.Join(reading, " ")
			if matchesWildcards(pattern, command) || pattern == command+" *" || outline.Expands && strings.Contains(reading[0], "$") {
				return true
			}
		}
	}
	return false
}

// readings returns the commands that some words may run: themselves, and what their wrappers start.
func readings(words []string) [][]string {
	wrappers := strings.Fields("builtin command doas env exec ionice ltrace nice nocorrect noglob nohup pkexec " +
		"setsid stdbuf strace sudo time unshare watch xargs")
	wrappersWithOperand := []string{"chrt", "flock", "taskset", "timeout"}
	setting := regexp.MustCompile(`^(?:-|\w+=)`)
	mayTakeValue := regexp.MustCompile(`^(?:-[A-Za-z]+|--[\w-]+)$`)
	if len(words) > 1 && words[0] == "command" && strings.EqualFold(words[1], "-v") {
		return [][]string{words}
	}
	var commands [][]string
	for i, operandsLeft := 0, 1; i < len(words) && operandsLeft > 0; i++ {
		if i > 0 && setting.MatchString(words[i]) {
			continue
		}
		commands = append(commands, words[i:])
		// A word after an option may be the command or the option's value, so the search goes on.
		mayBeValue := i > 0 && mayTakeValue.MatchString(words[i-1])
		if program := path.Base(words[i]); slices.Contains(wrappersWithOperand, program) {
			operandsLeft = 2
		} else if !slices.Contains(wrappers, program) && !mayBeValue {
			operandsLeft--
		}
	}
	return commands
}

// endsInOneOf reports whether a line ends in one of some commands, such as "grep" or "git diff".
func endsInOneOf(line string, commands []string) bool {
	words := syntax.OutlineShell(line).Last
	if words == nil {
		return false
	}
	for i := 1; i < len(words); i++ {
		// Git's -C and -c take a value.
		if !strings.HasPrefix(words[i], "-") && !strings.EqualFold(words[i-1], "-c") {
			return slices.Contains(commands, words[0]) || slices.Contains(commands, words[0]+" "+words[i])
		}
	}
	return slices.Contains(commands, words[0])
}

func matchesWildcards(pattern, text string) bool {
	return regexp.MustCompile("(?s)^" + strings.ReplaceAll(regexp.QuoteMeta(pattern), `\*`, ".*") + "$").MatchString(text)
}

// matchesPath reads a pattern as a line of .gitignore in any case, in which // is the root and ~/ the home.
func (t *turn) matchesPath(pattern, file string) bool {
	base := t.box.Work
	// Outside its folder, only a pattern for any depth can match.
	reachesOut := strings.HasPrefix(pattern, "**/") || !strings.Contains(strings.TrimSuffix(pattern, "/"), "/")
	pattern = strings.TrimPrefix(pattern, "./")
	if rest, ok := strings.CutPrefix(pattern, "//"); ok {
		base, pattern = "/", rest
	} else if rest, ok := strings.CutPrefix(pattern, "~/"); ok {
		base, pattern = t.box.Home, rest
	} else if !strings.Contains(strings.TrimSuffix(pattern, "/"), "/") {
		pattern = "**/" + pattern
	}
	// Claude Code takes braces, and the ! of a class, as themselves.
	literals := strings.NewReplacer(`\{`, `\{`, `\}`, `\}`, `\[`, `\[`, "{", `\{`, "}", `\}`, "[!", `[\!`)
	pattern = literals.Replace(strings.ToLower(strings.Trim(pattern, "/")))
	matches := func(base, file string) bool {
		rel, err := filepath.Rel(base, file)
		return err == nil && (reachesOut || filepath.IsLocal(rel)) &&
			doublestar.MatchUnvalidated(pattern+"/**", strings.ToLower(filepath.ToSlash(rel)))
	}
	return matches(base, file) || matches(withoutLinks(base), withoutLinks(file))
}

// withoutLinks follows the symbolic links in a path, whose end need not exist yet.
func withoutLinks(file string) string {
	if resolved, err := filepath.EvalSymlinks(file); err == nil {
		return resolved
	}
	if folder := filepath.Dir(file); folder != file {
		return filepath.Join(withoutLinks(folder), filepath.Base(file))
	}
	return file
}

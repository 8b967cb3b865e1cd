package typescript

import (
	"slices"
	"strings"
)

// helpers appends the runtime less the functions and interfaces that nothing uses, which noUnusedLocals would refuse.
func (e *emitter) helpers(source string) {
	blocks := strings.Split(strings.TrimSpace(source), "\n\n")
	declarations := withoutComments(e.String())
	for size := 0; size != len(blocks); {
		size = len(blocks)
		text := declarations + withoutComments(strings.Join(blocks, "\n"))
		blocks = slices.DeleteFunc(blocks, func(block string) bool {
			name := privateName(block)
			return name != "" && countWord(text, name) == countWord(withoutComments(block), name)
		})
	}
	e.Line("%s", strings.Join(blocks, "\n\n"))
}

func withoutComments(source string) string {
	var code strings.Builder
	for line := range strings.Lines(source) {
		start := strings.TrimSpace(line)
		if !strings.HasPrefix(start, "/") && !strings.HasPrefix(start, "*") {
			code.WriteString(line)
		}
	}
	return code.String()
}

// privateName returns the name of the function or interface that a block declares without exporting it, or "".
func privateName(block string) string {
	for _, keyword := range []string{"\nfunction ", "\ninterface "} {
		if _, declaration, found := strings.Cut("\n"+block, keyword); found {
			return declaration[:strings.IndexAny(declaration, "<( ")]
		}
	}
	return ""
}

// countWord counts a name where code could use it: not as part of a longer name, a string or a field's key.
func countWord(text, name string) int {
	count := 0
	for rest := text; ; {
		before, after, found := strings.Cut(rest, name)
		if !found {
			return count
		}
		if strings.ContainsAny(before[max(len(before)-1, 0):], " (<[") && strings.ContainsAny(after[:min(len(after), 1)], " (),;<>[") {
			count++
		}
		rest = after
	}
}

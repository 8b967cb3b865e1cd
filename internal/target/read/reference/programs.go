package reference

import (
	"slices"
	"strings"

	"github.com/plugfest/plugfest/internal/syntax"
)

// isInQuotedProgram reports whether a reference is inside the single quotes of a program such as awk '…'.
func (t *Text) isInQuotedProgram(ref Ref) bool {
	from := ref.Start - len(t.lineBefore(ref.Start))
	if code := t.codeAt(ref.Start); code != nil {
		from = max(code.Start, ref.Start-reach)
	}
	before := t.Text[from:ref.Start]
	call := max(strings.LastIndex(before, "awk "), strings.LastIndex(before, "perl "), strings.LastIndex(before, "sh -c "))
	if call < 0 {
		return false
	}
	arguments, quote := shellWords(before[call:])
	if quote != '\'' {
		return false
	}
	// The program is the first argument that is neither an option nor an option's value.
	awaitsValue := false
	for _, argument := range arguments[1 : len(arguments)-1] {
		isOption := argument[0] == '-'
		if !isOption && !awaitsValue {
			return false
		}
		awaitsValue = isOption && isLetter(argument[len(argument)-1]) && !strings.Contains(argument, "=")
	}
	last := arguments[len(arguments)-1]
	return last[0] == '\'' || last[0] == '-'
}

// shellWords splits the start of a command into its words, and returns the quote that is open at its end, or 0.
func shellWords(command string) (words []string, quote byte) {
	start, depth := 0, 0
	for i := 0; i < len(command); i++ {
		switch c := command[i]; {
		case c == '\\' && quote != '\'':
			i++
		case c == quote:
			quote = 0
		case quote != 0:
		case c == '\'' || c == '"':
			quote = c
		case c == '(':
			depth++
		case c == ')':
			depth--
		case c <= ' ' && depth <= 0:
			words = append(words, command[start:i])
			start = i + 1
		}
	}
	words = append(words, command[start:])
	for i, word := range words {
		words[i] = strings.TrimLeft(word, "\\\r\n") // a line that is continued
	}
	return slices.DeleteFunc(words, func(word string) bool { return word == "" }), quote
}

// A stretch is a part of a text.
type stretch struct{ start, end int }

// scriptsIn returns, in order, the functions of a block and the script with which it may end. These have arguments of their own.
func (t *Text) scriptsIn(block *syntax.Code) []stretch {
	code := t.Text[block.Start:block.End]
	if block.Language == "sql" && hasAny(words(code), "prepare", "function", "procedure") {
		return []stretch{{block.Start, block.End}}
	}
	beforeScript, _, _ := strings.Cut(code, "#!/")
	script := stretch{block.Start + len(beforeScript), block.End}
	var functions []stretch
	for at := block.Start; at < script.start; at++ {
		if t.Text[at] == '{' && t.opensFunction(at) {
			function := stretch{at, t.closingBrace(at, block.End)}
			functions = append(functions, function)
			at = function.end
		}
	}
	return append(functions, script)
}

// opensFunction reports whether the brace at an offset follows "name()" or "function name".
func (t *Text) opensFunction(at int) bool {
	_, start := t.wordBefore(at)
	keyword, _ := t.wordBefore(start)
	return keyword == "function" || strings.HasSuffix(strings.TrimSpace(t.Text[max(at-longestDecoration, 0):at]), "()")
}

// closingBrace returns where the brace at an offset is closed, or the limit.
func (t *Text) closingBrace(at, limit int) int {
	for depth := 0; at < limit; at++ {
		switch t.Text[at] {
		case '{':
			depth++
		case '}':
			depth--
		}
		if depth == 0 {
			break
		}
	}
	return at
}

// isScriptPath reports whether a $0 is used as scripts use their own path, as in dirname "$0".
func (t *Text) isScriptPath(ref Ref) bool {
	if t.Written(ref) != "$0" || t.Setting(ref) == InProse {
		return false
	}
	lead := trimEnd(words(t.lineBefore(ref.Start)), isOption)
	return endsWith(lead, "dirname", "basename", "readlink", "realpath", "usage")
}

func isOption(word string) bool { return len(word) > 1 && word[0] == '-' }

// mayBeParameter reports whether a query could bind a value where a $1 stands. It cannot bind a table, or within quotes.
func (t *Text) mayBeParameter(ref Ref) bool {
	isInString := t.byteAt(ref.End) == '\'' && t.byteAt(ref.Start-1) == '\''
	return !isInString && !hasAny([]string{t.leadWord(ref.Start)}, "from", "join", "into", "update", "table")
}

// isBoundParameter reports whether a $1 is in a query to which a program passes values.
func (t *Text) isBoundParameter(ref Ref) bool {
	if setting := t.Setting(ref); setting == InProse || setting == InShell || setting == InMarkdown {
		return false
	}
	before, after := t.lineBefore(ref.Start), t.lineAfter(ref.End)
	if !strings.Contains(before, "WHERE ") && !strings.Contains(before, "VALUES") && !strings.Contains(before, "SET ") {
		return false
	}
	isCalled := strings.Contains(strings.ToLower(before), "query(") || strings.Contains(after, `",`) || strings.Contains(after, `',`)
	return isCalled && t.mayBeParameter(ref)
}

// readsPositions tells a program from data, in which a $1 is likelier to be an argument or a price.
func (t *Text) readsPositions(block *syntax.Code, ref Ref) bool {
	isData := slices.Contains([]string{"json", "yaml", "yml", "toml", "xml", "html", "csv", "mermaid", "diff"}, block.Language)
	return !isData && !t.followsCommentSign(ref)
}

func (t *Text) followsCommentSign(ref Ref) bool {
	line := t.lineBefore(ref.Start)
	// After a quote the sign may be part of a string, as in awk '/^# / {print $2}'.
	before, _, found := strings.Cut(line, "# ")
	if !found {
		before, _, found = strings.Cut(line, "// ")
	}
	return found && strings.Count(before, "'")%2 == 0 && strings.Count(before, `"`)%2 == 0
}

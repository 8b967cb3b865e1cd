package syntax

import (
	"errors"
	"strings"
	"unicode/utf8"

	shell "mvdan.cc/sh/v3/syntax"

	"github.com/plugfest/plugfest/internal/diag"
)

// Past this size a command is not parsed: the parser recurses without a limit.
const maxShellSize = 32 << 10

// A Script is a shell command line, reduced to what checks need. Offsets are
// bytes of the command's text.
type Script struct {
	Calls [][]Word
	Uses  []VariableUse
}

// A Word is one argument, with quotes removed and each variable as ${NAME}.
type Word struct {
	Text       string
	Start, End int
	Computed   bool // holds a substitution or a pattern, so its value is unknown
}

// A VariableUse is one expansion of a variable.
type VariableUse struct {
	Name       string
	Start, End int
	Splits     bool // unquoted in an argument, so a space in its value splits it
	Guarded    bool // has a fallback, or is one
}

// ParseShell parses a command line as Bash would.
func ParseShell(command string) (*Script, error) {
	script := &Script{}
	if len(command) > maxShellSize {
		return script, nil
	}
	file, err := shell.NewParser().Parse(strings.NewReader(maskPlaceholders(command)), "")
	if parseErr := (shell.ParseError{}); errors.As(err, &parseErr) {
		return nil, errors.New(parseErr.Text)
	} else if err != nil {
		return nil, err
	}
	splits, fallbacks := map[*shell.ParamExp]bool{}, 0
	shell.Walk(file, func(node shell.Node) bool {
		switch node := node.(type) {
		case *shell.CallExpr:
			script.addCall(node, splits)
		case *shell.ParamExp:
			if node.Param == nil {
				break
			}
			start, end := int(node.Pos().Offset()), int(node.End().Offset())
			script.Uses = append(script.Uses, VariableUse{node.Param.Value, start, end, splits[node], node.Exp != nil || start < fallbacks})
			fallbacks = max(fallbacks, end)
		}
		return true
	})
	return script, nil
}

func (s *Script) addCall(call *shell.CallExpr, splits map[*shell.ParamExp]bool) {
	var words []Word
	for _, arg := range call.Args {
		word := Word{Start: int(arg.Pos().Offset()), End: int(arg.End().Offset())}
		word.add(arg.Parts, false)
		words = append(words, word)
		for _, part := range arg.Parts {
			if use, ok := part.(*shell.ParamExp); ok {
				splits[use] = true
			}
		}
	}
	if words != nil {
		s.Calls = append(s.Calls, words)
	}
}

func (w *Word) add(parts []shell.WordPart, quoted bool) {
	for _, part := range parts {
		switch part := part.(type) {
		case *shell.Lit:
			if quoted {
				w.Text += unescapeQuoted(part.Value)
				break
			}
			w.Text += strings.ReplaceAll(part.Value, `\ `, " ")
			w.Computed = w.Computed || strings.ContainsAny(part.Value, "*?")
		case *shell.SglQuoted:
			w.Text += part.Value
		case *shell.DblQuoted:
			w.add(part.Parts, true)
		case *shell.ParamExp:
			if part.Param == nil || part.Exp != nil || part.Repl != nil || part.Slice != nil {
				w.Computed = true
				break
			}
			w.Text += "${" + part.Param.Value + "}"
		default:
			w.Computed = true
		}
	}
}

// unescapeQuoted removes the backslashes that escape a character inside double quotes.
func unescapeQuoted(text string) string {
	if !strings.Contains(text, `\`) {
		return text
	}
	return strings.NewReplacer(`\\`, `\`, `\"`, `"`, `\$`, "$", "\\`", "`").Replace(text)
}

// maskPlaceholders turns the placeholders that clients replace before the shell
// runs, ${user_config.key} and ${/}, into valid text of the same length.
func maskPlaceholders(command string) string {
	return strings.NewReplacer("${user_config.", "${user_config_", "${/}", "/.//", "${env:", "${env_").Replace(command)
}

// QuoteShell returns text as one word for a POSIX shell.
func QuoteShell(text string) string {
	if text != "" && strings.Trim(text, "abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ0123456789_-./:@%+,") == "" {
		return text
	}
	return "'" + strings.ReplaceAll(text, "'", `'\''`) + "'"
}

// SubSpan maps a range of a JSON string's content back to its file. For a value
// that was not parsed from JSON it returns the whole span.
func (v *Value) SubSpan(start, end int) diag.Span {
	raw := v.Span.Text()
	if !strings.HasPrefix(raw, `"`) {
		return v.Span
	}
	if len(raw) == len(v.Text)+2 { // it has no escapes
		return v.Span.File.Span(v.Span.Start+1+min(start, len(v.Text)), v.Span.Start+1+min(end, len(v.Text)))
	}
	// Each call counts from the string's start, which is too slow for the many parts of a long one.
	const longestCounted = 4 << 10
	if len(raw) > longestCounted {
		return v.Span
	}
	offset := func(want int) int {
		i := 1
		for done := 0; done < want && done < len(v.Text) && i < len(raw)-1; {
			r, size := utf8.DecodeRuneInString(v.Text[done:])
			done += size
			switch {
			case strings.HasPrefix(raw[i:], `\u`) && r > 0xffff:
				i += 12
			case strings.HasPrefix(raw[i:], `\u`):
				i += 6
			case raw[i] == '\\':
				i += 2
			default:
				_, size = utf8.DecodeRuneInString(raw[i:])
				i += size
			}
		}
		return v.Span.Start + min(i, len(raw)-1)
	}
	return v.Span.File.Span(offset(start), offset(end))
}

package syntax

import (
	"errors"
	"strings"

	shell "mvdan.cc/sh/v3/syntax"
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
	splits := map[*shell.ParamExp]bool{}
	lastEnd := 0 // a variable that starts before it is inside another's fallback
	shell.Walk(file, func(node shell.Node) bool {
		switch node := node.(type) {
		case *shell.CallExpr:
			script.addCall(node, splits)
		case *shell.ParamExp:
			if node.Param == nil {
				break
			}
			start, end := int(node.Pos().Offset()), int(node.End().Offset())
			script.Uses = append(script.Uses, VariableUse{
				Name: node.Param.Value, Start: start, End: end, Splits: splits[node], Guarded: node.Exp != nil || start < lastEnd,
			})
			lastEnd = max(lastEnd, end)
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
				w.Text += unescapeShell(part.Value, inDoubleQuotes)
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

// maskPlaceholders turns the placeholders that clients replace before the shell
// runs, ${user_config.key}, ${/} and ${env:NAME}, into valid text of the same length.
func maskPlaceholders(command string) string {
	command = strings.ReplaceAll(command, "${user_config.", "${user_config_")
	command = strings.ReplaceAll(command, "${/}", "/.//")
	return strings.ReplaceAll(command, "${env:", "${env_")
}

// QuoteShell returns text as one word for a POSIX shell.
func QuoteShell(text string) string {
	if text != "" && strings.Trim(text, "abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ0123456789_-./:@%+,") == "" {
		return text
	}
	return "'" + strings.ReplaceAll(text, "'", `'\''`) + "'"
}

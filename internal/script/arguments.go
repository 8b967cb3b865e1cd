package script

import (
	"slices"
	"strings"

	"github.com/plugfest/plugfest/internal/syntax"
	"github.com/plugfest/plugfest/internal/target/read/program"
)

// argumentSeparator joins a script's arguments, since a setting must be comparable.
const argumentSeparator = "\x00"

// startedWith returns the setting of a script that is given some arguments.
func (s setting) startedWith(args []program.Argument) setting {
	s.arguments = ""
	for _, arg := range args {
		s.arguments += argumentSeparator + arg.Text
	}
	return s
}

// given returns the setting of code that runs only if one of some words is among the script's arguments.
func (s setting) given(words []string) setting {
	isPassed := func(word string) bool {
		return strings.Contains(s.arguments+argumentSeparator, argumentSeparator+word+argumentSeparator)
	}
	// A word that is no flag may be the default, and a flag may be passed with its value.
	mayHold := func(word string) bool { return isOperand(word) || strings.Contains(s.arguments, word) }
	switch {
	case slices.ContainsFunc(words, isPassed):
		s.modal = false
	case len(words) > 0 && !slices.ContainsFunc(words, mayHold) && !strings.Contains(s.arguments, Unknown):
		// The client never sees what happens here.
		s.stdout, s.stderr = syntax.Elsewhere, syntax.Elsewhere
		s.exitCounts, s.failureCounts = false, false
	}
	return s
}

// demandedArguments returns the words of which a condition of Python or JavaScript needs one among the arguments, or nil.
func demandedArguments(condition []token) []string {
	if !condition[0].is("if", "elif", "else") || !hasWord(condition, "argv") {
		return nil
	}
	if hasWord(condition, "not", "!", "or", "|", "?", "<", "-", "is", "false", "False", "indexOf", "count") {
		return nil
	}
	var words []string
	for _, conjunct := range split(withoutKeywords(condition), "and") {
		for _, part := range split(conjunct, "&") {
			if hasWord(part, "argv") {
				words = append(words, stringsOf(part)...)
			}
		}
	}
	return words
}

// withoutKeywords returns the expression of a condition, without the brackets that JavaScript puts around it.
func withoutKeywords(condition []token) []token {
	for len(condition) > 0 && condition[0].is("if", "elif", "else") {
		condition = condition[1:]
	}
	if startsWith(condition, "(") && closing(condition, 0) >= max(len(condition)-2, 1) {
		return condition[1:closing(condition, 0)]
	}
	return condition
}

func stringsOf(tokens []token) []string {
	var texts []string
	for _, t := range tokens {
		if t.kind == stringToken {
			texts = append(texts, t.text)
		}
	}
	return texts
}

// takesArguments reports whether a file of Python or JavaScript looks at its arguments.
func (c *codeReader) takesArguments() bool {
	return slices.ContainsFunc([]string{"argv", "argparse", "parseArgs", "click", "typer"}, func(word string) bool { return c.mentions[word] > 0 })
}

// isPosition reports whether a variable of the shell is one argument, such as $1.
func isPosition(name string) bool { return name != "" && name[0] >= '1' && name[0] <= '9' }

package plugin

import (
	"iter"
	"strings"
)

// Meaning is what a variable stands for, whichever client's spelling it has.
type Meaning int

// The meanings.
const (
	Environment Meaning = iota
	Root                // the plugin's folder
	Data                // a folder that survives updates
	Project             // the user's working folder
	SkillDir            // the folder of the skill that mentions it
	UserOption
	Separator // between the parts of a path
)

// RootVariable stands for the plugin's folder in a text that is between two clients' spellings.
const RootVariable = "${PLUGIN_ROOT}"

// A Spelling is one client's name for a variable. Each target declares its own,
// and spellings.go is generated from them all.
type Spelling struct {
	Name    string
	Meaning Meaning
	// Exported says that the client puts it into the environment of a hook or server, where a script can read it.
	Exported bool
	// Widespread says that other programs use the name too, so in prose it may not be the client's.
	Widespread bool
}

// MeaningOf classifies a variable by its name, in any client's spelling.
func MeaningOf(name string) Meaning {
	if strings.HasPrefix(name, optionPrefix) {
		return UserOption
	}
	return spelledMeaning(name)
}

const optionPrefix = "user_config."

// A Variable is one ${NAME}, ${NAME:-default} or $NAME in a text.
type Variable struct {
	Name       string // for a user option, its key
	Meaning    Meaning
	Default    string
	HasDefault bool
	Braced     bool
	Start, End int
}

// Variables yields the variables of a text.
func Variables(text string) iter.Seq[Variable] {
	return func(yield func(Variable) bool) {
		for at := 0; ; {
			i := strings.IndexByte(text[at:], '$')
			if i < 0 {
				return
			}
			v, ok := VariableAt(text, at+i)
			at += i + 1
			if !ok {
				continue
			}
			at = v.End
			if !yield(v) {
				return
			}
		}
	}
}

// VariableAt returns the variable whose dollar sign is at start, if there is one.
func VariableAt(text string, start int) (Variable, bool) {
	v, rest := Variable{Start: start}, text[start+1:]
	rest, v.Braced = strings.CutPrefix(rest, "{")
	if !v.Braced {
		v.Name = rest[:nameLength(rest, "")]
		v.End, v.Meaning = start+1+len(v.Name), MeaningOf(v.Name)
		return v, v.Name != ""
	}
	rest = strings.TrimPrefix(rest, "env:")
	v.Name = rest[:nameLength(rest, "./")]
	rest = rest[len(v.Name):]
	if fallback, ok := strings.CutPrefix(rest, ":-"); ok {
		const longestDefault = 512 // which keeps a text full of open braces linear
		end := max(ClosingBrace(fallback[:min(len(fallback), longestDefault)]), 0)
		v.Default, v.HasDefault, rest = fallback[:end], true, fallback[end:]
	}
	v.End, v.Meaning = len(text)-len(rest)+1, MeaningOf(v.Name)
	v.Name = strings.TrimPrefix(v.Name, optionPrefix)
	return v, v.Name != "" && strings.HasPrefix(rest, "}") && (v.Meaning != Environment || !strings.ContainsAny(v.Name, "./"))
}

func nameLength(text, also string) int {
	for i := range len(text) {
		c := text[i]
		isLetter := c|0x20 >= 'a' && c|0x20 <= 'z'
		isLaterDigit := i > 0 && c >= '0' && c <= '9'
		if !isLetter && !isLaterDigit && c != '_' && strings.IndexByte(also, c) < 0 {
			return i
		}
	}
	return len(text)
}

// ClosingBrace returns where a text closes a brace that was opened before it, or -1. Like the clients, it knows no quotes.
func ClosingBrace(text string) int {
	depth := 0
	for i := range len(text) {
		switch text[i] {
		case '{':
			depth++
		case '}':
			depth--
		}
		if depth < 0 {
			return i
		}
	}
	return -1
}

// Expand replaces each variable for which replace returns true.
func Expand(text string, replace func(Variable) (string, bool)) string {
	var out strings.Builder
	done := 0
	for v := range Variables(text) {
		if with, ok := replace(v); ok {
			out.WriteString(text[done:v.Start])
			out.WriteString(with)
			done = v.End
		}
	}
	if done == 0 {
		return text
	}
	return out.String() + text[done:]
}

// Uses reports whether a text has a variable with that meaning.
func Uses(text string, meaning Meaning) bool {
	for v := range Variables(text) {
		if v.Meaning == meaning {
			return true
		}
	}
	return false
}

// CutRoot returns the path that follows a leading root variable.
func CutRoot(text string) (rel string, ok bool) {
	for v := range Variables(text) {
		if v.Start != 0 || v.Meaning != Root {
			break
		}
		rest := Expand(text[v.End:], func(v Variable) (string, bool) { return "/", v.Meaning == Separator })
		return strings.TrimLeft(rest, "/"), rest == "" || rest[0] == '/'
	}
	return "", false
}

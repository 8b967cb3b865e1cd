package pattern

import (
	"fmt"
	"regexp/syntax"
	"strings"
	"unicode"
)

// Dialect is how one engine spells the few things that engines disagree on.
type Dialect struct {
	End  string // the very end of the text
	Rune string // a fmt verb that writes any code point
}

// Source prints the pattern for another engine, in printable ASCII with no
// quote, backquote or bare slash, so that it fits any raw literal.
func (p *Pattern) Source(dialect Dialect) string {
	w := printer{Dialect: dialect}
	w.print(p.tree)
	return w.String()
}

type printer struct {
	Dialect
	strings.Builder
}

func (w *printer) print(re *syntax.Regexp) {
	switch re.Op {
	case syntax.OpLiteral:
		for _, r := range re.Rune {
			w.literal(r, re.Flags&syntax.FoldCase != 0)
		}
	case syntax.OpCharClass, syntax.OpNoMatch:
		w.class(re.Rune)
	case syntax.OpAnyChar:
		w.class([]rune{0, unicode.MaxRune})
	case syntax.OpAnyCharNotNL:
		w.WriteString(`[^\n]`)
	case syntax.OpBeginText:
		w.WriteString("^")
	case syntax.OpEndText:
		w.WriteString(w.End)
	case syntax.OpWordBoundary:
		w.WriteString(`\b`)
	case syntax.OpNoWordBoundary:
		w.WriteString(`\B`)
	case syntax.OpCapture:
		w.print(re.Sub[0])
	case syntax.OpConcat:
		for _, sub := range re.Sub {
			w.print(sub)
		}
	case syntax.OpAlternate:
		w.group(re.Sub)
	case syntax.OpStar, syntax.OpPlus, syntax.OpQuest, syntax.OpRepeat:
		w.repeat(re)
	default:
		w.group(nil)
	}
}

func (w *printer) group(choices []*syntax.Regexp) {
	w.WriteString("(?:")
	for i, choice := range choices {
		if i > 0 {
			w.WriteByte('|')
		}
		w.print(choice)
	}
	w.WriteByte(')')
}

func (w *printer) repeat(re *syntax.Regexp) {
	sub := re.Sub[0]
	if sub.Op == syntax.OpCharClass || sub.Op == syntax.OpAlternate || sub.Op == syntax.OpLiteral && len(sub.Rune) == 1 {
		w.print(sub)
	} else {
		w.group(re.Sub)
	}
	switch {
	case re.Op == syntax.OpStar:
		w.WriteByte('*')
	case re.Op == syntax.OpPlus:
		w.WriteByte('+')
	case re.Op == syntax.OpQuest:
		w.WriteByte('?')
	case re.Max == re.Min:
		fmt.Fprintf(w, "{%d}", re.Min)
	case re.Max < 0:
		fmt.Fprintf(w, "{%d,}", re.Min)
	default:
		fmt.Fprintf(w, "{%d,%d}", re.Min, re.Max)
	}
}

func (w *printer) literal(r rune, fold bool) {
	if fold {
		w.class(Folded(r))
	} else {
		w.rune(r, "")
	}
}

// Folded returns r in every case, as pairs of bounds. Go's parser turns a class such as [Tt] into one folded letter.
func Folded(r rune) []rune {
	ranges := []rune{r, r}
	for other := unicode.SimpleFold(r); other != r; other = unicode.SimpleFold(other) {
		ranges = append(ranges, other, other)
	}
	return ranges
}

func (w *printer) class(ranges []rune) {
	w.WriteByte('[')
	if len(ranges) == 0 {
		w.WriteByte('^')
		ranges = []rune{0, unicode.MaxRune}
	}
	for i := 0; i < len(ranges); i += 2 {
		w.rune(ranges[i], "-")
		if ranges[i+1] != ranges[i] {
			w.WriteByte('-')
			w.rune(ranges[i+1], "-")
		}
	}
	w.WriteByte(']')
}

func (w *printer) rune(r rune, alsoSpecial string) {
	switch {
	case strings.ContainsRune(`\^$.*+?()[]{}|/`+alsoSpecial, r):
		w.WriteString(`\` + string(r))
	case r > '~':
		fmt.Fprintf(w, w.Rune, r)
	case r < ' ' || strings.ContainsRune("\"'`", r):
		fmt.Fprintf(w, `\x%02x`, r)
	default:
		w.WriteRune(r)
	}
}

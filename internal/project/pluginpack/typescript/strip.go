// Package typescript turns the TypeScript that configuration files use into
// JavaScript, for a Node.js that cannot. It erases types and writes enums as
// objects. What it does not know (namespaces, the typed members of classes,
// overloads) it leaves for Node.js to report as a syntax error.
package typescript

import (
	"slices"
	"strings"
)

type stripper struct {
	tokens    []token
	output    []string // each token's text in the result
	imports   []int    // the index of each import statement
	typeLists map[int]int
	depth     int
}

// Strip returns source without its types. Every line keeps its number.
func Strip(source string) (string, error) {
	tokens, err := scan(source)
	if err != nil {
		return "", err
	}
	s := &stripper{tokens: tokens, output: make([]string, len(tokens)), typeLists: map[int]int{}}
	for i, t := range tokens {
		s.output[i] = source[t.start:t.end]
	}
	s.walk(1, len(tokens))
	s.dropUnusedImports()
	var out strings.Builder
	copied := 0
	for i, t := range tokens {
		out.WriteString(source[copied:t.start] + s.output[i])
		copied = t.end
	}
	return out.String() + source[copied:], nil
}

func (s *stripper) token(i int) token {
	if i <= none || i >= len(s.tokens) {
		return token{}
	}
	return s.tokens[i]
}

func (s *stripper) is(i int, texts ...string) bool {
	return s.token(i).kind != literal && slices.Contains(texts, s.token(i).text)
}

// erase blanks the tokens from start up to end, and returns where to go on.
func (s *stripper) erase(start, end int) int {
	for i := start; i < min(end, len(s.tokens)); i++ {
		s.output[i] = strings.Repeat("\n", strings.Count(s.tokens[i].text, "\n"))
	}
	return max(start, end)
}

// walk strips the tokens between two brackets.
func (s *stripper) walk(i, end int) {
	inParentheses, declaring := s.is(i-1, "("), false
	afterValue := false
	for i < end {
		t := s.tokens[i]
		if next := s.eraseAt(i, afterValue); next > i {
			i = next
			continue
		}
		switch {
		case s.is(i, "const", "let", "var"):
			declaring = true
		case s.is(i, ";"):
			declaring = false
		}
		next := i + 1
		if t.opens() {
			s.walk(i+1, t.closer)
			next = t.closer + 1
		}
		isBinding := s.is(i-1, "const", "let", "var") && !s.is(i-2, "as", ".") ||
			s.is(i-1, ",") && declaring || inParentheses && s.is(i-1, "(", ",", "...")
		wasAfterValue := afterValue
		afterValue = s.token(next-1).endsValue() || t.kind == word && s.is(i-1, ".", "?.")
		if s.is(i, "(") {
			next = s.eraseReturnType(i, next, wasAfterValue)
		} else if isBinding && s.skipBinding(i) == next {
			next = s.eraseAnnotation(next)
		}
		i = next
	}
}

// eraseAt erases whatever TypeScript starts at i, and returns the index after it.
func (s *stripper) eraseAt(i int, afterValue bool) int {
	t := s.tokens[i]
	switch {
	case afterValue && !t.startsLine && s.is(i, "as", "satisfies") && !s.is(i-1, "function"):
		return s.erase(i, s.skipType(i+1))
	case afterValue && s.is(i, "!") && s.tokens[i-1].end == t.start:
		return s.erase(i, i+1)
	case s.is(i, "<"):
		if end := s.skipTypeList(i); !afterValue || s.is(end, "(", ";") {
			return s.erase(i, end)
		}
	case t.kind == word && (t.startsLine || i == 1 || s.is(i-1, ";", "{", "}")):
		return s.eraseStatement(i)
	}
	return i
}

func (s *stripper) eraseAnnotation(i int) int {
	colon := i
	if s.is(i, "?", "!") && s.is(i+1, ":", ",", ")") {
		colon++
	}
	return s.erase(i, max(colon, s.skipTypeAfter(colon, ":")))
}

// eraseReturnType needs the body that follows, to tell a type from the rest of "a ? f(x) : y".
func (s *stripper) eraseReturnType(open, i int, named bool) int {
	end := s.skipTypeAfter(i, ":")
	if s.is(end, "{") || s.is(end, "=>") && (!named || s.is(open-1, "async", ">")) {
		return s.erase(i, end)
	}
	return i
}

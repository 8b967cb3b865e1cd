package typescript

import "github.com/plugfest/plugfest/internal/syntax"

// Each skip function takes the index where something may start, and returns the
// index after it, or none. Given none, it returns none.
const none = 0

func (s *stripper) skipType(i int) int {
	if s.depth++; s.depth > syntax.MaxDepth {
		i = none
	}
	defer func() { s.depth-- }()
	if s.is(i, "|", "&") {
		i++
	}
	for i = s.skipOperand(i); s.is(i, "|", "&"); {
		i = s.skipOperand(i + 1)
	}
	switch {
	case s.token(i).startsLine:
	case s.is(i, "is"):
		return s.skipType(i + 1)
	case s.is(i, "extends"):
		if i = s.skipType(i + 1); s.is(i, "?") {
			return s.skipTypeAfter(s.skipType(i+1), ":")
		}
	}
	return i
}

func (s *stripper) skipTypeAfter(i int, lead string) int {
	if !s.is(i, lead) {
		return none
	}
	return s.skipType(i + 1)
}

func (s *stripper) skipOperand(i int) int {
	for s.is(i, "keyof", "typeof", "readonly", "infer", "unique", "asserts", "new", "import", "-") {
		i++
	}
	if s.is(i, "<") {
		i = s.skipTypeList(i)
	}
	switch t := s.token(i); {
	case t.text == "(" && t.opens() && s.is(t.closer+1, "=>") && s.looksLikeParameters(i):
		return s.skipType(t.closer + 2)
	case t.opens():
		i = t.closer + 1
	case t.kind == punctuation:
		return none
	default:
		i++
	}
	for !s.token(i).startsLine {
		switch t := s.token(i); {
		case t.text == "${" && t.opens():
			i = t.closer + 2
		case t.text == "[" && t.opens():
			i = t.closer + 1
		case t.text == ".":
			i += 2
		case t.text == "<":
			next := s.skipTypeList(i)
			if next == none {
				return i
			}
			i = next
		default:
			return i
		}
	}
	return i
}

// looksLikeParameters tells "(a: T) => U" from a bracketed return type that an arrow follows.
func (s *stripper) looksLikeParameters(open int) bool {
	return s.is(open+1, ")", "...") || s.is(s.skipBinding(open+1), ":", "?", ",", ")")
}

// skipTypeList skips type arguments or parameters, from their "<".
func (s *stripper) skipTypeList(i int) (end int) {
	if end, tried := s.typeLists[i]; tried { // else "a<b<c<" is tried again at each "<"
		return end
	}
	defer func(start int) { s.typeLists[start] = end }(i)
	for s.is(i, "<", ",") && !s.is(i+1, ">") {
		if s.is(i+1, "const") && s.token(i+2).kind == word {
			i++
		}
		if i = s.skipType(i + 1); s.is(i, "=") {
			i = s.skipType(i + 1)
		}
	}
	if s.is(i, ",") {
		i++
	}
	if !s.is(i, ">") {
		return none
	}
	return i + 1
}

// skipBinding skips a name or a destructuring pattern.
func (s *stripper) skipBinding(i int) int {
	switch t := s.token(i); {
	case t.opens() && t.text != "(":
		return t.closer + 1
	case t.kind == word:
		return i + 1
	}
	return none
}

package typescript

import "strconv"

// eraseStatement handles the statements that are TypeScript's own, and the
// imports and exports, whose "as" is not a cast.
func (s *stripper) eraseStatement(start int) int {
	i := start
	if s.is(i, "export") {
		i++
	}
	named := s.token(i+1).kind == word && !s.token(i+1).startsLine
	switch {
	case s.is(i, "import") && !s.is(i+1, "(", ".", ":"), i > start && s.is(i, "{", "*"), i > start && s.is(i, "type") && !named:
		return s.moduleStatement(start)
	case s.is(i, "type") && named && s.is(i+2, "=", "<"):
		return s.erase(start, s.skipTypeAfter(max(i+2, s.skipTypeList(i+2)), "="))
	case s.is(i, "declare") && s.is(i+1, "const", "let", "var"):
		return s.erase(start, s.skipTypeAfter(i+3, ":"))
	case s.is(i, "interface") && named:
		body := max(i+2, s.skipTypeList(i+2))
		for s.is(body, "extends", ",") {
			body = s.skipType(body + 1)
		}
		return s.erase(start, s.skipBinding(body))
	case s.is(i, "declare") && s.is(i+1, "global"):
		return s.erase(start, s.skipBinding(i+2))
	case s.is(i, "declare") && s.is(i+1, "module", "namespace"):
		return s.erase(start, s.skipBinding(i+3))
	case s.is(i, "const") && s.is(i+1, "enum") && s.token(i+3).opens():
		return s.rewriteEnum(s.erase(i, i+1))
	case s.is(i, "enum") && named && s.token(i+2).opens():
		return s.rewriteEnum(i)
	}
	return start
}

func (s *stripper) moduleStatement(start int) int {
	end := start + 1
	for s.is(end, "*", ",") || s.token(end).kind == word && !s.is(end, "from") {
		end++
	}
	if list := s.token(end); list.text == "{" && list.opens() {
		s.eachSpecifier(end, func(first, last int) bool { return s.is(first, "type") && (last-first)%2 == 1 })
		end = list.closer + 1
	}
	if s.is(end, "from") {
		end++
	}
	if s.token(end).kind == literal {
		end++
	}
	if s.is(start+1, "type") && !s.is(start+2, "from", ",") {
		return s.erase(start, end)
	}
	if s.is(start, "import") {
		s.imports = append(s.imports, start)
	}
	return end
}

// eachSpecifier erases those items of a braced list that drop picks.
func (s *stripper) eachSpecifier(open int, drop func(first, last int) bool) {
	closer := s.tokens[open].closer
	for first, i := open+1, open+1; i <= closer; i++ {
		if i == closer || s.is(i, ",") {
			if i > first && drop(first, i-1) {
				s.erase(first, min(i+1, closer))
			}
			first = i + 1
		}
	}
}

// dropUnusedImports removes names that only types used: the module may not
// export them at run time, or may not be installed at all.
func (s *stripper) dropUnusedImports() {
	uses := map[string]int{}
	for i, text := range s.output {
		if s.tokens[i].kind == word {
			uses[text]++
		}
	}
	for _, start := range s.imports {
		open := start + 1
		if s.is(open+1, ",") && !s.is(open, "{") {
			open += 2
		}
		if !s.is(open, "{") || !s.token(open).opens() {
			continue
		}
		used := open > start+1
		s.eachSpecifier(open, func(_, last int) bool {
			unused := s.output[last] == "" || uses[s.output[last]] == 1
			used = used || !unused
			return unused
		})
		if !used {
			s.erase(start, s.tokens[open].closer+3)
		}
	}
}

// rewriteEnum writes "enum E {A, B = 5}" as "const E = {A: 0, B: 5}".
func (s *stripper) rewriteEnum(i int) int {
	s.output[i], s.output[i+1] = "const", s.output[i+1]+" ="
	closer, number := s.tokens[i+2].closer, 0
	for i += 3; i < closer; i++ {
		switch {
		case !s.is(i-1, "{", ","):
			i = max(i, s.tokens[i].closer)
		case s.is(i+1, "="):
			s.output[i+1] = ":"
			number, _ = strconv.Atoi(s.token(i + 2).text)
			number++
		default:
			s.output[i] += ": " + strconv.Itoa(number)
			number++
		}
	}
	s.output[closer] += ";"
	return closer + 1
}

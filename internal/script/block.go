package script

import (
	"slices"

	"github.com/plugfest/plugfest/internal/syntax"
)

// A statement of Python or JavaScript has some tokens, and the blocks that stand within or below them.
type statement struct {
	tokens []token
	blocks [][]*statement
}

// pythonBlock takes the statements that are indented as far as the first, and returns the tokens after them.
func pythonBlock(tokens []token, depth int) (block []*statement, rest []token) {
	indent := tokens[0].indent
	for len(tokens) > 0 && tokens[0].indent >= indent {
		line := logicalLine(tokens)
		tokens = tokens[len(line):]
		if line[len(line)-1].is(":") && len(tokens) > 0 && tokens[0].indent > indent && depth < syntax.MaxDepth {
			var body []*statement
			body, tokens = pythonBlock(tokens, depth+1)
			block = append(block, &statement{tokens: line, blocks: [][]*statement{body}})
			continue
		}
		block = append(block, pythonLine(line)...)
	}
	return block, tokens
}

func logicalLine(tokens []token) []token {
	depth := 0
	for i, t := range tokens {
		if i > 0 && depth == 0 && t.indent >= 0 {
			return tokens[:i]
		}
		depth += t.nesting()
	}
	return tokens
}

// pythonLine returns the statements of a line that has no block below it.
func pythonLine(line []token) []*statement {
	var head []token
	if line[0].is("if", "elif", "else", "for", "while", "try", "except", "finally", "with", "def", "class", "case") {
		head = split(line, ":")[0]
		line = line[min(len(head)+1, len(line)):]
	}
	var simple []*statement
	for _, part := range split(line, ";") {
		simple = append(simple, &statement{tokens: part})
	}
	if head == nil {
		return simple
	}
	return []*statement{{tokens: head, blocks: [][]*statement{simple}}}
}

// javaScriptBlock takes the statements up to a closing brace, and returns the tokens after it.
func javaScriptBlock(tokens []token, depth int) (block []*statement, rest []token) {
	for len(tokens) > 0 {
		switch {
		case tokens[0].is("}"):
			return block, tokens[1:]
		case tokens[0].is(";"):
			tokens = tokens[1:]
		default:
			var next *statement
			next, tokens = javaScriptStatement(tokens, depth)
			block = append(block, next)
		}
	}
	return block, nil
}

func javaScriptStatement(tokens []token, depth int) (s *statement, rest []token) {
	// The statement shares the file's tokens until a block within it makes them differ.
	all := tokens
	s = &statement{}
	brackets := 0
	for len(tokens) > 0 {
		next := tokens[0]
		if brackets == 0 && len(s.tokens) > 0 && endsBefore(s.tokens, next) {
			break
		}
		tokens = tokens[1:]
		if next.is("{") && opensBlock(s.tokens) && depth < syntax.MaxDepth {
			var body []*statement
			body, tokens = javaScriptBlock(tokens, depth+1)
			s.blocks = append(s.blocks, body)
			s.tokens = append(s.tokens, token{kind: wordToken, text: Unknown, start: next.start, end: next.end})
			if brackets == 0 {
				break
			}
			continue
		}
		brackets += next.nesting()
		if s.blocks == nil {
			taken := len(s.tokens) + 1
			s.tokens = all[:taken:taken]
		} else {
			s.tokens = append(s.tokens, next)
		}
	}
	return s, tokens
}

// opensBlock reports whether a brace after some tokens starts statements, and no object.
func opensBlock(before []token) bool {
	if len(before) == 0 || before[len(before)-1].is(")", "=>", "else", "try", "catch", "finally", "do") {
		return true
	}
	// What is left is a class, or a function with the type of its result.
	return before[len(before)-1].kind == wordToken && slices.ContainsFunc(before[:min(3, len(before))], func(t token) bool {
		return t.is("class", "function")
	})
}

// endsBefore reports whether a statement, whose brackets are closed, ends before a token.
func endsBefore(tokens []token, next token) bool {
	last := tokens[len(tokens)-1]
	if next.is(";", "}") || tokens[0].is("case", "default") && last.is(":") {
		return true
	}
	isComplete := last.kind != markToken && !last.is("else") || last.is(")", "]", "}")
	if next.indent < 0 || next.kind == markToken || next.is("from") || !isComplete {
		return false
	}
	// A condition with no braces governs the next line.
	open := slices.IndexFunc(tokens[:min(3, len(tokens))], func(t token) bool { return t.is("(") })
	return !tokens[0].is("if", "else", "for", "while") || open < 0 || closing(tokens, open) != len(tokens)-1
}

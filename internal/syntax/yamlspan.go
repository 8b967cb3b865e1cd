package syntax

import (
	"strings"
	"unicode/utf8"

	"go.yaml.in/yaml/v4"

	"github.com/plugfest/plugfest/internal/diag"
)

// yamlSource recovers byte spans from the parser's nodes, which have only a
// starting line and a column in code points.
type yamlSource struct {
	block      diag.Span
	text       string // the file's text up to the block's end
	lineStarts []int
	// The last lookup, so that many nodes on one long line stay linear.
	line, column, at int
}

func newYAMLSource(block diag.Span) *yamlSource {
	s := &yamlSource{block: block, text: block.File.Text[:block.End], lineStarts: []int{block.Start}}
	for i, r := range block.Text() {
		i += block.Start
		if r == '\n' || r == '\u0085' || r == '\u2028' || r == '\u2029' || r == '\r' && !strings.HasPrefix(s.text[i:], "\r\n") {
			s.lineStarts = append(s.lineStarts, i+utf8.RuneLen(r))
		}
	}
	return s
}

func (s *yamlSource) offset(line, column int) int {
	if line < 1 || line > len(s.lineStarts) {
		return s.block.End
	}
	if line != s.line || column < s.column {
		s.line, s.column, s.at = line, 1, s.lineStarts[line-1]
	}
	for ; s.column < column && s.at < len(s.text); s.column++ {
		_, size := utf8.DecodeRuneInString(s.text[s.at:])
		s.at += size
	}
	return s.at
}

// scalarSpan covers a scalar with its quotes, anchor and tag.
func (s *yamlSource) scalarSpan(node *yaml.Node, start int) diag.Span {
	end, next := start, start
	for next < len(s.text) && (s.text[next] == '&' || s.text[next] == '!') {
		for next < len(s.text) && !isSpace(s.text[next]) {
			next++
		}
		end, next = next, s.skipSpace(next)
	}
	switch {
	case node.Style&(yaml.DoubleQuotedStyle|yaml.SingleQuotedStyle) != 0:
		end = s.afterQuoted(next)
	case isBlockScalar(node):
		header, _, _ := strings.Cut(s.text[next:], "\n")
		end = s.afterWords(next+len(strings.TrimRight(header, " \t\r")), node.Value)
	case node.Value != "":
		end = s.afterWords(next, node.Value)
	}
	return s.block.File.Span(start, end)
}

func (s *yamlSource) afterQuoted(i int) int {
	if i >= len(s.text) {
		return i
	}
	quote := s.text[i]
	for i++; i < len(s.text); i++ {
		switch {
		case quote == '"' && s.text[i] == '\\', quote == '\'' && strings.HasPrefix(s.text[i:], "''"):
			i++
		case s.text[i] == quote:
			return i + 1
		}
	}
	return len(s.text)
}

// afterWords follows value through the source, where only white space differs.
func (s *yamlSource) afterWords(i int, value string) int {
	for j := range len(value) {
		if isSpace(value[j]) {
			continue
		}
		next := s.skipSpace(i)
		if next == len(s.text) || s.text[next] != value[j] {
			break
		}
		i = next + 1
	}
	return i
}

// afterCloser steps over the bracket that ends a flow collection.
func (s *yamlSource) afterCloser(i int) int {
	rest := strings.TrimLeft(s.text[min(i, len(s.text)):], " \t\r\n,")
	if strings.HasPrefix(rest, "]") || strings.HasPrefix(rest, "}") {
		return len(s.text) - len(rest) + 1
	}
	return i
}

func (s *yamlSource) skipSpace(i int) int {
	for i < len(s.text) && isSpace(s.text[i]) {
		i++
	}
	return i
}

func isSpace(c byte) bool { return c == ' ' || c == '\n' || c == '\t' || c == '\r' }

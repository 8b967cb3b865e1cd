package qwen

import (
	"slices"
	"strconv"
	"strings"

	"github.com/plugfest/plugfest/internal/diag"
	"github.com/plugfest/plugfest/internal/syntax"
)

// A scanner is Qwen Code's fallback for frontmatter that is not sound YAML. It knows three shapes:
// "key: value" on one line, and under a bare "key:", either items or further pairs that are indented by two spaces.
type scanner struct {
	fields *syntax.Value
	// bare is the last key that had no value, until a list or an object takes it.
	bare         syntax.Member
	list, object *syntax.Member // that lines are being added to
}

func scan(block diag.Span) *syntax.Value {
	s := scanner{fields: &syntax.Value{Kind: syntax.Object, Span: block}}
	lines := meaningfulLines(block)
	for i, line := range lines {
		next := ""
		if i+1 < len(lines) {
			next = lines[i+1].Text()
		}
		s.take(line, next)
	}
	s.close(&s.list)
	s.close(&s.object)
	s.fields.Members = slices.DeleteFunc(s.fields.Members, func(m syntax.Member) bool { return m.Value.Kind == syntax.Null })
	return s.fields
}

// meaningfulLines returns the lines that are neither blank nor a comment.
func meaningfulLines(block diag.Span) []diag.Span {
	var lines []diag.Span
	start := block.Start
	for line := range strings.Lines(block.Text()) {
		if text := strings.TrimSpace(line); text != "" && text[0] != '#' {
			lines = append(lines, block.File.Span(start, start+len(strings.TrimRight(line, "\r\n"))))
		}
		start += len(line)
	}
	return lines
}

func (s *scanner) take(line diag.Span, next string) {
	const indent, bullet = "  ", "  - "
	text := syntax.Lossy(line.Text())
	if item, isItem := strings.CutPrefix(text, bullet); isItem {
		if s.list == nil {
			s.list = s.opened(syntax.Array, line)
		}
		s.list.Value.Append(scannedValue(item, line))
		return
	}
	s.close(&s.list)
	key, rest, isPair := strings.Cut(text, ":")
	pair := syntax.Member{Key: strings.TrimSpace(key), KeySpan: line, Value: scannedValue(rest, line)}
	if s.object != nil && strings.HasPrefix(text, indent) {
		s.object.Value.Set(pair.Key, pair.Value)
		return
	}
	s.close(&s.object)
	switch {
	case !isPair:
	case strings.TrimSpace(rest) != "":
		s.put(pair)
	default:
		s.bare = pair
		if strings.HasPrefix(next, indent) && !strings.HasPrefix(next, bullet) {
			s.object = s.opened(syntax.Object, line)
		}
	}
}

// opened returns an empty list or object under the bare key.
func (s *scanner) opened(kind syntax.Kind, at diag.Span) *syntax.Member {
	m := s.bare
	m.Value, s.bare = &syntax.Value{Kind: kind, Span: at}, syntax.Member{}
	return &m
}

func (s *scanner) close(open **syntax.Member) {
	if *open != nil {
		s.put(**open)
		*open = nil
	}
}

// put adds a field. Of two with one key, the last wins.
func (s *scanner) put(m syntax.Member) {
	if m.Key == "" {
		return // a list that belongs to no key
	}
	s.fields.Delete(m.Key)
	s.fields.Members = append(s.fields.Members, m)
}

func scannedValue(text string, at diag.Span) *syntax.Value {
	text = strings.TrimSpace(text)
	value := &syntax.Value{Kind: syntax.String, Text: text, Span: at}
	switch {
	case text == "true", text == "false":
		value.Kind = syntax.Bool
	case text == "null":
		value.Kind, value.Text = syntax.Null, ""
	case len(text) > 1 && text[0] == '"' && text[len(text)-1] == '"':
		value.Text = strings.ReplaceAll(strings.ReplaceAll(text[1:len(text)-1], `\"`, `"`), `\\`, `\`)
	case isNumber(text):
		value.Kind = syntax.Number
	}
	return value
}

// isNumber reports whether JavaScript reads a text as a finite number.
func isNumber(text string) bool {
	if strings.Trim(text, "0123456789+-.eE") == "" {
		_, err := strconv.ParseFloat(text, 64)
		return err == nil
	}
	_, err := strconv.ParseUint(text, 0, 64)
	return err == nil && !strings.Contains(text, "_")
}

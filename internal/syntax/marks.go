package syntax

import (
	"slices"
	"strings"

	"go.yaml.in/yaml/v4"

	"github.com/plugfest/plugfest/internal/diag"
)

// A Mark notes that a YAML value is written in a way on which the clients' parsers disagree.
type Mark uint16

// The marks, which form a set.
const (
	Merged      Mark = 1 << iota // it comes from a << key
	Unindented                   // quotes or brackets go on in a line that is no deeper than their key
	WrongTag                     // it does not fit its standard tag, as in !!int text
	LocalTag                     // it has a tag such as !mine
	BareTag                      // it has the tag !
	OddAnchor                    // its anchor has more than letters, digits, - and _, as in &amp;
	TabAfterEnd                  // a blank line after one of its quoted, bracketed or empty block values holds a tab
	TabLine                      // any other of its blank lines does
	Repeats                      // it is an inner object in which a key occurs twice
)

// LibYAML is what the parser of the Rust clients refuses, whatever it is asked to make of a text.
const LibYAML = OddAnchor | TabAfterEnd | TabLine

func (m Mark) describe(v *Value) *Error {
	at := v.Span
	switch {
	case m&Unindented != 0:
		return &Error{Span: at, Message: "invalid YAML: the value goes on in a line that is not indented", Hint: "indent its further lines"}
	case m&(TabAfterEnd|TabLine) != 0:
		return TabError(at)
	case m&Repeats != 0:
		repeat := v.Repeats()[0]
		key := QuoteYAML(diag.Clip(repeat.Key, 80))
		return &Error{Span: repeat.KeySpan, Message: "invalid YAML: the key " + key + " occurs twice", Hint: "keep one"}
	}
	const cause = "invalid YAML: the value starts with what looks like a tag or an anchor"
	return &Error{Span: at, Message: cause, Hint: "quote the value", Fix: Quote(at)}
}

// TabError describes a tab in a blank line, for the parsers that refuse one.
func TabError(at diag.Span) *Error {
	return &Error{Span: at, Message: "invalid YAML: a blank line holds a tab", Hint: "remove the tab"}
}

// refused describes the first value that has one of the marks, or returns nil.
func refused(root *Value, marks Mark) (err *Error) {
	if marks == 0 {
		return nil
	}
	root.Walk(func(v *Value) {
		if found := v.Marks & marks; found != 0 && err == nil {
			err = found.describe(v)
		}
	})
	return err
}

func isMarked(root *Value) (marked bool) {
	root.Walk(func(v *Value) { marked = marked || v.Marks != 0 })
	return marked
}

func withoutMerged(object *Value) *Value {
	own := *object
	own.Members = slices.DeleteFunc(slices.Clone(own.Members), func(m Member) bool { return m.Value.Marks&Merged != 0 })
	return &own
}

// applyTag types a scalar that has a tag.
func applyTag(value *Value, tag string) {
	kind, text := resolvePlain(value.Text)
	var want Kind
	switch tag {
	case "!!int", "!!float":
		want = Number
	case "!!bool":
		want = Bool
	case "!!null":
		want = Null
	case "!!str", "!!binary", "!!timestamp":
		return
	default:
		value.Marks |= LocalTag
		if value.Plain {
			value.Kind, value.Text = kind, text
		}
		return
	}
	if kind == want {
		value.Kind, value.Text = kind, text
	} else {
		value.Marks |= WrongTag
	}
}

// markLayout marks the values of a block mapping by the lines that they take, and returns the mapping's own marks.
func (s *yamlSource) markLayout(mapping *yaml.Node, items []*Value) (marks Mark) {
	for i := 1; i < len(items); i += 2 {
		node, value := mapping.Content[i], items[i]
		if node.Style&(yaml.DoubleQuotedStyle|yaml.SingleQuotedStyle|yaml.FlowStyle) != 0 {
			_, further, _ := strings.Cut(value.Span.Text(), "\n")
			for line := range strings.Lines(further) {
				text := strings.TrimLeft(line, " ")
				if len(line)-len(text) < mapping.Column && strings.Trim(text, " \t\r\n]}") != "" {
					value.Marks |= Unindented
				}
			}
		}
		if !isBlockScalar(node) {
			marks |= tabsAfter(value, s.text[min(value.Span.End, len(s.text)):], mapping.Column)
		}
	}
	return marks
}

// tabsAfter looks for tabs in the blank lines between a value and the next key, which is at column.
func tabsAfter(value *Value, after string, column int) (marks Mark) {
	rest, after, _ := strings.Cut(after, "\n")
	commented := strings.Contains(rest, "#")
	for line := range strings.Lines(after) {
		switch text, tab := strings.TrimSpace(line), strings.IndexByte(line, '\t'); {
		case strings.HasPrefix(text, "#"):
			commented = true
		case text != "":
			return marks
		case tab < 0:
		case !value.Plain && !commented:
			marks |= TabAfterEnd
		case commented || value.Text == "" || tab < column: // any deeper, it is a part of the value
			marks |= TabLine
		}
	}
	return marks
}

// markAnchor marks a value by the name of its anchor.
func markAnchor(value *Value, name string) {
	if strings.ContainsFunc(name, func(r rune) bool { return r > 'z' || !isLetter(byte(r)) && !isDigit(byte(r)) && r != '-' && r != '_' }) {
		value.Marks |= OddAnchor
	}
}

// parseBlock parses frontmatter. Where our parser differs from every client's, as it does about
// a tab in a blank line and a leading "...", the result is that of the clients.
func parseBlock(block diag.Span, rewrite Repair) (*Value, *Error) {
	value, err := parseRewritten(block, rewrite)
	if err != nil && !err.Limit && strings.Contains(block.Text(), "\t") {
		if again, stillWrong := parseRewritten(block, rewrite.then(emptyBlankLines)); stillWrong == nil {
			value, err = again, nil
			value.Marks |= TabLine
			if slices.ContainsFunc(value.Members, isEmptyBlock) {
				value.Marks |= TabAfterEnd
			}
		}
	}
	if err != nil {
		return nil, err
	}
	for line := range lines(block.File.Span(block.Start, max(value.Span.Start, block.Start))) {
		if strings.HasPrefix(line.Text(), "...") {
			return nil, &Error{Span: line, Message: "invalid YAML: more than one document"}
		}
		if strings.HasPrefix(strings.TrimLeft(line.Text(), " "), "\t") {
			value.Marks |= TabLine
		}
	}
	return value, nil
}

func isEmptyBlock(m Member) bool {
	return m.Value.Text == "" && strings.IndexAny(m.Value.Span.Text(), "|>") == 0
}

func emptyBlankLines(lines []string) {
	for i, line := range lines {
		if strings.Trim(line, " \t\r") == "" {
			lines[i] = ""
		}
	}
}

func isBlockScalar(node *yaml.Node) bool { return node.Style&(yaml.LiteralStyle|yaml.FoldedStyle) != 0 }

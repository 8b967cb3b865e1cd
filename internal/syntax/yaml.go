package syntax

import (
	"errors"
	"io"
	"strings"

	"go.yaml.in/yaml/v4"
	"go.yaml.in/yaml/v4/plugin/loaderlimits"

	"github.com/plugfest/plugfest/internal/diag"
)

// ParseYAML parses one YAML 1.2 document, expanding aliases and merge keys.
// Repeated keys are kept, for Value.Repeats to find. An empty text gives Null.
func ParseYAML(f *diag.File) (*Value, *Error) {
	if err := utf16Error(f); err != nil {
		return nil, err
	}
	return parseYAML(f.Span(afterBOM(f), len(f.Text)))
}

func parseYAML(block diag.Span) (*Value, *Error) {
	if value := parseSimpleYAML(block); value != nil {
		return value, nil
	}
	return parseFullYAML(block)
}

func parseFullYAML(block diag.Span) (*Value, *Error) {
	if tooManyIndicators(block.Text()) {
		return nil, tooManyNodes(pointAt(block.File, block.Start))
	}
	c := yamlConverter{source: newYAMLSource(block), anchors: map[*yaml.Node]anchored{}}
	deep := false
	loader, err := yaml.NewLoader(strings.NewReader(block.Text()), yaml.WithPlugin(loaderlimits.New(
		loaderlimits.DepthFunc(func(depth int, _ *loaderlimits.DepthContext) error {
			deep = depth > MaxDepth
			if deep {
				return errors.New("too deep")
			}
			return nil
		}))))
	var document, second yaml.Node
	if err == nil {
		err = loader.Load(&document)
	}
	if err == nil {
		err = loader.Load(&second)
		if err == nil {
			at := pointAt(block.File, c.source.offset(second.Line, 1))
			return nil, &Error{Span: at, Message: "invalid YAML: more than one document"}
		}
	}
	switch {
	case deep:
		return nil, tooDeep(c.loadError(err).Span)
	case !errors.Is(err, io.EOF):
		return nil, c.loadError(err)
	case len(document.Content) == 0:
		return &Value{Kind: Null, Span: block.File.Span(block.Start, block.Start)}, nil
	}
	return c.convert(document.Content[0], 1)
}

// tooManyIndicators refuses, before the parser spends gigabytes on it, a text
// with far more punctuation than MaxYAMLNodes nodes need.
func tooManyIndicators(text string) bool {
	const most = 4 * MaxYAMLNodes
	if len(text) < most {
		return false
	}
	n := 0
	for _, indicator := range []string{",", ":", "- ", "-\n", "-\r", "-\t", "?", "[", "{"} {
		n += strings.Count(text, indicator)
	}
	return n > most
}

func tooManyNodes(at diag.Span) *Error {
	return pastLimit(at, "YAML has more nodes, with aliases expanded, than the limit of %d", MaxYAMLNodes)
}

type yamlConverter struct {
	source  *yamlSource
	anchors map[*yaml.Node]anchored
	nodes   int
	bytes   int // of scalars, with aliases expanded
	deepest int
}

// anchored is a finished anchor, with what each alias of it adds to the limits.
type anchored struct {
	value                *Value
	nodes, bytes, height int
}

func (c *yamlConverter) loadError(err error) *Error {
	var load *yaml.LoadError
	block := c.source.block
	if !errors.As(err, &load) {
		return &Error{Span: pointAt(block.File, block.Start), Message: "invalid YAML: " + err.Error()}
	}
	offset := block.Start + load.Mark.Index
	if load.Mark.Line > 0 {
		offset = c.source.offset(load.Mark.Line, load.Mark.Column)
	}
	at := pointAt(block.File, min(offset, max(block.End-1, block.Start)))
	line := block.File.Line(at.Start)
	if at.Start <= line.Start+indentOf(line.Text()) {
		if tab := tabIndent(entry{line}); tab != nil {
			tab.Fix = nil // how deep a tab was meant to go cannot be told from one line
			return tab
		}
	}
	return &Error{Span: at, Message: "invalid YAML: " + diag.Clip(load.Message, 120)}
}

func (c *yamlConverter) convert(node *yaml.Node, depth int) (*Value, *Error) {
	start := c.source.offset(node.Line, node.Column)
	at := pointAt(c.source.block.File, start)
	if node.Kind == yaml.AliasNode {
		return c.expand(node, at, depth)
	}
	c.nodes++
	if c.nodes > MaxYAMLNodes {
		return nil, tooManyNodes(at)
	}
	nodesBefore, bytesBefore, deepestBefore := c.nodes-1, c.bytes, c.deepest
	c.bytes += len(node.Value)
	c.deepest = depth
	var value *Value
	if node.Kind == yaml.ScalarNode {
		value = c.scalar(node, start)
	} else {
		var err *Error
		if value, err = c.collection(node, at, depth); err != nil {
			return nil, err
		}
	}
	if node.Anchor != "" {
		markAnchor(value, node.Anchor)
		c.anchors[node] = anchored{value, c.nodes - nodesBefore, c.bytes - bytesBefore, c.deepest - depth}
	}
	c.deepest = max(c.deepest, deepestBefore)
	return value, nil
}

func (c *yamlConverter) expand(alias *yaml.Node, at diag.Span, depth int) (*Value, *Error) {
	anchor, done := c.anchors[alias.Alias]
	if !done {
		return nil, &Error{Span: at, Message: "invalid YAML: an alias is inside its own anchor"}
	}
	c.nodes += anchor.nodes
	if c.nodes > MaxYAMLNodes {
		return nil, tooManyNodes(at)
	}
	c.bytes += anchor.bytes
	if c.bytes > c.source.block.End-c.source.block.Start+MaxAliasBytes {
		return nil, pastLimit(at, "YAML aliases repeat more text than the limit of %d MiB", MaxAliasBytes>>20)
	}
	c.deepest = max(c.deepest, depth+anchor.height)
	if c.deepest > MaxDepth+1 {
		return nil, tooDeep(at)
	}
	value := *anchor.value
	value.Plain = false
	value.Span = at.File.Span(at.Start, min(at.Start+1+len(alias.Value), c.source.block.End))
	return &value, nil
}

func (c *yamlConverter) scalar(node *yaml.Node, start int) *Value {
	value := &Value{Kind: String, Text: node.Value, Span: c.source.scalarSpan(node, start)}
	value.Plain = node.Style&^yaml.TaggedStyle == 0
	switch {
	case strings.HasPrefix(value.Span.Text(), "! "): // the parser forgets this tag
		value.Marks |= BareTag
	case node.Style&yaml.TaggedStyle != 0:
		applyTag(value, node.Tag)
	case value.Plain:
		value.Kind, value.Text = resolvePlain(node.Value)
	}
	return value
}

func (c *yamlConverter) collection(node *yaml.Node, at diag.Span, depth int) (*Value, *Error) {
	if depth > MaxDepth {
		return nil, tooDeep(at)
	}
	value := &Value{Kind: Array, Span: at}
	for _, child := range node.Content {
		item, err := c.convert(child, depth+1)
		if err != nil {
			return nil, err
		}
		value.Items = append(value.Items, item)
		value.Span.End = max(value.Span.End, item.Span.End)
	}
	if node.Style&yaml.FlowStyle != 0 {
		value.Span.End = c.source.afterCloser(value.Span.End)
	}
	if node.Kind == yaml.MappingNode {
		if node.Style&yaml.FlowStyle == 0 {
			value.Marks = c.source.markLayout(node, value.Items)
		}
		value.Kind, value.Members, value.Items = Object, pairUp(value.Items), nil
		if depth > 1 && value.Repeats() != nil {
			value.Marks |= Repeats
		}
	}
	return value, nil
}

// pairUp turns alternating keys and values into members, applying merge keys.
func pairUp(items []*Value) []Member {
	var members, merged []Member
	for i := 0; i+1 < len(items); i += 2 {
		key, value := items[i], items[i+1]
		if key.Plain && key.Text == "<<" && value.Is(Object, Array) {
			for _, source := range value.List() {
				merged = append(merged, source.Members...)
			}
			continue
		}
		members = append(members, Member{key.Text, key.Span, value})
	}
	if merged == nil {
		return members
	}
	held := map[string]bool{}
	for _, m := range members {
		held[m.Key] = true
	}
	for _, m := range merged {
		if !held[m.Key] {
			held[m.Key] = true
			value := *m.Value
			value.Marks |= Merged
			members = append(members, Member{m.Key, m.KeySpan, &value})
		}
	}
	return members
}

// resolvePlain types an unquoted scalar by the YAML 1.2 core schema.
func resolvePlain(text string) (Kind, string) {
	switch text {
	case "", "~", "null", "Null", "NULL":
		return Null, ""
	case "true", "True", "TRUE":
		return Bool, "true"
	case "false", "False", "FALSE":
		return Bool, "false"
	}
	if isYAMLNumber(text) {
		return Number, text
	}
	return String, text
}

func isYAMLNumber(text string) bool {
	const digits = "0123456789"
	only := func(s, set string) bool { return s != "" && strings.Trim(s, set) == "" }
	unsigned := func(s string) string {
		if s != "" && (s[0] == '-' || s[0] == '+') {
			return s[1:]
		}
		return s
	}
	switch {
	case text[0] > '9':
		return false
	case strings.HasPrefix(text, "0x"):
		return only(text[2:], digits+"abcdefABCDEF")
	case strings.HasPrefix(text, "0o"):
		return only(text[2:], "01234567")
	}
	text = unsigned(text)
	switch text {
	case ".inf", ".Inf", ".INF", ".nan", ".NaN", ".NAN":
		return true
	}
	if i := strings.IndexAny(text, "eE"); i >= 0 {
		if !only(unsigned(text[i+1:]), digits) {
			return false
		}
		text = text[:i]
	}
	return only(strings.Replace(text, ".", "", 1), digits)
}

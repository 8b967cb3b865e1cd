package lsp

import (
	"slices"
	"strings"
)

// A spot is where the cursor is in JSON or frontmatter. It is found by scanning, since a half-typed file does not parse.
type spot struct {
	path     []string // the keys that lead to it; lists add none
	isKey    bool     // it is on a key of the object at path, and not in the value there
	siblings []string // the other keys of that object

	start, end int // of the word under the cursor, which may be empty
	// opening and closing are what the text still lacks around the word.
	opening, closing string
}

func isWordByte(c byte) bool {
	return c >= 'a' && c <= 'z' || c >= 'A' && c <= 'Z' || c >= '0' && c <= '9' || c == '_' || c == '-' || c == '$'
}

// stretchAround returns the run of bytes of some kind around an offset.
func stretchAround(text string, offset int, belongs func(byte) bool) (start, end int) {
	start, end = offset, offset
	for start > 0 && belongs(text[start-1]) {
		start--
	}
	for end < len(text) && belongs(text[end]) {
		end++
	}
	return start, end
}

// A container is an object or list of JSON that is open.
type container struct {
	isObject bool
	key      string // whose value is being read
	inValue  bool
	keys     []string
}

// A jsonToken is a string, a bare word or one other byte.
type jsonToken struct {
	start, end       int
	isString, closed bool
}

// tokenAt reads the token at an offset. A string that is not closed ends with its line.
func tokenAt(text string, start int) jsonToken {
	if text[start] != '"' {
		_, end := stretchAround(text[start:], 0, isWordByte)
		return jsonToken{start: start, end: start + max(end, 1)}
	}
	end := start + 1
	for end < len(text) && !strings.ContainsRune("\"\r\n", rune(text[end])) {
		if text[end] == '\\' && end+1 < len(text) {
			end++
		}
		end++
	}
	if end < len(text) && text[end] == '"' {
		return jsonToken{start, end + 1, true, true}
	}
	return jsonToken{start, end, true, false}
}

// jsonScanner follows the nesting of JSON, and passes over whatever is out of place.
type jsonScanner struct {
	text  string
	stack []*container
}

func (j *jsonScanner) take(token jsonToken) {
	c := j.text[token.start]
	if c == '{' || c == '[' {
		j.stack = append(j.stack, &container{isObject: c == '{'})
		return
	}
	if len(j.stack) == 0 {
		return
	}
	top := j.stack[len(j.stack)-1]
	switch {
	case c == '}' || c == ']':
		j.stack = j.stack[:len(j.stack)-1]
	case c == ',':
		top.inValue = false
	case c == ':':
		top.inValue = true
	case token.isString && top.isObject && !top.inValue:
		top.key = strings.Trim(j.text[token.start:token.end], `"`)
		top.keys = append(top.keys, top.key)
	}
}

// jsonSpot returns nil outside any object.
func jsonSpot(text string, offset int) *spot {
	j := &jsonScanner{text: text}
	at := &spot{}
	at.start, at.end = stretchAround(text, offset, isWordByte)
	next := 0
	var current jsonToken // the string that the cursor is in
	for next < at.start {
		token := tokenAt(text, next)
		next = token.end
		if token.isString && (token.end > offset || !token.closed && token.end == offset) {
			current = token
			break
		}
		j.take(token)
	}
	if len(j.stack) == 0 {
		return nil
	}
	top := j.stack[len(j.stack)-1]
	at.isKey = top.isObject && !top.inValue
	for _, open := range j.stack {
		if open.isObject && (open != top || !at.isKey) {
			at.path = append(at.path, open.key)
		}
	}
	if !current.isString {
		at.opening = `"`
	}
	if !current.closed {
		at.closing = `"`
	}
	next = max(next, at.end)
	if at.isKey && !current.closed && !strings.HasPrefix(strings.TrimSpace(text[next:]), ":") {
		at.closing += ": "
	}
	for depth := len(j.stack); next < len(text) && len(j.stack) >= depth; {
		token := tokenAt(text, next)
		next = token.end
		j.take(token)
	}
	at.siblings = top.keys
	return at
}

// A yamlLine is a line of frontmatter, taken apart.
type yamlLine struct {
	start, end int
	indent     int // where its content starts, after any dashes
	isItem     bool
	key        string // "" if it has no colon
	content    string
}

// frontmatterLines returns the lines between the fences, less the empty ones and the comments that the cursor is not on.
func frontmatterLines(b buffer, offset int) []yamlLine {
	end, next := b.nextLine(b.hidden)
	if strings.TrimSpace(b.text[b.hidden:end]) != "---" {
		return nil
	}
	var lines []yamlLine
	for next >= 0 {
		line := yamlLine{start: next}
		line.end, next = b.nextLine(next)
		text := b.text[line.start:line.end]
		if strings.HasPrefix(text, "---") {
			break
		}
		line.content = strings.TrimLeft(text, " -")
		line.indent = len(text) - len(line.content)
		line.isItem = strings.Contains(text[:line.indent], "-")
		if key, _, found := strings.Cut(line.content, ":"); found && !strings.Contains(key, " ") {
			line.key = strings.Trim(key, `"'`)
		}
		isIdle := line.content == "" || line.content[0] == '#'
		if !isIdle || line.start <= offset && offset <= line.end {
			lines = append(lines, line)
		}
	}
	return lines
}

// frontmatterSpot returns nil outside the frontmatter.
func frontmatterSpot(b buffer, offset int) *spot {
	lines := frontmatterLines(b, offset)
	i := slices.IndexFunc(lines, func(line yamlLine) bool { return line.start <= offset && offset <= line.end })
	if i < 0 || strings.HasPrefix(lines[i].content, "#") {
		return nil
	}
	line := lines[i]
	at := &spot{}
	at.start, at.end = stretchAround(b.text, offset, isWordByte)
	indent := line.indent
	for _, above := range slices.Backward(lines[:i]) {
		if above.indent < indent {
			at.path = slices.Insert(at.path, 0, above.key)
			indent = above.indent
		}
	}
	before := b.text[line.start:offset]
	if line.key != "" && strings.Contains(before, ":") {
		at.path = append(at.path, line.key)
		if strings.HasSuffix(b.text[:at.start], ":") {
			at.opening = " "
		}
		return at
	}
	// An item under a key at the top is a plain value. Further down, it starts an object.
	at.isKey = line.key != "" || len(at.path) != 1 || !line.isItem
	if at.isKey && line.key == "" {
		at.closing = ": "
	}
	for j, other := range lines {
		if j != i && line.indent == 0 && other.indent == 0 {
			at.siblings = append(at.siblings, other.key)
		}
	}
	return at
}

package syntax

import (
	"fmt"
	"iter"
	"slices"
	"strings"

	"github.com/plugfest/plugfest/internal/diag"
)

// Past this size a broken block gets the parser's own message and no more.
const maxDiagnosed = 64 << 10

// lines yields each line of a span, without its line ending.
func lines(block diag.Span) iter.Seq[diag.Span] {
	return func(yield func(diag.Span) bool) {
		start := block.Start
		for line := range strings.Lines(block.Text()) {
			if !yield(block.File.Span(start, start+len(strings.TrimSuffix(strings.TrimSuffix(line, "\n"), "\r")))) {
				return
			}
			start += len(line)
		}
	}
}

// An entry is a line at the block's own indentation, with the lines that hang from it.
type entry []diag.Span

func (e entry) span() diag.Span { return e[0].File.Span(e[0].Start, e[len(e)-1].End) }

func indentOf(line string) int { return len(line) - len(strings.TrimLeft(line, " \t")) }

func entries(all []diag.Span) []entry {
	var found []entry
	var blanks []diag.Span
	for _, line := range all {
		text := line.Text()
		content := strings.TrimSpace(text)
		switch last := len(found) - 1; {
		case content == "" || text[0] == '#':
			blanks = append(blanks, line)
		case last >= 0 && (indentOf(text) > indentOf(found[last][0].Text()) || strings.HasPrefix(content, "- ")):
			found[last] = append(found[last], blanks...)
			found[last] = append(found[last], line)
			blanks = nil
		default:
			found = append(found, entry{line})
			blanks = nil
		}
	}
	return found
}

// diagnose names the author's mistakes in YAML that failed to parse, where the
// parser names only the first place at which it gave up.
func diagnose(block diag.Span, parser *Error) []*Error {
	var all []diag.Span
	if block.End-block.Start <= maxDiagnosed {
		all = slices.Collect(lines(block))
	}
	if errs := diagnoseEntries(entries(all), block.Text()); len(errs) > 0 {
		return errs
	}
	return []*Error{parser}
}

func diagnoseEntries(all []entry, block string) []*Error {
	var errs []*Error
	for i, e := range all {
		key, rest, isKey := splitKey(e[0].Text())
		if !isKey {
			// What follows a stray line is too unclear to judge, or to mend. An error in the value above it is the same mistake.
			last := len(errs) - 1
			if last >= 0 && errs[last].Span.Start >= all[i-1][0].Start && !strings.Contains(e[0].Text(), ":") {
				errs = errs[:last]
			}
			return append(withoutFixes(errs), strayLine(e[0], i > 0))
		}
		anchor, isAlias := strings.CutPrefix(rest, "*")
		if isAlias && strings.Contains(block, "&"+anchor) || ValidYAML(e.span().Text()) {
			continue
		}
		errs = append(errs, diagnoseEntry(e, key, rest, block)...)
	}
	return errs
}

func withoutFixes(errs []*Error) []*Error {
	for _, err := range errs {
		err.Fix = nil
	}
	return errs
}

// splitKey splits "key: rest". The key may be quoted.
func splitKey(line string) (key, rest string, ok bool) {
	key, rest, ok = strings.Cut(strings.TrimLeft(line, " \t"), ":")
	key = strings.Trim(key, `"' `)
	ok = ok && key != "" && !strings.ContainsAny(key, " \t") && (rest == "" || isSpace(rest[0]))
	return key, strings.Trim(rest, " \t"), ok
}

func strayLine(line diag.Span, followsKey bool) *Error {
	key, rest, _ := strings.Cut(line.Text(), ":")
	if rest != "" && isSimpleKey(key) && !strings.HasPrefix(rest, "//") {
		colon := line.File.Span(line.Start+len(key), line.Start+len(key)+1)
		return &Error{
			Span: colon, Message: fmt.Sprintf("invalid YAML: no space after %q", key+":"), Hint: "add a space after the colon",
			Fix: diag.Replace(colon, ": ").Titled("Add a space after the colon"),
		}
	}
	err := &Error{Span: line, Message: "invalid YAML: this line is not key: value"}
	if followsKey {
		err.Hint = "to continue the value above, indent the line and start the value with |"
	}
	return err
}

func diagnoseEntry(e entry, key, rest, block string) []*Error {
	if err := tabIndent(e); err != nil {
		return []*Error{err}
	}
	if rest == "" && len(e) > 1 && key != "description" {
		if _, _, nested := splitKey(e[1].Text()); nested {
			return diagnoseEntries(entries(e[1:]), block)
		}
		if strings.HasPrefix(strings.TrimSpace(e[1].Text()), "- ") {
			return nil
		}
	}
	return diagnoseValue(e, key, rest)
}

// diagnoseValue names what is wrong with the text that follows an entry's key. Its first line is rest.
func diagnoseValue(e entry, key, rest string) []*Error {
	raw := e.span()
	raw.Start = e[0].Find(":").End
	raw = raw.Find(strings.TrimSpace(raw.Text()))
	text := foldLines(raw.Text())
	if text == "" {
		return nil
	}
	err := &Error{Span: raw, Hint: "quote the value", Fix: quoted(raw, text)}
	switch first := text[:1]; {
	case !isPrintable(strings.NewReplacer("\n", "", "\t", "").Replace(text)):
		return nil
	case first == `"` || first == "'":
		err.Message = fmt.Sprintf("invalid YAML: the quotes of %s do not enclose its whole value, or hold a stray quote or backslash", key)
		err.Hint = "put double quotes around the whole value, and escape the quotes and backslashes inside"
		err.Fix = requote(raw, text)
	case len(e) > 1 && strings.Trim(rest, "|>+-0123456789") == "" && rest != "":
		return nil // a block scalar with uneven indentation
	case strings.ContainsAny(first, "[]{}&*!|>%@`,") || strings.HasPrefix(text, "- ") || strings.HasPrefix(text, "? "):
		err.Message = fmt.Sprintf("invalid YAML: %s is unquoted and starts with %q", key, first)
		if (first == "[" || first == "{") && key != "description" && key != "argument-hint" && key != "when_to_use" {
			err.Fix = nil // more likely a broken list than text
		}
	case strings.Contains(text+" ", ": "):
		err.Message = fmt.Sprintf(`invalid YAML: %s has an unquoted colon (": ")`, key)
		err.Span = raw.Find(": ")
		if len(e) > 1 && isCommonKey(e[1].Text()) {
			err = &Error{Span: e[1], Message: "invalid YAML: this key is indented under " + key, Hint: "remove the indentation"}
		}
	default:
		return nil
	}
	return []*Error{err}
}

// isCommonKey tells a key that was indented by accident from wrapped prose.
func isCommonKey(line string) bool {
	key, _, ok := splitKey(line)
	common := []string{"name", "description", "model", "tools", "license"}
	return ok && (slices.Contains(common, key) || strings.ContainsAny(key, "-_"))
}

// requote mends a value that starts with a quote, unless a missing closing quote leaves its meaning open.
func requote(raw diag.Span, text string) *diag.Fix {
	quote := text[:1]
	inner, enclosed := strings.CutSuffix(text[1:], quote)
	switch {
	case enclosed && (!strings.Contains(inner, `\`) || !strings.Contains(inner, quote) && !strings.Contains(inner, `\n`)):
		return quoted(raw, inner)
	case !enclosed && strings.Count(text, quote)%2 == 0:
		return quoted(raw, text)
	}
	return nil
}

func tabIndent(e entry) *Error {
	var edits []diag.Edit
	for _, line := range e {
		if indent := line.Text()[:indentOf(line.Text())]; strings.Contains(indent, "\t") {
			at := line.File.Span(line.Start, line.Start+len(indent))
			edits = append(edits, diag.Edit{Span: at, Text: strings.ReplaceAll(indent, "\t", "  ")})
		}
	}
	if edits == nil {
		return nil
	}
	fix := &diag.Fix{Title: "Indent with spaces", Edits: edits}
	return &Error{Span: edits[0].Span, Message: "invalid YAML: a line is indented with a tab", Hint: "indent with spaces", Fix: fix}
}

// foldLines joins wrapped lines as YAML does: a blank line is a line break.
func foldLines(text string) string {
	var out strings.Builder
	separator := ""
	for line := range strings.Lines(text) {
		line = strings.TrimSpace(line)
		if line == "" {
			separator = strings.TrimPrefix(separator, " ") + "\n"
			continue
		}
		out.WriteString(separator + line)
		separator = " "
	}
	return out.String()
}

// CommentAfter returns the comment that cuts an unquoted YAML value short.
func CommentAfter(v *Value) (comment diag.Span, found bool) {
	if v == nil || !v.Plain || v.Span.File == nil {
		return diag.Span{}, false
	}
	f := v.Span.File
	rest := f.Text[v.Span.End:]
	if next, wrapped := strings.CutPrefix(strings.TrimLeft(rest, " \t\r"), "\n"); wrapped && indentOf(next) > 0 {
		rest = next
	}
	rest = strings.TrimLeft(rest, " \t")
	if !strings.HasPrefix(rest, "#") {
		return diag.Span{}, false
	}
	start := len(f.Text) - len(rest)
	line, _, _ := strings.Cut(rest, "\n")
	return f.Span(start, start+len(strings.TrimRight(line, " \t\r"))), true
}

// Quote returns the fix that makes all the text in a span one YAML string.
func Quote(raw diag.Span) *diag.Fix {
	raw = raw.Find(strings.TrimSpace(raw.Text()))
	return quoted(raw, foldLines(raw.Text()))
}

// quoted returns a fix that writes text, in quotes, in place of a raw value.
func quoted(raw diag.Span, text string) *diag.Fix {
	return diag.Replace(raw, QuoteYAML(text)).Titled("Quote the value")
}

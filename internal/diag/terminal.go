package diag

import (
	"fmt"
	"io"
	"strings"
	"unicode"

	"golang.org/x/text/width"
)

// A Palette colours text, or leaves it alone when false.
type Palette bool

func (p Palette) paint(code, text string) string {
	if !p || text == "" {
		return text
	}
	return "\x1b[" + code + "m" + text + "\x1b[0m"
}

// Bold marks headings and positions.
func (p Palette) Bold(text string) string { return p.paint("1", text) }

// Dim marks what matters least.
func (p Palette) Dim(text string) string { return p.paint("2", text) }

// Good marks success.
func (p Palette) Good(text string) string { return p.paint("32", text) }

// Severity colours text as a finding of that severity.
func (p Palette) Severity(s Severity, text string) string {
	switch s {
	case Error:
		return p.paint("1;31", text)
	case Warning:
		return p.paint("1;33", text)
	default:
		return p.paint("1;36", text)
	}
}

// Width returns how many terminal cells text takes. Colour codes take none.
func Width(text string) int {
	cells, inCode := 0, false
	for _, r := range text {
		switch {
		case inCode || r == '\x1b':
			inCode = r != 'm'
		case r < 0x300:
			cells++
		case unicode.In(r, unicode.Mn, unicode.Me, unicode.Cf):
		case width.LookupRune(r).Kind() == width.EastAsianWide, width.LookupRune(r).Kind() == width.EastAsianFullwidth:
			cells += 2
		default:
			cells++
		}
	}
	return cells
}

// WriteTable prints rows in aligned columns. The caller makes cells Safe.
func WriteTable(w io.Writer, rows [][]string) {
	var widths []int
	for _, row := range rows {
		for i, cell := range row {
			if i == len(widths) {
				widths = append(widths, 0)
			}
			widths[i] = max(widths[i], Width(cell))
		}
	}
	for _, row := range rows {
		var line strings.Builder
		for i, cell := range row {
			line.WriteString(cell + strings.Repeat(" ", widths[i]-Width(cell)+2))
		}
		fmt.Fprintln(w, strings.TrimRight(line.String(), " "))
	}
}

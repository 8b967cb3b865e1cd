package diag

import (
	"fmt"
	"io"
	"slices"
	"strconv"
	"strings"
	"unicode/utf8"

	"github.com/plugfest/plugfest/internal/parallel"
)

// How much of a long source line is shown, in bytes.
const (
	excerptBefore = 50
	excerptLength = 110
	secretReach   = 600
)

// A TextWriter prints findings for a person.
type TextWriter struct {
	Palette Palette
	Notes   bool // show notes too
	// Repeats is how many warnings or notes of one rule are shown before the
	// rest are only counted. Zero shows all.
	Repeats int
}

// Write prints merged findings. The errors come last, where they are seen.
func (t TextWriter) Write(w io.Writer, findings []*Finding) {
	t.writeMild(w, findings)
	t.writeEach(w, slices.DeleteFunc(slices.Clone(findings), func(f *Finding) bool { return f.Severity != Error }))
}

// writeMild prints the warnings and notes.
func (t TextWriter) writeMild(w io.Writer, findings []*Finding) {
	seen := map[*Rule]int{}
	var shown []*Finding
	var grouped []*Rule
	for _, f := range findings {
		if f.Severity == Error || f.Severity == Note && !t.Notes {
			continue
		}
		seen[f.Rule]++
		switch {
		case t.Repeats == 0 || seen[f.Rule] <= t.Repeats:
			shown = append(shown, f)
		case seen[f.Rule] == t.Repeats+1:
			grouped = append(grouped, f.Rule)
		}
	}
	t.writeEach(w, shown)
	for _, rule := range grouped {
		fmt.Fprintf(w, "… and %d more of %s\n", seen[rule]-t.Repeats, rule.ID)
	}
	if len(grouped) > 0 {
		fmt.Fprint(w, t.Palette.Dim("--verbose lists them all"), "\n\n")
	}
}

// writeEach words findings on every core, and prints them in order.
func (t TextWriter) writeEach(w io.Writer, findings []*Finding) {
	const batchSize, usualLength = 64, 256
	texts := parallel.Map(slices.Collect(slices.Chunk(findings, batchSize)), func(batch []*Finding) string {
		var text strings.Builder
		text.Grow(len(batch) * usualLength)
		for _, f := range batch {
			t.writeFinding(&text, f)
		}
		return text.String()
	})
	for _, text := range texts {
		fmt.Fprint(w, text)
	}
}

func (t TextWriter) writeFinding(w io.Writer, f *Finding) {
	p, at := t.Palette, f.Span.Position()
	place := fmt.Sprintf("%s:%d:%d:", Safe(f.Span.Path()), at.Line, at.Column)
	severity := p.Severity(f.Severity, f.Severity.String()+":")
	fmt.Fprintf(w, "%s %s %s %s\n", p.Bold(place), severity, Safe(f.Message), p.Dim("["+f.Rule.ID+"]"))
	if f.Span.End > 0 {
		before, marked, after := excerpt(f.Span)
		number := strconv.Itoa(at.Line)
		underline := strings.Repeat(" ", Width(before)) + p.Severity(f.Severity, strings.Repeat("^", max(Width(marked), 1)))
		fmt.Fprintf(w, "  %s %s%s%s\n", p.Dim(number+" |"), before, marked, after)
		fmt.Fprintf(w, "  %s %s\n", p.Dim(strings.Repeat(" ", len(number))+" |"), underline)
	}
	for _, line := range t.consequences(f) {
		fmt.Fprintf(w, "  %s\n", Safe(line))
	}
	for _, related := range f.Related {
		fmt.Fprintf(w, "  %s %s\n", p.Dim("see"), Safe(related.String()))
	}
	if f.Hint != "" {
		label := "help:"
		if f.Fix != nil {
			label = "help (--fix does this):"
		}
		fmt.Fprintf(w, "  %s %s\n", p.Good(label), Safe(f.Hint))
	} else if f.Fix != nil {
		fmt.Fprintf(w, "  %s %s\n", p.Good("--fix:"), Safe(f.FixTitle()))
	}
	fmt.Fprintln(w)
}

// consequences returns the lines that say what each target does about a finding.
func (t TextWriter) consequences(f *Finding) []string {
	var lines []string
	if slices.ContainsFunc(f.Effects, func(e Effect) bool { return e.Text != "" }) {
		lines = f.gradedLines(f.Effects)
	} else if len(f.Effects) > 0 {
		targets := f.Targets()
		for i, effect := range f.Effects {
			if effect.Severity < f.Severity {
				targets[i] += " (" + effect.Severity.String() + ")"
			}
		}
		lines = []string{"affects " + strings.Join(targets, ", ")}
	}
	if t.Notes {
		lines = append(lines, f.gradedLines(f.Tolerated)...)
	}
	return lines
}

// excerpt cuts the span's first line to a window around the span.
func excerpt(s Span) (before, marked, after string) {
	line := s.File.Line(s.Start)
	// Of a very long line, only as much is searched for secrets as could reach what is shown.
	line.Start, line.End = max(line.Start, s.Start-secretReach), min(line.End, s.Start+secretReach)
	text := MaskSecrets(line.Text())
	start := min(max(s.Start-line.Start, 0), len(text))
	end := min(max(s.End-line.Start, start), len(text))
	from := runeStart(text, max(start-excerptBefore, 0))
	to := runeStart(text, min(from+excerptLength, len(text)))
	end = min(end, to)
	show := func(part string) string { return Safe(strings.ReplaceAll(part, "\t", "    ")) }
	before, marked, after = show(text[from:start]), show(text[start:end]), show(text[end:to])
	if from > 0 {
		before = "…" + before
	}
	if to < len(text) {
		after += "…"
	}
	return before, marked, after
}

func runeStart(text string, i int) int {
	for back := 0; back < utf8.UTFMax-1 && i > 0 && i < len(text) && !utf8.RuneStart(text[i]); back++ {
		i--
	}
	return i
}

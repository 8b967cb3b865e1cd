package diag

import (
	"cmp"
	"fmt"
	"slices"
	"strings"
)

// Severity says how much a finding matters.
type Severity int

// The severities, from least to most serious.
const (
	Note    Severity = iota + 1 // worth knowing; hidden by default
	Warning                     // works less well than the author meant
	Error                       // a client drops or breaks something, or a binding spec forbids it
)

func (s Severity) String() string {
	switch s {
	case Error:
		return "error"
	case Warning:
		return "warning"
	default:
		return "note"
	}
}

// A Rule names one kind of mistake. Its ID never changes.
type Rule struct {
	ID       string
	Severity Severity // the usual one; a target that suffers more or less says so
	Summary  string   // one line, for listings
}

// A Finding is one mistake, with what it does in each target that it affects.
type Finding struct {
	Rule     *Rule
	Severity Severity
	Span     Span
	Message  string // the cause, in words that hold for every target
	Effects  []Effect
	Hint     string // how to mend it
	Fix      *Fix
}

// An Effect is what one target does about a mistake. Text may be empty.
type Effect struct{ Target, Text string }

// New returns a finding of the rule's usual severity.
func New(rule *Rule, at Span, format string, args ...any) *Finding {
	return &Finding{Rule: rule, Severity: rule.Severity, Span: at, Message: fmt.Sprintf(format, args...)}
}

// For adds an affected target.
func (f *Finding) For(target, effect string) *Finding {
	f.Effects = append(f.Effects, Effect{target, effect})
	return f
}

// So says what the target added last does about the mistake.
func (f *Finding) So(effect string) *Finding {
	f.Effects[len(f.Effects)-1].Text = effect
	return f
}

// As overrides the severity.
func (f *Finding) As(severity Severity) *Finding {
	f.Severity = severity
	return f
}

// Help says how to mend the mistake.
func (f *Finding) Help(format string, args ...any) *Finding {
	f.Hint = fmt.Sprintf(format, args...)
	return f
}

// Fixed attaches a change that mends the mistake and keeps the author's meaning.
func (f *Finding) Fixed(fix *Fix) *Finding {
	f.Fix = fix
	return f
}

// Targets lists the affected targets.
func (f *Finding) Targets() []string {
	targets := make([]string, len(f.Effects))
	for i, effect := range f.Effects {
		targets[i] = effect.Target
	}
	return targets
}

// Consequences returns one line for each distinct effect, led by its targets.
func (f *Finding) Consequences() []string {
	var texts, lines []string
	targets := map[string][]string{}
	for _, effect := range f.Effects {
		if effect.Text != "" && targets[effect.Text] == nil {
			texts = append(texts, effect.Text)
		}
		targets[effect.Text] = append(targets[effect.Text], effect.Target)
	}
	for _, text := range texts {
		lines = append(lines, strings.Join(targets[text], ", ")+": "+text)
	}
	return lines
}

// Sentence joins cause, consequences and hint, for formats with one text field.
func (f *Finding) Sentence() string {
	parts := []string{f.Message}
	for _, line := range f.Consequences() {
		parts = append(parts, "in "+line)
	}
	if f.Hint != "" {
		parts = append(parts, f.Hint)
	}
	return strings.Join(parts, "; ")
}

// Merge sorts findings and joins those that report one mistake for several
// targets. It reuses its argument.
func Merge(findings []*Finding) []*Finding {
	slices.SortStableFunc(findings, compare)
	merged := findings[:0]
	for _, f := range findings {
		if n := len(merged); n > 0 && compare(merged[n-1], f) == 0 {
			merged[n-1].absorb(f)
			continue
		}
		merged = append(merged, f)
	}
	return merged
}

func compare(a, b *Finding) int {
	return cmp.Or(
		strings.Compare(a.Span.Path(), b.Span.Path()),
		cmp.Compare(a.Span.Start, b.Span.Start),
		strings.Compare(a.Rule.ID, b.Rule.ID),
		strings.Compare(a.Message, b.Message),
	)
}

func (f *Finding) absorb(other *Finding) {
	// A target that shrugs a mistake off is not one that it affects.
	switch {
	case other.Severity == Note && f.Severity > Note:
		return
	case f.Severity == Note && other.Severity > Note:
		*f = *other
		return
	}
	f.Severity = max(f.Severity, other.Severity)
	f.Hint = cmp.Or(f.Hint, other.Hint)
	f.Fix = cmp.Or(f.Fix, other.Fix)
	for _, effect := range other.Effects {
		if !slices.Contains(f.Targets(), effect.Target) {
			f.Effects = append(f.Effects, effect)
		}
	}
}

// A Tally counts findings by severity.
type Tally struct {
	Errors   int `json:"errors"`
	Warnings int `json:"warnings"`
	Notes    int `json:"notes"`
}

// Count tallies findings.
func Count(findings []*Finding) Tally {
	var t Tally
	for _, f := range findings {
		switch f.Severity {
		case Error:
			t.Errors++
		case Warning:
			t.Warnings++
		case Note:
			t.Notes++
		}
	}
	return t
}

func (t Tally) String() string {
	return Plural(t.Errors, "error") + ", " + Plural(t.Warnings, "warning")
}

package report

import (
	"fmt"
	"io"
	"strings"

	"github.com/plugfest/plugfest/internal/diag"
)

// problemsInMarkdown keeps the summary short enough for a pull request.
const problemsInMarkdown = 5

// WriteMarkdown writes a table of the clients, and the worst problems.
func (r *Report) WriteMarkdown(w io.Writer) error {
	var out strings.Builder
	fmt.Fprintf(&out, "### %s: what each client gets\n\n", literal(r.Name))
	out.WriteString("| Client | Intact | Degraded | Dropped | Evidence |\n|---|--:|--:|--:|---|\n")
	for _, c := range r.Clients {
		whole := fmt.Sprintf("%d of %d", c.Tally.Whole(), c.Tally.Total())
		if c.Tally.Unbuilt > 0 {
			whole += fmt.Sprintf(" (%d not built)", c.Tally.Unbuilt)
		}
		fmt.Fprintf(&out, "| %s | %s | %d | %d | %s |\n", c.Title, whole, c.Tally.Degraded, c.Tally.Dropped, r.evidenceCell(c))
	}
	problems := r.problems()
	if len(problems) > 0 {
		out.WriteString("\n")
	}
	for i, p := range problems {
		if i == problemsInMarkdown {
			fmt.Fprintf(&out, "- and %d more, which `plugfest report` lists\n", len(problems)-i)
			break
		}
		fmt.Fprintf(&out, "- **%s** `%s`, in %s: %s\n", p.Severity, p.Rule, diag.Plural(p.Count, "place"), literal(p.Summary))
	}
	_, err := io.WriteString(w, out.String())
	return err
}

func (r *Report) evidenceCell(c Client) string {
	evidence := r.evidence(c.Target)
	switch {
	case evidence != nil:
		return "Observed: " + strings.Join(evidence, "; ")
	case c.Runnable:
		return "Predicted"
	}
	return "Not run: follows the docs"
}

// literal escapes whatever Markdown could take for markup.
func literal(text string) string {
	var out strings.Builder
	for _, r := range diag.Safe(text) {
		if strings.ContainsRune("\\`*_[]<>|&~#!@$", r) {
			out.WriteByte('\\')
		}
		out.WriteRune(r)
	}
	return out.String()
}

package diag

import (
	"fmt"
	"io"
	"strings"
)

// WriteGitHub prints findings as GitHub Actions workflow commands.
func WriteGitHub(w io.Writer, findings []*Finding) {
	data := strings.NewReplacer("%", "%25", "\r", "%0D", "\n", "%0A")
	property := strings.NewReplacer("%", "%25", "\r", "%0D", "\n", "%0A", ":", "%3A", ",", "%2C")
	for _, f := range findings {
		d := diagnosticOf(f)
		level := d.Severity
		if level == Note.String() {
			level = "notice"
		}
		place := fmt.Sprintf("line=%d,endLine=%d", d.Line, d.EndLine)
		if d.Line == d.EndLine { // GitHub ignores columns on a range of lines
			place += fmt.Sprintf(",col=%d,endColumn=%d", d.Column, d.EndColumn)
		}
		message := strings.Join(append([]string{d.Message}, f.details()...), "\n")
		fmt.Fprintf(w, "::%s file=%s,%s,title=%s::%s\n", level, Safe(property.Replace(d.File)), place, d.Rule, Safe(data.Replace(message)))
	}
}

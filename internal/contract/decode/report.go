package decode

import (
	"encoding/json"
	"fmt"
	"io"

	"github.com/plugfest/plugfest/internal/diag"
	"github.com/plugfest/plugfest/internal/syntax"
)

// Kind is what sort of fault a message has.
type Kind string

// The kinds of fault.
const (
	NotJSON      Kind = "not-json"
	Incompatible Kind = "version"
	Invalid      Kind = "invalid"
	UnknownField Kind = "unknown-field"
)

// Fault is one reason to refuse a message.
type Fault struct {
	Line    int    `json:"line"`
	Path    string `json:"path"` // a JSON pointer into the message
	Kind    Kind   `json:"kind" enum:"not-json,version,invalid,unknown-field"`
	Message string `json:"message"`
}

// Totals counts the messages of a stream.
type Totals struct {
	Messages int `json:"messages"`
	Rejected int `json:"rejected"`
}

// ReportVersion is the version of [Report]'s JSON form.
const ReportVersion = "1.0.0"

// Report is the form that [Decoder.WriteJSON] prints. Faults is never filled, as they may be endless.
type Report struct {
	Version string  `json:"version"`
	Faults  []Fault `json:"faults"`
	Totals
}

// WriteJSON checks a stream and prints a [Report] as it goes.
func (d *Decoder) WriteJSON(w io.Writer, r io.Reader) (Totals, error) {
	report := Report{Version: ReportVersion} // reportschema reads the report's version from this literal
	fmt.Fprintf(w, "{\n  \"version\": %s,\n  \"faults\": [", syntax.QuoteJSON(report.Version))
	separator, end := "", "]"
	totals, err := d.Stream(r, func(fault Fault) {
		item, _ := json.Marshal(fault) // strings and a number cannot fail
		fmt.Fprintf(w, "%s\n    %s", separator, item)
		separator, end = ",", "\n  ]"
	})
	fmt.Fprintf(w, "%s,\n  \"messages\": %d,\n  \"rejected\": %d\n}\n", end, totals.Messages, totals.Rejected)
	return totals, err
}

// WriteText checks a stream and prints a line for each fault as it goes. Name is what to call the stream.
func (d *Decoder) WriteText(w io.Writer, r io.Reader, name string) (Totals, error) {
	totals, err := d.Stream(r, func(fault Fault) {
		fmt.Fprintf(w, "%s:%d: %s\n", diag.Safe(name), fault.Line, diag.Safe(fault.sentence()))
	})
	if err == nil {
		fmt.Fprintf(w, "%s, %d rejected\n", diag.Plural(totals.Messages, "message"), totals.Rejected)
	}
	return totals, err
}

func (f Fault) sentence() string {
	if f.Path == "" {
		return f.Message
	}
	return f.Path + ": " + f.Message
}

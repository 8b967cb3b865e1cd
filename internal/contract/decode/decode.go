// Package decode checks a stream of messages against a contract. As a consumer
// it gives the verdicts of the generated decoders.
package decode

import (
	"bufio"
	"bytes"
	"cmp"
	"errors"
	"fmt"
	"io"
	"slices"
	"strings"

	"github.com/plugfest/plugfest/internal/contract/choice"
	"github.com/plugfest/plugfest/internal/contract/schema"
	"github.com/plugfest/plugfest/internal/diag"
	"github.com/plugfest/plugfest/internal/syntax"
)

// Options say how messages are judged.
type Options struct {
	Type    string // a definition; "" for the root
	Strict  bool   // as a producer, who may send no unknown field
	Lenient bool   // unknown fields are part of the contract, except in closed objects
}

// ErrNoSuchType is wrapped by the error for a type that the schema does not define.
var ErrNoSuchType = errors.New("no such type")

// Decoder checks messages of one type, one at a time.
type Decoder struct {
	doc     *schema.Document
	entry   *schema.Schema
	options Options
	plans   map[*schema.Shape]choice.Plan // of the untagged unions that it has met
}

// New returns a decoder, or an error if the type uses something that cannot be checked.
func New(doc *schema.Document, options Options) (*Decoder, error) {
	entry := doc.Find(cmp.Or(options.Type, schema.RootName))
	if entry == doc.Root() && options.Type != schema.RootName && entry.IsAny() {
		entry = nil
	}
	if entry == nil {
		return nil, noSuchType(doc, options.Type)
	}
	var errs schema.Errors
	findUnsupported(entry.Schema, map[*schema.Shape]bool{}, &errs)
	return &Decoder{doc: doc, entry: entry.Schema, options: options, plans: map[*schema.Shape]choice.Plan{}}, errs.Err()
}

func noSuchType(doc *schema.Document, name string) error {
	if name == "" {
		return fmt.Errorf("%w: the root constrains nothing, so --type is needed%s", ErrNoSuchType, doc.Suggest(name))
	}
	return fmt.Errorf("%w: the schema does not define %q%s", ErrNoSuchType, name, doc.Suggest(name))
}

func findUnsupported(s *schema.Schema, seen map[*schema.Shape]bool, errs *schema.Errors) {
	if s == nil || seen[s.Shape] {
		return
	}
	seen[s.Shape] = true
	for _, limit := range s.Limits {
		if limit.Unsupported != nil {
			errs.Add(limit.Place, "%v", limit.Unsupported)
		}
	}
	inner := []*schema.Schema{s.Items, s.Extra}
	for _, c := range slices.Concat(s.Conditions, s.Leftovers) {
		inner = append(inner, c.Schemas...)
		if c.Unsupported != nil {
			errs.Add(c.Place, "%v", c.Unsupported)
		}
	}
	for _, f := range s.Fields {
		inner = append(inner, f.Schema)
	}
	for _, v := range s.Variants {
		inner = append(inner, v.Schema)
	}
	for _, child := range inner {
		findUnsupported(child, seen, errs)
	}
}

// Stream checks each line that is not blank, and hands every fault to report as it is found.
// It holds one line at a time. Only a line feed ends a line.
func (d *Decoder) Stream(r io.Reader, report func(Fault)) (Totals, error) {
	var totals Totals
	var line []byte
	input := bufio.NewReaderSize(r, 64<<10)
	var err error
	for number := 1; err == nil; number++ {
		line, err = readLine(input, line[:0])
		if err != nil && !errors.Is(err, io.EOF) {
			return totals, err
		}
		var faults []Fault
		switch {
		case len(line) > syntax.MaxFileSize:
			faults = []Fault{{Kind: NotJSON, Message: fmt.Sprintf("the line is longer than the limit of %d MiB", syntax.MaxFileSize>>20)}}
		case len(bytes.Trim(line, " \t\r")) == 0:
			continue
		default:
			faults = d.Check(string(line))
		}
		totals.Messages++
		if len(faults) > 0 {
			totals.Rejected++
		}
		for _, fault := range faults {
			fault.Line = number
			report(fault)
		}
	}
	return totals, nil
}

// readLine appends the next line to line. Of one past the limit, it keeps just enough to tell.
func readLine(input *bufio.Reader, line []byte) ([]byte, error) {
	for {
		chunk, err := input.ReadSlice('\n')
		if len(line) <= syntax.MaxFileSize {
			line = append(line, bytes.TrimSuffix(chunk, []byte("\n"))...)
		}
		if !errors.Is(err, bufio.ErrBufferFull) {
			return line, err
		}
	}
}

// Check returns the faults of one message.
func (d *Decoder) Check(message string) []Fault {
	file := diag.NewFile("", message)
	value, err := syntax.ParseJSON(file)
	if err == nil {
		err = syntax.BOMError(file)
	}
	if err != nil {
		why := strings.NewReplacer("invalid JSON: ", "", "the file", "the line").Replace(err.Message)
		return []Fault{{Kind: NotJSON, Message: fmt.Sprintf("not JSON at column %d: %s", err.Span.Position().Column, why)}}
	}
	v := &validator{Decoder: d, mode: tolerant}
	if d.options.Strict {
		v.mode = strict
	}
	v.portable(value)
	if len(v.faults) == 0 && v.gate(value, d.entry.EntryGate) {
		v.value(value, d.entry)
	}
	return v.faults
}

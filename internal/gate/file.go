package gate

import (
	"bytes"
	"cmp"
	"encoding/json"
	"errors"
	"fmt"
	"slices"
	"strings"

	"github.com/plugfest/plugfest/internal/atomicfile"
	"github.com/plugfest/plugfest/internal/diag"
	"github.com/plugfest/plugfest/internal/syntax"
)

const baselineFormat = 1

// ErrNewerFormat says that a later plugfest wrote the baseline.
var ErrNewerFormat = errors.New("upgrade plugfest")

type baselineFile struct {
	FormatVersion int   `json:"formatVersion"`
	Findings      []row `json:"findings"` // of validate
	Build         []row `json:"build,omitempty"`
}

type row struct {
	fingerprint
	Count   int      `json:"count"`
	Targets []string `json:"targets,omitempty"` // each has the finding Count times
}

// ReadBaseline reads a baseline's file.
func ReadBaseline(path string) (*Baseline, error) {
	text, err := syntax.ReadFile(path)
	if err != nil {
		return nil, fmt.Errorf("read the baseline: %w (--write-baseline makes one)", err)
	}
	if _, err := syntax.ParseJSON(text); err != nil {
		return nil, err
	}
	var file baselineFile
	err = json.Unmarshal([]byte(strings.TrimPrefix(text.Text, diag.BOM)), &file)
	switch {
	case file.FormatVersion > baselineFormat:
		return nil, fmt.Errorf("%s: the baseline has format %d, and this plugfest reads up to %d; %w",
			text.Path, file.FormatVersion, baselineFormat, ErrNewerFormat)
	case err != nil || file.FormatVersion < 1:
		return nil, fmt.Errorf("%s: not a plugfest baseline", text.Path)
	}
	b := newBaseline(path)
	for _, known := range file.Findings {
		b.validate[known.fingerprint] += known.Count
	}
	for _, known := range file.Build {
		if len(known.Targets) == 0 {
			known.Targets = []string{""}
		}
		for _, target := range known.Targets {
			b.build[loss{known.fingerprint, target}] += known.Count
		}
	}
	return b, nil
}

// ReopenBaseline reads a baseline in order to record in it. A file that is missing
// or broken, as by a merge conflict, starts empty. One of a newer format is an error.
func ReopenBaseline(path string) (*Baseline, error) {
	b, err := ReadBaseline(path)
	if err == nil || errors.Is(err, ErrNewerFormat) {
		return b, err
	}
	return newBaseline(path), nil
}

// Save writes the baseline's file.
func (b *Baseline) Save() error {
	file := baselineFile{FormatVersion: baselineFormat, Findings: []row{}, Build: b.buildRows()}
	for key, count := range b.validate {
		file.Findings = append(file.Findings, row{fingerprint: key, Count: count})
	}
	slices.SortFunc(file.Findings, compareRows)
	slices.SortFunc(file.Build, compareRows)
	var data bytes.Buffer
	if err := diag.WriteJSON(&data, file); err != nil {
		return err
	}
	return atomicfile.Write(b.Path, data.Bytes(), 0o644)
}

// buildRows joins the targets that have a finding equally often.
func (b *Baseline) buildRows() []row {
	type counted struct {
		fingerprint
		count int
	}
	var rows []row
	targets := map[counted][]string{}
	for known, count := range b.build {
		if known.target == "" {
			rows = append(rows, row{fingerprint: known.fingerprint, Count: count})
			continue
		}
		key := counted{known.fingerprint, count}
		targets[key] = append(targets[key], known.target)
	}
	for key, names := range targets {
		slices.Sort(names)
		rows = append(rows, row{key.fingerprint, key.count, names})
	}
	return rows
}

func compareRows(a, b row) int {
	return cmp.Or(
		strings.Compare(a.File, b.File),
		strings.Compare(a.Rule, b.Rule),
		strings.Compare(a.Text, b.Text),
		slices.Compare(a.Targets, b.Targets),
	)
}

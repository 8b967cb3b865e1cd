package validate

import (
	"bytes"
	"cmp"
	"crypto/sha256"
	"encoding/hex"
	"encoding/json"
	"fmt"
	"path/filepath"
	"slices"
	"strings"

	"github.com/plugfest/plugfest/internal/atomicfile"
	"github.com/plugfest/plugfest/internal/diag"
	"github.com/plugfest/plugfest/internal/syntax"
)

// DefaultBaseline is where a baseline is written if no file is named.
const DefaultBaseline = "plugfest-baseline.json"

const baselineFormat = 1

// A baseline lists known findings. It holds no line numbers and no messages,
// so that it survives edits elsewhere in a file, and new wording.
type baseline struct {
	FormatVersion int            `json:"formatVersion"`
	Findings      []knownFinding `json:"findings"`
}

type knownFinding struct {
	fingerprint
	Count int `json:"count"`
}

type fingerprint struct {
	File string `json:"file"` // from the baseline's folder
	Rule string `json:"rule"`
	Text string `json:"text"` // a hash of the source line
}

func fingerprintOf(f *diag.Finding, dir string) fingerprint {
	line := ""
	if f.Span.End > 0 {
		line = strings.TrimSuffix(strings.TrimSpace(f.Span.File.Line(f.Span.Start).Text()), ",")
	}
	sum := sha256.Sum256([]byte(line))
	return fingerprint{relativeTo(dir, f.Span.Path()), f.Rule.ID, hex.EncodeToString(sum[:8])}
}

// WriteBaseline records the result's warnings and errors as known.
func (r *Result) WriteBaseline(path string) error {
	counts := map[fingerprint]int{}
	for _, f := range r.Findings {
		if f.Severity > diag.Note {
			counts[fingerprintOf(f, filepath.Dir(path))]++
		}
	}
	file := baseline{baselineFormat, []knownFinding{}}
	for key, count := range counts {
		file.Findings = append(file.Findings, knownFinding{key, count})
	}
	slices.SortFunc(file.Findings, func(a, b knownFinding) int {
		return cmp.Or(strings.Compare(a.File, b.File), strings.Compare(a.Rule, b.Rule), strings.Compare(a.Text, b.Text))
	})
	var data bytes.Buffer
	if err := diag.WriteJSON(&data, file); err != nil {
		return err
	}
	return atomicfile.Write(path, data.Bytes(), 0o644)
}

// ApplyBaseline removes the findings that a baseline knows, and returns how many.
func (r *Result) ApplyBaseline(path string) (int, error) {
	text, err := syntax.ReadFile(path)
	if err != nil {
		return 0, fmt.Errorf("read the baseline: %w (--write-baseline makes one)", err)
	}
	if _, err := syntax.ParseJSON(text); err != nil {
		return 0, err
	}
	var file baseline
	err = json.Unmarshal([]byte(strings.TrimPrefix(text.Text, diag.BOM)), &file)
	switch {
	case file.FormatVersion > baselineFormat:
		return 0, fmt.Errorf("%s: the baseline has format %d, and this plugfest reads up to %d; upgrade plugfest", text.Path, file.FormatVersion, baselineFormat)
	case err != nil || file.FormatVersion < 1:
		return 0, fmt.Errorf("%s: not a plugfest baseline", text.Path)
	}
	known := map[fingerprint]int{}
	for _, f := range file.Findings {
		known[f.fingerprint] += f.Count
	}
	before := len(r.Findings)
	r.Findings = slices.DeleteFunc(r.Findings, func(f *diag.Finding) bool {
		if f.Severity == diag.Note {
			return false
		}
		key := fingerprintOf(f, filepath.Dir(path))
		known[key]--
		return known[key] >= 0
	})
	return before - len(r.Findings), nil
}

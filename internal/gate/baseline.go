package gate

import (
	"crypto/sha256"
	"encoding/hex"
	"maps"
	"path/filepath"
	"slices"
	"strings"

	"github.com/plugfest/plugfest/internal/diag"
)

// DefaultBaseline is where a baseline is written if no file is named.
const DefaultBaseline = "plugfest-baseline.json"

// A Baseline counts known findings. It holds no line numbers and no messages,
// so that it survives edits elsewhere in a file, and new wording.
type Baseline struct {
	Path string

	validate map[fingerprint]int
	// A build's findings are known target by target, or one target's loss would hide the same loss in the next.
	build map[loss]int
}

type fingerprint struct {
	File string `json:"file"` // from the baseline's folder
	Rule string `json:"rule"`
	Text string `json:"text"` // a hash of the source line
}

type loss struct {
	fingerprint
	target string // "" for a finding that names none
}

// newBaseline returns a baseline that knows nothing yet.
func newBaseline(path string) *Baseline {
	return &Baseline{Path: path, validate: map[fingerprint]int{}, build: map[loss]int{}}
}

func (b *Baseline) fingerprintOf(f *diag.Finding) fingerprint {
	line := ""
	if f.Span.End > 0 {
		line = strings.TrimSuffix(strings.TrimSpace(f.Span.File.Line(f.Span.Start).Text()), ",")
	}
	sum := sha256.Sum256([]byte(line))
	return fingerprint{RelativeTo(filepath.Dir(b.Path), f.Span.Path()), f.Rule.ID, hex.EncodeToString(sum[:8])}
}

// RecordValidate makes these warnings and errors the ones that validate knows.
func (b *Baseline) RecordValidate(findings []*diag.Finding) {
	clear(b.validate)
	for _, f := range findings {
		if f.Severity > diag.Note {
			b.validate[b.fingerprintOf(f)]++
		}
	}
}

// NewToValidate returns the findings that validate does not know. It reuses its argument.
func (b *Baseline) NewToValidate(findings []*diag.Finding) []*diag.Finding {
	left := maps.Clone(b.validate)
	return slices.DeleteFunc(findings, func(f *diag.Finding) bool {
		return f.Severity > diag.Note && take(left, b.fingerprintOf(f))
	})
}

// RecordBuild makes these warnings and errors the ones that a build for the targets knows. Those of other targets stay.
func (b *Baseline) RecordBuild(findings []*diag.Finding, targets []string) {
	maps.DeleteFunc(b.build, func(known loss, _ int) bool { return known.target == "" || slices.Contains(targets, known.target) })
	for _, f := range findings {
		if f.Severity == diag.Note {
			continue
		}
		key := b.fingerprintOf(f)
		for _, target := range targetsOf(f) {
			b.build[loss{key, target}]++
		}
	}
}

// KnownToBuild reports whether a finding like this one is known for each of its targets, or to validate.
func (b *Baseline) KnownToBuild(f *diag.Finding) bool {
	key := b.fingerprintOf(f)
	isNew := func(target string) bool { return b.build[loss{key, target}] == 0 }
	return b.validate[key] > 0 || !slices.ContainsFunc(targetsOf(f), isNew)
}

// NewToBuild returns the findings that are not known, each with only the targets in which it is new. It reuses its argument.
func (b *Baseline) NewToBuild(findings []*diag.Finding) []*diag.Finding {
	validateLeft, buildLeft := maps.Clone(b.validate), maps.Clone(b.build)
	return slices.DeleteFunc(findings, func(f *diag.Finding) bool {
		if f.Severity == diag.Note {
			return false
		}
		key := b.fingerprintOf(f)
		knownToValidate := take(validateLeft, key)
		if len(f.Effects) == 0 {
			return take(buildLeft, loss{key, ""}) || knownToValidate
		}
		f.Effects = slices.DeleteFunc(f.Effects, func(e diag.Effect) bool { return take(buildLeft, loss{key, e.Target}) })
		return len(f.Effects) == 0 || knownToValidate
	})
}

func targetsOf(f *diag.Finding) []string {
	if len(f.Effects) == 0 {
		return []string{""}
	}
	return f.Targets()
}

// take uses up one of a count, and reports whether there was one left.
func take[K comparable](left map[K]int, key K) bool {
	left[key]--
	return left[key] >= 0
}

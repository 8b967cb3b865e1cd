package build

import (
	"cmp"
	"errors"
	"io/fs"
	"slices"
	"strings"

	"github.com/plugfest/plugfest/internal/diag"
	"github.com/plugfest/plugfest/internal/gate"
	"github.com/plugfest/plugfest/internal/output"
	"github.com/plugfest/plugfest/internal/project"
)

// A judge holds a build's findings against the configured severities and the baseline.
//
// It works in two steps. While the build runs, weigh lowers each error that the author has accepted,
// so that the build goes on without the component. When the build is planned, settle hides what is accepted.
// So whatever is still an error then has kept something from being built, and is always shown.
type judge struct {
	config    *project.Config
	baseline  *gate.Baseline // nil if there is none
	recording bool           // the baseline is about to be written, so it will know every finding
}

func newJudge(opts Options, config *project.Config) (*judge, error) {
	j := &judge{config: config, recording: opts.WriteBaseline}
	path := baselinePath(opts, config)
	var err error
	switch {
	case opts.WriteBaseline:
		j.baseline, err = gate.ReopenBaseline(path)
	case path != "":
		j.baseline, err = gate.ReadBaseline(path)
	}
	if errors.Is(err, fs.ErrNotExist) && opts.Baseline == "" {
		return j, nil // a project may name its baseline before it has written one
	}
	return j, err
}

// baselinePath returns the file of known findings, or "".
func baselinePath(opts Options, config *project.Config) string {
	configured := config.Validate.Baseline
	if configured == "" && opts.WriteBaseline {
		configured = gate.DefaultBaseline
	}
	if configured != "" {
		configured = config.Path(configured)
	}
	return cmp.Or(opts.Baseline, configured)
}

// baselineFiles returns the baselines that lie among the source, as absolute paths. They are no part of a plugin.
func (l *layout) baselineFiles() (files []string) {
	for _, path := range []string{l.opts.Baseline, baselinePath(Options{}, l.config), l.config.Path(gate.DefaultBaseline)} {
		resolved, err := output.Resolve(path)
		if path != "" && err == nil {
			files = append(files, resolved)
		}
	}
	return files
}

// weigh makes errors of the findings that the configuration raises, and warnings of the errors
// that are accepted, which it returns. An error that is fatal stays one, whatever the author has set.
func (j *judge) weigh(findings []*diag.Finding, fatal func(*diag.Finding) bool) (lowered []*diag.Finding) {
	for _, f := range findings {
		severity, _ := gate.Severity(f, j.config)
		accepted := severity < diag.Error || j.knows(f)
		switch {
		case !accepted:
			if f.Severity < diag.Error {
				f.As(diag.Error)
			}
		case f.Severity < diag.Error:
		case fatal(f) || isConfigFault(f):
			if !j.recording {
				f.Hint = cmp.Or(f.Hint, "mend it: leaving out one component does not get round it, so it cannot be switched off")
			}
		default:
			lowered = append(lowered, f.As(diag.Warning))
		}
	}
	return lowered
}

func (j *judge) knows(f *diag.Finding) bool {
	return j.recording || j.baseline != nil && j.baseline.KnownToBuild(f)
}

func hasErrors(findings []*diag.Finding) bool { return diag.Count(findings).Errors > 0 }

func isConfigFault(f *diag.Finding) bool {
	return f.Rule == project.RuleInvalid || f.Rule == project.RulePartial || f.Rule == project.RuleMarker
}

// settle grades the findings of a planned build, and takes out those that are off or known.
func (r *Result) settle() {
	var stopping, others []*diag.Finding
	j, spared := r.judge, r.layout.spared
	for _, f := range diag.Merge(r.Findings) {
		spared.Limit(f, j.config)
		if f.Severity == diag.Error && !spared.Covers(f) {
			stopping = append(stopping, f)
		} else {
			others = append(others, f)
		}
	}
	others = gate.Grade(others, j.config)
	for _, f := range others {
		if f.Severity == diag.Error && spared.Covers(f) {
			f.As(diag.Warning)
			f.Message += ", so the plugin is not built for " + strings.Join(f.Targets(), ", ")
		}
	}
	if j.recording {
		j.baseline.RecordBuild(others, r.layout.chosenNames())
	}
	if j.baseline != nil {
		before := len(others)
		others = j.baseline.NewToBuild(others)
		r.Known, r.Baseline = before-len(others), j.baseline.Path
	}
	r.Findings = diag.Merge(slices.Concat(stopping, others))
}

// SaveBaseline writes the baseline of a build that was planned with WriteBaseline.
func (r *Result) SaveBaseline() error { return r.judge.baseline.Save() }

// Failed reports whether there is an error, or in a strict build a warning for a target that is not spared.
func (r *Result) Failed() bool {
	return slices.ContainsFunc(r.Findings, func(f *diag.Finding) bool {
		return f.Severity == diag.Error || f.Severity == diag.Warning && r.layout.opts.Strict && !r.layout.spared.Covers(f)
	})
}

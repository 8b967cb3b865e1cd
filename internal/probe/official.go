package probe

import (
	"context"
	"errors"
	"path/filepath"
	"slices"
	"strconv"
	"strings"

	"github.com/plugfest/plugfest/internal/client"
	"github.com/plugfest/plugfest/internal/diag"
	"github.com/plugfest/plugfest/internal/discover"
	"github.com/plugfest/plugfest/internal/parallel"
	"github.com/plugfest/plugfest/internal/rule"
	"github.com/plugfest/plugfest/internal/syntax"
	"github.com/plugfest/plugfest/internal/target"
	"github.com/plugfest/plugfest/internal/target/all"
)

// Official runs the vendors' own validators on what is at opts.Path. It returns
// a Client for each validator that had something to check. One that is missing
// is an error only if it was asked for, or if none was left to run.
func Official(ctx context.Context, opts Options) ([]*diag.Finding, []Client, error) {
	place, err := discover.Locate(opts.Path, nil)
	if err != nil {
		return nil, nil, err
	}
	scan := discover.Search(place.Root, opts.Targets)
	var findings []*diag.Finding
	var outcomes []Client
	var skipped []error
	for _, t := range all.Targets() {
		drivable, ok := t.(target.Drivable)
		if !ok || opts.Targets != nil && !slices.Contains(opts.Targets, t) {
			continue
		}
		validator, ok := drivable.Driver().(client.Validator)
		dirs := foldersFor(t, place, scan, opts.Targets != nil)
		if !ok || len(dirs) == 0 {
			continue
		}
		j := &job{target: t}
		found, err := j.validate(ctx, opts, validator, dirs)
		if err != nil && (opts.Targets != nil || !errors.Is(err, client.ErrNotInstalled)) {
			return nil, nil, err
		}
		if err != nil {
			j.err = err
			skipped = append(skipped, err)
		}
		findings, outcomes = append(findings, found...), append(outcomes, j.outcome())
	}
	if len(skipped) == len(outcomes) {
		return nil, nil, errors.Join(append(skipped, errors.New("no vendor's validator could check "+opts.Path))...)
	}
	return slices.DeleteFunc(findings, func(f *diag.Finding) bool { return !place.Covers(f.Span.Path()) }), outcomes, nil
}

// foldersFor returns a target's marketplaces and plugins. Each plugin is named
// by itself, since a validator may only glance at those of a marketplace.
func foldersFor(t target.Target, place discover.Place, scan *discover.Scan, asked bool) []string {
	var dirs []string
	for _, marketplace := range scan.Marketplaces {
		if marketplace.Target == t.Info().Name {
			dirs = append(dirs, marketplace.Root.DiskPath())
		}
	}
	for _, unit := range scan.Units {
		if place.Touches(unit) && unit.Shape == discover.Plugin && t.Owns(unit.Dir) && (asked || slices.Contains(unit.Targets, t)) {
			dirs = append(dirs, unit.Dir.DiskPath())
		}
	}
	slices.Sort(dirs)
	return slices.Compact(dirs)
}

func (j *job) validate(ctx context.Context, opts Options, validator client.Validator, dirs []string) ([]*diag.Finding, error) {
	s, err := opts.Clients.Open(ctx, validator, opts.Session)
	if err != nil {
		return nil, err
	}
	j.version = s.Version
	type result struct {
		verdicts []client.Verdict
		err      error
	}
	var findings []*diag.Finding
	for _, r := range parallel.Map(dirs, func(dir string) (r result) {
		r.verdicts, r.err = validator.Validate(ctx, s, dir)
		return r
	}) {
		if err == nil {
			err = r.err
		}
		for _, verdict := range r.verdicts {
			findings = append(findings, finding(j.target.Info(), verdict))
		}
	}
	return findings, errors.Join(err, s.Close())
}

func finding(info *target.Info, verdict client.Verdict) *diag.Finding {
	message := verdict.Message
	if verdict.Field != "" && !strings.Contains(message, verdict.Field) {
		message = verdict.Field + ": " + message
	}
	f := diag.New(rule.OfficialValidator, locate(verdict), "%s's validator says: %s", info.Title, oneLine(message)).For(info.Name, "")
	if verdict.Warning {
		return f.As(diag.Warning)
	}
	return f
}

// locate follows a field such as plugins[0].source as far as it leads in a JSON file.
func locate(verdict client.Verdict) diag.Span {
	at := diag.At(syntax.DisplayPath(verdict.File))
	if filepath.Ext(verdict.File) != ".json" {
		return at
	}
	file, err := syntax.ReadFile(verdict.File)
	if err != nil {
		return at
	}
	value, _ := syntax.ParseJSON(file)
	for step := range strings.FieldsFuncSeq(verdict.Field, func(r rune) bool { return strings.ContainsRune(".[] ", r) }) {
		if i, err := strconv.Atoi(step); err == nil && value.Is(syntax.Array) && 0 <= i && i < len(value.Items) {
			value = value.Items[i]
			at = file.Span(value.Span.Start, value.Span.Start+1)
		} else if value.Has(step) {
			at, value = value.KeyAt(step), value.Get(step)
		} else {
			break
		}
	}
	return at
}

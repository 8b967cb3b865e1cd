// Package bump sets a plugin's version wherever its source states it, and changes no other byte.
package bump

import (
	"errors"
	"fmt"
	"slices"
	"strings"

	"golang.org/x/mod/semver"

	"github.com/plugfest/plugfest/internal/build"
	"github.com/plugfest/plugfest/internal/diag"
	"github.com/plugfest/plugfest/internal/project"
	"github.com/plugfest/plugfest/internal/project/known"
	"github.com/plugfest/plugfest/internal/rule"
)

// ErrNoSuchPlugin says that a name which was asked for is not in the project.
var ErrNoSuchPlugin = errors.New("there is no plugin")

// Options say what to bump.
type Options struct {
	Path    string
	Step    Step
	Plugins []string // nil means all
}

// A Result is a planned bump. With a finding it has no changes.
type Result struct {
	Changes  []Change
	Findings []*diag.Finding
	// Unversioned names the plugins that were passed over, since they state no version.
	Unversioned []string

	aliases []statement // YAML aliases, which change with their anchors
}

// A release is some plugins that have one version between them.
type release struct {
	plugins []string
	stated  []statement // where clients take the version from
	follows []statement // in package.json, which has a say only if nothing else does
}

func (r *release) statements() []statement { return slices.Concat(r.stated, r.follows) }

// Plan finds the versions in a project, and what each becomes. It writes nothing.
func Plan(opts Options) (*Result, error) {
	config, faults := project.Load(opts.Path, known.Vocabulary())
	if faults != nil {
		return &Result{Findings: faults}, nil
	}
	origins, err := build.FindOrigins(config)
	if err != nil {
		return nil, err
	}
	if len(origins.Faults) > 0 {
		return &Result{Findings: diag.Merge(origins.Faults)}, nil
	}
	if err := checkNames(opts.Plugins, origins.Plugins); err != nil {
		return nil, err
	}
	f := &finder{Origins: origins, config: config}
	result := &Result{}
	releases := f.releases(opts.Plugins)
	for _, r := range releases {
		if len(r.statements()) == 0 {
			result.Unversioned = append(result.Unversioned, r.plugins...)
			continue
		}
		version, fault := r.next(opts.Step)
		if fault != nil {
			f.faults = append(f.faults, fault)
			continue
		}
		stated := r.statements()
		if len(releases) == 1 && len(r.plugins) == len(origins.Plugins) {
			stated = append(stated, r.inStep(f.ofProject())...)
		}
		for _, s := range stated {
			f.faults = append(f.faults, result.add(s, version)...)
		}
	}
	f.faults = append(f.faults, result.checkAliases()...)
	if len(result.Changes) == 0 && len(f.faults) == 0 {
		f.faults = append(f.faults, diag.New(rule.NothingToCheck, origins.Root.At(), "no version is stated here").
			Help(`add "version": "0.1.0" to the plugin's manifest, or version: 0.1.0 to %s`, project.FileName))
	}
	if len(f.faults) > 0 {
		return &Result{Findings: diag.Merge(f.faults)}, nil
	}
	result.Changes = slices.DeleteFunc(result.Changes, func(c Change) bool { return c.From == c.To })
	slices.SortFunc(result.Changes, compareChanges)
	return result, nil
}

func checkNames(asked []string, plugins []build.Origin) error {
	var names []string
	for _, p := range plugins {
		names = append(names, p.Name)
	}
	for _, name := range asked {
		if slices.Contains(names, name) {
			continue
		}
		if near := diag.Nearest(name, names); near != "" {
			return fmt.Errorf("%w %q; did you mean %s?", ErrNoSuchPlugin, name, near)
		}
		return fmt.Errorf("%w %q; choose from %s", ErrNoSuchPlugin, name, strings.Join(names, ", "))
	}
	return nil
}

// releases groups the plugins that are asked for. Those that share a statement go together, and must all be asked for.
func (f *finder) releases(asked []string) []*release {
	var releases []*release
	owner := map[place]*release{}
	for _, p := range f.Plugins {
		r := &release{plugins: []string{p.Name}, stated: f.ofPlugin(p), follows: f.inParts(p, packageFile)}
		if f.takesShared(p) {
			r.stated = append(r.stated, f.shared()...)
		}
		for _, s := range r.statements() {
			other := owner[s.place()]
			if i := slices.Index(releases, other); i >= 0 {
				releases = slices.Delete(releases, i, i+1)
				r.plugins = slices.Concat(other.plugins, r.plugins)
				r.stated = slices.Concat(other.stated, r.stated)
				r.follows = slices.Concat(other.follows, r.follows)
			}
		}
		for _, s := range r.statements() {
			owner[s.place()] = r
		}
		releases = append(releases, r)
	}
	if asked == nil {
		return releases
	}
	isAsked := func(name string) bool { return slices.Contains(asked, name) }
	releases = slices.DeleteFunc(releases, func(r *release) bool { return !slices.ContainsFunc(r.plugins, isAsked) })
	for _, r := range releases {
		others := slices.DeleteFunc(slices.Clone(r.plugins), isAsked)
		if len(others) > 0 {
			at := f.config.Raw.Get("version").At().Or(r.statements()[0].Span)
			f.faults = append(f.faults, diag.New(rule.VersionMismatch, at, "the version is also that of %s", strings.Join(others, ", ")).
				As(diag.Error).Help("bump them together, or give the plugin a version of its own under plugins in %s", project.FileName))
		}
	}
	return releases
}

// next returns the version that a step gives. It starts from the highest that is stated, so that the release is new to every user.
func (r *release) next(step Step) (string, *diag.Finding) {
	if !step.isRelative() {
		return string(step), nil
	}
	stated := r.stated
	if len(stated) == 0 {
		stated = r.follows
	}
	highest := slices.MaxFunc(stated, func(a, b statement) int { return semver.Compare(tagged(a.Text), tagged(b.Text)) })
	version, err := step.from(highest.Text)
	if err != nil {
		return "", diag.New(rule.VersionMismatch, highest.Span, "%v", err).As(diag.Error).Help("give the new version in full")
	}
	return version, nil
}

// inStep returns the statements that agree with one of the release's own. Any other numbers something else, and stays.
func (r *release) inStep(statements []statement) []statement {
	return slices.DeleteFunc(statements, func(s statement) bool {
		return !slices.ContainsFunc(r.stated, func(own statement) bool { return own.Text == s.Text })
	})
}

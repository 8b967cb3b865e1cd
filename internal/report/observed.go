package report

import (
	"encoding/json"
	"fmt"
	"slices"
	"strings"

	"golang.org/x/mod/semver"

	"github.com/plugfest/plugfest/internal/eval"
	"github.com/plugfest/plugfest/internal/plugin"
	"github.com/plugfest/plugfest/internal/probe"
	"github.com/plugfest/plugfest/internal/scenario/suite"
	"github.com/plugfest/plugfest/internal/syntax"
)

// Observed is what probe saw of a built component in the real client.
type Observed struct {
	Status string `json:"status"`
	Reason string `json:"reason"`
	// Mismatch says how the prediction was wrong, if it was.
	Mismatch string `json:"mismatch"`
	Told     string `json:"told"`
}

// A Check is one case of test or eval.
type Check struct {
	Command string `json:"command" enum:"test,eval"`
	Target  string `json:"target"`
	Plugin  string `json:"plugin"`
	Skill   string `json:"skill"` // of an eval
	Name    string `json:"name"`
	Status  string `json:"status"`
	Detail  string `json:"detail"`
	// Simulated says that no client ran, so this is no observation.
	Simulated bool `json:"simulated"`
}

// A probeKey is how probe knows a built component.
type probeKey struct {
	target, plugin, kind, name string
	line                       int // of a hook, since hooks share names
}

func newProbeKey(targetName, pluginName, kind, name string, line int) probeKey {
	if kind != string(plugin.HookKind) {
		line = 0
	}
	return probeKey{targetName, pluginName, kind, name, line}
}

// AddProbe takes in a report of probe. It returns how many of its components are not of this build.
// It ignores those of a target that the report is not about.
func (r *Report) AddProbe(path string) (strays int, err error) {
	probed, err := readReport[probe.Report](path, "probe", "clients", "components", "problems")
	if err != nil {
		return 0, err
	}
	results := map[probeKey][]*Result{}
	type targetFile struct{ target, file string }
	sources := map[targetFile]bool{} // the source files that a target gets under another path
	for _, p := range r.Plugins {
		for _, c := range p.Components {
			for i := range c.Results {
				result := &c.Results[i]
				results[result.probeKey] = append(results[result.probeKey], result)
				if file := p.Sources[result.Source].File; result.Built != nil && result.Built.File != file {
					sources[targetFile{result.Target, file}] = true
				}
			}
		}
	}
	for _, row := range probed.Components {
		if r.client(row.Target) == nil {
			continue
		}
		matches := results[newProbeKey(row.Target, row.Plugin, row.Kind, row.Name, row.Line)]
		// What a client makes of the source says nothing of what it makes of the build.
		if matches == nil || sources[targetFile{row.Target, row.File}] {
			strays++
			continue
		}
		for _, result := range matches {
			result.Observed = &Observed{row.Status, shown(row.Reason), shown(row.Mismatch), shown(row.Description)}
		}
	}
	for _, client := range probed.Clients {
		r.setVersion(client.Target, client.Version)
	}
	return strays, nil
}

// AddTest takes in a report of test.
func (r *Report) AddTest(path string) error {
	played, err := readReport[suite.Report](path, "test", "simulated", "cases")
	if err != nil {
		return err
	}
	for _, c := range played.Cases {
		detail := strings.TrimSpace(strings.Join(slices.Concat(c.Failures, []string{c.Reason}), "\n"))
		name := c.Name
		if c.Model != "" {
			name += " (" + c.Model + ")"
		}
		r.addCheck(Check{
			Command: "test", Target: c.Target, Plugin: c.Plugin, Name: name, Status: c.Status, Detail: detail, Simulated: played.Simulated,
		})
	}
	for _, client := range played.Clients {
		if client.Status == suite.Played {
			r.setVersion(client.Target, client.Version)
		}
	}
	return nil
}

// AddEval takes in a report of eval.
func (r *Report) AddEval(path string) error {
	measured, err := readReport[eval.Report](path, "eval", "threshold", "cases")
	if err != nil {
		return err
	}
	if measured.DryRun {
		return fmt.Errorf("%s is of a dry run, which measured nothing", path)
	}
	for _, c := range measured.Cases {
		detail := fmt.Sprintf("%s case of %s: %d of %d runs as expected", c.Kind, c.Skill, c.Hits, c.Runs)
		r.addCheck(Check{
			Command: "eval", Target: c.Target, Plugin: c.Plugin, Skill: c.Skill, Name: c.Prompt, Status: string(c.Status), Detail: detail,
		})
	}
	for _, client := range measured.Clients {
		r.setVersion(client.Target, client.Version)
	}
	return nil
}

// addCheck passes over a case of a target that the report is not about.
func (r *Report) addCheck(check Check) {
	if r.client(check.Target) != nil {
		check.Name, check.Detail = shown(check.Name), shown(check.Detail)
		r.Checks = append(r.Checks, check)
	}
}

func (r *Report) setVersion(targetName, version string) {
	if client := r.client(targetName); client != nil && version != "" {
		client.Version = shown(version)
	}
}

// readReport reads what a command printed as JSON. The keys tell its report from those of other commands.
func readReport[T probe.Report | suite.Report | eval.Report](path, command string, keys ...string) (*T, error) {
	const knownFormat = "v1"
	file, err := syntax.ReadFile(path)
	if err != nil {
		return nil, err
	}
	root, syntaxErr := syntax.ParseJSON(file)
	if syntaxErr != nil {
		return nil, fmt.Errorf("%w; --%s takes what plugfest %[2]s --format json prints", syntaxErr, command)
	}
	version := root.Get("version").Str()
	lacksKey := slices.ContainsFunc(keys, func(key string) bool { return !root.Has(key) })
	if lacksKey || !semver.IsValid("v"+version) {
		return nil, fmt.Errorf("%s is not a report of plugfest %s", file.Path, command)
	}
	if semver.Major("v"+version) != knownFormat {
		return nil, fmt.Errorf("%s has format %s, which this release cannot read", file.Path, version)
	}
	report := new(T)
	if err := json.Unmarshal([]byte(root.JSON()), report); err != nil {
		return nil, fmt.Errorf("%s is damaged: %w", file.Path, err)
	}
	return report, nil
}

// evidence says, a line for each command, what was seen of one client. It is empty if all is predicted.
func (r *Report) evidence(targetName string) []string {
	var lines []string
	if loaded, seen := r.countProbed(targetName); seen > 0 {
		lines = append(lines, fmt.Sprintf("probe: %d of %d loaded", loaded, seen))
	}
	for _, command := range []string{"test", "eval"} {
		passed, ran := 0, 0
		for _, check := range r.Checks {
			if check.Target != targetName || check.Command != command || check.Simulated || check.Status == suite.Skipped {
				continue
			}
			ran++
			if check.Status == suite.Passed {
				passed++
			}
		}
		if ran > 0 {
			lines = append(lines, fmt.Sprintf("%s: %d of %d passed", command, passed, ran))
		}
	}
	return lines
}

func (r *Report) countProbed(targetName string) (loaded, seen int) {
	for _, p := range r.Plugins {
		for _, c := range p.Components {
			for _, result := range c.Results {
				if result.Target != targetName || result.Observed == nil || result.Observed.Status == probe.Unverified {
					continue
				}
				seen++
				if result.Observed.Status != probe.Dropped {
					loaded++
				}
			}
		}
	}
	return loaded, seen
}

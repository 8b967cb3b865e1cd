package suite

import (
	"errors"
	"io"
	"strings"

	"github.com/plugfest/plugfest/internal/client"
	"github.com/plugfest/plugfest/internal/client/hooktrace"
	"github.com/plugfest/plugfest/internal/diag"
	"github.com/plugfest/plugfest/internal/scenario"
)

const reportVersion = "1.0.0"

// A Report holds the verdict on each scenario in each client.
type Report struct {
	Version   string   `json:"version"`
	Simulated bool     `json:"simulated"`
	Clients   []Client `json:"clients"`
	Cases     []Case   `json:"cases"`
	// Diagnostics are the mistakes in scenario files, and the errors that kept a plugin from being built.
	Diagnostics []diag.Diagnostic `json:"diagnostics"`

	findings []*diag.Finding
}

// The statuses of a case and of a client.
const (
	Passed  = "passed"
	Failed  = "failed"
	Skipped = "skipped"

	Played      = "played"
	Simulated   = "simulated"
	Missing     = "missing"     // it is not installed
	Unsupported = "unsupported" // it cannot be run against a stub model
)

// A Client says whether one target played.
type Client struct {
	Target  string `json:"target"`
	Model   string `json:"model"` // if one was chosen
	Status  string `json:"status"`
	Version string `json:"version"`
	Reason  string `json:"reason"`
}

// A Case is one scenario in one client.
type Case struct {
	Target   string   `json:"target"`
	Model    string   `json:"model"` // if one was chosen
	Plugin   string   `json:"plugin"`
	File     string   `json:"file"`
	Line     int      `json:"line"`
	Name     string   `json:"name"`
	Status   string   `json:"status"`
	Passed   bool     `json:"passed"`
	Reason   string   `json:"reason"` // why it was skipped
	Failures []string `json:"failures"`
	// Hooks are those that ran where the case failed.
	Hooks []hooktrace.Run `json:"hooks"`
}

func (p *plan) newReport() *Report {
	findings := diag.Merge(p.findings)
	return &Report{
		Version: reportVersion, Simulated: p.opts.Simulate, Clients: []Client{}, Cases: []Case{},
		Diagnostics: diag.Diagnostics(findings), findings: findings,
	}
}

func (p *plan) outcome(c *column) Client {
	outcome := Client{Target: c.target.Info().Name, Model: c.model, Status: Failed, Version: c.version}
	switch {
	case c.err == nil && p.opts.Simulate:
		outcome.Status = Simulated
		return outcome
	case c.err == nil:
		outcome.Status = Played
		return outcome
	case errors.Is(c.err, errUnsupported):
		outcome.Status = Unsupported
	case errors.Is(c.err, client.ErrNotInstalled):
		outcome.Status = Missing
	}
	outcome.Reason = c.err.Error()
	return outcome
}

func newCase(c *column, plug cast, s *scenario.Scenario) Case {
	return Case{
		Target: c.target.Info().Name, Model: c.model, Plugin: plug.name,
		File: s.At.Path(), Line: s.At.Position().Line, Name: string(s.Name),
		Failures: []string{}, Hooks: []hooktrace.Run{},
	}
}

func (c Case) skipped(reason string) Case {
	c.Status, c.Reason = Skipped, reason
	return c
}

func (c Case) judged(verdict scenario.Verdict) Case {
	if verdict.Skipped != "" {
		return c.skipped(verdict.Skipped)
	}
	c.Status, c.Passed = Passed, len(verdict.Failures) == 0
	if !c.Passed {
		c.Status = Failed
	}
	c.Failures = append(c.Failures, verdict.Failures...)
	c.Hooks = append(c.Hooks, verdict.Hooks...)
	return c
}

// Client names the case's column.
func (c Case) Client() string { return columnName(c.Target, c.Model) }

func columnName(targetName, model string) string {
	if model == "" {
		return targetName
	}
	return targetName + "=" + model
}

// Failed reports whether a case failed, or a file has an error.
func (r *Report) Failed() bool { return r.count(Failed) > 0 || len(r.Diagnostics) > 0 }

func (r *Report) count(status string) int {
	n := 0
	for _, c := range r.Cases {
		if c.Status == status {
			n++
		}
	}
	return n
}

// WriteJUnit prints a suite for each plugin in each client.
func (r *Report) WriteJUnit(w io.Writer) error {
	var rows []diag.TestCase
	for _, f := range r.findings {
		rows = append(rows, diag.TestCase{Suite: "files", Name: f.Span.Path(), Error: f.Sentence()})
	}
	for _, c := range r.Cases {
		row := diag.TestCase{Suite: c.Plugin + "." + c.Client(), Name: c.Name, Skipped: c.Reason}
		if c.Status == Failed {
			row.Failure = strings.Join(c.details(), "\n")
		}
		rows = append(rows, row)
	}
	name := "plugfest test"
	if r.Simulated {
		name += " --simulate"
	}
	return diag.WriteJUnit(w, name, rows)
}

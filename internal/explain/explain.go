// Package explain says why each rule exists.
//
// A rule's text is rules/ID.txtar. Its first line is the command that reports
// the rule, and the rest of the comment is the reason. The files under bad/
// show the mistake, those under good/ mend it, and any others belong to both.
// A test runs every example, and docs/rules.md is generated from them.
package explain

import (
	"embed"
	"fmt"
	"strings"

	"github.com/rogpeppe/go-internal/txtar"

	"github.com/plugfest/plugfest/internal/diag"
	"github.com/plugfest/plugfest/internal/target"
	"github.com/plugfest/plugfest/internal/target/all"
	"github.com/plugfest/plugfest/internal/target/fact"
	"github.com/plugfest/plugfest/internal/validate"
)

//go:embed rules
var texts embed.FS

// A Report holds one rule, or all of them.
type Report struct {
	Version string `json:"version"`
	Rules   []Rule `json:"rules"`
}

// A Rule is one kind of mistake, explained.
type Rule struct {
	ID       string     `json:"id"`
	Severity string     `json:"severity"` // the usual one
	Summary  string     `json:"summary"`
	Reason   string     `json:"reason"`
	Example  Example    `json:"example"`
	Evidence []Evidence `json:"evidence"`
	// Assumed lists the targets for which the rule holds with no evidence of their own.
	Assumed []string `json:"assumed,omitzero"`
}

// An Example is a command, an input on which it reports the rule, and a near miss on which it does not.
type Example struct {
	Command string `json:"command"`
	Common  []File `json:"common"`
	Bad     []File `json:"bad"`
	Good    []File `json:"good"`
}

// A File is part of an example. Its text spells what cannot be seen, or is too long, in angle brackets.
type File struct {
	Path string `json:"path"`
	Text string `json:"text"`
}

// Evidence is one fact that a rule rests on.
type Evidence struct {
	Target string `json:"target"`
	Claim  string `json:"claim"`
	Source string `json:"source"` // a URL, or the client version that was measured
	Date   string `json:"date"`
}

// Find returns the rule with an id. The error for an unknown one offers the nearest.
func Find(id string) (*diag.Rule, error) {
	var containing []string
	for _, r := range validate.Rules() {
		if r.ID == id {
			return r, nil
		}
		if len(id) > 2 && strings.Contains(r.ID, strings.ToLower(id)) {
			containing = append(containing, r.ID)
		}
	}
	if near := diag.Nearest(id, validate.RuleIDs()); near != "" {
		containing = []string{near}
	}
	if containing == nil {
		return nil, fmt.Errorf("there is no rule %q; plugfest explain lists them", id)
	}
	return nil, fmt.Errorf("there is no rule %q; did you mean %s?", id, strings.Join(containing, " or "))
}

// Explain returns the report for some rules.
func Explain(rules ...*diag.Rule) (Report, error) {
	facts, err := target.Facts(all.Targets())
	if err != nil {
		return Report{}, err
	}
	assumptions, err := target.Assumptions(all.Targets(), all.Targets())
	if err != nil {
		return Report{}, err
	}
	report := Report{Version: "1.1.0", Rules: make([]Rule, len(rules))}
	for i, r := range rules {
		if report.Rules[i], err = load(r); err != nil {
			return Report{}, err
		}
		for _, f := range fact.ForRule(facts, r.ID) {
			report.Rules[i].Evidence = append(report.Rules[i].Evidence, Evidence{f.Target, f.Claim, f.Source(), f.Date})
		}
		for _, a := range assumptions {
			if a.Rule == r.ID {
				report.Rules[i].Assumed = append(report.Rules[i].Assumed, a.Target)
			}
		}
	}
	return report, nil
}

// Reason returns why a rule exists, as one paragraph. It is "" for a rule without an explanation.
func Reason(r *diag.Rule) string {
	explained, err := load(r)
	if err != nil {
		return ""
	}
	return explained.Reason
}

func load(r *diag.Rule) (Rule, error) {
	text, err := texts.ReadFile("rules/" + r.ID + ".txtar")
	if err != nil {
		return Rule{}, fmt.Errorf("the rule %s has no explanation: %w", r.ID, err)
	}
	// A checkout on Windows may have changed the line endings.
	archive := txtar.Parse([]byte(strings.ReplaceAll(string(text), "\r\n", "\n")))
	command, reason, _ := strings.Cut(string(archive.Comment), "\n")
	example := Example{Command: command, Common: []File{}, Bad: []File{}, Good: []File{}}
	for _, file := range archive.Files {
		if rel, ok := strings.CutPrefix(file.Name, "bad/"); ok {
			example.Bad = append(example.Bad, File{rel, string(file.Data)})
		} else if rel, ok := strings.CutPrefix(file.Name, "good/"); ok {
			example.Good = append(example.Good, File{rel, string(file.Data)})
		} else {
			example.Common = append(example.Common, File{file.Name, string(file.Data)})
		}
	}
	return Rule{
		ID: r.ID, Severity: r.Severity.String(), Summary: r.Summary, Reason: strings.Join(strings.Fields(reason), " "),
		Example: example, Evidence: []Evidence{}, Assumed: []string{},
	}, nil
}

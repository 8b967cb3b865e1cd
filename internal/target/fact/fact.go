// Package fact holds the evidence for what plugfest claims about a client or a
// spec. Each target keeps its facts in a facts.yaml of its own.
package fact

import (
	"encoding/json"
	"fmt"
	"slices"
	"strings"

	"github.com/plugfest/plugfest/internal/diag"
	"github.com/plugfest/plugfest/internal/syntax"
)

// A Fact is one claim, with a URL or a measured version behind it.
type Fact struct {
	Target string `json:"-"`
	ID     string `json:"id"` // unique within its target
	Claim  string `json:"claim"`

	URL      string `json:"url"`
	WasRun   bool   `json:"measured"` // seen in a run of the pinned client
	Measured string `json:"-"`        // that client's version; "" unless WasRun
	Date     string `json:"date"`     // YYYY-MM-DD: when the page was read, or the client run

	// What rests on it: rules by their id, and entries of the target's dialect
	// such as "install", "mcp:root", "hook:shape", "event:Stop" or "tool:Bash".
	Rules   []string `json:"rules"`
	Dialect []string `json:"dialect"`

	Trial *Trial `json:"trial"` // nil if the drivers cannot observe the claim
}

// Source says in a few words where a fact comes from.
func (f *Fact) Source() string {
	if f.Measured != "" {
		return "measured with " + f.Target + " " + f.Measured
	}
	return f.URL
}

// A File is what a target's facts.yaml holds.
type File struct {
	Trials Layout `json:"trials"`
	// Assumed lists the rules that hold for the target with no fact of its own behind them.
	Assumed []string `json:"assumed"`
	Facts   []*Fact  `json:"facts"`
}

// Parse reads a target's facts.yaml. The pin is the version of its client, or "" if none can be run.
func Parse(target, pin, text string) (*File, error) {
	name := target + "/facts.yaml"
	value, syntaxErr := syntax.ParseYAML(diag.NewFile(name, text))
	if syntaxErr != nil {
		return nil, syntaxErr
	}
	decoder := json.NewDecoder(strings.NewReader(value.JSON()))
	decoder.DisallowUnknownFields()
	var file File
	if err := decoder.Decode(&file); err != nil {
		return nil, fmt.Errorf("%s: %w", name, err)
	}
	for _, f := range file.Facts {
		f.Target = target
		if !f.WasRun {
			continue
		}
		if pin == "" {
			return nil, fmt.Errorf("%s: %s is measured, but the target has no client to run", name, f.ID)
		}
		f.Measured = pin
	}
	return &file, nil
}

// ForRule returns the facts that a rule rests on.
func ForRule(facts []*Fact, id string) []*Fact {
	return slices.DeleteFunc(slices.Clone(facts), func(f *Fact) bool { return !slices.Contains(f.Rules, id) })
}

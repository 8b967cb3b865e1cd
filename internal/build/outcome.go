package build

import "github.com/plugfest/plugfest/internal/target/write"

// An Outcome is what became of one component in one target.
type Outcome struct {
	Target string `json:"target"`
	Plugin string `json:"plugin"`
	Kind   string `json:"kind"`
	Name   string `json:"name"`
	File   string `json:"file"` // in the source
	Line   int    `json:"line"`
	// Fate is kept, translated, degraded or dropped.
	Fate string `json:"fate"`
	// Built is the file that a skill, command, agent or rule became. It is empty for other kinds, and for what is dropped.
	Built string `json:"built"`
}

func (r *Result) outcomes() []Outcome {
	outcomes := []Outcome{}
	for _, released := range r.releases {
		for _, p := range released.plugins {
			for _, outcome := range p.outcomes {
				c := outcome.Component
				row := Outcome{
					Target: p.target, Plugin: p.name, Kind: string(c.Kind), Name: c.Name,
					File: c.At.Path(), Line: c.At.Position().Line, Fate: outcome.Fate.String(),
				}
				if outcome.Path != "" && outcome.Fate != write.Dropped {
					row.Built = shown(released.to.root, p.prefix()+outcome.Path)
				}
				outcomes = append(outcomes, row)
			}
		}
	}
	return outcomes
}

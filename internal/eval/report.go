package eval

import (
	"cmp"
	"math"
	"slices"

	"github.com/plugfest/plugfest/internal/eval/evalfile"
)

const reportVersion = "1.0.0"

// Status is the verdict on a case, spelt as in reports.
type Status string

// The verdicts.
const (
	Passed     Status = "passed"
	Failed     Status = "failed"
	Errored    Status = "error"      // samples that errored leave it open
	Unfinished Status = "unfinished" // the run stopped first, or was a dry run
)

// A Report is the outcome of a run.
type Report struct {
	Version string `json:"version"`
	DryRun  bool   `json:"dryRun"`
	// Stopped says why the run ended early.
	Stopped        string   `json:"stopped,omitempty"`
	Threshold      float64  `json:"threshold"`
	ChainThreshold float64  `json:"chainThreshold"`
	Clients        []Client `json:"clients"`
	Summary        Summary  `json:"summary"`
	Cases          []Case   `json:"cases"`
	Skipped        []Skip   `json:"skipped"`
	// Changes are those since the report that this one was compared with.
	Changes []Change `json:"changes"`

	compared int // how many cases have a verdict in both; -1 without a comparison
}

// A Client is a program that cases were put to.
type Client struct {
	Target  string `json:"target"`
	Version string `json:"version"`
	Model   string `json:"model"`
	// Cost is what this run spent in US dollars, where the client tells.
	Cost *float64 `json:"costUsd,omitempty"`
}

// A Summary counts cases and runs.
type Summary struct {
	FirstMoves Count `json:"firstMoves"`
	HandOffs   Count `json:"handOffs"`
	// PlannedRuns is how many samples were to be taken at the most, retries aside.
	PlannedRuns int `json:"plannedRuns"`
	// StartedRuns is how often a client was started, retries included.
	StartedRuns int `json:"startedRuns"`
}

// A Count is the cases of one group, by verdict.
type Count struct {
	Total      int `json:"total"`
	Passed     int `json:"passed"`
	Failed     int `json:"failed"`
	Errors     int `json:"errors"`
	Unfinished int `json:"unfinished"`
}

// A Case is the outcome of one prompt in one client.
type Case struct {
	Target string        `json:"target"`
	Plugin string        `json:"plugin"`
	Skill  string        `json:"skill"`
	Kind   evalfile.Kind `json:"kind" enum:"positive,negative,chain"`
	Prompt string        `json:"prompt"`
	Chain  []string      `json:"chain"`
	File   string        `json:"file"`
	Line   int           `json:"line"`

	Status Status `json:"status" enum:"passed,failed,error,unfinished"`
	Passed bool   `json:"passed"`
	Hits   int    `json:"hits"`
	// Runs counts the samples that were scored: not those that errored, or were skipped.
	Runs int     `json:"runs"`
	Rate float64 `json:"rate"`
	// Instead is what was loaded in the runs that missed, the most frequent first.
	Instead []Miss `json:"instead"`
	// Errors has a message for each sample that still errored after its retries.
	Errors []string `json:"errors"`
}

// A Miss is something that the model did in place of what a case asks for.
type Miss struct {
	// Turns holds the skills of each model message that loaded any. It is empty if none did.
	Turns [][]string `json:"turns"`
	Runs  int        `json:"runs"`
}

// A Skip is a skill that was not measured.
type Skip struct {
	Plugin string `json:"plugin"`
	Skill  string `json:"skill"`
	File   string `json:"file"`
	Reason string `json:"reason"`
}

// Report describes the samples so far.
func (p *Plan) Report(dryRun bool) *Report {
	r := &Report{
		Version: reportVersion, DryRun: dryRun, Stopped: p.meter.stopped,
		Threshold: p.opts.Threshold, ChainThreshold: p.opts.ChainThreshold,
		Summary: Summary{PlannedRuns: p.planned, StartedRuns: p.meter.runs},
		Clients: []Client{}, Cases: []Case{}, Skipped: p.skipped, Changes: []Change{}, compared: -1,
	}
	for _, l := range p.lanes {
		c := Client{Target: l.name, Version: l.version, Model: l.model}
		if l.driver.EvalInfo().TellsCost && !dryRun {
			c.Cost = new(math.Round(l.cost*1e6) / 1e6)
		}
		r.Clients = append(r.Clients, c)
	}
	for _, j := range p.jobs {
		c := j.report()
		r.Cases = append(r.Cases, c)
		if c.Kind == evalfile.Chain {
			r.Summary.HandOffs.add(c.Status)
		} else {
			r.Summary.FirstMoves.add(c.Status)
		}
	}
	return r
}

func (c *Count) add(status Status) {
	c.Total++
	switch status {
	case Passed:
		c.Passed++
	case Failed:
		c.Failed++
	case Errored:
		c.Errors++
	case Unfinished:
		c.Unfinished++
	}
}

// Has reports whether any case has the verdict.
func (r *Report) Has(status Status) bool {
	return slices.ContainsFunc(r.Cases, func(c Case) bool { return c.Status == status })
}

func (j *job) report() Case {
	c := Case{
		Target: j.lane.name, Plugin: j.skill.Plugin, Skill: j.skill.Name(), Kind: j.Kind, Prompt: j.Prompt, Chain: j.chain,
		File: j.At.Path(), Line: j.At.Position().Line,
		Status: j.status(), Passed: j.status() == Passed, Hits: j.hits, Runs: j.hits + j.misses, Instead: []Miss{}, Errors: []string{},
	}
	if c.Runs > 0 {
		c.Rate = float64(c.Hits) / float64(c.Runs)
	}
	for _, s := range j.samples {
		if s.err != nil {
			c.Errors = append(c.Errors, s.err.Error())
		} else if !j.hit(s.Loads) {
			c.addMiss(Miss{Turns: byTurn(s.Loads), Runs: 1})
		}
	}
	slices.Sort(c.Errors)
	slices.SortFunc(c.Instead, func(a, b Miss) int { return cmp.Or(b.Runs-a.Runs, cmp.Compare(a.loaded(), b.loaded())) })
	return c
}

func (c *Case) addMiss(miss Miss) {
	if i := slices.IndexFunc(c.Instead, func(other Miss) bool { return other.loaded() == miss.loaded() }); i >= 0 {
		c.Instead[i].Runs++
	} else {
		c.Instead = append(c.Instead, miss)
	}
}

func byTurn(loads []load) [][]string {
	loads = slices.Clone(loads)
	slices.SortFunc(loads, func(a, b load) int { return cmp.Or(a.Turn-b.Turn, cmp.Compare(a.Skill, b.Skill)) })
	loads = slices.Compact(loads)
	turns := [][]string{}
	for i, l := range loads {
		if i == 0 || loads[i-1].Turn != l.Turn {
			turns = append(turns, nil)
		}
		turns[len(turns)-1] = append(turns[len(turns)-1], l.Skill)
	}
	return turns
}

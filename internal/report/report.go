// Package report shows what each client gets from its own build: as a page, a Markdown table or JSON.
package report

import (
	"cmp"
	"slices"

	"github.com/plugfest/plugfest/internal/build"
	"github.com/plugfest/plugfest/internal/diag"
	"github.com/plugfest/plugfest/internal/parallel"
	"github.com/plugfest/plugfest/internal/target"
)

const reportVersion = "1.0.0"

// A Report is a planned build, with whatever was observed of it. The page's script reads this very JSON.
type Report struct {
	Version     string            `json:"version"`
	Name        string            `json:"name"`
	Clients     []Client          `json:"clients"`
	Plugins     []Plugin          `json:"plugins"`
	Diagnostics []diag.Diagnostic `json:"diagnostics"`
	// Known counts the findings that a baseline hides.
	Known  int     `json:"known"`
	Checks []Check `json:"checks"`

	summaries map[string]string // of the rules, by id
}

// A Client is one target, with its totals.
type Client struct {
	Target string `json:"target"`
	Title  string `json:"title"`
	// Runnable is false for a target that only follows its vendor's docs.
	Runnable bool `json:"runnable"`
	// Version is that of the program which was observed, if one was.
	Version string `json:"version"`
	Tally   Tally  `json:"tally"`
}

// The fates of a component: build's four, and one for a plugin that an error keeps from being built.
const (
	kept       = "kept"
	translated = "translated"
	degraded   = "degraded"
	dropped    = "dropped"
	unbuilt    = "unbuilt"
)

// A Tally counts components by fate.
type Tally struct {
	Kept       int `json:"kept"`
	Translated int `json:"translated"`
	Degraded   int `json:"degraded"`
	Dropped    int `json:"dropped"`
	Unbuilt    int `json:"unbuilt"`
}

// Whole counts the components that lose nothing.
func (t Tally) Whole() int { return t.Kept + t.Translated }

// Total counts all components.
func (t Tally) Total() int { return t.Whole() + t.Degraded + t.Dropped + t.Unbuilt }

// Percent is the share that loses nothing. It rounds down, so that 100 means all.
func (t Tally) Percent() int { return 100 * t.Whole() / max(t.Total(), 1) }

func (t *Tally) add(fate string) {
	switch fate {
	case kept:
		t.Kept++
	case translated:
		t.Translated++
	case degraded:
		t.Degraded++
	case dropped:
		t.Dropped++
	case unbuilt:
		t.Unbuilt++
	}
}

// A Plugin is one plugin of the source.
type Plugin struct {
	Name       string      `json:"name"`
	Components []Component `json:"components"`
	Budgets    []Budget    `json:"budgets"`
	Sources    []Source    `json:"sources"`
}

// A Source is a file that holds components. Its secrets are masked, and its lines end in LF.
type Source struct {
	File string `json:"file"`
	Text string `json:"text"`
}

// A Budget is how much of one client's skill listing the built plugin takes.
type Budget struct {
	Target   string `json:"target"`
	Used     int    `json:"used"`
	Limit    int    `json:"limit"`
	Unit     string `json:"unit"`
	Overflow string `json:"overflow"` // what happens past the limit
}

// A Component is one thing that the author wrote.
type Component struct {
	ID   string `json:"id"` // unique in the report, and part of the page's links
	Kind string `json:"kind"`
	Name string `json:"name"`
	// Results has an entry for each target that the component is meant for.
	Results []Result `json:"results"`
}

// A Result is what one client gets of one component.
type Result struct {
	Target string `json:"target"`
	Fate   string `json:"fate" enum:"kept,translated,degraded,dropped,unbuilt"`
	// Source indexes the plugin's sources. It can differ between targets, since a target can override a file.
	Source int `json:"source"`
	Line   int `json:"line"`
	// Built is absent if the client gets no file for the component.
	Built    *Built    `json:"built,omitempty"`
	Observed *Observed `json:"observed,omitempty"`

	probeKey probeKey
}

// Built is a component in a target's output.
type Built struct {
	Kind string `json:"kind"`
	Name string `json:"name"`
	File string `json:"file"`
	// Listed says that the model is told of it, in the words of Told.
	Listed bool   `json:"listed"`
	Told   string `json:"told"`
	// Edits turn the source's lines into those of File.
	Edits []Edit `json:"edits"`
}

// New reports on a build that was planned with KeepTranslations.
func New(planned *build.Result) *Report {
	r := &Report{
		Version: reportVersion, Name: planned.Name(), Clients: []Client{}, Plugins: []Plugin{}, Checks: []Check{},
		Known: planned.Known, summaries: map[string]string{},
	}
	r.Plugins = append(r.Plugins, parallel.Map(planned.Translations(), newPlugin)...)
	if len(r.Plugins) == 1 {
		r.Name = r.Plugins[0].Name
	}
	r.Name = cmp.Or(r.Name, "Plugins")
	r.nameComponents()
	for _, t := range planned.Chosen() {
		_, runnable := t.(target.Drivable)
		client := Client{Target: t.Info().Name, Title: t.Info().Title, Runnable: runnable}
		for _, p := range r.Plugins {
			p.count(client.Target, &client.Tally)
		}
		r.Clients = append(r.Clients, client)
	}
	r.addFindings(planned.Findings)
	return r
}

// addFindings lists the findings worst first. A message can quote the source, so it is masked like the source.
func (r *Report) addFindings(findings []*diag.Finding) {
	findings = slices.Clone(findings)
	slices.SortStableFunc(findings, func(a, b *diag.Finding) int { return cmp.Compare(b.Severity, a.Severity) })
	r.Diagnostics = diag.Diagnostics(findings)
	for i, f := range findings {
		r.summaries[f.Rule.ID] = f.Rule.Summary
		d := &r.Diagnostics[i]
		d.Message, d.Cause, d.Help = shown(d.Message), shown(d.Cause), shown(d.Help)
		for j := range d.Effects {
			d.Effects[j].Message = shown(d.Effects[j].Message)
		}
	}
}

// count adds what one target gets of the plugin to a tally.
func (p Plugin) count(targetName string, tally *Tally) {
	for _, c := range p.Components {
		for _, result := range c.Results {
			if result.Target == targetName {
				tally.add(result.Fate)
			}
		}
	}
}

// client returns nil for a target that the report is not about.
func (r *Report) client(targetName string) *Client {
	i := slices.IndexFunc(r.Clients, func(c Client) bool { return c.Target == targetName })
	if i < 0 {
		return nil
	}
	return &r.Clients[i]
}

// title returns a target's name as it stands in a sentence.
func (r *Report) title(targetName string) string {
	if client := r.client(targetName); client != nil {
		return client.Title
	}
	return targetName
}

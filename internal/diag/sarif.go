package diag

import (
	"io"
	"net/url"
	"slices"
)

type sarifLog struct {
	Schema  string     `json:"$schema"`
	Version string     `json:"version"`
	Runs    []sarifRun `json:"runs"`
}

type sarifRun struct {
	Tool struct {
		Driver sarifDriver `json:"driver"`
	} `json:"tool"`
	ColumnKind string        `json:"columnKind"`
	Results    []sarifResult `json:"results"`
}

type sarifDriver struct {
	Name    string      `json:"name"`
	Version string      `json:"version"`
	Rules   []sarifRule `json:"rules"`
}

type sarifRule struct {
	ID               string    `json:"id"`
	ShortDescription sarifText `json:"shortDescription"`
	Help             sarifText `json:"help"`
}

type sarifText struct {
	Text string `json:"text"`
}

type sarifResult struct {
	RuleID     string          `json:"ruleId"`
	RuleIndex  int             `json:"ruleIndex"`
	Level      string          `json:"level"`
	Message    sarifText       `json:"message"`
	Locations  []sarifLocation `json:"locations"`
	Properties struct {
		Targets []string `json:"targets"`
	} `json:"properties"`
}

type sarifLocation struct {
	PhysicalLocation struct {
		ArtifactLocation struct {
			URI string `json:"uri"`
		} `json:"artifactLocation"`
		Region sarifRegion `json:"region"`
	} `json:"physicalLocation"`
}

type sarifRegion struct {
	StartLine   int `json:"startLine"`
	StartColumn int `json:"startColumn"`
	EndLine     int `json:"endLine"`
	EndColumn   int `json:"endColumn"`
}

// WriteSARIF prints findings as a SARIF 2.1.0 log.
func WriteSARIF(w io.Writer, findings []*Finding, toolVersion string) error {
	run := sarifRun{ColumnKind: "unicodeCodePoints", Results: []sarifResult{}}
	rules := []sarifRule{}
	for i, d := range Diagnostics(findings) {
		index := slices.IndexFunc(rules, func(r sarifRule) bool { return r.ID == d.Rule })
		if index < 0 {
			index = len(rules)
			rules = append(rules, sarifRule{d.Rule, sarifText{findings[i].Rule.Summary}, sarifText{"Run: plugfest explain " + d.Rule}})
		}
		var location sarifLocation
		location.PhysicalLocation.ArtifactLocation.URI = (&url.URL{Path: d.File}).String()
		location.PhysicalLocation.Region = sarifRegion{d.Line, d.Column, d.EndLine, d.EndColumn}
		result := sarifResult{RuleID: d.Rule, RuleIndex: index, Level: d.Severity, Message: sarifText{d.Message}, Locations: []sarifLocation{location}}
		result.Properties.Targets = d.Targets
		run.Results = append(run.Results, result)
	}
	run.Tool.Driver = sarifDriver{"plugfest", toolVersion, rules}
	return WriteJSON(w, sarifLog{"https://json.schemastore.org/sarif-2.1.0.json", "2.1.0", []sarifRun{run}})
}

package diag

import (
	"io"
	"net/url"
	"slices"
	"strings"
	"unicode/utf8"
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
	RuleID           string          `json:"ruleId"`
	RuleIndex        int             `json:"ruleIndex"`
	Level            string          `json:"level"`
	Message          sarifText       `json:"message"`
	Locations        []sarifLocation `json:"locations"`
	RelatedLocations []sarifLocation `json:"relatedLocations,omitempty"`
	Fixes            []sarifFix      `json:"fixes,omitempty"`
	Properties       sarifProperties `json:"properties"`
}

// sarifProperties holds the parts of a finding that SARIF has no field for.
type sarifProperties struct {
	Targets []string       `json:"targets"`
	Cause   string         `json:"cause"`
	Effects []TargetEffect `json:"effects"`
	Help    string         `json:"help,omitempty"`
	Fix     string         `json:"fix,omitempty"` // its title, since a fix without edits cannot be listed under fixes
}

type sarifLocation struct {
	PhysicalLocation struct {
		ArtifactLocation sarifArtifact `json:"artifactLocation"`
		Region           sarifRegion   `json:"region"`
	} `json:"physicalLocation"`
	Message sarifText `json:"message,omitzero"`
}

type sarifArtifact struct {
	URI string `json:"uri"`
}

// A sarifRegion has either lines and columns, or bytes.
type sarifRegion struct {
	StartLine   int  `json:"startLine,omitempty"`
	StartColumn int  `json:"startColumn,omitempty"`
	EndLine     int  `json:"endLine,omitempty"`
	EndColumn   int  `json:"endColumn,omitempty"`
	ByteOffset  *int `json:"byteOffset,omitempty"`
	ByteLength  int  `json:"byteLength,omitempty"`
}

type sarifFix struct {
	Description     sarifText     `json:"description"`
	ArtifactChanges []sarifChange `json:"artifactChanges"`
}

type sarifChange struct {
	ArtifactLocation sarifArtifact      `json:"artifactLocation"`
	Replacements     []sarifReplacement `json:"replacements"`
}

type sarifReplacement struct {
	DeletedRegion   sarifRegion `json:"deletedRegion"`
	InsertedContent struct {
		Text   string `json:"text,omitempty"`
		Binary []byte `json:"binary,omitempty"`
	} `json:"insertedContent,omitzero"`
}

// WriteSARIF prints findings as a SARIF 2.1.0 log.
func WriteSARIF(w io.Writer, findings []*Finding, toolVersion string) error {
	run := sarifRun{ColumnKind: "unicodeCodePoints", Results: []sarifResult{}}
	rules := []sarifRule{}
	for _, f := range findings {
		result := sarifResultOf(f)
		result.RuleIndex = slices.IndexFunc(rules, func(r sarifRule) bool { return r.ID == f.Rule.ID })
		if result.RuleIndex < 0 {
			result.RuleIndex = len(rules)
			rules = append(rules, sarifRule{f.Rule.ID, sarifText{f.Rule.Summary}, sarifText{"Run: plugfest explain " + f.Rule.ID}})
		}
		run.Results = append(run.Results, result)
	}
	run.Tool.Driver = sarifDriver{"plugfest", toolVersion, rules}
	return WriteJSON(w, sarifLog{"https://json.schemastore.org/sarif-2.1.0.json", "2.1.0", []sarifRun{run}})
}

func sarifResultOf(f *Finding) sarifResult {
	d := diagnosticOf(f)
	result := sarifResult{
		RuleID: d.Rule, Level: d.Severity, Message: sarifText{d.Message},
		Locations:  []sarifLocation{sarifLocationOf(d.Place, "")},
		Properties: sarifProperties{Targets: d.Targets, Cause: d.Cause, Effects: d.Effects, Help: d.Help, Fix: f.FixTitle()},
	}
	for _, related := range d.Related {
		result.RelatedLocations = append(result.RelatedLocations, sarifLocationOf(related.Place, related.Message))
	}
	if edits := f.Fix.reportableEdits(); len(edits) > 0 {
		change := sarifChange{ArtifactLocation: sarifArtifactOf(edits[0].Span.Path())}
		for _, edit := range edits {
			change.Replacements = append(change.Replacements, sarifReplacementOf(edit))
		}
		result.Fixes = []sarifFix{{sarifText{f.FixTitle()}, []sarifChange{change}}}
	}
	return result
}

func sarifArtifactOf(path string) sarifArtifact {
	return sarifArtifact{(&url.URL{Path: path}).String()}
}

func sarifRegionOf(p Place) sarifRegion {
	return sarifRegion{StartLine: p.Line, StartColumn: p.Column, EndLine: p.EndLine, EndColumn: p.EndColumn}
}

func sarifLocationOf(p Place, message string) sarifLocation {
	location := sarifLocation{Message: sarifText{message}}
	location.PhysicalLocation.ArtifactLocation = sarifArtifactOf(p.File)
	location.PhysicalLocation.Region = sarifRegionOf(p)
	return location
}

func sarifReplacementOf(edit Edit) sarifReplacement {
	var r sarifReplacement
	old := edit.Span.Text()
	// Lines and columns cannot name a byte order mark, or text in another encoding.
	if strings.HasPrefix(old, BOM) || !utf8.ValidString(old) {
		r.DeletedRegion = sarifRegion{ByteOffset: &edit.Span.Start, ByteLength: len(old)}
		r.InsertedContent.Binary = []byte(edit.Text)
		return r
	}
	r.DeletedRegion = sarifRegionOf(placeOf(edit.Span))
	r.InsertedContent.Text = edit.Text
	return r
}

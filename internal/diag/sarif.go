package diag

import (
	"cmp"
	"crypto/sha256"
	"encoding/hex"
	"fmt"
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
	FullDescription  sarifText `json:"fullDescription"`
	Help             sarifText `json:"help"`
}

type sarifText struct {
	Text string `json:"text"`
}

type sarifResult struct {
	RuleID           string            `json:"ruleId"`
	RuleIndex        int               `json:"ruleIndex"`
	Level            string            `json:"level"`
	Message          sarifText         `json:"message"`
	Locations        []sarifLocation   `json:"locations"`
	RelatedLocations []sarifLocation   `json:"relatedLocations,omitempty"`
	Fingerprints     sarifFingerprints `json:"partialFingerprints"`
	Fixes            []sarifFix        `json:"fixes,omitempty"`
	Properties       sarifProperties   `json:"properties"`
}

type sarifFingerprints struct {
	// Line has the only name that GitHub reads.
	Line string `json:"primaryLocationLineHash"`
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

// A SARIFWriter prints findings as a SARIF 2.1.0 log.
type SARIFWriter struct {
	Version string // of plugfest
	// Reason returns a rule's full description, or "".
	Reason func(*Rule) string
	// FileFor returns the path itself for a file, and for anything else the file that stands for it, or "".
	FileFor func(path string) string
}

// Write prints the log.
func (s SARIFWriter) Write(w io.Writer, findings []*Finding) error {
	run := sarifRun{ColumnKind: "unicodeCodePoints", Results: []sarifResult{}}
	rules := []sarifRule{}
	occurrences := map[string]int{}
	for _, f := range findings {
		result := s.resultOf(f)
		result.RuleIndex = slices.IndexFunc(rules, func(r sarifRule) bool { return r.ID == f.Rule.ID })
		if result.RuleIndex < 0 {
			result.RuleIndex = len(rules)
			rules = append(rules, s.ruleOf(f.Rule))
		}
		hash := fingerprint(f)
		occurrences[hash]++
		result.Fingerprints.Line = fmt.Sprintf("%s:%d", hash, occurrences[hash])
		run.Results = append(run.Results, result)
	}
	run.Tool.Driver = sarifDriver{"plugfest", s.Version, rules}
	return WriteJSON(w, sarifLog{"https://json.schemastore.org/sarif-2.1.0.json", "2.1.0", []sarifRun{run}})
}

func (s SARIFWriter) ruleOf(r *Rule) sarifRule {
	const longestDescription = 1000 // GitHub takes 1,024 characters
	return sarifRule{
		ID:               r.ID,
		ShortDescription: sarifText{r.Summary},
		FullDescription:  sarifText{Clip(cmp.Or(s.Reason(r), r.Summary), longestDescription)},
		Help:             sarifText{"Run: plugfest explain " + r.ID},
	}
}

// fingerprint holds no line number and no message, so that it survives edits elsewhere in the file, and new wording.
func fingerprint(f *Finding) string {
	line := ""
	if f.Span.End > 0 {
		// Only a stretch of a long line counts, since a file on one line may have many findings.
		const reach = 500
		whole := f.Span.File.Line(f.Span.Start)
		start := max(whole.Start, f.Span.Start-reach)
		line = f.Span.File.Text[start:max(start, min(whole.End, f.Span.Start+reach))]
	}
	sum := sha256.Sum256([]byte(f.Rule.ID + "\n" + f.Span.Path() + "\n" + MaskSecrets(strings.TrimSpace(line))))
	return hex.EncodeToString(sum[:8])
}

// locate returns the location of a place, or none if no file can stand for it. A message that moves to another file names its own path.
func (s SARIFWriter) locate(place Place, message string) ([]sarifLocation, string) {
	file := s.FileFor(place.File)
	if file != place.File {
		message = place.File + ": " + message
		place = Place{File: file, Line: 1, Column: 1, EndLine: 1, EndColumn: 1}
	}
	if file == "" {
		return []sarifLocation{}, message
	}
	var location sarifLocation
	location.PhysicalLocation.ArtifactLocation = sarifArtifactOf(place.File)
	location.PhysicalLocation.Region = sarifRegionOf(place)
	return []sarifLocation{location}, message
}

func (s SARIFWriter) resultOf(f *Finding) sarifResult {
	d := diagnosticOf(f)
	result := sarifResult{
		RuleID: d.Rule, Level: d.Severity,
		Properties: sarifProperties{Targets: d.Targets, Cause: d.Cause, Effects: d.Effects, Help: d.Help, Fix: f.FixTitle()},
	}
	result.Locations, result.Message.Text = s.locate(d.Place, d.Message)
	for _, related := range d.Related {
		locations, message := s.locate(related.Place, related.Message)
		for _, location := range locations {
			location.Message.Text = message
			result.RelatedLocations = append(result.RelatedLocations, location)
		}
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

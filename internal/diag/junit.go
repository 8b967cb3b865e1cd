package diag

import (
	"encoding/xml"
	"fmt"
	"io"
	"strings"
)

// A TestCase is one row of a JUnit report. With no Failure, Error or Skipped it passed.
type TestCase struct {
	Suite, Name             string
	Failure, Error, Skipped string
}

type junitCounts struct {
	Name     string `xml:"name,attr"`
	Tests    int    `xml:"tests,attr"`
	Failures int    `xml:"failures,attr"`
	Errors   int    `xml:"errors,attr"`
	Skipped  int    `xml:"skipped,attr"`
}

type junitReport struct {
	XMLName xml.Name `xml:"testsuites"`
	junitCounts
	Suites []*junitSuite `xml:"testsuite"`
}

type junitSuite struct {
	junitCounts
	Cases []junitCase `xml:"testcase"`
}

type junitCase struct {
	Name    string        `xml:"name,attr"`
	Class   string        `xml:"classname,attr"`
	Failure *junitMessage `xml:"failure"`
	Error   *junitMessage `xml:"error"`
	Skipped *junitMessage `xml:"skipped"`
}

type junitMessage struct {
	Message string `xml:"message,attr"`
	Text    string `xml:",chardata"`
}

// WriteJUnit prints cases as JUnit XML, with suites in order of first appearance.
func WriteJUnit(w io.Writer, name string, cases []TestCase) error {
	report := junitReport{junitCounts: junitCounts{Name: name}}
	suites := map[string]*junitSuite{}
	for _, c := range cases {
		suite := suites[c.Suite]
		if suite == nil {
			suite = &junitSuite{junitCounts: junitCounts{Name: c.Suite}}
			suites[c.Suite] = suite
			report.Suites = append(report.Suites, suite)
		}
		suite.Cases = append(suite.Cases, junitCase{c.Name, c.Suite, junitText(c.Failure), junitText(c.Error), junitText(c.Skipped)})
		suite.add(c)
		report.add(c)
	}
	data, err := xml.MarshalIndent(report, "", "  ")
	if err == nil {
		_, err = fmt.Fprintf(w, "%s%s\n", xml.Header, data)
	}
	return err
}

// TestCases gives each finding a case in the suite of its file. One that is milder than failing is shown as skipped.
func TestCases(findings []*Finding, failing Severity) []TestCase {
	cases := make([]TestCase, len(findings))
	for i, f := range findings {
		cases[i] = TestCase{Suite: f.Span.Path(), Name: f.Rule.ID + " at " + f.Span.Location()}
		text := strings.Join(append([]string{f.Severity.String() + ": " + f.Sentence()}, f.details()...), "\n")
		if f.Severity >= failing {
			cases[i].Failure = text
		} else {
			cases[i].Skipped = text
		}
	}
	return cases
}

func (n *junitCounts) add(c TestCase) {
	n.Tests++
	switch {
	case c.Error != "":
		n.Errors++
	case c.Failure != "":
		n.Failures++
	case c.Skipped != "":
		n.Skipped++
	}
}

func junitText(text string) *junitMessage {
	if text == "" {
		return nil
	}
	return &junitMessage{Clip(text, 200), text}
}

package scenario

import (
	"path/filepath"
	"strings"

	"github.com/plugfest/plugfest/internal/diag"
	"github.com/plugfest/plugfest/internal/project"
	"github.com/plugfest/plugfest/internal/project/known"
	"github.com/plugfest/plugfest/internal/syntax"
)

// RuleInvalid reports a mistake in a scenario file.
var RuleInvalid = &diag.Rule{ID: "scenario-invalid", Severity: diag.Error, Summary: "A scenario file has a wrong key or value"}

// Parse reads a scenario file. The findings are all errors, and with any there are no scenarios.
func Parse(file *diag.File) ([]*Scenario, []*diag.Finding) {
	raw, err := syntax.ParseYAML(file)
	if err != nil {
		return nil, []*diag.Finding{err.Finding(RuleInvalid)}
	}
	// A newer format's keys would each look like a mistake.
	stated := raw.Get("formatVersion")
	version, _ := stated.Float()
	if version > FormatVersion {
		newer := diag.New(RuleInvalid, stated.Span, "the file has format %v, and this plugfest reads format %d", version, FormatVersion)
		return nil, []*diag.Finding{newer.Help("upgrade plugfest")}
	}
	parsed, findings := project.Decode[File](raw, RuleInvalid, known.Vocabulary())
	if findings != nil {
		return nil, findings
	}
	c := &checker{}
	if len(parsed.Scenarios) == 0 {
		c.report(raw.KeyAt("scenarios").Or(diag.At(file.Path)), "the file has no scenarios")
	}
	names := map[project.Text]bool{}
	for _, s := range parsed.Scenarios {
		if names[s.Name] {
			c.report(s.At, "an earlier scenario is also named %q", s.Name)
		}
		names[s.Name] = true
		c.scenario(s)
	}
	if c.findings != nil {
		return nil, c.findings
	}
	return parsed.Scenarios, nil
}

// A checker finds the mistakes that the types cannot express.
type checker struct{ findings []*diag.Finding }

func (c *checker) report(at diag.Span, format string, args ...any) *diag.Finding {
	f := diag.New(RuleInvalid, at, format, args...)
	c.findings = append(c.findings, f)
	return f
}

func (c *checker) scenario(s *Scenario) {
	for _, file := range s.Files {
		c.projectPath(file.Name, file.At)
	}
	for step := range s.AllSteps() {
		c.step(step)
		c.expectation(step.Expect)
	}
	c.expectation(s.Expect)
}

func (c *checker) step(step *Step) {
	kinds := step.kinds()
	switch {
	case len(kinds) == 0:
		c.report(step.Raw.Span, "the step does nothing").Help("give one of %s a value", strings.Join(stepKinds(), ", "))
	case len(kinds) > 1:
		c.report(step.Raw.KeyAt(kinds[1]), "the step has both %s and %s", kinds[0], kinds[1]).Help(`start each step with "- "`)
	case step.Edit != nil && step.Edit.Old == "":
		c.report(step.Raw.Get("edit").KeyAt("old"), "old is empty").Help("to make a file, use write")
	}
}

// expectation refuses what would hold whatever the plugin did.
func (c *checker) expectation(e Expectation) {
	for _, m := range e.Raw.Fields() {
		if m.Value.Is(syntax.Missing, syntax.Null) {
			c.report(m.KeySpan, "%s has no value", m.Key).Help("put a text that starts with # in quotes")
		}
		for _, item := range m.Value.List() {
			if item.Is(syntax.String) && item.Text == "" {
				c.report(item.Span, "%s has an empty text", m.Key)
			}
		}
	}
	for _, file := range e.Files {
		c.projectPath(file.Name, file.At)
	}
}

func (c *checker) projectPath(path string, at diag.Span) {
	if strings.Contains(path, `\`) || !filepath.IsLocal(filepath.FromSlash(path)) {
		c.report(at, "%q is not a path inside the project", path).Help("write a relative path with forward slashes and no ..")
	}
}

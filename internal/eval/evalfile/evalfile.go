// Package evalfile reads and checks the cases that say when a model should
// load a skill. It runs nothing, so that validate can import it.
package evalfile

import (
	"slices"
	"strings"

	"github.com/plugfest/plugfest/internal/diag"
	"github.com/plugfest/plugfest/internal/syntax"
	"github.com/plugfest/plugfest/internal/tree"
)

// Where a skill keeps its cases.
const (
	Folder = "evals"
	Path   = Folder + "/evals.json"
)

// minPositives is a floor on breadth: how many ways of asking a file must try.
const minPositives = 5

// Kind says what a case asks of the model, spelt as in reports.
type Kind string

// The kinds.
const (
	Positive Kind = "positive" // it loads the skill as its first move
	Negative Kind = "negative" // it loads none of the skills
	Chain    Kind = "chain"    // it loads several skills in order, on separate turns
)

// Format tells apart the files that share a path.
type Format int

// The formats.
const (
	Cases    Format = iota // a list of {prompt, expect} and {prompt, chain}
	Triggers               // skill-creator's list of {query, should_trigger}
	Graded                 // skill-creator's {skill_name, evals}, which judges the work and not the choice of skill
)

// A Case is one prompt and what should come of it.
type Case struct {
	Kind   Kind
	Prompt string
	Links  []*syntax.Value // of a chain: strings, as written
	At     diag.Span
}

// A File is one skill's cases, less those that have a fault.
type File struct {
	Skill    *Skill
	Format   Format
	Cases    []Case
	Findings []*diag.Finding
}

// Read reads and checks a skill's eval file, all but what CheckLinks does.
func Read(node *tree.Node, skill *Skill) *File {
	f := &File{Skill: skill}
	switch {
	case node.Fault != nil:
		f.report(RuleFile, node.At(), "%s", tree.Unreadable(node.Fault))
	case !node.IsFile():
		f.report(RuleFile, node.At(), "the eval file is a folder")
	default:
		root, err := node.Blob.JSON()
		if err != nil {
			f.Findings = append(f.Findings, err.Finding(RuleFile))
			break
		}
		f.read(root)
	}
	return f
}

// FormatOf tells a file's format from its top level.
func FormatOf(root *syntax.Value) Format {
	anyHas := func(keys ...string) bool {
		return slices.ContainsFunc(root.Items, func(item *syntax.Value) bool { return slices.ContainsFunc(keys, item.Has) })
	}
	switch {
	case root.Has("skill_name") || root.Get("evals").Is(syntax.Array):
		return Graded
	case anyHas("should_trigger") && !anyHas("expect", "chain"):
		return Triggers
	}
	return Cases
}

func (f *File) read(root *syntax.Value) {
	f.Format = FormatOf(root)
	switch {
	case f.Format == Graded:
	case f.Format == Triggers:
		for _, item := range root.Items {
			f.readTrigger(item)
		}
	case !root.Is(syntax.Array):
		f.report(RuleFile, opening(root), "an eval file must be a list of cases, not %s", root.Type()).Help("write %s", f.example())
	case len(root.Items) == 0:
		f.report(RuleFile, root.At(), "the eval file has no cases").Help("write %s", f.example())
	case f.Skill.ManualOnly:
		f.report(RuleManualOnly, opening(root), "%s is manual-only, so no prompt can make the model load it", quoted(f.Skill.Name())).
			Help("remove the file, or set disable-model-invocation to false")
	default:
		for _, item := range root.Items {
			f.readCase(item)
		}
		f.checkCoverage(root)
	}
}

// checkCoverage gives a faulty case the benefit of the doubt: one mistake, one finding.
func (f *File) checkCoverage(root *syntax.Value) {
	distinct, positives, negatives := map[string]bool{}, 0, 0
	for _, c := range f.Cases {
		switch c.Kind {
		case Positive:
			distinct[strings.ToLower(strings.Join(strings.Fields(c.Prompt), " "))] = true
			positives++
		case Negative:
			negatives++
		}
	}
	mayBePositive, mayBeNegative := 0, 0
	sound := make(map[diag.Span]bool, len(f.Cases))
	for _, c := range f.Cases {
		sound[c.At] = true
	}
	for _, item := range root.Items {
		expect := item.Get("expect")
		if sound[item.At()] || expect == nil && item.Has("chain") {
			continue
		}
		if !expect.Is(syntax.Null) {
			mayBePositive++
		}
		if !expect.Is(syntax.String) {
			mayBeNegative++
		}
	}
	if len(distinct)+mayBePositive < minPositives {
		has := diag.Plural(len(distinct), "distinct positive prompt")
		finding := f.report(RuleCoverage, opening(root), "the file has %s, and needs %d", has, minPositives).
			Help("add other ways in which a user would ask for %s; chains do not count", quoted(f.Skill.Name()))
		if positives > len(distinct) {
			finding.Help("prompts that differ only in letter case or white space count as one")
		}
	}
	if negatives+mayBeNegative == 0 {
		f.report(RuleCoverage, opening(root), "the file has no negative case, so a skill that fires on everything would pass").
			Help(`add an unrelated prompt with "expect": null`)
	}
}

// Missing reports a skill that should have an eval file and has none.
func Missing(skill *Skill, at diag.Span) *diag.Finding {
	return diag.New(RuleMissing, at, "the model may invoke %s, but it has no %s", quoted(skill.Name()), Path).
		Help("add one beside SKILL.md, with %d prompts that should load the skill and one that should not", minPositives)
}

func (f *File) report(rule *diag.Rule, at diag.Span, format string, args ...any) *diag.Finding {
	finding := diag.New(rule, at, format, args...)
	f.Findings = append(f.Findings, finding)
	return finding
}

func (f *File) example() string {
	return `[{"prompt": "...", "expect": ` + syntax.QuoteJSON(f.Skill.Name()) + `}]`
}

// opening returns the first character of a value, so that a finding does not underline all of it.
func opening(v *syntax.Value) diag.Span {
	at := v.At()
	if v.Is(syntax.Array, syntax.Object) {
		at.End = at.Start + 1
	}
	return at
}

func quoted(text string) string {
	const longest = 80
	return syntax.QuoteJSON(diag.Clip(text, longest))
}

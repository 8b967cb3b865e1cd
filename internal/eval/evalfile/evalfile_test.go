package evalfile

import (
	"strings"
	"testing"

	"github.com/plugfest/plugfest/internal/diag"
	"github.com/plugfest/plugfest/internal/tree"
)

// FuzzRead holds that a case is either fit to run or reported.
func FuzzRead(f *testing.F) {
	f.Add(`[{"prompt": "a", "expect": "s"}, {"prompt": "b", "expect": null}, {"prompt": "c", "chain": ["t", "p:s"]}]`)
	f.Add(`[{"query": "a", "should_trigger": true}, {"query": 1}, null]`)
	f.Add(`[{"prompt": "", "chain": [[], {}]}, {"expect": {}}]`)
	f.Add(`{"skill_name": "s", "evals": []}`)
	f.Fuzz(func(t *testing.T, text string) {
		skill := &Skill{Plugin: "p", Names: []string{"s"}}
		node := tree.Files{"evals.json": tree.Generated("evals.json", text, false, diag.Span{})}.Tree("", "").Child("evals.json")
		file := Read(node, skill)
		root, err := node.Blob.JSON()
		dropped := err != nil || file.Format != Graded && (len(file.Cases) == 0 || len(file.Cases) < len(root.Items))
		if dropped && diag.Count(file.Findings).Errors == 0 {
			t.Error("a case was dropped in silence")
		}
		file.CheckLinks(func() []*Skill { return []*Skill{skill} }, false)
		for _, c := range file.Cases {
			if strings.TrimSpace(c.Prompt) == "" || c.Kind == Chain && !skill.Is(c.Links[len(c.Links)-1].Text) {
				t.Errorf("kept %+v", c)
			}
		}
	})
}

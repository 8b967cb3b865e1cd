package fact

import (
	"strings"
	"testing"
)

func TestForRule(t *testing.T) {
	facts, err := Parse("demo", `
- {id: a, <<: &run {measured: 1.2.3, date: 2026-01-02}, rules: [one, two]}
- {id: b, <<: *run, rules: [two]}
- {id: c, url: "https://example.com", rules: [three]}
`)
	if err != nil {
		t.Fatal(err)
	}
	found := ForRule(facts, "two")
	if len(found) != 2 || found[1].ID != "b" || found[1].Date != "2026-01-02" || found[1].Source() != "measured with demo 1.2.3" {
		t.Errorf("got %+v", found)
	}
}

func TestParseRefusesUnknownKeys(t *testing.T) {
	if _, err := Parse("demo", "- {id: a, rule: [one]}"); err == nil || !strings.Contains(err.Error(), `demo/facts.yaml: json: unknown field "rule"`) {
		t.Errorf("got %v", err)
	}
}

package fact

import (
	"strings"
	"testing"
)

func TestForRule(t *testing.T) {
	file, err := Parse("demo", "1.2.3", `
facts:
- {id: a, <<: &run {measured: true, date: 2026-01-02}, rules: [one, two]}
- {id: b, <<: *run, rules: [two]}
- {id: c, url: "https://example.com", rules: [three]}
`)
	if err != nil {
		t.Fatal(err)
	}
	found := ForRule(file.Facts, "two")
	if len(found) != 2 || found[1].ID != "b" || found[1].Date != "2026-01-02" || found[1].Source() != "measured with demo 1.2.3" {
		t.Errorf("got %+v", found)
	}
}

func TestParseRefusesUnknownKeys(t *testing.T) {
	if _, err := Parse("demo", "", "facts: [{id: a, rule: [one]}]"); err == nil || !strings.Contains(err.Error(), `demo/facts.yaml: json: unknown field "rule"`) {
		t.Errorf("got %v", err)
	}
}

func TestParseRefusesAMeasurementWithoutAClient(t *testing.T) {
	_, err := Parse("demo", "", "facts: [{id: a, measured: true}]")
	if err == nil || !strings.Contains(err.Error(), "a is measured, but the target has no client") {
		t.Errorf("got %v", err)
	}
}

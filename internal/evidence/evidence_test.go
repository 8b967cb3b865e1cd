package evidence

import (
	"path/filepath"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/plugfest/plugfest/internal/client"
	"github.com/plugfest/plugfest/internal/client/clienttest"
	"github.com/plugfest/plugfest/internal/target"
	"github.com/plugfest/plugfest/internal/target/all"
	"github.com/plugfest/plugfest/internal/target/fact"
)

func TestCheckJudgesDates(t *testing.T) {
	// In UTC it is still the 31st.
	calendar := Calendar{Now: time.Date(2030, 4, 1, 1, 0, 0, 0, time.FixedZone("east", 9*60*60)), MaxAgeDays: 90}
	for date, want := range map[string]Freshness{
		"2030-03-31": Fresh, "2030-04-01": Fresh, "2030-04-02": Future, "9999-01-01": Future,
		"2029-12-31": Fresh, "2029-12-30": Stale, "0001-01-01": Stale,
		"2030-02-30": Invalid, "2030-3-1": Invalid, "2030-03-01T00:00:00Z": Invalid, "": Invalid,
	} {
		report := List([]*fact.Fact{{Date: date}})
		if err := report.Check(calendar, nil); err != nil {
			t.Fatal(err)
		}
		if got := report.Facts[0].Freshness; got != want || report.Failed() != (want != Fresh) {
			t.Errorf("%q is %s and failed is %t, want %s", date, got, report.Failed(), want)
		}
	}
}

func TestSourceDatesInMarkdown(t *testing.T) {
	calendar := Calendar{Now: time.Date(2030, 1, 2, 0, 0, 0, 0, time.UTC), MaxAgeDays: 90}
	text := "\uFEFFVerified-at: 2030-01-01\r\n- **Verified-at:** `2020-01-01` (commit abc)\nUpdate Verified-at: each time.\nverified-at: soon\n"
	want := []Source{{"f", 1, "2030-01-01", Fresh}, {"f", 2, "2020-01-01", Stale}, {"f", 4, "soon", Invalid}}
	if got := datesIn(calendar, "f", text); !slices.Equal(got, want) {
		t.Errorf("got %v, want %v", got, want)
	}
}

// Each client also gets one fact that has been made wrong, and one whose plugin does not load.
func TestVerifyInThePinnedClients(t *testing.T) {
	for _, name := range all.DrivableNames() {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			tg := all.Named(name)
			program := clienttest.Program(t, tg.(target.Drivable).Driver())
			report := List(append(factsOf(t, tg),
				&fact.Fact{Target: name, ID: "wrong", Trial: &fact.Trial{
					Files:  map[string]string{"skills/wrong/SKILL.md": "---\nname: wrong\ndescription: One #two\n---\n"},
					Expect: map[string]string{"skill wrong": "listed: One #two"},
				}},
				&fact.Fact{Target: name, ID: "vacuous", Trial: &fact.Trial{
					Alone: true, Files: map[string]string{".gitignore": "skills/\n"}, Expect: map[string]string{"skill any": absent},
				}},
			))
			err := report.Verify(t.Context(), []target.Target{tg}, VerifyOptions{
				Clients: client.Selection{name: {Path: program, Pin: target.Pin(tg)}},
				Session: client.Options{Cache: filepath.Join(filepath.Dir(program), "..", ".cache")},
			})
			if err != nil {
				t.Fatal(err)
			}
			changes := map[string][]Change{"wrong": {{"skill wrong", "listed: One #two", "listed: One"}}, "vacuous": {{"plugin", "loaded", absent}}}
			for _, f := range report.Facts {
				if !slices.Equal(f.Changes, changes[f.ID]) || (f.Result == Holds) != (f.Verifiable && changes[f.ID] == nil) {
					t.Errorf("%s is %s: %+v", f.ID, f.Result, f.Changes)
				}
			}
			var text strings.Builder
			if report.WriteResults(&text, false); !report.Failed() || !strings.Contains(text.String(), name+"/wrong: changed") {
				t.Errorf("the wrong fact does not fail the report:\n%s", &text)
			}
		})
	}
}

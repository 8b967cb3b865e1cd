package validate_test

import (
	"slices"
	"strings"
	"testing"

	"github.com/plugfest/plugfest/internal/diag"
	"github.com/plugfest/plugfest/internal/target/targettest"
)

// A fault gives exactly one finding, whose message "says" its cause, its effect and its cure. A case with no
// severity is clean. The note "seen" is what the real client did, model-labelled from a run.
func TestReportedFaults(t *testing.T) {
	for _, c := range targettest.Cases(t, "testdata/reported.txtar") {
		t.Run(c.Name, func(t *testing.T) {
			t.Chdir(c.Write(t))
			targets, file, severity := strings.Split(c.Note("targets"), ","), c.Note("file"), c.Note("severity")
			shown := func(targets ...string) []diag.Diagnostic {
				return diag.Diagnostics(slices.DeleteFunc(targettest.Validate(t, ".", targets...), func(f *diag.Finding) bool { return f.Severity == diag.Note }))
			}
			found := shown(targets...)
			if severity == "" {
				if found = append(found, shown()...); len(found) > 0 {
					t.Errorf("found %+v", found)
				}
				return
			}
			if len(found) != 1 || found[0].File != file || found[0].Severity != severity || !slices.Equal(found[0].Targets, targets) {
				t.Fatalf("found %+v, want one %s at %s for %s", found, severity, file, targets)
			}
			for _, words := range c.Notes("says") {
				if !strings.Contains(found[0].Message, words) {
					t.Errorf("%q does not say %q", found[0].Message, words)
				}
			}
		})
	}
}

package gate

import (
	"testing"

	"github.com/plugfest/plugfest/internal/diag"
	"github.com/plugfest/plugfest/internal/project"
)

func TestAFindingIsAsBadAsItIsForTheTargetsThatCount(t *testing.T) {
	rule := &diag.Rule{ID: "mistake"}
	raising := &project.Config{}
	raising.Validate.Rules = project.Named[project.Level]{{Name: rule.ID, Value: "error"}}
	for name, test := range map[string]struct {
		old, newcomer diag.Severity
		config        *project.Config
		want          diag.Severity
		covered       bool
	}{
		"worse for the newcomer":     {diag.Warning, diag.Error, &project.Config{}, diag.Warning, false},
		"worse for the old target":   {diag.Error, diag.Warning, &project.Config{}, diag.Error, false},
		"the old target shrugs":      {diag.Note, diag.Error, &project.Config{}, diag.Error, true},
		"but the author raised that": {diag.Note, diag.Warning, raising, diag.Error, false},
	} {
		t.Run(name, func(t *testing.T) {
			report := func(target string, severity diag.Severity) *diag.Finding {
				return diag.New(rule, diag.At("file"), "wrong").As(severity).For(target, "")
			}
			f, spared := diag.Merge([]*diag.Finding{report("old", test.old), report("new", test.newcomer)})[0], Spared{"new"}
			spared.Limit(f, test.config)
			Grade([]*diag.Finding{f}, test.config)
			if f.Severity != test.want || spared.Covers(f) != test.covered {
				t.Errorf("got a %s, covered %v; want a %s, covered %v", f.Severity, spared.Covers(f), test.want, test.covered)
			}
		})
	}
}

package explain_test

import (
	"bytes"
	"encoding/json"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"testing"

	"github.com/plugfest/plugfest/internal/cli"
	"github.com/plugfest/plugfest/internal/dev/testenv"
	"github.com/plugfest/plugfest/internal/diag"
	"github.com/plugfest/plugfest/internal/explain"
	"github.com/plugfest/plugfest/internal/rule"
	"github.com/plugfest/plugfest/internal/target/targettest"
	"github.com/plugfest/plugfest/internal/validate"
)

// Each bad input must give its rule once, at the usual severity, and nothing else; each near miss must give nothing.
func TestExamples(t *testing.T) {
	report, err := explain.Explain(validate.Rules()...)
	if err != nil {
		t.Fatal(err)
	}
	for _, r := range report.Rules {
		t.Run(r.ID, func(t *testing.T) {
			if r.Reason == "" {
				t.Error("there is no reason")
			}
			args := strings.Fields(r.Example.Command + " --format json")[1:]
			if r.ID == rule.OfficialValidator.ID {
				args = append(args, "--client", "claude="+testenv.Client(t, "claude"))
			}
			if slices.Contains(args, validate.ProfileStrict) {
				r.Severity = "error" // as all of that profile's findings are
			}
			found := run(t, args, r.Example.Common, r.Example.Bad)
			if len(found) != 1 || found[0].Rule != r.ID || found[0].Severity != r.Severity {
				t.Fatalf("the bad input gives %+v", found)
			}
			checkParts(t, found[0])
			if found := run(t, args, r.Example.Common, r.Example.Good); len(found) != 0 {
				t.Errorf("the near miss gives %+v", found)
			}
		})
	}
}

// checkParts demands a title of every fix, and the other place of every mistake that takes two.
func checkParts(t *testing.T, d diag.Diagnostic) {
	t.Helper()
	if d.Fixable && d.Fix.Title == "" {
		t.Error("the fix has no title")
	}
	takesTwo := strings.HasPrefix(d.Rule, "duplicate-") || d.Rule == rule.Shadowed.ID || d.Rule == rule.VersionMismatch.ID
	if takesTwo && len(d.Related) == 0 {
		t.Error("the finding has no related place")
	}
}

// run returns the findings that a command shows a person: notes only with --verbose.
func run(t *testing.T, args []string, parts ...[]explain.File) []diag.Diagnostic {
	t.Helper()
	dir := filepath.Join(t.TempDir(), "notes")
	if err := os.Mkdir(dir, 0o755); err != nil {
		t.Fatal(err)
	}
	t.Chdir(dir)
	for _, file := range slices.Concat(parts...) {
		rel, plain := strings.CutSuffix(file.Path, " (not executable)")
		targettest.Files{rel: spellOut(file.Text)}.Write(t, dir)
		if plain {
			if err := os.Chmod(rel, 0o644); err != nil {
				t.Fatal(err)
			}
		}
	}
	var stdout, stderr bytes.Buffer
	var report struct{ Diagnostics []diag.Diagnostic }
	if code := cli.Run(args, nil, &stdout, &stderr); code > 1 || json.Unmarshal(stdout.Bytes(), &report) != nil {
		t.Fatalf("exit %d\n%s%s", code, &stdout, &stderr)
	}
	return slices.DeleteFunc(report.Diagnostics, func(d diag.Diagnostic) bool { return d.Severity == "note" && !slices.Contains(args, "--verbose") })
}

func spellOut(text string) string {
	text = strings.NewReplacer("<BOM>", targettest.BOM, "<CR>", "\r", "<0xE9>", "\xe9").Replace(text)
	run := regexp.MustCompile(`<(\d+) x (.)>`)
	return run.ReplaceAllStringFunc(text, func(match string) string {
		groups := run.FindStringSubmatch(match)
		n, _ := strconv.Atoi(groups[1])
		return strings.Repeat(groups[2], n)
	})
}

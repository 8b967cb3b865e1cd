package main

import (
	"go/types"
	"slices"
	"strings"
	"testing"

	"github.com/plugfest/plugfest/internal/dev/testenv"
	"github.com/plugfest/plugfest/internal/project"
	"github.com/plugfest/plugfest/internal/project/known"
)

// TestEveryReportIsAContract finds each versioned struct that is given to diag.WriteJSON.
func TestEveryReportIsAContract(t *testing.T) {
	testenv.Slow(t)
	testenv.Tool(t, "go")
	config, _ := project.Load(testenv.ModuleRoot(t), known.Vocabulary())
	m, err := listModule()
	if err != nil {
		t.Fatal(err)
	}
	reports := map[string]bool{}
	for path, listed := range m {
		if !slices.Contains(listed.Imports, internal+"diag") {
			continue
		}
		pkg, err := m.check(path)
		if err != nil {
			t.Fatal(err)
		}
		for name, instance := range pkg.info.Instances {
			if report := instance.TypeArgs.At(0); name.Name == "WriteJSON" {
				if version, _, _ := types.LookupFieldOrMethod(report, true, nil, "Version"); version != nil {
					reports[strings.TrimPrefix(strings.TrimPrefix(report.String(), "*"), internal)] = true
				}
			}
		}
	}
	if !reports["contract/diff.Report"] {
		t.Fatalf("the search is broken: it found only %v", reports)
	}
	for report := range reports {
		exports := func(c project.Item[project.Contract]) bool {
			return strings.HasSuffix(strings.Join(c.Value.Export, " "), " "+report)
		}
		if !slices.ContainsFunc(config.Contracts, exports) {
			t.Errorf("%s has no schema. Add this to plugfest.yaml, and run `go run ./cmd/plugfest contract check --update`:\n"+
				"  NAME: {schema: schemas/reports/NAME.schema.json, export: go run ./internal/contract/reportschema %[1]s}", report)
		}
	}
}

package suite_test

import (
	"path/filepath"
	"testing"

	"github.com/plugfest/plugfest/internal/dev/testenv"
	"github.com/plugfest/plugfest/internal/scenario/suite"
	"github.com/plugfest/plugfest/internal/target"
	"github.com/plugfest/plugfest/internal/target/all"
)

// BenchmarkSimulate times all of test --simulate, the build included, for the
// example's first scenario: three shell calls, each past a guard in JavaScript.
func BenchmarkSimulate(b *testing.B) {
	testenv.Tool(b, "node")
	for _, t := range all.Targets() {
		if _, ok := t.(target.HookRunner); !ok {
			continue
		}
		b.Run(t.Info().Name, func(b *testing.B) {
			opts := suite.Options{
				Path:     filepath.Join(testenv.ModuleRoot(b), "examples", "release-notes"),
				Wants:    func(name string) bool { return name == "the guard refuses what destroys work" },
				Targets:  []target.Target{t},
				Simulate: true,
			}
			for b.Loop() {
				report, err := suite.Run(b.Context(), opts)
				if err != nil || !report.Cases[0].Passed {
					b.Fatal(err, report)
				}
			}
		})
	}
}

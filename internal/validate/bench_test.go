package validate

import (
	"testing"

	"github.com/plugfest/plugfest/internal/dev/bench/sample"
	"github.com/plugfest/plugfest/internal/target/all"
)

func BenchmarkValidate10000Skills(b *testing.B) {
	dir := b.TempDir()
	if err := sample.Write(dir, 1000); err != nil {
		b.Fatal(err)
	}
	b.Chdir(dir)
	b.ReportAllocs()
	for b.Loop() {
		result, err := Run(b.Context(), Options{Paths: []string{"."}, Targets: all.Names()})
		if err != nil || result.Checked.Skills != 10_000 {
			b.Fatal(result.Checked, err)
		}
	}
}

package build_test

import (
	"io"
	"testing"

	"github.com/plugfest/plugfest/internal/cli"
	"github.com/plugfest/plugfest/internal/dev/bench/sample"
)

// BenchmarkBuild100Plugins builds 100 plugins of 10 skills for all targets.
func BenchmarkBuild100Plugins(b *testing.B) {
	source, built := b.TempDir(), b.TempDir()
	if err := sample.Write(source, 100); err != nil {
		b.Fatal(err)
	}
	build := func(b *testing.B, out string) {
		if exit := cli.Run([]string{"build", source, "--out-dir", out}, nil, io.Discard, io.Discard); exit != 0 {
			b.Fatalf("exit %d", exit)
		}
	}
	build(b, built)
	b.Run("empty folder", func(b *testing.B) {
		for b.Loop() {
			build(b, b.TempDir())
		}
	})
	b.Run("nothing changed", func(b *testing.B) {
		for b.Loop() {
			build(b, built)
		}
	})
}

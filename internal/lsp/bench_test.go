package lsp

import (
	"fmt"
	"os"
	"runtime"
	"testing"
	"time"

	"github.com/plugfest/plugfest/internal/dev/bench/sample"
	"github.com/plugfest/plugfest/internal/validate"
)

const editedSkill = "plugins/plugin-0/skills/skill-0/SKILL.md"

// typeInLargeRepository opens one of 3,000 skills. Each call of the result makes or mends a fault there, and waits for the diagnostics.
func typeInLargeRepository(b *testing.B, layout func(*testing.B)) (keystroke func()) {
	dir := unpack(b, "")
	if err := sample.Write(dir, 3000/sample.SkillsPerPlugin); err != nil {
		b.Fatal(err)
	}
	layout(b)
	e := startEditor(b, dir, true)
	e.openSaved(editedSkill)
	clean := len(e.diagnostics()[editedSkill])
	faults := 0
	return func() {
		faults = 1 - faults
		e.change(editedSkill, &textRange{position{2, 21}, position{2, 22}}, []string{"t", "#"}[faults])
		if got := e.diagnostics()[editedSkill]; len(got) != clean+faults {
			b.Fatalf("got %+v", got)
		}
	}
}

func manyPlugins(*testing.B) {}

func onePlugin(b *testing.B) {
	for p := 1; p < 3000/sample.SkillsPerPlugin; p++ {
		for s := range sample.SkillsPerPlugin {
			from := fmt.Sprintf("plugins/plugin-%d/skills/skill-%d", p, s)
			if err := os.Rename(from, fmt.Sprintf("plugins/plugin-0/skills/skill-%d-%d", p, s)); err != nil {
				b.Fatal(err)
			}
		}
	}
}

// BenchmarkKeystroke alternates between a keystroke and a whole validate, so that both meet the same load.
func BenchmarkKeystroke(b *testing.B) {
	for name, layout := range map[string]func(*testing.B){"300 plugins": manyPlugins, "one plugin": onePlugin} {
		b.Run(name, func(b *testing.B) {
			keystroke := typeInLargeRepository(b, layout)
			keystroke() // the first one reads the plugin's files again
			var typing, whole time.Duration
			for b.Loop() {
				runtime.GC()
				start := time.Now()
				keystroke()
				typing += time.Since(start)

				start = time.Now()
				if _, err := validate.Run(b.Context(), validate.Options{Paths: []string{"."}}); err != nil {
					b.Fatal(err)
				}
				whole += time.Since(start)
			}
			b.ReportMetric(typing.Seconds()*1000/float64(b.N), "ms/keystroke")
			b.ReportMetric(whole.Seconds()*1000/float64(b.N), "ms/validate")
			b.ReportMetric(float64(typing)/float64(whole), "keystroke/validate")
		})
	}
}

func BenchmarkMemoryOver10000Edits(b *testing.B) {
	keystroke := typeInLargeRepository(b, manyPlugins)
	liveAfter := func(edits int) float64 {
		for range edits {
			keystroke()
		}
		runtime.GC()
		var stats runtime.MemStats
		runtime.ReadMemStats(&stats)
		return float64(stats.HeapAlloc) / 1e6
	}
	before, after := liveAfter(100), 0.0
	for b.Loop() {
		after = liveAfter(10_000)
	}
	b.ReportMetric(before, "MB-before")
	b.ReportMetric(after, "MB-after")
}

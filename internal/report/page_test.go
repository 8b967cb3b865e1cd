package report_test

import (
	"bytes"
	"encoding/json"
	"flag"
	"fmt"
	"image/png"
	"math/rand/v2"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/rogpeppe/go-internal/txtar"

	"github.com/plugfest/plugfest/internal/cli"
	"github.com/plugfest/plugfest/internal/dev/bench/sample"
	"github.com/plugfest/plugfest/internal/dev/testenv"
)

var update = flag.Bool("update", false, "write docs/report.png")

// The picture depends on the machine's fonts, so it is not compared with the stored one.
func TestPictureOfTheExample(t *testing.T) {
	t.Parallel()
	root := testenv.ModuleRoot(t)
	picture := drive(t, writePage(t, filepath.Join(root, "examples", "release-notes")), "picture")
	if size, err := png.DecodeConfig(bytes.NewReader(picture)); err != nil || size.Width != 1280 {
		t.Fatalf("the page is %d pixels wide, want 1280: %v", size.Width, err)
	}
	if *update {
		if err := os.WriteFile(filepath.Join(root, "docs", "report.png"), picture, 0o644); err != nil {
			t.Fatal(err)
		}
	}
}

func TestPageInChromium(t *testing.T) {
	t.Parallel()
	archive, err := txtar.ParseFile("testdata/walk.txtar")
	if err != nil {
		t.Fatal(err)
	}
	source := t.TempDir()
	if err := txtar.Write(archive, source); err != nil {
		t.Fatal(err)
	}
	drive(t, writePage(t, source), "walk")
}

func TestPageOf1000SkillsIsSmall(t *testing.T) {
	t.Parallel()
	info, err := os.Stat(writePage(t, thousandSkills(t)))
	if err != nil {
		t.Fatal(err)
	}
	t.Logf("%d bytes", info.Size())
	if info.Size() >= 10_000_000 {
		t.Errorf("the page has %d bytes, want under 10 MB", info.Size())
	}
}

// BenchmarkFilter reports the CPU time of a search among 1,000 skills in Chromium, from the keystroke to the next frame.
func BenchmarkFilter(b *testing.B) {
	marketplace := thousandSkills(b)
	b.Run("100 plugins", func(b *testing.B) { timeFilter(b, writePage(b, marketplace)) })
	b.Run("one plugin", func(b *testing.B) { timeFilter(b, writePage(b, asOnePlugin(b, marketplace))) })
}

// asOnePlugin copies a marketplace's skills into one folder.
func asOnePlugin(t testing.TB, marketplace string) string {
	t.Helper()
	dir := t.TempDir()
	skills, _ := filepath.Glob(filepath.Join(marketplace, "plugins", "*", "skills", "*")) // the pattern is well formed
	for i, skill := range skills {
		if err := os.CopyFS(filepath.Join(dir, "skills", fmt.Sprint("skill-", i)), os.DirFS(skill)); err != nil {
			t.Fatal(err)
		}
	}
	return dir
}

func timeFilter(b *testing.B, page string) {
	var times []float64
	for b.Loop() {
		var run []float64
		if err := json.Unmarshal(drive(b, page, "time"), &run); err != nil {
			b.Fatal(err)
		}
		times = append(times, run...)
	}
	slices.Sort(times)
	b.ReportMetric(0, "ns/op") // most of that is the browser's start
	b.ReportMetric(times[len(times)/2], "median-ms")
	b.ReportMetric(times[len(times)-1], "worst-ms")
}

// thousandSkills writes a marketplace. The sample's skills are all alike, so each also gets 4 KB that compress badly.
func thousandSkills(t testing.TB) string {
	t.Helper()
	dir := t.TempDir()
	if err := sample.Write(dir, 1000/sample.SkillsPerPlugin); err != nil {
		t.Fatal(err)
	}
	skills, err := filepath.Glob(filepath.Join(dir, "plugins", "*", "skills", "*", "SKILL.md"))
	if err != nil || len(skills) != 1000 {
		t.Fatalf("found %d skills: %v", len(skills), err)
	}
	random := rand.New(rand.NewPCG(1, 1))
	for _, skill := range skills {
		text, err := os.ReadFile(skill)
		if err != nil {
			t.Fatal(err)
		}
		for range 240 {
			text = fmt.Appendf(text, "%016x\n", random.Uint64())
		}
		if err := os.WriteFile(skill, text, 0o644); err != nil {
			t.Fatal(err)
		}
	}
	return dir
}

func writePage(t testing.TB, source string) string {
	t.Helper()
	page := filepath.Join(t.TempDir(), "report.html")
	var out strings.Builder
	if exit := cli.Run([]string{"report", source, "--out", page}, nil, &out, &out); exit != 0 {
		t.Fatalf("exit %d\n%s", exit, &out)
	}
	return page
}

func drive(t testing.TB, page, job string) []byte {
	t.Helper()
	tools, chromium := testenv.Installed(t, "PLUGFEST_TEST_PLAYWRIGHT"), testenv.Tool(t, "chromium")
	node := exec.CommandContext(t.Context(), testenv.Tool(t, "node"), "testdata/drive.mjs", tools, chromium, page, job)
	var stderr strings.Builder
	node.Stderr = &stderr
	out, err := node.Output()
	if err != nil {
		t.Fatalf("%v\n%s", err, &stderr)
	}
	return out
}

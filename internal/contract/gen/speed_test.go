package gen_test

import (
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"strconv"
	"testing"

	"github.com/plugfest/plugfest/internal/contract/gen"
	"github.com/plugfest/plugfest/internal/contract/schema"
	"github.com/plugfest/plugfest/internal/dev/testenv"
)

// BenchmarkGeneratedGo reports how long the Go for MCP takes over a list of 50 tools, as a multiple of
// what encoding/json takes with the quicker of two sets of plain structs. Each time is the least of several short runs.
func BenchmarkGeneratedGo(b *testing.B) {
	dir := b.TempDir()
	doc := must(schema.Load(schema.OnDisk(realSchemas(b)["mcp"]), schema.Options{}))
	files := append(must(gen.Plan(gen.Request{Name: "mcp", Language: "go", Out: dir, Versions: []*schema.Document{doc}})),
		gen.File{Path: filepath.Join(dir, "go.mod"), Text: "module mcp\n\ngo 1.23\n"},
		gen.File{Path: filepath.Join(dir, "speed_test.go"), Text: string(must(os.ReadFile("testdata/speed/speed_test.go")))},
	)
	if err := gen.Save(files); err != nil {
		b.Fatal(err)
	}

	least := map[string]float64{}
	result := regexp.MustCompile(`(?m)^Benchmark(\w+/\w+)\S*\s+\d+\s+([\d.]+) ns/op`)
	for b.Loop() {
		command := exec.CommandContext(b.Context(), testenv.Tool(b, "go"), "test", "-trimpath", "-bench=.", "-benchtime=20x", "-count=40")
		command.Dir = dir
		out, err := command.CombinedOutput()
		if err != nil {
			b.Fatalf("%v\n%s", err, out)
		}
		for _, match := range result.FindAllStringSubmatch(string(out), -1) {
			name, took := match[1], must(strconv.ParseFloat(match[2], 64))
			if least[name] == 0 || took < least[name] {
				least[name] = took
			}
		}
	}
	b.Log("ns:", least)
	b.ReportMetric(0, "ns/op") // which would be the compiler's time
	for _, direction := range []string{"decode", "encode"} {
		plain := min(least["PlainTyped/"+direction], least["PlainRaw/"+direction])
		b.ReportMetric(least["ListToolsResult/"+direction]/plain, "x-"+direction)
		b.ReportMetric(least["ServerResult/"+direction]/plain, "x-"+direction+"-union")
	}
}

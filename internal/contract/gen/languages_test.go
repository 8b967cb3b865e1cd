package gen_test

import (
	"cmp"
	"fmt"
	"maps"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/plugfest/plugfest/internal/contract/gen"
	"github.com/plugfest/plugfest/internal/contract/gen/model"
	"github.com/plugfest/plugfest/internal/contract/schema"
	"github.com/plugfest/plugfest/internal/dev/testenv"
)

// A bench is a folder in which one language's generated code is built with its driver.
type bench struct {
	*testing.T
	corpus
	language, dir string
}

// TestLanguagesAgree compiles the generated code and puts every message through its NDJSON reader and its encoder.
func TestLanguagesAgree(t *testing.T) {
	testenv.Slow(t)
	c := loadCorpus(t).withMutants()
	c.addRandomUnions()
	t.Run("samples", func(t *testing.T) {
		for _, name := range slices.Sorted(maps.Keys(realSchemas(t))) {
			edits := 8
			if isOlder := strings.ContainsAny(name, "0123456789"); isOlder {
				edits = 1
			}
			c.addSamples(t, name, edits)
		}
		c.addSuite(t)
	})
	t.Logf("%d messages of %d contracts", len(c.vectors), len(c.docs))

	builds := map[string]func(bench) []string{"go": buildGo, "typescript": buildTypeScript, "rust": buildRust, "python": buildPython}
	answers := make([][]string, len(gen.Languages()))
	t.Run("verdicts", func(t *testing.T) {
		for i, language := range gen.Languages() {
			t.Run(language, func(t *testing.T) {
				t.Parallel()
				b := bench{T: t, corpus: c, language: language, dir: t.TempDir()}
				// Cargo compiles again whatever is in a new folder.
				if language == "rust" {
					b.dir = b.cache("rust")
				}
				answers[i] = b.answers(builds[language](b))
			})
		}
	})

	// Languages that chose different variants would keep different fields.
	answers = slices.DeleteFunc(answers, func(lines []string) bool { return lines == nil })
	for i, v := range c.vectors {
		for _, lines := range answers {
			if first := answers[0][i]; v.verdict == "accept" && !sameJSON(encodedIn(first), encodedIn(lines[i])) {
				t.Fatalf("%s %s %s is encoded again in two ways:\n%s\n%s", v.contract, v.typ, v.message, first, lines[i])
			}
		}
	}
}

func encodedIn(answer string) string { return answer[strings.LastIndexByte(answer, '\t')+1:] }

// answers runs the driver on every message, checks each verdict, and returns its lines.
func (b bench) answers(command []string) []string {
	var input strings.Builder
	for _, v := range b.vectors {
		name := b.spelt(v)
		if b.language == "python" {
			name = model.Split(name).Snake()
		}
		// Two blank lines, then the message twice: once ended by CRLF and once by nothing.
		fmt.Fprintf(&input, "%s %s %x\n", v.contract, name, "\n \r\n"+v.message+"\r\n"+v.message)
	}
	lines := strings.Split(b.run(input.String(), command...), "\n")
	if len(lines) != len(b.vectors)+1 {
		b.Fatalf("%d answers to %d messages", len(lines)-1, len(b.vectors))
	}
	for i, v := range b.vectors {
		if !b.agrees(v, lines[i]) {
			b.Errorf("%s %s %s\n got: %s\nwant: %s %s", v.contract, v.typ, v.message, lines[i], v.verdict, v.encoded)
		}
	}
	return lines
}

// spelt returns the name of a message's type in the language, which may reserve the plain one.
func (b bench) spelt(v vector) string {
	switch {
	case b.language == "go" && v.typ == "ProtocolVersion":
		return "ProtocolVersionType"
	case b.language != "rust" || v.typ != "Result":
		return v.typ
	case b.docs[v.contract].Definition("ResultType") != nil:
		return "ResultDef"
	default:
		return "ResultType"
	}
}

func (b bench) agrees(v vector, answer string) bool {
	switch v.verdict {
	case "accept":
		parts := strings.Split(answer, "\t")
		return len(parts) == 3 && parts[0] == "accept" && (v.encoded == "" || sameJSON(parts[2], v.encoded))
	case "version":
		return strings.HasPrefix(answer, `version "line 3: `) && strings.Contains(answer, " is not compatible with "+b.docs[v.contract].Version.String())
	default:
		return strings.HasPrefix(answer, `reject "line 3: `)
	}
}

func (b bench) run(input string, command ...string) string {
	b.Helper()
	var complaint strings.Builder
	process := exec.CommandContext(b.Context(), command[0], command[1:]...)
	process.Dir, process.Stdin, process.Stderr = b.dir, strings.NewReader(input), &complaint
	out, err := process.Output()
	if err != nil {
		b.Fatalf("%s: %v\n%s%s", command, err, out[max(0, len(out)-2000):], &complaint)
	}
	used := process.ProcessState.UserTime() + process.ProcessState.SystemTime()
	b.Logf("%.1f s of CPU: %.80s", used.Seconds(), filepath.Base(command[0])+" "+strings.Join(command[1:], " "))
	return string(out)
}

func (b bench) write(name, text string) {
	if current, _ := gen.ReadIfPresent(filepath.Join(b.dir, name)); current == text {
		return
	}
	if err := (gen.File{Path: filepath.Join(b.dir, name), Text: text}).Write(); err != nil {
		b.Fatal(err)
	}
}

// generate writes each contract and the driver, and returns the contracts' names.
func (b bench) generate(driver string) []string {
	for name, doc := range b.docs {
		out := b.dir
		if b.language == "go" {
			out = filepath.Join(out, name)
		}
		request := gen.Request{Name: name, Language: b.language, Out: out, Versions: []*schema.Document{doc}}
		request.Lenient = name == "lenient"
		if err := gen.Save(must(gen.Plan(request))); err != nil {
			b.Fatal(err)
		}
	}
	b.write(driver, string(must(os.ReadFile("testdata/drivers/"+driver))))
	return slices.Sorted(maps.Keys(b.docs))
}

// table writes a row for each type in use. Its verbs are the contract, the type, and the type in snake case.
func (b bench) table(row string) string {
	rows := map[string]bool{}
	for _, v := range b.vectors {
		rows[fmt.Sprintf(row, v.contract, b.spelt(v), model.Split(b.spelt(v)).Snake())] = true
	}
	return strings.Join(slices.Sorted(maps.Keys(rows)), "")
}

func (b bench) cache(name string) string {
	return filepath.Join(cmp.Or(os.Getenv("PLUGFEST_TEST_BUILD_CACHE"), b.dir), name)
}

func buildGo(b bench) []string {
	imports := model.Join(b.generate("main.go"), "", func(name string) string { return `import "driver/` + name + "\"\n" })
	b.write("go.mod", "module driver\n\ngo 1.23\n")
	rows := b.table("\"%[1]s %[2]s\": {%[1]s.ReadNDJSON[reflect.Value], new(*%[1]s.VersionError), %[1]s.Decode%[2]s, %[1]s.Encode%[2]s},\n")
	b.write("table.go", "package main\nimport \"reflect\"\n"+imports+"var table = map[string]codec{\n"+rows+"}\n")
	goTool := testenv.Tool(b, "go")
	// Optimising would take half of the time. Both commands get the same flags, so that they share what is compiled.
	const unoptimised = "-gcflags=driver/...=-N -l -dwarf=false"
	b.run("", goTool, "vet", "-trimpath", unoptimised, "./...")
	return []string{goTool, "run", "-trimpath", unoptimised, "."}
}

func buildTypeScript(b bench) []string {
	tsc, node := testenv.Installed(b, "PLUGFEST_TEST_TSC"), testenv.Tool(b, "node")
	files := strings.Fields(strings.Join(append(b.generate("main.ts"), "main"), ".ts ") + ".ts")
	b.run("", append([]string{
		tsc, "--strict", "--noUnusedLocals", "--noUncheckedIndexedAccess", "--exactOptionalPropertyTypes", "--erasableSyntaxOnly",
		"--skipLibCheck", "--lib", "es2020", "--target", "es2020", "--module", "commonjs",
	}, files...)...)
	return []string{node, "main.js"}
}

func buildRust(b bench) []string {
	crates, cargo := testenv.Installed(b, "PLUGFEST_TEST_CRATES"), testenv.Tool(b, "cargo")
	modules := model.Join(b.generate("main.rs"), "", func(name string) string { return "contract!(" + name + ");\n" })
	b.write("table.rs", modules+"fn verdict(key: &str, stream: &[u8]) -> String { match key {\n"+
		b.table("\"%[1]s %[2]s\" => run!(%[1]s, decode_%[3]s, encode_%[3]s, stream),\n")+"_ => unreachable!() } }\n")
	b.write(".cargo/config.toml", fmt.Sprintf(`source.crates-io.replace-with = "debian"
source.debian.directory = %q
`, crates))
	target := b.cache("cargo")
	b.write("Cargo.toml", `package = { name = "driver", version = "0.0.0", edition = "2021" }
lib = { name = "shapes_alone", path = "shapes.rs" }
bin = [{ name = "driver", path = "main.rs" }]
dependencies = { serde = "1", serde_json = "1" }
profile.dev = { debug = false, incremental = false }
`)
	// A description must not turn into a documentation test.
	if out := b.run("", cargo, "test", "--offline", "--target-dir", target, "--doc"); !strings.Contains(out, "running 0 tests") {
		b.Errorf("a description became a test:\n%s", out)
	}
	// The code that unwinds after a panic would take a quarter of the time.
	b.run("", cargo, "rustc", "--offline", "--target-dir", target, "--bin", "driver", "--", "-Cpanic=abort")
	return []string{filepath.Join(target, "debug", "driver")}
}

func buildPython(b bench) []string {
	python := testenv.Installed(b, "PLUGFEST_TEST_PYDANTIC")
	b.generate("main.py")
	b.run("", python, "-m", "mypy", "--strict", "--cache-dir", b.cache("mypy"), ".")
	return []string{python, "-W", "error", "main.py"}
}

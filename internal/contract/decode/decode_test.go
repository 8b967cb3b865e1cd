package decode_test

import (
	"io"
	"os"
	"path/filepath"
	"runtime"
	"strings"
	"testing"

	"github.com/plugfest/plugfest/internal/contract/decode"
	"github.com/plugfest/plugfest/internal/contract/schema"
	"github.com/plugfest/plugfest/internal/dev/testenv"
	"github.com/plugfest/plugfest/internal/diag"
	"github.com/plugfest/plugfest/internal/syntax"
)

func must[T any](value T, err error) T {
	if err != nil {
		panic(err)
	}
	return value
}

func decoder(yaml string, options decode.Options) *decode.Decoder {
	source := schema.Source{Name: "s.yaml"}.Replaced(diag.NewFile("s.yaml", yaml))
	return must(decode.New(must(schema.Load(source, schema.Options{})), options))
}

func TestConditions(t *testing.T) {
	for _, c := range []struct{ schema, good, bad, path string }{
		{`{prefixItems: [{type: string}], items: {type: integer}}`, `["a",1]`, `["a","b"]`, "/1"},
		{`{contains: {const: 1}, minContains: 2, maxContains: 2}`, `[1,2,1]`, `[1,1,1]`, ""},
		{`{patternProperties: {'^x-': {type: string}}, additionalProperties: false}`, `{"x-a":"b"}`, `{"x-a/b":1}`, "/x-a~1b"},
		{`{propertyNames: {maxLength: 1}}`, `{"a":1}`, `{"ab":1}`, "/ab"},
		{`{dependentRequired: {a: [b]}}`, `{"b":1}`, `{"a":1}`, "/b"},
		{`{allOf: [{anyOf: [{minimum: 5}, {maximum: 1}]}, {oneOf: [{multipleOf: 2}, {multipleOf: 3}]}]}`, `8`, `6`, ""},
		{`{allOf: [{properties: {a: {}}}], if: {required: [a]}, then: {properties: {b: {}}}, unevaluatedProperties: false}`, `{"a":1,"b":1}`, `{"c":1}`, "/c"},
		{`{properties: {a: {}}, if: {required: [a]}, then: {properties: {b: {}}}}`, `{"a":1,"b":1}`, `{"":1}`, "/"},
		{`{type: integer, format: int64}`, `9223372036854775807`, `9223372036854775808`, ""},
		{`{properties: {a: {}}}`, `{"a":1}`, `{"a":1,"a":2}`, "/a"},
	} {
		d := decoder(c.schema, decode.Options{Strict: true})
		if good, bad := d.Check(c.good), d.Check(c.bad); len(good) != 0 || len(bad) != 1 || bad[0].Path != c.path {
			t.Errorf("%s\n%s: %+v\n%s: %+v", c.schema, c.good, good, c.bad, bad)
		}
	}
}

func TestClowderManifests(t *testing.T) {
	dir := testenv.Shared(t, "clowder")
	doc := must(schema.Load(schema.OnDisk(filepath.Join(dir, "upstream/schemas/manifest.schema.json")), schema.Options{}))
	fixtures := must(filepath.Glob(filepath.Join(dir, "*/fixtures/manifest/*/*.json")))
	if len(fixtures) != 13 {
		t.Fatalf("%d fixtures", len(fixtures))
	}
	for _, path := range fixtures {
		manifest := must(schema.Parse(diag.NewFile(path, string(must(os.ReadFile(path)))))).Clone().Delete("_meta")
		faults := must(decode.New(doc, decode.Options{Strict: true})).Check(manifest.JSON())
		valid := filepath.Base(filepath.Dir(path)) == "valid"
		if (len(faults) == 0) != valid {
			t.Errorf("%s: %+v", path, faults)
		}
	}
}

func TestRecursiveUnionsEnd(t *testing.T) {
	d := decoder(`{anyOf: [{properties: {a: {$ref: '#'}}, required: [x]}, {properties: {a: {$ref: '#'}}, required: [y]}]}`, decode.Options{})
	if faults := d.Check(strings.Repeat(`{"a":`, 120) + "1" + strings.Repeat("}", 120)); len(faults) != 1 {
		t.Errorf("got %+v", faults)
	}
}

func TestLimitsSpareTheOtherLines(t *testing.T) {
	stream := strings.Repeat("[", 129) + "\n\"" + strings.Repeat("a", syntax.MaxFileSize) + "\"\n1\n\"a\""
	var got strings.Builder
	totals := must(decoder(`{type: string}`, decode.Options{}).WriteText(&got, strings.NewReader(stream), "in"))
	for _, want := range []string{"limit of 128 levels\n", "in:2: the line is longer than the limit of 16 MiB\n", "in:3: want string, got 1\n"} {
		if !strings.Contains(got.String(), want) || totals != (decode.Totals{Messages: 4, Rejected: 3}) {
			t.Errorf("no %q in:\n%s", want, &got)
		}
	}
}

// heapProbe notes the live heap when it is read, and holds no data.
type heapProbe struct{ live *uint64 }

func (p heapProbe) Read([]byte) (int, error) {
	var stats runtime.MemStats
	runtime.GC()
	runtime.ReadMemStats(&stats)
	*p.live = stats.HeapAlloc
	return 0, io.EOF
}

func TestMemoryIsConstant(t *testing.T) {
	// Keeping each fault would take several times this, and the buffers take far less in all.
	const lines, keptPerLine = 50_000, 10
	var before, after uint64
	bad := strings.Repeat(`{"a":"not a number"}`+"\n", lines)
	stream := io.MultiReader(heapProbe{&before}, strings.NewReader(bad), heapProbe{&after})
	totals := must(decoder(`{properties: {a: {type: number}}}`, decode.Options{}).WriteJSON(io.Discard, stream))
	runtime.KeepAlive(bad)
	if totals.Rejected != lines || after > before+keptPerLine*lines {
		t.Errorf("%d faults took the heap from %d to %d bytes", totals.Rejected, before, after)
	}
}

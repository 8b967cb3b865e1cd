package gen_test

import (
	"errors"
	"fmt"
	"go/ast"
	"go/build"
	"go/importer"
	"go/parser"
	"go/token"
	"go/types"
	"net/http"
	"net/http/httptest"
	"os"
	"strings"
	"sync"
	"testing"

	"github.com/aymanbagabas/go-udiff"

	"github.com/plugfest/plugfest/internal/contract/decode"
	"github.com/plugfest/plugfest/internal/contract/diff"
	"github.com/plugfest/plugfest/internal/contract/gen"
	"github.com/plugfest/plugfest/internal/contract/schema"
	"github.com/plugfest/plugfest/internal/diag"
	"github.com/plugfest/plugfest/internal/syntax"
)

func load(text string) (*schema.Document, error) {
	nothingElse := schema.Source{Name: "s.yaml", Open: func(string) (*syntax.Value, error) { return nil, errors.New("no other file") }}
	return schema.Load(nothingElse.Replaced(diag.NewFile("s.yaml", text)), schema.Options{})
}

func generate(doc *schema.Document, language string) (string, error) {
	files, err := gen.Plan(gen.Request{Name: "wire", Language: language, Versions: []*schema.Document{doc}})
	if err != nil {
		return "", err
	}
	return files[0].Text, nil
}

// The new field's inline type wants the name that MessageElement.kind has.
func TestAddingAFieldOnlyAddsLines(t *testing.T) {
	const contract = `{$defs: {
		Message: {type: object, properties: {%s zone: {enum: [a]}}, required: [zone, element_kind]},
		MessageElement: {type: object, properties: {kind: {enum: [a, b]}, name: {type: string, pattern: b}}}}}`
	old := must(load(strings.Replace(fmt.Sprintf(contract, ""), ", element_kind", "", 1)))
	next := must(load(fmt.Sprintf(contract, "element_kind: {properties: {id: {type: string, pattern: a}}},")))
	for _, language := range gen.Languages() {
		squeeze := func(doc *schema.Document) string {
			var lines strings.Builder
			for line := range strings.Lines(must(generate(doc, language))) {
				lines.WriteString(strings.Join(strings.Fields(line), " ") + "\n") // gofmt aligns
			}
			return lines.String()
		}
		if patch := udiff.Unified("old", "next", squeeze(old), squeeze(next)); strings.Contains(patch, "\n-") || !strings.Contains(patch, "ElementKindOfMessage") {
			t.Errorf("%s:\n%s", language, patch)
		}
	}
}

func TestDescriptionCannotConstrainAGoBuild(t *testing.T) {
	source := must(generate(must(load(string(must(os.ReadFile("testdata/shapes.schema.json"))))), "go"))
	if strings.Contains(source, "//go:") || strings.Contains(source, "// +build") || !strings.Contains(source, "build ignore") {
		t.Error("the description became a directive, or was lost")
	}
}

func TestGoBuildsEveryModuleName(t *testing.T) {
	doc := must(load(`{type: string}`))
	for _, name := range []string{"wire", "wire_test", "wire-windows", "wire_zos", "wire_s390x", "wire_riscv64", "wire_mips64le"} {
		dir := t.TempDir()
		request := gen.Request{Name: name, Language: "go", Out: dir, Versions: []*schema.Document{doc}}
		if err := gen.Save(must(gen.Plan(request))); err != nil {
			t.Fatal(err)
		}
		linux := build.Context{GOOS: "linux", GOARCH: "amd64", Compiler: "gc"}
		if pkg, err := linux.ImportDir(dir, 0); err != nil || len(pkg.GoFiles) != 1 {
			t.Errorf("%s is left out of the build: %v", name, err)
		}
	}
}

func TestRemoteReferenceIsNeverFetched(t *testing.T) {
	server := httptest.NewServer(http.HandlerFunc(func(http.ResponseWriter, *http.Request) { t.Error("the schema was fetched") }))
	defer server.Close()
	for _, text := range []string{`{$ref: '%s/a.json'}`, `{$id: '%s/main.json', $ref: a.json}`, `{$id: '%s/main.json', $ref: /a.json}`} {
		if _, err := load(fmt.Sprintf(text, server.URL)); err == nil || !strings.Contains(err.Error(), "s.yaml:1:") {
			t.Errorf("%s: %v", text, err)
		}
	}
}

var standardLibrary = sync.OnceValue(importer.Default)

// FuzzSchema holds that any text is refused or else handled throughout: it equals
// itself, it judges a message, and the Go that is generated from it type-checks.
func FuzzSchema(f *testing.F) {
	f.Add(string(must(os.ReadFile("testdata/shapes.schema.json"))), `{"a":[1]}`)
	for _, text := range []string{
		`{properties: {a: {$ref: '#/properties/b'}, b: {properties: {c: {$ref: '#/properties/b'}}}}}`,
		`{type: array, items: {$ref: '#/items'}}`,
		`{oneOf: [{type: 'null'}, {const: null}, false]}`,
		`{anyOf: [{}, {type: string}], $defs: {'': {enum: []}, A: {$ref: '#'}}}`,
		`{$defs: {A: {type: object, additionalProperties: {$ref: '#/$defs/B'}}, B: {anyOf: [{$ref: '#/$defs/A'}, {type: 'null'}, {enum: [1, a]}]}}}`,
		`{version: 1.0.0, type: object, properties: {version: {type: [string, 'null']}}, discriminator: {propertyName: k}, oneOf: [{required: [k]}, {required: [j]}]}`,
	} {
		f.Add(text, `{"a":null}`)
	}
	f.Fuzz(func(t *testing.T, text, message string) {
		doc, err := load(text)
		if err != nil {
			return
		}
		if report := must(diff.Compare(doc, must(load(text)), diff.Options{})); len(report.Changes) > 0 {
			t.Errorf("it differs from itself: %+v", report.Changes)
		}
		for _, def := range doc.Definitions {
			if decoder, err := decode.New(doc, decode.Options{Type: def.Name}); err == nil {
				decoder.Check(message)
			}
		}
		for _, language := range gen.Languages() {
			source, err := generate(doc, language)
			if err != nil && !strings.HasPrefix(err.Error(), "s.yaml:") {
				t.Errorf("%s: an error with no place: %v", language, err)
			}
			if err == nil && language == "go" {
				positions := token.NewFileSet()
				config := types.Config{Importer: standardLibrary()}
				if _, err := config.Check("wire", positions, []*ast.File{must(parser.ParseFile(positions, "wire.go", source, 0))}, nil); err != nil {
					t.Error(err)
				}
			}
		}
	})
}

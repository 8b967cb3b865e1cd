package gen_test

import (
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"testing"

	"github.com/plugfest/plugfest/internal/contract/gen"
	"github.com/plugfest/plugfest/internal/contract/schema"
)

// publicLines returns each line of generated code that declares a type, a member or a function for its users, with its spacing evened out.
func publicLines(source, language string) []string {
	public := regexp.MustCompile(map[string]string{
		"go":         `^(type [A-Z]|func [A-Z]\w*[(\[]|func \(v \*?[A-Z]|\t[A-Z]\w* )`,
		"typescript": `^(export |  \| |  \w+\??: .*;$)`,
		"rust":       `^(pub |    pub \w+:|    [A-Z]\w*[(,])`,
		"python":     `^(class [A-Z]|def [a-z]|[A-Z]\w*: |    Union\[|    [a-z]\w*: )`,
	}[language])
	privateClass := regexp.MustCompile(`(?s)\nclass _.*?\n\n\n`)
	var lines []string
	for line := range strings.Lines(privateClass.ReplaceAllString(source, "\n\n")) {
		if public.MatchString(strings.TrimRight(line, "\n")) {
			signature, _, _ := strings.Cut(strings.TrimRight(line, ";\n"), " {")
			lines = append(lines, strings.Join(strings.Fields(signature), " "))
		}
	}
	return lines
}

// The files in testdata/released are as the first release generated them.
func TestReleasedOutputKeepsItsNames(t *testing.T) {
	doc := must(schema.Load(schema.OnDisk("testdata/released/wire.schema.json"), schema.Options{}))
	for _, language := range gen.Languages() {
		request := gen.Request{Name: "wire", Language: language, Out: t.TempDir(), Versions: []*schema.Document{doc}}
		fresh := must(gen.Plan(request))[0]
		released := string(must(os.ReadFile(filepath.Join("testdata/released", filepath.Base(fresh.Path)))))
		if err := gen.Save([]gen.File{{Path: fresh.Path, Text: strings.ReplaceAll(released, "\n", "\r\n")}}); err != nil {
			t.Fatal(err)
		}

		// The second time, it is the new generator's own file that has to say so.
		for range 2 {
			files := must(gen.Plan(request))
			kept := publicLines(files[0].Text, language)
			for _, line := range publicLines(released, language) {
				if !slices.Contains(kept, line) {
					t.Errorf("%s lost %q", language, line)
				}
			}
			if err := gen.Save(files); err != nil {
				t.Fatal(err)
			}
		}

		request.Naming = "stable"
		renamed := must(gen.Plan(request))[0].Text
		if renamed != fresh.Text || strings.Contains(renamed, "DecisionObject") || !strings.Contains(released, "DecisionObject2") {
			t.Errorf("%s: asking for the new names did not give them", language)
		}
		// Only Decision had names that came from a position, and only its Model stood in a group.
		moved := regexp.MustCompile(`Decision|V2|v2`)
		for _, line := range publicLines(released, language) {
			if !moved.MatchString(line) && !strings.HasPrefix(line, "Union[") && !slices.Contains(publicLines(renamed, language), line) {
				t.Errorf("%s renamed %q", language, line)
			}
		}
	}
}

package main

import (
	"encoding/json"
	"fmt"
	"math/rand/v2"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/plugfest/plugfest/internal/dev/testenv"
	"github.com/plugfest/plugfest/internal/inspect"
	"github.com/plugfest/plugfest/internal/target/all"
)

// Words that mean something to YAML, TOML, JSON, a shell or a terminal.
var awkwardWords = []string{
	"plain", "Use", "when:", "#12", "a#b", "`x`", "@team", "*bold*", "[a]", "{b}", "é", "漢字", "😀", "it's", `"quoted"`, `back\slash`,
	"%", "|", ">", "true", "1.10", "--", "<b>", "$(touch x)", "'''", `"""`, "&", "null",
}

func phrase(random *rand.Rand, words int) string {
	parts := []string{"Does"}
	for range words {
		parts = append(parts, awkwardWords[random.IntN(len(awkwardWords))])
	}
	return strings.Join(parts, " ")
}

func quoted(text string) string {
	data, _ := json.Marshal(text)
	return string(data)
}

func oneLine(text string) string {
	return strings.Join(strings.Fields(strings.NewReplacer("&lt;", "<", "&gt;", ">").Replace(text)), " ")
}

// awkwardPlugin returns a plugin that Claude loads whole, written in many of the ways that it accepts.
func awkwardPlugin(random *rand.Rand) map[string]string {
	names := []string{"plain", "Two Words", "UPPER_case", "é-accent", "dot.ted", "it's", "a$b", strings.Repeat("long", 20)}
	files := map[string]string{".claude-plugin/plugin.json": fmt.Sprintf(`{"name": %s, "description": %s}`,
		quoted([]string{"kit", "My_Kit", "kit.v2", "k$(x)'"}[random.IntN(4)]), quoted(phrase(random, 4)))}
	for i := range 12 {
		name := fmt.Sprint(i, names[random.IntN(len(names))])
		description := phrase(random, 1+random.IntN(6)) + " now"
		front := "description: " + []string{description, quoted(description), ">-\n  " + description}[random.IntN(3)] + "\n"
		front += []string{"", "name: " + quoted(name) + "\n", "argument-hint: [a]\n", "metadata:\n  n: 1\n", "allowed-tools:\n  - Read\n"}[random.IntN(5)]
		text := "---\n" + front + "---\n" + phrase(random, 8) + " $ARGUMENTS\n"
		switch random.IntN(6) {
		case 0:
			text = "\ufeff" + text
		case 1:
			text = strings.ReplaceAll(text, "\n", "\r\n")
		}
		files[[]string{"skills/" + name + "/SKILL.md", "commands/" + name + ".md", "agents/" + name + ".md"}[i%3]] = text
	}
	return files
}

func descriptions(components []inspect.Component) []string {
	var texts []string
	for _, c := range components {
		if c.Status != "dropped" {
			texts = append(texts, oneLine(c.Description))
		}
	}
	slices.Sort(texts)
	return texts
}

func TestEveryTargetReadsBackWhatClaudeReads(t *testing.T) {
	for seed := range testenv.Seeds(25) {
		source, out := t.TempDir(), t.TempDir()
		writeFiles(t, source, awkwardPlugin(rand.New(rand.NewPCG(seed, 1))))
		if r := runJSON(t, "build", source, "--out-dir", out); r.exit != 0 {
			t.Fatalf("seed %d: %+v", seed, r.errors())
		}
		if errs := runJSON(t, "validate", out).errors(); errs != nil {
			t.Errorf("seed %d: the output has errors: %+v", seed, errs)
		}
		want := descriptions(runJSON(t, "inspect", source, "--target", "claude").Components)
		for _, name := range all.Names() {
			got := descriptions(runJSON(t, "inspect", filepath.Join(out, name), "--target", name).Components)
			if len(want) != 12 || !slices.Equal(got, want) {
				t.Errorf("seed %d, %s:\n got %q\nwant %q", seed, name, got, want)
			}
		}
	}
}

func TestFixKeepsTheMeaningAndEveryOtherByte(t *testing.T) {
	random := rand.New(rand.NewPCG(1, 2))
	dir, files, meant := t.TempDir(), map[string]string{}, map[string]string{}
	for i := range 300 {
		name, newline := fmt.Sprint("s", i), []string{"\n", "\r\n"}[random.IntN(2)]
		meant[name] = phrase(random, 1+random.IntN(6))
		text := "---\nname: " + name + "\n# a comment\ndescription: " + meant[name] + "\nlicense:   'MIT'\n---\nBody \t\n"
		files["skills/"+name+"/SKILL.md"] = []string{"", "", "\ufeff", "\n"}[random.IntN(4)] + strings.ReplaceAll(text, "\n", newline)
	}
	writeFiles(t, dir, files)
	if errs := runJSON(t, "validate", dir, "--fix").errors(); errs != nil {
		t.Fatalf("left after fixing: %+v", errs)
	}
	for _, c := range runJSON(t, "inspect", dir, "--target", "codex,copilot,gemini").Components {
		if c.Description != meant[c.Name] {
			t.Errorf("%s in %s: %q, but the author wrote %q", c.Name, c.Target, c.Description, meant[c.Name])
		}
	}
	withoutDescription := func(text string) []string {
		lines := strings.Split(strings.TrimLeft(text, "\ufeff\n"), "\n")
		return slices.DeleteFunc(lines, func(line string) bool { return strings.HasPrefix(line, "description:") })
	}
	for rel, before := range files {
		files[rel] = readFile(t, dir, rel)
		if !slices.Equal(withoutDescription(files[rel]), withoutDescription(before)) {
			t.Errorf("%s: %q became %q", rel, before, files[rel])
		}
	}
	runJSON(t, "validate", dir, "--fix")
	for rel, once := range files {
		if twice := readFile(t, dir, rel); twice != once {
			t.Errorf("%s changes again: %q, then %q", rel, once, twice)
		}
	}
}

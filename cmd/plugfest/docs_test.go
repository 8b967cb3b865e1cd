package main

import (
	"os"
	"path/filepath"
	"regexp"
	"strings"
	"testing"

	"github.com/plugfest/plugfest/internal/cli"
	"github.com/plugfest/plugfest/internal/dev/testenv"
)

func TestTheReadmeShowsRealOutput(t *testing.T) {
	t.Chdir(testenv.ModuleRoot(t))
	_, session, _ := strings.Cut(readFile(t, "README.md"), "```console\n$ plugfest ")
	session, _, _ = strings.Cut(session, "```")
	command, shown, _ := strings.Cut(session, "\n")
	var out strings.Builder
	if exit := cli.Run(append(strings.Fields(command), "--out-dir", t.TempDir()), nil, &out, &out); exit != 0 || len(shown) < 100 {
		t.Fatalf("exit %d\n%s", exit, &out)
	}
	for part := range strings.SplitSeq(shown, "...\n") {
		if !strings.Contains(out.String(), part) {
			t.Errorf("the README shows\n%s\nbut the output is\n%s", part, &out)
		}
	}
}

func TestLinksInTheDocsLeadToFiles(t *testing.T) {
	t.Chdir(testenv.ModuleRoot(t))
	pages, _ := filepath.Glob("docs/*.md")
	code, link := regexp.MustCompile("(?s)```.*?```|`[^`\n]*`"), regexp.MustCompile(`\]\(([^)#:]+)[)#]`)
	for _, page := range append(pages, "README.md") {
		for _, match := range link.FindAllStringSubmatch(code.ReplaceAllString(readFile(t, page), ""), -1) {
			if _, err := os.Stat(filepath.Join(filepath.Dir(page), match[1])); err != nil {
				t.Errorf("%s: %v", page, err)
			}
		}
	}
}

func TestTheReadmesFirstCommandsWorkInAClone(t *testing.T) {
	t.Chdir(testenv.ModuleRoot(t))
	for _, args := range [][]string{{"validate"}, {"build", "--dry-run", "--out-dir", t.TempDir()}} {
		if r := runJSON(t, args...); r.exit != 0 {
			t.Errorf("%v: exit %d, %+v", args, r.exit, r.errors())
		}
	}
}

package main

import (
	"cmp"
	"os"
	"path/filepath"
	"regexp"
	"slices"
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

// prose returns a page without its blocks of code.
func prose(t *testing.T, page string) string {
	return regexp.MustCompile("(?s)```.*?```").ReplaceAllString(readFile(t, page), "")
}

// anchors returns the fragments that GitHub gives the headings of a page.
func anchors(t *testing.T, page string) []string {
	heading, punctuation := regexp.MustCompile(`(?m)^#+ (.*)`), regexp.MustCompile(`[^\w -]`)
	var found []string
	for _, match := range heading.FindAllStringSubmatch(prose(t, page), -1) {
		words := punctuation.ReplaceAllString(strings.ToLower(match[1]), "")
		found = append(found, strings.ReplaceAll(words, " ", "-"))
	}
	return found
}

func TestLinksInTheDocsLeadToFilesAndHeadings(t *testing.T) {
	t.Chdir(testenv.ModuleRoot(t))
	pages, _ := filepath.Glob("docs/*.md")
	code, link := regexp.MustCompile("`[^`\n]*`"), regexp.MustCompile(`\]\(([^)#:]*)#?([^):]*)\)`)
	headings := map[string][]string{}
	for _, page := range append(pages, "README.md", "CONTRIBUTING.md") {
		for _, match := range link.FindAllStringSubmatch(code.ReplaceAllString(prose(t, page), ""), -1) {
			file, fragment := filepath.Join(filepath.Dir(page), cmp.Or(match[1], filepath.Base(page))), match[2]
			if _, err := os.Stat(file); err != nil {
				t.Errorf("%s: %v", page, err)
				continue
			}
			if fragment == "" {
				continue
			}
			if headings[file] == nil {
				headings[file] = anchors(t, file)
			}
			if !slices.Contains(headings[file], fragment) {
				t.Errorf("%s: %s has no heading #%s", page, file, fragment)
			}
		}
	}
}

func TestTheReadmeLeadsToEveryPage(t *testing.T) {
	t.Chdir(testenv.ModuleRoot(t))
	pages, _ := filepath.Glob("docs/*.md")
	readme := readFile(t, "README.md")
	for _, page := range pages {
		if !strings.Contains(readme, "]("+filepath.ToSlash(page)+")") {
			t.Errorf("the README has no link to %s", page)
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

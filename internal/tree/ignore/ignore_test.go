package ignore_test

import (
	"errors"
	"fmt"
	"math/rand/v2"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"

	"github.com/plugfest/plugfest/internal/dev/testenv"
	"github.com/plugfest/plugfest/internal/tree/ignore"
)

// ignoredInWalk answers as a walk would: nothing under an ignored folder is seen.
func ignoredInWalk(s *ignore.Stack, path string, isDir bool) bool {
	for i, c := range path {
		if c == '/' && s.Ignored(path[:i], true) {
			return true
		}
	}
	return s.Ignored(path, isDir)
}

func TestRanking(t *testing.T) {
	root := (*ignore.Stack)(nil).Push("", []byte("*.log\n!keep.log\nbuild/\n/top\n"))
	nested := root.Push("sub", []byte("!a.log\n/keep.log\n"))
	for _, c := range []struct {
		stack       *ignore.Stack
		path        string
		isDir, want bool
	}{
		{nil, "a.log", false, false},
		{root, "sub/a.log", false, true},
		{root, "sub/keep.log", false, false},
		{nested, "sub/a.log", false, false},
		{nested, "sub/keep.log", false, true},
		{nested, "sub/x/keep.log", false, false},
		{nested, "subway/a.log", false, true},
		{nested, "sub/build", true, true},
		{nested, "sub/build", false, false},
		{nested, "sub/top", false, false},
		{nested, "top", false, true},
	} {
		if got := c.stack.Ignored(c.path, c.isDir); got != c.want {
			t.Errorf("Ignored(%q, %v) = %v", c.path, c.isDir, got)
		}
	}
}

func awkwardFiles() []string {
	return []string{
		"[!a]x", "[^a]x", "a\n!a/b", "a/*\n!a/b", "**/a/b", "a?c", "a+b", "a/**", "a/**/", "a/**/b", "**", "/**", "**/", "***/b",
		"/a", "a/", "/a/b/", "*", "*\n!*/\n!b", "#a", `\#a`, `\!a`, "!a", "a  ", `a\ `, `a\  `, " a", `a\`, "a\r\nb\r\n", "\uFEFFa",
		"[]]", "[a-]", "[--0]", "[c-a]x", "[a-b-c]x", "[a", "[]", "[!]", `[\]]`, `[a-\c]x`, "[[:alpha:]]x", "[[:nope:]]", "[[:a]x",
		"[[:punct:][:digit:]]", "[![:lower:]]", "[a/]", `a\/b`, "a//b", "/", "!", "?", "??", "é", "[é]",
		"*a*b*c", "a**c", "{a,b}", `\*`, "*.",
	}
}

func randomFile(r *rand.Rand) string {
	parts := []string{
		"a", "b", "c", "x", "*", "?", "/", "/", "/**/", "[ab]", "[!a]", "[", "]", "-", `\a`, " ", "\n", "\n!", "\n**/", "/**\n",
	}
	var text string
	for range 1 + r.IntN(8) {
		// Before 2.52, git misreads a "**" that follows literal text.
		if part := parts[r.IntN(len(parts))]; part != "*" || !strings.HasSuffix(text, "*") {
			text += part
		}
	}
	return text
}

func TestAgreesWithGit(t *testing.T) {
	git, dir := testenv.Tool(t, "git"), t.TempDir()
	files, r := awkwardFiles(), rand.New(rand.NewPCG(1, 2))
	for range 300 {
		files = append(files, randomFile(r))
	}
	// Only a/ exists in each case's folder; git takes a missing path for a file.
	paths := []string{
		"a", "b", "ax", "bx", "cx", "abc", "a+b", "#a", "!a", "a ", " a", "]", "-", ".", "0", "é", "*", "{a,b}", "[x", "A",
		"a/b", "a/a/b", "a/x/c/b", "b/a/b", "b/b", "x/abc", "a/b/c",
	}
	var stack *ignore.Stack
	var asked []string
	for i, text := range files {
		name := fmt.Sprint(i)
		if err := errors.Join(
			os.MkdirAll(filepath.Join(dir, name, "a"), 0o755),
			os.WriteFile(filepath.Join(dir, name, ".gitignore"), []byte(text), 0o644),
		); err != nil {
			t.Fatal(err)
		}
		stack = stack.Push(name, []byte(text))
		for _, path := range paths {
			asked = append(asked, name+"/"+strings.ReplaceAll(path, ".", "a."))
		}
	}
	run := func(stdin string, args ...string) string {
		cmd := exec.CommandContext(t.Context(), git, args...)
		cmd.Dir, cmd.Stdin, cmd.Env = dir, strings.NewReader(stdin), []string{"GIT_CONFIG_NOSYSTEM=1", "HOME=" + dir}
		out, err := cmd.Output()
		if err != nil {
			t.Fatalf("git %v: %v", args, err)
		}
		return string(out)
	}
	run("", "init", "-q")
	byGit := map[string]bool{}
	answer := run(strings.Join(asked, "\x00"), "-c", "core.ignoreCase=false", "check-ignore", "-z", "--stdin")
	for path := range strings.SplitSeq(answer, "\x00") {
		byGit[path] = true
	}
	for i, path := range asked {
		if got := ignoredInWalk(stack, path, paths[i%len(paths)] == "a"); got != byGit[path] {
			t.Errorf("%q on %q: ignored = %v, git says %v", files[i/len(paths)], path, got, byGit[path])
		}
	}
}

func FuzzIgnored(f *testing.F) {
	for _, text := range awkwardFiles() {
		f.Add(text, "a/b")
	}
	f.Add(strings.Repeat("**/*a*a*a*a*/", 30)+"b", strings.Repeat("aaaaaaaaaaaaaaaa/", 100)+"c")
	f.Fuzz(func(t *testing.T, text, path string) {
		var empty *ignore.Stack
		atRoot := empty.Push("", []byte(text)).Ignored(path, true)
		if nested := empty.Push("sub", []byte(text)).Ignored("sub/"+path, true); nested != atRoot {
			t.Errorf("at the root %v, in a folder %v", atRoot, nested)
		}
		if empty.Push("", []byte(text+"\n!*")).Ignored(path, true) {
			t.Error("a last line of !* did not bring the path back")
		}
	})
}

func BenchmarkIgnored(b *testing.B) {
	stack := (*ignore.Stack)(nil).Push("", []byte(strings.Repeat("node_modules/\n*.py[cod]\n.env*\n/dist\ndocs/**/*.pdf\n*.log\n", 10)))
	for b.Loop() {
		stack.Ignored("plugins/python/skills/testing/SKILL.md", false)
	}
}

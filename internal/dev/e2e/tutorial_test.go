package e2e

import (
	"fmt"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"testing"

	"github.com/plugfest/plugfest/internal/client"
	"github.com/plugfest/plugfest/internal/client/clienttest"
	"github.com/plugfest/plugfest/internal/client/sandbox"
	"github.com/plugfest/plugfest/internal/dev/testenv"
	"github.com/plugfest/plugfest/internal/syntax"
	"github.com/plugfest/plugfest/internal/target/all"
)

// A tutorialBlock is a block of code in docs/tutorial.md. In a console block, each command is run and
// must print what follows it. A diff is applied to a file, and any other block is a new file.
type tutorialBlock struct {
	language string
	text     string
	file     string   // from "`PATH`:" at the end of the paragraph above
	exit     int      // from <!-- exits: N -->
	clients  []string // from <!-- needs: NAME... -->
}

func tutorialBlocks(t *testing.T) []tutorialBlock {
	page := read(t, testenv.ModuleRoot(t), "docs", "tutorial.md")
	pattern := regexp.MustCompile("(?s)(?:`([^`\n]+)`:\n\n|<!-- exits: (\\d) -->\n|<!-- needs: ([a-z ]+) -->\n)?```(\\w+)\n(.*?)```\n")
	var blocks []tutorialBlock
	for _, match := range pattern.FindAllStringSubmatch(page, -1) {
		exit, _ := strconv.Atoi(match[2]) // 0 without the comment
		blocks = append(blocks, tutorialBlock{
			file: match[1], exit: exit, clients: strings.Fields(match[3]), language: match[4], text: match[5],
		})
	}
	if fences := strings.Count(page, "\n```"); fences == 0 || fences != 2*len(blocks) {
		t.Fatalf("the tutorial has %d fences, but %d blocks were understood", fences, len(blocks))
	}
	return blocks
}

func TestTheTutorialWithoutAClient(t *testing.T) {
	t.Parallel()
	box, err := sandbox.New(sandbox.Options{})
	if err != nil {
		t.Fatal(err)
	}
	t.Cleanup(func() { _ = box.Close() })
	author := newAuthor(t, box, nil, nil)
	for _, block := range tutorialBlocks(t) {
		if len(block.clients) == 0 {
			author.follow(block)
		}
	}
	author.run("git clone --quiet https://github.com/acme/release-tools.git ../clone && plugfest diff ../clone", 0)
}

func TestTheTutorialInRealClients(t *testing.T) {
	t.Parallel()
	blocks := tutorialBlocks(t)
	var clients []string
	for _, block := range blocks {
		clients = append(clients, block.clients...)
	}
	s := clienttest.Open(t, driverOf("claude"), client.Options{RunCode: true})
	author := newAuthor(t, s.Box, s.Env(), clients)

	var guarded []bool
	for _, block := range blocks {
		author.follow(block)
		if !strings.Contains(block.text, "install ") || len(block.clients) == 0 {
			continue
		}
		seen, err := s.Run(t.Context(), client.Turn{Actions: []client.Action{client.Shell("git push --force")}})
		if err != nil {
			t.Fatal(err)
		}
		guarded = append(guarded, strings.Contains(strings.Join(seen.Results, ""), "Use a new branch"))
	}
	if !slices.Equal(guarded, []bool{true, true}) {
		t.Errorf("the working copy and then the published plugin should refuse the push: %v", guarded)
	}
}

// An author follows the tutorial in a box.
type author struct {
	t   *testing.T
	box *sandbox.Box
	env []string
	dir string
}

// newAuthor puts plugfest and the pinned copies of some clients on PATH, and lets a local repository stand for the tutorial's URL.
func newAuthor(t *testing.T, box *sandbox.Box, env, clients []string) *author {
	for _, tool := range []string{"sh", "git", "node"} {
		testenv.Tool(t, tool)
	}
	if _, err := box.Run(t.Context(), sandbox.Command{Path: "true"}); err != nil {
		testenv.Missing(t, "needs a sandbox: %v", err)
	}
	self, err := os.Executable()
	if err != nil {
		t.Fatal(err)
	}
	scripts := map[string]string{"plugfest": asPlugfest + "=1 exec " + syntax.QuoteShell(self) + ` "$@"`}
	for _, name := range all.DrivableNames() {
		scripts[name] = "exit 127" // hides any copy that the developer is signed in to
	}
	for _, name := range clients {
		scripts[name] = "exec " + syntax.QuoteShell(clienttest.Program(t, driverOf(name))) + ` "$@"`
	}
	bin := t.TempDir()
	for name, script := range scripts {
		if err := os.WriteFile(filepath.Join(bin, name), []byte("#!/bin/sh\n"+script+"\n"), 0o700); err != nil {
			t.Fatal(err)
		}
	}
	a := &author{t: t, box: box, dir: box.Work, env: append(env, "PATH="+bin+":"+os.Getenv("PATH"))}
	a.run(fmt.Sprintf(`git init --quiet --bare --initial-branch main %[1]s/release-tools.git &&
		git config --global url.%[1]s/.insteadOf https://github.com/acme/ &&
		git config --global user.name Acme &&
		git config --global user.email acme@example.com`, syntax.QuoteShell(t.TempDir())), 0)
	return a
}

func (a *author) follow(block tutorialBlock) {
	switch block.language {
	case "console":
		for _, exchange := range strings.Split("\n"+block.text, "\n$ ")[1:] {
			command, shown, _ := strings.Cut(exchange, "\n")
			if folder, ok := strings.CutPrefix(command, "cd "); ok {
				a.dir = filepath.Join(a.dir, folder)
			} else if printed := a.run(command, block.exit); !shows(shown, printed) {
				a.t.Errorf("for %q the tutorial shows\n%s\nbut the output is\n%s", command, shown, printed)
			}
		}
	case "diff":
		a.patch(block.file, block.text)
	default:
		a.write(block.file, block.text)
	}
}

// shows reports whether a page shows all of an output, with "..." in place of any part of it.
// Runs of white space count as one, since a table's columns are as wide as rows that may be left out.
func shows(shown, printed string) bool {
	squeeze := func(text string) string { return strings.Join(strings.Fields(text), " ") }
	var parts []string
	for part := range strings.SplitSeq(shown, "...") {
		parts = append(parts, regexp.QuoteMeta(squeeze(part)))
	}
	return regexp.MustCompile("^" + strings.Join(parts, ".*") + "$").MatchString(squeeze(printed))
}

func (a *author) run(command string, exit int) string {
	out, err := a.box.Run(a.t.Context(), sandbox.Command{
		Path: "sh", Args: []string{"-c", "exec 2>&1; " + command}, Dir: a.dir, Env: a.env, Timeout: 2 * client.DefaultTimeout,
	})
	if err != nil || out.ExitCode != exit {
		a.t.Fatalf("%s: exit %d, want %d: %v\n%s", command, out.ExitCode, exit, err, out.Stdout)
	}
	return string(out.Stdout)
}

func (a *author) patch(file, diff string) {
	var removed, added strings.Builder
	for line := range strings.Lines(diff) {
		if line[0] == '-' {
			removed.WriteString(line[1:])
		} else {
			added.WriteString(line[1:])
		}
	}
	text := read(a.t, a.dir, file)
	if strings.Count(text, removed.String()) != 1 {
		a.t.Fatalf("%s does not have these lines once:\n%s", file, &removed)
	}
	a.write(file, strings.Replace(text, removed.String(), added.String(), 1))
}

func (a *author) write(file, text string) {
	path := filepath.Join(a.dir, file)
	if err := os.MkdirAll(filepath.Dir(path), 0o700); err != nil {
		a.t.Fatal(err)
	}
	if err := os.WriteFile(path, []byte(text), 0o600); err != nil {
		a.t.Fatal(err)
	}
}

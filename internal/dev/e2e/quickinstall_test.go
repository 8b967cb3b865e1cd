package e2e

import (
	"errors"
	"flag"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"testing"

	"github.com/plugfest/plugfest/internal/client"
	"github.com/plugfest/plugfest/internal/client/clienttest"
	"github.com/plugfest/plugfest/internal/dev/testenv"
	"github.com/plugfest/plugfest/internal/probe"
	"github.com/plugfest/plugfest/internal/target"
	"github.com/plugfest/plugfest/internal/target/all"
	"github.com/plugfest/plugfest/internal/target/targettest"
)

var installCases = flag.String("install-cases", `^manifest-(bom|dep-missing)$`,
	"a `pattern` for the cases that are installed both ways; each costs a start of each client")

func installQuickly(name string) bool {
	_, ok := driverOf(name).(client.QuickInstaller)
	return ok
}

func TestQuickInstallAgreesWithLiteral(t *testing.T) {
	t.Parallel()
	dir := clienttest.Write(t, read(t, "testdata", "install-quirks.txtar"))
	for link, destination := range map[string]string{
		"c-links/skills/inside":  "../elsewhere/inside",
		"c-links/skills/outside": "../../.shared/outside",
		"c-links/file.md":        "elsewhere/inside/SKILL.md",
	} {
		link = filepath.Join(dir, link)
		if err := errors.Join(os.MkdirAll(filepath.Dir(link), 0o750), os.Symlink(destination, link)); err != nil {
			t.Fatal(err)
		}
	}
	fillPlugins(t, dir)
	addCases(t, dir)
	listPlugins(t, dir)
	inClientsThat(t, installQuickly, func(t *testing.T, name string) {
		literal := compareInstalls(t, name, dir)
		for _, want := range []string{"a-plain-skill", "Is $Id: ", "run.sh -rwx", "manifest-bom"} {
			if !slices.ContainsFunc(literal.facts, func(fact string) bool { return strings.Contains(fact, want) }) {
				t.Errorf("nothing was seen of %q", want)
			}
		}
	})
}

// addCases copies recorded cases into a folder of plugins.
func addCases(t *testing.T, dir string) {
	for _, c := range targettest.Cases(t, "../../target/claude/testdata/cases/*.txtar") {
		if !regexp.MustCompile(*installCases).MatchString(c.Name) {
			continue
		}
		if err := client.CopyTree(c.Write(t), filepath.Join(dir, c.Name)); err != nil {
			t.Fatal(err)
		}
		manifest := filepath.Join(dir, c.Name, ".claude-plugin", "plugin.json")
		if text, err := os.ReadFile(manifest); err == nil { // every case calls its plugin p
			put(t, manifest, strings.ReplaceAll(string(text), `"p"`, `"`+c.Name+`"`))
		}
	}
}

// The stand-in has a version that nobody has measured, and no server.
func TestQuickInstallAssumesNothingOfAnotherVersion(t *testing.T) {
	t.Parallel()
	testenv.Tool(t, "git")
	testenv.Tool(t, "sh")
	source := clienttest.Write(t, "-- a/README.md --\n-- b/README.md --\n-- c/README.md --\n-- d/README.md --\n")
	fillPlugins(t, source)
	listPlugins(t, source)
	dist := build(t, source)
	program := filepath.Join(clienttest.Write(t, "-- client --\n#!/bin/sh\necho 999.0.0\n"), "client")
	inClientsThat(t, installQuickly, func(t *testing.T, name string) {
		commands := func(literal bool) (lines []string) {
			kept := t.TempDir()
			s, err := client.Open(t.Context(), driverOf(name), program, client.Options{NoIsolation: true, Keep: kept})
			if err != nil {
				t.Fatal(err)
			}
			defer s.Close()
			if err := s.Install(t.Context(), client.Source{Dir: filepath.Join(dist, name), Literal: literal}); err != nil {
				t.Fatal(err)
			}
			runs, _ := filepath.Glob(filepath.Join(kept, "run-*.txt"))
			for _, run := range runs {
				lines = append(lines, strings.ReplaceAll(read(t, run), s.Box.Root, ""))
			}
			return lines
		}
		quick, literal := commands(false), commands(true)
		if len(literal) <= 4 {
			t.Errorf("four plugins and a version took only %q", literal)
		}
		for _, command := range literal {
			if !slices.Contains(quick, command) {
				t.Errorf("the quick way left out %s", command)
			}
		}
	})
}

// The plugins share the names that the client keeps apart. They take one round, and each is seen with its own description.
func TestProbeOfManyPluginsStartsEachClientAFewTimes(t *testing.T) {
	t.Parallel()
	const plugins, mostStarts = 6, 5
	files := map[client.Kind]string{client.Skill: "skills/%s/SKILL.md", client.Command: "commands/%s.md", client.Agent: "agents/%s.md"}
	inClientsThat(t, installQuickly, func(t *testing.T, name string) {
		info, dir, kept := driverOf(name).Info(), t.TempDir(), t.TempDir()
		for i := range plugins {
			for kind, file := range files {
				component := "my-" + string(kind)
				if info.FlatNames && !slices.Contains(info.KeptApart, kind) {
					component += fmt.Sprint(i)
				}
				text := fmt.Sprintf("---\nname: %s\ndescription: Belongs to p%d.\n---\nDo it.\n", component, i)
				put(t, filepath.Join(dir, fmt.Sprint("p", i), fmt.Sprintf(file, component)), text)
			}
		}
		fillPlugins(t, dir)
		listPlugins(t, dir)
		dist := t.TempDir()
		plugfest(t, 0, "build", dir, "--target", name, "--out-dir", dist)
		report := runProbe(t, 0, dist, append(pinned(t, name), "--keep="+kept)...)
		if len(report.Components) != (len(files)+1)*plugins || len(report.Problems) > 0 {
			t.Errorf("%d components, and the problems %+v", len(report.Components), report.Problems)
		}
		for _, c := range report.Components {
			if c.Status == probe.Dropped || c.Status == probe.Unverified || c.Mismatch != "" {
				t.Errorf("%+v", c)
			}
		}
		if starts, _ := filepath.Glob(filepath.Join(kept, name, "*", "run-*.txt")); len(starts) > mostStarts {
			t.Errorf("the client was started %d times", len(starts))
		}
	})
}

func TestLiteralProbeUsesTheInstallCommand(t *testing.T) {
	t.Parallel()
	kept := t.TempDir()
	runProbe(t, 0, filepath.Join(build(t, example(t)), "gemini"), append(pinned(t, "gemini"), "--literal", "--keep="+kept)...)
	if first := read(t, kept, "gemini", "round-1", "run-001.txt"); !strings.Contains(first, `"extensions" "install"`) {
		t.Errorf("the first run was %s", first)
	}
}

// fillPlugins gives each folder a skill, and a manifest if it has none.
func fillPlugins(t *testing.T, dir string) {
	for _, name := range foldersIn(t, dir) {
		put(t, filepath.Join(dir, name, "skills", name+"-skill", "SKILL.md"), "---\nname: "+name+"-skill\ndescription: A skill.\n---\nDo it.\n")
		manifest := filepath.Join(dir, name, ".claude-plugin", "plugin.json")
		if _, err := os.Stat(manifest); err != nil {
			put(t, manifest, fmt.Sprintf(`{"name": %q, "version": "1.0.0"}`, name))
		}
	}
}

// listPlugins makes a folder of Claude plugins into a marketplace, and each of them into an extension and a package too.
func listPlugins(t *testing.T, dir string) {
	var entries []string
	for _, name := range foldersIn(t, dir) {
		entries = append(entries, fmt.Sprintf(`{"name": %q, "source": "./%[1]s"}`, name))
		if manifest, err := os.ReadFile(filepath.Join(dir, name, ".claude-plugin", "plugin.json")); err == nil {
			put(t, filepath.Join(dir, name, "gemini-extension.json"), string(manifest))
			for file, text := range all.Named("opencode").(target.Loader).LoaderFiles() {
				put(t, filepath.Join(dir, name, file), text)
			}
			put(t, filepath.Join(dir, name, "package.json"), strings.Replace(string(manifest), "{", `{"main": "plugfest/opencode.mjs", `, 1))
			put(t, filepath.Join(dir, name, "qwen-extension.json"), string(manifest))
		}
	}
	listing := `{"name": "market", "owner": {"name": "x"}, "plugins": [` + strings.Join(entries, ", ") + `]}`
	put(t, filepath.Join(dir, ".claude-plugin", "marketplace.json"), listing)
}

func foldersIn(t *testing.T, dir string) (names []string) {
	entries, err := os.ReadDir(dir)
	if err != nil {
		t.Fatal(err)
	}
	for _, entry := range entries {
		if !strings.HasPrefix(entry.Name(), ".") {
			names = append(names, entry.Name())
		}
	}
	return names
}

// An installation is what came of installing a source.
type installation struct {
	facts  []string // a line for each installed file, each component that loaded and each complaint
	starts int      // of the client, before the turn
}

// compareInstalls fails if the two ways differ.
func compareInstalls(t *testing.T, name, dir string) (literal installation) {
	quick := installAndLook(t, name, client.Source{Dir: dir})
	literal = installAndLook(t, name, client.Source{Dir: dir, Literal: true})
	for _, fact := range quick.facts {
		if !slices.Contains(literal.facts, fact) {
			t.Errorf("only the quick way gives:   %s", fact)
		}
	}
	for _, fact := range literal.facts {
		if !slices.Contains(quick.facts, fact) {
			t.Errorf("only the literal way gives: %s", fact)
		}
	}
	t.Logf("%d facts; %d starts against %d", len(literal.facts), quick.starts, literal.starts)
	return literal
}

func installAndLook(t *testing.T, name string, source client.Source) installation {
	kept := t.TempDir()
	s := clienttest.Open(t, driverOf(name), client.Options{Keep: kept})
	if err := errors.Join(s.Install(t.Context(), source), s.Unpublish()); err != nil {
		t.Fatal(err)
	}
	starts, _ := filepath.Glob(filepath.Join(kept, "run-*.txt"))
	seen, err := s.Run(t.Context(), client.Turn{})
	if err != nil {
		t.Fatal(err)
	}
	var facts []string
	for _, plugin := range seen.Plugins {
		facts = append(facts, installedFiles(t, plugin)...)
	}
	for _, item := range seen.Items {
		facts = append(facts, fmt.Sprintf("%+v", item))
	}
	// The box and a client's temporary folders have new names in each session.
	passing := regexp.MustCompile(`\S*plugfest-\d+(/tmp/[^/\s]*)?|temp_\w+`)
	for _, problem := range seen.Problems {
		facts = append(facts, passing.ReplaceAllString(fmt.Sprintf("%+v", problem), "…"))
	}
	return installation{facts, len(starts)}
}

// installedFiles describes each file of an installed copy, less the client's own bookkeeping.
func installedFiles(t *testing.T, plugin client.Plugin) (facts []string) {
	bookkeeping := []string{".git", ".in_use", ".gemini-extension-install.json", ".qwen-extension-install.json"}
	err := fs.WalkDir(os.DirFS(plugin.Dir), ".", func(name string, entry fs.DirEntry, err error) error {
		top, _, _ := strings.Cut(name, "/")
		if err != nil || entry.IsDir() || slices.Contains(bookkeeping, top) {
			return err
		}
		info, err := entry.Info()
		if err != nil {
			return err
		}
		path := filepath.Join(plugin.Dir, name)
		content, _ := os.Readlink(path)
		if info.Mode().IsRegular() {
			content = read(t, path)
		}
		facts = append(facts, fmt.Sprintf("%s has %s %v %q", plugin.Name, name, info.Mode(), content))
		return nil
	})
	if err != nil {
		t.Fatal(err)
	}
	return facts
}

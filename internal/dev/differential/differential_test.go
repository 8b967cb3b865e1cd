package differential

import (
	"errors"
	"flag"
	"fmt"
	"maps"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"testing"

	"github.com/plugfest/plugfest/internal/client"
	"github.com/plugfest/plugfest/internal/client/clienttest"
	"github.com/plugfest/plugfest/internal/inspect"
	"github.com/plugfest/plugfest/internal/plugin"
	"github.com/plugfest/plugfest/internal/target"
	"github.com/plugfest/plugfest/internal/target/all"
)

// perPlugin stays below the number of names at which Codex cuts its listing.
const perPlugin = 500

var (
	seed  = flag.Uint64("seed", 1, "seed of the generated cases")
	cases = flag.Int("cases", perPlugin, "how many cases each client gets")
)

func TestInspectAgreesWithClients(t *testing.T) {
	for _, name := range all.DrivableNames() {
		driver := all.Named(name).(target.Drivable).Driver()
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			for first := 0; first < *cases; first += perPlugin {
				compare(t, driver, first, min(first+perPlugin, *cases))
			}
		})
	}
}

// An outcome is a component that loaded. One that has none was dropped.
type outcome struct {
	agent       bool // not every client tells a skill from a command
	name        string
	listed      bool
	description string
}

func newOutcome(kind, name string, listed bool, description string) outcome {
	if !listed {
		description = ""
	}
	return outcome{kind == string(plugin.Agent), name, listed, description}
}

func compare(t *testing.T, driver client.Driver, first, end int) {
	dir := writePlugin(t, driver.Info().Name, batch(first, end))
	report, _, err := inspect.Run(dir, []target.Target{all.Named(driver.Info().Name)})
	if err != nil {
		t.Fatal(err)
	}
	t.Logf("cases %d to %d", first, end-1)
	// The cases hold no code, and taking code out would take the skills in node_modules too.
	agree(t, report.Components, clienttest.Observe(t, driver, dir, client.Options{RunCode: true}, client.Turn{}).Items)
}

// agree holds the predicted components against those that a client loaded.
func agree(t *testing.T, components []inspect.Component, items []client.Item) {
	var observed []outcome
	for _, item := range items {
		observed = append(observed, newOutcome(string(item.Kind), item.Name, item.Listed, item.Description))
	}
	loaded, unseen, differences := len(observed), 0, map[string][]string{}
	differs := func(place, line string) { differences[caseOf(place)] = append(differences[caseOf(place)], line) }
	for _, c := range components {
		if c.Status == plugin.Dropped.String() {
			continue
		}
		predicted := newOutcome(c.Kind, c.Name, c.Listed, c.Description)
		if i := slices.Index(observed, predicted); i >= 0 {
			observed = slices.Delete(observed, i, i+1)
		} else if !c.Listed && leavesNoTrace(c) {
			unseen++
		} else {
			differs(c.File, "predicted "+predicted.String())
		}
	}
	for _, o := range observed {
		differs(o.name, "observed  "+o.String())
	}
	for files, lines := range differences {
		t.Errorf("with seed %d:\n%s%s", *seed, files, strings.Join(lines, "\n"))
	}
	t.Logf("%d components loaded, %d hidden ones cannot be observed, %d cases differ", loaded, unseen, len(differences))
}

// leavesNoTrace reports whether a component that is kept from the model is in none of the client's other lists either.
func leavesNoTrace(c inspect.Component) bool {
	if c.Target == "claude" { // it lists only what a user can type
		text, _ := os.ReadFile(c.File)
		return strings.Contains(string(text), "user-invocable") || strings.Contains(c.Name, " ")
	}
	return c.Target == "copilot" && c.Kind == string(plugin.Agent)
}

// batch returns the cases that share a plugin, with what that plugin needs besides.
func batch(first, end int) []sample {
	// Clients trim the last entry of their list of agents, so that must be none of the cases.
	samples := []sample{{files: map[string]string{"agents/終.md": "---\nname: last\ndescription: Comes last.\n---\nDo the work.\n"}}}
	if first/perPlugin%4 == 2 { // Codex and Copilot read a package by other rules
		samples[0].files["plugin.json"] = `{"$schema": "https://agent-plugins.org/schemas/1.0.0/plugin.schema.json", "name": "generated"}`
	}
	for number := first; number < end; number++ {
		samples = append(samples, generate(*seed, number))
	}
	if first == 0 {
		for i, f := range forms() {
			samples = append(samples, f.sample(fmt.Sprint("form-", i)))
		}
	}
	return samples
}

func writePlugin(t *testing.T, client string, samples []sample) string {
	var loader map[string]string
	if needy, ok := all.Named(client).(target.Loader); ok {
		loader = needy.LoaderFiles()
	}
	const manifest = `{"name": "generated", "version": "1.0.0"}`
	samples = append(slices.Clip(samples), sample{files: map[string]string{
		".claude-plugin/plugin.json": manifest, "gemini-extension.json": manifest, "qwen-extension.json": manifest,
	}})
	// pi has its commands elsewhere by default.
	samples = append(samples, sample{files: map[string]string{"package.json": `{"pi": {"skills": ["./skills"], "prompts": ["./commands"]}}`}})
	samples = append(samples, sample{files: loader})
	dir := t.TempDir()
	var err error
	place := func(name string) string {
		path := filepath.Join(dir, filepath.FromSlash(name))
		err = errors.Join(err, os.MkdirAll(filepath.Dir(path), 0o750))
		return path
	}
	for _, s := range samples {
		for name, text := range s.files {
			err = errors.Join(os.WriteFile(place(name), []byte(text), 0o600), err)
		}
		for name, destination := range s.links {
			err = errors.Join(os.Symlink(destination, place(name)), err)
		}
	}
	if err != nil {
		t.Fatal(err)
	}
	return dir
}

// caseOf shows the files of the case whose number is in a path or a name.
func caseOf(text string) string {
	found := regexp.MustCompile(`(?:c|^1)(\d{4})`).FindStringSubmatch(text)
	if found == nil {
		return text + "\n"
	}
	number, _ := strconv.Atoi(found[1])
	return generate(*seed, number).String()
}

func (o outcome) String() string {
	return fmt.Sprintf("agent=%t name=%q listed=%t %s", o.agent, o.name, o.listed, shown(o.description))
}

func (s sample) String() (text string) {
	for _, name := range slices.Sorted(maps.Keys(s.files)) {
		text += fmt.Sprintf("%s: %s\n", name, shown(s.files[name]))
	}
	for name, destination := range s.links {
		text += fmt.Sprintf("%s -> %s\n", name, destination)
	}
	return text
}

func shown(text string) string {
	const head, tail = 140, 100
	if len(text) > head+tail+100 {
		return fmt.Sprintf("%q…%q (%d bytes)", text[:head], text[len(text)-tail:], len(text))
	}
	return fmt.Sprintf("%q", text)
}

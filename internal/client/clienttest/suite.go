package clienttest

import (
	_ "embed"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/plugfest/plugfest/internal/client"
)

// Common holds the files of the plugin "demo" that need no client's layout: the
// skill "greet", an MCP server with the tool "echo", and a guard that blocks "forbidden".
//
//go:embed common.txtar
var Common string

// A Suite is what every driver must pass. The plugin adds to Common the
// manifests, the servers "my-echo" and "dead", a start hook that runs
// trace.sh, and guard.sh before each shell call.
type Suite struct {
	Driver client.Driver
	Plugin string // a txtar archive in the client's own layout

	Items    []client.Item
	Problems []string // files that the client complains of
	Hooks    []string // events that fire
	Slash    string   // what the model gets for the command "hello" with the argument "world"
}

// Run runs the suite in the real client.
func (suite Suite) Run(t *testing.T) {
	dir := Write(t, Common+suite.Plugin)
	t.Run("with code", func(t *testing.T) {
		t.Parallel()
		suite.withCode(t, dir)
	})
	t.Run("without code", func(t *testing.T) {
		t.Parallel()
		trace := filepath.Join(t.TempDir(), "trace")
		seen := Observe(t, suite.Driver, dir, client.Options{Env: []string{"DEMO_TRACE=" + trace}},
			client.Turn{Slash: &client.Slash{Plugin: "demo", Name: "hello", Arguments: "world"}})
		if _, err := os.Stat(trace); err == nil || len(seen.Hooks)+len(seen.Servers) > 0 {
			t.Errorf("code ran: hooks %v, servers %v", seen.Hooks, seen.Servers)
		}
		if !strings.Contains(seen.Offer().Text(), suite.Slash) {
			t.Errorf("the model was not sent %q", suite.Slash)
		}
		suite.checkItems(t, seen)
	})
	t.Run("past the listing budget", func(t *testing.T) {
		t.Parallel()
		suite.withManySkills(t)
	})
}

func (suite Suite) withManySkills(t *testing.T) {
	const count = 200
	description := strings.Repeat("Does one of many things. ", 12) + "End."
	var archive strings.Builder
	for i := range count {
		fmt.Fprintf(&archive, "-- skills/many-%[1]d/SKILL.md --\n---\nname: many-%[1]d\ndescription: %s\n---\n", i, description)
	}
	seen := Observe(t, suite.Driver, Write(t, archive.String()+suite.Plugin), client.Options{}, client.Turn{})
	for i := range count {
		if item, _ := seen.Find(client.Skill, "demo", fmt.Sprint("many-", i)); !item.Listed || item.Description != description {
			t.Fatalf("skill %d: %+v\n%s", i, item, lines(seen.Problems))
		}
	}
}

func (suite Suite) withCode(t *testing.T, dir string) {
	trace := filepath.Join(t.TempDir(), "trace")
	opts := client.Options{RunCode: true, Env: []string{"DEMO_TRACE=" + trace}}
	seen := Observe(t, suite.Driver, dir, opts, client.Turn{Actions: []client.Action{
		client.Shell("echo allowed | tr a-z A-Z"),
		client.Shell("echo forbidden | tr a-z A-Z"),
		client.CallTool("demo", "my-echo", "echo", `{"text":"ping"}`),
		client.UseSkill("demo", "greet"),
	}})
	suite.checkItems(t, seen)
	for i, want := range []string{"ALLOWED", "hook", "echo: ping"} {
		if got := seen.Results[i]; !strings.Contains(got, want) || strings.Contains(got, "FORBIDDEN") {
			t.Errorf("action %d gave %q, want %q", i, got, want)
		}
	}
	if !strings.Contains(seen.Results[3]+seen.Offer().Text(), "Wave first.") {
		t.Errorf("the skill's body did not reach the model; the call gave %q", seen.Results[3])
	}
	if echo, _ := seen.Server("demo", "my-echo"); echo.Status != client.Connected || !slices.Equal(echo.Tools, []string{"echo"}) {
		t.Errorf("my-echo: %+v", echo)
	}
	if dead, _ := seen.Server("demo", "dead"); dead.Status != client.Failed || !strings.Contains(dead.Error, "no database") {
		t.Errorf("dead: %+v", dead)
	}
	if _, err := os.Stat(trace); err != nil {
		t.Errorf("the start hook left no trace: %v", err)
	}
	var events []string
	for _, run := range seen.Hooks {
		events = append(events, run.Event)
	}
	if !slices.Equal(slices.Compact(events), suite.Hooks) {
		t.Errorf("hooks: %+v, want %v", seen.Hooks, suite.Hooks)
	}
}

func (suite Suite) checkItems(t *testing.T, seen *client.Observation) {
	t.Helper()
	if !slices.Equal(seen.Items, suite.Items) {
		t.Errorf("items:\n%swant:\n%s", lines(seen.Items), lines(suite.Items))
	}
	var files []string
	for _, problem := range seen.Problems {
		files = append(files, problem.File)
	}
	if !slices.Equal(slices.Compact(files), suite.Problems) {
		t.Errorf("problems:\n%swant them in %q", lines(seen.Problems), suite.Problems)
	}
}

func lines[T any](values []T) string {
	var text strings.Builder
	for _, value := range values {
		fmt.Fprintf(&text, "\t%#v\n", value)
	}
	return text.String()
}

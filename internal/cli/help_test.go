package cli

import (
	"bufio"
	"bytes"
	"errors"
	"io"
	"os"
	"path/filepath"
	"regexp"
	"strings"
	"testing"

	"github.com/spf13/cobra"
	"mvdan.cc/sh/v3/syntax"

	"github.com/plugfest/plugfest/internal/dev/testenv"
)

func newRoot() *cobra.Command {
	return (&app{stdout: bufio.NewWriter(io.Discard), stderr: io.Discard}).rootCommand(nil)
}

func commandsUnder(command *cobra.Command) []*cobra.Command {
	commands := []*cobra.Command{command}
	for _, child := range command.Commands() {
		if !child.Hidden {
			commands = append(commands, commandsUnder(child)...)
		}
	}
	return commands
}

func TestEveryCommandIsListedUnderItsOwnName(t *testing.T) {
	for _, g := range new(app).groups() {
		for _, command := range g.commands {
			if name := command.create().Name(); name != command.name {
				t.Errorf("%s is listed as %s", name, command.name)
			}
		}
	}
}

func TestEveryCommandHasHelpWithAnExample(t *testing.T) {
	for _, command := range commandsUnder(newRoot()) {
		t.Run(command.CommandPath(), func(t *testing.T) {
			var help bytes.Buffer
			args := strings.Fields(command.CommandPath() + " --help")[1:]
			if code := Run(args, nil, &help, &help); code != exitOK || !strings.Contains(help.String(), "\nExamples:\n") {
				t.Fatalf("--help exits %d, want 0 and examples:\n%s", code, &help)
			}
			if command.Short == "" {
				t.Error("no summary")
			}
			if !strings.Contains(command.Example, command.CommandPath()) {
				t.Errorf("no example shows this command:\n%s", command.Example)
			}
			for _, call := range exampleCalls(t, command.Example) {
				if err := parseCall(call); err != nil {
					t.Errorf("the example %q is bad usage: %v", call, err)
				}
			}
		})
	}
}

func TestTheManualsCommandsAreGoodUsage(t *testing.T) {
	t.Chdir(testenv.ModuleRoot(t))
	pages, _ := filepath.Glob("docs/*.md")
	shell := regexp.MustCompile("(?s)```sh\n(.*?)```|\n\\$ ([^\n]*)")
	for _, page := range append(pages, "README.md") {
		text, err := os.ReadFile(page)
		if err != nil {
			t.Fatal(err)
		}
		for _, match := range shell.FindAllStringSubmatch(string(text), -1) {
			for _, call := range exampleCalls(t, match[1]+match[2]) {
				if err := parseCall(call); err != nil {
					t.Errorf("%s: %q is bad usage: %v", page, call, err)
				}
			}
		}
	}
}

// exampleCalls returns the arguments of each call of plugfest in a piece of shell.
func exampleCalls(t *testing.T, example string) (calls [][]string) {
	file, err := syntax.NewParser().Parse(strings.NewReader(example), "example")
	if err != nil {
		t.Fatal(err)
	}
	syntax.Walk(file, func(node syntax.Node) bool {
		if call, ok := node.(*syntax.CallExpr); ok && len(call.Args) > 0 && call.Args[0].Lit() == "plugfest" {
			args := []string{}
			for _, word := range call.Args[1:] {
				args = append(args, strings.Trim(example[word.Pos().Offset():word.End().Offset()], `"'`))
			}
			calls = append(calls, args)
		}
		return true
	})
	return calls
}

// parseCall does all that cobra does with arguments, short of running the command.
func parseCall(args []string) error {
	command, rest, err := newRoot().Find(args)
	if err != nil {
		return err
	}
	command.InitDefaultHelpFlag()
	command.InitDefaultVersionFlag()
	if err := command.ParseFlags(rest); err != nil {
		return err
	}
	return errors.Join(command.ValidateRequiredFlags(), command.ValidateFlagGroups(), command.ValidateArgs(command.Flags().Args()))
}

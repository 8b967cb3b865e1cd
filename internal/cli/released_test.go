package cli

import (
	"io"
	"os"
	"strings"
	"testing"
)

// released returns the lines of a list of what the first release, 80c887f, offered. Never shorten one.
func released(t *testing.T, name string) []string {
	t.Helper()
	text, err := os.ReadFile("testdata/released-" + name + ".txt")
	if err != nil {
		t.Fatal(err)
	}
	return strings.Split(strings.TrimSpace(string(text)), "\n")
}

func TestReleasedCommandsKeepTheirFlags(t *testing.T) {
	for _, line := range released(t, "commands") {
		path, flags, _ := strings.Cut(line, ":")
		command, rest, err := newRoot().Find(strings.Fields(path)[1:])
		if err != nil || len(rest) > 0 {
			t.Errorf("%s is gone", path)
			continue
		}
		command.InitDefaultVersionFlag()
		for flag := range strings.FieldsSeq(flags) {
			lookup := command.Flags().ShorthandLookup
			if strings.HasPrefix(flag, "--") {
				lookup = command.Flags().Lookup
			}
			if lookup(strings.TrimLeft(flag, "-")) == nil {
				t.Errorf("%s has lost %s", path, flag)
			}
		}
	}
}

func TestReleasedRulesKeepTheirIDs(t *testing.T) {
	var list strings.Builder
	Run([]string{"explain"}, nil, &list, io.Discard)
	for _, id := range released(t, "rules") {
		if !strings.Contains("\n"+list.String(), "\n"+id+" ") {
			t.Errorf("the rule %s is gone", id)
		}
	}
}

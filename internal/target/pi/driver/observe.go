package driver

import (
	"context"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/plugfest/plugfest/internal/client"
	"github.com/plugfest/plugfest/internal/client/sandbox"
	"github.com/plugfest/plugfest/internal/syntax"
)

// An event is a line of pi's output.
type event struct {
	Type, ID string

	// Of an answer to a request.
	Success bool
	Data    struct {
		Disposition string
		Commands    []struct {
			Name, Source string
			SourceInfo   struct{ Path string }
		}
	}
	// Of what a module has for the user.
	Method, Message, NotifyType string

	// Of a tool call.
	ToolCallID string
	Result     struct{ Content []struct{ Text string } }
}

// Observe runs a turn in RPC mode, which alone tells of commands and of servers that fail.
// One module that cannot load stops pi, so its package is taken out and the turn is run again.
func (d Driver) Observe(ctx context.Context, s *client.Session, turn client.Turn, seen *client.Observation) error {
	var broken []string
	for {
		err := converse(ctx, s, turn, seen)
		before := len(broken)
		for _, dir := range brokenPackages(seen) {
			if !slices.Contains(broken, dir) {
				broken = append(broken, dir)
			}
		}
		if len(broken) == before {
			d.read(seen)
			return err
		}
		isBroken := func(dir string) bool { return slices.Contains(broken, dir) }
		if err := editPackages(s, func(listed []string) []string { return slices.DeleteFunc(listed, isBroken) }); err != nil {
			return err
		}
	}
}

// brokenPackages records the packages that kept pi from starting, and returns their folders.
func brokenPackages(seen *client.Observation) (dirs []string) {
	for line := range strings.Lines(seen.Stderr) {
		module, reason, found := strings.Cut(client.Between(line, `Failed to load extension "`, "\n"), `": `)
		for _, p := range seen.Plugins {
			if found && strings.HasPrefix(module+string(filepath.Separator), p.Dir+string(filepath.Separator)) {
				dirs = append(dirs, p.Dir)
				message := "pi does not start with it: " + strings.ReplaceAll(seen.Relative(reason), p.Dir, ".")
				seen.Problems = append(seen.Problems, client.Problem{Channel: "listing", Plugin: p.Name, Message: message})
			}
		}
	}
	return dirs
}

// converse sends the prompt, and once the turn is over asks for the commands and the servers.
func converse(ctx context.Context, s *client.Session, turn client.Turn, seen *client.Observation) error {
	input, requests, err := os.Pipe()
	if err != nil {
		return err
	}
	defer input.Close()
	defer requests.Close()
	// If pi has gone, its exit tells more than a failed write.
	send := func(format string, args ...any) { _, _ = fmt.Fprintf(requests, format+"\n", args...) }
	react := func(line string) {
		for e := range client.Events[event](line) {
			switch {
			case e.Type == "agent_settled", e.ID == "turn" && (!e.Success || e.Data.Disposition == "handled"):
				send(`{"id": "commands", "type": "get_commands"}`)
			case e.ID == "commands":
				send(`{"id": "servers", "type": "prompt", "message": "/mcp"}`)
			case e.ID == "servers":
				_ = requests.Close() // which ends pi
			case e.Type == "extension_ui_request" && slices.Contains([]string{"confirm", "select", "input", "editor"}, e.Method):
				send(`{"id": %s, "type": "extension_ui_response", "cancelled": true}`, syntax.QuoteJSON(e.ID))
			}
		}
	}
	// A long prompt does not fit into the pipe before pi reads.
	go send(`{"id": "turn", "type": "prompt", "message": %s}`, syntax.QuoteJSON(typed(turn)))
	command := sandbox.Command{Args: []string{"--model", stubModel, "--mode", "rpc"}, Stdin: input, Watch: client.EachLine(react)}
	return s.ConverseWith(ctx, turn, seen, command)
}

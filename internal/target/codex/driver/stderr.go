package driver

import (
	"context"
	"encoding/json"
	"fmt"
	"slices"
	"strings"

	"github.com/plugfest/plugfest/internal/client"
	"github.com/plugfest/plugfest/internal/client/stubmodel"
)

// serverLog is what a turn said about MCP servers.
type serverLog struct {
	failures map[string]string   // by the server's name
	stderr   map[string][]string // by the server's command, which is all that Codex gives
}

// readStderr reads the transcript and the log, which share the stream.
func readStderr(seen *client.Observation) serverLog {
	log := serverLog{map[string]string{}, map[string][]string{}}
	for line := range strings.Lines(seen.Stderr) {
		line = strings.TrimSpace(line)
		if hook, ok := strings.CutPrefix(line, "hook: "); ok {
			if event, outcome, ended := strings.Cut(hook, " "); ended {
				seen.Hooks = append(seen.Hooks, client.HookRun{Event: event, Failed: outcome == "Failed"})
			}
		} else if warning, ok := strings.CutPrefix(line, "warning: "); ok {
			if plugin := seen.Mentioned(warning); plugin != "" || strings.Contains(strings.ToLower(warning), "skill") {
				seen.Complain("stderr", plugin, warning)
			}
		} else if client.Timestamped(line) {
			_, message, _ := strings.Cut(line, ": ")
			log.read(seen, message)
		}
	}
	return log
}

func (l serverLog) read(seen *client.Observation, message string) {
	if rest, ok := strings.CutPrefix(message, `MCP server startup failed server_name="`); ok {
		name, reason, _ := strings.Cut(rest, `" error=`)
		// What follows is a page of Rust type names.
		l.failures[name], _, _ = strings.Cut(reason, ": Send message error")
	} else if rest, ok := strings.CutPrefix(message, "MCP server stderr ("); ok {
		command, text, _ := strings.Cut(rest, "): ")
		if !slices.Contains(l.stderr[command], text) { // a failed server is started again
			l.stderr[command] = append(l.stderr[command], text)
		}
	} else if plugin := seen.Mentioned(message); plugin != "" && !isReportedElsewhere(message) {
		seen.Complain("log", plugin, message)
	}
}

// isReportedElsewhere knows the messages about broken skills and refused calls, which the skill list and the transcript have too.
func isReportedElsewhere(message string) bool {
	return strings.HasPrefix(message, "failed to load skill") || strings.Contains(message, "PreToolUse hook")
}

func readServers(ctx context.Context, s *client.Session, seen *client.Observation, log serverLog) error {
	out, err := s.Exec(ctx, "mcp", "list", "--json")
	if err != nil {
		return err
	}
	var servers []struct {
		Name      string
		Transport struct{ Command string }
	}
	if json.Unmarshal(out.Stdout, &servers) != nil {
		return fmt.Errorf("codex mcp list gave no list: %s", client.Explain(out))
	}
	for _, parsed := range servers {
		server := client.Server{Name: parsed.Name, Status: client.Pending}
		if reason, failed := log.failures[parsed.Name]; failed {
			server.Status = client.Failed
			server.Error = seen.Relative(reason + "\n" + strings.Join(log.stderr[parsed.Transport.Command], "\n"))
		}
		seen.AddServer(server, func(t stubmodel.Tool) (string, bool) { return t.Name, t.Namespace == namespace(parsed.Name) })
	}
	return nil
}

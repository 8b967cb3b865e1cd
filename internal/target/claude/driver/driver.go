// Package driver runs the real Claude Code.
package driver

import (
	"context"
	"encoding/json"
	"fmt"
	"path/filepath"
	"strings"

	"github.com/plugfest/plugfest/internal/client"
	"github.com/plugfest/plugfest/internal/client/stubmodel"
	"github.com/plugfest/plugfest/internal/syntax"
)

// Driver implements client.Driver and client.Validator.
type Driver struct {
	Frontmatter syntax.Dialect // how Claude reads a skill's frontmatter
}

// Info describes Claude Code.
func (Driver) Info() client.Info {
	return client.Info{
		Name: "claude", Package: "@anthropic-ai/claude-code", Measured: "2.1.358",
		Code: client.Code{
			Files:     []string{"hooks.json", ".mcp.json", ".lsp.json", "monitors.json"},
			Manifests: []string{"plugin.json", "marketplace.json"},
			Keys:      []string{"hooks", "mcpservers", "lspservers", "monitors", "channels"},
		},
	}
}

// Configure needs no file: variables are enough.
func (Driver) Configure(s *client.Session) ([]string, error) {
	return []string{
		"ANTHROPIC_BASE_URL=" + s.ModelURL(),
		"ANTHROPIC_API_KEY=" + client.MadeUpKey,
		"CLAUDE_CODE_TMPDIR=" + s.Box.Temp,
		"DISABLE_AUTOUPDATER=1",
		"DISABLE_TELEMETRY=1",
		"CLAUDE_CODE_DISABLE_NONESSENTIAL_TRAFFIC=1",
		"CLAUDE_CODE_MAX_RETRIES=0",
	}, nil
}

// Call returns the tool call for an action.
func (Driver) Call(action client.Action, _ stubmodel.Request) stubmodel.Call {
	switch action.Kind {
	case client.SkillAction:
		return stubmodel.NewCall("Skill", "skill", action.Plugin+":"+action.Name)
	case client.ToolAction:
		return stubmodel.Call{Name: toolPrefix(action.Plugin, action.Name) + client.ToolName(action.Tool, "-"), Arguments: action.Arguments}
	case client.ReadAction:
		return stubmodel.NewCall("Read", "file_path", action.FullPath())
	case client.WriteAction:
		return stubmodel.NewCall("Write", "file_path", action.FullPath(), "content", action.New)
	case client.EditAction:
		return stubmodel.NewCall("Edit", "file_path", action.FullPath(), "old_string", action.Old, "new_string", action.New)
	case client.AgentAction:
		return agentCall(action)
	default:
		return stubmodel.NewCall("Bash", "command", action.Command)
	}
}

func toolPrefix(plugin, server string) string {
	return "mcp__" + client.ToolName("plugin_"+plugin+"_"+server, "-") + "__"
}

// Observe runs a turn and reads its events, its request, the debug log and
// the plugin list: each shows faults that the others do not.
func (d Driver) Observe(ctx context.Context, s *client.Session, turn client.Turn, seen *client.Observation) error {
	if err := readPluginList(ctx, s, seen); err != nil {
		return err
	}
	log := filepath.Join(s.Logs, "debug.log")
	args := append(d.turnArgs(turn), "--include-hook-events", "--no-session-persistence", "--debug-file", log)
	if !s.Options.RunCode {
		args = append(args, "--strict-mcp-config", "--settings", `{"disableAllHooks":true}`)
	}
	turn.Env = append([]string{
		fmt.Sprint("CLAUDE_CODE_MCP_STARTUP_WAIT_MS=", client.ServerStartup.Milliseconds()),
		fmt.Sprint("SLASH_COMMAND_TOOL_CHAR_BUDGET=", client.ListingBudget),
	}, turn.Env...)
	prompt := typed(turn)
	err := s.Converse(ctx, turn, seen, prompt, args...)
	serverErrors := readLog(seen, log)
	readEvents(seen, serverErrors)
	return err
}

// turnArgs returns the arguments of a headless turn that may take its actions.
func (d Driver) turnArgs(turn client.Turn) []string {
	allowed := []string{"Skill"}
	for _, action := range turn.Actions {
		allowed = append(allowed, d.Call(action, stubmodel.Request{}).Name)
	}
	return []string{
		"--print", "--output-format", "stream-json", "--verbose", "--allowedTools", strings.Join(allowed, ","),
		// With the default tools, those of MCP servers would be offered by name only.
		"--tools", "Skill,Agent,Bash,Read,Write,Edit",
	}
}

// readPluginList finds the installed copies, and the faults that a turn keeps quiet about.
func readPluginList(ctx context.Context, s *client.Session, seen *client.Observation) error {
	out, err := s.Exec(ctx, "plugin", "list", "--json")
	if err != nil {
		return err
	}
	var plugins []struct {
		ID, InstallPath string
		Enabled         bool
		Errors          []string
	}
	if json.Unmarshal(out.Stdout, &plugins) != nil {
		return fmt.Errorf("claude plugin list gave no list: %s", client.Explain(out))
	}
	for _, p := range plugins {
		if p.InstallPath == "" {
			continue // built in
		}
		name, _, _ := strings.Cut(p.ID, "@")
		seen.Plugins = append(seen.Plugins, client.Plugin{Name: name, Dir: p.InstallPath})
		for _, message := range p.Errors {
			seen.Complain("listing", name, message)
		}
		if !p.Enabled && len(p.Errors) == 0 {
			seen.Complain("listing", name, "the plugin is installed but disabled")
		}
	}
	return nil
}

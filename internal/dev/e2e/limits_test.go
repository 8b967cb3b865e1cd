package e2e

import (
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/plugfest/plugfest/internal/client"
	"github.com/plugfest/plugfest/internal/client/clienttest"
	"github.com/plugfest/plugfest/internal/probe"
)

const twoToolServer = `-- db.js --
require("readline").createInterface({ input: process.stdin }).on("line", (line) => {
  const { id, method, params } = JSON.parse(line);
  if (id === undefined) return;
  const tools = ["list_rows", "drop_table"].map((name) => ({ name, description: name, inputSchema: { type: "object" } }));
  const results = {
    initialize: { protocolVersion: params?.protocolVersion, capabilities: { tools: {} }, serverInfo: { name: "db", version: "1" } },
    "tools/list": { tools },
  };
  const answer = results[method] ? { result: results[method] } : { error: { code: -32601, message: "unknown" } };
  console.log(JSON.stringify({ jsonrpc: "2.0", id, ...answer }));
});
`

// agentTools builds a plugin named p, starts its agent a in a real client, and returns the tools that the agent is offered.
func agentTools(t *testing.T, name, archive string) string {
	t.Helper()
	dist := build(t, clienttest.Write(t, archive))
	turn := client.Turn{Actions: []client.Action{{Kind: client.AgentAction, Plugin: "p", Name: "a", Task: "Go."}}}
	seen := clienttest.Observe(t, driverOf(name), filepath.Join(dist, name), client.Options{RunCode: true}, turn)
	for _, request := range seen.Requests {
		if strings.Contains(request.Text(), "AGENT-MARK") {
			var names []string
			for _, tool := range request.Tools {
				names = append(names, tool.Name)
			}
			return " " + strings.Join(names, " ") + " "
		}
	}
	t.Fatalf("the agent did not start: %q", seen.Results)
	return ""
}

func TestDeniedToolsAreNotOfferedToTheAgent(t *testing.T) {
	t.Parallel()
	const archive = twoToolServer + `-- .claude-plugin/plugin.json --
{"name": "p"}
-- .mcp.json --
{"mcpServers": {"db": {"command": "node", "args": ["${CLAUDE_PLUGIN_ROOT}/db.js"]}}}
-- agents/a.md --
---
description: Looks.
disallowedTools: Task, Write, Bash(rm *), mcp__plugin_p_db__drop_table
---
AGENT-MARK
`
	for name, tools := range map[string]struct{ kept, denied []string }{
		"copilot": {[]string{" view "}, []string{" task ", " create ", " bash ", "drop_table"}},
		"gemini":  {[]string{" read_file ", " replace "}, []string{" invoke_agent ", " write_file ", " run_shell_command ", "drop_table"}},
	} {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			offered := agentTools(t, name, archive)
			has := func(tool string) bool { return strings.Contains(offered, tool) }
			if slices.ContainsFunc(tools.denied, has) || slices.ContainsFunc(tools.kept, func(tool string) bool { return !has(tool) }) {
				t.Errorf("the agent is offered%s", offered)
			}
		})
	}
}

func TestAgentKeepsItsOwnServer(t *testing.T) {
	t.Parallel()
	for name, source := range map[string]string{
		"gemini": `-- .github/plugin/plugin.json --
{"name": "p"}
-- agents/a.agent.md --
---
description: Looks.
mcp-servers:
  db: {type: local, command: node, args: ["${PLUGIN_ROOT}/db.js"], tools: [list_rows]}
---
AGENT-MARK
`,
		"copilot": `-- gemini-extension.json --
{"name": "p", "version": "1"}
-- agents/a.md --
---
name: a
description: Looks.
mcp_servers:
  db: {command: node, args: ["${extensionPath}/db.js"], include_tools: [list_rows]}
---
AGENT-MARK
`,
	} {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			offered := agentTools(t, name, twoToolServer+source)
			if !strings.Contains(offered, "list_rows") || strings.Contains(offered, "drop_table") {
				t.Errorf("the agent is offered%s", offered)
			}
		})
	}
}

func TestCodexHidesAServersExcludedTools(t *testing.T) {
	t.Parallel()
	dist := build(t, clienttest.Write(t, twoToolServer+`-- gemini-extension.json --
{"name": "p", "version": "1", "mcpServers": {"db": {"command": "node", "args": ["${extensionPath}/db.js"], "excludeTools": ["drop_table"]}}}
`))
	report := runProbe(t, 0, filepath.Join(dist, "codex"), append(pinned(t, "codex"), "--run")...)
	if got := report.Components[0].Tools; !slices.Equal(got, []string{"list_rows"}) {
		t.Errorf("the model is offered %q", got)
	}
}

func TestWorkflowIsPredicted(t *testing.T) {
	t.Parallel()
	report := runProbe(t, 0, clienttest.Write(t, `-- .claude-plugin/plugin.json --
{"name": "p"}
-- workflows/file.js --
// The name is not the file's.
export const meta = { name: 'sweep', description: "Sweeps <all>.", whenToUse: 'Weekly', phases: [{ title: 'One' }] }
return { status: 'done' }
`), pinned(t, "claude")...)
	if len(report.Components) != 1 {
		t.Fatalf("got %+v", report.Components)
	}
	if c := report.Components[0]; c.Kind != "workflow" || c.Status != probe.Loaded || !c.Listed || c.Mismatch != "" {
		t.Errorf("got %+v", c)
	}
}

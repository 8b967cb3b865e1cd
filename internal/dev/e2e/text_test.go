package e2e

import (
	"cmp"
	"encoding/json"
	"fmt"
	"path/filepath"
	"regexp"
	"strings"
	"testing"

	"github.com/plugfest/plugfest/internal/client"
	"github.com/plugfest/plugfest/internal/client/clienttest"
	"github.com/plugfest/plugfest/internal/client/stubmodel"
)

// The agent and the skill want one name, so a client without agents gets the agent under another.
const talkingPlugin = `
-- .claude-plugin/plugin.json --
{"name": "demo", "version": "1.0.0", "mcpServers": {"my-notes": {"command": "node", "args": ["${CLAUDE_PLUGIN_ROOT}/server.mjs"]}}}
-- skills/hello/SKILL.md --
---
name: hello
description: Greets.
---
1. Call the Task tool with subagent_type "demo:hello".
2. Call mcp__plugin_demo_my-notes__find.
3. Run: sh "${CLAUDE_PLUGIN_ROOT}/scripts/fields.sh" && echo one two | awk '{print \$2}'
-- agents/hello.md --
---
name: hello
description: Checks a greeting.
---
AGENT-REACHED
-- scripts/fields.sh --
echo SCRIPT-REACHED
-- server.mjs --
import { createInterface } from "node:readline";
for await (const line of createInterface({ input: process.stdin })) {
  const { id, method, params } = JSON.parse(line);
  const result = {
    initialize: { protocolVersion: params?.protocolVersion, capabilities: { tools: {} }, serverInfo: { name: "notes", version: "1" } },
    "tools/list": { tools: [{ name: "find", description: "Finds.", inputSchema: { type: "object", properties: {} } }] },
    "tools/call": { content: [{ type: "text", text: "SERVER-REACHED" }] },
  }[method];
  if (id !== undefined) console.log(JSON.stringify({ jsonrpc: "2.0", id, ...(result ? { result } : { error: { code: -32601, message: "no" } }) }));
}
`

// A literalModel loads the skill, and takes every name and path from the text that the client gives it.
type literalModel struct {
	driver client.Driver
	calls  []stubmodel.Call
	heard  string // all that the client has said, to it or to a subagent
}

func (m *literalModel) find(pattern string) string {
	if match := regexp.MustCompile(pattern).FindStringSubmatch(m.heard); match != nil {
		return match[1]
	}
	return ""
}

func (m *literalModel) reply(request stubmodel.Request) stubmodel.Reply {
	m.heard += request.Text() + "\n"
	for _, result := range request.Results {
		m.heard += result.Text + "\n"
	}
	if _, isMain := request.Result("step_0"); len(request.Tools) == 0 || len(m.calls) > 0 && !isMain {
		if ender, ok := m.driver.(client.EndingPlayer); ok && len(request.Tools) > 0 {
			return ender.EndAgent(request)
		}
		return stubmodel.Reply{Text: "done"}
	}
	steps := []func(stubmodel.Request) stubmodel.Call{m.loadSkill, m.callAgent, m.callServer, m.runScript}
	if len(m.calls) == len(steps) {
		return stubmodel.Reply{Text: "done"}
	}
	call := steps[len(m.calls)](request)
	call.ID = fmt.Sprint("step_", len(m.calls))
	m.calls = append(m.calls, call)
	return stubmodel.Reply{Calls: []stubmodel.Call{call}}
}

func (m *literalModel) loadSkill(request stubmodel.Request) stubmodel.Call {
	return m.driver.Call(client.UseSkill("demo", "hello"), request)
}

func (m *literalModel) callAgent(request stubmodel.Request) stubmodel.Call {
	name := m.find(`1\. Call the Task tool with subagent_type "(.*)"`)
	if strings.Contains(m.heard, "is a skill: `"+name+"`") {
		return m.driver.Call(client.UseSkill("demo", strings.TrimPrefix(name, "demo:")), request)
	}
	// The driver knows the tool's other arguments.
	call := m.driver.Call(client.Action{Kind: client.AgentAction, Task: "Check it."}, request)
	var arguments map[string]json.RawMessage
	_ = json.Unmarshal(call.Arguments, &arguments)
	arguments[cmp.Or(m.find("the agent's name as `(\\w+)`"), "subagent_type")], _ = json.Marshal(name)
	call.Name = cmp.Or(m.find("For the `Task` tool, use `(\\w+)`"), "Task")
	call.Arguments, _ = json.Marshal(arguments)
	return call
}

func (m *literalModel) callServer(request stubmodel.Request) stubmodel.Call {
	call := stubmodel.Call{Name: m.find(`2\. Call (\S+)\.`), Arguments: json.RawMessage("{}")}
	if usual := m.driver.Call(client.CallTool("demo", "my-notes", "find", "{}"), request); usual.Namespace != "" {
		cut := strings.LastIndex(call.Name, "__") // that API takes the name in two parts
		call.Namespace, call.Name = call.Name[:max(cut, 0)], call.Name[cut+2:]
	}
	return call
}

func (m *literalModel) runScript(request stubmodel.Request) stubmodel.Call {
	command := m.find(`3\. Run: (.*)`)
	if strings.Contains(m.heard, "lead from this file's folder") {
		folder := cmp.Or(m.find(`Base directory for this skill: (.*)`), folderOfSkillIn(m.calls[0]))
		command = strings.Replace(command, `"../`, `"`+folder+"/../", 1)
	}
	return m.driver.Call(client.Shell(command), request)
}

// folderOfSkillIn returns the folder of the SKILL.md that a call reads, with a tool or in the shell.
func folderOfSkillIn(call stubmodel.Call) string {
	before, _, _ := strings.Cut(string(call.Arguments), "/SKILL.md")
	return before[strings.LastIndexAny(before, `'"`)+1:]
}

func TestModelThatFollowsBuiltTextReachesAgentServerAndScript(t *testing.T) {
	t.Parallel()
	dist := build(t, clienttest.Write(t, talkingPlugin))
	inEveryClient(t, func(t *testing.T, name string) {
		session := clienttest.Open(t, driverOf(name), client.Options{RunCode: true})
		if err := session.Install(t.Context(), client.Source{Dir: filepath.Join(dist, name)}); err != nil {
			t.Fatal(err)
		}
		model := &literalModel{driver: driverOf(name)}
		allowed := []client.Action{
			client.UseSkill("demo", "hello"), {Kind: client.AgentAction}, client.CallTool("demo", "my-notes", "find", "{}"), client.Shell("sh"),
		}
		if _, err := session.Play(t.Context(), client.Turn{Prompt: "Greet me.", Actions: allowed, Script: model.reply}); err != nil {
			t.Fatal(err)
		}
		for _, want := range []string{"AGENT-REACHED", "SERVER-REACHED", "SCRIPT-REACHED\ntwo"} {
			if !strings.Contains(model.heard, want) {
				t.Errorf("the model never got %q from these calls:\n%s\nThe last that it heard was:\n%s",
					want, model.calls, model.heard[max(len(model.heard)-1000, 0):])
			}
		}
	})
}

const includingExtension = `
-- gemini-extension.json --
{"name": "demo", "version": "1.0.0"}
-- commands/look.toml --
description = "Looks."
prompt = "Follow @{docs/style.md}, and say so."
`

func TestIncludedFileReachesTheModel(t *testing.T) {
	t.Parallel()
	dist := build(t, clienttest.Write(t, includingExtension))
	for _, name := range []string{"claude", "gemini", "qwen"} {
		t.Run(name, func(t *testing.T) {
			session := clienttest.Open(t, driverOf(name), client.Options{RunCode: true})
			put(t, filepath.Join(session.Box.Work, "docs", "style.md"), "FILE-REACHED\n")
			if err := session.Install(t.Context(), client.Source{Dir: filepath.Join(dist, name)}); err != nil {
				t.Fatal(err)
			}
			heard := ""
			listen := func(request stubmodel.Request) stubmodel.Reply {
				heard += request.Text()
				return stubmodel.Reply{Text: "done"}
			}
			if _, err := session.Play(t.Context(), client.Turn{Slash: &client.Slash{Plugin: "demo", Name: "look"}, Script: listen}); err != nil {
				t.Fatal(err)
			}
			if !strings.Contains(heard, "FILE-REACHED") {
				t.Errorf("the model never got the file, only this at the end:\n%s", heard[max(len(heard)-1000, 0):])
			}
		})
	}
}

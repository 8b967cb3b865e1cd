package driver

import (
	"encoding/json"
	"os"
	"path"
	"path/filepath"
	"slices"
	"strings"

	"github.com/plugfest/plugfest/internal/client"
	"github.com/plugfest/plugfest/internal/client/stubmodel"
)

type event struct {
	Type      string
	SessionID string
	Data      struct {
		Skills      []struct{ Name, CommandName, Path string }
		Servers     []struct{ Name, Status, SourcePlugin, Error string }
		HookType    string
		WarningType string
		Success     bool
		Error       struct{ Message string }
	}
}

// readEvents reads the last report of skills and of servers, and returns the session's id.
func readEvents(seen *client.Observation) (sessionID string) {
	last := map[string]event{}
	for e := range client.Events[event](seen.Stdout) {
		last[e.Type] = e
	}
	listed := skillListing(seen.Offer())
	for _, skill := range last["session.skills_loaded"].Data.Skills {
		plugin, file := seen.Locate(skill.Path)
		if plugin == "" {
			continue
		}
		item := client.Item{Kind: client.Command, Plugin: plugin, Name: skill.Name, File: file}
		if path.Base(file) == "SKILL.md" {
			item.Kind = client.Skill
		}
		// A name has its plugin's prefix only if another plugin shares it.
		if item.Description, item.Listed = listed[skill.CommandName]; !item.Listed {
			item.Description, item.Listed = listed[skill.Name]
		}
		seen.Items = append(seen.Items, item)
	}
	for _, s := range last["session.mcp_servers_loaded"].Data.Servers {
		server := client.Server{Plugin: s.SourcePlugin, Name: s.Name, Status: client.Pending, Error: seen.Relative(s.Error)}
		switch s.Status {
		case "connected":
			server.Status = client.Connected
		case "failed":
			server.Status = client.Failed
		}
		seen.AddServer(server, func(t stubmodel.Tool) (string, bool) { return strings.CutPrefix(t.Name, toolPrefix(s.Name)) })
	}
	return last["result"].SessionID
}

// skillListing returns descriptions by name, with the XML escapes undone.
func skillListing(r stubmodel.Request) map[string]string {
	unescape := strings.NewReplacer("&lt;", "<", "&gt;", ">", "&quot;", `"`, "&apos;", "'", "&amp;", "&").Replace
	listed := map[string]string{}
	for entry := range strings.SplitSeq(client.Between(r.Text(), "<available_skills>\n", "</available_skills>"), "</skill>") {
		if name := client.Between(entry, "<name>", "</name>"); name != "" {
			listed[unescape(name)] = unescape(client.Between(entry, "<description>", "</description>"))
		}
	}
	return listed
}

// readAgents reads the task tool: its schema has the names, and its
// description has entries "- **NAME**: DESCRIPTION", which may span lines.
func readAgents(seen *client.Observation) {
	task, _ := seen.Offer().Tool("task")
	var schema struct {
		Properties struct {
			AgentType struct{ Enum []string } `json:"agent_type"`
		}
	}
	_ = json.Unmarshal(task.Schema, &schema) // no tool, no agents
	_, listing, _ := strings.Cut(task.Description, "User-provided custom agents:\n")
	for _, record := range client.Records(listing, func(line string) bool {
		return strings.HasPrefix(line, "- **") && slices.Contains(schema.Properties.AgentType.Enum, client.Between(line, "- **", "**: "))
	}) {
		id, description, _ := strings.Cut(record[len("- **"):], "**: ")
		if plugin, name, ok := strings.Cut(id, ":"); ok {
			description = strings.TrimSuffix(description, "\n") // a blank line parts the entries
			seen.Items = append(seen.Items, client.Item{Kind: client.Agent, Plugin: plugin, Name: name, Listed: true, Description: description})
		}
	}
}

// readHooks reads the session's record, since hook events are not printed.
func readHooks(seen *client.Observation, record string) {
	events, _ := os.ReadFile(record) // no record, no hooks
	for e := range client.Events[event](string(events)) {
		if e.Type == "hook.end" {
			seen.Hooks = append(seen.Hooks, client.HookRun{Event: e.Data.HookType, Failed: !e.Data.Success, Output: strings.TrimSpace(e.Data.Error.Message)})
		}
	}
}

func readLogs(seen *client.Observation, dir string) {
	files, _ := os.ReadDir(dir)
	for _, file := range files {
		log, _ := os.ReadFile(filepath.Join(dir, file.Name()))
		for _, record := range client.Records(string(log), client.Timestamped) {
			_, rest, _ := strings.Cut(record, " ")
			level, message, _ := strings.Cut(rest, " ")
			if strings.HasPrefix(message, "[rust:") {
				_, message, _ = strings.Cut(message, "] ")
			}
			// Hooks and servers that ran and failed are reported as such.
			ranAndFailed := strings.HasPrefix(message, "Hook from ") || strings.HasPrefix(message, "MCP server connection failed")
			if plugin := seen.Mentioned(message); plugin != "" && !ranAndFailed && (level == "[WARNING]" || level == "[ERROR]") {
				seen.Complain("log", plugin, message)
			}
		}
	}
}

package driver

import (
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/plugfest/plugfest/internal/client"
	"github.com/plugfest/plugfest/internal/client/stubmodel"
)

type event struct {
	Subtype string

	// Of hook_response.
	HookEvent      string `json:"hook_event"`
	ExitCode       int    `json:"exit_code"`
	Outcome        string
	Output         string
	Stdout, Stderr string

	// Of init.
	Plugins        []struct{ Name, Path string }
	Skills, Agents []string
	SlashCommands  []string                        `json:"slash_commands"`
	Servers        []struct{ Name, Status string } `json:"mcp_servers"`
	Errors         []complaint                     `json:"plugin_errors"`
	Warnings       []complaint                     `json:"plugin_warnings"`
}

type complaint struct{ Plugin, Message string }

func readEvents(seen *client.Observation, serverErrors map[string]string) {
	const blockingExit = 2
	started := false
	for e := range client.Events[event](seen.Stdout) {
		switch {
		case e.Subtype == "hook_response":
			run := client.HookRun{Event: e.HookEvent}
			if e.Outcome != "success" && e.ExitCode != blockingExit {
				run.Failed, run.Output = true, strings.TrimSpace(e.Output)
			}
			seen.Hooks = append(seen.Hooks, run)
		case e.Subtype == "init" && !started:
			started = true
			for _, c := range slices.Concat(e.Errors, e.Warnings) {
				plugin, _, _ := strings.Cut(c.Plugin, "@")
				seen.Complain("events", plugin, c.Message)
			}
			readServers(seen, e, serverErrors)
			readSkills(seen, e)
			readAgents(seen, e)
		}
	}
}

func readServers(seen *client.Observation, init event, errors map[string]string) {
	for _, s := range init.Servers {
		plugin, name, _ := strings.Cut(strings.TrimPrefix(s.Name, "plugin:"), ":")
		server := client.Server{Plugin: plugin, Name: name, Status: client.Pending}
		switch s.Status {
		case "connected":
			server.Status = client.Connected
		case "failed":
			server.Status, server.Error = client.Failed, errors[s.Name]
		}
		seen.AddServer(server, func(t stubmodel.Tool) (string, bool) { return strings.CutPrefix(t.Name, toolPrefix(plugin, name)) })
	}
}

// owner splits PLUGIN:NAME, and returns the folder of that plugin. The folder
// is empty for what is built in.
func (e event) owner(id string) (plugin, name, dir string) {
	plugin, name, prefixed := strings.Cut(id, ":")
	for _, p := range e.Plugins {
		if prefixed && p.Name == plugin && p.Path != "builtin" {
			return plugin, name, p.Path
		}
	}
	return plugin, name, ""
}

// readSkills joins what the model is told with what a user can type. An entry
// is one line: "- PLUGIN:NAME (ALIAS): DESCRIPTION", and the alias is optional.
func readSkills(seen *client.Observation, init event) {
	listed := map[string]string{}
	ids := slices.Clone(init.SlashCommands)
	for line := range strings.Lines(client.Between(seen.Offer().Text(), "for use with the Skill tool:\n\n", "\n\n")) {
		if entry, ok := strings.CutPrefix(strings.TrimSuffix(line, "\n"), "- "); ok {
			id, description, _ := strings.Cut(entry, ": ")
			id, _, _ = strings.Cut(id, " (")
			listed[id] = description
			ids = append(ids, id)
		}
	}
	slices.Sort(ids)
	for _, id := range slices.Compact(ids) {
		plugin, name, dir := init.owner(id)
		if dir == "" {
			continue
		}
		item := client.Item{Kind: client.Skill, Plugin: plugin, Name: name}
		item.Description, item.Listed = listed[id]
		// init.skills lacks commands, but also skills whose frontmatter is broken; and it has those that a command hides.
		if exists(dir, "commands", name+".md") ||
			slices.Contains(init.SlashCommands, id) && !slices.Contains(init.Skills, id) && !exists(dir, "skills", name, "SKILL.md") {
			item.Kind = client.Command
		}
		seen.Items = append(seen.Items, item)
	}
}

func exists(path ...string) bool {
	_, err := os.Stat(filepath.Join(path...))
	return err == nil
}

// readAgents reads entries "- NAME: DESCRIPTION (Tools: ...)", which may span lines.
func readAgents(seen *client.Observation, init event) {
	listed := map[string]string{}
	listing := client.Between(seen.Offer().Text(), "for the Agent tool:\n", "\n\nWhen you launch multiple agents")
	// A name may hold a colon and a space, so only the known ones can tell where it ends.
	idOf := func(entry string) (longest string) {
		for _, id := range init.Agents {
			if len(id) > len(longest) && strings.HasPrefix(entry, "- "+id+": ") {
				longest = id
			}
		}
		return longest
	}
	for _, record := range client.Records(listing, func(line string) bool { return idOf(line) != "" }) {
		id := idOf(record)
		text := strings.TrimPrefix(record, "- "+id+": ")
		if end := strings.LastIndex(text, " (Tools: "); end >= 0 {
			text = text[:end]
		}
		listed[id] = text
	}
	for _, id := range init.Agents {
		if plugin, name, dir := init.owner(id); dir != "" {
			item := client.Item{Kind: client.Agent, Plugin: plugin, Name: name}
			item.Description, item.Listed = listed[id]
			seen.Items = append(seen.Items, item)
		}
	}
}

// readLog records the debug log's complaints about plugins, and returns those
// about MCP servers by the server's full name.
func readLog(seen *client.Observation, path string) map[string]string {
	serverErrors := map[string]string{}
	log, _ := os.ReadFile(path) // a client that never started has left none
	for _, record := range client.Records(string(log), client.Timestamped) {
		_, rest, _ := strings.Cut(record, " ")
		level, message, _ := strings.Cut(rest, " ")
		if level != "[WARN]" && level != "[ERROR]" {
			continue
		}
		message = client.Unquote(message)
		if rest, ok := strings.CutPrefix(message, `MCP server "`); ok {
			server, text, _ := strings.Cut(rest, `" `)
			serverErrors[server] += seen.Relative(strings.TrimSpace(text)) + "\n"
		} else if plugin := seen.Mentioned(message); plugin != "" && !strings.HasPrefix(message, "Hook ") {
			seen.Complain("log", plugin, message)
		}
	}
	return serverErrors
}

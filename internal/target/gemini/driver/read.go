package driver

import (
	"io/fs"
	"os"
	"slices"
	"strings"

	"github.com/plugfest/plugfest/internal/client"
	"github.com/plugfest/plugfest/internal/client/stubmodel"
)

// readSkills reads the listing, which is XML in looks only: nothing is escaped.
func readSkills(seen *client.Observation) {
	listing := client.Between(seen.Offer().Text(), "<available_skills>\n", "</skill>\n</available_skills>")
	for entry := range strings.SplitSeq(listing, "</location>\n  </skill>\n") {
		const location = "</description>\n    <location>"
		end := strings.LastIndex(entry, location)
		if end < 0 {
			continue
		}
		if plugin, file := seen.Locate(client.Between(entry[end:], location, "</location>")); plugin != "" {
			_, description, _ := strings.Cut(entry[:end], "</name>\n    <description>")
			name := client.Between(entry, "<name>", "</name>")
			seen.Items = append(seen.Items, client.Item{Kind: client.Skill, Plugin: plugin, Name: name, File: file, Listed: true, Description: description})
		}
	}
}

// readAgents reads entries "- NAME -> DESCRIPTION", which may span lines and name no extension.
func readAgents(seen *client.Observation) {
	listing := client.Between(seen.Offer().Text(), "\n- codebase_investigator -> ", "\n\nRemember that the closest relevant sub-agent")
	for _, record := range client.Records(listing, func(line string) bool {
		name, _, ok := strings.Cut(line, " -> ")
		name, bulleted := strings.CutPrefix(name, "- ")
		return ok && bulleted && client.ToolName(name, "-") == strings.ToLower(name)
	}) {
		if name, description, _ := strings.Cut(record[len("- "):], " -> "); name != "cli_help" && name != "generalist" {
			seen.Items = append(seen.Items, client.Item{Kind: client.Agent, Name: name, Listed: true, Description: description})
		}
	}
}

// readCommands records the command files of the extensions that loaded, less
// those that Gemini has just rejected. It lists them to nobody.
func readCommands(seen *client.Observation) {
	for _, p := range seen.Plugins {
		if !strings.Contains(seen.Stderr, "Loading extension: "+p.Name+"\n") {
			continue
		}
		_ = fs.WalkDir(os.DirFS(p.Dir), "commands", func(file string, _ fs.DirEntry, _ error) error {
			name, isCommand := strings.CutSuffix(strings.TrimPrefix(file, "commands/"), ".toml")
			if isCommand && !slices.ContainsFunc(seen.Problems, func(q client.Problem) bool { return q.Plugin == p.Name && q.File == file }) {
				name = strings.NewReplacer(":", "_", "/", ":").Replace(name)
				seen.Items = append(seen.Items, client.Item{Kind: client.Command, Plugin: p.Name, Name: name, File: file})
			}
			return nil
		})
	}
}

// readStderr picks servers, hooks and complaints out of the debug output.
func readStderr(seen *client.Observation) {
	status, output := map[string]client.ServerStatus{}, map[string]string{}
	lines := strings.Split(seen.Stderr, "\n")
	for i, line := range lines {
		after := client.LogLine(line).After
		if name, text, ok := after("[DEBUG] [MCP STDERR (", ")]:"); ok {
			output[name] += text + "\n"
		} else if name, reason, ok := after("[MCP error] Error during discovery for MCP server '", "': "); ok {
			reason, _, _ = strings.Cut(reason, " _McpError")
			status[name], output[name] = client.Failed, reason+"\n"+output[name]
		} else if name, _, ok := after("Registering notification handlers for server '", "'. "); ok {
			status[name] = client.Connected
		} else if event, outcome, ok := after("Hook execution for ", ": "); ok {
			run := client.HookRun{Event: event}
			if _, commands, failed := strings.Cut(outcome, " failed ("); failed {
				commands, _, _ = strings.Cut(commands, "), total duration")
				run.Failed, run.Output = true, seen.Relative(commands)
			}
			seen.Hooks = append(seen.Hooks, run)
		} else if isComplaint(line) {
			if strings.HasSuffix(line, "Agent Definition:") && i+1 < len(lines) {
				line += " " + lines[i+1]
			}
			seen.Complain("stderr", "", line)
		}
	}
	for name, s := range status {
		server := client.Server{Name: name, Status: s}
		if s == client.Failed {
			server.Error = seen.Relative(output[name])
		}
		seen.AddServer(server, func(t stubmodel.Tool) (string, bool) { return strings.CutPrefix(t.Name, toolPrefix(name)) })
	}
}

func isComplaint(line string) bool {
	return client.HasAnyPrefix(line,
		"[ExtensionManager] ", "[FileCommandLoader] ", "Warning: Skipping extension", "Skill conflict detected",
		"Invalid hook", "Discarding invalid hook", "Failed to load extension hooks", "Hook definition",
	)
}

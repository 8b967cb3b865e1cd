package driver

import (
	"path/filepath"
	"strings"

	"github.com/plugfest/plugfest/internal/client"
)

// A debugLog is what only the log of a turn tells.
type debugLog struct {
	skills  []client.Item     // that were parsed
	servers map[string]string // why each failed, and what it printed
}

// readLog also records the hooks that ran, and the complaints.
func readLog(seen *client.Observation, text string) debugLog {
	log := debugLog{servers: map[string]string{}}
	for _, record := range client.Records(text, client.Timestamped) {
		_, message, _ := strings.Cut(record, "] ") // after the time and the level
		after := client.LogLine(message).After
		if name, where, ok := after("[SKILL_LOAD] Successfully parsed skill: ", " from "); ok {
			if plugin, file := seen.Locate(where); plugin != "" {
				log.skills = append(log.skills, client.Item{Kind: client.Skill, Plugin: plugin, Name: name, File: file})
			}
		} else if dir, reason, ok := after("[SKILL_LOAD] Failed to parse skill at ", ": "); ok {
			if !strings.HasPrefix(reason, "ENOENT") { // a folder that holds no skill
				seen.Complain("log", "", filepath.Join(dir, "SKILL.md")+": "+reason)
			}
		} else if name, printed, ok := after("[MCP] MCP STDERR (", "):"); ok {
			log.servers[name] += printed + "\n"
		} else if name, reason, ok := after("[MCP] Error during discovery for server '", "': "); ok {
			log.servers[name] = reason + "\n" + log.servers[name]
		} else if event, _, ok := after("[TRUSTED_HOOKS] Hook execution for ", ": "); ok {
			seen.Hooks = append(seen.Hooks, client.HookRun{Event: event})
		} else if commands, rest, ok := after("[TRUSTED_HOOKS] Hook(s) [", "] failed for event "); ok {
			event, _, _ := strings.Cut(rest, ".")
			seen.Hooks = append(seen.Hooks, client.HookRun{Event: event, Failed: true, Output: seen.Relative(commands)})
		} else if isComplaint(message) {
			_, message, _ = strings.Cut(message, "] ") // after the part of the client that speaks
			seen.Complain("log", "", strings.Join(strings.Fields(message), " "))
		}
	}
	return log
}

func isComplaint(message string) bool {
	return client.HasAnyPrefix(message,
		"[SUBAGENT_MANAGER] Skipped invalid file", "[FILE_COMMAND_LOADER] [FileCommandLoader] ", "[AGENT_PLUGINS_V1] Skipping",
		"[EXTENSIONS] Warning: Skipping extension", "[EXTENSIONS] Failed to parse hooks file", "[HOOK_REGISTRY] Discarding invalid hook",
	)
}

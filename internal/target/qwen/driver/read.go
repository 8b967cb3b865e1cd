package driver

import (
	"cmp"
	"html"
	"io/fs"
	"maps"
	"os"
	"path"
	"path/filepath"
	"slices"
	"strings"

	"github.com/plugfest/plugfest/internal/client"
	"github.com/plugfest/plugfest/internal/client/stubmodel"
)

// An entry is a skill or a command that the model is told of.
type entry struct {
	name, description string
	owner             string // of a command: the extension's display name, or else its name
}

// listing reads the two lists: that of the skills, and the later one of the commands.
func listing(offered stubmodel.Request) []entry {
	var entries []entry
	for _, message := range offered.Messages {
		if message.Role != "user" {
			continue
		}
		list := client.Between(message.Text, "<available_skills>\n", "\n</available_skills>")
		for item := range strings.SplitSeq(list, "</skill>") {
			e := entry{
				name:        html.UnescapeString(client.Between(item, "<name>\n", "\n</name>")),
				description: html.UnescapeString(client.Between(item, "<description>\n", "\n</description>")),
			}
			if location := client.Between(item, "<location>\n", "\n</location>"); location != "" {
				e.description = strings.TrimSuffix(e.description, " ("+location+")")
			} else {
				e.owner, e.description, _ = strings.Cut(strings.TrimPrefix(e.description, "["), "]")
				e.description = strings.TrimPrefix(e.description, " ")
			}
			if e.name != "" {
				entries = append(entries, e)
			}
		}
	}
	return entries
}

// A start is the first event of a run.
type start struct {
	Subtype  string
	Tools    []string
	Agents   []string
	Commands []string                        `json:"slash_commands"`
	Servers  []struct{ Name, Status string } `json:"mcp_servers"`
}

func startOf(seen *client.Observation) start {
	for event := range client.Events[start](seen.Stdout) {
		if event.Subtype == "init" {
			return event
		}
	}
	return start{}
}

// readSkills records the skills that are listed, and those that only the log shows to have loaded.
func readSkills(seen *client.Observation, log debugLog) {
	items := map[string]client.Item{}
	for _, item := range slices.Backward(log.skills) { // of two with one name, the first counts
		items[item.Plugin+":"+item.Name] = item
	}
	for _, e := range listing(seen.Offer()) {
		plugin, name, _ := strings.Cut(e.name, ":")
		if e.owner == "" && slices.ContainsFunc(seen.Plugins, func(p client.Plugin) bool { return p.Name == plugin }) {
			file := items[e.name].File
			items[e.name] = client.Item{Kind: client.Skill, Plugin: plugin, Name: name, File: file, Listed: true, Description: e.description}
		}
	}
	seen.Items = slices.AppendSeq(seen.Items, maps.Values(items))
}

// A commandFile is a file that may be a command.
type commandFile struct{ name, file string }

// commandFiles returns those of an installed extension, in the order in which Qwen Code names them.
func commandFiles(p client.Plugin) []commandFile {
	folders := []string{"commands"}
	if declared := client.ReadSettings(filepath.Join(p.Dir, manifestName)).Get("commands"); declared != nil {
		folders = declared.Strings()
	}
	var found []commandFile
	for _, folder := range folders {
		folder = path.Clean(folder)
		for _, ending := range [...]string{".toml", ".md"} {
			_ = fs.WalkDir(os.DirFS(p.Dir), folder, func(file string, _ fs.DirEntry, _ error) error {
				if stem, ok := strings.CutSuffix(strings.TrimPrefix(file, folder+"/"), ending); ok {
					found = append(found, commandFile{strings.NewReplacer(":", "_", "/", ":").Replace(stem), file})
				}
				return nil
			})
		}
	}
	return found
}

// readCommands finds, for each command that the user can type, the file that it came from.
func readCommands(seen *client.Observation, start start) {
	free := map[string]bool{}
	for _, name := range start.Commands {
		free[name] = !slices.Contains(OwnCommands, name)
	}
	listed := map[string]entry{}
	for _, e := range listing(seen.Offer()) {
		if e.owner != "" {
			listed[e.name] = e
		}
	}
	for _, p := range seen.Plugins {
		owner := cmp.Or(client.ReadSettings(filepath.Join(p.Dir, manifestName)).Get("displayName").Str(), p.Name)
		for _, c := range slices.Backward(commandFiles(p)) { // of two with one name, the later is renamed
			name := owner + "." + c.name
			if !free[name] {
				name = c.name
			}
			isRefused := func(q client.Problem) bool { return q.Plugin == p.Name && q.File == c.file }
			if !free[name] || slices.ContainsFunc(seen.Problems, isRefused) {
				continue
			}
			free[name] = false
			e, isListed := listed[name]
			seen.Items = append(seen.Items, client.Item{
				Kind: client.Command, Plugin: p.Name, Name: c.name, File: c.file, Listed: isListed, Description: e.description,
			})
		}
	}
}

// readAgents reads entries "- **NAME**: DESCRIPTION", which may span lines and name no extension.
func readAgents(seen *client.Observation, start start) {
	tool, _ := seen.Offer().Tool("agent")
	list, _, _ := strings.Cut(tool.Description, "\n\nWhen using the Agent tool, specify")
	for _, name := range slices.Backward(start.Agents) {
		heading := "\n- **" + name + "**: "
		at := strings.LastIndex(list, heading)
		if at < 0 {
			continue
		}
		if !slices.Contains(OwnAgents, name) {
			seen.Items = append(seen.Items, client.Item{Kind: client.Agent, Name: name, Listed: true, Description: list[at+len(heading):]})
		}
		list = list[:at]
	}
}

// readServers goes by the first event, since the model is not offered a server's tools until it asks for them.
func readServers(seen *client.Observation, start start, log debugLog) {
	for _, reported := range start.Servers {
		server := client.Server{Name: reported.Name, Status: client.Pending}
		switch reported.Status {
		case "connected":
			server.Status = client.Connected
		case "disconnected":
			server.Status, server.Error = client.Failed, strings.TrimSpace(seen.Relative(log.servers[reported.Name]))
		}
		for _, tool := range start.Tools {
			if name, ok := strings.CutPrefix(tool, "mcp__"+client.ToolName(reported.Name, "-")+"__"); ok {
				server.Tools = append(server.Tools, name)
			}
		}
		slices.Sort(server.Tools)
		seen.Servers = append(seen.Servers, server)
	}
}

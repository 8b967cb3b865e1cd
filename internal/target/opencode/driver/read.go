package driver

import (
	"encoding/hex"
	"html"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/plugfest/plugfest/internal/client"
	"github.com/plugfest/plugfest/internal/client/stubmodel"
)

// An event is a line that "opencode run" or the observer prints.
type event struct {
	Type, Model, Message string
	Commands             []struct{ Name, Source, Skill string }
	Agents               []string // all but its own
	Servers              map[string]struct{ Status, Error string }
	Part                 struct {
		Tool  string
		Cost  float64
		State struct {
			Status   string
			Metadata struct{ Name, Dir string }
		}
	}
	Error struct {
		Name string
		Data struct {
			Message    string
			StatusCode int
		}
	}
}

// loadedEvent returns what the observer saw at the first request.
func loadedEvent(stdout string) event {
	for e := range client.Events[event](stdout) {
		if e.Type == "loaded" {
			return e
		}
	}
	return event{}
}

// firstOffer returns the main conversation's first request. A later one may be a subagent's.
func firstOffer(seen *client.Observation) stubmodel.Request {
	if len(seen.Requests) == 0 {
		return stubmodel.Request{}
	}
	return seen.Requests[0]
}

// readSkills reads the listing, in which only a skill's location is escaped.
func readSkills(seen *client.Observation) {
	listing := client.Between(firstOffer(seen).Text(), "<available_skills>\n", "</skill>\n</available_skills>")
	for entry := range strings.SplitSeq(listing, "</location>\n  </skill>\n") {
		const location = "</description>\n    <location>"
		end := strings.LastIndex(entry, location)
		if end < 0 {
			continue
		}
		name, description, _ := strings.Cut(strings.TrimPrefix(entry[:end], "  <skill>\n    <name>"), "</name>\n    <description>")
		if path := html.UnescapeString(client.Between(entry[end:], location, "</location>")); path != "<built-in>" {
			plugin, file := seen.Locate(path)
			item := client.Item{Kind: client.Skill, Plugin: plugin, Name: name, File: file, Listed: true, Description: description}
			seen.Items = append(seen.Items, item)
		}
	}
}

// readAgents reads the entries "- NAME: DESCRIPTION" that end the task tool's description. Both parts may span lines.
func readAgents(seen *client.Observation, loaded event) {
	task, _ := firstOffer(seen).Tool("task")
	_, listing, _ := strings.Cut(task.Description, "Available agent types and the tools they have access to:")
	opening := func(name string) string { return "\n- " + name + ": " }
	starts := []int{len(listing)}
	for _, name := range append([]string{"general", "explore"}, loaded.Agents...) {
		starts = append(starts, strings.Index(listing, opening(name)))
	}
	slices.Sort(starts)
	for _, name := range loaded.Agents {
		item := client.Item{Kind: client.Agent, Name: name}
		if start := strings.Index(listing, opening(name)); start >= 0 {
			next, _ := slices.BinarySearch(starts, start+len(opening(name)))
			item.Listed, item.Description = true, listing[start+len(opening(name)):starts[next]]
		}
		seen.Items = append(seen.Items, unqualified(seen, item))
	}
}

// unqualified takes a plugin's name off the start of an item's.
func unqualified(seen *client.Observation, item client.Item) client.Item {
	for _, p := range seen.Plugins {
		if name, ok := strings.CutPrefix(item.Name, p.Name+":"); ok {
			item.Plugin, item.Name = p.Name, name
		}
	}
	return item
}

// readCommands reads what the user can type. That takes in every skill, and so shows those of which the model is not told.
func readCommands(seen *client.Observation, loaded event) {
	for _, command := range loaded.Commands {
		isBuiltIn := slices.Contains([]string{"init", "review", "customize-opencode"}, command.Name)
		item := unqualified(seen, client.Item{Kind: client.Command, Name: command.Name})
		if command.Skill != "" {
			item.Kind = client.Skill
			item.Plugin, item.File = seen.Locate(filepath.Join(command.Skill, "SKILL.md"))
		}
		isKnown := slices.ContainsFunc(seen.Items, func(other client.Item) bool {
			return item.Kind == client.Skill && other.Kind == client.Skill && other.Name == item.Name
		})
		if !isBuiltIn && !isKnown && command.Source != "mcp" {
			seen.Items = append(seen.Items, item)
		}
	}
}

func readServers(seen *client.Observation, loaded event, logs string) {
	for name, state := range loaded.Servers {
		server := client.Server{Name: name, Status: client.Connected}
		if state.Status != "connected" {
			output, _ := os.ReadFile(filepath.Join(logs, "server-"+hex.EncodeToString([]byte(name))+".log")) // a remote one has none
			server.Status, server.Error = client.Failed, seen.Relative(state.Error+"\n"+string(output))
		}
		seen.AddServer(server, func(t stubmodel.Tool) (string, bool) { return strings.CutPrefix(t.Name, toolPrefix(name)) })
	}
}

// readLog picks the complaints about the plugins out of the warnings and errors on standard error.
func readLog(seen *client.Observation) {
	for line := range strings.Lines(seen.Stderr) {
		_, message, isLogged := strings.Cut(line, " message=")
		if plugin, _ := seen.Locate(message); isLogged && plugin != "" {
			seen.Complain("log", "", message)
		}
		// The built module starts its own complaints with its plugin's name.
		for _, p := range seen.Plugins {
			if complaint, isOwn := strings.CutPrefix(line, p.Name+": "); isOwn {
				seen.Complain("stderr", p.Name, complaint)
			}
		}
	}
}

package driver

import (
	"html"
	"path/filepath"
	"strings"

	"github.com/plugfest/plugfest/internal/client"
	"github.com/plugfest/plugfest/internal/client/stubmodel"
)

// A listedSkill is one that the model is told of.
type listedSkill struct{ name, description, location string }

func listedSkills(offered stubmodel.Request) (skills []listedSkill) {
	listing := client.Between(offered.Text(), "<available_skills>\n", "</available_skills>")
	for entry := range strings.SplitSeq(listing, "</skill>") {
		field := func(tag string) string { return html.UnescapeString(client.Between(entry, "<"+tag+">", "</"+tag+">")) }
		if location := field("location"); location != "" {
			skills = append(skills, listedSkill{field("name"), field("description"), location})
		}
	}
	return skills
}

// read adds to seen what the turn's output shows.
func (d Driver) read(seen *client.Observation) {
	var lastNotice string
	for e := range client.Events[event](seen.Stdout) {
		switch {
		case e.ID == "commands":
			readItems(seen, e)
		case e.ID == "servers":
			d.readServers(seen, lastNotice)
		case e.Method == "notify":
			lastNotice = e.Message
			readWarning(seen, e)
		}
	}
}

// readItems reads what a user can type, which is every skill and command that loaded.
func readItems(seen *client.Observation, answer event) {
	listed := map[string]listedSkill{}
	for _, skill := range listedSkills(seen.Offer()) {
		listed[skill.location] = skill
	}
	for _, command := range answer.Data.Commands {
		item := client.Item{Kind: client.Command, Name: command.Name}
		if item.Plugin, item.File = seen.Locate(command.SourceInfo.Path); item.Plugin == "" {
			continue
		}
		if command.Source == "skill" {
			item.Kind, item.Name = client.Skill, strings.TrimPrefix(command.Name, "skill:")
			skill, isListed := listed[command.SourceInfo.Path]
			item.Listed, item.Description = isListed, skill.description
		}
		seen.Items = append(seen.Items, item)
	}
}

// readWarning records what our module says of a plugin, which begins with its name.
func readWarning(seen *client.Observation, notice event) {
	for _, p := range seen.Plugins {
		if text, isOurs := strings.CutPrefix(notice.Message, p.Name+": "); isOurs && notice.NotifyType == "warning" {
			seen.Complain("events", p.Name, text)
		}
	}
}

// readServers reads the answer to /mcp: a line "NAME: STATE" for each server, and any error indented below it.
func (d Driver) readServers(seen *client.Observation, status string) {
	declared := d.declaredServers(seen)
	for _, record := range client.Records(status, func(line string) bool { return !strings.HasPrefix(line, " ") }) {
		line, reason, _ := strings.Cut(record, "\n")
		name, state, isServer := strings.Cut(line, ": ")
		if !isServer || strings.Contains(name, " ") {
			continue
		}
		server, known := declared[name]
		if !known {
			server.Name = name
		}
		switch {
		case strings.HasPrefix(state, "connected"):
			server.Status = client.Connected
		case client.HasAnyPrefix(state, "failed", "disconnected"):
			server.Status, server.Error = client.Failed, seen.Relative(strings.ReplaceAll(reason, "\n    ", "\n"))
		default:
			server.Status = client.Pending
		}
		seen.AddServer(server, func(t stubmodel.Tool) (string, bool) { return strings.CutPrefix(t.Name, toolPrefix(name)) })
	}
}

// declaredServers returns the servers of our packages, by the names under which the module registers them.
func (d Driver) declaredServers(seen *client.Observation) map[string]client.Server {
	servers := map[string]client.Server{}
	for _, p := range seen.Plugins {
		data := client.ReadSettings(filepath.Join(p.Dir, filepath.FromSlash(d.Module.DataPath())))
		for _, m := range data.Get("mcpServers").Fields() {
			if name := client.ToolName(m.Key, "-"); servers[name].Name == "" { // pi keeps the first
				servers[name] = client.Server{Plugin: p.Name, Name: m.Key}
			}
		}
	}
	return servers
}

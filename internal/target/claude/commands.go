package claude

import (
	"path"
	"slices"
	"strings"

	"github.com/plugfest/plugfest/internal/plugin"
	"github.com/plugfest/plugfest/internal/syntax"
	"github.com/plugfest/plugfest/internal/target/read"
	"github.com/plugfest/plugfest/internal/target/read/locate"
	"github.com/plugfest/plugfest/internal/target/read/readprompt"
)

func readCommands(p *read.Pass, plug *plugin.Plugin) {
	places := replacingPlaces(p, plug, "commands")
	for _, found := range locate.Files(p, places, ".md") {
		command := readCommand(p, plug, found)
		plug.Prompts = append(plug.Prompts, command)
		if !slices.Contains(places, found.File) {
			readprompt.Unlinked(p, plug, command, found)
		}
	}
	for _, value := range declared(plug, "commands") {
		for _, m := range value.Members {
			readNamedCommand(p, plug, m)
		}
	}
	reportShadowed(p, plug, "commands", readCommand)
	for _, found := range locate.Files(p, places, ".toml") {
		// Beside a Markdown twin it is Gemini's copy.
		if found.File.Parent.Child(path.Base(found.Stem)+".md") == nil {
			readprompt.AddUnread(p, plug, plugin.Command, commandName(found), found.File, "a command must be Markdown, not TOML")
		}
	}
}

func commandName(found locate.Listed) string { return strings.ReplaceAll(found.Stem, "/", ":") }

func readCommand(p *read.Pass, plug *plugin.Plugin, found locate.Listed) *plugin.Prompt {
	command, front := readprompt.Open(p, plugin.Command, commandName(found), found.File, frontmatter)
	readInvocable(p, plug, command, front)
	return command
}

// readNamedCommand reads one key of the object form, which gives a file or the text itself.
func readNamedCommand(p *read.Pass, plug *plugin.Plugin, m syntax.Member) {
	description := m.Value.Get("description").Str()
	if files := locate.Paths(p, plug.Dir, m.Value.Get("source")); len(files) > 0 {
		command, front := readprompt.Open(p, plugin.Command, m.Key, files[0], frontmatter)
		command.Summary = description
		readInvocable(p, plug, command, front)
		plug.Prompts = append(plug.Prompts, command)
		return
	}
	text := m.Value.Get("content").Str()
	if text == "" {
		return
	}
	command := &plugin.Prompt{
		Component: plugin.Component{Kind: plugin.Command, Target: p.Target, Name: m.Key, At: m.KeySpan},
		Text:      text,
		Summary:   description,
	}
	if description != "" {
		readprompt.List(command, listingEntry(description, ""))
	}
	plug.Prompts = append(plug.Prompts, command)
}

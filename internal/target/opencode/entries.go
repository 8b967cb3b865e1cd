package opencode

import (
	"strings"

	"github.com/plugfest/plugfest/internal/diag"
	"github.com/plugfest/plugfest/internal/plugin"
	"github.com/plugfest/plugfest/internal/syntax"
	"github.com/plugfest/plugfest/internal/target/read"
	"github.com/plugfest/plugfest/internal/target/read/check"
	"github.com/plugfest/plugfest/internal/target/read/locate"
	"github.com/plugfest/plugfest/internal/target/read/readprompt"
)

// readAgentEntries reads the agents that a package's data registers.
func readAgentEntries(p *read.Pass, plug *plugin.Plugin, data *syntax.Value) {
	for _, agent := range readEntries(p, plug, plugin.Agent, data, agentsKey) {
		readPermissions(plug, agent, agent.Fields.Get("permission"))
		agent.ManualOnly = agent.Fields.Get(read.ManualOnlyKey).True()
		readprompt.List(agent, agent.Summary)
	}
}

// readCommandEntries does the same for commands.
func readCommandEntries(p *read.Pass, plug *plugin.Plugin, data *syntax.Value) {
	for _, command := range readEntries(p, plug, plugin.Command, data, commandsKey) {
		command.Name = strings.TrimPrefix(command.Name, plug.Name+":")
		finishCommand(command)
	}
}

// finishCommand says what holds for every command, wherever it is from.
func finishCommand(command *plugin.Prompt) {
	command.ManualOnly = true // the model is never told of one
	command.Description = command.Summary
	if text := neutralText(command.Body.Text()); text != command.Body.Text() {
		command.Text = text
	}
}

// readEntries adds to a plugin the prompts under one key of its data. Each has its keys there, and its text in a file.
func readEntries(p *read.Pass, plug *plugin.Plugin, kind plugin.Kind, data *syntax.Value, key string) []*plugin.Prompt {
	if read.Each(read.Ignoring, check.Type(p, data, key, syntax.Object)) {
		return nil
	}
	var prompts []*plugin.Prompt
	for _, m := range data.Get(key).Clone().Fields() {
		prompt := &plugin.Prompt{Component: plugin.Component{Kind: kind, Target: p.Target, Name: m.Key, At: m.KeySpan}}
		plug.Prompts = append(plug.Prompts, prompt)
		if f := readEntry(p, plug, prompt, m.Value); f != nil {
			read.DropUntranslatable(&prompt.Component, f)
		} else {
			prompts = append(prompts, prompt)
		}
	}
	return prompts
}

func readEntry(p *read.Pass, plug *plugin.Plugin, prompt *plugin.Prompt, entry *syntax.Value) *diag.Finding {
	if f := check.Required(p, entry, fileKey, syntax.String); f != nil {
		return f
	}
	file, f := locate.Path(p, plug.Dir, entry.Get(fileKey))
	if f == nil {
		f = locate.Unreadable(p, file)
	}
	if f != nil {
		return f
	}
	text, _ := file.Blob.Read() // it has just been read
	prompt.File, prompt.At, prompt.Body = file, text.Span(0, 0), text.Span(0, len(text.Text))
	prompt.Fields, prompt.Summary = entry.Clone().Delete(fileKey), entry.Get("description").Scalar()
	return nil
}

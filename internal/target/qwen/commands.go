package qwen

import (
	"slices"
	"strings"

	"github.com/plugfest/plugfest/internal/diag"
	"github.com/plugfest/plugfest/internal/plugin"
	"github.com/plugfest/plugfest/internal/rule"
	"github.com/plugfest/plugfest/internal/syntax"
	"github.com/plugfest/plugfest/internal/target/extension"
	"github.com/plugfest/plugfest/internal/target/read"
	"github.com/plugfest/plugfest/internal/target/read/check"
	"github.com/plugfest/plugfest/internal/target/read/locate"
	"github.com/plugfest/plugfest/internal/target/read/readprompt"
	"github.com/plugfest/plugfest/internal/target/write"
	"github.com/plugfest/plugfest/internal/target/write/writeprompt"
	"github.com/plugfest/plugfest/internal/tree"
)

func (r *reader) readCommands() {
	places := locate.Places(r.Pass, r.plug.Dir, r.plug.Manifest, "commands")
	if !r.fromClaude {
		places = slices.DeleteFunc(places, r.isUnreadFile)
	}
	for _, found := range locate.Files(r.Pass, places, ".toml") {
		command := extension.ReadTOMLCommand(r.Pass, commandName(found), found.File)
		r.list(command)
	}
	for _, found := range locate.Files(r.Pass, places, ".md") {
		r.list(r.readMarkdownCommand(found))
	}
	locate.Replaced(r.Pass, r.plug, "commands", "commands")
	readprompt.Unique(r.Pass, r.plug, func(_ *plugin.Prompt, f *diag.Finding) {
		locate.IfMeantForIt(r.plug, f.So("one of the two gets the extension's name before its own"))
	}, plugin.Command)
}

// isUnreadFile reports a place for commands that is no folder.
func (r *reader) isUnreadFile(place *tree.Node) bool {
	if place.IsFile() {
		f := r.Report(rule.FileNotRead, place.At(), "commands must name folders, not files").So("the command is dropped")
		r.MarkUnread(locate.Sketch(plugin.Command, place), f)
	}
	return place.IsFile()
}

func commandName(found locate.Listed) string {
	return strings.NewReplacer(":", "_", "/", ":").Replace(found.Stem)
}

// list adds a command. The model is told of one that says what it is for.
func (r *reader) list(command *plugin.Prompt) {
	r.plug.Prompts = append(r.plug.Prompts, command)
	switch {
	case command.Summary != "":
		readprompt.List(command, command.Summary)
	case command.Fields.Get("when_to_use").Str() != "":
		readprompt.List(command, "Custom command from "+command.File.Name)
	}
}

func (r *reader) readMarkdownCommand(found locate.Listed) *plugin.Prompt {
	command, front := open(r.Pass, plugin.Command, commandName(found), found.File)
	if front == nil {
		return command
	}
	fields := command.Fields
	if fields == nil && front.Trouble != syntax.Absent {
		for _, f := range readprompt.Trouble(r.Pass, front) {
			read.Degrade(&command.Component, f.As(diag.Warning), "the frontmatter is taken for a part of the text")
		}
	}
	read.Each(read.Dropping(&command.Component),
		check.Type(r.Pass, fields, "description", syntax.String),
		check.Type(r.Pass, fields, "argument-hint", syntax.String),
		check.Type(r.Pass, fields, "when_to_use", syntax.String),
		check.Type(r.Pass, fields, read.ManualOnlyKey, syntax.Bool),
	)
	command.Summary, command.ManualOnly = fields.Get("description").Scalar(), fields.Get(read.ManualOnlyKey).True()
	text := command.Body.Text()
	if neutral := extension.NeutralPrompt(text); neutral != text {
		command.Text = neutral
	}
	if r.replacesRoot() {
		text = strings.ReplaceAll(text, rootVariable, "")
	}
	extension.CheckPlaceholders(r.Pass, command, text, command.Body)
	return command
}

// writeCommand writes a command, or a rule that only the user can call, at commands/STEM.md.
func writeCommand(o *write.Output, prompt *plugin.Prompt, stem string) {
	rel := "commands/" + stem + ".md"
	fields := writeprompt.Portable(prompt, read.OneLine(writeprompt.Summary(prompt))).Pick(tables.Command.Names()...)
	writeprompt.Put(o, rel, prompt, fields, home.CommandText(o, prompt, rel, ""))
}

func writeCommands(o *write.Output, manifest *syntax.Value) {
	for _, command := range writeprompt.Foreign(o, plugin.Command) {
		writeCommand(o, command, extension.CommandStem(o, command))
	}
	if manifest.Has("commands") {
		writeprompt.PointAt(o, manifest, plugin.Command)
	}
}

package gemini

import (
	"cmp"
	"path"
	"strings"

	"github.com/plugfest/plugfest/internal/plugin"
	"github.com/plugfest/plugfest/internal/syntax"
	"github.com/plugfest/plugfest/internal/target/extension"
	"github.com/plugfest/plugfest/internal/target/keys"
	"github.com/plugfest/plugfest/internal/target/read"
	"github.com/plugfest/plugfest/internal/target/read/locate"
	"github.com/plugfest/plugfest/internal/target/read/readprompt"
	"github.com/plugfest/plugfest/internal/target/write"
	"github.com/plugfest/plugfest/internal/target/write/writeprompt"
)

func readCommands(p *read.Pass, plug *plugin.Plugin) {
	places := locate.Present(locate.Default(p, plug.Dir, "commands"))
	for _, found := range locate.Files(p, places, ".toml") {
		command := extension.ReadTOMLCommand(p, strings.ReplaceAll(found.Stem, "/", ":"), found.File)
		command.ManualOnly = true // the model is never told of a command
		plug.Prompts = append(plug.Prompts, command)
	}
	for _, found := range locate.Files(p, places, ".md") {
		if plug.Manifest != nil && found.File.Parent.Child(path.Base(found.Stem)+".toml") == nil {
			readprompt.AddUnread(p, plug, plugin.Command, strings.ReplaceAll(found.Stem, "/", ":"), found.File,
				"a command must be TOML, not Markdown")
		}
	}
}

// writeCommand writes a command, or a manual-only skill, as TOML at commands/STEM.toml.
func writeCommand(o *write.Output, prompt *plugin.Prompt, stem, preface string) {
	rel := "commands/" + stem + ".toml"
	body := home.CommandText(o, prompt, cmp.Or(skillPath(o, prompt), rel), preface)
	text := "description = " + syntax.QuoteTOML(read.OneLine(writeprompt.Summary(prompt))) + "\nprompt = " + syntax.QuoteTOML(body) + "\n"
	o.Carry(&prompt.Component, keys.ManualOnly)                                   // only the user can call a command
	writeprompt.PutTranslation(o, rel, prompt, text).Written = syntax.NewObject() // a skill's frontmatter is gone
}

// skillPath returns where a prompt that was first written as a skill has its other files, or "".
func skillPath(o *write.Output, prompt *plugin.Prompt) string {
	if prompt.Kind != plugin.Skill && prompt.Kind != plugin.Agent {
		return ""
	}
	return o.Record(&prompt.Component, write.Kept).Path
}

func writeCommands(o *write.Output) {
	for _, command := range writeprompt.Foreign(o, plugin.Command) {
		writeCommand(o, command, extension.CommandStem(o, command), "")
		writeprompt.KeepReferred(o, command)
	}
}

// manualSkill turns a skill into a command, which is the only thing that Gemini keeps from the model.
func manualSkill(o *write.Output, skill *plugin.Prompt, dir string) {
	o.Remove(dir + "/" + read.SkillFile)
	preface := ""
	if o.Has(dir) {
		preface = "Relative paths below lead from " + home.Root(o) + "/" + dir + ".\n\n"
	}
	writeCommand(o, skill, o.Claim(skill, "commands", path.Base(dir)), preface)
}
